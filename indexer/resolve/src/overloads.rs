//! Of the functions that share a name, finds those that fit a call best.

use std::cmp::Reverse;

use almanac_format::graph::FileId;

use super::asker::{Asker, Purpose};
use super::binder::Arguments;
use super::fit::{ARRAY, Fit, Named};
use super::names::prefer;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Flags, Shape, Takes};

/// A declaration that a name may mean.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub decl: DeclRef,
    /// What its receiver has bound.
    pub bound: Values,
    /// How far up among the receiver's ancestors it is declared.
    pub distance: usize,
}

/// How one candidate takes a call's arguments.
struct Binding<'a> {
    candidate: Candidate,
    /// For each argument, how it fits, and the type that it is passed as.
    fits: Vec<(Fit, Named<'a>)>,
    /// Whether a list is made of its last arguments.
    gathers: bool,
    defaults: usize,
}

impl Binding<'_> {
    fn worst(&self) -> Fit {
        self.fits.iter().map(|&(fit, _)| fit).min().unwrap_or(Fit::Exact)
    }
}

/// The candidates that no other is known to beat.
#[derive(Default)]
pub(super) struct Best {
    pub candidates: Vec<Candidate>,
    /// Whether the first argument is known to fit the first of them.
    pub takes_first: bool,
}

impl<'a> Evaluator<'a> {
    /// `file` has the call.
    pub(super) fn best(
        &mut self,
        candidates: &[Candidate],
        file: FileId,
        arguments: &Arguments,
    ) -> Best {
        if candidates.is_empty() {
            return Best::default();
        }
        let given = |&expr| self.passed(ExprRef { file, expr });
        let given: Vec<_> = arguments.values.iter().map(given).collect();
        self.best_for(candidates, arguments, &given)
    }

    /// `given` are the types of the arguments.
    pub(super) fn best_for(
        &mut self,
        candidates: &[Candidate],
        arguments: &Arguments,
        given: &[Named<'a>],
    ) -> Best {
        let bind = |&candidate| self.bind(candidate, arguments, given);
        let mut all: Vec<_> = candidates.iter().filter_map(bind).collect();
        all.retain(|binding| binding.worst() != Fit::No);
        let sure = || all.iter().filter(|it| it.worst() > Fit::Perhaps);
        let nearest = sure().map(|it| it.candidate.distance).min();
        let needs_no_list = !arguments.has_more && sure().any(|it| !it.gathers);
        if let Some(nearest) = nearest.filter(|_| self.rules.has(Policy::NearestOverloads)) {
            all.retain(|it| it.candidate.distance <= nearest);
        }
        if needs_no_list && self.rules.has(Policy::VariadicsLast) {
            all.retain(|it| !it.gathers);
        }
        let mut best: Vec<&Binding> = Vec::new();
        for binding in &all {
            if !best.iter().any(|it| self.beats(it, binding, arguments.has_more)) {
                best.retain(|it| !self.beats(binding, it, arguments.has_more));
                best.push(binding);
            }
        }
        let first = best.first().and_then(|it| it.fits.first());
        Best {
            takes_first: first.is_some_and(|&(fit, _)| fit > Fit::Perhaps),
            candidates: best
                .iter()
                .map(|it| self.with_inherited_defaults(it, candidates))
                .collect(),
        }
    }

    /// An override cannot repeat default values, and yet it is what a call that uses them means.
    fn with_inherited_defaults(&mut self, binding: &Binding, all: &[Candidate]) -> Candidate {
        let declared = binding.candidate;
        if binding.defaults == 0 || !self.rules.has(Policy::ImplicitReceivers) {
            return declared;
        }
        let mut nearer = all.iter().copied().filter(|it| it.distance < declared.distance);
        nearer.find(|&it| self.has_same_signature(it, declared)).unwrap_or(declared)
    }

    /// For a call that no candidate seems to take: those with the right number of parameters, or
    /// else all. None that is overridden.
    pub(super) fn least_bad(
        &mut self,
        candidates: &[Candidate],
        arguments: &Arguments,
    ) -> Vec<Candidate> {
        let project = self.project;
        let mut kept: Vec<Candidate> = Vec::new();
        for &candidate in candidates {
            let hides = |it: &Candidate| {
                it.distance < candidate.distance && self.has_same_signature(*it, candidate)
            };
            if !kept.iter().any(hides) {
                kept.push(candidate);
            }
        }
        prefer(&mut kept, |Candidate { decl, .. }| {
            arguments.place(&project.facts(decl.file).formals(decl.decl), true).is_some()
        });
        kept
    }

    fn passed(&mut self, argument: ExprRef) -> Named<'a> {
        match self.value(argument) {
            // Another file's type parameter is one that was not inferred.
            Value::Placeholder(decl) if decl.file != argument.file => {
                self.unwritten(Value::Unknown)
            }
            value if let Some(companion) = self.companion(value) => self.unwritten(companion),
            value => self.named(value, argument),
        }
    }

