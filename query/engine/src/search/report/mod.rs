//! Ranks for a long query, such as a bug report, with fitted weights.
//!
//! `shortlist` picks files by the `evidence`, and `features` measures them and their definitions. A
//! weighted sum gives the chance of each file, and another that of each definition within it.

mod evidence;
mod features;
mod flow;
mod mentions;
mod past;
mod shortlist;
mod weights;

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use anyhow::Result;
use evidence::{ByFile, Evidence, Words};
use features::{File, OF_DEFINITION};
use rustc_hash::FxHashMap;
use weights::WEIGHTS;
pub use weights::{definition_measures, file_measures};

use super::fit::Fit;
use super::hits::{keep_best, score_of_chance};
use super::quotes::{self, Quoted};
use super::scope::Scope;
use super::{Filter, Hit, Query, Quota, Ranking, Search, Spread, priors, standing};
use crate::session::Context;

/// At least this many files are measured.
const SHORTLIST: usize = 30;
/// Where a file has only a few hits, they are best taken from the likeliest files, by this power of
/// their chances. It was chosen by cross-validation.
const FILE_POWER: f32 = 1.3;
/// A fix often goes on into the next definition, so this share of a chance comes from those beside it.
/// `fit.py` has it too.
const BESIDE_SHARE: f32 = 0.1;
/// Among repositories, the file of a trace's innermost frame is as good as named.
const TRACED_BONUS: f32 = 0.5;
/// Added to the score of a definition that has all of an error message. It is set and not fitted: a
/// reader wants that line, even if the fix goes elsewhere.
const RAISER_BONUS: f32 = 4.0;

/// A shortlisted file with its measures, which weights are fitted on.
pub struct Candidate {
    pub file: FileId,
    /// In the order of [`file_measures`].
    pub values: Vec<f32>,
    /// Those of [`definition_measures`], for one definition after another.
    pub definitions: Vec<f32>,
}

pub fn candidates(context: &Context, query: &Query) -> Result<Vec<Candidate>> {
    let filter = Filter::default();
    let search = Search::new(context, query, &filter)?;
    let evidence = Evidence::gather(&search)?;
    let files = shortlist::of(&evidence, &search.scope, SHORTLIST);
    Ok(measure(&evidence, &files, &quotes::find(&search, &files)?))
}

/// `search` has every kind of symbol, since a class speaks for its methods. Hits are within `wanted`.
pub(super) fn rank(search: &Search, wanted: &Scope, quota: Quota) -> Result<Ranking> {
    let evidence = Evidence::gather(search)?;
    let files = shortlist::of(&evidence, wanted, SHORTLIST.max(quota.hits / 2));
    let quoted = quotes::find(search, &files)?;
    let candidates = measure(&evidence, &files, &quoted);
    let (file_scores, mut definition_scores): (Vec<_>, Vec<Vec<_>>) =
        candidates.iter().map(score).unzip();
    // With a trace, its frames say who raised the error.
    for (&symbol, found) in quoted.iter().filter(|_| evidence.frames.is_empty()) {
        let file = search.corpus.file_of[symbol.index()];
        if let Ok(at) = files.binary_search(&file) {
            let member = symbol.index() - search.corpus.members(file).start;
            definition_scores[at][member] += RAISER_BONUS * found.raised.powi(2);
        }
    }
    let file_chances = chances(file_scores);

    let per_file = quota.per_file(files.len());
    let file_power = if quota.spread == Spread::Definitions { 1.0 } else { FILE_POWER };
    let mut hits = Vec::new();
    for ((&file, &of_file), scores) in files.iter().zip(&file_chances).zip(definition_scores) {
        let members = search.corpus.members(file).map(SymbolId::at).zip(smoothed(&chances(scores)));
        let mut members: Vec<_> = members.filter(|it| wanted.weight(it.0) > 0.0).collect();
        keep_best(&mut members, per_file, |&(symbol, chance)| (chance, symbol));
        for (place, (symbol, within)) in members.into_iter().enumerate() {
            let stands_for_file = place == 0 && quota.spread == Spread::Files;
            let own = of_file.powf(file_power) * within;
            let in_frame = evidence.frames.get(&symbol).and_then(|frame| frame.line);
            hits.push(Hit {
                symbol,
                score: score_of_chance(if stands_for_file { of_file } else { own }),
                line: quoted.get(&symbol).and_then(|it| it.line).or(in_frame),
            });
        }
    }
    keep_best(&mut hits, quota.hits, |hit| (hit.score, hit.symbol));

    let best = files.iter().zip(file_chances).max_by(|left, right| left.1.total_cmp(&right.1));
    let fit = best.map(|(&file, chance)| fit(&evidence, file, chance)).unwrap_or_default();
    let traced = ByFile::of_symbols(search, &evidence.on_stack);
    let standing = |&file: &FileId| {
        let lexical = &evidence.matches(Words::All).lexical;
        let named = TRACED_BONUS * traced.get(file);
        standing::of(search, lexical, evidence.meaning.semantic.as_ref(), file, named)
    };
    let standings = files.iter().map(standing).collect();
    Ok(Ranking { is_fitted: true, standings, ..fit.ranking(hits, evidence.terms) })
}

fn measure(
    all: &Evidence,
    files: &[FileId],
    quoted: &FxHashMap<SymbolId, Quoted>,
) -> Vec<Candidate> {
    let areas = priors::areas(all.search);
    let measure = |&id: &FileId| {
        crate::leash::check();
        let file = File::new(all, id, &areas);
        let definitions = file.definitions(|symbol| quoted.get(&symbol));
        Candidate { file: id, values: file.values(&definitions), definitions }
    };
    files.iter().map(measure).collect()
}

/// Of the file, and of each of its definitions.
fn score(candidate: &Candidate) -> (f32, Vec<f32>) {
    let sum = |values: &[f32], weights: &[f32]| {
        values.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
    };
    let rows = candidate.definitions.chunks(OF_DEFINITION.len());
    let definitions = rows.map(|values| sum(values, &WEIGHTS.definition));
    let roots: Vec<_> = candidate.values.iter().map(|value| value.abs().sqrt()).collect();
    let file = sum(&candidate.values, &WEIGHTS.file) + sum(&roots, &WEIGHTS.file_roots);
    (file, definitions.collect())
}

/// The softmax.
fn chances(mut scores: Vec<f32>) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - best).exp());
    let sum: f32 = scores.iter().sum();
    scores.into_iter().map(|odds| odds / sum).collect()
}

/// Each chance, with some of those before and after it.
fn smoothed(chances: &[f32]) -> Vec<f32> {
    let at = |place: usize| chances.get(place).copied().unwrap_or(0.0);
    let beside = |place: usize| f32::midpoint(at(place.wrapping_sub(1)), at(place + 1));
    (0..chances.len()).map(|it| (1.0 - BESIDE_SHARE) * at(it) + BESIDE_SHARE * beside(it)).collect()
}

/// The title states the subject. The rest has too many words for any file to hold most.
fn fit(evidence: &Evidence, best: FileId, chance: f32) -> Fit {
    let search = evidence.search;
    let title = evidence.matches(Words::Title);
    let meaning = &evidence.title_meaning;
    Fit {
        coverage: title.lexical.covered(best),
        words: Fit::words(search, title.best_symbols.best),
        nearness: meaning.semantic.as_ref().map(|_| meaning.files.best),
        named: 0.0,
        is_familiar: title.lexical.is_familiar(best),
        holds_half: title.lexical.holds_half(best),
        chance,
        is_traced: !evidence.frames.is_empty(),
    }
}
