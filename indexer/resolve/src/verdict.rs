//! Decides what a call reaches, how sure that is, and why.

use almanac_format::graph::reason::{ON_SELF, ON_SUPER};
use almanac_format::graph::{Confidence, SymbolId};

use super::edges::FileResolver;
use super::picks::Pick;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Value};
use super::world::MAX_GUESSES;
use crate::facts::{DeclKind, Expr, Flags, Shape, Site};

const OVERLOADED: &str = "one of several overloads";

/// What a call reaches.
pub(super) struct Verdict {
    pub targets: Vec<SymbolId>,
    pub confidence: Confidence,
    pub reason: &'static str,
}

impl Verdict {
    fn without_target(confidence: Confidence, reason: &'static str) -> Self {
        Self { targets: Vec::new(), confidence, reason }
    }
}

impl<'a> FileResolver<'a> {
    pub(super) fn verdict(
        &mut self,
        site: &Site,
        callee: ExprRef,
        meaning: Meaning<'a>,
    ) -> Verdict {
        let project = self.evaluator.project;
        let alternatives = self.evaluator.alternatives(meaning.value);
        let mut targets = Vec::new();
        let mut reason = "";
        let mut is_certain = !self.evaluator.is_spent();
        for &alternative in &alternatives {
            let before = targets.len();
            let why = self.add_targets(alternative, callee, &mut targets);
            is_certain &= targets.len() > before;
            reason = if targets.len() > before { why } else { reason };
        }
        let variable = meaning.decl.filter(|&decl| project.decl(decl).kind == DeclKind::Variable);
        // A field that holds what a library defines is only the way there.
        let is_library = alternatives.iter().all(|value| value.is_external() && !value.is_loose());
        let variable = variable
            .and_then(|it| project.symbol_of(it).or(project.part_of(it).filter(|_| !is_library)));
        let is_ambiguous = self.evaluator.rules.has(Policy::Traits) && targets.len() > 1;
        match (targets.is_empty(), variable) {
            (false, _) if is_certain && !is_ambiguous => {
                Verdict { targets, confidence: Confidence::Resolved, reason }
            }
            (false, _) => Verdict {
                targets,
                confidence: Confidence::Possible,
                reason: "one of several values",
            },

            (true, Some(variable)) => Verdict {
                targets: vec![variable],
                confidence: Confidence::Resolved,
                reason: "variable that holds a function",
            },
            (true, None) if alternatives.iter().all(|value| value.is_external()) => {
                let is_built_in = !matches!(meaning.value, Value::External { package, .. } if !package.is_empty());
                Verdict::without_target(
                    Confidence::External,
                    if is_built_in { "built in, or of a library" } else { "imported library" },
                )
            }
            (true, None) => self.guess(site, callee, meaning),
        }
    }

    pub(super) fn verdict_of_pick(
        &mut self,
        site: &Site,
        call: ExprRef,
        pick: Pick<'a>,
    ) -> Verdict {
        let project = self.evaluator.project;
        let callee = project.callee(call).unwrap_or(call);
        if self.evaluator.is_repeated_from_library(pick) {
            return match pick.is_sure {
                true => Verdict::without_target(Confidence::External, "built in, or of a library"),
                false => self.guess(site, callee, Value::Unknown.into()),
            };
        }
        let mut verdict = match pick.callee.value {
            Value::Container(..) if matches!(project.expr(call), Expr::New(..)) => {
                Verdict::without_target(Confidence::External, "built in, or of a library")
            }
            Value::Function(function, _)
                if !pick.functions.is_empty() && project.symbol_of(function).is_none() =>
            {
                Verdict::without_target(Confidence::External, "made by the compiler")
            }
            _ => self.verdict(site, callee, pick.callee),
        };
        if let Value::Type(..) = pick.callee.value {
            let constructors = self.evaluator.slice(pick.functions).iter();
            let constructors = constructors.filter_map(|it| match *it {
                Value::Function(constructor, _) => project.symbol_of(constructor),
                _ => None,
            });
            let constructors: Vec<_> = constructors.collect();
            if pick.functions.len == 1 {
                verdict.targets.extend(constructors);
            } else {
                for constructor in constructors {
                    self.add(site, site.kind, Some(constructor), Confidence::Possible, OVERLOADED);
                }
            }
        } else if pick.functions.len > 1 {
            verdict = Verdict { confidence: Confidence::Possible, reason: OVERLOADED, ..verdict };
        } else if !pick.is_sure {
            let reason = if pick.is_misfit {
                "no overload seems to fit"
            } else {
                "extension, on a receiver that may have its own"
            };
            verdict = Verdict { confidence: Confidence::Possible, reason, ..verdict };
        } else if pick.is_on_self {
            verdict.reason = ON_SELF;
        } else if let (Expr::Path(..), Some(method)) = (project.expr(callee), pick.callee.decl)
            && project.decl(method).flags.has(Flags::VIRTUAL)
        {
            verdict.reason = ON_SUPER;
        }
        if let &[Value::Function(function, _)] = self.evaluator.slice(pick.functions)
            && self.evaluator.rules.has(Policy::ConditionalTwins)
        {
            for twin in
                self.evaluator.twins(function).into_iter().filter_map(|it| project.symbol_of(it))
            {
                self.add(site, site.kind, Some(twin), Confidence::Possible, "in another build");
            }
        }
        verdict
    }

