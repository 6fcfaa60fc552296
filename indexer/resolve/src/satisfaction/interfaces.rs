//! Narrows the structural interfaces down to those that a type might fit, so that many interfaces
//! and many types do not cost their product.

use std::collections::BTreeMap;

use almanac_format::graph::Language;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::methods::{MethodSet, signature};
use crate::facts::{Decl, DeclKind, FileFacts, Flags};
use crate::policy::Policy;
use crate::reads::{self, Read};
use crate::value::Value;
use crate::world::{Family, World};
use crate::{DeclRef, Evaluator, Project};

/// Up to this many interfaces that need one name are simply all tried, and all linked.
const CROWD: usize = 16;
/// Types nest no deeper than this in what people write.
const MAX_DEPTH: usize = 8;

pub(super) struct Interface<'a> {
    pub decl: DeclRef,
    pub wanted: MethodSet<'a>,
}

#[derive(Default)]
pub struct Interfaces<'a> {
    /// Under the family of languages, and the rarest name of a method that each needs.
    by_name: FxHashMap<(Language, &'a str), Candidates<'a>>,
    /// Of a crowd that ask for the very same, the first stands for these others.
    alike: FxHashMap<DeclRef, Vec<Interface<'a>>>,
    /// What it was made from.
    reads: FxHashSet<Read>,
}

#[derive(Default)]
struct Candidates<'a> {
    anywhere: Vec<Interface<'a>>,
    /// Those that a type fits only if it lies in the folder, or its method names a type that does.
    by_folder: FxHashMap<&'a str, Vec<Interface<'a>>>,
}

/// The name and the folder under which an interface is listed, or the one that stands for it.
type Place<'a> = (Option<(Language, &'a str)>, Option<&'a str>, Option<DeclRef>);

/// A piece of what an interface asks for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Demand<'a> {
    Method {
        name: &'a str,
        is_optional: bool,
        is_function: bool,
        types: usize,
    },
    /// A method of an embedded interface.
    Promoted(DeclRef),
    Declared(DeclRef, u32),
    Container(u8, u32),
    External(&'a str),
    Nothing,
    Anything,
    /// A choice of types, which is not looked into.
    Own(DeclRef),
}

impl<'a> Interfaces<'a> {
    pub fn new(world: &'a World<'a>) -> Self {
        let mut interfaces = Self::default();
        for family in world.families() {
            let structural = |file| world.project.facts(file).flagged(Flags::STRUCTURAL);
            let in_file = |file| {
                let mut evaluator = Evaluator::of(world, family);
                let decls = structural(file).map(|decl| DeclRef { file, decl });
                let of = |decl| Interface { decl, wanted: MethodSet::of(&mut evaluator, decl) };
                Vec::from_iter(decls.map(of))
            };
            let files = family.files.par_iter().filter(|&&file| structural(file).next().is_some());
            let (found, reads): (Vec<_>, Vec<_>) =
                files.map(|&file| reads::record(|| in_file(file))).unzip();
            let all = found.into_iter().flatten();
            let ((), more) = reads::record(|| interfaces.add(world, family, all));
            interfaces.reads.extend(reads.into_iter().flatten().chain(more));
        }
        interfaces
    }

    /// Whether it is as it would be made now.
    pub fn outlasts(
        &self,
        stale: &FxHashSet<Read>,
        mut edited: impl Iterator<Item = &'a FileFacts>,
    ) -> bool {
        self.reads.is_disjoint(stale)
            && edited.all(|facts| facts.flagged(Flags::STRUCTURAL).next().is_none())
    }

