//! Compares what a file declares before and after a change.

use almanac_format::graph::{Language, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::input_types;
use super::{Casualty, Fate};
use crate::facts::{Decl, DeclId, DeclKind, FileFacts, Symbol};

/// One changed file. It has no facts on a side on which it does not exist.
pub struct Edit<'a> {
    pub path: &'a str,
    pub language: Language,
    pub before: Option<&'a FileFacts>,
    pub after: Option<&'a FileFacts>,
}

/// Everything that a file declares under one qualified name.
#[derive(Default)]
pub(super) struct Declared<'a> {
    pub name: &'a str,
    pub decls: Vec<DeclId>,
    pub symbol: Option<&'a Symbol>,
}

/// By qualified name, without the suffix that tells namesakes apart.
type Declarations<'a> = FxHashMap<String, Declared<'a>>;

pub(super) struct Compared<'a> {
    pub edit: Edit<'a>,
    pub before: Declarations<'a>,
    pub after: Declarations<'a>,
    has_namespace: bool,
}

pub struct Edits<'a> {
    files: FxHashMap<&'a str, Compared<'a>>,
    names: FxHashSet<&'a str>,
    cuts_imports: bool,
}

impl<'a> Edits<'a> {
    pub fn new(edits: impl IntoIterator<Item = Edit<'a>>) -> Self {
        let mut files = FxHashMap::default();
        let mut names = FxHashSet::default();
        let mut cuts_imports = false;
        for edit in edits {
            let before = edit.before.map(declarations).unwrap_or_default();
            let after = edit.after.map(declarations).unwrap_or_default();
            let has_namespace = edit.before.is_some_and(has_namespace);
            let file = Compared { edit, before, after, has_namespace };
            names.extend(file.names());
            cuts_imports |= file.cuts_imports();
            files.insert(file.edit.path, file);
        }
        Self { files, names, cuts_imports }
    }

    /// Whether they took nothing away, and so no other file need be looked at.
    pub fn are_harmless(&self) -> bool {
        self.names.is_empty() && !self.cuts_imports
    }

    /// Of all that is gone, or takes other arguments.
    pub(super) fn names(&self) -> FxHashSet<&'a str> {
        self.names.clone()
    }

    /// Of the lost definitions that a decorator may have offered to others.
    pub(super) fn decorated_names(&self) -> FxHashSet<&'a str> {
        let mut names = FxHashSet::default();
        for file in self.files() {
            let lost = file.before.iter().filter(|(qualified, _)| file.has_lost(qualified));
            let is_decorated =
                |it: &&Declared| it.symbol.is_some_and(|it| !it.decorators.is_empty());
            names.extend(lost.map(|(_, declared)| declared).filter(is_decorated).map(|it| it.name));
        }
        names
    }

    /// Whether an import of any name may have lost its way.
    pub(super) fn cuts_imports(&self) -> bool {
        self.cuts_imports
    }

    pub(super) fn of(&self, path: &str) -> Option<&Compared<'a>> {
        self.files.get(path)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Compared<'a>> {
        self.files.values()
    }

    /// `None` unless the file had this and has it no more.
    pub(super) fn casualty(&self, path: &str, qualified: &str) -> Option<Casualty> {
        let file = self.of(path).filter(|file| file.has_lost(qualified))?;
        let gainers = self.files().filter(|other| other.has_gained(qualified));
        let moved = || gainers.map(|it| it.edit.path).min().map(|to| Fate::Moved(to.to_owned()));
        let fate = file.new_name(qualified).map(Fate::Renamed).or_else(moved);
        let fate = fate.unwrap_or(Fate::Removed);
        Some(Casualty { path: path.to_owned(), qualified: qualified.to_owned(), fate })
    }
}

impl<'a> Compared<'a> {
    /// An import that takes the place of a definition has not kept it, though it may keep its uses
    /// sound. Nor has a field or a module of a function's name.
    pub(super) fn has_lost(&self, qualified: &str) -> bool {
        let Some(old) = self.before.get(qualified) else { return false };
        let is_callable = |it: &Declared| it.symbol.is_some_and(|it| it.kind.is_callable());
        self.after.get(qualified).is_none_or(|new| {
            old.symbol.is_some() && new.symbol.is_none() || is_callable(old) && !is_callable(new)
        })
    }

    fn has_gained(&self, qualified: &str) -> bool {
        let defines =
            |side: &Declarations| side.get(qualified).is_some_and(|it| it.symbol.is_some());
        defines(&self.after) && !defines(&self.before)
    }

    fn names(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (qualified, old) in &self.before {
            let is_changed = self.has_lost(qualified)
                || self.after.get(qualified).is_some_and(|new| !self.are_alike(old, new));
            if is_changed {
                names.push(old.name);
                let spelled =
                    |&decl| self.edit.before.map(|facts| facts.text(facts.decl(decl).name));
                names.extend(old.decls.iter().filter_map(spelled));
                // A constructor is called by its type's name.
                let owner = qualified.rsplit_once('.').filter(|_| !self.has_lost(qualified));
                names.extend(owner.and_then(|(owner, _)| Some(self.before.get(owner)?.name)));
            }
        }
        // A class's first constructor takes the place of the one that it had without saying so.
        for (qualified, new) in self.after.iter().filter(|(key, _)| self.has_gained(key)) {
            let owner = qualified.rsplit_once('.').and_then(|(owner, _)| self.before.get(owner));
            if owner.is_some_and(|owner| owner.name == new.name) {
                names.extend([new.name, Decl::CONSTRUCTOR]);
            }
        }
        names
    }

