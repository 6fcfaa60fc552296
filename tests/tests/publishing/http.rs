//! Pulling a folder store through a web server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use almanac_tests::{Output, assert_contains};

use crate::{Publisher, assert_refused};

pub(crate) struct Request {
    /// From 0.
    pub number: usize,
    path: String,
    head: Vec<String>,
}

impl Request {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// Lives until the tests end.
pub(crate) struct WebServer {
    host: String,
    pub requests: Arc<Mutex<Vec<Request>>>,
}

impl WebServer {
    /// `respond` is given each request and the response of a static file server, and returns what
    /// to send.
    pub(crate) fn start(
        publisher: &Publisher,
        respond: impl Fn(&Request, Vec<u8>) -> Vec<u8> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { host: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let folder = publisher.store.clone();
        let requests = Arc::clone(&server.requests);
        std::thread::spawn(move || {
            for (number, mut stream) in listener.incoming().flatten().enumerate() {
                let mut reader = BufReader::new(&stream);
                let lines = (&mut reader).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap().to_owned();
                let request = Request { number, path, head };
                let length = request.header("content-length").map_or(0, |it| it.parse().unwrap());
                reader.read_exact(&mut vec![0; length]).unwrap();
                let file = std::fs::read(format!("{folder}{}", request.path));
                let bytes = respond(
                    &request,
                    file.map_or_else(
                        |_| response("404 Not Found", &[]),
                        |file| response("200 OK", &file),
                    ),
                );
                requests.lock().unwrap().push(request);
                let _ = stream.write_all(&bytes);
            }
        });
        server
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.host)
    }

    fn saw_a_token(&self) -> bool {
        let requests = self.requests.lock().unwrap();
        assert!(!requests.is_empty());
        requests.iter().any(|request| request.header("authorization").is_some())
    }
}

pub(crate) fn response(status: &str, body: &[u8]) -> Vec<u8> {
    [
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
            .as_bytes(),
        body,
    ]
    .concat()
}

fn published() -> Publisher {
    let publisher = Publisher::new();
    publisher.publish(&[]);
    publisher
}

#[test]
fn an_ancestor_is_found_whether_absence_is_404_or_403() {
    let publisher = published();
    let clone = publisher.repo.cloned();
    clone.commit("Local");
    for absent in ["404 Not Found", "403 Forbidden"] {
        let server = WebServer::start(&publisher, move |request, file| {
            if request.number == 0 { response(absent, &[]) } else { file }
        });
        assert_eq!(clone.json(&["pull", "--from", &server.url()])["behind"], 1);
        assert_eq!(clone.json(&["lookup", "greet"])["status"], "resolved");
    }
}

#[test]
fn passing_failures_are_retried() {
    let publisher = published();
    let server = WebServer::start(&publisher, |request, file| match request.number {
        0 => response("503 Service Unavailable", &[]),
        2 => Vec::new(),
        3 => file[..file.len() / 2].to_vec(),
        _ => file,
    });
    publisher.repo.cloned().text(&["pull", "--from", &server.url()]);
    assert_eq!(server.requests.lock().unwrap().len(), 5);
}

#[test]
fn a_denied_pull_stops_early_and_a_reader_searches_on() {
    let publisher = published();
    let clone = publisher.repo.cloned();
    (0..40).for_each(|_| drop(clone.commit("Local")));
    let denying = WebServer::start(&publisher, |_, _| response("403 Forbidden", &[]));
    assert_contains(&clone.almanac(&["pull", "--from", &denying.url()]).error(1), "valid token");
    // HEAD, one batch and the marker.
    assert_eq!(denying.requests.lock().unwrap().len(), 18);

    let unlisted = WebServer::start(&publisher, |_, file| {
        if file.starts_with(b"HTTP/1.1 404") { response("403 Forbidden", &[]) } else { file }
    });
    assert_eq!(clone.json(&["pull", "--from", &unlisted.url()])["behind"], 40);
}

#[test]
fn a_stated_wait_is_kept_unless_it_is_too_long() {
    let publisher = published();
    let pull = |wait: &'static str| {
        let server = WebServer::start(&publisher, move |request, file| match request.number {
            0 => response(&format!("429 Too Many Requests\r\nRetry-After: {wait}"), &[]),
            _ => file,
        });
        publisher.repo.almanac(&["pull", "--from", &server.url()])
    };
    assert_contains(&pull("1").error(0), "Waiting 1 s");
    assert_contains(&pull("7200").error(1), "it asks for a wait of 7200 s");
}

