//! The last step before a definition is called safe to delete: one search of all text, indexed or
//! not, for every way in which a use of it could be spelt.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use almanac_engine::session::Context;
use almanac_format::graph::{Graph, Language, SymbolId, SymbolKind};
use almanac_format::paths::{file_name, prefix_of};
use anyhow::Result;

use super::neighbours::Neighbours;
use super::{Finding, LIKELY, MENTIONED, conventions, texts};
use crate::Evidence;
use crate::mentions::Mentions;

/// A piece of a name with fewer letters would match strings by chance.
const MIN_PIECE_LETTERS: usize = 2;
const QUOTES: &[u8] = b"\"'`";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Name,
    /// One of [`conventions::derived`].
    Derived,
    /// The start of the name, as the start of a string that goes on with a value: `f"_on_{event}"`.
    Start,
    /// Its end, as the end of such a string.
    End,
}

struct Spelling {
    text: String,
    form: Form,
    /// The positions of the claims that it can still refute.
    claims: Vec<usize>,
}

struct Claim<'a> {
    finding: &'a mut Finding,
    /// How often the indexed file has the name, all of them within the definition.
    own_mentions: usize,
    is_compiled: bool,
}

struct Proof<'a> {
    claims: Vec<Claim<'a>>,
    spellings: Vec<Spelling>,
    searcher: AhoCorasick,
}

/// Takes `safe_to_delete` from each finding for which it cannot be shown.
pub(super) fn demand(
    evidence: &Evidence,
    mentions: &Mentions,
    neighbours: &Neighbours,
    findings: &mut [Finding],
) -> Result<()> {
    let graph = &evidence.graph;
    let mut claims = Vec::new();
    let mut spellings = BTreeMap::<_, Vec<_>>::new();
    for finding in findings.iter_mut().filter(|finding| finding.safe_to_delete) {
        let Some(symbol) = finding.symbol else { continue };
        let row = graph.symbols.row(symbol);
        let language = graph.files.language.get(row.file);
        let own_mentions = mentions.lines(row.file, row.name.trim_start_matches('#'))?.len();
        for spelling in spell(graph, symbol, language) {
            spellings.entry(spelling).or_default().push(claims.len());
        }
        let is_compiled = matches!(language, Language::Go | Language::Rust);
        claims.push(Claim { finding, own_mentions, is_compiled });
    }
    if claims.is_empty() {
        return Ok(());
    }
    let spelt = spellings.into_iter().map(|((text, form), claims)| Spelling { text, form, claims });
    let spellings = Vec::from_iter(spelt);
    let searcher = AhoCorasick::new(spellings.iter().map(|spelling| &spelling.text))?;
    let mut proof = Proof { claims, spellings, searcher };
    for Claim { finding, .. } in &mut proof.claims {
        if !evidence.context.stale([finding.path.as_str()])?.is_empty() {
            finding.doubt(LIKELY, "private, but its file has changed since the build".into());
        }
    }
    let mut unsearched = proof.search(evidence.context, "")?;
    let searches = neighbours.each(|context, label| proof.search(context, label));
    for search in searches {
        unsearched = unsearched.or(search.unwrap_or_else(Some));
    }
    if let Some(place) = unsearched {
        let reason = format!("private and named nowhere else, but {place} could not be searched");
        proof.claims.iter_mut().for_each(|claim| claim.finding.doubt(LIKELY, reason.clone()));
    }
    Ok(())
}

fn spell(graph: &Graph, symbol: SymbolId, language: Language) -> Vec<(String, Form)> {
    let row = graph.symbols.row(symbol);
    let name = row.name.trim_start_matches('#');
    let owner = row.parent.filter(|&parent| graph.symbols.kind.get(parent).is_type());
    let owner = owner.map(|owner| graph.symbols.name.get(owner));
    let path = graph.path_of(symbol);
    let module = match file_name(path).split('.').next().unwrap_or_default() {
        "__init__" => file_name(prefix_of(path).trim_end_matches('/')),
        stem => stem,
    };
    let mut spellings = vec![(name.to_owned(), Form::Name)];
    let derived = conventions::derived(language, name, owner, module);
    spellings.extend(derived.into_iter().map(|text| (text, Form::Derived)));

    let is_reachable_by_string = match language {
        Language::Python => true,
        Language::JavaScript | Language::TypeScript => {
            row.kind == SymbolKind::Method && !row.name.starts_with('#')
        }
        _ => false,
    };
    for (at, letter) in name.char_indices().filter(|_| is_reachable_by_string) {
        let (start, end) = name.split_at(at);
        if start.ends_with('_') || letter == '_' || letter.is_uppercase() {
            spellings.push((start.to_owned(), Form::Start));
        }
        if letter == '_' && at > 0 || letter.is_uppercase() {
            spellings.push((end.to_owned(), Form::End));
        }
    }
    spellings.retain(|(text, form)| {
        *form == Form::Name || text.trim_matches('_').len() >= MIN_PIECE_LETTERS
    });
    spellings
}

