//! `use` trees, `extern crate` and `mod`.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclKind, ExprId, Flags};

use super::Lower;
use super::attributes::{attributes, is_for_another_system, is_only_for_tests, module_path};
use crate::syntax::Node;

/// What all the leaves of one `use` share.
#[derive(Clone, Copy)]
struct Use {
    is_public: bool,
    is_fallback: bool,
    /// What only tests import is not loaded with the product.
    usage: Usage,
}

impl Lower<'_> {
    /// `use`, `extern crate`, or a `mod` whose body is another file.
    pub(super) fn import(&mut self, node: Node) {
        let shared = Use {
            is_public: node.has("visibility_modifier"),
            is_fallback: is_for_another_system(node),
            usage: if self.out.enclosing().test || is_only_for_tests(node) {
                Usage::Deferred
            } else {
                Usage::Eager
            },
        };
        if node.is("use_declaration") {
            return self.use_tree(node.field("argument"), None, "", shared);
        }
        let name = node.field("name").text();
        let bound = node.field("alias").or(node.field("name")).text();
        let usual = match name {
            "self" => "crate".to_owned(),
            _ if !node.is("mod_item") => format!("::{name}"),
            _ => format!("mod {}{}", self.folder, name.trim_start_matches("r#")),
        };
        let paths = attributes(node).filter_map(|attribute| {
            let (path, is_elsewhere) = module_path(attribute)?;
            Some((format!("path {}{path}", self.folder), is_elsewhere))
        });
        let mut specifiers: Vec<_> = paths.collect();
        // Where no `cfg_attr` holds on Linux, the module is in its usual place there, if anywhere.
        if specifiers.iter().all(|&(_, is_elsewhere)| is_elsewhere) {
            specifiers.push((usual, false));
        }
        for (specifier, is_elsewhere) in specifiers {
            let module = self.out.import(&specifier);
            self.out.import_site(shared.is_public, shared.usage, node.line(), name, module);
            let is_fallback = shared.is_fallback || is_elsewhere;
            self.link(DeclKind::Link, bound, module, Use { is_fallback, ..shared });
        }
    }

    fn link(&mut self, kind: DeclKind, name: &str, value: ExprId, shared: Use) {
        let decl = self.out.declare(kind, Some(self.scope), name, value);
        self.out.decl(decl).flags.set(Flags::PRIVATE, !shared.is_public);
        self.out.decl(decl).flags.set(Flags::FALLBACK, shared.is_fallback);
    }

    /// `base` is what the tree's paths continue, and `written` is how that is written.
    fn use_tree(&mut self, node: Node, base: Option<ExprId>, written: &str, shared: Use) {
        let path = match node.kind() {
            "scoped_use_list" | "use_as_clause" => node.field("path"),
            "use_wildcard" => node.first(),
            "use_list" => node.absent(),
            _ => node,
        };
        let mut value = base;
        let mut written = written.to_owned();
        for segment in path.text().split("::").map(str::trim).filter(|segment| !segment.is_empty())
        {
            value = Some(match value {
                Some(value) if segment == "self" => value,
                Some(value) => self.segment(value, segment),
                None if path.text().starts_with("::") => self.out.import(&format!("::{segment}")),
                None => self.first_segment(segment),
            });
            if segment.starts_with(char::is_uppercase)
                && (node != path && !node.is("use_as_clause") || !path.text().ends_with(segment))
            {
                self.out.mention(path.line(), segment, value.unwrap_or_default(), Usage::Import);
            }
            if segment != "self" || written.is_empty() {
                written.extend([if written.is_empty() { "" } else { "::" }, segment]);
            }
        }
        if node.kind().ends_with("use_list") {
            let list = node.field("list").or(node);
            return list
                .children()
                .for_each(|branch| self.use_tree(branch, value, &written, shared));
        }
        let value = value.unwrap_or_default();
        let last = written.rsplit("::").next().unwrap_or_default();
        let is_module =
            node.is("use_wildcard") || path.text() == "self" || last.len() == written.len();
        let module = if is_module {
            &*written
        } else {
            written.rsplit_once("::").map_or("", |(module, _)| module)
        };
        self.out.import_site(shared.is_public, shared.usage, node.line(), module, value);
        if !node.is("use_wildcard") {
            self.out.mention(path.end_line(), last, value, Usage::Import);
        }
        match node.kind() {
            "use_wildcard" => self.link(DeclKind::Glob, Decl::GLOB, value, shared),
            "use_as_clause" => self.link(DeclKind::Link, node.field("alias").text(), value, shared),
            _ => self.link(DeclKind::Link, last, value, shared),
        }
    }
}
