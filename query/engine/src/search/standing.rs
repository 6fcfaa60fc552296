//! Scores files on a scale that the members of a workspace share.
//!
//! A ranking's own scores are shares of its best, so each repository has a perfect hit for any query.
//! A standing is made only of measures that mean the same everywhere. Its weights give log-odds. They
//! are rounded from a softmax regression on paraphrases, each asked of twelve repositories.

use almanac_format::graph::{FileId, Graph};
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

use super::hits::{score_of_chance, share};
use super::lexical::Lexical;
use super::semantic::Semantic;
use super::{Confidence, Ranking, Search, Spread};

const WORDS: f32 = 6.0;
const COVERAGE: f32 = 2.0;
const NEARNESS: f32 = 16.0;
/// For the logarithm of what the file's role makes it count.
const ROLE: f32 = 5.5;
// The best of many symbols matches better than the best of few, whatever is asked. These are for the
// logarithms of their numbers.
const SYMBOLS_IN_FILE: f32 = -0.35;
const SYMBOLS_IN_REPOSITORY: f32 = -0.6;
/// No smaller repository gains by its size.
const FEWEST_SYMBOLS: usize = 1000;
/// Set and not fitted, so that a definition outranks any file that only uses its name.
const NAMED: f32 = 10.0;
/// The log-odds that score 1, which words and meaning alone do not reach.
const FULL: f32 = 30.0;
/// Without vectors, a file is taken to be this near if it has none of the query's words, and all.
const USUAL_NEARNESS: [f32; 2] = [0.3, 0.7];

/// Another file is worth more than a file's further hit when the repository is in doubt too. Such a
/// hit keeps this power of its share of the file's score.
const FURTHER_HIT_POWER: i32 = 4;
/// A repository whose best hit has this share of the best score is a third as likely.
const RIVAL_SHARE: f32 = 0.85;

/// `named` is the bonus that the file has because the query names it or something in it.
pub(super) fn of(
    search: &Search,
    lexical: &Lexical,
    semantic: Option<&Semantic>,
    file: FileId,
    named: f32,
) -> f32 {
    let symbols = search.scope.symbols.len();
    let words = share(lexical.file_by_term(file), (symbols as f32 + 2.0).ln());
    let coverage = lexical.covered(file);
    let [far, near] = USUAL_NEARNESS;
    let nearness = semantic.map_or(far + (near - far) * coverage, |it| it.file(search, file));
    let log_odds = WORDS * words
        + COVERAGE * coverage
        + NEARNESS * nearness
        + ROLE * search.scope.file_weights[file.index()].ln()
        + SYMBOLS_IN_FILE * (search.corpus.members(file).len() as f32).ln_1p()
        + SYMBOLS_IN_REPOSITORY * (symbols.max(FEWEST_SYMBOLS) as f32).ln()
        + NAMED * named;
    score_of_chance((log_odds - FULL).exp())
}

impl Ranking {
    /// Makes its scores compare with those of other repositories. Its files keep their order, which
    /// knows of commits and paths too: the first takes the best standing, the second the next.
    pub fn put_on_common_scale(&mut self, graph: &Graph, spread: Spread) {
        self.standings.sort_by(|left, right| right.total_cmp(left));
        let Some((best, &standing)) = self.hits.first().zip(self.standings.first()) else { return };
        if spread != Spread::Files {
            let scale = share(standing, best.score);
            return self.hits.iter_mut().for_each(|hit| hit.score *= scale);
        }
        let mut standings = self.standings.iter().copied();
        let mut files = FxHashMap::default();
        for hit in &mut self.hits {
            let first_hit = || (hit.score, standings.next().unwrap_or(0.0));
            let (first, standing) =
                *files.entry(graph.symbols.file.get(hit.symbol)).or_insert_with(first_hit);
            hit.score = standing * share(hit.score, first).powi(FURTHER_HIT_POWER);
        }
        self.hits.sort_by(|left, right| right.score.total_cmp(&left.score));
    }

    /// Lowers its confidence if the next best repository comes close. Both are on the common scale.
    pub fn doubt_beside(&mut self, next: &Self) {
        let best = self.hits.first().zip(next.hits.first());
        let has_rival = best.is_some_and(|(own, other)| other.score >= RIVAL_SHARE * own.score);
        if has_rival && self.total.is_none() && self.confidence == Confidence::High {
            self.confidence = Confidence::Medium;
        }
    }
}
