//! Sorts memories into groups on one subject. It looks at these memories alone, so that the digests
//! which come of it do not change the groups of the next run.

use almanac_format::vectors::Vector;
use rustc_hash::FxHashMap;

use crate::catalog::wording::{Lexicon, Wording};
use crate::reading::relevance::is_filler;
use crate::record::Memory;
use crate::store::{Held, Library};

/// A digest of more is no quicker to read than a search.
const MAX_GROUP: usize = 8;
/// The mean likeness of two groups' members at which they join.
const MIN_LIKENESS: f32 = 0.25;
/// Short notes on unrelated subjects often share one word, which then sways their vectors too.
const MIN_SHARED_WORDS: usize = 2;
/// Texts this near say much the same, in whatever words.
const PARAPHRASE_COSINE: f32 = 0.65;
/// The part of a likeness that comes from word vectors, if there are any.
const VECTOR_WEIGHT: f32 = 0.5;
/// Whoever tied two memories to one definition, or to each other, has said that they are related.
const SAME_DEFINITION: f32 = MIN_LIKENESS;
const SAME_FILE: f32 = MIN_LIKENESS / 3.0;

struct Profile<'a> {
    memory: &'a Memory,
    wording: Wording,
    /// Each word's rarity, as a unit vector.
    weights: Vec<f32>,
    vector: Vector,
}

/// The positions of each group of two or more, among those that are free.
pub(super) fn find(
    library: &Library,
    memories: &[Held],
    is_free: impl Fn(&Held) -> bool,
) -> Vec<Vec<usize>> {
    let profiles = profiles(library, memories);
    let count = memories.len();
    let free: Vec<_> = (0..count).filter(|&at| is_free(&memories[at])).collect();
    let mut likeness = vec![0.0; count * count];
    let mut pairs = Vec::new();
    for (position, &one) in free.iter().enumerate() {
        for &other in &free[..position] {
            let value = profiles[one].likeness(&profiles[other]);
            likeness[one * count + other] = value;
            likeness[other * count + one] = value;
            pairs.extend((value >= MIN_LIKENESS).then_some((value, one, other)));
        }
    }
    pairs.sort_by(|left, right| right.0.total_cmp(&left.0));

    let mut groups: Vec<_> = (0..count).map(|at| vec![at]).collect();
    let mut homes: Vec<_> = (0..count).collect();
    for (_, one, other) in pairs {
        let [home, joiner] = [homes[one], homes[other]];
        let across =
            groups[home].iter().flat_map(|a| groups[joiner].iter().map(move |b| a * count + b));
        let sum: f32 = across.map(|at| likeness[at]).sum();
        let mean = sum / (groups[home].len() * groups[joiner].len()) as f32;
        if home != joiner
            && mean >= MIN_LIKENESS
            && groups[home].len() + groups[joiner].len() <= MAX_GROUP
        {
            let moved = std::mem::take(&mut groups[joiner]);
            moved.iter().for_each(|&at| homes[at] = home);
            groups[home].extend(moved);
        }
    }
    groups.retain(|group| group.len() > 1);
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups.sort();
    groups
}

fn profiles<'a>(library: &Library, memories: &'a [Held]) -> Vec<Profile<'a>> {
    let mut lexicon = Lexicon::new(library.table);
    let wordings: Vec<_> = memories.iter().map(|held| lexicon.read(&held.memory.content)).collect();
    let mut holders = FxHashMap::<u32, f32>::default();
    let words = wordings.iter().flat_map(|wording| &wording.words);
    words.for_each(|word| *holders.entry(word.term).or_default() += 1.0);
    let profile = |(held, wording): (&'a Held, Wording)| {
        let rarity = |term| (1.0 + memories.len() as f32 / holders[&term]).ln();
        let rarities: Vec<_> = wording.words.iter().map(|word| rarity(word.term)).collect();
        let length = rarities.iter().map(|it| it * it).sum::<f32>().sqrt();
        Profile {
            memory: &held.memory,
            vector: lexicon.embed(&wording, |at| rarities[at]),
            weights: rarities.iter().map(|it| it / length).collect(),
            wording,
        }
    };
    memories.iter().zip(wordings).map(profile).collect()
}

impl Profile<'_> {
    fn likeness(&self, other: &Self) -> f32 {
        let words =
            self.wording.words.iter().zip(&self.weights).filter(|(word, _)| !is_filler(word));
        let shared = words.filter_map(|(word, weight)| {
            let at = other.wording.words.binary_search_by_key(&word.term, |it| it.term).ok()?;
            Some(weight * other.weights[at])
        });
        let shared: Vec<_> = shared.collect();
        let literal: f32 = shared.iter().sum();
        let in_sense = self.vector.dot(&other.vector).max(0.0);
        let ties = ties(self.memory, other.memory);
        if ties == 0.0 && shared.len() < MIN_SHARED_WORDS && in_sense < PARAPHRASE_COSINE {
            return 0.0;
        }
        let has_vectors = self.vector != Vector::ZERO && other.vector != Vector::ZERO;
        let vector_weight = if has_vectors { VECTOR_WEIGHT } else { 0.0 };
        ties + vector_weight * in_sense + (1.0 - vector_weight) * literal
    }
}

fn ties(one: &Memory, other: &Memory) -> f32 {
    let links = |from: &Memory, to: &Memory| from.links.iter().any(|link| link.to == to.id);
    let pairs = one.about.iter().flat_map(|a| other.about.iter().map(move |b| (a, b)));
    let by_code = pairs.filter(|(a, b)| a.path == b.path).map(|(a, b)| {
        if !a.symbol.is_empty() && a.symbol == b.symbol { SAME_DEFINITION } else { SAME_FILE }
    });
    let by_link = if links(one, other) || links(other, one) { SAME_DEFINITION } else { 0.0 };
    by_code.fold(by_link, f32::max)
}
