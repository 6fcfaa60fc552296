//! `almanac serve --http` on a free loopback port, and a client that sends exactly the headers it
//! is given.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{ChildStderr, Command, Stdio};

use serde_json::{Value, json};

use crate::{Process, parse};

/// The server is killed when this is dropped.
pub struct HttpServer {
    _child: Process,
    /// Kept open, so that the server can still write to it.
    _stderr: BufReader<ChildStderr>,
    /// `127.0.0.1:PORT`
    pub address: String,
}

#[derive(Debug)]
pub struct HttpResponse {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl HttpServer {
    /// Adds `--http` to a command that ends in `serve` and its other flags.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child =
            Process::spawn(command.args(["--http", "127.0.0.1:0"]).stderr(Stdio::piped()));
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let mut line = String::new();
        stderr.read_line(&mut line).unwrap();
        let address = line.split('/').nth(2).unwrap_or_default().to_owned();
        let server = Self { _child: child, _stderr: stderr, address };
        assert!(server.address.starts_with("127.0.0.1:"), "the server did not start: {line}");
        server
    }

    pub fn get(&self, path: &str, headers: &[&str]) -> HttpResponse {
        self.send(&format!("GET {path}"), headers, "")
    }

    /// Posts one JSON-RPC request to `/mcp`.
    pub fn post(&self, method: &str, parameters: Value, headers: &[&str]) -> HttpResponse {
        let standard =
            ["Content-Type: application/json", "Accept: application/json, text/event-stream"];
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters});
        self.send("POST /mcp", &[&standard, headers].concat(), &request.to_string())
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn result(&self, method: &str, parameters: Value) -> Value {
        let response = self.post(method, parameters, &[]);
        let mut message = parse(&response.body);
        assert!(response.status == 200 && message["error"].is_null(), "{response:?}");
        message["result"].take()
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect(&self.address).unwrap()
    }

    /// HTTP/1.0, so that the body is never chunked and ends with the connection.
    fn send(&self, request_line: &str, headers: &[&str], body: &str) -> HttpResponse {
        let host = format!("Host: {}", self.address);
        let host =
            headers.iter().all(|header| !header.starts_with("Host:")).then_some(host.as_str());
        let headers: Vec<_> = headers.iter().copied().chain(host).collect();
        let length = body.len();
        let request = format!(
            "{request_line} HTTP/1.0\r\n{}\r\nContent-Length: {length}\r\n\r\n{body}",
            headers.join("\r\n")
        );
        let mut stream = self.connect();
        let mut response = Vec::new();
        // A refusal may come, and the connection end, before the whole body is sent.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).unwrap();
        let (head, body) =
            response.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no response: {response:?}"));
        HttpResponse {
            status: head[9..12].parse().unwrap(),
            head: head.to_lowercase(),
            body: body.to_owned(),
        }
    }
}
