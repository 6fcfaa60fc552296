//! Finds the interfaces that a type implements without saying so, as in Go, or of a Python
//! `Protocol`.

use almanac_format::graph::{Confidence, EdgeKind, Language, SymbolId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::edges::FileResolver;
use super::policy::Policy;
use super::value::{Space, Value};
use super::world::World;
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, DeclId, DeclKind, Flags};

/// The methods of a type, its own and promoted ones. A name has several where platforms differ.
struct MethodSet<'a> {
    /// Sorted by name.
    methods: Vec<(&'a str, DeclRef)>,
    /// Whether it embeds nothing from a library.
    is_whole: bool,
}

impl<'a> MethodSet<'a> {
    fn of(evaluator: &mut Evaluator<'a>, decl: DeclRef) -> Self {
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

    fn named(&self, name: &str) -> &[(&'a str, DeclRef)] {
        let rest = &self.methods[self.methods.partition_point(|(known, _)| *known < name)..];
        &rest[..rest.iter().take_while(|(known, _)| *known == name).count()]
    }
}

/// Each structural interface, under its family of languages and the rarest name of a method that it
/// needs.
pub struct Interfaces<'a>(FxHashMap<(Language, &'a str), Vec<(DeclRef, MethodSet<'a>)>>);

impl<'a> Interfaces<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for family in world.families().iter() {
            let in_file = |&file| {
                let mut evaluator = Evaluator::of(world, family);
                let decls = (0..).map(DeclId).zip(&world.project.facts(file).decls);
                let structural = decls.filter(|(_, decl)| decl.flags.has(Flags::STRUCTURAL));
                structural
                    .map(move |(decl, _)| DeclRef { file, decl })
                    .map(move |decl| (decl, MethodSet::of(&mut evaluator, decl)))
            };
            for (decl, set) in family.files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
                let is_needed = |member: &Decl| {
                    member.kind == DeclKind::Function && !member.flags.has(Flags::OPTIONAL)
                };
                let needed = set
                    .methods
                    .iter()
                    .filter(|&&(_, method)| is_needed(world.project.decl(method)));
                let names = needed.map(|&(name, _)| name);
                if let Some(rarest) = names.min_by_key(|name| {
                    family.members.get(name).map_or(0, |named| named.methods.len())
                }) {
                    index.entry((family.rules.languages[0], rarest)).or_default().push((decl, set));
                }
            }
        }
        Self(index)
    }
}

impl<'a> FileResolver<'a> {
    pub fn satisfaction(&mut self, decl: DeclRef, symbol: SymbolId, interfaces: &Interfaces<'a>) {
        let project = self.evaluator.project;
        let rules = self.evaluator.rules;
        if project.decl(decl).kind == DeclKind::Interface
            || project.decl(decl).flags.has(Flags::STRUCTURAL)
            || rules.has(Policy::Traits)
            || interfaces.0.is_empty()
        {
            return;
        }
        let own = MethodSet::of(&mut self.evaluator, decl);
        let names = own.methods.chunk_by(|a, b| a.0 == b.0).map(|twins| twins[0].0);
        for (interface, wanted) in
            names.filter_map(|name| interfaces.0.get(&(rules.languages[0], name))).flatten()
        {
            self.evaluator.refuel();
            if !self.satisfies(decl, &own, *interface, wanted) {
                continue;
            }
            let (confidence, reason) = match wanted.is_whole {
                // Where a type can say what it implements, one that does not may fit by chance.
                true if rules.has(Policy::DeclaredInterfaces) => {
                    (Confidence::Possible, "has all its members")
                }
                true => (Confidence::Resolved, "has all its methods"),
                false => (Confidence::Possible, "has all its methods that the repository declares"),
            };
            if let Some(to) = project.symbol_of(*interface) {
                self.relate(symbol, EdgeKind::Implement, to, confidence, reason);
            }
            for &(name, declared) in &wanted.methods {
                for &(_, method) in
                    own.named(name).iter().filter(|&&(_, method)| method != declared)
                {
                    if let Some((from, to)) =
                        project.target_of(method).zip(project.target_of(declared))
                    {
                        self.relate(from, EdgeKind::Override, to, confidence, reason);
                    }
                }
            }
        }
    }

    fn satisfies(
        &mut self,
        decl: DeclRef,
        own: &MethodSet<'a>,
        interface: DeclRef,
        wanted: &MethodSet<'a>,
    ) -> bool {
        let project = self.evaluator.project;
        let mut needed = wanted
            .methods
            .iter()
            .filter(|&&(_, member)| !project.decl(member).flags.has(Flags::OPTIONAL));
        if !needed.clone().all(|&(name, _)| !own.named(name).is_empty()) {
            return false;
        }
        if self.evaluator.rules.has(Policy::ExactSignatures) {
            let is_near = project.folder(interface.file) == project.folder(decl.file);
            let is_public = needed.clone().all(|&(name, _)| name.starts_with(char::is_uppercase));
            return (is_near || is_public && !project.path(interface.file).ends_with("_test.go"))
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
        let [left, right] = [left, right].map(|method| {
            let mut types =
                evaluator.values(method.file, evaluator.project.decl(method).inputs, Space::Value);
            types.push(evaluator.value_of(method));
            types
        });
        left.len() == right.len()
            && left.into_iter().zip(right).all(|(left, right)| evaluator.may_match(left, right))
    }
}
