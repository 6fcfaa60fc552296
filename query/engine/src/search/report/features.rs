//! The measures of a definition and of a file, for which `weights.tsv` has a weight each.

use almanac_format::graph::{FileId, SymbolId, SymbolKind};
use almanac_format::table::Id;
use almanac_format::terms;
use almanac_format::text::path_fields;

use super::evidence::{Evidence, Meaning, Words};
use super::flow::Flow;
use super::mentions::Mention;
use super::past::Past;
use crate::search::hits::{greatest, share};
use crate::search::passages::Part;
use crate::search::priors::area_share;
use crate::search::quotes::Quoted;
use crate::walk::CONSTRUCTORS;

type Table<F> = &'static [(&'static str, F)];

/// A file also has the greatest value of each of these among its definitions.
pub(super) const OF_DEFINITION: Table<fn(&Definition) -> f32> = &[
    ("words", |it| it.words(Words::All)),
    ("words squared", |it| it.words(Words::All).powi(2)),
    ("title words", |it| it.words(Words::Title)),
    ("prose words", |it| it.words(Words::Prose)),
    ("code words", |it| it.words(Words::Code)),
    ("error words", |it| it.words(Words::Error)),
    ("words once", |it| it.words(Words::Once)),
    ("dense words", |it| it.words(Words::Dense)),
    ("meaning", |it| it.nearness(&it.file.all.meaning)),
    ("title meaning", |it| it.nearness(&it.file.all.title_meaning)),
    ("name in title", |it| it.name.title),
    ("name in text", |it| it.name.text),
    ("name's weight in title", |it| it.name.title_weight),
    ("name's weight in text", |it| it.name.text_weight),
    ("owner's name in title", |it| it.owner_name.title),
    ("owner's name in text", |it| it.owner_name.text),
    ("named in title", |it| it.mention.of(Part::Title) * it.mention.share),
    ("named in prose", |it| it.mention.of(Part::Prose) * it.mention.share),
    ("named in code", |it| it.mention.of(Part::Code) * it.mention.share),
    ("named", |it| it.mention.anywhere()),
    ("named in full", |it| {
        f32::from(it.file.all.mentions.qualified.binary_search(&it.symbol).is_ok())
    }),
    ("owner named in title", |it| it.owner.of(Part::Title)),
    ("owner named", |it| it.owner.anywhere()),
    ("named with owner", |it| {
        it.owner.anywhere() * it.mention.anywhere().max(it.ending.anywhere())
    }),
    ("ending named in title", |it| it.ending.of(Part::Title)),
    ("ending named", |it| it.ending.anywhere()),
    ("constructor of named", |it| f32::from(it.is_constructor()) * it.owner.anywhere()),
    ("inherited by named", |it| {
        it.parent.map_or(0.0, |owner| at(&it.file.all.bases_of_names, owner))
    }),
    ("frame", |it| f32::from(it.file.all.frames.contains_key(&it.symbol))),
    ("inner frame", |it| {
        it.file.all.frames.get(&it.symbol).map_or(0.0, |it| 1.0 / (1.0 + it.depth as f32))
    }),
    ("outermost frame", |it| {
        f32::from(it.file.all.frames.get(&it.symbol).is_some_and(|it| it.is_outermost))
    }),
    ("raises", |it| it.quoted.map_or(0.0, |it| it.raised)),
    ("quoted in title", |it| it.quoted(Part::Title)),
    ("quoted in prose", |it| it.quoted(Part::Prose)),
    ("quoted in code", |it| it.quoted(Part::Code)),
    ("quoted in trace", |it| it.quoted(Part::Trace)),
    ("used by named", |it| at(&it.file.all.below_names, it.symbol)),
    ("uses named", |it| at(&it.file.all.above_names, it.symbol)),
    ("used by frame", |it| at(&it.file.all.below_frames, it.symbol)),
    ("used by match", |it| at(&it.file.all.below_matches, it.symbol)),
    ("uses match", |it| at(&it.file.all.above_matches, it.symbol)),
    ("used by test", |it| at(&it.file.all.below_tests, it.symbol)),
    ("named in commits", |it| it.file.past.words.get(it.text).map_or(0.0, |count| count.ln_1p())),
    ("lines", |it| it.lines().ln_1p()),
    ("branches", |it| (it.file.all.search.graph.symbols.complexity.get(it.symbol) as f32).ln_1p()),
    ("uses of it", |it| (it.file.all.search.graph.incoming(it.symbol).len() as f32).ln_1p()),
    ("uses in it", |it| (it.file.all.search.graph.outgoing(it.symbol).len() as f32).ln_1p()),
    ("is function", |it| f32::from(it.kind.is_callable())),
    ("is type", |it| f32::from(it.kind.is_type())),
    ("is top level", |it| f32::from(it.kind == SymbolKind::File)),
    ("is constructor", |it| f32::from(it.is_constructor())),
    ("is nested", |it| {
        f32::from(
            it.parent.is_some_and(|owner| {
                it.file.all.search.graph.symbols.kind.get(owner).is_callable()
            }),
        )
    }),
    ("is test", |it| f32::from(it.file.all.search.graph.symbols.test.get(it.symbol))),
];

