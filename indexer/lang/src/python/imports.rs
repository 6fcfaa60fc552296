//! Imports, and the exports that `__all__` lists.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Flags, Key};

use super::{Lower, string_content};
use crate::syntax::Node;

const LISTS: [&str; 6] = [
    "list",
    "tuple",
    "expression_list",
    "binary_operator",
    "parenthesized_expression",
    "list_splat",
];

impl Lower<'_> {
    pub(super) fn import(&mut self, node: Node) {
        let from = node.field("module_name").text();
        if node.has("wildcard_import") {
            let module = self.out.import(from);
            let glob = self.out.declare(DeclKind::Glob, Some(DeclId::ROOT), Decl::GLOB, module);
            self.out.decl(glob).flags.set(Flags::PRIVATE, !self.forwards);
            self.out.import_site(self.is_package, self.loading, node.line(), from, module);
        }
        for item in node.fields("name") {
            let path = item.field("name").or(item).text();
            let alias = item.field("alias").text();
            let (bound, value) = if from.is_empty() {
                let module = self.out.import(path);
                self.out.import_site(false, self.loading, item.line(), path, module);
                let top = path.split('.').next().unwrap_or(path);
                if alias.is_empty() { (top, self.out.import(top)) } else { (alias, module) }
            } else {
                let module = self.out.import(from);
                let value = self.out.member(module, path);
                let exported = self.frame.owner.is_some() && (self.is_package || alias == path);
                self.out.import_site(exported, self.loading, node.line(), from, value);
                (
                    if alias.is_empty() { path } else { alias },
                    self.out.mention(item.line(), path, value, Usage::Import),
                )
            };
            if self.frame.owner.is_some() {
                let decl = self.out.declare(DeclKind::Link, self.frame.owner, bound, value);
                self.bind_decl(bound, decl);
            } else {
                self.out.alias(bound, value);
                self.out.bind_text(bound, value);
            }
        }
    }

    /// Lowers code that does not run as the module is imported.
    pub(super) fn deferred<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.loading, Usage::Deferred);
        let result = lower(self);
        self.loading = outer;
        result
    }

    /// What is assigned or added to `__all__`. A part that is computed may hold any public name.
    pub(super) fn list_exports(&mut self, names: Node) {
        match string_content(names) {
            Some(name) => {
                self.out.setting(Key::Export, name, "");
                let free = self.out.free(DeclId::ROOT, name);
                self.out.mention(names.line(), name, free, Usage::Read);
            }
            None if LISTS.contains(&names.kind()) => {
                self.out.setting(Key::Export, "", "");
                names.children().for_each(|part| self.list_exports(part));
            }
            None if names.text() == "__all__" || !names.exists() => {}
            None => self.out.setting(Key::Export, Decl::GLOB, ""),
        }
    }

    /// `__all__.append(...)` and `__all__.extend(...)`.
    pub(super) fn grown_exports(&mut self, function: Node, arguments: Node) {
        if matches!(function.text(), "__all__.append" | "__all__.extend" | "__all__.insert") {
            self.list_exports(arguments.last());
        }
    }
}
