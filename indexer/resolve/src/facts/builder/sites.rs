//! Notes calls and imports.

use almanac_format::graph::{EdgeKind, Usage};

use super::Builder;
use crate::facts::{ExprId, Site, SymbolIndex};

impl Builder {
    pub fn site(&mut self, kind: EdgeKind, line: u32, name: &str, expr: ExprId) {
        let site = Site {
            from: self.current,
            kind,
            usage: Usage::Unstated,
            line,
            name: self.name(name),
            expr,
        };
        self.facts.sites.push(site);
    }

    /// A call that no name spells, as an operator's. It has an edge only if it runs a definition.
    pub fn implied_call(&mut self, line: u32, name: &str, call: ExprId) {
        self.site(EdgeKind::Call, line, name, call);
        self.facts.sites.last_mut().into_iter().for_each(|site| site.usage = Usage::Value);
    }

    /// An import belongs to the file, wherever it stands.
    pub fn import_site(
        &mut self,
        exported: bool,
        usage: Usage,
        line: u32,
        written: &str,
        expr: ExprId,
    ) {
        let kind = if exported { EdgeKind::ReExport } else { EdgeKind::Import };
        let site =
            Site { from: SymbolIndex::FILE, kind, usage, line, name: self.name(written), expr };
        self.facts.sites.push(site);
    }
}