    /// Adds the symbols that calling a value runs, and says why.
    fn add_targets(
        &mut self,
        value: Value<'a>,
        callee: ExprRef,
        targets: &mut Vec<SymbolId>,
    ) -> &'static str {
        let project = self.evaluator.project;
        match value {
            Value::Function(function, _) => {
                targets.extend(project.symbol_of(function));
                match (
                    project.owner(function).map(|owner| project.decl(owner).kind),
                    project.expr(callee),
                ) {
                    (_, Expr::Member(of, _))
                        if let Some(reason) = self.own_receiver(callee.at(of)) =>
                    {
                        reason
                    }
                    (Some(DeclKind::Interface), _) => "declaration in the receiver's interface",
                    (Some(DeclKind::Type | DeclKind::Extension), _) => "type of the receiver",
                    _ if function.file == self.file => "same file",
                    (_, Expr::Free(..)) if self.evaluator.rules.has(Policy::SharedPackages) => {
                        "same package"
                    }
                    _ => "import",
                }
            }
            Value::Type(class, _) => {
                targets.extend(project.symbol_of(class));
                if let Some(Value::Function(constructor, _)) = self.evaluator.constructor(class) {
                    targets.extend(project.symbol_of(constructor));
                }
                "construction"
            }
            Value::Container(Shape::Class, items) => match self.evaluator.item(items, 0) {
                Value::Instance(class, arguments) => {
                    self.add_targets(Value::Type(class, arguments), callee, targets)
                }
                Value::This(class) => {
                    self.add_targets(Value::Type(class, Default::default()), callee, targets)
                }
                _ => "",
            },
            Value::Instance(..) if !self.evaluator.rules.has(Policy::ClosedTypes) => {
                if let Value::Function(operator, _) = self.evaluator.callable(value) {
                    targets.extend(project.symbol_of(operator));
                }
                "callable object"
            }
            _ => "",
        }
    }

    /// The reason for a call on the caller's own object. Queries read it, to narrow where the call
    /// can dispatch to.
    fn own_receiver(&mut self, receiver: ExprRef) -> Option<&'static str> {
        match self.evaluator.value(receiver) {
            Value::This(_) => Some(ON_SELF),
            Value::Container(Shape::Class, items)
                if matches!(self.evaluator.item(items, 0), Value::This(_)) =>
            {
                Some(ON_SELF)
            }
            Value::Super(_) => Some(ON_SUPER),
            _ => None,
        }
    }

    /// For a call with no known target: the methods that have its name, if they are few.
    fn guess(&mut self, site: &Site, callee: ExprRef, meaning: Meaning<'a>) -> Verdict {
        let project = self.evaluator.project;
        let unknown = |reason| Verdict::without_target(Confidence::Unknown, reason);
        let callee = if let Expr::Apply(generic, _) = project.expr(callee) {
            callee.at(generic)
        } else {
            callee
        };
        let name = project.facts(self.file).text(site.name);
        let is_member = matches!(project.expr(callee), Expr::Member(_, member) | Expr::Path(_, member) if member == site.name);
        let is_field = meaning.decl.is_some_and(|decl| project.decl(decl).kind != DeclKind::Link);
        if is_field
            || meaning.value.is_known() && !matches!(meaning.value, Value::Union(_))
            || !is_member && meaning.decl.is_none()
        {
            return unknown("function value");
        }
        if meaning.decl.is_some() {
            return unknown("unresolved import");
        }
        let Some(members) = self.evaluator.family.members.get(name) else {
            return Verdict::without_target(
                Confidence::External,
                "no member in the repository has this name",
            );
        };
        if meaning.value == Value::Absent && self.evaluator.rules.has(Policy::ClosedTypes) {
            return Verdict::without_target(
                Confidence::External,
                "derived, or from a library's trait",
            );
        }
        self.namesakes(site, name, members.methods.iter().copied())
    }

    /// For a member of an unknown receiver: the candidates that have its name, if they are few.
    pub(super) fn namesakes(
        &self,
        site: &Site,
        name: &str,
        candidates: impl Iterator<Item = SymbolId>,
    ) -> Verdict {
        let project = self.evaluator.project;
        let unknown = |reason| Verdict::without_target(Confidence::Unknown, reason);
        if self.evaluator.rules.is_common(name) {
            return unknown("unknown receiver, and a name that libraries use");
        }
        let from = project.symbol_id(self.file, site.from);
        let in_test = project.is_test(from);
        // A method that calls its own name on something else forwards to another's.
        let candidates =
            candidates.filter(|&member| member != from && (in_test || !project.is_test(member)));
        match candidates.take(MAX_GUESSES + 1).collect::<Vec<_>>() {
            targets if targets.is_empty() => unknown("unknown receiver"),
            targets if targets.len() > MAX_GUESSES => {
                unknown("unknown receiver, and many members of this name")
            }
            targets => Verdict {
                targets,
                confidence: Confidence::Possible,
                reason: "unknown receiver; same name",
            },
        }
    }
}
