//! Finds the interfaces that a type implements without saying so, as in Go, or of a Python
//! `Protocol`.

mod interfaces;
mod methods;

use almanac_format::graph::reason::ALIKE;
use almanac_format::graph::{Confidence, EdgeKind, SymbolId};
use interfaces::Interface;
pub use interfaces::Interfaces;
use methods::{MethodSet, signature};

use super::DeclRef;
use super::edges::FileResolver;
use super::policy::Policy;
use crate::facts::{DeclKind, Flags};

impl<'a> FileResolver<'a> {
    pub fn satisfaction(&mut self, decl: DeclRef, symbol: SymbolId, interfaces: &Interfaces<'a>) {
        let project = self.evaluator.project;
        let rules = self.evaluator.rules;
        let alike = interfaces.alike(decl);
        let is_interface = project.decl(decl).kind == DeclKind::Interface
            || project.decl(decl).flags.has(Flags::STRUCTURAL);
        if is_interface && alike.is_empty() || rules.has(Policy::Traits) || interfaces.is_empty() {
            return;
        }
        let own = MethodSet::of(&mut self.evaluator, decl);
        if is_interface {
            return alike.iter().for_each(|other| self.implement(symbol, &own, other, Some(ALIKE)));
        }
        for twins in own.methods.chunk_by(|a, b| a.0 == b.0) {
            for interface in interfaces.candidates(&mut self.evaluator, decl, twins[0]) {
                self.evaluator.refuel();
                if self.satisfies(decl, &own, interface) {
                    self.implement(symbol, &own, interface, None);
                }
            }
        }
    }

    fn implement(
        &mut self,
        symbol: SymbolId,
        own: &MethodSet<'a>,
        Interface { decl: interface, wanted }: &Interface<'a>,
        reason: Option<&'static str>,
    ) {
        let project = self.evaluator.project;
        let (confidence, usual) = match wanted.is_whole {
            // Where a type can say what it implements, one that does not may fit by chance.
            true if self.evaluator.rules.has(Policy::DeclaredInterfaces) => {
                (Confidence::Possible, "has all its members")
            }
            true => (Confidence::Resolved, "has all its methods"),
            false => (Confidence::Possible, "has all its methods that the repository declares"),
        };
        let reason = reason.unwrap_or(usual);
        if let Some(to) = project.symbol_of(*interface) {
            self.relate(symbol, EdgeKind::Implement, to, confidence, reason);
        }
        for &(name, declared) in &wanted.methods {
            for &(_, method) in own.named(name).iter().filter(|&&(_, method)| method != declared) {
                if let Some((from, to)) = project.target_of(method).zip(project.target_of(declared))
                {
                    self.relate(from, EdgeKind::Override, to, confidence, reason);
                }
            }
        }
    }

    fn satisfies(&mut self, decl: DeclRef, own: &MethodSet<'a>, candidate: &Interface<'a>) -> bool {
        let project = self.evaluator.project;
        let &Interface { decl: interface, ref wanted } = candidate;
        let mut needed = wanted
            .methods
            .iter()
            .filter(|&&(_, member)| !project.decl(member).flags.has(Flags::OPTIONAL));
        if !needed.clone().all(|&(name, _)| !own.named(name).is_empty()) {
            return false;
        }
        if self.evaluator.rules.has(Policy::ExactSignatures) {
            let is_near = project.folder(interface.file) == project.folder(decl.file);
            return (is_near || !candidate.is_private(&self.evaluator))
                && needed
                    .all(|&(name, method)| self.signatures_match(own.named(name)[0].1, method));
        }
        // One common name, such as `close`, or an interface of the tests, says nothing of a type.
        let is_telling = needed.clone().count() > 1
            || needed.clone().any(|&(name, _)| !self.evaluator.rules.is_common(name));
        let is_test = |decl| project.symbol_of(decl).is_some_and(|symbol| project.is_test(symbol));
        let lineage = self.evaluator.lineage(decl);
        let is_declared =
            self.evaluator.slice(lineage).iter().any(|it| it.holder() == Some(interface));
        is_telling
            && !is_declared
            && (is_test(decl) || !is_test(interface))
            && needed
                .all(|&(name, method)| self.evaluator.may_stand_for(own.named(name)[0].1, method))
    }

    fn signatures_match(&mut self, left: DeclRef, right: DeclRef) -> bool {
        let evaluator = &mut self.evaluator;
        let [left, right] = [left, right].map(|method| signature(evaluator, method));
        left.len() == right.len()
            && left.into_iter().zip(right).all(|(left, right)| evaluator.may_match(left, right))
    }
}
