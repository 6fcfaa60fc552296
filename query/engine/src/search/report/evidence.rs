//! Gathers what the whole repository has to say of a report.

use almanac_format::graph::{FileId, Role, SymbolId};
use almanac_format::history::History;
use almanac_format::table::Id;
use almanac_format::text::path_fields;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::flow::{self, Flow};
use super::mentions::Mentions;
use super::past;
use crate::search::hits::{greatest, keep_best, share};
use crate::search::lexical::{Curve, Lexical};
use crate::search::passages::Part;
use crate::search::semantic::{Scan, Semantic};
use crate::search::vocabulary::Term;
use crate::search::{Search, paths, trace};

/// The graph is followed from this many of the definitions, and of the tests, that match best.
const LEADERS: usize = 10;
/// Lines and commit subjects are matched with this many terms.
const KEY_TERMS: usize = 64;

/// Which of a report's words are matched.
#[derive(Clone, Copy)]
pub(super) enum Words {
    All,
    Title,
    Prose,
    Code,
    Error,
    /// All, by other curves.
    Once,
    Dense,
}

const WORDS: [Words; 7] =
    [Words::All, Words::Title, Words::Prose, Words::Code, Words::Error, Words::Once, Words::Dense];

impl Words {
    fn curve(self) -> Curve {
        match self {
            Self::Once => Curve::ONCE,
            Self::Dense => Curve::DENSE,
            _ => Curve::USUAL,
        }
    }

    pub(super) fn weight(self, term: &Term) -> f32 {
        match self {
            Self::All | Self::Once | Self::Dense => term.weight,
            Self::Title => term.parts[Part::Title as usize],
            Self::Prose => term.parts[Part::Prose as usize],
            Self::Code => term.parts[Part::Code as usize],
            Self::Error => term.parts[Part::Error as usize],
        }
    }
}

/// A value for each file. That of the best file, as its role weighs it, is 1.
#[derive(Default)]
pub(super) struct ByFile {
    values: Vec<f32>,
    pub best: f32,
}

impl ByFile {
    fn new(search: &Search, values: Vec<f32>) -> Self {
        let weighted = values.iter().zip(&search.scope.file_weights);
        Self { best: greatest(weighted.map(|(value, weight)| value * weight)), values }
    }

    pub(super) fn of_each(search: &Search, value: impl Fn(FileId) -> f32) -> Self {
        let value = |file| if search.scope.admits(file) { value(file) } else { 0.0 };
        Self::new(search, search.graph.files.ids().map(value).collect())
    }

    pub(super) fn of_symbols(search: &Search, amounts: &Flow) -> Self {
        let mut values = vec![0.0_f32; search.graph.files.len()];
        for (symbol, amount) in amounts {
            values[search.corpus.file_of[symbol.index()].index()] += amount.powi(4);
        }
        Self::new(search, values.into_iter().map(|sum| sum.powf(0.25)).collect())
    }

    pub(super) fn get(&self, file: FileId) -> f32 {
        share(self.values.get(file.index()).copied().unwrap_or(0.0), self.best)
    }
}

/// How some of a report's words match.
pub(super) struct Matches {
    pub lexical: Lexical,
    pub whole_files: ByFile,
    pub best_symbols: ByFile,
}

/// How near to some of a report's words the meaning is.
pub(super) struct Meaning {
    pub semantic: Option<Semantic>,
    pub files: ByFile,
}

pub(super) struct Frame {
    /// How many of the repository's frames lie further in.
    pub depth: usize,
    pub is_outermost: bool,
    pub line: Option<u32>,
}

pub(super) struct Evidence<'a> {
    pub search: &'a Search<'a>,
    pub history: Option<History<'a>>,
    matches: [Matches; WORDS.len()],
    /// How well each file's path matches.
    pub path_words: ByFile,
    pub meaning: Meaning,
    pub title_meaning: Meaning,
    pub mentions: Mentions<'a>,
    pub frames: FxHashMap<SymbolId, Frame>,
    /// The same, the inner ones weighing more.
    pub on_stack: Flow,
    /// The files that the report names by their paths.
    pub paths: Flow,
    pub below_names: Flow,
    pub above_names: Flow,
    pub bases_of_names: Flow,
    pub below_frames: Flow,
    pub below_matches: Flow,
    pub above_matches: Flow,
    pub below_tests: Flow,
    pub tested: ByFile,
    /// How well the test file matches that is named after each file.
    pub own_tests: ByFile,
    pub like_commits: ByFile,
    pub commits_like_title: ByFile,
    /// The weightiest of the report's terms that occur in the repository.
    pub terms: Vec<(String, f32)>,
}

