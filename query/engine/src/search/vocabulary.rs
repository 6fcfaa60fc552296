//! The terms of a query, and what each weighs.

use almanac_format::terms;
use rustc_hash::FxHashMap;

use super::passages::{PARTS, Part, Passage};
use super::wording::{halves, is_edit_verb, is_usual_in_reports};

/// The words of `getUserName` say less than the identifier does.
const PART_WEIGHT: f32 = 0.9;
const WHOLE_WEIGHT: f32 = 1.5;
/// Two neighbouring words may be one identifier in the code: "request context", `RequestContext`.
const PAIR_WEIGHT: f32 = 0.25;
/// Documents may write "frontend" as "front end". Both halves count about as the word does.
const HALF_SHARE: f32 = 0.6;
/// A word this far into the query counts half, since a task states its subject first and its
/// details later.
const HALF_WEIGHT_POSITION: f32 = 30.0;
const EDIT_VERB_WEIGHT: f32 = 0.5;
/// How much a word gains from each repeat.
const REPEAT_GAIN: f32 = 0.4;

/// By [`Part`], what a report's word counts.
const PART_WEIGHTS: [f32; PARTS] = [2.0, 1.0, 0.5, 0.6, 0.15];
/// As [`HALF_WEIGHT_POSITION`], within one part of a report.
const HALF_WEIGHT_IN_REPORT: f32 = 200.0;
/// However often one part of a report repeats a word, it counts less than this.
const MOST_IN_PART: f32 = 2.5;
/// For a word that most reports have.
const USUAL_SHARE: f32 = 0.3;

#[derive(Debug)]
pub(super) struct Term {
    pub text: String,
    pub weight: f32,
    /// Its weight in each [`Part`] of a report.
    pub parts: [f32; PARTS],
    /// Made up from two words or from half of one, so its absence from the repository says nothing.
    pub is_pair: bool,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub terms: Vec<Term>,
    /// Of each term among those.
    positions: FxHashMap<String, usize>,
    /// Unstemmed, for the word table, each with its weight and the position of its term.
    pub words: Vec<(String, f32, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Word,
    Identifier,
    Pair,
}

/// The words of each token. The `c` of `c.Copy()` is whatever the writer called a variable.
pub(super) fn split(text: &str) -> Vec<Vec<String>> {
    let is_receiver = |token: &str| {
        let after = &text[token.as_ptr().addr() - text.as_ptr().addr() + token.len()..];
        token.len() == 1
            && after.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_alphabetic))
    };
    terms::tokens(text).into_iter().filter(|it| !is_receiver(it)).map(terms::words).collect()
}

impl Vocabulary {
    pub(super) fn of_sentence(tokens: &[Vec<String>]) -> Self {
        let mut all = Self::default();
        let only_stops = tokens.iter().all(|words| is_stop(words));
        for_each_term(tokens, only_stops, |word, form, share, place| {
            let weight = share / (1.0 + place as f32 / HALF_WEIGHT_POSITION);
            let position = all.enter(word, form);
            let term = &mut all.terms[position];
            term.weight = term.weight.max(weight) + REPEAT_GAIN * term.weight.min(weight);
            all.words.extend((form == Form::Word).then(|| (word.to_owned(), weight, position)));
        });
        all
    }

    pub(super) fn of_report(passages: &[Passage]) -> Self {
        let mut all = Self::default();
        let mut lengths = [0; PARTS];
        for passage in passages {
            let is_sentence = matches!(passage.part, Part::Title | Part::Prose);
            let tokens: Vec<_> = passage.pieces().flat_map(split).collect();
            let length = &mut lengths[passage.part as usize];
            for_each_term(&tokens, false, |word, form, share, place| {
                let is_value = word.len() == 1 || word.starts_with(|it: char| it.is_ascii_digit());
                if is_sentence || !is_value && form != Form::Pair {
                    let known = all.terms.len();
                    let position = all.enter(word, form);
                    let fading = 1.0 + (*length + place) as f32 / HALF_WEIGHT_IN_REPORT;
                    all.terms[position].parts[passage.part as usize] += share / fading;
                    let is_new = position == known && form == Form::Word;
                    all.words.extend(is_new.then(|| (word.to_owned(), 0.0, position)));
                }
            });
            *length += tokens.len();
        }
        for term in &mut all.terms {
            term.parts = term.parts.map(|sum| sum * MOST_IN_PART / (sum + MOST_IN_PART - 1.0));
            term.weight = term.parts.iter().zip(PART_WEIGHTS).map(|(it, weight)| it * weight).sum();
            if is_usual_in_reports(&term.text) {
                term.weight *= USUAL_SHARE;
            }
        }
        all.words.iter_mut().for_each(|(_, weight, term)| *weight = all.terms[*term].weight);
        all
    }

    /// Lets a compound match where it is written as two words.
    pub(super) fn add_halves(&mut self) {
        let compounds = self.words.iter().filter_map(|it| Some((halves(&it.0)?, it.1)));
        for (halves, weight) in Vec::from_iter(compounds) {
            for half in halves {
                let position = self.enter(half, Form::Pair);
                let term = &mut self.terms[position];
                term.weight = term.weight.max(HALF_SHARE * weight);
            }
        }
    }

    /// Of a term among [`Self::terms`].
    pub(super) fn position(&self, term: &str) -> Option<usize> {
        self.positions.get(term).copied()
    }

    /// Returns the position of the word's term.
    fn enter(&mut self, word: &str, form: Form) -> usize {
        let position = *self.positions.entry(terms::stem(word)).or_insert_with_key(|text| {
            let text = text.clone();
            self.terms.push(Term { text, weight: 0.0, parts: [0.0; PARTS], is_pair: true });
            self.terms.len() - 1
        });
        self.terms[position].is_pair &= form == Form::Pair;
        position
    }
}

/// Gives each with what its form makes it count, and the place of its token.
fn for_each_term(
    tokens: &[Vec<String>],
    with_stops: bool,
    mut visit: impl FnMut(&str, Form, f32, usize),
) {
    for (place, words) in tokens.iter().enumerate().filter(|(_, it)| with_stops || !is_stop(it)) {
        match words.as_slice() {
            [] => {}
            [word] if is_edit_verb(word) => visit(word, Form::Word, EDIT_VERB_WEIGHT, place),
            [word] => visit(word, Form::Word, 1.0, place),
            parts => {
                visit(&parts.concat(), Form::Identifier, WHOLE_WEIGHT, place);
                let telling = parts.iter().filter(|part| !terms::is_stop_word(part));
                telling.for_each(|part| visit(part, Form::Word, PART_WEIGHT, place));
            }
        }
        if let ([first], Some(next @ [second])) =
            (words.as_slice(), tokens.get(place + 1).map(Vec::as_slice))
            && !is_stop(next)
        {
            visit(&format!("{first}{second}"), Form::Pair, PAIR_WEIGHT, place);
        }
    }
}

fn is_stop(words: &[String]) -> bool {
    words.is_empty() || matches!(words, [word] if terms::is_stop_word(word))
}
