//! A file's package and its imports.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Decl, DeclId, DeclKind, Key};

use super::{Lower, string_content};
use crate::preamble::{comment_text, preamble};
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn package(&mut self, node: Node) {
        self.out.setting(Key::Package, node.first().text(), "");
        self.out.set_doc(&comment_text(&preamble(node).comments));
    }

    pub(super) fn import(&mut self, spec: Node) {
        let path = string_content(spec.field("path")).unwrap_or_default();
        let alias = spec.field("name");
        let module = self.out.import(path);
        self.out.import_site(false, Usage::Eager, spec.line(), path, module);
        if alias.is("dot") {
            self.out.declare(DeclKind::Glob, Some(DeclId::ROOT), Decl::GLOB, module);
        } else {
            self.bind(if alias.exists() { alias.text() } else { likely_name(path) }, module);
        }
    }
}

/// The name that a package is imported under by convention.
fn likely_name(path: &str) -> &str {
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|n| n > 1))
    };
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let last = last.strip_prefix("go-").or(last.strip_prefix("go.")).unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}