pub(super) const OF_FILE: Table<fn(&File) -> f32> = &[
    ("file words", |it| it.all.matches(Words::All).whole_files.get(it.id)),
    ("file title words", |it| it.all.matches(Words::Title).whole_files.get(it.id)),
    ("file prose words", |it| it.all.matches(Words::Prose).whole_files.get(it.id)),
    ("file code words", |it| it.all.matches(Words::Code).whole_files.get(it.id)),
    ("file error words", |it| it.all.matches(Words::Error).whole_files.get(it.id)),
    ("path words", |it| it.all.path_words.get(it.id)),
    ("coverage", |it| it.all.matches(Words::All).lexical.covered(it.id)),
    ("title coverage", |it| it.all.matches(Words::Title).lexical.covered(it.id)),
    ("file meaning", |it| it.all.meaning.files.get(it.id)),
    ("file title meaning", |it| it.all.title_meaning.files.get(it.id)),
    ("file name in title", |it| it.name.title),
    ("file name in text", |it| it.name.text),
    ("file name's weight in title", |it| it.name.title_weight),
    ("file name's weight in text", |it| it.name.text_weight),
    ("folder in title", |it| it.folder.title),
    ("folder in text", |it| it.folder.text),
    ("path named", |it| at(&it.all.paths, it.all.search.corpus.own_symbol(it.id))),
    ("area named", |it| area_share(it.areas, it.path)),
    ("module named", |it| f32::from(it.is_named_as_module())),
    ("tested", |it| it.all.tested.get(it.id)),
    ("own tests' words", |it| it.all.own_tests.get(it.id)),
    ("like commits", |it| it.all.like_commits.get(it.id)),
    ("commits like title", |it| it.all.commits_like_title.get(it.id)),
    ("commits", |it| it.past.commits.ln_1p()),
    ("recent commits", |it| it.past.recent.ln_1p()),
    ("fixes", |it| it.past.fixes.ln_1p()),
    ("file lines", |it| (it.all.search.graph.files.lines.get(it.id) as f32).ln_1p()),
    ("definitions", |it| (it.all.search.corpus.members(it.id).len() as f32).ln_1p()),
    ("role", |it| it.all.search.scope.file_weights[it.id.index()].ln()),
];

/// How much of a name a report has, by the rarity of its words.
#[derive(Clone, Copy, Default)]
struct Naming {
    /// Shares of the name.
    title: f32,
    text: f32,
    /// What the words weigh, beside the report's weightiest.
    title_weight: f32,
    text_weight: f32,
}

impl Naming {
    fn of(all: &Evidence, name: &str) -> Self {
        let query = all.search.query;
        let rarities = &all.matches(Words::All).lexical.rarities;
        let weightiest = all.terms.first().map_or(0.0, |it| it.1);
        let mut words: Vec<_> = terms::tokens(name).into_iter().flat_map(terms::words).collect();
        words.retain(|word| !terms::is_stop_word(word));
        let mut naming = Self::default();
        for position in
            words.iter().filter_map(|word| query.vocabulary.position(&terms::stem(word)))
        {
            let term = &query.vocabulary.terms[position];
            let in_title = Words::Title.weight(term).min(1.0);
            naming.title += in_title / words.len() as f32;
            naming.text += term.weight.min(1.0) / words.len() as f32;
            naming.title_weight += in_title * share(term.weight * rarities[position].0, weightiest);
            naming.text_weight += share(term.weight * rarities[position].0, weightiest);
        }
        naming
    }
}

pub(super) struct File<'a> {
    all: &'a Evidence<'a>,
    id: FileId,
    path: &'a str,
    areas: &'a [String],
    name: Naming,
    folder: Naming,
    past: Past<'a>,
}

