//! An editor's messages: edits of a file, and questions at any position in it.

use lsp_server::{Connection, Message, Notification, Request};
use serde_json::{Value, json};
use url::Url;

use super::sample::SAMPLE;
use super::scratch::CHECKOUT;
use super::{Choices, Scratch};
use crate::lsp::{Repositories, serve};

const QUESTIONS: [&str; 9] = [
    "textDocument/definition",
    "textDocument/implementation",
    "textDocument/references",
    "textDocument/hover",
    "textDocument/prepareCallHierarchy",
    "textDocument/documentSymbol",
    "callHierarchy/incomingCalls",
    "callHierarchy/outgoingCalls",
    "workspace/symbol",
];

/// Each request gets one response, and the server never blames itself.
pub(super) fn exercise(choices: &mut Choices, scratch: &Scratch) {
    let (server, client) = Connection::memory();
    let mut asked = 0;
    let mut ask = |method: &str, parameters| {
        asked += 1;
        client.sender.send(Request::new(asked.into(), method.into(), parameters).into()).unwrap();
    };
    let tell = |method: &str, parameters| {
        client.sender.send(Notification::new(method.into(), parameters).into()).unwrap();
    };
    let abilities = json!({
        "general": {"positionEncodings": [choices.pick(&["utf-16", "utf-8", "utf-32"])]},
        "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": choices.one_in(2)}},
    });
    ask("initialize", json!({"capabilities": abilities}));
    let (path, text) = choices.pick(&SAMPLE.files);
    let uri = Url::from_file_path(scratch.path(CHECKOUT).join(path)).unwrap();
    let about_file = |choices: &mut Choices| parameters(uri.as_str(), text, choices);
    tell("textDocument/didOpen", about_file(choices));
    choices.repeat(8, |choices| match choices.one_in(3) {
        true => tell("textDocument/didChange", about_file(choices)),
        false => ask(choices.pick::<&str>(&QUESTIONS), about_file(choices)),
    });
    tell("exit", Value::Null);

    serve(server, Repositories::new(scratch.options(":memory:".into()), false).unwrap()).unwrap();
    let said: Vec<_> = client.receiver.iter().collect();
    let responses = said.iter().filter(|message| matches!(message, Message::Response(_)));
    assert_eq!(responses.count(), asked as usize);
    let said = json!(said).to_string();
    assert!(!said.contains("internal error"), "{said}");
}

/// Those of every method at once. The address is never changed, so it stays in the scratch folder.
fn parameters(uri: &str, text: &str, choices: &mut Choices) -> Value {
    let lines = text.lines().count() + 2;
    let mut position = || json!({"line": choices.below(lines), "character": choices.below(48)});
    let range = json!({"start": position(), "end": position()});
    let mut bytes = text.as_bytes().to_vec();
    if choices.one_in(4) {
        choices.garble(&mut bytes);
    }
    let word = choices.text(&SAMPLE.words);
    let mut parts = json!({"range": range, "word": word, "text": String::from_utf8_lossy(&bytes)});
    if choices.one_in(6) {
        choices.reshape(&mut parts, &SAMPLE.words);
    }
    let [range, word, text] = ["range", "word", "text"].map(|name| &parts[name]);
    let id = choices.one_in(2).then_some(word);
    json!({
        "textDocument": {"uri": uri, "languageId": "python", "version": 1, "text": text},
        "contentChanges": [{"range": range, "text": word}],
        "position": range["start"],
        "context": {"includeDeclaration": choices.one_in(2)},
        "item": {"name": "", "kind": 12, "uri": uri, "range": range, "selectionRange": range, "data": id},
        "query": word,
    })
}
