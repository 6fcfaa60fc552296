//! Routes of net/http, gin and chi.

use super::string_content;
use crate::http::{COMPUTED, Change, verb};
use crate::syntax::Node;
use almanac_resolve::facts::{Builder, Call, Expr, ExprId, RoutingKind};

/// A string, with a placeholder for each part that is computed.
fn template(node: Node) -> String {
    match string_content(node) {
        Some(text) => text.to_owned(),
        None if node.has("+") => node.children().map(template).collect(),
        None => COMPUTED.to_owned(),
    }
}

/// `"GET"` or `http.MethodGet`.
fn method(node: Node) -> Option<&'static str> {
    verb(string_content(node).or_else(|| node.field("field").text().strip_prefix("Method"))?)
}

pub(super) fn call(out: &mut Builder, name: &str, written: &[Node], call: &Call) {
    let (Expr::Member(router, _), Some(&last)) = (out.get(call.callee), call.arguments.last())
    else {
        return;
    };
    let change = Change { line: call.line, router, assumed: "" };
    match (name, written) {
        ("Use", _) => change.guard(out, written),
        ("With", _) => change.add(out, RoutingKind::Group, "", call.expr, written),
        ("Mount", [path, _]) => change.add(out, RoutingKind::Mount, &template(*path), last, &[]),
        ("Group", [only]) if only.is("func_literal") => mount_parameter(out, change, "", last),
        ("Route", [path, _]) => mount_parameter(out, change, &template(*path), last),
        ("Group", [path, middleware @ ..]) => {
            change.add(out, RoutingKind::Group, &template(*path), call.expr, middleware);
        }
        ("Handle" | "Method" | "MethodFunc", [first, path, middleware @ .., _]) => {
            change.route(out, method(*first).unwrap_or("ANY"), &template(*path), last, middleware);
        }
        ("Handle" | "HandleFunc", [_, handler])
            if handler.field("function").text().ends_with(".StripPrefix") =>
        {
            let prefix = template(handler.field("arguments").first());
            change.add(out, RoutingKind::Mount, &prefix, last, &[]);
        }
        ("Handle" | "HandleFunc", [pattern, _]) => {
            let pattern = template(*pattern);
            let (method, path) = pattern.split_once(' ').unwrap_or(("ANY", &pattern));
            change.route(out, method, path.trim(), last, &[]);
        }
        (_, [path, middleware @ .., _]) if let Some(method) = verb(name) => {
            let path = template(*path);
            // gin's verbs are in capitals. Other methods with such names may be a client's or a
            // store's.
            if !last.is_trivial()
                && (name == method || name == "Any" || path != COMPUTED && middleware.is_empty())
            {
                change.route(out, method, &path, last, middleware);
            }
        }
        _ => {}
    }
}

/// chi hands a new router to a function.
fn mount_parameter(out: &mut Builder, change: Change, path: &str, function: ExprId) {
    let parameter = out.expr(Expr::Input(function, 0));
    change.add(out, RoutingKind::Mount, path, parameter, &[]);
}
