//! Declares in each file what it names of the standard library, from `standard.kt`.
//!
//! Most of that library is extensions with lambdas, which compete with the repository's own. As
//! declarations without a symbol, they are picked and typed as those are.

use std::sync::LazyLock;

use almanac_resolve::facts::{DeclId, DeclKind, ExprId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{GRAMMAR, Kind, Lower, Shaped};
use crate::syntax::{Node, Tree};

static TREE: LazyLock<Option<Tree>> =
    LazyLock::new(|| GRAMMAR.parse(include_str!("standard.kt"), 1));

static BY_NAME: LazyLock<FxHashMap<&str, Vec<Node>>> = LazyLock::new(|| {
    let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for node in TREE.iter().flat_map(|tree| tree.root().children()) {
        node.name().split(' ').for_each(|name| table.entry(name).or_default().push(node));
    }
    table
});

pub(super) fn has(name: &str) -> bool {
    BY_NAME.contains_key(name)
}

/// The names of the library that a file has.
#[derive(Default)]
pub(super) struct Needs {
    all: FxHashSet<&'static str>,
    undeclared: Vec<&'static str>,
}

impl Needs {
    pub(super) fn note(&mut self, name: &str) {
        if let Some((&name, _)) = BY_NAME.get_key_value(name)
            && self.all.insert(name)
        {
            self.undeclared.push(name);
        }
    }
}

impl Lower<'_, '_> {
    /// `scope` is the outermost of the file.
    pub(super) fn declare_standard(&mut self, scope: DeclId) {
        self.place.types = scope;
        self.notes_uses = false;
        while let Some(name) = self.needs.undeclared.pop() {
            for &node in &BY_NAME[name] {
                let kind = match node.shape() {
                    Kind::Alias => DeclKind::TypeAlias,
                    Kind::Property => DeclKind::Variable,
                    _ => DeclKind::Function,
                };
                let decl = self.out.declare(kind, Some(scope), name, ExprId::PRIMITIVE);
                if kind == DeclKind::TypeAlias {
                    self.aliased(node, decl);
                } else if let Some(result) = self.within(|this| this.signature(node, decl).result) {
                    self.out.decl(decl).value = result;
                }
            }
        }
    }
}

#[test]
fn the_signatures_are_sound() {
    assert_eq!(TREE.as_ref().unwrap().problem(), None);
    assert!(BY_NAME["map"].len() > 1);
}
