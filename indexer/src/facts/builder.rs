//! Collects a file's facts while a language lowers its syntax tree.

use std::hash::BuildHasher;

use almanac_format::graph::{EdgeKind, SymbolKind};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scopes::Scopes;
use super::{
    Decl, DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, Key, List, Name, Request, Routing, RoutingKind, Setting,
    Shape, Site, Symbol, SymbolIndex,
};

pub struct Builder {
    pub(super) facts: FileFacts,
    pub(super) scopes: Scopes,
    /// For each symbol, what tells it from its namesakes.
    pub(super) tags: Vec<Name>,
    /// By the hash of their text; one whose hash is taken has the next free number.
    names: FxHashMap<u64, Name>,
    shared: FxHashMap<Expr, ExprId>,
    referenced: FxHashSet<(SymbolIndex, ExprId)>,
    /// The innermost definition around the code that is being lowered.
    current: SymbolIndex,
    /// While set, mentions are not noted.
    pub muted: bool,
}

/// A call that has been lowered.
pub struct Call<'a> {
    pub expr: ExprId,
    pub callee: ExprId,
    pub arguments: &'a [ExprId],
    pub line: u32,
}

impl Builder {
    pub fn new(path: &str, lines: u32) -> Self {
        let mut builder = Self {
            facts: FileFacts::default(),
            scopes: Scopes::new(),
            tags: Vec::new(),
            names: FxHashMap::default(),
            shared: FxHashMap::default(),
            referenced: FxHashSet::default(),
            current: SymbolIndex::FILE,
            muted: false,
        };
        builder.name("");
        for constant in [Expr::Unknown, Expr::Nothing, Expr::Primitive] {
            builder.expr(constant);
        }
        let file = builder.open(SymbolKind::File, path.rsplit('/').next().unwrap_or(path), "", 1);
        let symbol = builder.symbol(file);
        (symbol.qualified, symbol.end_line) = (Name::EMPTY, lines.max(1));
        let root = builder.declare(DeclKind::Module, None, "", ExprId::UNKNOWN);
        builder.decl(root).symbol = Some(file);
        builder
    }

    pub fn finish(mut self) -> FileFacts {
        self.bind_late_uses();
        self.make_ids_unique();
        let mut facts = self.facts;
        let mut sites = std::mem::take(&mut facts.sites);
        sites.retain(|site| site.kind != EdgeKind::Reference || may_name_a_symbol(&facts, site.expr));
        sites.sort_by_key(|site| (site.from, site.line));
        facts.sites = sites;
        let ids = (0..facts.decls.len() as u32).map(DeclId);
        let mut members: Vec<_> = ids.filter(|&id| facts.decl(id).owner.is_some()).collect();
        members.sort_by_key(|&id| (facts.decl(id).owner, facts.text(facts.decl(id).name)));
        facts.members = members;
        facts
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

    pub fn setting(&mut self, key: Key, name: &str, value: &str) {
        let setting = Setting { key, name: self.name(name), value: self.name(value) };
        self.facts.settings.push(setting);
    }
}

/// Symbols.
impl Builder {
    /// Starts a definition, which owns all sites and definitions until it is closed. `prefix` names the type of a
    /// method that is written outside it.
    pub fn open(&mut self, kind: SymbolKind, name: &str, prefix: &str, line: u32) -> SymbolIndex {
        let parent = self.facts.symbols.get(self.current.index()).copied();
        let outer = parent.filter(|_| kind != SymbolKind::Section).map_or("", |parent| self.text(parent.qualified));
        let qualified = if outer.is_empty() && prefix.is_empty() {
            self.name(name)
        } else {
            let parts: Vec<_> = [outer, prefix, name].into_iter().filter(|part| !part.is_empty()).collect();
            self.name(&parts.join("."))
        };
        let symbol = Symbol {
            parent: self.current,
            kind,
            name: self.name(name),
            qualified,
            line,
            start_line: line,
            signature_end_line: line,
            end_line: line,
            signature: Name::EMPTY,
            doc: Name::EMPTY,
            decorators: Name::EMPTY,
            bases: Name::EMPTY,
            exported: false,
            test: parent.is_some_and(|parent| parent.test),
            dynamic: Name::EMPTY,
            complexity: 0,
            nesting: 0,
            parameters: 0,
            shape: 0,
        };
        self.current = SymbolIndex(self.facts.symbols.len() as u32);
        self.facts.symbols.push(symbol);
        self.tags.push(Name::EMPTY);
        self.current
    }

    pub fn close(&mut self) {
        self.current = self.facts.symbols[self.current.index()].parent;
    }

    pub fn current(&self) -> SymbolIndex {
        self.current
    }

    pub fn symbol(&mut self, index: SymbolIndex) -> &mut Symbol {
        &mut self.facts.symbols[index.index()]
    }

