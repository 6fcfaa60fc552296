//! Shows that a call which panics or never ends harms no other. No real tool is known to do either,
//! so these tests start each real transport with some that do.

use std::io::{BufRead, BufReader, Write};
use std::net::Ipv4Addr;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};

use almanac_engine::session::{Context, Options, Session};
use almanac_tests::{HttpServer, assert_contains, eventually};
use almanac_tools::REGISTRY;
use almanac_tools::answer::AnyAnswer;
use almanac_tools::registry::{Arguments, Selection, Tool};
use serde_json::{Value, json};

use super::{Server, http, stdio};

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tests/golden");

/// How many calls of [`endless`] are using the processor.
static RUNNING: AtomicUsize = AtomicUsize::new(0);

fn endless<'a>(context: &'a Context, _: &Arguments) -> anyhow::Result<AnyAnswer<'a>> {
    struct Running;
    impl Drop for Running {
        fn drop(&mut self) {
            RUNNING.fetch_sub(1, Ordering::Relaxed);
        }
    }
    RUNNING.fetch_add(1, Ordering::Relaxed);
    let _running = Running;
    loop {
        context.graph()?;
    }
}

fn running<'a>(_: &'a Context, _: &Arguments) -> anyhow::Result<AnyAnswer<'a>> {
    anyhow::bail!("{}", RUNNING.load(Ordering::Relaxed))
}

fn server() -> Server {
    let map = REGISTRY.named("code_map").unwrap();
    let faulty =
        Box::leak(Box::new(Tool { name: "faulty", run: |_, _| panic!("a fault"), ..*map }));
    let endless = Box::leak(Box::new(Tool { name: "endless", run: endless, ..*map }));
    let running = Box::leak(Box::new(Tool { name: "running", run: running, ..*map }));
    let root = Some(GOLDEN.into());
    let index = Some(format!("{GOLDEN}/v1.alm").into());
    let options = Options { root, index, read_only: true, alone: true, ..Options::default() };
    Server::new(
        Session::new(options).unwrap(),
        Selection::of(vec![map, faulty, endless, running]),
        None,
    )
}

/// `result_of` sends the parameters of a `tools/call`.
fn check(mut result_of: impl FnMut(Value) -> Value) {
    let mut call = |tool: &str, is_error: bool, expected: &str| {
        let result = result_of(json!({"name": tool}));
        assert_eq!(result["isError"], is_error, "{result}");
        assert_contains(result["content"][0]["text"].as_str().unwrap(), expected);
    };
    // More often than a small machine has threads for calls, in case each panic cost one.
    for _ in 0..20 {
        call("faulty", true, "internal error (a fault)");
    }
    call("code_map", false, "auth.py");
}

#[test]
fn over_stdio() {
    let Some(mut command) = crate::alone::rerun() else { return stdio::serve(server()).unwrap() };
    let mut process =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut result_of = |method: &str, parameters: Value| {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters});
        writeln!(process.stdin.as_ref().unwrap(), "{request}").unwrap();
        // The test harness has written a few words first.
        let response =
            lines.find_map(|line| serde_json::from_str::<Value>(&line[line.find('{')?..]).ok());
        response.expect("the server has ended")["result"].take()
    };
    let client = json!({"name": "test", "version": "0"});
    result_of(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    );
    check(|parameters| result_of("tools/call", parameters));

    let call = json!({"name": "endless"});
    let call = json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call});
    writeln!(process.stdin.as_ref().unwrap(), "{call}").unwrap();
    assert_eq!(result_of("ping", json!({})), json!({}));
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}});
    writeln!(process.stdin.as_ref().unwrap(), "{cancel}").unwrap();
    eventually(|| result_of("tools/call", json!({"name": "running"}))["content"][0]["text"] == "0");
    assert!(process.wait().unwrap().success());
}

#[test]
fn over_http() {
    let Some(mut command) = crate::alone::rerun() else {
        return http::serve(server(), (Ipv4Addr::LOCALHOST, 0).into(), std::iter::empty()).unwrap();
    };
    // After `--`, the test harness ignores the flags that are added for the real program.
    let server =
        HttpServer::spawn(command.arg("--").env_remove("ALMANAC_HTTP_TOKEN").stdout(Stdio::null()));
    check(|parameters| server.result("tools/call", parameters));

    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"endless"}}"#;
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n\
                Accept: application/json, text/event-stream";
    let mut client = server.connect();
    write!(client, "{head}\r\nContent-Length: {}\r\n\r\n{call}", call.len()).unwrap();
    let running = || server.result("tools/call", json!({"name": "running"}))["content"].take();
    eventually(|| running()[0]["text"] == "1");
    drop(client);
    eventually(|| running()[0]["text"] == "0");
}
