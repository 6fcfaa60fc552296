//! Measures how much of a question a text covers, by the terms and vectors that search uses.

use almanac_engine::search::{self, Filter, Mode, Query, Quota, Spread};
use almanac_format::graph::SymbolId;
use almanac_format::terms::{self, is_identifier_char};
use almanac_format::text::{Field, Text};
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::meaning::Meaning;
use crate::Evidence;

/// A text that has less of the question's weight is about something else.
const MIN_COVERAGE: f64 = 0.55;
/// A long text has some of the words by chance, so one whose title has none must have most.
pub(super) const MIN_RELEVANCE: f64 = 0.75;
/// A text with the question's own words comes before one that only means the same.
const MEANING_SHARE: f64 = 0.9;
/// Each term is a bit of [`Matches`].
const MAX_TERMS: usize = u32::BITS as usize;
/// Stems of the words with which people ask for a reason, and which the answer seldom repeats.
const ASKING: [&str; 20] = [
    "reason", "rational", "decid", "decis", "choos", "chose", "chosen", "use", "need", "instead",
    "over", "rather", "way", "made", "make", "exist", "not", "doesn", "don", "isn",
];

/// The comments in the files of this many of search's hits are read, whatever their words.
const HITS: Quota = Quota { hits: 10, spread: Spread::Files };

/// A bit for each of the question's terms that a text has. Above those, the more bits are set the
/// nearer its meaning is, so `|` joins two texts.
pub(super) type Matches = u64;
const NEARNESS_BITS: u32 = Matches::BITS - MAX_TERMS as u32;

pub struct Question<'a> {
    terms: Vec<Term>,
    meaning: Option<Meaning<'a>>,
    hits: Vec<SymbolId>,
    /// What the subject and the body of each commit match.
    pub commits: Vec<(Matches, Matches)>,
}

struct Term {
    word: String,
    stem: String,
    /// What every word with this stem starts with.
    start: memchr::memmem::Finder<'static>,
    weight: f64,
}

impl<'a> Question<'a> {
    /// `None` if the query is blank.
    pub fn new(evidence: &Evidence<'a>, index: &Text, query: &str) -> Result<Option<Self>> {
        if query.trim().is_empty() {
            return Ok(None);
        }
        let context = evidence.context;
        let ranking =
            search::rank(context, &Query::parse(query), Mode::Hybrid, &Filter::default(), HITS)?;
        let hits = ranking.hits.iter().map(|hit| hit.symbol).collect();
        let mut question = Self { terms: Vec::new(), meaning: None, hits, commits: Vec::new() };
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
                    word,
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
            .map(|(subject, body)| (question.words_in(subject), question.words_in(body)))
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

        // A near meaning is weak evidence, and would only dilute what has the question's own words.
        if question.commits.iter().any(|&(it, body)| question.relevance(it, body).is_some()) {
            return Ok(Some(question));
        }
        let asked = || question.terms.iter().map(|it| (it.word.as_str(), it.weight.sqrt() as f32));
        question.meaning = context.artifact()?.words()?.and_then(|it| Meaning::new(it, asked()));
        let subjects = evidence.history.iter().flat_map(|it| it.commits.subject.iter());
        let nearness: Vec<_> = subjects.map(|subject| question.nearness(subject)).collect();
        question.commits.iter_mut().zip(nearness).for_each(|((subject, _), it)| *subject |= it);
        Ok(Some(question))
    }

    pub fn matches(&self, text: &str) -> Matches {
        self.words_in(text) | self.nearness(text)
    }

    fn nearness(&self, text: &str) -> Matches {
        let nearness = self.meaning.as_ref().map_or(0.0, |meaning| meaning.nearness(text));
        ((1 << (nearness * NEARNESS_BITS as f32) as u32) - 1) << MAX_TERMS
    }

    fn words_in(&self, text: &str) -> Matches {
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

    /// The share of the question's weight, in which rare terms count most. A near meaning makes up
    /// for missing words.
    pub fn coverage(&self, matches: Matches) -> f64 {
        let weights =
            self.terms.iter().enumerate().map(|(bit, term)| (matches >> bit & 1 == 1, term.weight));
        let (found, all) = weights.fold((0.0, 0.0), |(found, all), (has, it)| {
            (found + if has { it } else { 0.0 }, all + it)
        });
        let words = if all > 0.0 { found / all } else { 0.0 };
        let nearness = f64::from((matches >> MAX_TERMS).count_ones()) / f64::from(NEARNESS_BITS);
        words + (1.0 - words) * nearness * MEANING_SHARE
    }

    /// The coverage of a text under a title, with the title's counted again at half; `None` if it
    /// is too low.
    pub fn relevance(&self, title: Matches, text: Matches) -> Option<f64> {
        let coverage = self.coverage(title | text);
        let relevance = coverage + self.coverage(title) / 2.0;
        (coverage >= MIN_COVERAGE && relevance >= MIN_RELEVANCE).then_some(relevance)
    }

    /// The symbols whose own lines cover enough of the question, with their coverage, and those
    /// that search finds.
    pub fn symbols(&self, index: &Text) -> Result<Vec<(f64, SymbolId)>> {
        let mut matches = FxHashMap::<SymbolId, Matches>::default();
        for (bit, term) in self.terms.iter().enumerate() {
            index.postings(Field::Body, &term.stem, |symbol, _| {
                *matches.entry(symbol).or_default() |= 1 << bit
            })?;
        }
        let covered = matches.into_iter().map(|(symbol, matches)| (self.coverage(matches), symbol));
        let mut found: Vec<_> = covered.filter(|&(coverage, _)| coverage >= MIN_COVERAGE).collect();
        found.extend(self.hits.iter().map(|&symbol| (1.0, symbol)));
        found.sort_unstable_by_key(|&(_, symbol)| symbol);
        Ok(found)
    }
}