impl Proof<'_> {
    /// Returns what could not be searched. `label` stands before the paths of another repository.
    fn search(&mut self, context: &Context, label: &str) -> Result<Option<String>> {
        let unsearched = texts::each(context, |path, text| self.search_file(label, path, text))?;
        Ok(unsearched.map(|path| format!("{label}{path}")))
    }

    fn search_file(&mut self, label: &str, path: &str, text: &[u8]) {
        let joins_names = conventions::joins_names(path);
        for found in self.searcher.find_overlapping_iter(text) {
            let Spelling { text: spelt, form, claims } = &mut self.spellings[found.pattern()];
            let before = &text[..found.start()];
            let after = &text[found.end()..];
            let may_be_use = match form {
                _ if claims.is_empty() => false,
                Form::Name => is_word(before, after, joins_names),
                Form::Derived => {
                    is_word(before, if spelt.ends_with(')') { &[] } else { after }, false)
                }
                Form::Start => starts_built_name(before, spelt, after),
                Form::End => ends_built_name(before, after),
            };
            if !may_be_use {
                continue;
            }
            let line = LazyCell::new(|| memchr::memchr_iter(b'\n', before).count() + 1);
            claims.retain(|&claim| {
                let claim = &mut self.claims[claim];
                let is_name = *form == Form::Name;
                let is_own_file = label.is_empty() && path == claim.finding.path;
                if !claim.finding.safe_to_delete
                    || is_name && !claim.is_compiled && !is_word(before, after, false)
                {
                    return claim.finding.safe_to_delete;
                }
                if is_name && is_own_file && claim.own_mentions > 0 {
                    claim.own_mentions -= 1;
                    return true;
                }
                let what = match form {
                    Form::Name => "the name occurs".to_owned(),
                    Form::Derived => format!("`{spelt}` occurs"),
                    Form::Start | Form::End => "a string may build its name".to_owned(),
                };
                let reason = format!("no proven use, but {what} at {label}{path}:{}", *line);
                claim.finding.doubt(MENTIONED, reason);
                false
            });
        }
    }
}

fn is_word(before: &[u8], after: &[u8], underscore_parts: bool) -> bool {
    let joins = |&byte: &u8| byte.is_ascii_alphanumeric() || byte == b'_' && !underscore_parts;
    // In a notebook, and in any other string of code, a line starts after `\n`.
    let follows_escape = matches!(before, [.., b'\\', b'n' | b'r' | b't']);
    (follows_escape || !before.last().is_some_and(joins)) && !after.first().is_some_and(joins)
}

/// `"_on_{`, `"on" +`, or `"_on_"` wherever it stands, since that is no name by itself.
fn starts_built_name(before: &[u8], start: &str, after: &[u8]) -> bool {
    let opens = matches!(before, [.., byte] | [.., byte, b'^'] if QUOTES.contains(byte));
    let goes_on = match after {
        [b'{' | b'%' | b'$' | b'*', ..] | [b'.', b'*' | b'+', ..] | [b'(', b'.' | b'\\', ..] => {
            true
        }
        [quote, rest @ ..] if QUOTES.contains(quote) => {
            let call = &before[..before.len().saturating_sub(1)];
            start.starts_with('_')
                || start.ends_with('_')
                || rest.trim_ascii_start().starts_with(b"+")
                || call.ends_with(b"startswith(")
                || call.ends_with(b"startsWith(")
        }
        _ => false,
    };
    opens && goes_on
}

/// `{kind}_handler"`, `+ "_handler"` or `endswith("_handler")`.
fn ends_built_name(before: &[u8], after: &[u8]) -> bool {
    let follows_value = match before {
        [.., b'}'] | [.., b'%', b's'] => true,
        [rest @ .., quote] if QUOTES.contains(quote) => {
            let rest = rest.trim_ascii_end();
            ["+", "endswith(", "endsWith("].iter().any(|it| rest.ends_with(it.as_bytes()))
        }
        _ => false,
    };
    follows_value && after.first().is_some_and(|byte| QUOTES.contains(byte))
}
