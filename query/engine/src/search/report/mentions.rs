//! The names that a report holds, and the product's definitions that have them.

use almanac_format::graph::{Role, SymbolId, SymbolKind};
use almanac_format::terms::{self, is_identifier_char};
use rustc_hash::FxHashMap;

use crate::search::Search;
use crate::search::lexical::Lexical;
use crate::search::names::is_under;
use crate::search::passages::{PARTS, Part};

/// A word of a sentence may be a name, as "simplify" is, or only a word.
const PLAIN_WORD: f32 = 0.4;
/// A name in code that is neither called nor a type's is more often the script's own variable.
const BARE_IN_CODE: f32 = 0.5;
/// A name that more definitions share leads nowhere.
const MAX_NAMESAKES: usize = 40;
/// By [`Part`], how much a name there says of where the fault lies.
const SEED_WEIGHTS: [f32; PARTS] = [2.0, 1.0, 0.7, 0.5, 0.0];

#[derive(Clone, Copy, Default)]
pub(super) struct Mention {
    /// By [`Part`], from 0 to 1: how surely it is written as a name, times how rare it is.
    pub parts: [f32; PARTS],
    /// What each of its definitions gets.
    pub share: f32,
}

impl Mention {
    pub(super) fn of(&self, part: Part) -> f32 {
        self.parts[part as usize]
    }

    pub(super) fn anywhere(&self) -> f32 {
        self.parts.iter().zip(SEED_WEIGHTS).map(|(it, weight)| it * weight).sum::<f32>().sqrt()
    }
}

pub(super) struct Mentions<'q> {
    names: FxHashMap<&'q str, Mention>,
    /// The definitions that are named, each with how surely.
    pub seeds: FxHashMap<SymbolId, f32>,
    /// Those that are named with their type or module.
    pub qualified: Vec<SymbolId>,
    /// Each `a.b.c`, as `/a/b/c`.
    pub modules: Vec<String>,
}

impl<'q> Mentions<'q> {
    pub(super) fn find(search: &Search<'q>, lexical: &Lexical) -> Self {
        let mut names = FxHashMap::<&str, Mention>::default();
        let mut qualifiers = FxHashMap::<&str, Vec<&str>>::default();
        let mut modules = Vec::new();
        for passage in &search.query.passages {
            let is_sentence = matches!(passage.part, Part::Title | Part::Prose | Part::Error);
            let is_in_chain = |letter| is_identifier_char(letter) || ".:".contains(letter);
            for piece in passage.pieces() {
                for chain in piece.split(|letter| !is_in_chain(letter)) {
                    let at = chain.as_ptr().addr() - piece.as_ptr().addr();
                    let links = terms::tokens(chain);
                    let is_marked = links.len() > 1
                        || piece[..at].ends_with('`')
                        || piece[at + chain.len()..].starts_with(['(', '`']);
                    for (place, &name) in links.iter().enumerate() {
                        let is_spelt = name.contains(|it: char| it == '_' || it.is_uppercase());
                        let sureness = match is_sentence {
                            _ if is_marked || is_spelt => 1.0,
                            true => PLAIN_WORD,
                            false => BARE_IN_CODE,
                        };
                        let known =
                            &mut names.entry(name).or_default().parts[passage.part as usize];
                        *known = known.max(sureness);
                        if place > 0 && passage.part != Part::Trace {
                            qualifiers.entry(name).or_default().push(links[place - 1]);
                        }
                    }
                    if links.len() > 1 && passage.part != Part::Trace {
                        modules.push(format!("/{}", links.join("/").to_lowercase()));
                    }
                }
            }
        }
        names.retain(|name, _| name.len() > 1 && !terms::is_stop_word(&name.to_lowercase()));
        modules.sort_unstable();
        modules.dedup();
        qualifiers.values_mut().for_each(|all| {
            all.sort_unstable();
            all.dedup();
        });

        let graph = &search.graph;
        let rarest = (graph.definitions().len() as f32 + 2.0).ln();
        let mut seeds = FxHashMap::default();
        let mut qualified = Vec::new();
        for (name, mention) in &mut names {
            let term = search.query.vocabulary.position(&terms::whole_term(name));
            let rarity = term.map_or(0.0, |term| (lexical.rarities[term].0 / rarest).min(1.0));
            mention.parts = mention.parts.map(|sureness| sureness * rarity);
            let is_meant = |&symbol: &SymbolId| {
                graph.symbols.name.get(symbol) == *name
                    && !graph.symbols.test.get(symbol)
                    && graph.symbols.kind.get(symbol) != SymbolKind::File
                    && graph.files.role.get(graph.symbols.file.get(symbol)) == Role::Implementation
            };
            let meant: Vec<_> = graph.named(name).filter(is_meant).collect();
            mention.share = 1.0 / (meant.len().max(1) as f32).sqrt();
            let qualifiers = qualifiers.get(name).map_or(&[][..], Vec::as_slice);
            for &symbol in &meant {
                if qualifiers.iter().any(|qualifier| is_under(graph, symbol, qualifier)) {
                    qualified.push(symbol);
                    seeds.insert(symbol, mention.anywhere().powi(2));
                } else if meant.len() <= MAX_NAMESAKES {
                    seeds.insert(symbol, mention.anywhere().powi(2) * mention.share);
                }
            }
        }
        qualified.sort_unstable();
        Self { names, seeds, qualified, modules }
    }

    pub(super) fn get(&self, name: &str) -> Mention {
        self.names.get(name).copied().unwrap_or_default()
    }

    /// The surest name that this one ends in, as `visit_Call` and `_eval_simplify` do.
    pub(super) fn ending(&self, name: &str) -> Mention {
        let starts = name
            .char_indices()
            .skip(1)
            .filter(|&(at, letter)| letter.is_uppercase() || name[..at].ends_with('_'));
        let ends = starts.map(|(at, _)| self.get(&name[at..]));
        ends.max_by(|left, right| left.anywhere().total_cmp(&right.anywhere())).unwrap_or_default()
    }
}
