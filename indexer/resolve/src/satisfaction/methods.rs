//! The methods that a type has, or that an interface asks for.

use crate::facts::{Decl, DeclKind, Flags};
use crate::policy::Policy;
use crate::value::{Space, Value};
use crate::{DeclRef, Evaluator};

/// The methods of a type, its own and promoted ones. A name has several where platforms differ.
pub(super) struct MethodSet<'a> {
    /// Sorted by name.
    pub methods: Vec<(&'a str, DeclRef)>,
    /// Whether it embeds nothing from a library.
    pub is_whole: bool,
}

impl<'a> MethodSet<'a> {
    pub fn of(evaluator: &mut Evaluator<'a>, decl: DeclRef) -> Self {
        let project = evaluator.project;
        let lineage = evaluator.lineage(decl);
        // Outside static languages a field may be asked for, and may stand in for a method.
        let is_closed = evaluator.rules.has(Policy::ClosedTypes);
        let is_counted = |member: &Decl| {
            member.kind == DeclKind::Function || !is_closed && member.kind == DeclKind::Variable
        };
        let mut set = Self { methods: Vec::new(), is_whole: true };
        for &ancestor in evaluator.slice(lineage) {
            let Value::Instance(ancestor, _) = ancestor else {
                set.is_whole &= !project.decl(decl).flags.has(Flags::STRUCTURAL);
                continue;
            };
            let owners =
                [ancestor].into_iter().chain(evaluator.world.extensions(ancestor).iter().copied());
            let members = owners
                .flat_map(|owner| project.members(owner))
                .filter(|&member| is_counted(project.decl(member)));
            let new: Vec<_> = members
                .map(|method| (project.name(method), method))
                .filter(|(name, _)| set.named(name).is_empty())
                .collect();
            set.methods.extend(new);
            set.methods.sort_unstable();
        }
        set
    }

    pub fn named(&self, name: &str) -> &[(&'a str, DeclRef)] {
        let rest = &self.methods[self.methods.partition_point(|(known, _)| *known < name)..];
        &rest[..rest.iter().take_while(|(known, _)| *known == name).count()]
    }
}

/// The types of a method's parameters, and then of its result.
pub(super) fn signature<'a>(evaluator: &mut Evaluator<'a>, method: DeclRef) -> Vec<Value<'a>> {
    let inputs = evaluator.project.decl(method).inputs;
    let mut types = evaluator.values(method.file, inputs, Space::Value);
    types.push(evaluator.value_of(method));
    types
}
