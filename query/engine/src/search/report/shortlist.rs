//! Picks the files that are worth measuring, and finds the company that the likeliest keep.

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

use super::evidence::{ByFile, Evidence, Words};
use crate::search::hits::keep_best;
use crate::search::scope::Scope;

/// A fix that is not in the likeliest files is often next to one of this many.
const LEADERS: usize = 4;
/// How many files each kind of company adds.
const COMPANIONS: usize = 5;

pub(super) struct Shortlist {
    /// Sorted.
    pub files: Vec<FileId>,
    /// All kinds of evidence, summed.
    pub votes: ByFile,
    /// How often each file changes with the leaders, and how much they use it.
    pub changed_with: ByFile,
    pub used: ByFile,
}

impl Shortlist {
    /// The best few by each kind of evidence, and the best `count` by all of them.
    pub(super) fn new(all: &Evidence, wanted: &Scope, count: usize) -> Self {
        let search = all.search;
        let [words, title, error] =
            [Words::All, Words::Title, Words::Error].map(|it| all.matches(it));
        // Each with how many files it adds, which is also how much its vote counts.
        let voices = [
            (&words.whole_files, 8),
            (&words.best_symbols, 8),
            (&title.whole_files, 4),
            (&title.best_symbols, 4),
            (&error.best_symbols, 3),
            (&all.title_meaning.files, 4),
            (&all.tested, 3),
            (&all.own_tests, 3),
            (&all.like.commits, 4),
            (&all.like.subjects, 4),
            (&all.like_title.commits, 4),
            (&all.like_title.subjects, 4),
            (&all.heat, 4),
            (&ByFile::of_symbols(search, &all.mentions.seeds), 6),
            (&ByFile::of_symbols(search, &all.below_names), 5),
            (&ByFile::of_symbols(search, &all.bases_of_names), 2),
            (&ByFile::of_symbols(search, &all.on_stack), 10),
            (&ByFile::of_symbols(search, &all.paths), 5),
        ];
        let best = |voice: &ByFile, count| {
            let weight = |file: FileId| search.scope.file_weights[file.index()].powi(2);
            let values = wanted.admitted_files().map(|file| (file, voice.get(file) * weight(file)));
            let mut files: Vec<_> = values.filter(|it| it.1 > 0.0).collect();
            keep_best(&mut files, count, |&(file, value)| (value, file));
            files
        };
        let votes = ByFile::of_each(search, |file| {
            voices.iter().map(|(voice, count)| voice.get(file) * *count as f32).sum()
        });
        let mut leaders = best(&votes, LEADERS);
        leaders.iter_mut().for_each(|(_, vote)| *vote = vote.powi(4));
        let companions = all.commits.as_ref().map(|commits| commits.companions(&leaders));
        let changed_with = ByFile::new(search, companions.unwrap_or_default());
        let used = used_by(all, &leaders);

        let others = [(&votes, count), (&changed_with, COMPANIONS), (&used, COMPANIONS)];
        let chosen = voices.into_iter().chain(others).flat_map(|(voice, count)| best(voice, count));
        let mut files: Vec<_> = chosen.map(|it| it.0).collect();
        files.sort_unstable();
        files.dedup();
        Self { files, votes, changed_with, used }
    }
}

/// Each use counts by how well the definition matches that it is in.
fn used_by(all: &Evidence, leaders: &[(FileId, f32)]) -> ByFile {
    let graph = &all.search.graph;
    let lexical = &all.matches(Words::All).lexical;
    let mut sums = FxHashMap::<FileId, f32>::default();
    for &(leader, vote) in leaders {
        for symbol in graph.symbols_in(leader).skip(1) {
            let edges = graph.outgoing(symbol);
            let each = vote * lexical.symbol(leader, symbol.index()).powi(3) / edges.len() as f32;
            for to in edges.filter_map(|edge| graph.edges.to.get(edge)) {
                let file = graph.symbols.file.get(to);
                let popularity = (graph.incoming(to).len() as f32 + 1.0).sqrt();
                *sums.entry(file).or_default() += f32::from(file != leader) * each / popularity;
            }
        }
    }
    ByFile::of_each(all.search, |file| sums.get(&file).map_or(0.0, |sum| sum.sqrt()))
}
