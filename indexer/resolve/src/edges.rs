//! Turns one file's calls and mentions into edges.

use almanac_format::graph::reason::IMPORTED;
use almanac_format::graph::{Confidence, EdgeKind, FileId, SymbolId, Usage};
use almanac_format::manifest::Resolution;
use rustc_hash::FxHashSet;

use super::project::ExprRef;
use super::satisfaction::Interfaces;
use super::value::{Space, Value};
use super::world::World;
use super::{DeclRef, Evaluator, count};
use crate::facts::{DeclId, DeclKind, Expr, Name, Site};

pub struct Edge {
    pub from: SymbolId,
    pub to: Option<SymbolId>,
    pub kind: EdgeKind,
    pub usage: Usage,
    pub confidence: Confidence,
    pub line: u32,
    pub label: Label,
    pub reason: &'static str,
    pub outside: Box<str>,
}

/// Where an edge's name comes from.
#[derive(PartialEq)]
pub enum Label {
    /// A string of the file that the edge leaves.
    Written(Name),
    Target,
    Text(Box<str>),
}

/// Sorts one file's edges as the graph stores them, without repeats.
pub fn put_in_order(edges: &mut Vec<Edge>) {
    edges.sort_by_key(|edge| (edge.from, edge.line, edge.kind, edge.to, edge.confidence));
    edges.dedup_by(|a, b| {
        (a.from, a.line, a.kind, a.to, &a.label) == (b.from, b.line, b.kind, b.to, &b.label)
    });
}

/// All that resolving one file finds.
#[derive(Default)]
pub struct FileEdges {
    pub edges: Vec<Edge>,
    /// Edges that leave symbols of other files.
    pub strays: Vec<Edge>,
    pub dynamic: Vec<(SymbolId, String)>,
    pub calls: Resolution,
    pub imports: Resolution,
}

pub(super) struct FileResolver<'a> {
    pub file: FileId,
    pub evaluator: Evaluator<'a>,
    pub out: FileEdges,
    referenced: FxHashSet<(SymbolId, SymbolId)>,
}

impl FileEdges {
    pub fn new<'a>(world: &'a World<'a>, interfaces: &Interfaces<'a>, file: FileId) -> Self {
        let Some(evaluator) =
            Evaluator::new(world, file).filter(|_| world.project.is_indexed(file))
        else {
            return Self::default();
        };
        let mut resolver = FileResolver {
            file,
            evaluator,
            out: Self::default(),
            referenced: FxHashSet::default(),
        };
        let sites = &world.project.facts(file).sites;
        resolver.evaluator.reserve(2 * sites.len());
        resolver.out.edges.reserve(sites.len());
        for site in sites {
            resolver.evaluator.refuel();
            match site.kind {
                EdgeKind::Call => resolver.call(site),
                EdgeKind::Reference => resolver.mention(site),
                _ => {}
            }
        }
        resolver.imports();
        resolver.hierarchy(interfaces);
        resolver.out.edges.shrink_to_fit();
        resolver.out
    }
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

    fn mention(&mut self, site: &Site) {
        let meaning =
            self.evaluator.meaning(ExprRef { file: self.file, expr: site.expr }, Space::Value);
        let meaning = self.evaluator.whole(meaning);
        self.refer(site, meaning.decl);
        // What another repository may define, but not the fields of a value that comes from it.
        let project = self.evaluator.project;
        let is_named = match project.expr(ExprRef { file: self.file, expr: site.expr }) {
            Expr::Member(of, _) => matches!(
                project.expr(ExprRef { file: self.file, expr: of }),
                Expr::Import(_) | Expr::Free(..) | Expr::Same(_)
            ),
            _ => true,
        };
        if is_named
            && meaning.decl.is_none_or(|decl| project.decl(decl).kind == DeclKind::Link)
            && self.evaluator.outside(meaning.value).contains(' ')
        {
            self.add_open(site, meaning.value, Confidence::External, "imported library");
        }
        if let Value::Union(_) = meaning.value {
            let twins = self.evaluator.alternatives(meaning.value).into_iter();
            twins.for_each(|twin| {
                self.refer(
                    site,
                    if let Value::Function(decl, _) | Value::Type(decl, _) = twin {
                        Some(decl)
                    } else {
                        None
                    },
                )
            });
        }
    }

    fn refer(&mut self, site: &Site, decl: Option<DeclRef>) {
        let project = self.evaluator.project;
        let Some(decl) = decl.filter(|decl| decl.decl != DeclId::ROOT) else { return };
        // A variant stands for its enum.
        let of_variant = || {
            project.symbol_of(
                project.owner(decl).filter(|_| project.decl(decl).kind == DeclKind::Type)?,
            )
        };
        let from = project.symbol_id(self.file, site.from);
        let is_imported = matches!(project.facts(self.file).expr(site.expr), Expr::Imported(_));
        let to = project.symbol_of(decl).or_else(of_variant);
        if to.is_some_and(|to| to != from && (is_imported || self.referenced.insert((from, to)))) {
            // Queries read the reason, to leave import lines out of a symbol's uses.
            self.add(
                site,
                EdgeKind::Reference,
                to,
                Confidence::Resolved,
                if is_imported { IMPORTED } else { "named" },
            );
        }
    }

    fn call(&mut self, site: &Site) {
        let project = self.evaluator.project;
        let at = ExprRef { file: self.file, expr: site.expr };
        let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) = project.expr(at)
        else {
            return;
        };
        let meaning = self.evaluator.meaning(at.at(callee), Space::Value);
        let mut meaning = self.evaluator.whole(meaning);
        let named = meaning.decl.map(|decl| project.decl(decl).kind);
        if self.evaluator.rules.is_static {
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
                return self.refer(site, meaning.decl);
            }
            if let (Value::Union(candidates), true) = (meaning.value, self.evaluator.rules.traits) {
                let fitting = self
                    .evaluator
                    .overloads(candidates, &project.list(self.file, arguments).collect::<Vec<_>>());
                meaning.value = self.evaluator.union(&fitting);
            }
        }
        let verdict = self.verdict(site, at.at(callee), meaning);
        count(&mut self.out.calls, verdict.confidence);
        if verdict.targets.is_empty() {
            self.add_open(site, meaning.value, verdict.confidence, verdict.reason);
        }
        for &target in &verdict.targets {
            self.add(site, EdgeKind::Call, Some(target), verdict.confidence, verdict.reason);
        }
        if named == Some(DeclKind::Variable)
            && meaning
                .decl
                .and_then(|decl| project.symbol_of(decl))
                .is_some_and(|variable| !verdict.targets.contains(&variable))
        {
            self.refer(site, meaning.decl);
        }
    }
}