impl<'a> Evidence<'a> {
    pub(super) fn gather(search: &'a Search<'a>) -> Result<Self> {
        let graph = &search.graph;
        let lexicals = Lexical::score_each(search, WORDS.map(Words::curve), |term| {
            WORDS.map(|words| words.weight(term))
        })?;
        let matches = lexicals.map(|lexical| Matches {
            whole_files: ByFile::of_each(search, |file| lexical.files[file.index()]),
            best_symbols: ByFile::of_each(search, |file| {
                lexical.best_symbol(search, file) / search.scope.file_weights[file.index()]
            }),
            lexical,
        });
        let lexical = &matches[Words::All as usize].lexical;
        let meaning = |words: Words| {
            // Most of a report's words are beside the point, so rare ones count for still more.
            let weight = |_, term: usize| {
                words.weight(&search.query.vocabulary.terms[term]) * lexical.rarities[term].0.sqrt()
            };
            let scan = Scan::of(search, weight)?;
            let semantic = scan.map(|scan| scan.complete(search, lexical)).transpose()?;
            let near = |it: &Semantic| ByFile::of_each(search, |file| it.file(search, file));
            anyhow::Ok(Meaning { files: semantic.as_ref().map(near).unwrap_or_default(), semantic })
        };
        let key_terms = |words: Words| {
            let mut terms = lexical.known_terms(search, |term| words.weight(term));
            keep_best(&mut terms, KEY_TERMS, |(text, weight)| (*weight, text.clone()));
            terms
        };
        let history = History::open(search.artifact.container())?;
        let like = |terms: &[(String, f32)]| {
            let likeness = history.as_ref().map(|it| past::likeness(search, it, terms));
            ByFile::new(search, likeness.unwrap_or_default())
        };

        let terms = key_terms(Words::All);
        let mentions = Mentions::find(search, lexical);
        let frames = frames(search);
        let on_stack: Flow =
            frames.iter().map(|(&symbol, it)| (symbol, 1.0 / (1.0 + it.depth as f32))).collect();
        let best_code = leaders(search, lexical, false);
        let below_tests = flow::down(graph, &leaders(search, lexical, true), 2);
        Ok(Self {
            search,
            history,
            path_words: ByFile::of_each(search, |file| lexical.from_path[file.index()]),
            meaning: meaning(Words::All)?,
            title_meaning: meaning(Words::Title)?,
            paths: paths::pins(search)?.iter().map(|pin| (pin.symbol, pin.bonus)).collect(),
            below_names: flow::down(graph, &mentions.seeds, 3),
            above_names: flow::up(graph, &mentions.seeds),
            bases_of_names: flow::bases(graph, &mentions.seeds),
            below_frames: flow::down(graph, &on_stack, 2),
            below_matches: flow::down(graph, &best_code, 2),
            above_matches: flow::up(graph, &best_code),
            tested: ByFile::of_symbols(search, &below_tests),
            below_tests,
            own_tests: own_tests(search, lexical),
            like_commits: like(&terms),
            commits_like_title: like(&key_terms(Words::Title)),
            terms,
            on_stack,
            mentions,
            frames,
            matches,
        })
    }

    pub(super) fn matches(&self, words: Words) -> &Matches {
        &self.matches[words as usize]
    }
}

fn frames(search: &Search) -> FxHashMap<SymbolId, Frame> {
    let mut frames = FxHashMap::default();
    let pins = trace::pins(search);
    for pin in &pins {
        let is_outermost = pins.last().is_some_and(|last| last.symbol == pin.symbol);
        let depth = frames.len();
        frames.entry(pin.symbol).or_insert(Frame { depth, is_outermost, line: pin.line });
    }
    frames
}

/// The functions of the product, or of its tests, that match best.
fn leaders(search: &Search, lexical: &Lexical, of_tests: bool) -> Flow {
    let graph = &search.graph;
    let role = if of_tests { Role::Test } else { Role::Implementation };
    let files = search.scope.admitted_files().filter(|&file| graph.files.role.get(file) == role);
    let scored = files.flat_map(|file| {
        search
            .corpus
            .members(file)
            .skip(1)
            .map(move |it| (SymbolId::at(it), lexical.symbol(file, it)))
    });
    let mut best: Vec<_> = scored.filter(|it| it.1 > 0.0).collect();
    keep_best(&mut best, LEADERS, |&(symbol, score)| (score, symbol));
    best.into_iter().map(|(symbol, score)| (symbol, score.powi(2))).collect()
}

fn own_tests(search: &Search, lexical: &Lexical) -> ByFile {
    let files = &search.graph.files;
    let subject = |file| {
        let name = path_fields(files.path.get(file)).1;
        let name = name.strip_prefix("test_").unwrap_or(name);
        ["_test", ".test", ".spec", "Test"]
            .iter()
            .find_map(|it| name.strip_suffix(it))
            .unwrap_or(name)
    };
    let mut scores = FxHashMap::<&str, f32>::default();
    for file in search.scope.admitted_files().filter(|&it| files.role.get(it) == Role::Test) {
        let score = scores.entry(subject(file)).or_default();
        *score = score.max(lexical.files[file.index()]);
    }
    ByFile::of_each(search, |file| scores.get(subject(file)).copied().unwrap_or(0.0))
}