    /// With its names from the project, so that it can outlive the world.
    pub fn detached<'p>(self, project: &Project<'p>) -> Interfaces<'p> {
        let detach = |all: Vec<Interface>| {
            Vec::from_iter(all.into_iter().map(|Interface { decl, wanted }| {
                let methods =
                    wanted.methods.iter().map(|&(_, it)| (project.name(it), it)).collect();
                Interface { decl, wanted: MethodSet { methods, is_whole: wanted.is_whole } }
            }))
        };
        let Self { by_name, alike, reads } = self;
        let by_name = by_name.into_iter().map(|((language, name), candidates)| {
            let Candidates { anywhere, by_folder } = candidates;
            let any = anywhere.iter().chain(by_folder.values().flatten()).next();
            let name = project.name(any.expect("a name has an interface").wanted.named(name)[0].1);
            let by_folder = by_folder.into_iter().map(|(folder, all)| {
                (project.existing_folder(folder).expect("it is a file's folder"), detach(all))
            });
            let by_folder = by_folder.collect();
            ((language, name), Candidates { anywhere: detach(anywhere), by_folder })
        });
        let alike = alike.into_iter().map(|(first, others)| (first, detach(others)));
        Interfaces { by_name: by_name.collect(), alike: alike.collect(), reads }
    }

    fn add(
        &mut self,
        world: &'a World<'a>,
        family: &'a Family<'a>,
        found: impl Iterator<Item = Interface<'a>>,
    ) {
        let is_needed =
            |member: &Decl| member.kind == DeclKind::Function && !member.flags.has(Flags::OPTIONAL);
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for interface in found {
            let methods = interface.wanted.methods.iter();
            let needed = methods.filter(|&&(_, method)| is_needed(world.project.decl(method)));
            if let Some(rarest) = needed
                .map(|&(name, _)| name)
                .min_by_key(|name| family.members.get(name).map_or(0, |named| named.methods.len()))
            {
                by_name.entry(rarest).or_default().push(interface);
            }
        }
        for (name, all) in by_name {
            let candidates = match all.len() > CROWD {
                true => self.thin_out(&mut Evaluator::of(world, family), name, all),
                false => Candidates { anywhere: all, ..Candidates::default() },
            };
            self.by_name.insert((family.rules.languages[0], name), candidates);
        }
    }

    /// All that it holds: where each interface is listed, its methods, and whether those are all.
    pub fn layout(
        &self,
    ) -> impl Iterator<Item = (Place<'a>, DeclRef, &[(&'a str, DeclRef)], bool)> {
        let Self { by_name, alike, reads: _ } = self;
        let listed = by_name.iter().flat_map(|(&key, Candidates { anywhere, by_folder })| {
            let placed =
                by_folder.iter().map(move |(&folder, all)| ((Some(key), Some(folder), None), all));
            placed.chain([((Some(key), None, None), anywhere)])
        });
        let lists =
            listed.chain(alike.iter().map(|(&first, all)| ((None, None, Some(first)), all)));
        lists.flat_map(|(place, all)| {
            all.iter().map(move |it| (place, it.decl, &it.wanted.methods[..], it.wanted.is_whole))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// The interfaces that this one stands for.
    pub(super) fn alike(&self, interface: DeclRef) -> &[Interface<'a>] {
        self.alike.get(&interface).map_or(&[], Vec::as_slice)
    }

    /// Those that a type might fit by its `method`.
    pub(super) fn candidates(
        &self,
        evaluator: &mut Evaluator<'a>,
        owner: DeclRef,
        (name, method): (&'a str, DeclRef),
    ) -> Vec<&Interface<'a>> {
        let Some(candidates) = self.by_name.get(&(evaluator.rules.languages[0], name)) else {
            return Vec::new();
        };
        let mut folders = Vec::new();
        if !candidates.by_folder.is_empty() {
            folders.push(evaluator.project.folder(owner.file));
            folders.extend(folders_named(evaluator, method));
            folders.sort_unstable();
            folders.dedup();
        }
        let placed = folders.iter().filter_map(|folder| candidates.by_folder.get(folder));
        candidates.anywhere.iter().chain(placed.flatten()).collect()
    }

    fn thin_out(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        name: &str,
        crowd: Vec<Interface<'a>>,
    ) -> Candidates<'a> {
        let project = evaluator.project;
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for interface in crowd {
            let is_test = project.symbol_of(interface.decl).is_some_and(|it| project.is_test(it));
            let home = home(evaluator, &interface, name);
            let key = (home, is_test, interface.wanted.is_whole, demands(evaluator, &interface));
            groups.entry(key).or_default().push(interface);
        }
        let mut candidates = Candidates::default();
        for ((home, ..), mut group) in groups {
            if group.len() > CROWD {
                self.alike.insert(group[0].decl, group.split_off(1));
            }
            match home {
                Some(folder) => candidates.by_folder.entry(folder).or_default().extend(group),
                None => candidates.anywhere.extend(group),
            }
        }
        candidates
    }
}

impl Interface<'_> {
    /// Whether no type of another folder can fit it, in a language of exact signatures.
    pub fn is_private(&self, evaluator: &Evaluator) -> bool {
        evaluator.project.path(self.decl.file).ends_with("_test.go")
            || !self.wanted.methods.iter().all(|(name, _)| name.starts_with(char::is_uppercase))
    }
}

