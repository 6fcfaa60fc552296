//! Pulling a folder store through a web server on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use almanac_tests::{Output, assert_contains};

use crate::{Publisher, assert_refused};

struct Request {
    /// From 0.
    number: usize,
    path: String,
    authorization: Option<String>,
}

/// Lives until the tests end.
struct WebServer {
    host: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl WebServer {
    /// `respond` is given each request and the response of a static file server, and returns what
    /// to send.
    fn start(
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
                let head: Vec<_> = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let authorization = head
                    .iter()
                    .find_map(|line| line.strip_prefix("authorization: "))
                    .map(str::to_owned);
                let request = Request {
                    number,
                    path: head[0].split(' ').nth(1).unwrap().to_owned(),
                    authorization,
                };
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

    fn url(&self) -> String {
        format!("http://{}", self.host)
    }

    fn saw_a_token(&self) -> bool {
        let requests = self.requests.lock().unwrap();
        assert!(!requests.is_empty());
        requests.iter().any(|request| request.authorization.is_some())
    }
}

fn response(status: &str, body: &[u8]) -> Vec<u8> {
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
        WebServer::start(&publisher, move |request, _| match request.authorization.as_deref() {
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