#[test]
fn a_buckets_codes_say_what_is_tried_again() {
    let publisher = published();
    let bucket = WebServer::start(&publisher, |request, _| match &request.head[0][..3] {
        _ if request.number == 0 => response("400 Bad Request", b"<Code>RequestTimeout</Code>"),
        "PUT" => response("200 OK", &[]),
        _ => response("403 Forbidden", b"<Code>AccessDenied</Code> may not perform: s3:GetObject"),
    });
    let run = |program: &str, arguments: &[&str]| {
        let mut command = publisher.repo.command(program);
        command.env("AWS_ACCESS_KEY_ID", "made-up").env("AWS_SECRET_ACCESS_KEY", "made-up");
        Output::of(command.env("AWS_ENDPOINT_URL", bucket.url()).args(arguments))
    };
    assert_contains(&run("almanac-index", &["publish", "--to", "s3://team"]).text(), "Published");
    publisher.repo.commit("Next");
    bucket.requests.lock().unwrap().clear();
    assert_contains(&run("almanac", &["pull", "--from", "s3://team"]).error(1), "AccessDenied");
    assert_eq!(bucket.requests.lock().unwrap().len(), 1);
}

#[test]
fn a_proxy_is_handed_the_request_and_each_redirect_chooses_anew() {
    let publisher = published();
    let store = WebServer::start(&publisher, |_, file| file);
    let named = store.url().replace("127.0.0.1", "localhost");
    let proxy = WebServer::start(&publisher, |request, _| {
        let target = request.path.replace("localhost", "127.0.0.1");
        response(&format!("302 Found\r\nLocation: {target}"), &[])
    });
    let mut pull = publisher.repo.command("almanac");
    pull.env("http_proxy", format!("me:p%40ss@{}", proxy.host));
    pull.env("no_proxy", "a.test, 127.0.0.0/8");
    Output::of(pull.args(["pull", "--from", &named])).text();
    let requests = proxy.requests.lock().unwrap();
    assert_eq!([requests.len(), store.requests.lock().unwrap().len()], [2, 2]);
    assert!(requests[0].head[0].starts_with(&format!("GET {named}/v1/default/commits/")));
    assert_eq!(requests[0].header("host"), named.strip_prefix("http://"));
    assert_eq!(requests[0].header("proxy-authorization"), Some("Basic bWU6cEBzcw=="));
    assert_eq!(store.requests.lock().unwrap()[0].header("proxy-authorization"), None);
}

#[test]
fn a_download_that_is_always_cut_is_given_up() {
    let publisher = published();
    let server =
        WebServer::start(
            &publisher,
            |request, file| if request.number == 0 { file } else { file[..200].to_vec() },
        );
    let clone = publisher.repo.cloned();
    assert_refused(&clone, || clone.almanac(&["pull", "--from", &server.url()]), "broke off");
}

#[test]
fn a_token_goes_only_to_its_host() {
    let publisher = published();
    let elsewhere = WebServer::start(&publisher, |_, file| file);
    let target = elsewhere.url();
    let guarded =
        WebServer::start(&publisher, move |request, _| match request.header("authorization") {
            Some("Bearer letmein") => {
                response(&format!("302 Found\r\nLocation: {target}{}", request.path), &[])
            }
            _ => response("401 Unauthorized", &[]),
        });
    let clone = publisher.repo.cloned();
    let tokens = format!("store.tokens = {{ '{}' = 'letmein' }}", guarded.host);

    assert_contains(
        &clone.write("almanac.toml", &tokens).almanac(&["pull", "--from", &guarded.url()]).error(1),
        "401",
    );
    let mut with_variable = clone.command("almanac");
    with_variable.env("ALMANAC_STORE_TOKENS", format!("{}=letmein", guarded.host));
    Output::of(with_variable.args(["pull", "--from", &guarded.url()])).text();
    clone.user_settings(&tokens).text(&["pull", "--from", &guarded.url()]);
    clone.text(&["pull", "--from", &elsewhere.url()]);
    assert!(guarded.saw_a_token() && !elsewhere.saw_a_token());
}

#[test]
fn a_web_server_cannot_be_published_to() {
    let publisher = published();
    let server = WebServer::start(&publisher, |_, file| file);
    assert_contains(
        &publisher.repo.indexer(&["publish", "--to", &server.url()]).error(1),
        "only be pulled from",
    );
}
