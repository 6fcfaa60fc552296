//! Routes of Flask, FastAPI, Django and Django Ninja, and requests.

use super::{Lower, keyword, last_name, string_content};
use crate::http::{COMPUTED, Change, is_url, verb};
use crate::syntax::Node;
use almanac_resolve::facts::{Call, Expr, ExprId, RoutingKind};

pub(super) fn note_import(lower: &mut Lower, module: &str) {
    lower.framework = match module {
        "django.urls" | "django.conf.urls" => "django",
        "flask" => "flask",
        "fastapi" => "fastapi",
        _ => lower.framework,
    };
}

/// A string, with a placeholder for each part that is computed.
fn template(node: Node) -> String {
    match node.kind() {
        "" | "string_start" | "string_end" | "none" => String::new(),
        "string_content" => node.text().to_owned(),
        "string" | "concatenated_string" => node.children().map(template).collect(),
        "binary_operator" if node.has("+") => node.children().map(template).collect(),
        "binary_operator" if node.has("%") => {
            template(node.first()).replace("%s", COMPUTED).replace("%d", COMPUTED)
        }
        "call" if last_name(node) == "format" => template(node.field("function").first()),
        _ => COMPUTED.to_owned(),
    }
}

/// A call's arguments as written and as lowered.
struct Arguments<'a> {
    list: Node<'a>,
    lowered: &'a [ExprId],
}

impl<'a> Arguments<'a> {
    fn get(&self, position: usize, name: &str) -> Node<'a> {
        let positional =
            Some(self.list.nth(position)).filter(|argument| !argument.is("keyword_argument"));
        keyword(self.list, name).or(positional.unwrap_or(self.list.absent()))
    }

    fn value(&self, argument: Node) -> ExprId {
        let position = self.list.children().position(|child| child.contains(argument));
        position.and_then(|position| self.lowered.get(position).copied()).unwrap_or(ExprId::UNKNOWN)
    }
}

fn receiver(lower: &Lower, callee: ExprId) -> Option<ExprId> {
    if let Expr::Member(receiver, _) = lower.out.get(callee) { Some(receiver) } else { None }
}

fn assumed(lower: &Lower) -> &'static str {
    if lower.framework == "django" { "" } else { lower.framework }
}

fn methods<'t>(list: Node<'t>) -> Vec<&'t str> {
    let methods: Vec<_> = list.children().filter_map(string_content).collect();
    if methods.is_empty() { vec!["GET"] } else { methods }
}

/// `@app.get("/path")`, `@app.before_request` and the like.
pub(super) fn decorated(
    lower: &mut Lower,
    node: Node,
    handler: ExprId,
    decorators: &[Node],
    lowered: &[ExprId],
) {
    let is_route = |name| {
        verb(name).is_some()
            || matches!(name, "route" | "api_route" | "api_operation" | "websocket")
    };
    for (position, (&decorator, &call)) in decorators.iter().zip(lowered).enumerate() {
        let Expr::Call(callee, _) = lower.out.get(call) else { continue };
        let Some(router) = receiver(lower, callee) else { continue };
        let name = last_name(decorator);
        let list = decorator.first().field("arguments");
        let change = Change { line: decorator.line(), router, assumed: assumed(lower) };
        if matches!(name, "before_request" | "middleware") {
            change.guard(lower.out, &[node.field("name")]);
        } else if is_route(name) {
            let arguments = Arguments { list, lowered: &[] };
            let path = template(
                keyword(list, "rule")
                    .or(arguments.get(usize::from(name == "api_operation"), "path")),
            );
            let wrappers = decorators[position + 1..]
                .iter()
                .copied()
                .filter(|&inner| !is_route(last_name(inner)));
            let middleware: Vec<_> =
                keyword(list, "dependencies").children().chain(wrappers).collect();
            let listed = if name == "api_operation" {
                arguments.get(0, "methods")
            } else {
                keyword(list, "methods")
            };
            let change = Change {
                assumed: if path.starts_with('/') { change.assumed } else { "" },
                ..change
            };
            for method in verb(name).map_or_else(|| methods(listed), |verb| vec![verb]) {
                change.route(lower.out, method, &path, handler, &middleware);
            }
        }
    }
}

