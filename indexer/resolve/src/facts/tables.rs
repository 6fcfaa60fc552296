//! The tables of one file.

use std::sync::OnceLock;

use almanac_format::graph::{Aside, EdgeKind, SymbolKind, Usage};

use super::glance::Glance;
use super::ids::{DeclId, ExprId, List, Name, SymbolIndex};
use super::ir::{Decl, DeclKind, Expr};
use super::passing::Passing;
use super::wire::{record, tags};

#[derive(Clone, Debug, Default)]
pub struct FileFacts {
    /// Why the definitions may be incomplete.
    pub problem: Name,
    pub symbols: Vec<Symbol>,
    /// Sorted by parent, then by line.
    pub parts: Vec<Symbol>,
    pub decls: Vec<Decl>,
    /// Sorted by symbol, then by line.
    pub sites: Vec<Site>,
    pub settings: Vec<Setting>,
    /// Sorted by subject, then from the top.
    pub decorations: Vec<Decoration>,
    /// Sorted by call.
    pub(super) named_arguments: Vec<NamedArgument>,
    pub(super) asides: Vec<StoredAside>,
    pub(super) exprs: Vec<Expr>,
    pub(super) passing: Passing,
    pub(super) lists: Vec<ExprId>,
    /// The declarations that have an owner, sorted by it, then by name.
    pub(super) members: Vec<DeclId>,
    /// All strings, one after another.
    pub(super) text: String,
    pub(super) text_ends: Vec<u32>,
    pub(super) glance: OnceLock<Glance>,
}

record! {
    /// The file-local form of [`almanac_format::graph::SymbolRow`], which documents the fields.
    pub struct Symbol {
        /// The file is its own parent.
        parent: SymbolIndex,
        kind: SymbolKind,
        name: Name,
        qualified: Name,
        line: u32,
        start_line: u32,
        signature_end_line: u32,
        end_line: u32,
        signature: Name,
        doc: Name,
        decorators: Name,
        bases: Name,
        exported: bool,
        test: bool,
        dynamic: Name,
        complexity: u32,
        nesting: u32,
        parameters: u32,
        shape: u32,
    }
}

record! {
    /// A use of a name, from which resolution makes edges.
    pub struct Site {
        from: SymbolIndex,
        /// A call, a reference, an import, a re-export, or the override that storing a value may
        /// be.
        kind: EdgeKind,
        usage: Usage,
        line: u32,
        name: Name,
        /// For a call, the [`Expr::Call`]; for an override, a tuple of the member and the value.
        expr: ExprId,
    }
}

record! {
    /// An [`Aside`], by how far it starts from the end of the one before.
    pub struct StoredAside {
        gap: u32,
        length: u32,
        is_comment: bool,
    }
}

tags! {
    /// What a [`Setting`] says. Paths are relative to the file's folder.
    pub enum Key {
        /// `name` is the package, module or crate that the file declares.
        Package,
        /// `value` is a folder below which modules are found, or that is the module `name`.
        SourceRoot,
        /// The command or plug-in `name` runs `value`.
        EntryPoint,
        /// Others who import the package's `name` get `value`'s first line, if the conditions on
        /// its other lines hold.
        Export,
        /// Inside the package, an import of `name` means `value`.
        Alias,
        /// `value` is a file whose settings apply where this one is silent.
        Extends,
        /// `name` is the package `value` of a registry.
        Dependency,
        /// `name` is the package in the folder `value`.
        LocalDependency,
        /// `name` is the package `value` of the workspace.
        SharedDependency,
        /// Whoever depends on `name` here or in the workspace gets the folder `value`.
        Redirection,
        /// `value` is a pattern of a workspace's folders, or a project that this one refers to.
        Member,
        /// A compiler's or a framework's option.
        Option,
        /// The files that match the pattern `value` have the role `name`.
        Role,
        /// The file is a template, whose names are those of the language `name`.
        Embeds,
        /// `value` lists the systems on which the file is compiled, a letter for each; in capitals
        /// if that takes a tag.
        Platforms,
        /// The file sets the variable `name` of the environment to `value`.
        Environment,
        /// The source file whose path ends as `name` does has its headers in the folders on
        /// `value`'s lines, which are relative to its own.
        Search,
        /// The macro `name` makes the name `value`, in which `{0}` is its first argument.
        Pastes,
        /// The macro `name` makes the call `value`: a name and its arguments, with commas between.
        /// Each argument is as in `Pastes`, or empty if it is no name.
        Forwards,
    }
}

