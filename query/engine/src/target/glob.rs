//! A `path` that narrows a search, which may be a glob.

use std::ops::Range;

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use anyhow::Result;
use globset::{GlobBuilder, GlobSetBuilder};

use super::{Place, Targets};
use crate::BadCall;
use crate::phrase::clip;

const MAX_QUOTED: usize = 120;

/// Some files, in their order.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection(Vec<FileId>);

impl Selection {
    pub fn files(&self) -> &[FileId] {
        &self.0
    }

    /// Positions outside which it has none.
    pub fn range(&self) -> Range<usize> {
        let end = self.0.last().map_or(0, |last| last.index() + 1);
        self.0.first().map_or(0, |first| first.index())..end
    }

    pub fn contains(&self, file: FileId) -> bool {
        self.0.binary_search(&file).is_ok()
    }
}

impl Targets<'_> {
    /// The files of a [`Place`], or those that a glob matches.
    pub fn selection(&self, text: &str) -> Result<Selection> {
        let miss = match self.place(text) {
            Ok(place) => return Ok(Selection(place.files().collect())),
            Err(miss) => miss,
        };
        let files = self.matching(text)?;
        if files.is_empty() { Err(miss.into()) } else { Ok(Selection(files)) }
    }

    pub(super) fn places_matching(&self, text: &str) -> Vec<Place> {
        self.matching(text).unwrap_or_default().into_iter().map(Place::File).collect()
    }

    /// As in `.gitignore`: a folder brings its files, and a glob without `/` matches at any depth.
    fn matching(&self, text: &str) -> Result<Vec<FileId>, BadCall> {
        let Some(glob) = self.relative(text).filter(|it| it.contains(['*', '?', '[', '{'])) else {
            return Ok(Vec::new());
        };
        let bad = |error: globset::Error| {
            BadCall(format!(
                "`{}` is no path and no glob: {}",
                clip(text, MAX_QUOTED),
                error.kind()
            ))
        };
        let start = if glob.contains('/') { "" } else { "**/" };
        let mut globs = GlobSetBuilder::new();
        for end in ["", "/**"] {
            let whole = format!("{start}{glob}{end}");
            globs.add(GlobBuilder::new(&whole).literal_separator(true).build().map_err(bad)?);
        }
        let globs = globs.build().map_err(bad)?;
        let files = &self.graph.files;
        Ok(files.ids().filter(|&file| globs.is_match(files.path.get(file))).collect())
    }
}
