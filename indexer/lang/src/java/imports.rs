//! A file's package and its imports, as the scopes around its types.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Key};

use super::Lower;
use crate::preamble::{comment_text, preamble};
use crate::syntax::Node;

/// The parts of a dotted name, without the blanks and annotations that may stand between them.
fn parts(name: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let all = std::iter::once(name).chain(name.descendants());
    all.filter(|part| matches!(part.kind(), "identifier" | "type_identifier"))
}

fn dotted(parts: &[Node]) -> String {
    parts.iter().map(|part| part.text()).collect::<Vec<_>>().join(".")
}

impl Lower<'_> {
    /// A single import hides the package's own types, and those hide what a wildcard brings.
    pub(super) fn header(&mut self, root: Node) {
        let declaration = root.child("package_declaration");
        let path = dotted(&parts(declaration.last()).collect::<Vec<_>>());
        self.out.setting(Key::Package, &path, "");
        self.package = self.out.namespace(&path);
        let global = self.out.import("");
        let qualified = self.out.scope(DeclId::ROOT, &[]);
        let wildcards = self.out.scope(qualified, &[]);
        let own = self.out.import(&path);
        let package = self.out.scope(wildcards, &[own]);
        self.scope = self.out.scope(package, &[]);
        self.out.set_inputs(qualified, &[global]);
        let imports = root.children().filter(|child| child.is("import_declaration"));
        let seen: Vec<_> = imports.filter_map(|import| self.import(import)).collect();
        self.out.set_inputs(wildcards, &seen);
        // Any other file starts with its licence.
        if !root.children().any(|child| child.field("body").exists()) {
            self.out.set_doc(&comment_text(&preamble(declaration).comments));
        }
    }

    /// Returns what a wildcard imports the members of.
    fn import(&mut self, node: Node) -> Option<ExprId> {
        let parts: Vec<_> = parts(node.first()).collect();
        let written = dotted(&parts);
        let is_wildcard = node.has("asterisk");
        let is_static = node.has("static");
        self.has_lombok |= parts.first()?.text() == "lombok";
        let members = usize::from(!is_wildcard) + usize::from(is_static);
        let (package, rest) = split(&parts, members);
        let mut named = self.out.import(&dotted(package));
        let mut source = named;
        for (position, part) in (1..).zip(rest) {
            named = self.out.path(named, part.text());
            self.out.mention(part.line(), part.text(), named, Usage::Import);
            if is_wildcard || !is_static || position < rest.len() {
                source = named;
            }
        }
        // An import loads nothing, so a circle of them does no harm.
        self.out.import_site(false, Usage::Deferred, node.line(), &written, source);
        if !is_wildcard {
            self.out.declare(DeclKind::Link, Some(self.scope), parts.last()?.text(), named);
        }
        is_wildcard.then_some(named)
    }

    /// What a name with dots means, if it starts with a package. Its last name is not mentioned.
    pub(super) fn in_package(&mut self, name: Node) -> Option<ExprId> {
        if !name.text().starts_with(char::is_lowercase) || name.text().contains(['<', '@']) {
            return None;
        }
        let parts: Vec<_> = parts(name).collect();
        let (package, rest) = split(&parts, 1);
        let (last, outer) = rest.split_last()?;
        let mut named = self.out.import(&dotted(package));
        for part in outer {
            named = self.out.path(named, part.text());
            self.out.mention(part.line(), part.text(), named, Usage::Type);
        }
        Some(self.out.path(named, last.text()))
    }
}

/// A package, and the types and members after it, of which there are at least `members`.
fn split<'p, 't>(parts: &'p [Node<'t>], members: usize) -> (&'p [Node<'t>], &'p [Node<'t>]) {
    let lowercase = parts.iter().take_while(|it| !it.text().starts_with(char::is_uppercase));
    parts.split_at(lowercase.count().min(parts.len().saturating_sub(members)))
}
