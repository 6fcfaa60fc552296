//! Skills: proposals, registration, the sandbox and the ranking.

use std::fs;
use std::path::PathBuf;

use almanac_tests::{Output, Repo, assert_contains, column, entries};
use serde_json::{Value, json};

const ENABLED: &str = "[skills]\nenabled = true\nfuel = 1000000\nmemory_mib = 1\n";
/// Returns its input without the first byte, and traps if that is `!`.
const TAIL: &str = "
    (if (i32.eq (i32.load8_u (local.get 0)) (i32.const 33)) (then unreachable))
    (i64.or (i64.shl (i64.extend_i32_u (i32.add (local.get 0) (i32.const 1))) (i64.const 32))
            (i64.extend_i32_u (i32.sub (local.get 1) (i32.const 1))))";

fn enabled() -> Repo {
    let repo = Repo::new("--- README.md\nA shop.\n");
    repo.user_settings(ENABLED);
    repo
}

/// A module with this body of `run`, after these other fields.
fn module(fields: &str, body: &str) -> Vec<u8> {
    let alloc = r#"(memory (export "memory") 1) (func (export "alloc") (param i32) (result i32) i32.const 16)"#;
    wat::parse_str(format!(
        r#"(module {fields} {alloc} (func $run (export "run") (param i32 i32) (result i64) {body}))"#
    ))
    .unwrap()
}

fn register(repo: &Repo, name: &str, module: &[u8], flags: &[&str]) -> Output {
    repo.write("skill.wasm", module);
    repo.almanac(&[&["--json", "register-skill", name, "--module", "skill.wasm"], flags].concat())
}

fn run(repo: &Repo, name: &str, input: &str) -> Output {
    repo.almanac(&["--json", "run-skill", name, "--input", input])
}

fn procedures(repo: &Repo) -> Value {
    repo.json(&["recall", "--tier", "procedural"])["memories"].take()
}

fn module_files(repo: &Repo) -> Vec<PathBuf> {
    let paths = entries(repo.path(".git/almanac")).into_iter();
    paths.filter(|path| path.file_name().unwrap().to_string_lossy().contains("skill-")).collect()
}

fn log(repo: &Repo, events: &[&str]) {
    events.iter().for_each(|event| drop(repo.call("log_episode", json!({"event": event}))));
}

#[test]
fn only_the_users_own_settings_enable_skills() {
    let repo = Repo::new("--- almanac.toml\n[skills]\nenabled = true\n");
    let lists = |arguments: &[&str]| repo.serve(arguments).offers("run_skill");
    assert_contains(&register(&repo, "tail", &module("", TAIL), &[]).error(1), "skills are off");
    assert_contains(&run(&repo, "tail", "a").error(1), "skills are off");
    assert!(!lists(&["--tools", "all"]) && !lists(&["--tools", "+skills"]));
    assert!(!repo.text(&["--help"]).contains("skill"));
    log(&repo, &["build, then test"; 3]);
    assert_eq!(repo.json(&["reflect"])["proposed"], json!([]));

    repo.user_settings(ENABLED);
    assert!(lists(&["--tools", "all"]) && lists(&["--tools", "+skills"]));
    assert!(!lists(&[]) && !lists(&["--tools", "all", "--read-only"]));
    assert_eq!(repo.json(&["reflect"])["proposed"][0]["steps"], json!(["build", "test"]));
}

