//! A small MCP client over stdio, which sees the wire as it is.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::{Process, column, parse};

/// The parameters of `initialize`.
pub fn handshake() -> Value {
    json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}})
}

/// The server is killed when this is dropped.
pub struct McpClient {
    child: Process,
    stdout: BufReader<ChildStdout>,
    last_id: u64,
}

impl McpClient {
    /// Starts a server and sends nothing.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child, last_id: 0 }
    }

    pub fn initialize(&mut self) -> Value {
        let result = self.result("initialize", handshake());
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}).to_string());
        result
    }

    pub fn send(&mut self, line: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next line of stdout, which must be JSON.
    #[track_caller]
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        assert_ne!(self.stdout.read_line(&mut line).unwrap(), 0, "the server closed its stdout");
        parse(&line)
    }

    /// The whole response, which may be an error.
    #[track_caller]
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters})
                .to_string(),
        );
        loop {
            let message = self.receive();
            if message["id"] == self.last_id {
                return message;
            }
        }
    }

    #[track_caller]
    pub fn result(&mut self, method: &str, parameters: Value) -> Value {
        let mut response = self.request(method, parameters);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    /// The array of tools.
    pub fn tools(&mut self) -> Value {
        self.result("tools/list", json!({}))["tools"].take()
    }

    pub fn offers(&mut self, tool: &str) -> bool {
        column(&self.tools(), "name").iter().any(|name| name == tool)
    }

    /// A tool's text; `Err` if the result has `isError`.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.result("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("no text in {result}"))
            .to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Closes stdin and returns the exit status.
    pub fn close(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}
