//! Decides between the resolver and the compiler, for the uses of one name on one line.

use almanac_format::graph::reason::{IMPORTED, ON_SUPER};
use almanac_format::graph::{
    Confidence, EdgeKind, EdgeRow, GraphRows, SymbolId, SymbolKind, Usage,
};
use almanac_format::scip::{Aim, FindingRow};

/// A finding, with its target in this build's graph.
pub(super) struct Answer<'g> {
    pub finding: FindingRow<'g>,
    pub target: Option<SymbolId>,
    /// False if the target's file has been edited since it was compiled.
    pub is_current: bool,
}

impl<'g> Answer<'g> {
    pub(super) fn edge(&self, from: SymbolId) -> EdgeRow<'g> {
        let FindingRow { line, name, kind, usage, aim, .. } = self.finding;
        let (confidence, reason) = match aim {
            _ if !self.is_current => (Confidence::Possible, "compiler, before its file was edited"),
            Aim::Local => (Confidence::Unknown, "function value"),
            Aim::Outside => (Confidence::External, "compiler"),
            Aim::OneOf => (Confidence::Possible, "compiler; defined more than once"),
            Aim::Inherited => (Confidence::Resolved, ON_SUPER),
            Aim::Definition if usage == Usage::Import => (Confidence::Resolved, IMPORTED),
            Aim::Definition => (Confidence::Resolved, "compiler"),
        };
        EdgeRow { from, to: self.target, kind, usage, confidence, line, name, reason, outside: "" }
    }
}

pub(super) struct Site<'r, 'g> {
    pub graph: &'r GraphRows<'g>,
    pub from: SymbolId,
    /// The resolver's.
    pub edges: &'r mut Vec<EdgeRow<'g>>,
}

impl<'g> Site<'_, 'g> {
    pub(super) fn settle(mut self, mut answers: Vec<Answer<'g>>) {
        let is_one_sort =
            answers.windows(2).all(|pair| pair[0].finding.kind == pair[1].finding.kind);
        for answer in &mut answers {
            self.classify(answer, is_one_sort);
        }
        for kind in [EdgeKind::Call, EdgeKind::Reference] {
            let of_kind: Vec<_> = answers.iter().filter(|it| it.finding.kind == kind).collect();
            if !of_kind.is_empty() {
                self.replace(kind, &of_kind);
            }
        }
    }

    /// An index does not say what is a call. The resolver has seen the syntax tree, so its word
    /// counts where it can only be about the same place.
    fn classify(&self, answer: &mut Answer, is_one_sort: bool) {
        let finding = &mut answer.finding;
        let alike = self.edges.iter().find(|edge| edge.kind == finding.kind);
        let only = self.edges.first().filter(|_| is_one_sort && !finding.has_unseen_twin);
        if let Some(edge) = alike.or(only) {
            finding.kind = edge.kind;
            finding.usage = if edge.kind == EdgeKind::Call { Usage::Unstated } else { edge.usage };
        }
        match answer.target.map(|target| self.graph.symbol(target).kind) {
            Some(kind) if finding.usage == Usage::Read && kind.is_type() => {
                finding.usage = Usage::Type
            }
            Some(kind)
                if finding.usage == Usage::Read
                    && matches!(kind, SymbolKind::Function | SymbolKind::Method) =>
            {
                finding.usage = Usage::Value
            }
            _ => {}
        }
    }

    fn replace(&mut self, kind: EdgeKind, answers: &[&Answer<'g>]) {
        let graph = self.graph;
        let is_sure = |edge: &EdgeRow| edge.confidence == Confidence::Resolved;
        let is_found = |symbol: Option<SymbolId>| {
            symbol.is_some() && answers.iter().any(|it| it.target == symbol)
        };
        // The resolver follows a value to the function that it holds, and a framework to what it
        // runs. So only a definition of the same name takes the place of one that it is sure of.
        let is_refuted = |to: SymbolId| {
            let ours = graph.symbol(to);
            let is_rival = |theirs: SymbolId| {
                let theirs = graph.symbol(theirs);
                theirs.name == ours.name
                    && (kind == EdgeKind::Reference
                        || theirs.kind.is_callable()
                        || theirs.kind.is_type())
            };
            !is_found(Some(to))
                && !is_found(ours.parent)
                && answers.iter().all(|it| it.is_current && it.finding.aim != Aim::OneOf)
                && answers.iter().filter_map(|it| it.target).any(is_rival)
        };
        let has_target = answers.iter().any(|it| it.target.is_some());
        if !answers.iter().any(|it| it.finding.has_unseen_twin) {
            self.edges.retain(|edge| match edge.to {
                _ if edge.kind != kind => true,
                Some(to) => is_sure(edge) && !is_refuted(to),
                // It may name the package, which links repositories.
                None => {
                    edge.confidence == Confidence::External
                        && (!has_target || answers.iter().any(|it| it.target.is_none()))
                }
            });
        }
        let is_settled = self.edges.iter().any(|edge| {
            edge.kind == kind && (is_sure(edge) || edge.confidence == Confidence::External)
        });
        let has_callee = self.edges.iter().any(|edge| edge.kind == kind && is_sure(edge));
        for answer in answers {
            let edge = answer.edge(self.from);
            let is_same = |other: &EdgeRow| (other.kind, other.to) == (kind, edge.to);
            let is_holder = |to| {
                matches!(
                    graph.symbol(to).kind,
                    SymbolKind::Field | SymbolKind::Variable | SymbolKind::Constant
                )
            };
            let is_wanted = match edge.confidence {
                // The compiler stops at the variable, and the resolver knows what that holds.
                _ if kind == EdgeKind::Call && has_callee && edge.to.is_some_and(is_holder) => {
                    false
                }
                Confidence::Resolved => !self.edges.iter().any(|it| is_same(it) && is_sure(it)),
                // As ever, a library's types and fields get no edges.
                _ if kind == EdgeKind::Reference && edge.to.is_none() => false,
                _ => !is_settled,
            };
            if is_wanted {
                self.edges.retain(|other| !is_same(other) || other.to.is_none());
                self.edges.push(edge);
            }
        }
    }
}
