//! What is said when an argument names several things, or none.

use almanac_format::graph::{FileId, Graph, SymbolId, SymbolKind};
use serde::Serialize;

use super::Place;
use crate::page::Page;
use crate::phrase::{clip, counted};
use crate::place::Definition;

/// Enough to choose from; beyond it, a path narrows the choice faster than reading does.
const MAX_CANDIDATES: usize = 25;
const MAX_QUOTED: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Resolved,
    Ambiguous,
    NotFound,
}

#[derive(Debug, Serialize)]
pub struct Miss {
    status: Status,
    /// One sentence on what was searched.
    message: String,
    /// The rivals, or near names.
    candidates: Vec<Candidate>,
    #[serde(skip)]
    is_cut: bool,
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Candidate {
    Symbol(Definition),
    Place {
        id: String,
        path: String,
    },
    /// In a workspace: `alias:id`.
    Member {
        id: String,
    },
}

impl Candidate {
    fn place(path: &str) -> Self {
        Self::Place { id: path.to_owned(), path: path.to_owned() }
    }
}

impl Miss {
    pub fn is_ambiguous(&self) -> bool {
        self.status == Status::Ambiguous
    }

    /// Whether there are more candidates than it lists.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    pub(super) fn several_symbols(graph: &Graph, text: &str, symbols: &[SymbolId]) -> Self {
        let candidates =
            symbols.iter().map(|&symbol| Candidate::Symbol(Definition::of(graph, symbol)));
        Self::several(text, "definitions", candidates)
    }

    pub(super) fn several_places(graph: &Graph, text: &str, places: &[Place]) -> Self {
        Self::several(text, "paths", places.iter().map(|place| Candidate::place(place.path(graph))))
    }

    /// `ids` start with their repositories' aliases.
    pub fn several_repos(text: &str, ids: Vec<String>) -> Self {
        Self::several(text, "repositories", ids.into_iter().map(|id| Candidate::Member { id }))
    }

    /// From each repository's own miss.
    pub fn in_no_repo(text: &str, misses: Vec<Self>) -> Self {
        let message =
            format!("No `{}` in {}.", clip(text, MAX_QUOTED), counted(misses.len(), "repository"));
        Self::none(
            message,
            misses.into_iter().flat_map(|miss| miss.candidates).take(MAX_CANDIDATES).collect(),
        )
    }

    /// With candidates that say in which repository they are.
    pub fn in_repo(self, alias: &str) -> Self {
        let prefixed = |candidate| {
            let (Candidate::Symbol(Definition { id, .. })
            | Candidate::Place { id, .. }
            | Candidate::Member { id }) = candidate;
            Candidate::Member { id: format!("{alias}:{id}") }
        };
        Self { candidates: self.candidates.into_iter().map(prefixed).collect(), ..self }
    }

    fn several(
        text: &str,
        what: &str,
        candidates: impl ExactSizeIterator<Item = Candidate>,
    ) -> Self {
        let total = candidates.len();
        let is_cut = total > MAX_CANDIDATES;
        let advice = match is_cut {
            true => format!(
                "Showing {MAX_CANDIDATES} of {total}; ask again with one of them, a qualified \
                 name or `folder:name`"
            ),
            false => "Ask again with one of them".to_owned(),
        };
        let message =
            format!("`{}` is ambiguous: {total} {what} match. {advice}:", clip(text, MAX_QUOTED));
        Self {
            status: Status::Ambiguous,
            message,
            candidates: candidates.take(MAX_CANDIDATES).collect(),
            is_cut,
        }
    }

    pub(super) fn no_symbol(
        graph: &Graph,
        text: &str,
        within: Option<&str>,
        near: &[SymbolId],
    ) -> Self {
        let searched = match within {
            Some(path) => format!("in {}", clip(path, MAX_QUOTED)),
            None => format!("in the {}", indexed_files(graph)),
        };
        let candidates =
            near.iter().map(|&symbol| Candidate::Symbol(Definition::of(graph, symbol)));
        let message = format!("No definition of `{}` {searched}.", clip(text, MAX_QUOTED));
        Self::none(message, candidates.take(MAX_CANDIDATES).collect())
    }

    pub(super) fn no_path(graph: &Graph, text: &str, near: &[FileId]) -> Self {
        let message = format!(
            "No file or folder `{}` among the {}.",
            clip(text, MAX_QUOTED),
            indexed_files(graph)
        );
        Self::none(
            message,
            near.iter().map(|&file| Candidate::place(graph.files.path.get(file))).collect(),
        )
    }

    pub(super) fn skipped(graph: &Graph, text: &str, file: FileId) -> Self {
        let path = graph.files.path.get(file);
        let reason = graph.files.skipped.get(file);
        Self::none(
            format!(
                "No definition of `{}`: {path} was not indexed ({reason}).",
                clip(text, MAX_QUOTED)
            ),
            Vec::new(),
        )
    }

    pub(super) fn folder(graph: &Graph, text: &str, folder: &Place) -> Self {
        let text = clip(text, MAX_QUOTED);
        let path = folder.path(graph);
        Self::none(
            format!("No definition of `{text}`: {path} is a folder, which code_map outlines."),
            Vec::new(),
        )
    }

    fn none(mut message: String, candidates: Vec<Candidate>) -> Self {
        if !candidates.is_empty() {
            message.push_str(" Nearest:");
        }
        Self { status: Status::NotFound, message, candidates, is_cut: false }
    }

    pub fn render(&self, page: &mut Page) {
        page.line(&self.message);
        for candidate in &self.candidates {
            match candidate {
                Candidate::Symbol(symbol) if symbol.kind != SymbolKind::File => {
                    page.strong(&symbol.id).text("  line ").line_number(symbol.line);
                    page.text("  ").dim(symbol.declaration()).end();
                }
                Candidate::Symbol(Definition { path, .. }) | Candidate::Place { path, .. } => {
                    page.path(path).end()
                }
                Candidate::Member { id } => page.strong(id).end(),
            }
        }
    }
}

fn indexed_files(graph: &Graph) -> String {
    counted(graph.files.skipped.iter().filter(|reason| reason.is_empty()).count(), "indexed file")
}

impl std::fmt::Display for Miss {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut page = Page::new(false);
        self.render(&mut page);
        f.write_str(page.finish().trim_end())
    }
}

impl std::error::Error for Miss {}