#[test]
fn recurring_steps_become_a_skill() {
    let repo = enabled();
    log(
        &repo,
        &[
            "bump to 1.1",
            "run the tests",
            "tag 1.1",
            "mend the cart",
            "bump to 1.2",
            "run the tests",
            "tag 1.2",
        ],
    );
    assert_eq!(repo.json(&["reflect"])["proposed"], json!([]));
    log(&repo, &["read the tax law", "bump to 1.3", "run the tests", "run the tests", "tag 1.3"]);
    let proposed = repo.json(&["reflect"])["proposed"].take();
    let content = "1. bump to 1.3\n2. run the tests\n3. tag 1.3";
    assert_eq!(
        (column(&proposed, "content"), &proposed[0]["times"]),
        (vec![content.to_owned()], &json!(3))
    );
    assert_contains(&repo.text(&["reflect"]), "3 times:\n> 1. bump to 1.3");

    let id = repo.json(&["remember", content, "--tier", "procedural"])["id"].take();
    assert_eq!(repo.json(&["reflect"])["proposed"], json!([]));
    assert_eq!(
        register(&repo, "release", &module("", TAIL), &["--memory-id", id.as_str().unwrap()])
            .json()["id"],
        id
    );
    repo.remove("skill.wasm");
    let mut server = repo.serve(&["--tools", "skills"]);
    assert_eq!(
        server.call("run_skill", json!({"name": "release", "input": "v1.4 é"})).unwrap().trim(),
        "1.4 é"
    );
    assert_eq!(column(&procedures(&repo), "content"), [content]);
}

#[test]
fn captured_tool_calls_are_steps_within_their_session() {
    let repo = enabled();
    let mut events = String::new();
    for command in ["make", "make check"] {
        for session in ["a", "b", "c"] {
            for hook in ["PreToolUse", "PostToolUse"] {
                let input = json!({"command": command});
                let event = json!({"hook_event_name": hook, "session_id": session, "tool_name": "Bash", "tool_input": input});
                events += &event.to_string();
            }
        }
    }
    Output::of(repo.command("almanac").args(["memory", "capture"]).stdin(repo.input(&events)))
        .text();
    assert_eq!(
        column(&repo.json(&["reflect"])["proposed"], "content"),
        ["1. Bash · make\n2. Bash · make check"]
    );
}

#[test]
fn runs_rank_skills() {
    let repo = enabled();
    for name in ["sound", "untried", "shaky"] {
        register(&repo, name, &module("", TAIL), &["--description", "Drops the first letter"])
            .json();
    }
    assert_eq!(run(&repo, "sound", "ab").json()["score"], 0.667);
    assert_contains(&run(&repo, "shaky", "!").error(1), "the skill `shaky` failed: it trapped");
    repo.json(&["reflect", "full"]);
    let ranked: Vec<_> =
        procedures(&repo).as_array().unwrap().iter().map(|it| it["metadata"].clone()).collect();
    assert_eq!(column(&ranked.clone().into(), "skill"), ["sound", "untried", "shaky"]);
    assert_eq!(ranked[2], json!({"skill": "shaky", "successes": 0, "failures": 1}));
    assert_contains(&run(&repo, "other", "").error(1), "best first, are sound, untried, shaky");

    assert_eq!(register(&repo, "shaky", &module("", TAIL), &[]).json()["failures"], 1);
    assert_eq!(register(&repo, "shaky", &module("", "i64.const 0"), &[]).json()["failures"], 0);
    assert_eq!(run(&repo, "shaky", "!").json()["output"], "");
}

