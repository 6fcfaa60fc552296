//! How well memories match a text. The catalog's postings and vectors pick a shortlist, which is
//! then compared with the text word by word: a mean vector blurs the one word that a paraphrase
//! shares in sense with a note.

use std::sync::LazyLock;

use almanac_format::table::Id;
use almanac_format::terms;
use almanac_format::vectors::Vector;
use rustc_hash::FxHashSet;

use crate::catalog::wording::{Lexicon, Word, Wording};
use crate::catalog::{Key, Row, RowId, State, activation};
use crate::store::{Held, Library};

/// The rarest words of a pasted paragraph say enough.
const MAX_QUERY_WORDS: usize = 32;
/// The part of a score that comes from whole-text vectors; the rest comes from single words.
const VECTOR_WEIGHT: f32 = 0.5;
/// Unrelated words reach this cosine by chance.
const CHANCE_COSINE: f32 = 0.2;
/// Above 1, so that many faint likenesses do not add up to one word in common.
const LIKENESS_POWER: f32 = 1.1;
/// Words that a question has whatever its subject. Among a few notes they are as rare as any.
const FILLERS: &str = "add after all am anything before best come doing done during each ever get \
    give go going got happen he her here him his just kind know like look make many may might more \
    most much must need new now one other out over please put right she some something still such \
    take tell thing try type up us use very want way well while work";
const FILLER_WEIGHT: f32 = 0.3;
/// Activation decides among memories that match about equally, and no more: an old note is still
/// the answer.
const ACTIVATION_WEIGHT: f32 = 0.2;

pub(crate) struct Query<'a> {
    library: &'a Library<'a>,
    pub lexicon: Lexicon<'a>,
    pub wording: Wording,
    /// The weights add up to 1.
    words: Vec<(Word, f32)>,
    vector: Vector,
    /// How many words it has, of which a filler counts as a part.
    pub length: f32,
}

/// How one memory compares with a query.
pub(crate) struct Comparison {
    pub wording: Wording,
    /// From 0 to 1.
    pub relevance: f32,
    /// The weight of the query's words that it has literally.
    pub literal: f32,
    /// The weight of those that it has literally or in sense, without the one that counts most.
    pub breadth: f32,
    /// How alike the two texts are as wholes.
    pub whole: f32,
}

impl<'a> Query<'a> {
    pub(crate) fn new(library: &'a Library, text: &str) -> Self {
        let mut lexicon = Lexicon::new(library.table);
        let wording = lexicon.read(text);
        let total = library.catalog.live_rows() as f32;
        let rarity = |word: &Word| {
            let holders = library.finder.with_hash(word.term).count();
            substance(word) * (1.0 + total / (holders + 1) as f32).ln()
        };
        let rarities: Vec<_> = wording.words.iter().map(rarity).collect();
        let vector = lexicon.embed(&wording, |at| rarities[at]);

        let mut words: Vec<_> = wording.words.iter().copied().zip(rarities).collect();
        words.sort_by(|left, right| right.1.total_cmp(&left.1));
        words.truncate(MAX_QUERY_WORDS);
        let sum: f32 = words.iter().map(|&(_, rarity)| rarity).sum();
        words.iter_mut().for_each(|(_, rarity)| *rarity /= sum.max(f32::EPSILON));
        let length = wording.words.iter().map(substance).sum();
        Self { library, lexicon, wording, words, vector, length }
    }

    /// The likeliest matches among the rows that `admit` lets through, best first.
    pub(crate) fn shortlist(&self, length: usize, admit: impl Fn(&Row) -> bool) -> Vec<Held> {
        let catalog = self.library.catalog;
        let mut scores = if self.has_vector() {
            catalog.cosines(&self.vector)
        } else {
            vec![0.0; catalog.len()]
        };
        scores.iter_mut().for_each(|score| *score *= VECTOR_WEIGHT);
        for (word, weight) in &self.words {
            for id in self.library.finder.with_hash(word.term) {
                scores
                    .get_mut(id.index())
                    .into_iter()
                    .for_each(|score| *score += weight * (1.0 - VECTOR_WEIGHT));
            }
        }
        let mut best: Vec<(f32, RowId)> = Vec::with_capacity(length + 1);
        let mut bar = 0.0;
        // Backwards, so that the newer of two equals stays.
        for (at, &score) in scores.iter().enumerate().rev() {
            let row = (score > bar).then(|| catalog.row(RowId::at(at))).flatten();
            let Some(row) = row.filter(|row| row.state == State::Active && admit(row)) else {
                continue;
            };
            let score = score * liveliness(self.library, &row);
            best.insert(best.partition_point(|&(other, _)| other >= score), (score, RowId::at(at)));
            best.truncate(length);
            bar = best.last().filter(|_| best.len() == length).map_or(0.0, |&(last, _)| last);
        }
        best.into_iter().filter_map(|(_, id)| self.library.take(id)).collect()
    }

    pub(crate) fn compare(&mut self, held: &Held) -> Comparison {
        let wording = self.lexicon.read_memory(&held.memory);
        let mut literal = 0.0;
        let mut in_sense = 0.0;
        let mut greatest = 0.0_f32;
        for &(word, weight) in &self.words {
            if wording.has(word.term) {
                literal += weight;
                greatest = greatest.max(weight);
            } else if let Some(vector) = self.lexicon.vector(word) {
                let others = wording.words.iter().filter_map(|&other| self.lexicon.vector(other));
                let nearest = others.map(|other| other.dot(vector)).fold(CHANCE_COSINE, f32::max);
                let likeness = (nearest - CHANCE_COSINE) / (1.0 - CHANCE_COSINE);
                let gain = weight * likeness.powf(LIKENESS_POWER);
                in_sense += gain;
                greatest = greatest.max(gain);
            }
        }
        // Without vectors, the note that is mostly about the query goes before one that mentions
        // it.
        let whole = match self.has_vector() {
            true => self.lexicon.embed(&wording, |_| 1.0).dot(&self.vector).max(0.0),
            false => literal * (literal + self.wording.overlap(&wording)) / 2.0,
        };
        Comparison {
            relevance: VECTOR_WEIGHT * whole + (1.0 - VECTOR_WEIGHT) * (literal + in_sense),
            literal,
            whole,
            breadth: literal + in_sense - greatest,
            wording,
        }
    }

    pub(crate) fn has_vector(&self) -> bool {
        self.vector != Vector::ZERO
    }
}

fn substance(word: &Word) -> f32 {
    if is_filler(word) { FILLER_WEIGHT } else { 1.0 }
}

pub(crate) fn is_filler(word: &Word) -> bool {
    static TERMS: LazyLock<FxHashSet<u32>> = LazyLock::new(|| {
        FILLERS.split_whitespace().map(|word| Key::Term(&terms::stem(word)).hash()).collect()
    });
    TERMS.contains(&word.term)
}

/// What relevance is multiplied by.
pub(crate) fn liveliness(library: &Library, row: &Row) -> f32 {
    (1.0 - ACTIVATION_WEIGHT) * activation::retention(row)
        + ACTIVATION_WEIGHT * library.activation(row)
}