    /// The open definition.
    pub fn enclosing(&mut self) -> &mut Symbol {
        self.symbol(self.current)
    }

    /// Sets the suffix that the open definition's id gets if it has a namesake.
    pub fn tag(&mut self, tag: &str) {
        self.tags[self.current.index()] = self.name(tag);
    }

    /// Says how the open definition is reached without a call. The first reason stays.
    pub fn reached_by(&mut self, reason: &str) {
        if self.enclosing().dynamic == Name::EMPTY {
            self.enclosing().dynamic = self.name(reason);
        }
    }

    /// Documents the open definition, unless `text` is empty.
    pub fn set_doc(&mut self, text: &str) {
        if !text.is_empty() {
            self.enclosing().doc = self.name(text);
        }
    }

    /// Sets the open definition's bases, as written.
    pub fn set_bases(&mut self, bases: &[&str]) {
        let lines: Vec<_> = bases.iter().map(|base| base.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        self.enclosing().bases = self.name(&lines.join("\n"));
    }
}

/// Declarations and expressions.
impl Builder {
    pub fn declare(&mut self, kind: DeclKind, owner: Option<DeclId>, name: &str, value: ExprId) -> DeclId {
        let (name, none) = (self.name(name), List::default());
        let flags = Flags::default();
        self.facts.decls.push(Decl { kind, name, owner, symbol: None, flags, value, inputs: none, generics: none });
        DeclId(self.facts.decls.len() as u32 - 1)
    }

    /// Declares what has neither a name nor an owner, such as a closure or a type parameter.
    pub fn declare_anonymous(&mut self, kind: DeclKind) -> DeclId {
        self.declare(kind, None, "", ExprId::UNKNOWN)
    }

    pub fn declare_variable(&mut self, owner: Option<DeclId>, name: &str, value: ExprId, annotated: bool) -> DeclId {
        let id = self.declare(DeclKind::Variable, owner, name, value);
        self.decl(id).flags.set(Flags::ANNOTATED, annotated);
        id
    }

    /// Declares the open definition.
    pub fn declare_symbol(&mut self, kind: DeclKind, owner: Option<DeclId>) -> DeclId {
        let (id, name) = (self.declare(kind, owner, "", ExprId::UNKNOWN), self.enclosing().name);
        (self.decl(id).name, self.decl(id).symbol) = (name, Some(self.current));
        id
    }

    pub fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    pub fn set_inputs(&mut self, id: DeclId, inputs: &[ExprId]) {
        self.decl(id).inputs = self.list(inputs);
    }

    pub fn add_inputs(&mut self, id: DeclId, more: &[ExprId]) {
        let inputs = [self.facts.list(self.facts.decl(id).inputs), more].concat();
        self.set_inputs(id, &inputs);
    }

    pub fn set_generics(&mut self, id: DeclId, generics: &[ExprId]) {
        self.decl(id).generics = self.list(generics);
    }

    /// Equal expressions share an id, so each is stored and evaluated once.
    pub fn expr(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.facts.exprs;
        *self.shared.entry(expr).or_insert_with(|| {
            exprs.push(expr);
            ExprId(exprs.len() as u32 - 1)
        })
    }

    /// An expression with an id of its own, which may be filled in later.
    pub fn fresh(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        ExprId(self.facts.exprs.len() as u32 - 1)
    }

    pub fn fill(&mut self, id: ExprId, expr: Expr) {
        self.facts.exprs[id.index()] = expr;
    }

    pub fn get(&self, id: ExprId) -> Expr {
        self.facts.expr(id)
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        if items.is_empty() {
            return List::default();
        }
        let start = self.facts.lists.len() as u32;
        self.facts.lists.extend_from_slice(items);
        List { start, len: items.len() as u32 }
    }

    pub fn refer_to(&mut self, decl: DeclId) -> ExprId {
        self.expr(Expr::Decl(decl))
    }

    /// The declaration that a binding stands for, if it stands for one.
    pub fn referent(&self, bound: Option<ExprId>) -> Option<DeclId> {
        if let Expr::Decl(decl) = self.get(bound?) { Some(decl) } else { None }
    }

    pub fn free(&mut self, scope: DeclId, name: &str) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Free(scope, name))
    }

    pub fn member(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.name(name);
        self.expr(Expr::Member(of, name))
    }

    pub fn import(&mut self, specifier: &str) -> ExprId {
        let specifier = self.name(specifier);
        self.expr(Expr::Import(specifier))
    }

    pub fn typed(&mut self, head: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.expr(Expr::Typed(head, arguments))
    }

    /// A value of the type that `decl` declares.
    pub fn instance(&mut self, decl: DeclId) -> ExprId {
        let head = self.expr(Expr::Decl(decl));
        self.typed(head, &[])
    }

