//! A provider on a free loopback port that plays a script, and the replies that the real ones
//! document.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use serde_json::{Value, json};

pub const KEY: &str = "made-up-key-one";

pub enum Reply {
    /// Sends this and hangs up.
    Whole(String),
    /// Sends this and stays silent until the client leaves.
    Stalled(String),
}

pub struct Request {
    /// In lower case.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

pub struct Provider {
    pub url: String,
    requests: Receiver<Request>,
}

impl Provider {
    /// Hangs up on any request after the script's end.
    pub fn playing(script: impl IntoIterator<Item = Reply>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = channel();
        let mut script = Vec::from_iter(script).into_iter();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let _ = sender.send(receive(&stream));
                let _ = match script.next() {
                    Some(Reply::Whole(text)) => stream.write_all(text.as_bytes()),
                    Some(Reply::Stalled(text)) => stream
                        .write_all(text.as_bytes())
                        .and_then(|()| stream.read_to_end(&mut Vec::new()).map(drop)),
                    None => Ok(()),
                };
            }
        });
        Self { url, requests }
    }

    /// Its entry in the settings, to which further keys can be added.
    pub fn entry(&self, api: &str) -> String {
        format!(
            "[[ask.providers]]\napi = '{api}'\nurl = '{}'\nmodel = 'small'\nkeys = '{KEY}'\n",
            self.url
        )
    }

    /// Those since the last call.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.try_iter().collect()
    }
}

fn receive(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && reader.read_line(&mut head).unwrap() > 0 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap_or_default(), at: Instant::now() }
}

/// Each of `headers` ends with `\r\n`.
pub fn status(status: u16, headers: &str, body: impl ToString) -> Reply {
    let body = body.to_string();
    Reply::Whole(format!(
        "HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    ))
}

pub fn stream(events: &[String]) -> String {
    format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n{}",
        events.concat()
    )
}

pub fn anthropic_event(data: Value) -> String {
    format!("event: {}\ndata: {data}\n\n", data["type"].as_str().unwrap())
}

pub fn anthropic_error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}, "request_id": "req_1"})
}

pub fn anthropic(pieces: &[&str], stop_reason: &str) -> Reply {
    let delta = |index: u8, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let mut events = vec![
        json!({"type": "message_start", "message": {"id": "msg_1", "role": "assistant", "content": []}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
        delta(0, json!({"type": "thinking_delta", "thinking": "Pondering."})),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}),
        json!({"type": "ping"}),
    ];
    events.extend(pieces.iter().map(|text| delta(1, json!({"type": "text_delta", "text": text}))));
    events.extend([
        json!({"type": "content_block_stop", "index": 1}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 9}}),
        json!({"type": "message_stop"}),
    ]);
    Reply::Whole(stream(&Vec::from_iter(events.into_iter().map(anthropic_event))))
}

pub fn chunk(delta: Value, finish_reason: Option<&str>) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
    format!(
        "data: {}\n\n",
        json!({"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": [choice]})
    )
}

pub fn openai_error(code: &str, message: &str) -> Value {
    json!({"error": {"message": message, "type": code, "param": null, "code": code}})
}

pub fn openai(pieces: &[&str], finish_reason: &str) -> Reply {
    let mut events =
        vec![chunk(json!({"role": "assistant", "content": "", "refusal": null}), None)];
    events.extend(pieces.iter().map(|text| chunk(json!({"content": text}), None)));
    events.push(chunk(json!({}), Some(finish_reason)));
    events.push(format!(
        "data: {}\n\ndata: [DONE]\n\n",
        json!({"choices": [], "usage": {"total_tokens": 9}})
    ));
    Reply::Whole(stream(&events))
}
