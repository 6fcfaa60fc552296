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
