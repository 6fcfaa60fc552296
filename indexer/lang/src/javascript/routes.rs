//! Routes of Express and Hono, and requests.

use super::{key, string_content, unwrapped};
use crate::http::{COMPUTED, Change, is_url, verb};
use crate::syntax::Node;
use almanac_resolve::facts::{Builder, Call, Expr, ExprId, RoutingKind};

/// A string, with a placeholder for each part that is computed.
fn template(node: Node) -> String {
    match node.kind() {
        "" => String::new(),
        "string_fragment" | "regex" => node.text().to_owned(),
        "string" | "template_string" => node.children().map(template).collect(),
        "binary_expression" if node.has("+") => node.children().map(template).collect(),
        _ => COMPUTED.to_owned(),
    }
}

/// The items of an array, or else the one value.
fn items(node: Node) -> Vec<Node> {
    if node.is("array") { node.children().collect() } else { vec![node] }
}

fn is_path(node: Node) -> bool {
    items(node).first().is_some_and(|path| {
        path.is("regex") || template(*path).trim_start_matches(COMPUTED).starts_with(['/', '*'])
    })
}

fn option<'t>(object: Node<'t>, name: &str) -> Node<'t> {
    let pair = unwrapped(object).children().find(|pair| key(pair.field("key").or(*pair)) == name);
    pair.map_or(object.absent(), |pair| pair.field("value").or(pair))
}

pub(super) fn call(out: &mut Builder, function: Node, list: Node, call: &Call) {
    let callee =
        if let Expr::Apply(generic, _) = out.get(call.callee) { generic } else { call.callee };
    let function = if function.is("await_expression") { function.first() } else { function };
    let Expr::Member(router, _) = out.get(callee) else {
        return request(out, None, list, callee, call.line);
    };
    let object = function.field("object");
    let name = function.field("property").text();
    // Routers are mostly passed around untyped, under these names.
    let is_usual = object.text() == "app"
        || object.is("identifier") && object.text().to_lowercase().ends_with("router");
    let change = Change { line: call.line, router, assumed: if is_usual { "express" } else { "" } };
    let written: Vec<_> = list.children().collect();
    let last = call.arguments.last().copied().unwrap_or_default();
    match (name, &written[..]) {
        ("route" | "basePath", [path]) => {
            change.add(out, RoutingKind::Group, &template(*path), call.expr, &[])
        }
        ("route", [path, _]) => change.add(out, RoutingKind::Mount, &template(*path), last, &[]),
        ("use", [first, ..]) => {
            let has_path = written.len() > 1 && (is_path(*first) || first.is("string"));
            let path = if has_path { template(items(*first)[0]) } else { String::new() };
            for (&middleware, &value) in
                written.iter().zip(call.arguments).skip(usize::from(has_path))
            {
                change.add(out, RoutingKind::Middleware, &path, value, &[middleware]);
            }
        }
        ("on", [methods, paths, middleware @ .., _]) if is_path(*paths) => {
            for method in items(*methods).into_iter().filter_map(string_content) {
                items(*paths)
                    .into_iter()
                    .for_each(|path| change.route(out, method, &template(path), last, middleware));
            }
        }
        ("create", [options]) if option(*options, "baseURL").exists() => {
            change.add(
                out,
                RoutingKind::Prefix,
                &template(option(*options, "baseURL")),
                call.expr,
                &[],
            );
        }
        ("fetch" | "request", _) => {
            request(out, None, list, if name == "fetch" { callee } else { router }, call.line)
        }
        (_, [first, ..]) if let Some(method) = verb(name) => {
            request(out, Some(method), list, router, call.line);
            let is_handler = !last.is_trivial() && !list.last().is("object");
            match &written[..] {
                [paths, middleware @ .., _] if is_handler && is_path(*paths) => {
                    items(*paths).into_iter().for_each(|path| {
                        change.route(out, method, &template(path), last, middleware)
                    });
                }
                // After `.route("/path")`.
                [middleware @ .., _]
                    if is_handler
                        && object.is("call_expression")
                        && template(*first) == COMPUTED =>
                {
                    change.route(out, method, "", last, middleware);
                }
                _ => {}
            }
        }
        _ => {}
    }
}

/// `client(url, options)`, `client(options)` or `client.get(url)`.
fn request(out: &mut Builder, method: Option<&str>, list: Node, client: ExprId, line: u32) {
    let first = list.first();
    let (url, options) =
        if first.is("object") { (option(first, "url"), first) } else { (first, list.nth(1)) };
    if !matches!(url.kind(), "string" | "template_string" | "binary_expression") {
        return;
    }
    let url = template(url);
    let named = option(options, "method");
    let is_plain = !named.exists() && (!options.exists() || options.is("object"));
    if is_url(&url) {
        let method =
            method.or(string_content(named)).unwrap_or(if is_plain { "GET" } else { "ANY" });
        out.request(line, client, method, &url);
    }
}
