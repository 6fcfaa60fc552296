//! Builds one segment in memory, from terms that are already numbered.
//!
//! tantivy's own writer hashes the text of every occurrence of a term. Counting numbers takes half
//! as long, so the postings are gathered here and handed to tantivy's serialiser. The files are the
//! same.

use std::borrow::Cow;
use std::path::Path;

use tantivy::directory::{Directory, RamDirectory};
use tantivy::postings::{FieldSerializer, InvertedIndexSerializer};
use tantivy::store::Compressor;
use tantivy::{Index, IndexBuilder, IndexSettings, TantivyDocument};

use super::{COMPONENTS, Field, schema};
use crate::table::Id;
use crate::{Result, id};

/// The first of [`COMPONENTS`], which are made from the postings.
const INVERTED_COMPONENTS: usize = 3;
/// Only sizes a hash table that stays empty.
const WRITER_BUDGET: usize = 100_000;

id! {
    /// A position in the caller's list of terms. It never reaches the segment.
    pub struct TermId
}

/// One tantivy segment. Nothing in it depends on other segments or on global ids.
pub struct Segment<'a> {
    pub(super) components: Vec<Cow<'a, [u8]>>,
    /// How many terms each document's body has.
    pub(super) lengths: Vec<u32>,
}

impl Segment<'_> {
    pub(crate) fn documents(&self) -> usize {
        self.lengths.len()
    }
}

#[derive(Default)]
pub struct SegmentWriter {
    /// For each field, in the order of documents.
    postings: [Vec<Posting>; Field::ALL.len()],
    lengths: Vec<u32>,
    /// For each term, all zero between calls of [`Self::add`].
    counts: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Posting {
    term: TermId,
    document: u32,
    count: u32,
}

impl SegmentWriter {
    /// Adds the next document, with its fields in the order of [`Field::ALL`].
    pub fn add(&mut self, fields: [&[TermId]; Field::ALL.len()]) {
        let document = self.lengths.len() as u32;
        self.lengths.push(fields[Field::Body as usize].len() as u32);
        let known = fields.iter().copied().flatten().max().map_or(0, |last| last.index() + 1);
        self.counts.resize(self.counts.len().max(known), 0);
        for (postings, terms) in self.postings.iter_mut().zip(fields) {
            terms.iter().for_each(|term| self.counts[term.index()] += 1);
            for &term in terms {
                let count = std::mem::take(&mut self.counts[term.index()]);
                postings.extend((count > 0).then_some(Posting { term, document, count }));
            }
        }
    }

    /// `terms` has the text of each id, and no text twice.
    pub fn finish(self, terms: &[String]) -> Result<Segment<'static>> {
        let components = self.components(terms).map_err(std::io::Error::other)?;
        Ok(Segment {
            components: components.into_iter().map(Cow::Owned).collect(),
            lengths: self.lengths,
        })
    }

    fn components(&self, terms: &[String]) -> tantivy::Result<Vec<Vec<u8>>> {
        let directory = RamDirectory::create();
        let segment = builder().open_or_create(directory.clone())?.new_segment();
        let mut serializer = InvertedIndexSerializer::open(&segment)?;
        for (field, postings) in
            Field::ALL.into_iter().zip(&self.postings).filter(|(_, it)| !it.is_empty())
        {
            let occurrences = postings.iter().map(|posting| u64::from(posting.count)).sum();
            write_field(postings, terms, serializer.new_field(field.id(), occurrences, None)?)?;
        }
        serializer.close()?;
        let mut components =
            read(&directory, &segment.id().uuid_string(), &COMPONENTS[..INVERTED_COMPONENTS])?;
        let documents = std::iter::repeat_with(TantivyDocument::new).take(self.lengths.len());
        components.extend(written_by_tantivy(documents, &COMPONENTS[INVERTED_COMPONENTS..])?);
        Ok(components)
    }
}

fn write_field(
    postings: &[Posting],
    terms: &[String],
    mut out: FieldSerializer,
) -> std::io::Result<()> {
    // Documents are in order already, so dealing the postings out by term sorts them.
    let mut starts = vec![0; terms.len() + 1];
    postings.iter().for_each(|posting| starts[posting.term.index()] += 1);
    (1..starts.len()).for_each(|term| starts[term] += starts[term - 1]);
    let mut dealt = vec![(0, 0); postings.len()];
    for posting in postings.iter().rev() {
        let start: &mut u32 = &mut starts[posting.term.index()];
        *start -= 1;
        dealt[*start as usize] = (posting.document, posting.count);
    }
    let lists = starts.windows(2).map(|it| &dealt[it[0] as usize..it[1] as usize]);
    let lists = terms.iter().map(String::as_bytes).zip(lists);
    let mut lists = Vec::from_iter(lists.filter(|(_, list)| !list.is_empty()));
    lists.sort_unstable_by_key(|&(term, _)| term);
    for (term, list) in lists {
        out.new_term(term, list.len() as u32, true)?;
        list.iter().for_each(|&(document, count)| out.write_doc(document, count, &[]));
        out.close_term()?;
    }
    out.close()
}

fn builder() -> IndexBuilder {
    let settings = IndexSettings {
        docstore_compression: Compressor::None,
        docstore_compress_dedicated_thread: false,
        ..IndexSettings::default()
    };
    Index::builder().schema(schema()).settings(settings)
}

fn written_by_tantivy(
    documents: impl Iterator<Item = TantivyDocument>,
    wanted: &[&str],
) -> tantivy::Result<Vec<Vec<u8>>> {
    let directory = RamDirectory::create();
    let mut writer = builder().single_segment_index_writer(directory.clone(), WRITER_BUDGET)?;
    for document in documents {
        writer.add_document(document)?;
    }
    let name: String =
        writer.finalize()?.searchable_segment_ids()?.iter().map(|id| id.uuid_string()).collect();
    read(&directory, &name, wanted)
}

/// A segment's random id is only in the names of its files, and those are not kept.
fn read(
    directory: &RamDirectory,
    segment: &str,
    extensions: &[&str],
) -> tantivy::Result<Vec<Vec<u8>>> {
    extensions
        .iter()
        .map(|extension| Ok(directory.atomic_read(&Path::new(segment).with_extension(extension))?))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_those_that_tantivy_writes_itself() {
        let terms: Vec<_> = (0..40).rev().map(|number| format!("é{number}")).collect();
        // Enough for several blocks of one term's postings. The last field stays empty.
        let field = |seed: usize, length: usize| {
            Vec::from_iter((0..length).map(|at| TermId::at(seed * at * at % 40)))
        };
        let documents = (0..500)
            .map(|seed| [field(seed, seed % 30), field(seed, 2), field(seed, seed / 499), vec![]]);

        let mut writer = SegmentWriter::default();
        documents.clone().for_each(|fields| writer.add(fields.each_ref().map(Vec::as_slice)));
        let as_text = documents.map(|fields| {
            let mut document = TantivyDocument::new();
            for (field, ids) in Field::ALL.into_iter().zip(fields) {
                document.add_text(
                    field.id(),
                    Vec::from_iter(ids.iter().map(|id| &*terms[id.index()])).join(" "),
                );
            }
            document
        });
        assert_eq!(
            writer.finish(&terms).unwrap().components,
            written_by_tantivy(as_text, &COMPONENTS).unwrap()
        );
    }
}