/// The key in [`Candidates::by_folder`], if it has one.
fn home<'a>(evaluator: &mut Evaluator<'a>, interface: &Interface, name: &str) -> Option<&'a str> {
    if !evaluator.rules.has(Policy::ExactSignatures) {
        return None;
    }
    if interface.is_private(evaluator) {
        return Some(evaluator.project.folder(interface.decl.file));
    }
    folders_named(evaluator, interface.wanted.named(name).first()?.1).next()
}

/// Those of the repository's types in a method's signature.
fn folders_named<'a>(
    evaluator: &mut Evaluator<'a>,
    method: DeclRef,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let project = evaluator.project;
    let mut types = Vec::new();
    evaluator.refuel();
    for value in signature(evaluator, method) {
        describe(evaluator, method, value, MAX_DEPTH, &mut types);
    }
    types.into_iter().filter_map(move |demand| match demand {
        Demand::Declared(decl, _) => Some(project.folder(decl.file)),
        _ => None,
    })
}

fn demands<'a>(evaluator: &mut Evaluator<'a>, interface: &Interface<'a>) -> Vec<Demand<'a>> {
    let mut demands = Vec::new();
    for &(name, method) in &interface.wanted.methods {
        let member = evaluator.project.decl(method);
        if (method.file, member.owner) != (interface.decl.file, Some(interface.decl.decl)) {
            demands.push(Demand::Promoted(method));
            continue;
        }
        evaluator.refuel();
        let types = signature(evaluator, method);
        demands.push(Demand::Method {
            name,
            is_optional: member.flags.has(Flags::OPTIONAL),
            is_function: member.kind == DeclKind::Function,
            types: types.len(),
        });
        types.into_iter().for_each(|it| describe(evaluator, method, it, MAX_DEPTH, &mut demands));
    }
    demands
}

fn describe<'a>(
    evaluator: &Evaluator<'a>,
    method: DeclRef,
    value: Value<'a>,
    depth: usize,
    out: &mut Vec<Demand<'a>>,
) {
    let (demand, inner) = match value {
        _ if depth == 0 => (Demand::Own(method), None),
        Value::Instance(decl, inner) | Value::Type(decl, inner) => {
            (Demand::Declared(decl, inner.len), Some(inner))
        }
        Value::Container(shape, inner) => (Demand::Container(shape as u8, inner.len), Some(inner)),
        Value::External { name, .. } => (Demand::External(name), None),
        Value::Union(_) | Value::Intersection(_) => (Demand::Own(method), None),
        Value::Nothing => (Demand::Nothing, None),
        _ => (Demand::Anything, None),
    };
    out.push(demand);
    for &item in inner.map_or(&[][..], |inner| evaluator.slice(inner)) {
        describe(evaluator, method, item, depth - 1, out);
    }
}
