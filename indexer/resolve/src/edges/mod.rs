//! The edges of one file, and those that its calls make.

mod packed;

use almanac_format::graph::{Confidence, EdgeKind, FileId, SymbolId, Usage};
use almanac_format::manifest::Resolution;
pub use packed::Packed;
use rustc_hash::FxHashSet;

use super::Evaluator;
use super::pending::Pending;
use super::policy::Policy;
use super::project::{ExprRef, Invocation};
use super::reads::{Read, Readers};
use super::value::{Space, Value};
use crate::facts::{DeclKind, Expr, ExprId, Name, Site};

/// With `&str` for `Text`, it is a view of one that is kept elsewhere.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge<Text = Box<str>> {
    pub from: SymbolId,
    pub to: Option<SymbolId>,
    pub kind: EdgeKind,
    pub usage: Usage,
    pub confidence: Confidence,
    pub line: u32,
    pub label: Label<Text>,
    pub reason: &'static str,
    pub outside: Text,
}

/// Where an edge's name comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Label<Text = Box<str>> {
    /// A string of the file that the edge leaves.
    Written(Name),
    Target,
    Text(Text),
}

impl Edge {
    pub fn view(&self) -> Edge<&str> {
        let &Self { from, to, kind, usage, confidence, line, ref label, reason, ref outside } =
            self;
        let label = match label {
            Label::Written(name) => Label::Written(*name),
            Label::Target => Label::Target,
            Label::Text(text) => Label::Text(&**text),
        };
        Edge { from, to, kind, usage, confidence, line, label, reason, outside: &**outside }
    }
}

/// Sorts one file's edges as the graph stores them, without repeats.
pub fn in_order<'e>(edges: impl Iterator<Item = Edge<&'e str>>) -> Vec<Edge<&'e str>> {
    let mut edges = Vec::from_iter(edges);
    edges.sort_by_key(|it| (it.from, it.line, it.kind, it.to, it.confidence, it.usage));
    edges.dedup_by_key(|it| (it.from, it.line, it.kind, it.usage, it.to, it.label));
    edges
}

/// All that resolving one file finds.
#[derive(Default)]
pub struct FileEdges<Edges = Packed> {
    pub edges: Edges,
    /// Edges that leave symbols of other files.
    pub strays: Vec<Edge>,
    pub dynamic: Vec<(SymbolId, String)>,
    pub pending: Pending,
    pub calls: Resolution,
    pub imports: Resolution,
}

/// The same, while edges are being added.
pub type Draft = FileEdges<Vec<Edge>>;

impl FileEdges {
    /// The symbols of which it says something besides its own edges.
    pub fn symbols_elsewhere(&self) -> impl Iterator<Item = SymbolId> {
        self.strays.iter().map(|edge| edge.from).chain(self.dynamic.iter().map(|it| it.0))
    }
}

/// What resolving each file has found.
#[derive(Clone, Copy)]
pub struct Resolved<'e> {
    pub files: &'e [FileEdges],
    /// `None` if that was not recorded.
    pub readers: Option<&'e Readers>,
}

impl<'e> Resolved<'e> {
    /// In order, at least the edges that lead into these files.
    pub fn edges_into(
        self,
        files: impl Iterator<Item = FileId>,
    ) -> impl Iterator<Item = Edge<&'e str>> {
        let files = files.inspect(|&file| Read::EdgesInto(file).note());
        let all = || (0..self.files.len()).collect();
        let sources = self.readers.map_or_else(all, |it| it.of_any(files.map(Read::File)));
        sources.into_iter().flat_map(move |file| self.files[file].edges.iter())
    }
}

/// How the calls and the imports of all files have fared.
pub fn totals(files: &[FileEdges]) -> (Resolution, Resolution) {
    let add = |total: Resolution, more: Resolution| Resolution {
        resolved: total.resolved + more.resolved,
        possible: total.possible + more.possible,
        external: total.external + more.external,
        unknown: total.unknown + more.unknown,
    };
    files.iter().fold(Default::default(), |(calls, imports), file| {
        (add(calls, file.calls), add(imports, file.imports))
    })
}

