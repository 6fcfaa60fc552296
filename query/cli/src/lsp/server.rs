//! Reads the client's messages in order, and answers each from the repository that holds its file.

use std::path::{Path, PathBuf};

use almanac_engine::session::Context;
use almanac_engine::walk::Direction;
use anyhow::Result;
use gen_lsp_types::{self as lsp, MessageType, Position, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, from_value, json};

use super::editor::Editor;
use super::repositories::Repositories;
use super::view::{Here, View};
use super::{calls, hover, navigation, symbols};

struct Server {
    connection: Connection,
    editor: Editor,
    repositories: Repositories,
    /// An editor asks at every move of the mouse, so each problem is told once.
    told: FxHashSet<String>,
}

/// Returns whether the client asked for a shutdown before it left.
pub(crate) fn serve(connection: Connection, repositories: Repositories) -> Result<bool> {
    let (id, greeting) = match connection.initialize_start() {
        Err(error) if error.channel_is_disconnected() => return Ok(false),
        started => started?,
    };
    let editor = Editor::new(&greeting["capabilities"]);
    let mut server = Server { connection, editor, repositories, told: FxHashSet::default() };
    server.send(Response::new_ok(id, server.abilities()));
    let folders = greeting["workspaceFolders"].as_array().into_iter().flatten();
    let uris = folders.map(|folder| &folder["uri"]).chain([&greeting["rootUri"]]);
    let mut folders: Vec<_> =
        uris.filter_map(|uri| server.editor.visit(&uri.as_str()?.into())).collect();
    if folders.is_empty() {
        folders.extend(std::env::current_dir().and_then(|folder| folder.canonicalize()));
    }
    server.add_folders(folders);
    Ok(server.run())
}

