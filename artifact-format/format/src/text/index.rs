//! Finds a term in all segments. Scoring is the caller's, because tantivy's BM25 has fixed
//! parameters and knows nothing of files.

use std::sync::Arc;

use super::{Field, OpenSegments};
use crate::container::Container;
use crate::graph::SymbolId;
use crate::table::{Id, Splice};
use crate::{Error, Result, terms};

/// A symbol, and how often it has a term.
pub type Posting = (SymbolId, u32);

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
        let mut found = Vec::new();
        self.append_postings(field, term, &mut found)?;
        found.into_iter().for_each(|(symbol, count)| visit(symbol, count));
        Ok(())
    }

    /// The same, to the end of a list.
    pub fn append_postings(&self, field: Field, term: &str, out: &mut Vec<Posting>) -> Result<()> {
        (0..self.stored.len()).try_for_each(|segment| match &self.edits {
            None => self.stored.postings(segment, field, term, out),
            Some(edits) => {
                edits.postings(&self.stored, segment, field, term).map(|found| out.extend(found))
            }
        })
    }

    /// Whether any symbol has the term, in any field.
    pub fn has(&self, term: &str) -> Result<bool> {
        let mut has = self.frequency(term)? > 0;
        for field in Field::ALL.into_iter().filter(|&field| field != Field::Body) {
            if !has {
                self.postings(field, term, |_, _| has = true)?;
            }
        }
        Ok(has)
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
    pub fn mentions(&self, identifier: &str) -> Result<Vec<Posting>> {
        let mut found = Vec::new();
        let token = terms::tokens(identifier)
            .into_iter()
            .max_by_key(|token| token.len())
            .unwrap_or_default();
        self.append_postings(Field::Body, &terms::whole_term(token), &mut found)?;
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
    ) -> Result<Vec<Posting>> {
        let mut found = Vec::new();
        stored.postings(segment, field, term, &mut found)?;
        found.retain_mut(|(symbol, _)| {
            self.definitions.moved(symbol.index()).map(|new| *symbol = SymbolId::at(new)).is_some()
        });
        for own in (0..self.homes.len()).filter(|&own| self.homes[own] == segment) {
            self.segments.postings(own, field, term, &mut found)?;
        }
        found.sort();
        Ok(found)
    }
}
