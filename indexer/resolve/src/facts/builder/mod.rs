//! Collects a file's facts while a language lowers its syntax tree.

mod expressions;
mod namespaces;
mod parts;
mod passing;
mod references;
mod scopes;
mod sites;
mod symbols;
mod unique_ids;
mod wiring;

use std::hash::BuildHasher;

use almanac_format::graph::{Aside, SymbolKind};
use almanac_format::paths::file_name;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
pub use scopes::ScopeKind;
use scopes::Scopes;
pub use wiring::MAX_LISTED_STRINGS;

use super::{
    DeclId, DeclKind, Expr, ExprId, FileFacts, Key, Name, Setting, StoredAside, SymbolIndex,
};

pub struct Builder {
    facts: FileFacts,
    scopes: Scopes,
    /// For each symbol, what tells it from its namesakes.
    tags: Vec<Name>,
    /// By the hash of their text; one whose hash is taken has the next free number.
    names: FxHashMap<u64, Name>,
    shared: FxHashMap<Expr, ExprId>,
    /// The positions of the sites that are lone names, and so may be locals.
    lone_names: Vec<usize>,
    /// The bindings that are other names for what they are bound to, as imports are.
    aliases: FxHashSet<(Name, ExprId)>,
    /// The overloads that wait for their implementation.
    signatures: Vec<DeclId>,
    /// Where the last aside ends.
    aside_end: usize,
    /// The innermost definition around the code that is being lowered.
    current: SymbolIndex,
    /// The latest definition with a call that may change a router.
    routes_in: Option<SymbolIndex>,
    /// Each function with each value that it returns.
    returns: Vec<(DeclId, ExprId)>,
}

impl Builder {
    pub fn new(path: &str, lines: u32) -> Self {
        let mut builder = Self {
            facts: FileFacts::default(),
            scopes: Scopes::new(),
            tags: Vec::new(),
            names: FxHashMap::default(),
            shared: FxHashMap::default(),
            lone_names: Vec::new(),
            aliases: FxHashSet::default(),
            signatures: Vec::new(),
            aside_end: 0,
            current: SymbolIndex::FILE,
            routes_in: None,
            returns: Vec::new(),
        };
        builder.name("");
        for constant in [Expr::Unknown, Expr::Nothing, Expr::Primitive] {
            builder.expr(constant);
        }
        let file = builder.open(SymbolKind::File, file_name(path), "", 1);
        let symbol = builder.symbol(file);
        (symbol.qualified, symbol.end_line) = (Name::EMPTY, lines.max(1));
        let root = builder.declare(DeclKind::Module, None, "", ExprId::UNKNOWN);
        builder.decl(root).symbol = Some(file);
        builder
    }

    pub fn finish(mut self) -> FileFacts {
        self.bind_late_uses();
        self.drop_uses_of_locals();
        self.keep_returns();
        let facts = &mut self.facts;
        facts.decorations.sort_by_key(|decoration| (decoration.subject, decoration.line));
        facts.named_arguments.sort_by_key(|argument| argument.call);
        facts.sites.sort_by_key(|site| (site.from, site.line));
        let ids = (0..facts.decls.len() as u32).map(DeclId);
        let mut members: Vec<_> = ids.filter(|&id| facts.decl(id).owner.is_some()).collect();
        members.sort_by_key(|&id| (facts.decl(id).owner, facts.text(facts.decl(id).name)));
        facts.members = members;
        self.sort_passing();
        self.merge_parts();
        self.make_ids_unique();
        self.facts
    }

    pub fn name(&mut self, text: &str) -> Name {
        let mut key = FxBuildHasher.hash_one(text);
        while let Some(&known) = self.names.get(&key) {
            if self.facts.text(known) == text {
                return known;
            }
            key = key.wrapping_add(1);
        }
        let name = Name(self.facts.text_ends.len() as u32);
        self.facts.text.push_str(text);
        self.facts.text_ends.push(self.facts.text.len() as u32);
        self.names.insert(key, name);
        name
    }

    pub fn text(&self, name: Name) -> &str {
        self.facts.text(name)
    }

    /// Keeps the first problem that is reported.
    pub fn report(&mut self, problem: &str) {
        if self.facts.problem == Name::EMPTY {
            self.facts.problem = self.name(problem);
        }
    }

    /// Asides are added in source order.
    pub fn aside(&mut self, Aside { bytes, is_comment }: Aside) {
        if let Some(gap) = bytes.start.checked_sub(self.aside_end).filter(|_| !bytes.is_empty()) {
            self.facts.asides.push(StoredAside {
                gap: gap as u32,
                length: bytes.len() as u32,
                is_comment,
            });
            self.aside_end = bytes.end;
        }
    }

    pub fn setting(&mut self, key: Key, name: &str, value: &str) {
        let setting = Setting { key, name: self.name(name), value: self.name(value) };
        self.facts.settings.push(setting);
    }
}
