//! Picks the files that are worth measuring.

use almanac_format::graph::FileId;
use almanac_format::table::Id;

use super::evidence::{ByFile, Evidence, Words};
use crate::search::hits::keep_best;
use crate::search::scope::Scope;

/// The best few by each kind of evidence, and the best `count` by all of them. Sorted.
pub(super) fn of(all: &Evidence, wanted: &Scope, count: usize) -> Vec<FileId> {
    let search = all.search;
    let [words, title, error] = [Words::All, Words::Title, Words::Error].map(|it| all.matches(it));
    // Each with how many files it adds, which is also how much its vote counts.
    let voices = [
        (&words.whole_files, 8),
        (&words.best_symbols, 8),
        (&title.whole_files, 4),
        (&title.best_symbols, 4),
        (&error.best_symbols, 3),
        (&all.title_meaning.files, 3),
        (&ByFile::of_symbols(search, &all.mentions.seeds), 6),
        (&ByFile::of_symbols(search, &all.below_names), 5),
        (&all.tested, 3),
        (&all.like_commits, 4),
        (&all.commits_like_title, 3),
        (&all.own_tests, 3),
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
    let voices = voices.into_iter().chain([(&votes, count)]);
    let chosen = voices.flat_map(|(voice, count)| best(voice, count));
    let mut files: Vec<_> = chosen.map(|it| it.0).collect();
    files.sort_unstable();
    files.dedup();
    files
}
