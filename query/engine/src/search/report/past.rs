//! What past commits say of where a report's fix will go.

use almanac_format::graph::FileId;
use almanac_format::history::{CommitId, History};
use almanac_format::table::Id;
use almanac_format::terms;
use rustc_hash::FxHashMap;

use crate::search::hits::keep_best;
use crate::search::{LineMatcher, Search};

/// This many of the commits that are most like the report speak for their files.
const LIKE_COMMITS: usize = 40;
/// In bytes. It is added to a subject's length, so that a short one does not win by one word.
const USUAL_SUBJECT: f32 = 40.0;
/// A commit counts a quarter when this many have followed it.
const FADING_AGE: f32 = 300.0;
/// Older subjects name code that is gone.
const NAMING_COMMITS: usize = 100;

/// By file, how like the report the commits are that changed it.
pub(super) fn likeness(search: &Search, history: &History, terms: &[(String, f32)]) -> Vec<f32> {
    let matcher = LineMatcher::new(terms);
    let commits = history.commits.ids().zip(history.commits.subject.iter());
    let scored = commits.skip(search.hidden_commits as usize).map(|(commit, subject)| {
        // A long subject has more words to match.
        (commit, matcher.score(subject) / (subject.len() as f32 + USUAL_SUBJECT).sqrt())
    });
    let mut best: Vec<(CommitId, f32)> = scored.filter(|it| it.1 > 0.0).collect();
    keep_best(&mut best, LIKE_COMMITS, |&(commit, score)| (score, commit));
    let mut files = vec![0.0_f32; search.graph.files.len()];
    for (commit, score) in best {
        let breadth = history.commits.breadth.get(commit).max(2) as f32;
        history.files_of(commit).for_each(|file| files[file.index()] += score.powi(2) / breadth);
    }
    files.into_iter().map(f32::sqrt).collect()
}

/// One file's commits, without sweeps.
#[derive(Default)]
pub(super) struct Past<'a> {
    pub commits: f32,
    pub recent: f32,
    pub fixes: f32,
    /// How many subjects have each word.
    pub words: FxHashMap<&'a str, f32>,
}

impl<'a> Past<'a> {
    pub(super) fn of(search: &Search, history: &History<'a>, file: FileId) -> Self {
        let mut past = Self::default();
        let commits = history.touches(file).map(|touch| touch.commit);
        let counted =
            commits.filter(|&it| it.0 >= search.hidden_commits && !history.commits.bulk.get(it));
        for (place, commit) in counted.enumerate() {
            past.commits += 1.0;
            past.recent +=
                1.0 / (1.0 + (commit.0 - search.hidden_commits) as f32 / FADING_AGE).powi(2);
            past.fixes += f32::from(history.commits.fix.get(commit));
            if place < NAMING_COMMITS {
                let subject = history.commits.subject.get(commit);
                terms::for_each_token(subject, |word| *past.words.entry(word).or_default() += 1.0);
            }
        }
        past
    }
}
