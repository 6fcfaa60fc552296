//! Finds the test that a context's label names.
//!
//! pytest-cov writes `tests/test_a.py::Class::test_b[1]|run`, coverage.py `test_a.Class.test_b`,
//! and LCOV whatever it was told, such as a test's file or function.

use almanac_format::graph::{GraphRows, SymbolId, SymbolKind};
use almanac_format::paths::{ends_with_parts, file_name};
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

pub(super) struct Tests<'a> {
    graph: &'a GraphRows<'a>,
    /// A file's name is that of its own symbol.
    by_name: FxHashMap<&'a str, Vec<SymbolId>>,
}

impl<'a> Tests<'a> {
    pub(super) fn of(graph: &'a GraphRows<'a>) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (at, symbol) in graph.symbols.iter().enumerate().filter(|(_, symbol)| symbol.test) {
            by_name.entry(symbol.name).or_default().push(SymbolId::at(at));
        }
        Self { graph, by_name }
    }

    /// A static context, a test's name and its phase are joined by `|`.
    pub(super) fn named_by(&self, label: &str) -> Option<SymbolId> {
        let label = label.replace('\\', "/");
        let mut parts = label.split('|').map(|part| part.split('[').next().unwrap_or_default());
        parts.find_map(|part| match part.split_once("::") {
            // A test that its class inherits is in no file of that name.
            Some((path, names)) => {
                self.in_file(path, &names.replace("::", ".")).or_else(|| self.file(path))
            }
            None => self.file(part).or_else(|| self.dotted(part)),
        })
    }

    fn file(&self, path: &str) -> Option<SymbolId> {
        self.only(file_name(path), |ours, _, kind| kind == SymbolKind::File && overlap(ours, path))
    }

    fn in_file(&self, path: &str, names: &str) -> Option<SymbolId> {
        self.only(last_name(names), |ours, qualified, _| qualified == names && overlap(ours, path))
    }

    fn dotted(&self, label: &str) -> Option<SymbolId> {
        let wanted = label.replace('.', "/");
        self.only(last_name(label), |path, qualified, kind| {
            let module = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
            kind.is_callable()
                && ends_with_parts(&format!("{module}/{}", qualified.replace('.', "/")), &wanted)
        })
    }

    fn only(&self, name: &str, fits: impl Fn(&str, &str, SymbolKind) -> bool) -> Option<SymbolId> {
        let mut found = self.by_name.get(name)?.iter().copied().filter(|id| {
            let symbol = &self.graph.symbols[id.index()];
            fits(self.graph.files[symbol.file.index()].path, symbol.qualified, symbol.kind)
        });
        found.next().filter(|_| found.next().is_none())
    }
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or_default()
}

fn overlap(one: &str, other: &str) -> bool {
    ends_with_parts(one, other) || ends_with_parts(other, one)
}
