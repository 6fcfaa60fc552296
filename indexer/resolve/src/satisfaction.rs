//! Finds the interfaces that a type implements without saying so, as in Go.

use almanac_format::graph::{Confidence, EdgeKind, SymbolId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::edges::FileResolver;
use super::value::{Space, Value};
use super::world::World;
use super::{DeclRef, Evaluator};
use crate::facts::DeclKind;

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
        let mut set = Self { methods: Vec::new(), is_whole: true };
        for &ancestor in evaluator.slice(lineage) {
            let Value::Instance(ancestor, _) = ancestor else {
                set.is_whole &= project.decl(decl).kind != DeclKind::Interface;
                continue;
            };
            let owners =
                [ancestor].into_iter().chain(evaluator.world.extensions(ancestor).iter().copied());
            let members = owners
                .flat_map(|owner| project.members(owner))
                .filter(|&member| project.decl(member).kind == DeclKind::Function);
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

/// Each interface, under the rarest of its methods' names.
pub struct Interfaces<'a>(FxHashMap<&'a str, Vec<(DeclRef, MethodSet<'a>)>>);

impl<'a> Interfaces<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for family in world.families().iter().filter(|family| family.rules.structural) {
            let in_file = |&file| {
                let mut evaluator = Evaluator::of(world, family);
                world
                    .decls_of_kind(file, DeclKind::Interface)
                    .map(move |decl| (decl, MethodSet::of(&mut evaluator, decl)))
            };
            for (decl, set) in family.files.par_iter().flat_map_iter(in_file).collect::<Vec<_>>() {
                let names = set.methods.iter().map(|&(name, _)| name);
                if let Some(rarest) =
                    names.min_by_key(|name| family.members.get(name).map_or(0, Vec::len))
                {
                    index.entry(rarest).or_default().push((decl, set));
                }
            }
        }
        Self(index)
    }
}

impl<'a> FileResolver<'a> {
    pub fn satisfaction(&mut self, decl: DeclRef, symbol: SymbolId, interfaces: &Interfaces<'a>) {
        let project = self.evaluator.project;
        if project.decl(decl).kind == DeclKind::Interface {
            return;
        }
        let own = MethodSet::of(&mut self.evaluator, decl);
        let names = own.methods.chunk_by(|a, b| a.0 == b.0).map(|twins| twins[0].0);
        for (interface, wanted) in names.filter_map(|name| interfaces.0.get(name)).flatten() {
            let is_near = project.folder(interface.file) == project.folder(decl.file);
            let has = |&(name, _): &(&str, _)| {
                !own.named(name).is_empty() && (is_near || name.starts_with(char::is_uppercase))
            };
            self.evaluator.refuel();
            if !wanted.methods.iter().all(has)
                || !is_near && project.path(interface.file).ends_with("_test.go")
                || !wanted
                    .methods
                    .iter()
                    .all(|&(name, method)| self.signatures_match(own.named(name)[0].1, method))
            {
                continue;
            }
            let (confidence, reason) = match wanted.is_whole {
                true => (Confidence::Resolved, "has all its methods"),
                false => (Confidence::Possible, "has all its methods that the repository declares"),
            };
            project
                .symbol_of(*interface)
                .into_iter()
                .for_each(|to| self.relate(symbol, EdgeKind::Implement, to, confidence, reason));
            for &(name, declared) in &wanted.methods {
                for &(_, method) in
                    own.named(name).iter().filter(|&&(_, method)| method != declared)
                {
                    if let (Some(from), Some(to)) =
                        (project.symbol_of(method), project.symbol_of(declared))
                    {
                        self.relate(from, EdgeKind::Override, to, confidence, reason);
                    }
                }
            }
        }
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
