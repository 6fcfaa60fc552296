//! `use` trees, `extern crate` and `mod`.

use almanac_format::graph::Usage;

use super::Lower;
use super::attributes::{attributes, is_for_another_system};
use crate::syntax::Node;
use almanac_resolve::facts::{Decl, DeclKind, ExprId, Flags};

/// What all the leaves of one `use` share.
#[derive(Clone, Copy)]
struct Use {
    is_public: bool,
    is_fallback: bool,
}

impl Lower<'_> {
    /// `use`, `extern crate`, or a `mod` whose body is another file.
    pub(super) fn import(&mut self, node: Node) {
        let shared = Use {
            is_public: node.has("visibility_modifier"),
            is_fallback: is_for_another_system(node),
        };
        if node.is("use_declaration") {
            return self.use_tree(node.field("argument"), None, "", shared);
        }
        let name = node.field("name").text();
        let explicit = attributes(node).find(|attribute| attribute.first().text() == "path");
        let specifier = match explicit {
            _ if name == "self" => "crate".to_owned(),
            _ if !node.is("mod_item") => format!("::{name}"),
            Some(attribute) => {
                format!("path {}{}", self.folder, attribute.field("value").text().trim_matches('"'))
            }
            None => format!("mod {}{}", self.folder, name.trim_start_matches("r#")),
        };
        let module = self.out.import(&specifier);
        self.out.import_site(shared.is_public, Usage::Eager, node.line(), name, module);
        self.link(
            DeclKind::Link,
            node.field("alias").or(node.field("name")).text(),
            module,
            shared,
        );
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
        self.out.import_site(shared.is_public, Usage::Eager, node.line(), module, value);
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
