//! Finds an exact word or phrase. The index narrows the files down, and their sources decide.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::terms::{self, is_identifier_char};
use almanac_format::text::{self, Field};
use anyhow::Result;
use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::{Hit, Search};

/// More tokens hardly narrow the files further.
const NARROWING_TOKENS: usize = 8;
/// Letter case is ignored, but a match in the same case comes first.
const OTHER_CASE_SHARE: f32 = 0.8;
/// For a match in a symbol's own name.
const DEFINITION_FACTOR: f32 = 2.0;
/// Each further symbol of a file counts this much of the one before, so that one file does not
/// flood the list.
const SAME_FILE_DECAY: f32 = 0.95;

/// One hit for each symbol that holds the text, at its first match.
pub(super) fn find(search: &Search) -> Result<Vec<Hit>> {
    let graph = &search.graph;
    let phrase = search.query.text;
    let sources = search.artifact.sources()?;
    let folded_phrase = phrase.to_ascii_lowercase();
    let finder = Finder::new(&folded_phrase);
    let mut hits = Vec::new();
    for file in candidates(search)? {
        crate::leash::check();
        let source = sources.text(file)?;
        let folded = source.to_ascii_lowercase();
        let mut matches = finder
            .find_iter(folded.as_bytes())
            .filter(|&at| is_whole(&source, at, phrase))
            .peekable();
        if matches.peek().is_none() {
            continue;
        }
        let spans = graph
            .symbols_in(file)
            .map(|id| (graph.symbols.start_line.get(id), graph.symbols.end_line.get(id)));
        let owners = text::line_owners(source.lines().count(), spans);
        let mut line = 0;
        let mut counted = 0;
        let mut seen = FxHashSet::default();
        for at in matches {
            line += memchr::memchr_iter(b'\n', &source.as_bytes()[counted..at]).count();
            counted = at;
            let symbol = SymbolId::at(search.corpus.members(file).start + owners[line] as usize);
            if search.scope.weight(symbol) > 0.0 && seen.insert(symbol) {
                let case = if source[at..].starts_with(phrase) { 1.0 } else { OTHER_CASE_SHARE };
                let place = if graph.symbols.name.get(symbol) == phrase {
                    DEFINITION_FACTOR
                } else {
                    SAME_FILE_DECAY.powi(seen.len() as i32)
                };
                hits.push(Hit {
                    symbol,
                    score: search.scope.weight(symbol) * case * place,
                    line: Some(line as u32 + 1),
                });
            }
        }
    }
    Ok(hits)
}

/// Whether the match at `at` neither starts nor ends inside a token.
fn is_whole(source: &str, at: usize, phrase: &str) -> bool {
    let joins = |left: Option<char>, right: Option<char>| {
        [left, right].iter().all(|letter| {
            letter.is_some_and(|letter| is_identifier_char(letter) && !terms::is_unspaced(letter))
        })
    };
    !joins(source[..at].chars().next_back(), phrase.chars().next())
        && !joins(phrase.chars().next_back(), source[at + phrase.len()..].chars().next())
}

fn candidates(search: &Search) -> Result<Vec<FileId>> {
    let mut files: Vec<_> =
        search.scope.admitted_files().filter(|_| !search.query.text.is_empty()).collect();
    let terms = terms::tokens(search.query.text).into_iter().map(terms::whole_term);
    for term in terms.filter(|term| !term.is_empty()).take(NARROWING_TOKENS) {
        let mut holders = FxHashSet::default();
        search.artifact.text()?.postings(Field::Body, &term, |symbol, _| {
            holders.extend(search.corpus.file_of.get(symbol.index()).copied())
        })?;
        files.retain(|file| holders.contains(file));
    }
    Ok(files)
}
