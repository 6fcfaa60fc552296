//! A scripted editor. It names places by their text, and counts columns in UTF-16.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Stdio};

use almanac_tests::{Process, Repo};
use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use url::Url;

pub(crate) struct Client {
    child: Process,
    stdout: BufReader<ChildStdout>,
    /// As the editor spells it.
    root: PathBuf,
    buffers: BTreeMap<String, String>,
    pub greeting: Value,
    /// What the server has shown to the user.
    pub messages: Vec<String>,
}

impl Client {
    pub(crate) fn of(repo: &Repo) -> Self {
        let documents = json!({
            "hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        });
        Self::start(repo, repo.root(), &[], json!({"textDocument": documents}))
    }

    pub(crate) fn start(repo: &Repo, root: &Path, flags: &[&str], capabilities: Value) -> Self {
        let mut command = repo.command("almanac");
        command.arg("lsp").args(flags).current_dir(repo.home());
        let mut child = Process::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut client = Self {
            stdout: BufReader::new(child.stdout.take().unwrap()),
            child,
            root: root.to_owned(),
            buffers: BTreeMap::new(),
            greeting: Value::Null,
            messages: Vec::new(),
        };
        let greeting = json!({"rootUri": client.uri(""), "capabilities": capabilities});
        client.greeting = client.result("initialize", greeting);
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.root.join(path)).unwrap().into()
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub(crate) fn notify(&mut self, method: &str, parameters: Value) {
        let message = Message::from(Notification::new(method.into(), parameters));
        message.write(self.child.stdin.as_mut().unwrap()).unwrap();
    }

    pub(crate) fn request(&mut self, method: &str, parameters: Value) -> Result<Value, i32> {
        let message = Message::from(Request::new(1.into(), method.into(), parameters));
        message.write(self.child.stdin.as_mut().unwrap()).unwrap();
        loop {
            match Message::read(&mut self.stdout).unwrap().expect("the server has ended") {
                Message::Response(Response { response_result, .. }) => {
                    return response_result.map_err(|error| error.code);
                }
                Message::Notification(shown) => {
                    self.messages.push(shown.params["message"].as_str().unwrap().to_owned());
                }
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    #[track_caller]
    pub(crate) fn result(&mut self, method: &str, parameters: Value) -> Value {
        self.request(method, parameters).unwrap()
    }

    pub(crate) fn exit_status(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    fn text(&self, path: &str) -> String {
        let on_disk = || std::fs::read_to_string(self.root.join(path)).unwrap();
        let text = self.buffers.get(path).cloned();
        text.unwrap_or_else(|| on_disk().trim_start_matches('\u{feff}').to_owned())
    }

    pub(crate) fn open(&mut self, path: &str, text: &str) {
        let file = json!({"uri": self.uri(path), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": file}));
        self.buffers.insert(path.to_owned(), text.to_owned());
    }

    /// Replaces the first `old` in the file's buffer, and saves nothing.
    #[track_caller]
    pub(crate) fn edit(&mut self, path: &str, old: &str, new: &str) {
        let before = self.text(path);
        assert!(before.contains(old), "{before}");
        if !self.buffers.contains_key(path) {
            self.open(path, &before);
        }
        let text = before.replacen(old, new, 1);
        let file = json!({"uri": self.uri(path), "version": 2});
        let change = json!({"textDocument": file, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change);
        self.buffers.insert(path.to_owned(), text);
    }

    pub(crate) fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
        self.buffers.remove(path);
    }

    /// Asks at the `|` in a piece of the file's text.
    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, path: &str, cursor: &str) -> Value {
        let text = self.text(path);
        let start = text.find(&cursor.replace('|', "")).expect("the file has that text");
        let before = &text[..start + cursor.find('|').unwrap()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let parameters = json!({
            "textDocument": {"uri": self.uri(path)},
            "position": {"line": before.matches('\n').count(), "character": column},
            "context": {"includeDeclaration": false},
        });
        self.result(&format!("textDocument/{method}"), parameters)
    }

    /// The locations of an answer, each as [`Self::show`] writes it.
    #[track_caller]
    pub(crate) fn find(&mut self, method: &str, path: &str, cursor: &str) -> Vec<String> {
        let found = self.ask(method, path, cursor);
        found
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| self.show(&it["uri"], &it["range"]))
            .collect()
    }

    /// `path:line` and that line, with `«»` around the range.
    #[track_caller]
    pub(crate) fn show(&self, uri: &Value, range: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        let path = path.strip_prefix(&self.root).unwrap_or(&path).to_str().unwrap();
        let number = |end: &str, key: &str| range[end][key].as_u64().unwrap() as usize;
        assert_eq!(number("start", "line"), number("end", "line"));
        let text = self.text(path);
        let line = text.lines().nth(number("start", "line")).unwrap_or_default();
        let mut units: Vec<_> = line.encode_utf16().collect();
        units.insert(number("end", "character"), '»' as u16);
        units.insert(number("start", "character"), '«' as u16);
        let line = String::from_utf16(&units).unwrap();
        format!("{path}:{} {}", number("start", "line") + 1, line.trim())
    }
}
