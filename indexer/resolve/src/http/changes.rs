//! Reads the changes to routers and the requests that a framework's rows describe.

use super::paths::{ANY, from_regex, starts_as_path, verb};
use crate::Evaluator;
use crate::edges::FileResolver;
use crate::facts::{DeclKind, Expr};
use crate::framework::{Act, Arg, Framework, Method, Needs, Routing, RoutingKind};
use crate::pending::{Change, Request, Verb};
use crate::project::{ExprRef, Invocation};
use crate::strings::COMPUTED;
use crate::value::Value;
use crate::wiring::Match;

impl Change {
    /// A route that has nothing yet.
    pub(super) fn new(at: Invocation, framework: &'static Framework) -> Self {
        Self {
            kind: RoutingKind::Route,
            framework,
            from: at.from,
            line: at.line,
            routers: Vec::new(),
            targets: Vec::new(),
            method: String::new(),
            path: String::new(),
            handler: None,
            middleware: Vec::new(),
        }
    }
}

impl<'a> FileResolver<'a> {
    pub(crate) fn serve(&mut self, mut at: Invocation, found: Match<'a>) {
        let evaluator = &mut self.evaluator;
        let pending = &mut self.out.pending;
        let framework = found.entry.framework;
        if let Act::Routes(choices) = *found.entry.rule
            && evaluator.is_in_client(at)
        {
            return pending.requests.extend(evaluator.declared_request(at, found, choices));
        }
        // A decorator is part of its definition, but registers it from outside.
        if at.subject.is_some() {
            at.from =
                evaluator.project.symbol_id(self.file, evaluator.project.symbol(at.from).parent);
        }
        match *found.entry.rule {
            Act::Routes(choices) => {
                if let Some(routing) = evaluator.fitting(at, found, choices) {
                    pending.changes.extend(evaluator.changes(at, found, routing));
                }
            }
            Act::Resource { path, target, actions, key, key_names, slash } => {
                let routers = evaluator.given_routers(at, Arg::Receiver);
                let path = evaluator.given_strings(at, path).pop().unwrap_or_default();
                let base =
                    Change { routers, path: from_regex(&path), ..Change::new(at, framework) };
                let is_bare = base.routers.iter().any(|&it| evaluator.is_made_without(it, slash));
                for class in evaluator.given_definitions(at, target) {
                    let parameter = evaluator.parameter_named_by(class, key_names);
                    for mut route in evaluator.resource(&base, class, actions) {
                        if let Some(parameter) = &parameter {
                            route.path = route.path.replace(key, parameter);
                        }
                        if is_bare {
                            route.path = route.path.trim_end_matches('/').to_owned();
                        }
                        pending.changes.push(route);
                    }
                }
            }
            // A test sets up the application's own pages once more.
            Act::Pages { tree, views, children } if !evaluator.project.is_test(at.from) => {
                let base = Change::new(at, framework);
                for tree in evaluator.given(at, tree) {
                    pending.changes.extend(evaluator.pages(&base, tree, views, children));
                }
            }
            Act::Dispatches(default, given) if !evaluator.project.is_test(at.from) => {
                let pattern =
                    evaluator.given_strings(at, given).pop().unwrap_or_else(|| default.to_owned());
                pending.patterns.push((evaluator.world.package_of(self.file), pattern));
            }
            Act::Requests { method, url } => {
                let method = match method {
                    Method::Given(arg) => {
                        evaluator.given(at, arg).pop().map_or(Verb::Fixed("GET"), Verb::Given)
                    }
                    Method::Fixed(method) => Verb::Fixed(method),
                    Method::Owner => Verb::Fixed(verb(&evaluator.methods(at, "", method).concat())),
                    _ => Verb::Fixed(verb(found.entry.name)),
                };
                let callee =
                    evaluator.project.receiver(at.call).or(evaluator.project.callee(at.call));
                let client = callee.and_then(|it| evaluator.origins(it).first().copied());
                let urls = evaluator.given(at, url).into_iter();
                pending.requests.extend(urls.map(|url| Request { at, client, method, url }));
            }
            _ => {}
        }
    }
}