    /// Whether they have as many exports and signatures, which take the same arguments.
    fn are_alike(&self, old: &Declared, new: &Declared) -> bool {
        let forms = |facts: Option<&'a FileFacts>, declared: &Declared| {
            Vec::from_iter(declared.decls.iter().filter_map(|&decl| match facts?.decl(decl).kind {
                DeclKind::Function => Some(Some(facts?.formals(decl))),
                DeclKind::Link => Some(None),
                _ => None,
            }))
        };
        // Types count where they pick among overloads, as in the languages that have namespaces.
        let types = |facts: Option<&'a FileFacts>, declared: &Declared| {
            let facts = facts.filter(|_| self.has_namespace)?;
            let functions =
                declared.decls.iter().filter(|&&it| facts.decl(it).kind == DeclKind::Function);
            Some(Vec::from_iter(functions.map(|&decl| input_types(facts, decl))))
        };
        forms(self.edit.before, old) == forms(self.edit.after, new)
            && types(self.edit.before, old) == types(self.edit.after, new)
    }

    fn cuts_imports(&self) -> bool {
        let globs = |facts: &FileFacts| {
            facts.decls.iter().filter(|decl| decl.kind == DeclKind::Glob).count()
        };
        self.edit.after.map(globs) < self.edit.before.map(globs)
    }

    /// The new definition beside a lost one that differs from it in little but the name.
    fn new_name(&self, qualified: &str) -> Option<String> {
        let (old_facts, new_facts) = self.edit.before.zip(self.edit.after)?;
        let Declared { name, symbol, .. } = self.before.get(qualified)?;
        let old = (*symbol)?;
        let owner = qualified.strip_suffix(name)?;
        let span = |symbol: &Symbol| symbol.end_line.saturating_sub(symbol.line);
        let heirs = self.after.iter().filter_map(|(key, declared)| {
            let new = declared.symbol.filter(|new| new.kind == old.kind)?;
            (key.strip_suffix(declared.name) == Some(owner) && self.has_gained(key))
                .then_some(())?;
            let has_signature = new_facts.text(new.signature).replace(declared.name, "")
                == old_facts.text(old.signature).replace(name, "")
                || new_facts.text(new.signature).replacen(declared.name, name, 1)
                    == old_facts.text(old.signature);
            let has_body = new.shape == old.shape && (old.shape != 0 || span(new) == span(old));
            let distance = new.line.abs_diff(old.line);
            (has_signature && (has_body || distance == 0) || has_body && old.shape != 0)
                .then_some((!has_body, !has_signature, distance, key))
        });
        heirs.min().map(|(.., key)| key.clone())
    }
}

fn has_namespace(facts: &FileFacts) -> bool {
    facts.decls.iter().any(|decl| decl.kind == DeclKind::Namespace)
}

fn declarations(facts: &FileFacts) -> Declarations<'_> {
    let mut all = Declarations::default();
    let symbols = facts.symbols.iter().chain(&facts.parts);
    for symbol in symbols.filter(|symbol| symbol.kind != SymbolKind::File) {
        let declared = all.entry(plain(facts, symbol).to_owned()).or_default();
        declared.name = facts.text(symbol.name);
        declared.symbol = declared.symbol.filter(|it| it.kind.is_callable()).or(Some(symbol));
    }
    let has_namespace = has_namespace(facts);
    for id in (1..facts.decls.len() as u32).map(DeclId) {
        let decl = facts.decl(id);
        // Where there are namespaces, a scope without a symbol owns a file's imports.
        let is_import = decl.kind == DeclKind::Link && has_namespace;
        let key =
            qualified(facts, id).or_else(|| is_import.then(|| facts.text(decl.name).to_owned()));
        if let Some(qualified) = key.filter(|_| decl.kind != DeclKind::Glob) {
            let declared = all.entry(qualified).or_default();
            if declared.symbol.is_none() {
                declared.name = facts.text(decl.name);
            }
            declared.decls.push(id);
        }
    }
    all
}

/// Without the suffix that tells namesakes apart. A private name of JavaScript's starts with the
/// same sign.
pub(super) fn plain<'a>(facts: &'a FileFacts, symbol: &Symbol) -> &'a str {
    let qualified = facts.text(symbol.qualified);
    let suffix = qualified.rsplit_once('#');
    let is_suffixed = |(before, _): &(&str, &str)| before.ends_with(facts.text(symbol.name));
    suffix.filter(is_suffixed).filter(|(before, _)| !before.is_empty()).map_or(qualified, |it| it.0)
}

pub(super) fn symbol_of(facts: &FileFacts, decl: DeclId) -> Option<&Symbol> {
    let decl = facts.decl(decl);
    let part = || facts.parts.get(decl.part?.index());
    decl.symbol.map(|symbol| &facts.symbols[symbol.index()]).or_else(part)
}

/// Empty for the file; `None` for what nothing outside its own code can name.
pub(super) fn qualified(facts: &FileFacts, id: DeclId) -> Option<String> {
    if let Some(symbol) = symbol_of(facts, id) {
        return Some(plain(facts, symbol).to_owned());
    }
    let decl = facts.decl(id);
    let owner = symbol_of(facts, decl.owner?)?;
    Some(joined(plain(facts, owner), facts.text(decl.name)))
}

pub(super) fn joined(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}
