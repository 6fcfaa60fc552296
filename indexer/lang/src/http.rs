//! What the languages share in recognising HTTP routes and requests.

use super::excerpt::one_line;
use super::syntax::Node;
use almanac_resolve::facts::{Builder, ExprId, Routing, RoutingKind};

/// Stands for a part of a path that is computed.
pub const COMPUTED: &str = "{}";
/// Longer middleware is shown without its arguments or body.
const MAX_MIDDLEWARE_BYTES: usize = 60;

/// The HTTP method that a router's or client's method is named after.
pub fn verb(name: &str) -> Option<&'static str> {
    let verbs = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "ANY"];
    if name == "all" {
        Some("ANY")
    } else {
        verbs.into_iter().find(|verb| verb.eq_ignore_ascii_case(name))
    }
}

/// Whether a string could be what a client requests.
pub fn is_url(text: &str) -> bool {
    text.contains('/') && !text.contains(char::is_whitespace)
}

/// A change to a router, before it is stored.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub line: u32,
    pub router: ExprId,
    /// See [`Routing::assumed`].
    pub assumed: &'a str,
}

impl Change<'_> {
    pub fn route(
        self,
        out: &mut Builder,
        method: &str,
        path: &str,
        handler: ExprId,
        middleware: &[Node],
    ) {
        let method = out.name(&method.to_ascii_uppercase());
        self.store(out, RoutingKind::Route, path, handler, middleware).method = method;
    }

    pub fn add(
        self,
        out: &mut Builder,
        kind: RoutingKind,
        path: &str,
        target: ExprId,
        middleware: &[Node],
    ) {
        self.store(out, kind, path, target, middleware);
    }

    /// Middleware that runs before all of the router's routes.
    pub fn guard(self, out: &mut Builder, middleware: &[Node]) {
        self.add(out, RoutingKind::Middleware, "", ExprId::UNKNOWN, middleware);
    }

    fn store<'o>(
        self,
        out: &'o mut Builder,
        kind: RoutingKind,
        path: &str,
        target: ExprId,
        middleware: &[Node],
    ) -> &'o mut Routing {
        let middleware = out.name(&middleware.iter().map(written).collect::<Vec<_>>().join("\n"));
        let assumed = out.name(self.assumed);
        let routing = out.routing(kind, self.line, self.router, path, target);
        (routing.middleware, routing.assumed) = (middleware, assumed);
        routing
    }
}

/// Middleware as written, on one short line.
fn written(node: &Node) -> String {
    let text = node.text().trim_start_matches('@');
    if node.field("body").exists() {
        return Some(node.field("name").text())
            .filter(|name| !name.is_empty())
            .unwrap_or("(anonymous)")
            .to_owned();
    }
    match text.split_once('(') {
        Some((callee, _)) if text.len() > MAX_MIDDLEWARE_BYTES || text.contains('\n') => {
            one_line(callee) + "(…)"
        }
        _ => one_line(text),
    }
}