pub(super) fn call(lower: &mut Lower, name: &str, list: Node, call: &Call) {
    let arguments = Arguments { list, lowered: call.arguments };
    let dependencies = || keyword(list, "dependencies").children().collect::<Vec<_>>();
    match name {
        "Blueprint" | "APIRouter" | "FastAPI" | "Client" | "AsyncClient" => {
            let prefix = keyword(list, "url_prefix")
                .or(keyword(list, "prefix"))
                .or(keyword(list, "base_url"));
            let change = Change { line: call.line, router: ExprId::UNKNOWN, assumed: "" };
            change.add(
                lower.out,
                RoutingKind::Prefix,
                &template(prefix),
                call.expr,
                &dependencies(),
            );
        }
        "path" | "re_path" | "url" if lower.framework == "django" => {
            url_pattern(lower, &arguments, call)
        }
        _ => {}
    }
    let Some(router) = receiver(lower, call.callee) else { return };
    let change = Change { line: call.line, router, assumed: assumed(lower) };
    let (kind, prefix, target) = match name {
        "register_blueprint" if keyword(list, "url_prefix").exists() => {
            (RoutingKind::Remount, keyword(list, "url_prefix"), arguments.get(0, "blueprint"))
        }
        "register_blueprint" | "include_router" => {
            (RoutingKind::Mount, keyword(list, "prefix"), list.first())
        }
        "add_router" => {
            (RoutingKind::Mount, arguments.get(0, "prefix"), arguments.get(1, "router"))
        }
        "mount" => (RoutingKind::Mount, arguments.get(0, "path"), arguments.get(1, "app")),
        "add_middleware" => return change.guard(lower.out, &[list.first()]),
        "add_url_rule" | "add_api_route" => {
            let handler = if name == "add_url_rule" {
                arguments.get(2, "view_func")
            } else {
                arguments.get(1, "endpoint")
            };
            let path = template(keyword(list, "path").or(arguments.get(0, "rule")));
            for method in methods(keyword(list, "methods")).into_iter().filter(|_| handler.exists())
            {
                change.route(lower.out, method, &path, arguments.value(handler), &dependencies());
            }
            return;
        }
        _ => return request(lower, name, &arguments, change),
    };
    let target = match string_content(target).and_then(|dotted| dotted.rsplit_once('.')) {
        Some((module, name)) => {
            let module = lower.out.import(module);
            lower.out.member(module, name)
        }
        None => arguments.value(target),
    };
    change.add(lower.out, kind, &template(prefix), target, &dependencies());
}

/// Each pattern is a router of its own, which the list that holds it mounts.
fn url_pattern(lower: &mut Lower, arguments: &Arguments, call: &Call) {
    let pattern = template(arguments.get(0, "route"));
    let view = arguments.get(1, "view");
    let path = pattern.trim_start_matches('^').trim_end_matches('$');
    let change = Change { line: call.line, router: call.expr, assumed: "django" };
    let target = match (last_name(view), lower.out.get(arguments.value(view))) {
        ("include", Expr::Call(_, included)) => {
            let first = view.field("arguments").first();
            match string_content(if first.is("tuple") { first.first() } else { first }) {
                Some(module) => lower.out.import(module),
                None => lower.out.expr(Expr::Union(included)),
            }
        }
        ("urls", Expr::Member(api, _)) => api,
        _ if view.exists() => {
            return change.route(lower.out, "ANY", path, arguments.value(view), &[]);
        }
        _ => return,
    };
    change.add(lower.out, RoutingKind::Mount, path, target, &[]);
}

fn request(lower: &mut Lower, name: &str, arguments: &Arguments, at: Change) {
    let (method, position) = match verb(name) {
        Some(verb) => (verb, 0),
        None if name == "request" => {
            (string_content(arguments.get(0, "method")).unwrap_or("ANY"), 1)
        }
        None => return,
    };
    let url = template(arguments.get(position, "url"));
    if is_url(&url) {
        lower.out.request(at.line, at.router, method, &url);
    }
}
