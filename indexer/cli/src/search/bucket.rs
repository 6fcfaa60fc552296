//! A bucket is the files of one text segment, and the unit that a later build reuses.

use almanac_format::Artifact;
use almanac_format::frames::{self, FrameRow};
use almanac_format::graph::{GraphRows, SymbolId, SymbolRow};
use almanac_format::table::Id;
use almanac_format::text::{self, Segment, SegmentWriter};
use almanac_format::vectors::{Code, Vector};
use anyhow::Result;

use super::analyser::{Analyser, Passage};

/// An edit redoes one bucket, and a search looks each term up in all of them. This many lines keep
/// both short.
const LINES_PER_BUCKET: usize = 64_000;
/// Even a small repository is built on more than one core.
const MIN_BUCKETS: usize = 4;
/// Beyond this the buckets grow, so that a search does not slow down with the repository.
const MAX_BUCKETS: usize = 16;

/// The code that decides a bucket's contents: when it changes, so does every key.
const RECIPE: &str = concat!(include_str!("bucket.rs"), include_str!("analyser.rs"));

// How much a word counts in a symbol's vector, by where it stands. A name or a path says what code
// is for; a body says mostly how it goes about it.
const NAME_WEIGHT: f32 = 4.0;
const PATH_WEIGHT: f32 = 4.0;
const DOC_WEIGHT: f32 = 2.0;
const BODY_WEIGHT: f32 = 1.0;

pub(super) struct Bucket<'a> {
    pub key: [u8; 16],
    /// The symbols of its files, in the order of the segment's documents.
    pub symbols: Vec<SymbolId>,
    files: Vec<File<'a>>,
}

struct File<'a> {
    path: &'a str,
    source: FrameRow<'a>,
    symbols: &'a [SymbolRow<'a>],
}

pub(crate) struct Built<'a> {
    pub segment: Segment<'a>,
    /// One for each document, or none without a word table.
    pub codes: Vec<Code>,
}

impl<'a> Bucket<'a> {
    /// Deals the indexed files into buckets by the hash of their paths.
    pub(super) fn deal(
        graph: &'a GraphRows,
        sources: &[FrameRow<'a>],
        word_table_hash: &str,
    ) -> Vec<Self> {
        let lines: usize = graph
            .files
            .iter()
            .filter(|file| file.skipped.is_empty())
            .map(|file| file.lines as usize)
            .sum();
        let count =
            lines.div_ceil(LINES_PER_BUCKET).next_power_of_two().clamp(MIN_BUCKETS, MAX_BUCKETS);
        let mut buckets: Vec<_> = (0..count)
            .map(|_| Self { key: [0; 16], symbols: Vec::new(), files: Vec::new() })
            .collect();

        let mut next = 0;
        for symbols in graph.symbols.chunk_by(|left, right| left.file == right.file) {
            let file = symbols[0].file.index();
            let path = graph.files[file].path;
            let [low, high, ..] = *blake3::hash(path.as_bytes()).as_bytes();
            let bucket = &mut buckets[usize::from(u16::from_le_bytes([low, high])) % count];
            bucket.symbols.extend((next..next + symbols.len()).map(SymbolId::at));
            bucket.files.push(File { path, source: sources[file], symbols });
            next += symbols.len();
        }
        buckets.retain(|bucket| !bucket.files.is_empty());
        for bucket in &mut buckets {
            let mut inputs = [RECIPE, word_table_hash].concat().into_bytes();
            bucket.files.iter().for_each(|file| file.describe(&mut inputs));
            blake3::Hasher::new().update(&inputs).finalize_xof().fill(&mut bucket.key);
        }
        buckets
    }

    /// One that holds just this file.
    pub(super) fn of_file(path: &'a str, source: FrameRow<'a>, symbols: &'a [SymbolRow]) -> Self {
        Self { key: [0; 16], symbols: Vec::new(), files: vec![File { path, source, symbols }] }
    }

    /// How much work it is to build, roughly.
    pub(super) fn weight(&self) -> usize {
        self.files.iter().map(|file| file.source.frame.len()).sum()
    }

    pub(super) fn find_in<'b>(&self, base: &'b Artifact) -> Result<Option<Built<'b>>> {
        let found = base.segments()?.find(&self.key)?;
        let Some((segment, symbols)) =
            found.filter(|(_, symbols)| symbols.len() == self.symbols.len())
        else {
            return Ok(None);
        };
        let mut codes = Vec::with_capacity(symbols.len());
        if let Some(vectors) = base.vectors()? {
            for symbol in symbols {
                codes.extend(vectors.codes(symbol.index()..symbol.index() + 1)?);
            }
        }
        Ok(Some(Built { segment, codes }))
    }

    pub(super) fn build(&self, analyser: &mut Analyser) -> Result<Built<'static>> {
        let mut writer = SegmentWriter::default();
        let documents = self.files.iter().map(|file| file.symbols.len()).sum();
        let mut codes = Vec::with_capacity(if analyser.has_vectors() { documents } else { 0 });
        for file in &self.files {
            file.index(analyser, &mut writer, &mut codes)?;
        }
        Ok(Built { segment: writer.finish(analyser.terms())?, codes })
    }
}