impl<'a> File<'a> {
    pub(super) fn new(all: &'a Evidence<'a>, id: FileId, areas: &'a [String]) -> Self {
        let path = all.search.graph.files.path.get(id);
        let (folders, name) = path_fields(path);
        Self {
            all,
            id,
            path,
            areas,
            name: Naming::of(all, name),
            folder: Naming::of(all, folders.rsplit('/').next().unwrap_or_default()),
            past: all.history.map(|it| Past::of(all.search, &it, id)).unwrap_or_default(),
        }
    }

    /// The values of [`OF_DEFINITION`] for each of its definitions, one after another.
    pub(super) fn definitions(&self, quoted: impl Fn(SymbolId) -> Option<&'a Quoted>) -> Vec<f32> {
        let graph = &self.all.search.graph;
        let members = self.all.search.corpus.members(self.id);
        let name_matches = &self.all.matches(Words::All).lexical.name_matches;
        let naming = |symbol: usize| match name_matches[symbol] > 0.0 {
            true => Naming::of(self.all, graph.symbols.name.get(SymbolId::at(symbol))),
            false => Naming::default(),
        };
        let names: Vec<_> = members.clone().map(naming).collect();
        let mut values = Vec::with_capacity(members.len() * OF_DEFINITION.len());
        for (symbol, &name) in members.clone().map(SymbolId::at).zip(&names) {
            let text = graph.symbols.name.get(symbol);
            let parent = graph.parent(symbol);
            let owner = graph.symbols.qualified.get(symbol).rsplit('.').nth(1);
            let owner_name =
                parent.and_then(|it| names.get(it.index().checked_sub(members.start)?));
            let definition = Definition {
                file: self,
                symbol,
                parent,
                text,
                kind: graph.symbols.kind.get(symbol),
                name,
                owner_name: owner_name.copied().unwrap_or_default(),
                mention: self.all.mentions.get(text),
                owner: self.all.mentions.get(owner.unwrap_or_default()),
                ending: self.all.mentions.ending(text),
                quoted: quoted(symbol),
            };
            values.extend(OF_DEFINITION.iter().map(|(_, measure)| measure(&definition)));
        }
        values
    }

    /// The values of [`OF_FILE`], then the greatest of each of [`OF_DEFINITION`].
    pub(super) fn values(&self, definitions: &[f32]) -> Vec<f32> {
        let width = OF_DEFINITION.len();
        let pooled =
            (0..width).map(|at| greatest(definitions.iter().skip(at).step_by(width).copied()));
        OF_FILE.iter().map(|(_, measure)| measure(self)).chain(pooled).collect()
    }

    fn is_named_as_module(&self) -> bool {
        let stem = self.path.rsplit_once('.').map_or(self.path, |it| it.0);
        let stem = stem.trim_end_matches("/__init__").to_lowercase();
        let Some((at, _)) =
            stem.rmatch_indices('/').nth(1).or(stem.contains('/').then_some((0, "")))
        else {
            return false;
        };
        let tail = format!("/{}", stem[at..].trim_start_matches('/'));
        self.all.mentions.modules.iter().any(|module| {
            module
                .split_once(&tail)
                .is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with('/'))
        })
    }
}

pub(super) struct Definition<'a> {
    file: &'a File<'a>,
    symbol: SymbolId,
    parent: Option<SymbolId>,
    text: &'a str,
    kind: SymbolKind,
    name: Naming,
    owner_name: Naming,
    mention: Mention,
    owner: Mention,
    ending: Mention,
    quoted: Option<&'a Quoted>,
}

impl Definition<'_> {
    fn words(&self, words: Words) -> f32 {
        let matches = self.file.all.matches(words);
        share(matches.lexical.symbol(self.file.id, self.symbol.index()), matches.best_symbols.best)
    }

    fn nearness(&self, meaning: &Meaning) -> f32 {
        let cosine = meaning
            .semantic
            .as_ref()
            .map_or(0.0, |it| it.symbol(self.file.id, self.symbol.index()));
        share(cosine, meaning.files.best)
    }

    fn quoted(&self, part: Part) -> f32 {
        self.quoted.map_or(0.0, |it| it.pairs[part as usize].ln_1p())
    }

    fn lines(&self) -> f32 {
        let symbols = &self.file.all.search.graph.symbols;
        let lines = symbols.end_line.get(self.symbol).saturating_sub(symbols.line.get(self.symbol));
        // The lines of a type or a file are mostly its members'.
        lines as f32 * f32::from(self.kind.is_callable())
    }

    fn is_constructor(&self) -> bool {
        CONSTRUCTORS.contains(&self.text)
    }
}

fn at(flow: &Flow, symbol: SymbolId) -> f32 {
    flow.get(&symbol).copied().unwrap_or(0.0)
}
