//! Kotlin. It is one family with Java, whose `rules` hold for both.

mod annotations;
mod calls;
mod casts;
mod classes;
mod control;
mod expressions;
mod functions;
mod imports;
mod lambdas;
mod operators;
mod parser;
mod properties;
mod standard;
mod types;

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{Builder, DeclId, ExprId, ScopeKind};
use parser::{GRAMMAR, Kind, Shaped};
use rustc_hash::FxHashMap;

use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::symbol::Definition;
use super::syntax::Node;

pub(crate) fn extract(out: &mut Builder, path: &str, text: &str) {
    recovery::parse(out, &GRAMMAR, text, |out, root| {
        let standard = out.scope(DeclId::ROOT, &[]);
        let mut lower = Lower {
            out,
            place: Place {
                scope: standard,
                types: standard,
                class: None,
                result: ExprId::UNKNOWN,
                has_narrowed_members: false,
            },
            receivers: Vec::new(),
            generics: Vec::new(),
            tests: FxHashMap::default(),
            needs: standard::Needs::default(),
            keeps_strings: false,
            notes_uses: true,
        };
        let file = lower.header(path, root);
        for node in root.children() {
            match node.shape() {
                Kind::Package | Kind::Import => {}
                _ if lower.declaration(node, &file) => {}
                _ => _ = lower.expression(node),
            }
        }
        lower.declare_standard(standard);
    });
}

struct Lower<'b, 't> {
    out: &'b mut Builder,
    place: Place,
    /// What `this@label` means for each label, the innermost last.
    receivers: Vec<(&'t str, ExprId)>,
    /// The type parameters around the code, the innermost last.
    generics: Vec<(&'t str, ExprId)>,
    /// For each `is`, the tested value as that type.
    tests: FxHashMap<Node<'t>, ExprId>,
    needs: standard::Needs,
    /// Whether a framework may read the text of any string here.
    keeps_strings: bool,
    /// Not so in the standard library's signatures, which are no part of the file.
    notes_uses: bool,
}

/// Where the code that is being lowered stands.
#[derive(Clone, Copy)]
struct Place {
    /// Where a name that no local has is looked up from.
    scope: DeclId,
    /// The same for types, which no receiver of a function brings.
    types: DeclId,
    class: Option<DeclId>,
    /// The declared result of the function.
    result: ExprId,
    /// Whether a test has narrowed something like `a.b`.
    has_narrowed_members: bool,
}

/// What a declaration belongs to: the file, a type or a block.
#[derive(Clone, Copy)]
struct Owner<'t> {
    decl: DeclId,
    /// Has the private ones instead.
    private: DeclId,
    /// The type as it is written; absent for the others.
    class: Node<'t>,
    /// What stands for it in the ids of its members, if it is no symbol itself.
    prefix: &'t str,
    is_exported: bool,
    /// Whether it is in an `expect` class or in an `actual` one.
    is_expected: bool,
    is_actual: bool,
    /// The scope of a type's nested types, which do not see its instance.
    nested: DeclId,
}

impl<'t> Owner<'t> {
    fn plain(decl: DeclId, near: Node<'t>) -> Self {
        Self {
            decl,
            private: decl,
            class: near.absent(),
            prefix: "",
            is_exported: false,
            is_expected: false,
            is_actual: false,
            nested: decl,
        }
    }

    fn of(&self, declaration: Node) -> DeclId {
        if declaration.has_modifier("private") { self.private } else { self.decl }
    }

    /// Whether code can name its class, as it cannot name that of an `object :` expression.
    fn is_named(&self) -> bool {
        !self.class.name().is_empty() || self.class.has_modifier("companion")
    }

    fn exports(&self, declaration: Node) -> bool {
        self.is_exported && !["private", "internal"].iter().any(|it| declaration.has_modifier(it))
    }

    fn definition(&self, kind: SymbolKind, node: Node<'t>) -> Definition<'t> {
        let is_body = |part: &Node| {
            matches!(part.shape(), Kind::Body | Kind::Block | Kind::Accessor | Kind::Call)
                || matches!(part.shape(), Kind::Value | Kind::Delegate)
                    && (node.shape() == Kind::Function || part.text().contains('\n'))
        };
        Definition {
            name: node.name(),
            prefix: self.prefix,
            body: node.children().find(is_body).unwrap_or(node.absent()),
            exported: self.exports(node),
            ..Definition::named(kind, node.the(Kind::Name), node)
        }
    }

    /// Whether a declaration is one platform's form of what common code expects.
    fn fulfils(&self, declaration: Node) -> bool {
        self.is_actual || declaration.has_modifier("actual")
    }
}

impl<'t> Lower<'_, 't> {
    /// Lowers code whose names, receivers and narrowed types end with it.
    fn within<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let place = self.place;
        let receivers = self.receivers.len();
        let generics = self.generics.len();
        self.out.enter(ScopeKind::Block);
        let result = lower(self);
        self.out.leave();
        self.place = place;
        self.receivers.truncate(receivers);
        self.generics.truncate(generics);
        result
    }

    /// Lets the members of a value go without a qualifier.
    fn see(&mut self, value: ExprId) {
        self.place.scope = self.out.scope(self.place.scope, &[value]);
    }

    /// Returns whether `node` is a declaration.
    fn declaration(&mut self, node: Node<'t>, owner: &Owner<'t>) -> bool {
        match node.shape() {
            Kind::Class => _ = self.class(node, owner),
            Kind::Function => self.function(node, owner),
            Kind::Property => self.property(node, owner, &[]),
            Kind::Alias => self.alias(node, owner),
            _ => return false,
        }
        true
    }
}

fn flow(node: Node) -> Flow {
    match node.shape() {
        Kind::If => flow_of_if(node),
        Kind::For | Kind::While => Flow::Branch,
        Kind::When => Flow::Nest,
        Kind::Arm | Kind::Catch => Flow::Fork,
        Kind::Token if matches!(node.text(), "&&" | "||" | "?:") => Flow::Fork,
        Kind::Body => Flow::Apart,
        Kind::Function if !node.name().is_empty() => Flow::Apart,
        Kind::String | Kind::Number | Kind::Character => Flow::Literal,
        _ => Flow::Plain,
    }
}
