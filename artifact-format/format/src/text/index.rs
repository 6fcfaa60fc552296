//! Finds a term in all segments. Scoring is the caller's, because tantivy's BM25 has fixed
//! parameters and knows nothing of files.

use std::sync::Arc;

use super::{Field, OpenSegments};
use crate::container::Container;
use crate::graph::SymbolId;
use crate::table::{Id, Splice};
use crate::{Error, Result, terms};

/// The open text index.
pub struct Text {
    stored: Arc<OpenSegments>,
    edits: Option<Edits>,
}

/// A segment for each edited file, which stands in for that file's stored documents.
struct Edits {
    segments: OpenSegments,
    /// For each, the stored segment that has the file.
    homes: Vec<usize>,
    definitions: Splice,
}

impl Text {
    pub(crate) fn new(stored: Arc<OpenSegments>) -> Self {
        Self { stored, edits: None }
    }

    /// `overlay` has a segment for each of some `files`, named by their own symbols' stored ids.
    pub(crate) fn edited(
        stored: Arc<OpenSegments>,
        overlay: &Arc<Container>,
        files: &[u32],
        definitions: &Splice,
    ) -> Result<Self> {
        let segments = OpenSegments::open(overlay, definitions.len())?;
        let homes = files.iter().map(|&file| stored.segment_of(SymbolId(file)));
        let homes = homes.collect::<Option<Vec<_>>>().filter(|it| it.len() == segments.len());
        let homes = homes.ok_or_else(|| Error::damaged("its overlay is of other text"))?;
        let edits = Edits { segments, homes, definitions: definitions.clone() };
        Ok(Self { stored, edits: Some(edits) })
    }

    /// Calls `visit` with each symbol that has the term in this field, and how often. One file's
    /// symbols come in a row.
    pub fn postings(
        &self,
        field: Field,
        term: &str,
        mut visit: impl FnMut(SymbolId, u32),
    ) -> Result<()> {
        (0..self.stored.len()).try_for_each(|segment| match &self.edits {
            None => self.stored.postings(segment, field, term, &mut visit),
            Some(edits) => {
                let postings = edits.postings(&self.stored, segment, field, term)?;
                postings.into_iter().for_each(|(symbol, count)| visit(symbol, count));
                Ok(())
            }
        })
    }

    /// How many symbols have the term in their body.
    pub fn frequency(&self, term: &str) -> Result<u32> {
        (0..self.stored.len()).try_fold(0_u32, |total, segment| {
            let count = match self.edits.as_ref().filter(|it| it.homes.contains(&segment)) {
                None => self.stored.frequency(segment, term)?,
                Some(edits) => {
                    edits.postings(&self.stored, segment, Field::Body, term)?.len() as u32
                }
            };
            Ok(total.saturating_add(count))
        })
    }

    /// The symbols whose own lines may hold an identifier, in code, comments or strings, and at
    /// most how often.
    ///
    /// It never misses one. It also finds other spellings: `get_user` matches `GetUsers`, and
    /// `user` matches both.
    pub fn mentions(&self, identifier: &str) -> Result<Vec<(SymbolId, u32)>> {
        let mut found = Vec::new();
        let token = terms::tokens(identifier)
            .into_iter()
            .max_by_key(|token| token.len())
            .unwrap_or_default();
        self.postings(Field::Body, &terms::whole_term(token), |symbol, count| {
            found.push((symbol, count))
        })?;
        found.sort_unstable();
        Ok(found)
    }
}

impl Edits {
    /// Those of a stored segment, had it been built again.
    fn postings(
        &self,
        stored: &OpenSegments,
        segment: usize,
        field: Field,
        term: &str,
    ) -> Result<Vec<(SymbolId, u32)>> {
        let mut found = Vec::new();
        stored.postings(segment, field, term, |old, count| {
            found.extend(self.definitions.moved(old.index()).map(|new| (SymbolId::at(new), count)));
        })?;
        for own in (0..self.homes.len()).filter(|&own| self.homes[own] == segment) {
            self.segments
                .postings(own, field, term, |symbol, count| found.push((symbol, count)))?;
        }
        found.sort();
        Ok(found)
    }
}
