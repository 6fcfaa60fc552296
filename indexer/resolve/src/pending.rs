//! What resolving a file finds that only means something together with what the others find.

use almanac_format::graph::{FileId, SymbolId};

use crate::DeclRef;
use crate::framework::{Framework, RoutingKind};
use crate::project::{ExprRef, Invocation};

#[derive(Clone, Default)]
pub struct Pending {
    pub changes: Vec<Change>,
    pub returns: Vec<Return>,
    pub requests: Vec<Request>,
    pub messages: Vec<Message>,
    pub actions: Vec<Unplaced>,
    /// Those at which actions are served, each with the manifest of its package.
    pub patterns: Vec<(Option<FileId>, String)>,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        let Self { changes, returns, requests, messages, actions, patterns } = self;
        let routing = [changes.len(), returns.len(), actions.len(), patterns.len()];
        routing == [0; 4] && requests.is_empty() && messages.is_empty()
    }

    pub fn append(&mut self, mut more: Self) {
        self.changes.append(&mut more.changes);
        self.returns.append(&mut more.returns);
        self.requests.append(&mut more.requests);
        self.messages.append(&mut more.messages);
        self.actions.append(&mut more.actions);
        self.patterns.append(&mut more.patterns);
    }
}

/// The identity of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Made(ExprRef),
    Parameter(DeclRef, u32),
    /// A field, a class, or a handler that says its own path.
    Declared(DeclRef),
    /// That of a package, by its manifest.
    Application(Option<FileId>),
}

/// A router that a function makes, and what one of its callers gets. That has all that the function
/// did to it, and nothing that other callers do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Return {
    pub inner: Origin,
    pub outer: Origin,
}

/// The route of an action that has no path of its own.
#[derive(Clone)]
pub struct Unplaced {
    pub route: Change,
    pub package: Option<FileId>,
    pub tokens: Vec<(&'static str, String)>,
}

/// A change to some routers.
#[derive(Clone)]
pub struct Change {
    pub kind: RoutingKind,
    pub framework: &'static Framework,
    pub from: SymbolId,
    pub line: u32,
    pub routers: Vec<Origin>,
    pub targets: Vec<Origin>,
    pub method: String,
    pub path: String,
    pub handler: Option<SymbolId>,
    pub middleware: Vec<String>,
}

#[derive(PartialEq)]
pub struct Route {
    pub method: String,
    pub path: String,
    pub framework: &'static str,
    pub registered_in: SymbolId,
    pub line: u32,
    pub handler: Option<SymbolId>,
    pub middleware: String,
}

/// A call of an HTTP client.
#[derive(Clone, Copy)]
pub struct Request {
    pub at: Invocation,
    pub client: Option<Origin>,
    pub method: Verb,
    pub url: ExprRef,
}

#[derive(Clone, Copy)]
pub enum Verb {
    Fixed(&'static str),
    Given(ExprRef),
}

/// The sending of an event, or a listener for it.
#[derive(Clone)]
pub struct Message {
    pub channel: Channel,
    pub symbol: SymbolId,
    pub line: u32,
    pub is_listener: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Channel {
    /// A framework's name, and a string.
    Word(&'static str, String),
    Object(DeclRef),
    /// Whoever supplies a value of this type listens, and whoever asks for one sends.
    Type(DeclRef),
    /// The same for a library's type, by its name, within the package of a manifest. What the
    /// others supply counts only if that has nothing.
    LibraryType(Option<FileId>, String),
}
