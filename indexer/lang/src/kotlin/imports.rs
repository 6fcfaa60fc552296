//! A file's package and its imports, as the scopes around its declarations.

use almanac_format::graph::Usage;
use almanac_format::paths::{file_name, split_extension};
use almanac_resolve::facts::{DeclId, DeclKind, ExprId, Key};

use super::annotations::jvm_name;
use super::{Kind, Lower, Owner, Shaped, standard};
use crate::syntax::Node;
use crate::templates::pascal_case;

fn dotted<'t>(names: impl Iterator<Item = &'t str>) -> String {
    names.collect::<Vec<_>>().join(".")
}

impl<'t> Lower<'_, 't> {
    /// A single import hides the package's own names, and those hide what a wildcard brings.
    pub(super) fn header(&mut self, path: &str, root: Node<'t>) -> Owner<'t> {
        let name = dotted(root.the(Kind::Package).children().map(Shaped::name));
        self.out.setting(Key::Package, &name, "");
        let namespace = self.out.namespace(&name);
        let global = self.out.import("");
        let qualified = self.out.scope(self.place.scope, &[global]);
        let wildcards = self.out.scope(qualified, &[]);
        let own = self.out.import(&name);
        let package = self.out.scope(wildcards, &[own]);
        self.place.scope = self.out.scope(package, &[]);
        self.place.types = self.place.scope;
        let seen: Vec<_> =
            root.all(Kind::Import).filter_map(|it| self.import(it, (&name, package))).collect();
        self.out.set_inputs(wildcards, &seen);

        // Java sees the file's functions and properties as the members of a class.
        if root.children().any(|it| matches!(it.shape(), Kind::Function | Kind::Property)) {
            let usual = format!("{}Kt", pascal_case(split_extension(file_name(path)).0));
            let class = jvm_name(root).unwrap_or(&usual);
            self.out.declare(DeclKind::Link, Some(namespace), class, own);
        }
        Owner { private: package, is_exported: true, ..Owner::plain(namespace, root) }
    }

    /// Returns what a wildcard imports the members of. `own` is the file's package, with the scope
    /// that has its private names too.
    fn import(&mut self, node: Node<'t>, own: (&str, DeclId)) -> Option<ExprId> {
        let parts: Vec<_> = node.all(Kind::Name).collect();
        let is_wildcard = node.the(Kind::Star).exists();
        let lowercase = parts.iter().take_while(|it| !it.name().starts_with(char::is_uppercase));
        let most = parts.len().checked_sub(usize::from(!is_wildcard))?;
        let (package, rest) = parts.split_at(lowercase.count().min(most));
        let package = dotted(package.iter().map(|it| it.name()));
        let mut named = self.out.import(&package);
        for (position, part) in rest.iter().enumerate() {
            named = match position == 0 && package == own.0 && rest.len() > 1 {
                true => self.out.free(own.1, part.name()),
                false => self.out.path(named, part.name()),
            };
            self.out.mention(part.line(), part.name(), named, Usage::Import);
        }
        let written = dotted(parts.iter().map(|it| it.name()));
        // An import loads nothing, so a circle of them does no harm.
        self.out.import_site(false, Usage::Deferred, node.line(), &written, named);
        let name = node.the(Kind::Label).or(*parts.last()?).name();
        let is_kotlins = ["kotlin", "kotlinx"].contains(&parts[0].name());
        let is_built_in = is_kotlins && standard::has(name);
        if !is_wildcard && !is_built_in {
            self.out.declare(DeclKind::Link, Some(self.place.scope), name, named);
        }
        is_wildcard.then_some(named)
    }
}
