//! What past commits say of where a report's fix will go.

use almanac_format::graph::FileId;
use almanac_format::history::{CommitId, History};
use almanac_format::table::Id;
use almanac_format::terms;
use rustc_hash::FxHashMap;

use crate::search::hits::keep_best;
use crate::search::lexical::{rarity, saturated};
use crate::search::{LineMatcher, Search};

/// This many of the commits that are most like the report speak for their files.
const LIKE_COMMITS: usize = 40;
/// A commit of more files describes none of them.
const MAX_BREADTH: u32 = 12;
/// A commit counts a quarter when this many have followed it.
const FADING_AGE: f32 = 300.0;
/// Older commits of a file are about code that is gone.
const RECENT_COMMITS: usize = 100;
/// Added to the length of a subject, in bytes, and to that of a file's past, in commits, so that a
/// short one does not win by one word.
const USUAL_SUBJECT: f32 = 40.0;
const USUAL_PAST: f32 = 20.0;

/// The commits that say something of their files.
pub(super) struct Commits<'a> {
    history: History<'a>,
    hidden: u32,
    files: usize,
}

/// Two values for each file.
#[derive(Default)]
pub(super) struct Likeness {
    /// From the few commits that are most like the report.
    pub of_commits: Vec<f32>,
    /// BM25 over all the subjects of its commits, which describe it in the words that people use.
    pub of_subjects: Vec<f32>,
}

/// One file's commits.
#[derive(Default)]
pub(super) struct Past<'a> {
    pub commits: f32,
    pub recent: f32,
    pub fixes: f32,
    /// How many subjects have each word.
    pub words: FxHashMap<&'a str, f32>,
}

impl<'a> Commits<'a> {
    pub(super) fn new(search: &Search, history: History<'a>) -> Self {
        Self { history, hidden: search.hidden_commits, files: search.graph.files.len() }
    }

    pub(super) fn likeness(&self, terms: &[(String, f32)]) -> Likeness {
        let commits = &self.history.commits;
        let matcher = LineMatcher::new(terms);
        let mut holders = vec![Vec::new(); terms.len()];
        for commit in commits.ids().filter(|&commit| self.counts(commit)) {
            matcher.for_each_term(commits.subject.get(commit), |term| holders[term].push(commit));
        }
        let mut scores = FxHashMap::<CommitId, f32>::default();
        let mut of_subjects = vec![0.0; self.files];
        for (holders, (_, weight)) in holders.iter().zip(terms) {
            let weight = weight * rarity(holders.len(), commits.len());
            let mut counts = FxHashMap::<FileId, f32>::default();
            for &commit in holders {
                *scores.entry(commit).or_default() += weight;
                self.history.files_of(commit).for_each(|it| *counts.entry(it).or_default() += 1.0);
            }
            for (file, count) in counts {
                let length = (self.history.touches(file).len() as f32 / USUAL_PAST + 1.0).sqrt();
                of_subjects[file.index()] += weight * saturated(count / length);
            }
        }
        let length = |commit| (commits.subject.get(commit).len() as f32 + USUAL_SUBJECT).sqrt();
        let mut best = Vec::from_iter(scores.into_iter().map(|(it, sum)| (it, sum / length(it))));
        keep_best(&mut best, LIKE_COMMITS, |&(commit, score)| (score, commit));
        let of_commits = self.spread(best.into_iter().map(|(it, score)| (it, score.powi(2))));
        Likeness { of_commits, of_subjects }
    }

    /// By file, how much it was changed of late.
    pub(super) fn heat(&self) -> Vec<f32> {
        let commits = self.history.commits.ids().filter(|&commit| self.counts(commit));
        self.spread(commits.map(|commit| (commit, self.freshness(commit))))
    }

    /// By file, how often it changes when these others do.
    pub(super) fn companions(&self, leaders: &[(FileId, f32)]) -> Vec<f32> {
        let mut files = vec![0.0_f32; self.files];
        for &(leader, weight) in leaders {
            let commits: Vec<_> = self.of_file(leader).take(RECENT_COMMITS).collect();
            let each = weight / (commits.len() as f32 + USUAL_PAST);
            let others = commits.iter().flat_map(|&commit| self.history.files_of(commit));
            others.filter(|&it| it != leader).for_each(|it| files[it.index()] += each);
        }
        files.into_iter().map(f32::sqrt).collect()
    }

    pub(super) fn past(&self, file: FileId) -> Past<'a> {
        let mut past = Past::default();
        for (place, commit) in self.of_file(file).enumerate() {
            past.commits += 1.0;
            past.recent += self.freshness(commit);
            past.fixes += f32::from(self.history.commits.fix.get(commit));
            if place < RECENT_COMMITS {
                let subject = self.history.commits.subject.get(commit);
                terms::for_each_token(subject, |word| *past.words.entry(word).or_default() += 1.0);
            }
        }
        past
    }

    /// Shares each commit's amount among its files.
    fn spread(&self, amounts: impl Iterator<Item = (CommitId, f32)>) -> Vec<f32> {
        let mut files = vec![0.0_f32; self.files];
        for (commit, amount) in amounts {
            // A change and its test are one.
            let breadth = self.history.commits.breadth.get(commit).max(2) as f32;
            self.history.files_of(commit).for_each(|file| files[file.index()] += amount / breadth);
        }
        files.into_iter().map(f32::sqrt).collect()
    }

    fn of_file(&self, file: FileId) -> impl Iterator<Item = CommitId> {
        self.history.touches(file).map(|touch| touch.commit).filter(|&commit| self.counts(commit))
    }

    fn counts(&self, commit: CommitId) -> bool {
        commit.0 >= self.hidden && self.history.commits.breadth.get(commit) <= MAX_BREADTH
    }

    fn freshness(&self, commit: CommitId) -> f32 {
        (1.0 + (commit.0 - self.hidden) as f32 / FADING_AGE).powi(-2)
    }
}
