//! What an edit makes stale besides the file itself.
//!
//! Whoever is led to a declaration reads its file. But the tables that lead there also answer that
//! there is none, or how many there are. So a declaration that comes, goes or changes its kind makes
//! stale whatever may have asked for its name.

use almanac_format::graph::{FileId, Level, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::Stale;
use super::mentions::Mentions;
use crate::Project;
use crate::facts::{Decl, DeclKind, FileFacts, Flags, Symbol};
use crate::reads::Read;

/// To search all files for more names than this takes about as long as to resolve them.
const MAX_SOUGHT_NAMES: usize = 64;

/// All that a table may know of a declaration without evaluating anything.
#[derive(PartialEq, Eq, Hash)]
struct Entry<'a> {
    /// It, and then its owners.
    path: Vec<(DeclKind, &'a str)>,
    flags: Flags,
    generics: usize,
    symbols: [Option<Definition<'a>>; 2],
}

#[derive(PartialEq, Eq, Hash)]
struct Definition<'a> {
    name: &'a str,
    kind: SymbolKind,
    exported: bool,
    test: bool,
}

/// Who may notice that a declaration has come or gone.
enum Audience {
    /// Only those who read its file.
    Nobody,
    /// Those who asked for the members of that name.
    Members,
    /// Also those who had that name in hand, which they can only have from a file that they read.
    Name,
    Everybody,
}

/// `edits` has the facts that each edited file had before.
pub(super) fn stale(
    project: &Project,
    mentions: &Mentions,
    edits: &[(FileId, &FileFacts)],
) -> Stale {
    let mut reads = FxHashSet::default();
    let mut names = FxHashSet::default();
    for &(file, before) in edits {
        let now = project.facts(file);
        reads.insert(Read::File(file));
        if !settings(before).eq(settings(now)) {
            return Stale::Everything;
        }
        for entry in unmatched(entries(before), entries(now)) {
            let name = entry.path[0].1;
            match entry.audience() {
                Audience::Nobody => continue,
                Audience::Members => {}
                Audience::Name => names.extend(Some(name).filter(|name| !name.is_empty())),
                Audience::Everybody => return Stale::Everything,
            }
            reads.insert(Read::members(name));
        }
        if project.language(file).level() == Level::Outline {
            names.extend(unmatched(guessable(before), guessable(now)).map(|it| it.0.name));
        }
    }
    if names.len() > MAX_SOUGHT_NAMES {
        return Stale::Everything;
    }
    if !names.is_empty() {
        reads.extend(mentions.of(project, &names).into_iter().map(Read::File));
    }
    Stale::Only(reads)
}

impl Entry<'_> {
    fn audience(&self) -> Audience {
        use DeclKind::*;
        let owner = self.path.get(1).map(|&(kind, _)| kind);
        match (self.path[0].0, owner) {
            _ if self.flags.has(Flags::GLOBAL) || self.flags.has(Flags::PARTIAL) => {
                Audience::Everybody
            }
            (
                Block | Type | Interface | Extension | Function | Variable | Link | TypeAlias
                | TypeParameter,
                owner,
            ) => match owner {
                _ if self.flags.has(Flags::EXTENDS) => Audience::Name,
                None => Audience::Nobody,
                Some(Block | Type | Interface | Extension | Function) => Audience::Members,
                Some(_) => Audience::Name,
            },
            _ => Audience::Everybody,
        }
    }
}

fn entries(facts: &FileFacts) -> impl Iterator<Item = Entry<'_>> {
    let owner = |decl: &&Decl| decl.owner.map(|owner| facts.decl(owner));
    let is_seen = |decl: &&Decl| !(decl.flags.has(Flags::EXTENDS) && facts.repeats_library(decl));
    facts.decls.iter().filter(is_seen).map(move |decl| Entry {
        path: std::iter::successors(Some(decl), owner)
            .map(|it| (it.kind, facts.text(it.name)))
            .collect(),
        flags: decl.flags,
        generics: facts.list(decl.generics).len(),
        symbols: [
            decl.symbol.map(|it| definition(facts, &facts.symbols[it.index()])),
            decl.part.map(|it| definition(facts, &facts.parts[it.index()])),
        ],
    })
}

fn definition<'a>(facts: &'a FileFacts, symbol: &Symbol) -> Definition<'a> {
    let &Symbol { name, kind, exported, test, .. } = symbol;
    Definition { name: facts.text(name), kind, exported, test }
}

/// What a guess by name goes by.
fn guessable(facts: &FileFacts) -> impl Iterator<Item = (Definition<'_>, [&str; 2], u32)> {
    facts.symbols.iter().map(|symbol| {
        let texts = [symbol.qualified, symbol.signature].map(|text| facts.text(text));
        (definition(facts, symbol), texts, symbol.parameters)
    })
}

fn settings(facts: &FileFacts) -> impl Iterator<Item = (crate::facts::Key, &str, &str)> {
    facts.settings.iter().map(|it| (it.key, facts.text(it.name), facts.text(it.value)))
}

/// The items that one side has more often than the other.
fn unmatched<T: Eq + std::hash::Hash>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    let mut surplus: FxHashMap<T, isize> = FxHashMap::default();
    for (item, weight) in left.map(|item| (item, 1)).chain(right.map(|item| (item, -1))) {
        *surplus.entry(item).or_default() += weight;
    }
    surplus.into_iter().filter(|&(_, surplus)| surplus != 0).map(|(item, _)| item)
}
