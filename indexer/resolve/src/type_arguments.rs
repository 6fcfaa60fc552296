//! The type arguments of an overload that is being tried: written out, or inferred.

use super::binder::Arguments;
use super::fit::Named;
use super::overloads::Candidate;
use super::value::Value;
use super::{DeclRef, Evaluator};
use crate::facts::{Expr, ExprId, FileFacts};

/// Of the names in a function's signature. Only forged facts have a type that holds itself.
const MAX_NAMES: usize = 1_000;

/// Every expression of which some written types are made.
pub(super) fn parts_of(
    facts: &FileFacts,
    types: impl Iterator<Item = ExprId>,
) -> impl Iterator<Item = ExprId> {
    let mut waiting = Vec::from_iter(types);
    let next = move || {
        let part = waiting.pop()?;
        if let Expr::Typed(_, list) | Expr::Container(_, list) | Expr::Intersection(list) =
            facts.expr(part)
        {
            waiting.extend(facts.list(list));
        }
        Some(part)
    };
    std::iter::from_fn(next).take(MAX_NAMES)
}

impl<'a> Evaluator<'a> {
    /// `None` if the call gives another number of type arguments, or none and they cannot be
    /// inferred. `places` are the inputs that get an argument.
    pub(super) fn with_type_arguments(
        &mut self,
        candidate: Candidate,
        arguments: &Arguments,
        places: &[usize],
        given: &[Named<'a>],
    ) -> Option<Candidate> {
        let facts = self.project.facts(candidate.decl.file);
        let declared = self.project.decl(candidate.decl);
        let generics = facts.list(declared.generics);
        if arguments.types.is_empty() {
            let inputs = || {
                places.iter().filter_map(|&place| facts.list(declared.inputs).get(place).copied())
            };
            let is_inferred = |generic: &ExprId| parts_of(facts, inputs()).any(|it| it == *generic);
            let is_possible = arguments.has_more || generics.iter().all(is_inferred);
            return is_possible.then(|| self.with_inferred(candidate, places, given));
        }
        let given =
            Some(self.slice(arguments.types).to_vec()).filter(|it| it.len() == generics.len())?;
        let bindings =
            [self.zip_generics(candidate.decl, &given), self.slice(candidate.bound).to_vec()];
        Some(Candidate { bound: self.store(&bindings.concat()), ..candidate })
    }

    /// Binds the type parameters that stand inside the types of its inputs. One that is an input's
    /// whole type may still become wider, and a lambda's result is not known yet.
    fn with_inferred(
        &mut self,
        candidate: Candidate,
        places: &[usize],
        given: &[Named<'a>],
    ) -> Candidate {
        let declared = self.project.decl(candidate.decl);
        if declared.generics.is_empty() {
            return candidate;
        }
        let own = self.generics(candidate.decl);
        let mut found = Vec::new();
        for (&place, given) in
            places.iter().zip(given).filter(|(_, it)| matches!(it.value, Value::Instance(..)))
        {
            let input = self.project.list(candidate.decl.file, declared.inputs).nth(place);
            if let Some(pattern @ Value::Instance(..)) = input.map(|it| self.value(it)) {
                self.unify(pattern, given.value, &mut found);
            }
        }
        let pairs =
            found.chunks_exact(2).filter(|pair| own.contains(&pair[0]) && pair[1].is_known());
        let bindings: Vec<_> =
            pairs.flatten().chain(self.slice(candidate.bound)).copied().collect();
        Candidate { bound: self.store(&bindings), ..candidate }
    }

    /// How much of a function's signature is no type parameter.
    pub(super) fn specificity(&self, function: DeclRef) -> usize {
        let facts = self.project.facts(function.file);
        let inputs = facts.list(self.project.decl(function).inputs).iter().copied();
        parts_of(facts, inputs).filter(|&it| !matches!(facts.expr(it), Expr::Decl(_))).count()
    }
}