    pub fn apply(&mut self, of: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.expr(Expr::Apply(of, arguments))
    }

    pub fn container(&mut self, shape: Shape, items: &[ExprId]) -> ExprId {
        let items = self.list(items);
        self.expr(Expr::Container(shape, items))
    }

    /// The result of a call that has no site of its own.
    pub fn result_of(&mut self, callee: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.fresh(Expr::Call(callee, arguments))
    }

    pub fn intersection(&mut self, parts: &[ExprId]) -> ExprId {
        if let [only] = parts {
            return *only;
        }
        let parts = self.list(parts);
        self.expr(Expr::Intersection(parts))
    }

    pub fn union(&mut self, alternatives: &[ExprId]) -> ExprId {
        /// A table of a thousand rows says no more about its items than its first rows do.
        const MAX_ALTERNATIVES: usize = 12;
        let mut distinct = Vec::new();
        for &alternative in alternatives {
            if alternative != ExprId::NOTHING && distinct.len() < MAX_ALTERNATIVES && !distinct.contains(&alternative) {
                distinct.push(alternative);
            }
        }
        match distinct[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => {
                let distinct = self.list(&distinct);
                self.fresh(Expr::Union(distinct))
            }
        }
    }

    /// A collection that starts with these items.
    pub fn collection(&mut self, shape: Shape, items: &[ExprId]) -> ExprId {
        let item = if items.is_empty() { ExprId::UNKNOWN } else { self.union(items) };
        self.container(shape, &[item])
    }
}

/// Sites.
impl Builder {
    pub fn site(&mut self, kind: EdgeKind, line: u32, name: &str, expr: ExprId) {
        let site = Site { from: self.current, kind, line, name: self.name(name), expr };
        self.facts.sites.push(site);
    }

    /// An import belongs to the file, wherever it stands.
    pub fn import_site(&mut self, exported: bool, line: u32, written: &str, expr: ExprId) {
        let kind = if exported { EdgeKind::ReExport } else { EdgeKind::Import };
        let site = Site { from: SymbolIndex::FILE, kind, line, name: self.name(written), expr };
        self.facts.sites.push(site);
    }

    /// Notes a name that an import statement brings in, and returns `expr`.
    pub fn mention_import(&mut self, line: u32, name: &str, expr: ExprId) -> ExprId {
        let imported = self.fresh(Expr::Imported(expr));
        self.site(EdgeKind::Reference, line, name, imported);
        expr
    }

    /// Notes the first mention of `expr` in the open definition, and returns `expr`.
    pub fn mention(&mut self, line: u32, name: &str, expr: ExprId) -> ExprId {
        if !self.muted && may_name_a_symbol(&self.facts, expr) && self.referenced.insert((self.current, expr)) {
            self.site(EdgeKind::Reference, line, name, expr);
        }
        expr
    }

    /// Adds a [`Routing`] with no method, middleware or assumed framework, and returns it for those to be set.
    pub fn routing(
        &mut self,
        kind: RoutingKind,
        line: u32,
        router: ExprId,
        path: &str,
        target: ExprId,
    ) -> &mut Routing {
        let (from, path, none) = (self.current, self.name(path), Name::EMPTY);
        let routing = Routing { kind, from, line, router, method: none, path, target, middleware: none, assumed: none };
        self.facts.routing.push_mut(routing)
    }

    /// Lets a router that `function` fills and returns be found from the function's callers.
    pub fn returned(&mut self, function: DeclId, value: ExprId) {
        if self.facts.routing.last().is_some_and(|last| last.from == self.current) && !value.is_trivial() {
            let function = self.expr(Expr::Decl(function));
            self.routing(RoutingKind::Mount, 0, function, "", value);
        }
    }

    pub fn request(&mut self, line: u32, client: ExprId, method: &str, url: &str) {
        let (method, url) = (self.name(&method.to_ascii_uppercase()), self.name(url));
        self.facts.requests.push(Request { from: self.current, line, client, method, url });
    }
}

fn may_name_a_symbol(facts: &FileFacts, expr: ExprId) -> bool {
    let is_name = |expr| match expr {
        Expr::Decl(decl) => facts.decl(decl).kind != DeclKind::TypeParameter,
        Expr::Member(of, _) | Expr::Path(of, _) => of != ExprId::UNKNOWN && of != ExprId::PRIMITIVE,
        other => {
            matches!(other, Expr::Free(..) | Expr::Either(..) | Expr::Import(_) | Expr::Imported(_) | Expr::Same(_))
        }
    };
    match facts.expr(expr) {
        Expr::Same(bound) => is_name(facts.expr(bound)),
        other => is_name(other),
    }
}
