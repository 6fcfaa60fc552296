//! Compares an artifact under its overlay with one that was built afresh, by all that can be read.

use std::collections::BTreeSet;
use std::fmt::Debug;

use almanac_format::graph::FileId;
use almanac_format::text::Field;
use almanac_format::vectors::Code;
use almanac_format::{Artifact, history, terms};

type Verdict = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// Fails with the first difference.
pub fn reads_like(edited: &Artifact, clean: &Artifact) -> Verdict {
    edited.verify()?;
    let both = [edited, clean];
    same("the manifest", both, |it| [it.manifest()])?;
    same("the history", both, |it| it.container().section(history::SECTION).ok())?;
    let graphs = [&edited.graph()?, &clean.graph()?];
    same("a file", graphs, |it| it.files.ids().map(|id| it.files.row(id)))?;
    same("a symbol", graphs, |it| it.symbols.ids().map(|id| it.symbols.row(id)))?;
    same("an edge", graphs, |it| it.edges.ids().map(|id| it.edges.row(id)))?;
    same("a route", graphs, |it| it.routes.ids().map(|id| it.routes.row(id)))?;
    same("an export", graphs, |it| it.exports.ids().map(|id| it.exports.row(id)))?;
    same("an aside", graphs, |it| it.files.ids().map(|id| Vec::from_iter(it.asides(id))))?;
    same("an incoming edge", graphs, |it| it.symbols.ids().flat_map(|id| it.incoming(id)))?;
    same("the order of names", graphs, |it| it.by_name())?;
    same("a part's namesakes", graphs, |it| {
        let parts = it.symbols.ids().filter(|&id| it.is_part(id));
        let names = BTreeSet::from_iter(parts.map(|id| it.symbols.name.get(id)));
        names.into_iter().flat_map(|name| it.parts_named(name))
    })?;
    let files = || graphs[1].files.ids();
    let sources = [edited.sources()?, clean.sources()?];
    same("a source", sources, |it| files().map(move |id| it.table.row(id)))?;
    let facts = [edited.facts()?.ok_or("no facts")?, clean.facts()?.ok_or("no facts")?];
    same("a file's facts", facts, |it| files().map(move |id| it.table.row(id)))?;

    let segments = [edited.segments()?, clean.segments()?];
    same("a length", segments, |it| it.symbol_lengths.iter().chain(it.file_lengths.iter()))?;
    same("a mean length", segments, |it| [it.mean_symbol_length, it.mean_file_length])?;
    let definitions = 0..graphs[1].definitions().len();
    same("a vector", [edited.vectors()?, clean.vectors()?], |it| {
        let codes = it.into_iter().flat_map(|it| it.codes(definitions.clone())).flatten();
        codes.map(|code: Code| code.as_bytes().to_vec())
    })?;

    let stored = edited.with(None);
    let old = stored.sources()?;
    let is_edited = |&file: &FileId| old.table.hash.get(file) != sources[0].table.hash.get(file);
    for file in files().filter(is_edited) {
        same("the edges of a name", graphs, |it| {
            it.symbols_in(file).flat_map(|id| it.edges_naming(id))
        })?;
        let text = old.text(file)? + &sources[0].text(file)? + graphs[0].files.path.get(file);
        for term in BTreeSet::from_iter(terms::tokens(&text).into_iter().map(terms::whole_term)) {
            same(&format!("the term {term}"), [edited.text()?, clean.text()?], |it| {
                let mut found = Vec::new();
                for field in Field::ALL {
                    let add = |symbol, count| found.push((field as u8, symbol, count));
                    it.postings(field, &term, add).expect("it was verified");
                }
                found.sort_unstable();
                [(it.frequency(&term).ok(), found)]
            })?;
        }
    }
    Ok(edited.container().intact()?)
}

fn same<S, I>(what: &str, both: [S; 2], read: impl Fn(S) -> I) -> Verdict
where
    I: IntoIterator<Item: PartialEq + Debug>,
{
    let [found, mut expected] = both.map(|side| read(side).into_iter());
    for found in found.map(Some).chain([None]) {
        let expected = expected.next();
        if found != expected {
            return Err(format!("{what} differs: {found:.300?}, not {expected:.300?}").into());
        }
    }
    Ok(())
}
