//! The calls that a framework makes for the code: of what it is handed, of tasks, and of listeners.

use almanac_format::graph::{Confidence, EdgeKind, FileId, SymbolId, Usage};
use rustc_hash::FxHashMap;

use crate::edges::{Edge, FileResolver, Label};
use crate::facts::{DeclKind, Expr, Site};
use crate::framework::{Act, Arg, Framework, lists};
use crate::pending::{Channel, Message};
use crate::project::{ExprRef, Invocation};
use crate::strings::COMPUTED;
use crate::value::{Space, Value, Values};
use crate::{DeclRef, Policy, Project};

/// Each sender gets an edge to each listener, so their number is bounded.
const MAX_LISTENERS: usize = 64;

fn edge(
    from: SymbolId,
    line: u32,
    to: SymbolId,
    confidence: Confidence,
    reason: &'static str,
) -> Edge {
    Edge {
        from,
        to: Some(to),
        kind: EdgeKind::Call,
        usage: Usage::Unstated,
        confidence,
        line,
        label: Label::Target,
        reason,
        outside: Box::default(),
    }
}

/// The edges from those who emit to those who listen.
pub fn deliver(
    project: &Project,
    messages: &[Message],
    problems: &mut Vec<(FileId, &'static str)>,
) -> Vec<Edge> {
    let mut listeners: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for message in messages.iter().filter(|it| it.is_listener) {
        // What a test connects is gone when the test ends.
        let scope = project.is_test(message.symbol).then(|| project.file_of(message.symbol));
        listeners.entry((&message.channel, scope)).or_default().push(message.symbol);
    }
    let mut anywhere: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for message in messages.iter().filter(|it| it.is_listener && !project.is_test(it.symbol)) {
        if let Channel::LibraryType(_, name) = &message.channel {
            anywhere.entry(name).or_default().push(message.symbol);
        }
    }
    let mut edges = Vec::new();
    for sender in messages.iter().filter(|it| !it.is_listener) {
        let file = project.file_of(sender.symbol);
        let of_scope = |scope| listeners.get(&(&sender.channel, scope));
        let is_event = matches!(sender.channel, Channel::Word(..) | Channel::Object(_));
        let near = [None, Some(file)].map(of_scope);
        let far = match &sender.channel {
            Channel::LibraryType(_, name) if near == [None, None] => anywhere.get(name),
            _ => None,
        };
        let found = near.into_iter().chain([far]).flatten().flatten();
        // What wraps another of its own type is not handed itself.
        let mut found = found.filter(|&&to| is_event || to != sender.symbol);
        let (confidence, reason) = match sender.channel {
            Channel::Word(..) | Channel::Object(_) => (Confidence::Resolved, "listens to it"),
            _ if far.is_some() => (Confidence::Possible, "injected by type, from another package"),
            _ if found.clone().nth(1).is_none() => (Confidence::Resolved, "injected by type"),
            _ => (Confidence::Possible, "injected by type, as one of several"),
        };
        let to = |&to| edge(sender.symbol, sender.line, to, confidence, reason);
        edges.extend(found.by_ref().take(MAX_LISTENERS).map(to));
        problems
            .extend(found.next().map(|_| (file, "an event has more listeners than are linked")));
    }
    edges
}

impl<'a> FileResolver<'a> {
    /// Does what the frameworks say of a call or a decorator.
    pub(crate) fn wire(&mut self, invocation: Invocation) {
        let catalogue = &self.evaluator.family.catalogue;
        let table =
            if invocation.subject.is_some() { &catalogue.decorators } else { &catalogue.calls };
        let found = self.evaluator.acts(table, invocation.call);
        for &one in &found {
            let framework = one.entry.framework;
            // An unknown receiver is not the router of two frameworks.
            if !std::ptr::eq(framework, found[0].entry.framework) && one.is_assumed {
                continue;
            }
            match *one.entry.rule {
                Act::Runs(arg) => {
                    for function in self.evaluator.given_definitions(invocation, arg) {
                        self.run(invocation.from, invocation.line, function, "run by a framework");
                    }
                }
                Act::RunsMethod(name) => self.run_method(invocation, name),
                Act::Listens { channel, handler } => {
                    let project = self.evaluator.project;
                    let handlers = self.evaluator.given_definitions(invocation, handler);
                    for handler in handlers.into_iter().filter_map(|it| project.symbol_of(it)) {
                        self.message(invocation, framework, channel, Some(handler));
                    }
                }
                Act::Emits(channel) => self.message(invocation, framework, channel, None),
                Act::Uses(names) => self.use_providers(invocation, names),
                Act::Supplies => self.supply(invocation),
                Act::Registers(hooks) => self.register(invocation, hooks),
                Act::Receives => self.receive(invocation),
                Act::Loads => self.load(invocation, framework),
                _ => self.serve(invocation, one),
            }
        }
    }

    /// A decorated function. Classes are seen to with their bases.
    fn load(&mut self, at: Invocation, by: &Framework) {
        let project = self.evaluator.project;
        if at.subject.is_some_and(|it| project.decl(it).kind == DeclKind::Function) {
            self.out.dynamic.push((at.from, format!("called by {}", by.name)));
        }
    }

    fn run_method(&mut self, at: Invocation, name: Arg) {
        let project = self.evaluator.project;
        let given = self.evaluator.given(at, name).pop();
        let Some(name) = given.and_then(|it| project.string(it)) else { return };
        let mut classes = self.evaluator.world.decls_of_kind(self.file, DeclKind::Type);
        let Some(class) = classes.find(|&it| project.symbol_of(it) == Some(at.from)) else {
            return;
        };
        let instance = Value::Instance(class, Values::NONE);
        if let Some(method) = self.evaluator.member(instance, name, Space::Value).decl {
            self.run(at.from, at.line, method, "run by a framework");
        }
    }

    pub(super) fn run(
        &mut self,
        from: SymbolId,
        line: u32,
        function: DeclRef,
        reason: &'static str,
    ) {
        let to = self.evaluator.project.symbol_of(function);
        self.out.edges.extend(to.map(|to| edge(from, line, to, Confidence::Resolved, reason)));
    }

    pub(super) fn may_run(
        &mut self,
        from: SymbolId,
        line: u32,
        function: DeclRef,
        reason: &'static str,
    ) {
        let to = self.evaluator.project.symbol_of(function);
        self.out.edges.extend(to.map(|to| edge(from, line, to, Confidence::Possible, reason)));
    }

    fn message(
        &mut self,
        at: Invocation,
        of: &'static Framework,
        channel: Arg,
        listener: Option<SymbolId>,
    ) {
        let given = self.evaluator.given(at, channel);
        let items: Vec<_> = given.into_iter().flat_map(|it| self.evaluator.items(it)).collect();
        for item in items {
            let words =
                self.evaluator.strings(item).into_iter().filter(|it| !it.contains(COMPUTED));
            let mut channels: Vec<_> = words.map(|word| Channel::Word(of.name, word)).collect();
            // Where an event is known by its type, those who listen for an ancestor get it too.
            let value = self.evaluator.value(item);
            if self.evaluator.rules.has(Policy::Overloading) && value.holder().is_some() {
                let types =
                    if listener.is_some() { vec![value] } else { self.with_ancestors(value) };
                channels.extend(types.into_iter().filter_map(Value::holder).map(Channel::Object));
            } else if channels.is_empty() {
                channels
                    .extend(self.evaluator.meaning(item, Space::Value).decl.map(Channel::Object));
            }
            self.out.pending.messages.extend(channels.into_iter().map(|channel| Message {
                channel,
                symbol: listener.unwrap_or(at.from),
                line: at.line,
                is_listener: listener.is_some(),
            }));
        }
    }

    /// Adds the edge of a call such as `task.delay()`, and says whether it is one.
    pub(crate) fn queue(&mut self, site: &Site, callee: ExprRef) -> bool {
        let project = self.evaluator.project;
        let catalogue = &self.evaluator.family.catalogue;
        let Expr::Member(of, name) = project.expr(callee) else { return false };
        let name = project.facts(self.file).text(name);
        if !catalogue.queuing.contains(name) {
            return false;
        }
        let receiver = self.evaluator.value(callee.at(of));
        let before = self.out.edges.len();
        for task in self.evaluator.alternatives(receiver) {
            let Value::Function(task, _) = task else { continue };
            let is_queued = project
                .decorations(task)
                .flat_map(|it| self.evaluator.acts(&catalogue.decorators, it.call))
                .any(|it| matches!(it.entry.rule, Act::Queues(names) if lists(names, name)));
            if is_queued {
                self.run(project.symbol_id(self.file, site.from), site.line, task, "queued task");
            }
        }
        self.out.edges.len() > before
    }
}