impl File<'_> {
    /// Appends everything that [`Self::index`] reads.
    fn describe(&self, out: &mut Vec<u8>) {
        let mut field = |bytes: &[u8]| {
            out.extend((bytes.len() as u32).to_le_bytes());
            out.extend(bytes);
        };
        field(self.path.as_bytes());
        field(self.source.hash);
        for symbol in self.symbols {
            [symbol.name, symbol.qualified, symbol.doc]
                .iter()
                .for_each(|text| field(text.as_bytes()));
            field([symbol.start_line, symbol.end_line].map(u32::to_le_bytes).as_flattened());
        }
    }

    fn index(
        &self,
        analyser: &mut Analyser,
        writer: &mut SegmentWriter,
        codes: &mut Vec<Code>,
    ) -> Result<()> {
        let source = String::from_utf8(frames::decompress(self.source.frame)?)?;
        let lines: Vec<_> = source.lines().collect();
        let owners = text::line_owners(
            lines.len(),
            self.symbols.iter().map(|symbol| (symbol.start_line, symbol.end_line)),
        );
        let mut bodies = vec![Passage::default(); self.symbols.len()];
        for (line, owner) in lines.into_iter().zip(owners) {
            analyser.extend(&mut bodies[owner as usize], line);
        }

        let (folder, file_name) = text::path_fields(self.path);
        let folder = analyser.read(folder);
        let file_name = analyser.read(file_name);
        let mut vectors = Vec::new();
        for (position, (symbol, body)) in self.symbols.iter().zip(&bodies).enumerate() {
            if position == 0 {
                writer.add([&body.terms, &[], &file_name.terms, &folder.terms]);
            } else {
                writer.add([&body.terms, &analyser.read(symbol.name).terms, &[], &[]]);
            }
            if analyser.has_vectors() {
                let name = analyser.read(symbol.qualified.split('#').next().unwrap_or_default());
                let doc = analyser.read(symbol.doc);
                let fields = [
                    (&name, NAME_WEIGHT),
                    (&file_name, PATH_WEIGHT),
                    (&folder, BODY_WEIGHT),
                    (&doc, DOC_WEIGHT),
                    (body, BODY_WEIGHT),
                ];
                vectors.push(analyser.embed(&fields));
            }
        }

        // The file's own row stands for all of it.
        if let Some((whole, parts)) = vectors.split_first_mut() {
            parts.iter().for_each(|part| whole.add(part, 1.0));
            *whole = Vector::normalised(*whole);
        }
        codes.extend(vectors.iter().map(Code::of));
        Ok(())
    }
}

/// What a file's path adds to the vector of each of its symbols.
pub(super) fn path_vector(analyser: &mut Analyser, path: &str) -> Vector {
    let (folder, file_name) = text::path_fields(path);
    let folder = analyser.read(folder);
    let file_name = analyser.read(file_name);
    analyser.embed(&[(&file_name, PATH_WEIGHT), (&folder, BODY_WEIGHT)])
}
