//! Which indexed definitions an edit has touched, when the index may be older or newer than it.

use almanac_format::graph::SymbolId;

use super::Code;

impl Code<'_> {
    /// Those that do not read as indexed both before and after it, or else the file's own symbol.
    pub(crate) fn edited(&self, path: &str, before: Option<&str>) -> Vec<SymbolId> {
        let Some(graph) = self.graph else { return Vec::new() };
        let Some(file) = graph.file(path) else { return Vec::new() };
        let Some(versions) = self.versions(&graph, file) else { return Vec::new() };
        let indexed = lines(&versions.indexed);
        let before = lines(before.unwrap_or_default()).join("\n");
        let after = lines(&self.on_disk(path).unwrap_or_default()).join("\n");
        let mut touched = Vec::new();
        for symbol in graph.symbols_in(file).skip(1) {
            let start = (graph.symbols.start_line.get(symbol) as usize).saturating_sub(1);
            // The line after it shows whether it has grown.
            let end = indexed.len().min(graph.symbols.end_line.get(symbol) as usize + 1);
            let text = indexed.get(start..end).unwrap_or_default().join("\n") + "\n";
            if !before.contains(&text) || !after.contains(&text) {
                touched.push(symbol);
            }
        }
        if touched.is_empty() {
            touched.extend(graph.file_symbol(file));
        }
        touched
    }
}

/// With a blank one after the last, as most definitions have.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().chain(["", ""]).collect()
}
