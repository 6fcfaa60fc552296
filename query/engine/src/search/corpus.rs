//! What every search of one artifact needs, whatever its query and filter. A server works it out
//! once.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use almanac_format::Artifact;
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_format::paths::file_name;
use almanac_format::table::Id;
use anyhow::Result;
use rustc_hash::FxBuildHasher;

use super::postings::Recent;

pub(super) struct Corpus {
    /// The positions of each file's symbols.
    members: Vec<Range<usize>>,
    /// By symbol.
    pub file_of: Vec<FileId>,
    /// In terms, as multiples of the mean.
    pub symbol_lengths: Vec<f32>,
    pub file_lengths: Vec<f32>,
    pub postings: Recent,
    /// Of each file's name. Few queries name a file, so a single search need not pay for them.
    name_hashes: OnceLock<Vec<u64>>,
}

impl Corpus {
    pub(super) fn new(artifact: &Artifact, graph: &Graph) -> Result<Self> {
        let members: Vec<_> = graph.files.ids().map(|file| graph.symbol_range(file)).collect();
        let mut file_of = vec![FileId(0); graph.definitions().len()];
        for (file, members) in graph.files.ids().zip(&members) {
            file_of[members.clone()].fill(file);
        }
        let text = artifact.segments()?;
        Ok(Self {
            symbol_lengths: relative(
                text.symbol_lengths.iter(),
                text.mean_symbol_length,
                file_of.len(),
            ),
            file_lengths: relative(text.file_lengths.iter(), text.mean_file_length, members.len()),
            members,
            file_of,
            postings: Recent::default(),
            name_hashes: OnceLock::new(),
        })
    }

    pub(super) fn members(&self, file: FileId) -> Range<usize> {
        self.members[file.index()].clone()
    }

    /// The symbol that stands for an indexed file.
    pub(super) fn own_symbol(&self, file: FileId) -> SymbolId {
        SymbolId::at(self.members(file).start)
    }

    /// The files of this name, in any folder.
    pub(super) fn files_named<'s>(
        &'s self,
        graph: &'s Graph,
        name: &'s str,
    ) -> impl Iterator<Item = FileId> {
        let hash = |name: &str| FxBuildHasher.hash_one(name);
        let hashes = self
            .name_hashes
            .get_or_init(|| graph.files.path.iter().map(file_name).map(hash).collect());
        let wanted = hash(name);
        let alike = graph
            .files
            .ids()
            .zip(hashes)
            .filter(move |&(_, &other)| other == wanted)
            .map(|(file, _)| file);
        alike.filter(move |&file| file_name(graph.files.path.get(file)) == name)
    }
}

/// Always `count` of them, whatever the artifact holds.
fn relative(lengths: impl Iterator<Item = u32>, mean: f32, count: usize) -> Vec<f32> {
    let mut relative: Vec<_> = lengths.map(|length| length as f32 / mean).collect();
    relative.resize(count, 0.0);
    relative
}
