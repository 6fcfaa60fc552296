//! What a repository offers to others: the modules that they can import, and what each name in
//! those stands for.

use std::ops::Range;

use super::{Graph, SymbolId};
use crate::table::Id;
use crate::{id, table};

id! {
    /// Exports are sorted by module, then by name.
    pub struct ExportId
}

table! {
    /// A name as another repository writes it, and its definition, past all re-exports.
    pub struct ExportRow<'a> in ExportTable[ExportId] as "exports" {
        /// The specifier that imports it. A Rust module's is its crate's name and its path, joined
        /// by dots.
        module: &'a str,
        /// Empty for the module itself. After [`ExportRow::REST`], the specifier of a module that has
        /// the names that are not listed.
        name: &'a str,
        symbol: SymbolId,
        /// The type of a function's result or of a variable's value, if the repository defines
        /// that.
        value_type: Option<SymbolId>,
    }
}

impl ExportRow<'_> {
    pub const REST: char = '*';
}

/// Ends a circle of modules that take each other's names.
const MAX_FORWARDS: usize = 32;

impl<'a> Graph<'a> {
    /// Each module that others can import, with its own symbol.
    pub fn modules(&self) -> impl Iterator<Item = (&'a str, SymbolId)> + use<'a> {
        let exports = self.exports;
        exports
            .name
            .rows_with_cell(0)
            .map(move |id| (exports.module.get(id), exports.symbol.get(id)))
    }

    pub(super) fn exports_of(&self, module: &str) -> Range<usize> {
        let modules = self.exports.module;
        modules.partition_point(|it| it < module)..modules.partition_point(|it| it <= module)
    }

    pub fn export(&self, module: &str, name: &str) -> Option<ExportRow<'a>> {
        let rows = |module| self.exports_of(module).map(ExportId::at);
        let names = self.exports.name;
        let rest =
            |&module: &_| rows(module).find_map(|id| names.get(id).strip_prefix(ExportRow::REST));
        let modules = std::iter::successors(Some(module), rest).take(MAX_FORWARDS);
        let id = modules.flat_map(rows).find(|&id| names.get(id) == name)?;
        Some(self.exports.row(id))
    }
}