#[test]
fn a_module_that_runs_away_is_stopped_and_the_server_goes_on() {
    let repo = enabled();
    let mut server = repo.serve(&["--tools", "skills"]);
    let grow_table =
        "(loop (drop (table.grow (ref.null func) (i32.const 60000))) (br 0)) i64.const 0";
    for (fields, body, error) in [
        ("", "(loop (br 0)) i64.const 0", "used up its fuel of 1000000"),
        ("", "(loop (drop (memory.grow (i32.const 1))) (br 0)) i64.const 0", "outgrew its 1 MiB"),
        ("(table 1 funcref)", grow_table, "outgrew"),
        ("", "(call $run (local.get 0) (local.get 1))", "trapped"),
        ("", "i64.const 0xffffffff00000008", "outside its memory"),
        ("", "i64.const 0xffffffff", "over the limit of 1 MiB"),
        (r#"(data (i32.const 0) "\ff")"#, "i64.const 1", "not UTF-8"),
    ] {
        register(&repo, "wild", &module(fields, body), &[]).json();
        assert_contains(&server.call("run_skill", json!({"name": "wild"})).unwrap_err(), error);
        assert_eq!(procedures(&repo)[0]["metadata"]["failures"], 1);
    }
}

#[test]
fn an_unfit_module_is_refused_and_replaces_nothing() {
    let repo = enabled();
    register(&repo, "tail", &module("", TAIL), &[]).json();
    let clock = r#"(import "wasi_snapshot_preview1" "clock_time_get" (func))"#;
    for (bytes, error) in [
        (module(clock, TAIL), "imports `wasi_snapshot_preview1.clock_time_get`"),
        (module("(func $spin (loop (br 0))) (start $spin)", TAIL), "used up its fuel"),
        (wat::parse_str("(module (memory 1000))").unwrap(), "1 MiB"),
        (wat::parse_str("(module)").unwrap(), "must export `memory`"),
        (module("", TAIL)[..30].to_vec(), "not valid WebAssembly"),
        (b"(module)".to_vec(), "not binary WebAssembly"),
        ([&module("", TAIL)[..], &vec![0; 4 << 20]].concat(), "over 4 MiB"),
    ] {
        assert_contains(&register(&repo, "tail", &bytes, &[]).error(1), error);
    }
    assert_contains(&register(&repo, "../tail", &module("", TAIL), &[]).error(2), "`name` must be");
    // An empty module, in base64.
    assert_contains(
        &repo.almanac(&["register-skill", "tail", "--module", "AGFzbQEAAAA="]).error(1),
        "must export",
    );
    assert_eq!(run(&repo, "tail", "ab").json()["output"], "b");
}

#[test]
fn a_module_never_travels_with_a_team_log() {
    let author = enabled();
    author.write("almanac.toml", "[memory]\nteam_log = 'team.log'\n");
    let id = register(&author, "tail", &module("", TAIL), &[]).json()["id"].take();
    author.text(&["memory", "export", "--team"]);
    author.commit("Share");

    let reader = author.cloned();
    reader.user_settings(&format!("{ENABLED}[memory]\nread_team_log = true\n"));
    assert_eq!(procedures(&reader)[0]["id"], id);
    assert_contains(&run(&reader, "tail", "ab").error(1), "there is no skill `tail`");
    let attached =
        register(&reader, "mine", &module("", TAIL), &["--memory-id", id.as_str().unwrap()]);
    assert_contains(&attached.error(1), "not this repository's own");
    reader.text(&["memory", "import", "team.log"]);
    assert_contains(&run(&reader, "tail", "ab").error(1), "register it again");
}

#[test]
fn a_module_is_encrypted_checked_and_forgotten_with_its_memory() {
    let repo = enabled();
    repo.user_settings(&format!("{ENABLED}[memory]\nkey = '{}'\n", "ab".repeat(32)));
    let id = register(&repo, "tail", &module("", TAIL), &[]).json()["id"].take();
    assert_eq!(run(&repo, "tail", "ab").json()["output"], "b");
    let path = &module_files(&repo)[0];
    let stored = fs::read_to_string(path).unwrap();
    assert!(!stored.contains("AGFzbQ"));
    fs::write(path, &stored[..stored.len() / 2]).unwrap();
    assert_contains(&run(&repo, "tail", "ab").error(1), "it is damaged");

    repo.text(&["forget", id.as_str().unwrap(), "--hard-delete"]);
    assert!(module_files(&repo).is_empty());
    assert_contains(&run(&repo, "tail", "ab").error(1), "there is no skill");
}

#[test]
fn a_module_is_read_only_from_the_checkout() {
    let repo = enabled();
    let outside = repo.outside("tail.wasm");
    fs::write(&outside, module("", TAIL)).unwrap();
    std::os::unix::fs::symlink(&outside, repo.path("link.wasm")).unwrap();
    for path in [outside.to_str().unwrap(), "../tail.wasm", "link.wasm", "../absent.wasm", "."] {
        assert_contains(
            &repo.almanac(&["register-skill", "tail", "--module", path]).error(1),
            "no file in the checkout",
        );
    }
    repo.write("built/tail.wasm", module("", TAIL));
    repo.text(&[
        "register-skill",
        "tail",
        "--module",
        repo.path("built/tail.wasm").to_str().unwrap(),
    ]);
}
