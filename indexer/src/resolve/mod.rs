//! The global pass that turns every file's facts into the graph.

use almanac_format::graph::{FileId, FileRow, GraphRows, SymbolKind, SymbolRow};
use almanac_format::manifest::Resolution;

use crate::facts::FileFacts;

/// One file of the repository.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Its `problem` is filled in from the facts.
    pub row: FileRow<'a>,
    /// `None` for a file that was skipped.
    pub facts: Option<&'a FileFacts>,
}

/// The graph of a repository.
pub struct Linked<'a> {
    files: Vec<Input<'a>>,
    pub calls: Resolution,
    pub imports: Resolution,
}

/// `files` are sorted by path.
pub fn link<'a>(files: &[Input<'a>]) -> Linked<'a> {
    Linked { files: files.to_vec(), calls: Resolution::default(), imports: Resolution::default() }
}

impl Linked<'_> {
    pub fn rows(&self) -> GraphRows<'_> {
        let indexed = self.files.iter().zip(0..).filter(|(file, _)| file.facts.is_some());
        let symbols = indexed.map(|(file, id)| SymbolRow {
            file: FileId(id),
            parent: None,
            kind: SymbolKind::File,
            name: file.row.path.rsplit('/').next().unwrap_or_default(),
            qualified: "",
            line: 1,
            start_line: 1,
            signature_end_line: 1,
            end_line: file.row.lines.max(1),
            signature: "",
            doc: "",
            decorators: "",
            bases: "",
            exported: false,
            test: false,
            dynamic: "",
            complexity: 0,
            nesting: 0,
            parameters: 0,
            shape: 0,
        });
        let files = self.files.iter().map(|file| file.row).collect();
        GraphRows { files, symbols: symbols.collect(), ..GraphRows::default() }
    }
}
