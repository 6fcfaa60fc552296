//! The parts of an artifact that do not come from parsing: history, the word table, and the search
//! index.

use std::path::Path;

use almanac_format::Artifact;
use almanac_format::frames::FrameRow;
use almanac_format::graph::GraphRows;
use almanac_format::manifest::{Manifest, Options};
use almanac_host::settings::IndexSettings;
use anyhow::Result;

use super::Request;
use super::phase::phase;
use crate::git::Commit;
use crate::select::Tree;
use crate::{history, model, search};

const NO_MODEL: &str = "none";

/// Which layers a build makes.
pub(super) struct Recipe<'a> {
    pub options: Options,
    model: Option<&'a str>,
    extent: history::Extent,
}

impl<'a> Recipe<'a> {
    /// Flags win over settings, and a refresh keeps what its base was built with.
    pub(super) fn choose(
        request: &'a Request,
        settings: &'a IndexSettings,
        base: Option<&Artifact>,
    ) -> Self {
        let kept = base
            .filter(|_| request.refresh)
            .map(|base| base.manifest().options)
            .unwrap_or_default();
        let model = kept
            .no_vectors
            .then_some(NO_MODEL)
            .or(request.tuning.model.as_deref())
            .or(settings.model.as_deref());
        let history = request.tuning.history.or(kept.history);
        let line_history = request.tuning.line_history || kept.line_history;
        let no_vectors = model.is_some_and(|model| model.eq_ignore_ascii_case(NO_MODEL));
        Self {
            options: Options { history, line_history, no_vectors },
            model,
            extent: history::Extent {
                commits: history.unwrap_or(settings.history),
                lines: line_history || settings.line_history,
            },
        }
    }

    pub(super) fn layers<'b>(
        &self,
        root: &Path,
        commit: Option<&Commit>,
        tree: &dyn Tree,
        base: Option<&'b Artifact>,
    ) -> Layers<'b> {
        let model = phase("word table", || model::word_table(self.model, base));
        let tip = commit.map(|commit| commit.id.as_str());
        let history = phase("history", || history::read(root, tip, self.extent, tree, base));
        Layers { history, model, base }
    }
}

/// What a whole artifact holds besides the files and their graph.
pub(super) struct Layers<'a> {
    pub history: history::Outcome<'a>,
    pub model: model::Outcome<'a>,
    base: Option<&'a Artifact>,
}

impl Layers<'_> {
    pub(super) fn search_index<'a>(
        &'a self,
        graph: &'a GraphRows,
        sources: &[FrameRow<'a>],
    ) -> Result<search::Index<'a>> {
        search::Index::build(graph, sources, self.model.table(), self.base)
    }

    pub(super) fn describe(&self, manifest: &mut Manifest) {
        self.history.describe(manifest);
        self.model.describe(manifest);
    }
}
