//! Finds definitions by their names.

use almanac_format::graph::{Graph, SymbolId, SymbolKind};
use almanac_format::terms;
use almanac_format::text::Field;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Hit, Pin, Search, Shape};

/// When the whole query is a name, its definition outranks anything that only mentions it.
const DEFINITION_BONUS: f32 = 2.0;
/// For a name within prose, shared among its definitions.
const MENTION_BONUS: f32 = 0.15;
/// For `c.Copy()`, which is quoted from code that the writer ran.
const MEMBER_BONUS: f32 = 0.6;
/// A name in another letter case, or under another qualifier, may be a coincidence.
const INEXACT_SHARE: f32 = 0.3;
/// Every file that imports a module in JavaScript has a variable of its name.
const VARIABLE_SHARE: f32 = 0.25;
/// A type or a function is more often meant than a method of the same name.
const MEMBER_SHARE: f32 = 0.7;

/// A qualifier of no more letters is a variable, as these are.
const VARIABLE_LETTERS: usize = 2;
const RECEIVERS: &[&str] = &["app", "ctx", "req", "res", "self", "this"];

/// The definitions of the names that the query holds.
pub(super) fn pins(search: &Search) -> Vec<Pin> {
    let mut pins = Vec::new();
    for name in search.query.names() {
        let definitions = definitions(search, name);
        let bonus = match search.query.shape {
            Shape::Identifier | Shape::Path => DEFINITION_BONUS,
            _ if is_on_variable(search, name) => MEMBER_BONUS / (definitions.len() as f32).sqrt(),
            Shape::Prose | Shape::Trace | Shape::Report => {
                MENTION_BONUS / (definitions.len() as f32).sqrt()
            }
        };
        for (symbol, fit) in definitions {
            let graph = &search.graph;
            // A part is not ranked, so what holds it stands for it.
            let holder = graph.parent(symbol).filter(|_| graph.is_part(symbol));
            let line = holder.map(|_| graph.symbols.line.get(symbol));
            let symbol = holder.unwrap_or(symbol);
            pins.extend((search.scope.weight(symbol) > 0.0).then_some(Pin {
                symbol,
                bonus: bonus * fit,
                line,
            }));
        }
    }
    pins
}

/// In prose, `c.Copy` is a member of whatever the variable `c` holds.
fn is_on_variable(search: &Search, name: &str) -> bool {
    let is_variable = |it: &str| it.len() <= VARIABLE_LETTERS || RECEIVERS.contains(&it);
    search.query.shape != Shape::Identifier && name.rsplit('.').nth(1).is_some_and(is_variable)
}

/// The symbols called `name`, each with how well it fits, up to 1.
fn definitions(search: &Search, name: &str) -> Vec<(SymbolId, f32)> {
    let graph = &search.graph;
    let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let last = parts.next().unwrap_or_default();
    let qualifier = parts.next();
    let is_on_variable = is_on_variable(search, name);
    let fit = |symbol: SymbolId| {
        let is_member = || graph.symbols.qualified.get(symbol).contains('.');
        let fits = |qualifier| is_under(graph, symbol, qualifier) || is_on_variable && is_member();
        let exact = |is_exact: bool| if is_exact { 1.0 } else { INEXACT_SHARE };
        let kind = match graph.symbols.kind.get(symbol) {
            kind if !kind.has_identifier() => 0.0,
            SymbolKind::Variable | SymbolKind::Module => VARIABLE_SHARE,
            SymbolKind::Field if qualifier.is_none() => VARIABLE_SHARE,
            SymbolKind::Method | SymbolKind::Property if qualifier.is_none() => MEMBER_SHARE,
            _ => 1.0,
        };
        kind * weight(search, symbol)
            * exact(graph.symbols.name.get(symbol) == last)
            * exact(qualifier.is_none_or(fits))
    };
    let named = graph.named(last).chain(graph.parts_named(last));
    named.map(|symbol| (symbol, fit(symbol))).filter(|&(_, fit)| fit > 0.0).collect()
}

fn weight(search: &Search, symbol: SymbolId) -> f32 {
    match search.graph.is_part(symbol) {
        true => search.filter.weight_of_part(&search.graph, symbol),
        false => search.scope.weight(symbol),
    }
}

/// Whether `qualifier` is a type, a module or a folder around the symbol.
pub(super) fn is_under(graph: &Graph, symbol: SymbolId, qualifier: &str) -> bool {
    let outer = graph.symbols.qualified.get(symbol).rsplit('.').skip(1);
    outer
        .chain(graph.path_of(symbol).split(['/', '.']))
        .any(|part| part.eq_ignore_ascii_case(qualifier))
}

/// The definitions whose names are the query, then those whose names have all its words, then those
/// that contain it.
pub(super) fn find(search: &Search) -> Result<Vec<Hit>> {
    let graph = &search.graph;
    let name = search.query.name();
    let last = search.query.bare_name();
    let likeness =
        |symbol| (last.len() as f32 / graph.symbols.name.get(symbol).len() as f32).min(1.0);

    let mut fits: FxHashMap<_, _> =
        with_all_words(search, last)?.map(|symbol| (symbol, likeness(symbol))).collect();
    if fits.is_empty() && !last.is_empty() {
        let fragment = last.to_lowercase();
        let holds =
            |symbol: &SymbolId| graph.symbols.name.get(*symbol).to_lowercase().contains(&fragment);
        fits.extend(graph.symbols.ids().filter(holds).map(|symbol| (symbol, likeness(symbol))));
    }
    fits.retain(|&symbol, fit| {
        *fit *= weight(search, symbol);
        *fit > 0.0 && graph.symbols.kind.get(symbol).has_identifier()
    });
    fits.extend(definitions(search, name).into_iter().map(|(symbol, fit)| (symbol, 1.0 + fit)));
    Ok(fits.into_iter().map(|(symbol, score)| Hit { symbol, score, line: None }).collect())
}

fn with_all_words(search: &Search, text: &str) -> Result<impl Iterator<Item = SymbolId> + use<>> {
    let words: Vec<_> = terms::tokens(text).into_iter().flat_map(terms::words).collect();
    let mut found = FxHashMap::<SymbolId, usize>::default();
    for word in &words {
        search.artifact.text()?.postings(Field::Name, &terms::stem(word), |symbol, _| {
            *found.entry(symbol).or_default() += 1
        })?;
    }
    Ok(found.into_iter().filter(move |&(_, count)| count == words.len()).map(|(symbol, _)| symbol))
}