    /// The types of a candidate's parameters.
    fn wanted_types(&mut self, Candidate { decl, bound, .. }: Candidate) -> Vec<Named<'a>> {
        let inputs = self.project.list(decl.file, self.project.decl(decl).inputs);
        let wanted = |input| {
            let declared = self.value(input);
            let value = Some(self.substitute(declared, bound)).filter(|it| it.is_known());
            let wanted = self.named(value.unwrap_or(declared), input);
            self.erased(wanted)
        };
        inputs.map(wanted).collect()
    }

    /// `None` if it cannot take so many arguments, or ones with these names.
    fn bind(
        &mut self,
        candidate: Candidate,
        arguments: &Arguments,
        given: &[Named<'a>],
    ) -> Option<Binding<'a>> {
        let mut parameters = self.project.facts(candidate.decl.file).formals(candidate.decl.decl);
        parameters.retain(|it| it.takes != Takes::Receiver);
        let places = arguments.place(&parameters, true)?;
        // A constructor's type arguments are its class's.
        if !arguments.types.is_empty()
            && self.rules.has(Policy::ImplicitReceivers)
            && self.project.decl(candidate.decl).generics.is_empty()
            && self.project.name(candidate.decl) != self.rules.constructor
        {
            return None;
        }
        let is_reified = self.rules.has(Policy::ReifiedGenerics);
        let typed = if is_reified {
            self.with_type_arguments(candidate, arguments, &places, given)?
        } else {
            candidate
        };
        let types = self.wanted_types(typed);
        let rest = parameters.iter().position(|it| it.takes == Takes::OtherPositions);
        let mut gathers = rest.is_some();
        let mut fits = Vec::with_capacity(places.len());
        for (&place, &given) in places.iter().zip(given) {
            let mut wanted = types.get(place).copied().unwrap_or(self.unwritten(Value::Unknown));
            if Some(place) == rest {
                let is_whole_list = places.iter().filter(|&&it| it == place).count() == 1
                    && matches!(given.value, Value::Container(Shape::List, _) | Value::Nothing)
                    && self.passes(given, wanted) != Fit::No;
                gathers = !is_whole_list;
                let Candidate { decl, .. } = candidate;
                let mut inputs = self.project.list(decl.file, self.project.decl(decl).inputs);
                if let Some(written) = inputs.nth(place).filter(|_| gathers) {
                    let item = self.gathered(wanted.value, written);
                    // An array may be spread among other items.
                    if given.name != ARRAY || self.passes(given, item) != Fit::No {
                        wanted = item;
                    }
                }
            }
            let fit = match is_reified {
                true => self.passes_reified(given, wanted, typed.decl, arguments.reads_lambdas),
                false => self.passes(given, wanted),
            };
            fits.push((fit, wanted));
        }
        let is_left = |place: &usize| Some(*place) != rest && !places.contains(place);
        let defaults = (0..parameters.len()).filter(is_left).count();
        Some(Binding { candidate, fits, gathers, defaults })
    }

    /// Whether `one` is chosen whenever `other` could be. With `has_more`, not all arguments are
    /// known.
    fn beats(&mut self, one: &Binding<'a>, other: &Binding<'a>, has_more: bool) -> bool {
        let mut is_better = false;
        for (&(fit, wanted), &(other_fit, other_wanted)) in one.fits.iter().zip(&other.fits) {
            if (fit, other_fit) == (Fit::Exact, Fit::Exact) || self.is_same(wanted, other_wanted) {
                continue;
            }
            is_better = match (fit, other_fit) {
                (Fit::Perhaps, _) | (_, Fit::Exact) => false,
                // What takes any type exactly still loses to what takes this very one.
                (Fit::Exact, Fit::Perhaps) if self.rules.has(Policy::ReifiedGenerics) => {
                    other.gathers
                        || matches!(other_wanted.value, Value::Placeholder(_))
                        || !self.is_open(wanted.value, Values::NONE)
                }
                (Fit::Exact, _) | (Fit::Widened, Fit::Converted) => true,
                (Fit::Converted, Fit::Widened) => false,
                _ if self.rules.has(Policy::ReifiedGenerics)
                    && wanted.value.holder().is_some()
                    && wanted.value.holder() == other_wanted.value.holder() =>
                {
                    false
                }
                // If the other fits too, it wins only by being the narrower.
                (Fit::Widened, Fit::Perhaps)
                    if !self.rules.has(Policy::ReifiedGenerics)
                        && !self.rules.has(Policy::ConvertingConstructors)
                        && self.passes(other_wanted, wanted) == Fit::No =>
                {
                    true
                }
                _ => self.passes(wanted, other_wanted) >= Fit::Widened,
            };
            if !is_better {
                return false;
            }
        }
        if has_more {
            return self.rank(one) < self.rank(other)
                && self.has_same_signature(one.candidate, other.candidate);
        }
        is_better || self.rank(one) < self.rank(other)
    }

    /// Of two that take the arguments equally well, the one with the lower rank is meant.
    fn rank(&self, binding: &Binding) -> impl Ord + use<> {
        let declared = self.project.decl(binding.candidate.decl);
        let is_reified = self.rules.has(Policy::ReifiedGenerics);
        (
            is_reified && !declared.generics.is_empty(),
            binding.gathers,
            binding.defaults,
            Reverse(is_reified.then(|| self.specificity(binding.candidate.decl))),
            !declared.generics.is_empty(),
            binding.candidate.distance,
            declared.flags.has(Flags::FALLBACK),
        )
    }

    pub(super) fn has_same_signature(&mut self, one: Candidate, other: Candidate) -> bool {
        let [one, other] = [one, other].map(|candidate| self.wanted_types(candidate));
        one.len() == other.len() && one.into_iter().zip(other).all(|(a, b)| self.is_same(a, b))
    }

    /// What stands in for a function in other builds.
    pub(super) fn twins(&mut self, function: DeclRef) -> Vec<DeclRef> {
        let project = self.project;
        let alone = |decl| Candidate { decl, bound: Values::NONE, distance: 0 };
        let namesakes = project
            .owner(function)
            .into_iter()
            .flat_map(|owner| project.members_named(owner, project.name(function)));
        let is_twin = |&other: &DeclRef| {
            let flags = project.decl(other).flags;
            other != function
                && flags.has(Flags::FALLBACK)
                && !flags.has(Flags::IMPLEMENTS)
                && self.has_same_signature(alone(function), alone(other))
        };
        namesakes.filter(is_twin).collect()
    }

    /// The declaration of which `form` is one platform's.
    pub(super) fn common_form(&mut self, form: DeclRef) -> Option<DeclRef> {
        let project = self.project;
        let owner = project.owner(form)?;
        let name = project.name(form);
        let namesakes = match project.decl(owner).kind {
            DeclKind::Namespace => {
                self.family.namespaces.members(project.name(owner), name).to_vec()
            }
            _ => project.members_named(self.world.first_part(owner), name).collect(),
        };
        let is_function = |decl| project.decl(decl).kind == DeclKind::Function;
        let candidate = |decl| Candidate { decl, bound: Values::NONE, distance: 0 };
        namesakes.into_iter().find(|&it| {
            !project.decl(it).flags.has(Flags::FALLBACK)
                && is_function(it) == is_function(form)
                && (project.decl(it).flags.has(Flags::PARTIAL)
                    || self.has_same_signature(candidate(it), candidate(form)))
        })
    }

    /// The nearest member of `base` that `member` would override.
    pub(super) fn overridden(&mut self, base: Value<'a>, member: DeclRef) -> Option<DeclRef> {
        let project = self.project;
        let kind = project.decl(member).kind;
        let is_open = |decl| {
            let declared = project.decl(decl);
            declared.kind == kind
                && (kind == DeclKind::Function || declared.symbol.is_some())
                && !declared.flags.has(Flags::STATIC)
                && !declared.flags.has(Flags::PRIVATE)
        };
        if !is_open(member) {
            return None;
        }
        let own = Candidate { decl: member, bound: Values::NONE, distance: 0 };
        let mut inherited = Vec::new();
        let asker = Asker { file: member.file, purpose: Purpose::Override(member) };
        self.add_candidates(base, project.name(member), asker, &mut inherited);
        let is_it = |it: &Candidate| {
            is_open(it.decl)
                && !project.decl(it.decl).flags.has(Flags::FINAL)
                && self.has_same_signature(own, *it)
        };
        inherited.into_iter().find(is_it).map(|it| it.decl)
    }
}