impl Server {
    fn abilities(&self) -> Value {
        json!({
            "capabilities": {
                "positionEncoding": self.editor.encoding.name(),
                // Whole texts, so that one misread edit cannot shift all later answers.
                "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::Full},
                "definitionProvider": true,
                "referencesProvider": true,
                "implementationProvider": true,
                "callHierarchyProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "hoverProvider": true,
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
            "serverInfo": {"name": "almanac", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn run(mut self) -> bool {
        let mut is_shut_down = false;
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(Request { id, method, params }) => {
                    let refusal =
                        |code: ErrorCode, why| Response::new_err(id.clone(), code as i32, why);
                    let answer = (!is_shut_down).then(|| self.answer(&method, params));
                    is_shut_down |= method == "shutdown";
                    self.send(match answer {
                        Some(Ok(Some(result))) => Response::new_ok(id.clone(), result),
                        Some(Ok(None)) => refusal(ErrorCode::MethodNotFound, method),
                        Some(Err(error)) => refusal(ErrorCode::InvalidParams, error.to_string()),
                        None => refusal(ErrorCode::InvalidRequest, "it is shut down".into()),
                    });
                }
                Message::Notification(Notification { method, .. }) if method == "exit" => break,
                Message::Notification(Notification { method, params }) => {
                    if let Err(error) = self.take_in(&method, params) {
                        self.tell(MessageType::Error, format!("{method} is malformed: {error}"));
                    }
                }
                Message::Response(_) => {}
            }
        }
        is_shut_down
    }

    fn take_in(&mut self, method: &str, parameters: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let file = from_value::<lsp::DidOpenTextDocumentParams>(parameters)?.text_document;
                self.editor.open(file.uri, file.text);
            }
            "textDocument/didChange" => {
                let edit: lsp::DidChangeTextDocumentParams = from_value(parameters)?;
                let uri = edit.text_document.text_document_identifier.uri;
                self.editor.change(&uri, edit.content_changes);
            }
            "textDocument/didClose" => {
                let closed: lsp::DidCloseTextDocumentParams = from_value(parameters)?;
                self.editor.close(&closed.text_document.uri);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<lsp::DidChangeWorkspaceFoldersParams>(parameters)?.event;
                let mut paths = |folders: Vec<lsp::WorkspaceFolder>| {
                    Vec::from_iter(folders.iter().filter_map(|it| self.editor.visit(&it.uri)))
                };
                let removed = paths(event.removed);
                let added = paths(event.added);
                removed.iter().for_each(|folder| self.repositories.remove_folder(folder));
                self.add_folders(added);
            }
            _ => {}
        }
        Ok(())
    }

    /// `None` for a method that is not offered.
    fn answer(&mut self, method: &str, parameters: Value) -> serde_json::Result<Option<Value>> {
        Ok(Some(match method {
            "shutdown" => Value::Null,
            "textDocument/definition" => self.at(from_value(parameters)?, navigation::definition),
            "textDocument/implementation" => {
                self.at(from_value(parameters)?, navigation::implementations)
            }
            "textDocument/references" => {
                let with_definitions = parameters["context"]["includeDeclaration"] == true;
                self.at(from_value(parameters)?, |view, here, position| {
                    navigation::references(view, here, position, with_definitions)
                })
            }
            "textDocument/hover" => self.at(from_value(parameters)?, hover::hover),
            "textDocument/prepareCallHierarchy" => self.at(from_value(parameters)?, calls::prepare),
            "callHierarchy/incomingCalls" => self.calls(parameters, Direction::Callers, "from")?,
            "callHierarchy/outgoingCalls" => self.calls(parameters, Direction::Callees, "to")?,
            "textDocument/documentSymbol" => {
                let uri = from_value::<lsp::DocumentSymbolParams>(parameters)?.text_document.uri;
                match self.editor.nests_symbols {
                    true => self.about(&uri, symbols::outline),
                    false => self.about(&uri, symbols::list),
                }
            }
            "workspace/symbol" => {
                self.find(&from_value::<lsp::WorkspaceSymbolParams>(parameters)?.query)
            }
            _ => return Ok(None),
        }))
    }

    fn calls(&mut self, mut asked: Value, way: Direction, end: &str) -> serde_json::Result<Value> {
        let item: lsp::CallHierarchyItem = from_value(asked["item"].take())?;
        Ok(self.about(&item.uri, |view, here| {
            let found = calls::calls(view, here, &item, way)?.into_iter();
            Ok(Vec::from_iter(found.map(|(item, ranges)| json!({end: item, "fromRanges": ranges}))))
        }))
    }

    fn find(&mut self, query: &str) -> Value {
        let mut found = Vec::new();
        for root in self.repositories.open_roots() {
            found
                .extend(self.in_view(&root, |view| symbols::find(view, query)).unwrap_or_default());
        }
        // Two folders of one workspace find the same.
        let mut seen = FxHashSet::default();
        found.retain(|symbol| seen.insert(symbol.location.clone()));
        json!(found)
    }

    fn at<T: Serialize>(
        &mut self,
        place: lsp::TextDocumentPositionParams,
        ask: impl FnOnce(&View, Here, Position) -> Result<T>,
    ) -> Value {
        self.about(&place.text_document.uri, |view, here| ask(view, here, place.position))
    }

    /// Null for a file that is not indexed.
    fn about<T: Serialize>(
        &mut self,
        uri: &Uri,
        ask: impl FnOnce(&View, Here) -> Result<T>,
    ) -> Value {
        let Some(path) = self.editor.visit(uri) else { return Value::Null };
        let Some(root) = self.repositories.root_of(&path) else { return Value::Null };
        json!(
            self.in_view(&root, |view| view.find(&root, &path).map(|it| ask(view, it)).transpose())
        )
    }

    /// A failure is told to the user and is no error, which would be shown with every request.
    fn in_view<T>(&mut self, root: &Path, ask: impl FnOnce(&View) -> Result<T>) -> Option<T> {
        let mut remarks = Vec::new();
        let mut warnings = Vec::new();
        let answer = self.repositories.session(root).and_then(|session| {
            let context = Context::new(&session);
            let answer = context.guarded(|| {
                let view = View::new(&context, &self.editor)?;
                let answer = ask(&view);
                remarks = view.remarks.take();
                answer
            });
            warnings = context.take_notes().0;
            answer
        });
        remarks.into_iter().for_each(|remark| self.show(MessageType::Info, remark));
        warnings.into_iter().for_each(|warning| self.tell(MessageType::Warning, warning));
        answer.inspect_err(|error| self.tell(MessageType::Warning, format!("{error:#}"))).ok()
    }

    fn add_folders(&mut self, folders: Vec<PathBuf>) {
        for folder in folders {
            if let Err(error) = self.repositories.add_folder(folder) {
                self.tell(MessageType::Error, format!("{error:#}"));
            }
        }
    }

    fn tell(&mut self, kind: MessageType, problem: String) {
        if self.told.insert(problem.clone()) {
            self.show(kind, problem);
        }
    }

    fn show(&self, kind: MessageType, text: String) {
        let message = lsp::ShowMessageParams { kind, message: format!("Almanac: {text}") };
        self.send(Notification::new("window/showMessage".to_owned(), message));
    }

    /// If the client has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