impl<'a> Evaluator<'a> {
    fn is_in_client(&mut self, at: Invocation) -> bool {
        let project = self.project;
        let owner = at.subject.and_then(|subject| project.owner(subject));
        owner.into_iter().flat_map(|owner| project.decorations(owner)).any(|decoration| {
            let acts = self.acts(&self.family.catalogue.decorators, decoration.call);
            acts.iter().any(|it| matches!(it.entry.rule, Act::Client))
        })
    }

    /// The request that a client's method makes, which is declared as a route would be.
    fn declared_request(
        &mut self,
        at: Invocation,
        found: Match,
        choices: &[Routing],
    ) -> Option<Request> {
        let routing =
            self.fitting(at, found, choices).filter(|it| it.kind == RoutingKind::Route)?;
        let method = verb(&self.methods(at, found.entry.name, routing.method).pop()?);
        let url = self.given(at, routing.path).pop()?;
        Some(Request { at, client: None, method: Verb::Fixed(method), url })
    }

    /// The first of a row's changes that a call is.
    pub(super) fn fitting(
        &mut self,
        at: Invocation,
        found: Match,
        choices: &[Routing],
    ) -> Option<Routing> {
        let fits = |routing: &Routing| {
            let is_route = routing.kind == RoutingKind::Route;
            // A guess at the receiver takes more proof.
            let is_doubted = found.is_assumed && is_route && routing.needs == Needs::Nothing;
            self.meets(at, routing, if is_doubted { Needs::Path } else { routing.needs })
                && (!is_route || self.may_handle(at, routing))
        };
        choices.iter().copied().find(fits)
    }

    fn meets(&mut self, at: Invocation, routing: &Routing, needs: Needs) -> bool {
        match needs {
            Needs::Nothing => true,
            Needs::Arguments(count) => self.project.arguments(at.call).len() == count,
            Needs::Given => !self.given_strings(at, routing.path).is_empty(),
            Needs::Word => self.given_strings(at, routing.path).iter().any(|it| it != COMPUTED),
            Needs::Path => self.given_strings(at, routing.path).iter().any(|it| starts_as_path(it)),
            Needs::Chain => {
                let receiver = self.project.receiver(at.call);
                receiver.is_some_and(|it| {
                    self.routings(it).iter().any(|it| it.kind != RoutingKind::Prefix)
                })
            }
            Needs::Type => at.subject.is_some_and(|it| {
                matches!(self.project.decl(it).kind, DeclKind::Type | DeclKind::Interface)
            }),
            Needs::Router => {
                self.given(at, routing.target).into_iter().any(|it| self.is_router(it))
            }
        }
    }

    /// All that a call may do to routers.
    fn routings(&mut self, call: ExprRef) -> Vec<Routing> {
        let acts = self.acts(&self.family.catalogue.calls, call).into_iter();
        let choices =
            acts.flat_map(|it| if let Act::Routes(all) = *it.entry.rule { all } else { &[] });
        choices.copied().collect()
    }

    fn is_router(&mut self, at: ExprRef) -> bool {
        match self.project.expr(at) {
            Expr::Container(..) => true,
            Expr::Member(..) => self.is_chained(at),
            _ => {
                let acts = self.acts(&self.family.catalogue.calls, at);
                acts.iter().any(|it| matches!(it.entry.rule, Act::Forwards(_)))
                    || self.routings(at).iter().any(|it| it.router == Arg::Result)
            }
        }
    }

    /// Whether there is a handler that is more than the path itself, or than plain data.
    fn may_handle(&mut self, at: Invocation, routing: &Routing) -> bool {
        let Some(&handler) = self.given(at, routing.target).first() else {
            return routing.target == Arg::Decorated;
        };
        let value = self.value(handler);
        let is_literal =
            matches!(value, Value::Instance(decl, _) if self.project.name(decl).is_empty());
        !(handler.expr.is_trivial() && routing.needs != Needs::Nothing
            || is_literal
            || self.project.string(handler).is_some()
            || self.given(at, routing.path).contains(&handler))
    }