record! {
    /// A statement about how modules are found, mostly from a manifest.
    pub struct Setting {
        key: Key,
        name: Name,
        value: Name,
    }
}

record! {
    /// A decorator or an attribute as a call, also without arguments. With no `subject`, it is an
    /// element of markup as a call with the object of its attributes.
    pub struct Decoration {
        from: SymbolIndex,
        subject: Option<DeclId>,
        line: u32,
        call: ExprId,
    }
}

record! {
    /// An argument by a name that some framework reads.
    pub struct NamedArgument {
        call: ExprId,
        name: Name,
        value: ExprId,
    }
}

impl FileFacts {
    /// A copy without what only resolution reads, which is two thirds.
    #[must_use]
    pub fn outline(&self) -> Self {
        Self {
            problem: self.problem,
            symbols: self.symbols.clone(),
            parts: self.parts.clone(),
            asides: self.asides.clone(),
            text: self.text.clone(),
            text_ends: self.text_ends.clone(),
            ..Self::default()
        }
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.text[self.span(name)]
    }

    #[inline]
    fn span(&self, name: Name) -> std::ops::Range<usize> {
        let start = name.index().checked_sub(1).map_or(0, |before| self.text_ends[before]);
        start as usize..self.text_ends[name.index()] as usize
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.index()]
    }

    pub fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.range()]
    }

    pub fn decl(&self, id: DeclId) -> &Decl {
        &self.decls[id.index()]
    }

    /// Whether a declaration only repeats a library's signature, for this file alone.
    pub fn repeats_library(&self, decl: &Decl) -> bool {
        matches!(decl.kind, DeclKind::Function | DeclKind::Variable)
            && decl.symbol.is_none()
            && decl.owner.is_some_and(|owner| self.decl(owner).kind == DeclKind::Block)
    }

    /// What `owner` declares, by name.
    pub fn members(&self, owner: DeclId) -> &[DeclId] {
        let rest =
            &self.members[self.members.partition_point(|&id| self.decl(id).owner < Some(owner))..];
        &rest[..rest.partition_point(|&id| self.decl(id).owner == Some(owner))]
    }

    /// What `owner` declares under `name`, in source order.
    pub fn members_named(&self, owner: DeclId, name: &str) -> &[DeclId] {
        let order = |&id: &DeclId| {
            let decl = self.decl(id);
            decl.owner
                .cmp(&Some(owner))
                .then_with(|| self.text.as_bytes()[self.span(decl.name)].cmp(name.as_bytes()))
        };
        let rest = &self.members[self.members.partition_point(|id| order(id).is_lt())..];
        // Nearly always there is one at most.
        let few = rest.iter().take(2).take_while(|id| order(id).is_eq()).count();
        &rest[..if few < 2 { few } else { rest.partition_point(|id| order(id).is_eq()) }]
    }

    pub fn named_argument(&self, call: ExprId, name: &str) -> Option<ExprId> {
        let all = &self.named_arguments;
        let of_call = all[all.partition_point(|it| it.call < call)..].iter();
        of_call
            .take_while(|it| it.call == call)
            .find(|it| self.text(it.name) == name)
            .map(|it| it.value)
    }

    pub fn parameters(&self, function: DeclId) -> impl Iterator<Item = &str> {
        self.text(self.decl(function).parameters).split_terminator(' ')
    }

    pub fn asides(&self) -> impl ExactSizeIterator<Item = Aside> {
        let mut end = 0;
        self.asides.iter().map(move |stored| {
            let start = end + stored.gap as usize;
            end = start + stored.length as usize;
            Aside { bytes: start..end, is_comment: stored.is_comment }
        })
    }

    /// The name and value of each setting with this key.
    pub fn settings(&self, key: Key) -> impl Iterator<Item = (&str, &str)> {
        let settings = self.settings.iter().filter(move |setting| setting.key == key);
        settings.map(|setting| (self.text(setting.name), self.text(setting.value)))
    }

    /// The package, module or crate that the file declares.
    pub fn package(&self) -> Option<&str> {
        self.settings(Key::Package).next().map(|(name, _)| name)
    }
}
