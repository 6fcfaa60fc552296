//! The members of all types of one family of languages, by name.

use almanac_format::graph::{FileId, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Decl, DeclId, DeclKind, FileFacts, Flags};
use crate::policy::Policy;
use crate::reads::Read;
use crate::{DeclRef, Project, Rules};

#[derive(Default)]
pub struct MemberIndex(FxHashMap<Box<str>, Members>);

/// The members that share a name, in the order of their files.
#[derive(Default)]
pub struct Members {
    pub methods: Vec<SymbolId>,
    /// Fields, properties and the like.
    pub others: Vec<SymbolId>,
    /// How many there are, with those that have no symbol.
    all: u32,
    of_modules: u32,
    extensions: u32,
}

impl Members {
    /// Whether a module has one, which only a value of unknown type could be.
    pub fn is_exported(&self) -> bool {
        self.of_modules > 0
    }

    pub fn has_extension(&self) -> bool {
        self.extensions > 0
    }
}

impl MemberIndex {
    pub fn new(project: &Project, rules: &Rules, files: &[FileId]) -> Self {
        let mut index = Self::default();
        files.iter().for_each(|&file| index.add(project, rules, file));
        index
    }

    pub fn get(&self, name: &str) -> Option<&Members> {
        Read::members(name).note();
        self.0.get(name)
    }

    /// A name that was put together, as the index has it.
    pub fn known(&self, name: &str) -> Option<&str> {
        Read::members(name).note();
        self.0.get_key_value(name).map(|(name, _)| &**name)
    }

    pub fn contains_key(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Takes in an edit of a file that had the facts `before`. No other file's ids have changed.
    pub fn replace(&mut self, project: &Project, rules: &Rules, file: FileId, before: &FileFacts) {
        if !rules.languages.contains(&project.language(file)) {
            return;
        }
        let mut names = FxHashSet::default();
        for (_, decl) in members_in(before, rules) {
            let named = self.0.get_mut(before.text(decl.name)).expect("it was added");
            named.all -= 1;
            named.extensions -= u32::from(decl.flags.has(Flags::EXTENDS));
            named.of_modules -= u32::from(decl.owner == Some(DeclId::ROOT));
            names.insert(before.text(decl.name));
        }
        let now = project.facts(file);
        names.extend(members_in(now, rules).map(|(_, decl)| now.text(decl.name)));
        let cut = |list: &mut Vec<SymbolId>| {
            let later = list.split_off(list.partition_point(|&it| project.file_of(it) <= file));
            list.truncate(list.partition_point(|&it| project.file_of(it) < file));
            later
        };
        let later = names.into_iter().filter_map(|name| {
            self.0.get_mut(name).map(|it| (name, cut(&mut it.methods), cut(&mut it.others)))
        });
        let later: Vec<_> = later.collect();
        self.add(project, rules, file);
        for (name, methods, others) in later {
            match self.0.get_mut(name).filter(|named| named.all > 0) {
                Some(named) => {
                    named.methods.extend(methods);
                    named.others.extend(others);
                }
                None => _ = self.0.remove(name),
            }
        }
    }

    fn add(&mut self, project: &Project, rules: &Rules, file: FileId) {
        let facts = project.facts(file);
        for (id, decl) in members_in(facts, rules) {
            let named = self.0.entry(facts.text(decl.name).into()).or_default();
            let is_method = decl
                .symbol
                .is_some_and(|symbol| facts.symbols[symbol.index()].kind == SymbolKind::Method);
            let symbol = project.target_of(DeclRef { file, decl: id });
            named.all += 1;
            named.extensions += u32::from(decl.flags.has(Flags::EXTENDS));
            match decl.owner {
                Some(DeclId::ROOT) => named.of_modules += 1,
                _ if is_method || decl.flags.has(Flags::EXTENDS) => named.methods.extend(symbol),
                _ => named.others.extend(symbol.filter(|it| named.others.last() != Some(it))),
            }
        }
    }
}

fn members_in<'f>(facts: &'f FileFacts, rules: &Rules) -> impl Iterator<Item = (DeclId, &'f Decl)> {
    // In a static language, a value is never a module.
    let is_member = move |owner| match facts.decl(owner).kind {
        DeclKind::Namespace => false,
        DeclKind::Block => !rules.has(Policy::Namespaces),
        _ => owner != DeclId::ROOT || !rules.has(Policy::ClosedTypes),
    };
    let decls = (0..).map(DeclId).zip(&facts.decls);
    decls.filter(move |(_, decl)| {
        decl.owner.is_some_and(is_member)
            || decl.flags.has(Flags::EXTENDS) && !facts.repeats_library(decl)
    })
}