    fn changes(&mut self, at: Invocation, found: Match, routing: Routing) -> Vec<Change> {
        let routers = self.given_routers(at, routing.router);
        let middleware = self.given_middleware(at, routing.middleware);
        let base = Change {
            kind: routing.kind,
            routers,
            middleware,
            ..Change::new(at, found.entry.framework)
        };
        let mut paths = self.given_strings(at, routing.path);
        paths.resize(paths.len().max(1), String::new());
        let mut changes = Vec::new();
        for path in paths {
            let path = if routing.is_regex { from_regex(&path) } else { path };
            let change = Change { path, ..base.clone() };
            match routing.kind {
                RoutingKind::Route => changes.extend(self.routes(at, found, routing, change)),
                RoutingKind::Middleware if routing.target == Arg::Decorated => {
                    changes.push(Change {
                        middleware: self.given_middleware(at, routing.target),
                        ..change
                    });
                }
                RoutingKind::Middleware => {
                    let given = self.given(at, routing.target);
                    for one in given.into_iter().flat_map(|it| self.items(it)).collect::<Vec<_>>() {
                        let middleware = vec![self.written(one)];
                        changes.push(Change {
                            targets: self.origins(one),
                            middleware,
                            ..change.clone()
                        });
                    }
                }
                _ => changes
                    .push(Change { targets: self.given_routers(at, routing.target), ..change }),
            }
        }
        changes
    }

    fn routes(
        &mut self,
        at: Invocation,
        found: Match,
        routing: Routing,
        mut route: Change,
    ) -> Vec<Change> {
        let methods = match routing.method {
            Method::InPath => match route.path.clone().split_once(' ') {
                Some((method, path)) => {
                    path.trim().clone_into(&mut route.path);
                    vec![method.to_owned()]
                }
                None => vec![ANY.to_owned()],
            },
            method => self.methods(at, found.entry.name, method),
        };
        let given = self.given(at, routing.target).pop();
        if let Some(routes) = given.and_then(|view| self.mapped_view(&route, view)) {
            return routes;
        }
        let handler = given.map_or(at.subject, |given| self.handler(given, route.framework));
        if let Some(routes) = handler.and_then(|class| self.class_view(&route, class)) {
            return routes;
        }
        let methods = handler.and_then(|handler| self.answered_by(handler)).unwrap_or(methods);
        route.handler = handler.and_then(|handler| self.project.symbol_of(handler));
        methods.into_iter().map(|method| Change { method, ..route.clone() }).collect()
    }

    /// `name` is the one that is called.
    pub(super) fn methods(&mut self, at: Invocation, name: &str, method: Method) -> Vec<String> {
        let only = match method {
            Method::Name | Method::InPath => verb(name),
            Method::Fixed(method) => method,
            Method::Owner => {
                let callee =
                    self.project.callee(at.call).map_or(Value::Unknown, |it| self.value(it));
                verb(self.owner_name(callee))
            }
            Method::Listed(arg) => {
                let given = self.given(at, arg);
                let items: Vec<_> = given.into_iter().flat_map(|it| self.items(it)).collect();
                let named = |item| match self.value(item) {
                    Value::External { name, .. } => verb(name).to_owned(),
                    _ => ANY.to_owned(),
                };
                if !items.is_empty() {
                    return items.into_iter().map(named).collect();
                }
                ANY
            }
            Method::Given(arg) => match self.given(at, arg).pop() {
                Some(given) => match self.value(given) {
                    Value::External { package, name, .. } if !package.is_empty() => verb(name),
                    _ => {
                        let spelled = |it: String| {
                            if it.contains(COMPUTED) {
                                ANY.to_owned()
                            } else {
                                it.to_ascii_uppercase()
                            }
                        };
                        let all: Vec<_> = self.strings(given).into_iter().map(spelled).collect();
                        if !all.is_empty() {
                            return all;
                        }
                        "GET"
                    }
                },
                None => "GET",
            },
        };
        vec![only.to_owned()]
    }

    fn given_middleware(&mut self, at: Invocation, arg: Arg) -> Vec<String> {
        if arg == Arg::Decorated {
            return at.subject.map(|it| self.project.name(it).to_owned()).into_iter().collect();
        }
        let given = self.given(at, arg);
        let items: Vec<_> = given.into_iter().flat_map(|it| self.items(it)).collect();
        let decorators: Vec<_> =
            at.subject.into_iter().flat_map(|it| self.project.decorations(it)).collect();
        let written = |item| {
            let text = self.written(item);
            // A bare decorator is a call only in the facts.
            let is_decorator = decorators.iter().any(|it| it.call == item);
            text.strip_suffix("()").filter(|_| is_decorator).unwrap_or(&text).to_owned()
        };
        items.into_iter().filter(|it| !it.expr.is_trivial()).map(written).collect()
    }
}
