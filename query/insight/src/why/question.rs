//! Measures how much of a question a text covers, with the same terms as the text index.

use almanac_format::graph::SymbolId;
use almanac_format::terms::{self, is_identifier_char};
use almanac_format::text::{Field, Text};
use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::Evidence;

/// A text that has less of the question's weight is about something else.
const MIN_COVERAGE: f64 = 0.55;
/// A long text has some of the words by chance, so one whose title has none must have most.
pub(super) const MIN_RELEVANCE: f64 = 0.75;
/// Each term is a bit of [`Matches`].
const MAX_TERMS: usize = u32::BITS as usize;
/// Stems of the words with which people ask for a reason, and which the answer seldom repeats.
const ASKING: [&str; 20] = [
    "reason", "rational", "decid", "decis", "choos", "chose", "chosen", "use", "need", "instead",
    "over", "rather", "way", "made", "make", "exist", "not", "doesn", "don", "isn",
];

/// Which of the question's terms a text has.
pub(super) type Matches = u32;

pub struct Question {
    terms: Vec<Term>,
    /// What the subject and the body of each commit match.
    pub commits: Vec<(Matches, Matches)>,
}

struct Term {
    stem: String,
    /// What every word with this stem starts with.
    start: memchr::memmem::Finder<'static>,
    weight: f64,
}

impl Question {
    /// `None` if the query is blank.
    pub fn new(evidence: &Evidence, index: &Text, query: &str) -> Result<Option<Self>> {
        if query.trim().is_empty() {
            return Ok(None);
        }
        let mut question = Self { terms: Vec::new(), commits: Vec::new() };
        // An identifier counts by its words, and again as a whole.
        let with_whole =
            |words: Vec<String>| (words.len() > 1).then(|| words.concat()).into_iter().chain(words);
        for word in terms::tokens(query).into_iter().map(terms::words).flat_map(with_whole) {
            let stem = terms::stem(&word);
            let is_new = question.terms.iter().all(|term| term.stem != stem)
                && question.terms.len() < MAX_TERMS;
            if is_new && !terms::is_stop_word(&word) && !ASKING.contains(&stem.as_str()) {
                // Stemming can change the last letter: `retry` becomes `retri`, and `making`
                // `make`.
                let start =
                    stem.strip_suffix(['i', 'e']).filter(|start| start.len() > 2).unwrap_or(&stem);
                question.terms.push(Term {
                    start: memchr::memmem::Finder::new(start).into_owned(),
                    stem,
                    weight: 0.0,
                });
            }
        }
        let messages = evidence
            .history
            .iter()
            .flat_map(|it| it.commits.subject.iter().zip(it.commits.body.iter()));
        question.commits = messages
            .map(|(subject, body)| (question.matches(subject), question.matches(body)))
            .collect();

        let texts = (evidence.graph.definitions().len() + question.commits.len()) as f64;
        for (bit, term) in question.terms.iter_mut().enumerate() {
            let in_commits = question
                .commits
                .iter()
                .filter(|(subject, body)| (subject | body) >> bit & 1 == 1)
                .count();
            term.weight = (texts
                / (1.0 + f64::from(index.frequency(&term.stem)?) + in_commits as f64))
                .ln_1p();
        }
        Ok(Some(question))
    }

    pub fn matches(&self, text: &str) -> Matches {
        // Folding other scripts can shift positions, so there the words are cut from the folded
        // text.
        let folded = text.to_lowercase();
        let text = if text.is_ascii() { text } else { &folded };
        let has = |term: &Term| {
            term.start.find_iter(folded.as_bytes()).any(|at| {
                let start = text[..at].trim_end_matches(is_identifier_char).len();
                let end = text.len() - text[at..].trim_start_matches(is_identifier_char).len();
                let mut words = terms::tokens(&text[start..end]).into_iter().map(terms::words);
                words.any(|words| terms::terms_of(&words).any(|found| found == term.stem))
            })
        };
        self.terms.iter().enumerate().filter(|(_, term)| has(term)).map(|(bit, _)| 1 << bit).sum()
    }

    /// The share of the question's weight, in which rare terms count most.
    pub fn coverage(&self, matches: Matches) -> f64 {
        let weights =
            self.terms.iter().enumerate().map(|(bit, term)| (matches >> bit & 1 == 1, term.weight));
        let (found, all) = weights.fold((0.0, 0.0), |(found, all), (has, it)| {
            (found + if has { it } else { 0.0 }, all + it)
        });
        if all > 0.0 { found / all } else { 0.0 }
    }

    /// The coverage of a text under a title, with the title's counted again at half; `None` if it
    /// is too low.
    pub fn relevance(&self, title: Matches, text: Matches) -> Option<f64> {
        let coverage = self.coverage(title | text);
        let relevance = coverage + self.coverage(title) / 2.0;
        (coverage >= MIN_COVERAGE && relevance >= MIN_RELEVANCE).then_some(relevance)
    }

    /// The symbols whose own lines cover enough of the question, with their coverage.
    pub fn symbols(&self, index: &Text) -> Result<Vec<(f64, SymbolId)>> {
        let mut matches = FxHashMap::<SymbolId, Matches>::default();
        for (bit, term) in self.terms.iter().enumerate() {
            index.postings(Field::Body, &term.stem, |symbol, _| {
                *matches.entry(symbol).or_default() |= 1 << bit
            })?;
        }
        let covered = matches.into_iter().map(|(symbol, matches)| (self.coverage(matches), symbol));
        let mut found: Vec<_> = covered.filter(|&(coverage, _)| coverage >= MIN_COVERAGE).collect();
        found.sort_unstable_by_key(|&(_, symbol)| symbol);
        Ok(found)
    }
}