pub(super) struct FileResolver<'a> {
    pub file: FileId,
    pub evaluator: Evaluator<'a>,
    pub out: Draft,
    /// The unions of which a member has been read.
    pub tested: FxHashSet<ExprId>,
}

impl<'a> FileResolver<'a> {
    pub fn add(
        &mut self,
        site: &Site,
        kind: EdgeKind,
        to: Option<SymbolId>,
        confidence: Confidence,
        reason: &'static str,
    ) {
        let from = self.evaluator.project.symbol_id(self.file, site.from);
        self.out.edges.push(Edge {
            from,
            to,
            kind,
            usage: site.usage,
            confidence,
            line: site.line,
            label: Label::Written(site.name),
            reason,
            outside: Box::default(),
        });
    }

    /// Adds an edge with no target.
    pub fn add_open(
        &mut self,
        site: &Site,
        value: Value<'a>,
        confidence: Confidence,
        reason: &'static str,
    ) {
        self.add(site, site.kind, None, confidence, reason);
        self.out
            .edges
            .last_mut()
            .into_iter()
            .for_each(|edge| edge.outside = self.evaluator.outside(value));
    }

    pub(super) fn call(&mut self, site: &Site) {
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) = project.expr(at)
        else {
            return;
        };
        let pick = self.evaluator.rules.has(Policy::Overloading).then(|| self.evaluator.pick(at));
        let is_implied = site.usage == Usage::Value;
        if is_implied && pick.and_then(|it| project.symbol_of(it.callee.decl?)).is_none() {
            return;
        }
        let site = &Site { usage: if is_implied { Usage::Unstated } else { site.usage }, ..*site };
        let meaning = match pick {
            Some(pick) => pick.callee,
            None => self.evaluator.meaning(at.at(callee), Space::Value),
        };
        let mut meaning = self.evaluator.whole(meaning);
        let named = meaning.decl.map(|decl| project.decl(decl).kind);
        if self.evaluator.rules.has(Policy::CallsConvert) {
            if matches!(
                named,
                Some(
                    DeclKind::Type
                        | DeclKind::Interface
                        | DeclKind::TypeAlias
                        | DeclKind::TypeParameter
                )
            ) {
                // A conversion runs no code.
                return self.refer_to(site, meaning.decl);
            }
            if let (Value::Union(candidates), true) =
                (meaning.value, self.evaluator.rules.has(Policy::Traits))
            {
                let fitting = self
                    .evaluator
                    .overloads(candidates, &project.list(self.file, arguments).collect::<Vec<_>>());
                meaning.value = self.evaluator.union(&fitting);
            }
        }
        let from = project.symbol_id(self.file, site.from);
        self.wire(Invocation { call: at, from, line: site.line, subject: None });
        if self.queue(site, at.at(callee)) {
            return count(&mut self.out.calls, Confidence::Resolved);
        }
        let verdict = match pick {
            Some(pick) => self.verdict_of_pick(site, at, pick),
            None => self.verdict(site, at.at(callee), meaning),
        };
        count(&mut self.out.calls, verdict.confidence);
        if verdict.targets.is_empty() {
            let is_on_result = meaning.value.is_loose()
                && (pick.is_some() || !self.evaluator.rules.has(Policy::ClosedTypes));
            let usage = if is_on_result { Usage::OnResult } else { site.usage };
            self.add_open(
                &Site { usage, ..*site },
                meaning.value,
                verdict.confidence,
                verdict.reason,
            );
        }
        for &target in &verdict.targets {
            self.add(site, EdgeKind::Call, Some(target), verdict.confidence, verdict.reason);
        }
        if named == Some(DeclKind::Variable)
            && meaning
                .decl
                .and_then(|decl| project.target_of(decl))
                .is_some_and(|variable| !verdict.targets.contains(&variable))
        {
            self.refer_to(site, meaning.decl);
        }
    }
}

pub fn count(total: &mut Resolution, confidence: Confidence) {
    *match confidence {
        Confidence::Resolved => &mut total.resolved,
        Confidence::Possible => &mut total.possible,
        Confidence::External => &mut total.external,
        Confidence::Unknown => &mut total.unknown,
    } += 1;
}
