//! `get_service_endpoints`: the HTTP routes that the repository serves.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted};
use almanac_engine::place::{Site, by_file};
use almanac_engine::session::Context;
use almanac_engine::target::{Miss, Targets};
use almanac_engine::walk::{self, Direction};
use almanac_format::graph::{EdgeKind, Graph, RouteRow};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_service_endpoints",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "List HTTP routes with their handlers and middleware.",
    returns: "\
`status`; `endpoints: [{method, route, framework, path, line, handler, middleware, clients}]`, where `path` and `line` are
those of the registration, `handler` is `{id, path, line}` or null if anonymous, and `clients` counts the requests in the
repository that match; `total`; `in_tests`, the routes that were left out because tests register them. Those are listed
when nothing else matches.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(endpoints(context, &arguments.into())),
};

const MAX_MIDDLEWARE_LINE: usize = 160;

parameters! {
    struct Request {
        /// A file or folder, or the start of a route such as /api
        path: Option<String>,
        limit: usize [1..=100_000] = 70,
    }
}

#[derive(Default, Serialize)]
struct Endpoints {
    endpoints: Vec<Endpoint>,
    total: usize,
    in_tests: usize,
}

#[derive(Serialize)]
struct Endpoint {
    method: String,
    route: String,
    framework: String,
    path: String,
    line: u32,
    handler: Option<Site>,
    middleware: Vec<String>,
    clients: usize,
}

fn endpoints(context: &Context, request: &Request) -> Result<Found<Endpoints>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, matching(&targets, request.path.as_deref().unwrap_or(".")), |routes| {
        context.warn_of_any_outline()?;
        let (tests, product): (Vec<_>, Vec<_>) =
            routes.into_iter().partition(|it| graph.symbols.test.get(it.registered_in));
        let (mut routes, in_tests) =
            if product.is_empty() { (tests, 0) } else { (product, tests.len()) };
        let total = routes.len();
        context.cut(&mut routes, request.limit, "routes", "pass a path or raise limit");
        Ok(Endpoints {
            endpoints: routes.iter().map(|route| endpoint(graph, route)).collect(),
            total,
            in_tests,
        })
    })
}

fn matching<'a>(targets: &Targets<'a>, wanted: &str) -> Result<Vec<RouteRow<'a>>, Miss> {
    let graph = &targets.graph;
    let routes = graph.routes.ids().map(|route| graph.routes.row(route));
    if wanted.starts_with('/') && !std::path::Path::new(wanted).starts_with(targets.root) {
        return Ok(routes.filter(|route| route.path.starts_with(wanted)).collect());
    }
    let place = targets.place(wanted)?;
    let is_inside = |symbol| place.contains(graph.symbols.file.get(symbol));
    Ok(routes
        .filter(|route| is_inside(route.registered_in) || route.handler.is_some_and(is_inside))
        .collect())
}

fn endpoint(graph: &Graph, route: &RouteRow) -> Endpoint {
    let requests =
        |handler| walk::related(graph, handler, &[EdgeKind::Http], Direction::Callers).len();
    Endpoint {
        method: route.method.to_owned(),
        route: route.path.to_owned(),
        framework: route.framework.to_owned(),
        path: graph.path_of(route.registered_in).to_owned(),
        line: route.line,
        handler: route.handler.map(|handler| Site::of(graph, handler)),
        middleware: route.middleware.lines().map(str::to_owned).collect(),
        clients: route.handler.map_or(0, requests),
    }
}

impl Answer for Endpoints {
    fn render(&self, page: &mut Page) {
        if self.endpoints.is_empty() {
            page.line("No HTTP route of a known framework is registered there.");
        }
        for (path, endpoints) in by_file(&self.endpoints, |endpoint| &endpoint.path) {
            page.path(path).dim(format_args!(" ({})", endpoints[0].framework)).end();
            endpoints.iter().for_each(|endpoint| endpoint.render(page));
        }
        if self.in_tests > 0 {
            page.gap().line(format_args!(
                "Left out: {} in tests; pass their path.",
                counted(self.in_tests, "route")
            ));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.endpoints.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}

impl Endpoint {
    fn render(&self, page: &mut Page) {
        page.text("  ")
            .line_number(self.line)
            .text(" ")
            .strong(format_args!("{} {}", self.method, self.route));
        match &self.handler {
            Some(handler) if handler.path == self.path => {
                page.text(" → ").names([(handler.name(), handler.line)])
            }
            Some(handler) => handler.write(page.text(" → ")),
            None => page.dim(" (anonymous)"),
        };
        if !self.middleware.is_empty() {
            let names: Vec<_> =
                self.middleware.iter().map(|written| middleware_name(written)).collect();
            page.dim(format_args!(" after {}", clip(&names.join(", "), MAX_MIDDLEWARE_LINE)));
        }
        if self.clients > 0 {
            page.dim(format_args!(" [{}]", counted(self.clients, "client")));
        }
        page.end();
    }
}

/// Without its arguments or its body, which the JSON has.
fn middleware_name(written: &str) -> &str {
    match written.split('(').next().unwrap_or_default().trim() {
        "" | "async" | "function" | "async function" | "func" => "(anonymous)",
        name => name,
    }
}
