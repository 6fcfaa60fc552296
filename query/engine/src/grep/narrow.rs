//! Which terms a file must have for a pattern to match in it.

use almanac_format::graph::{FileId, Graph};
use almanac_format::terms::{self, is_identifier_char};
use almanac_format::text::{Field, Text};
use anyhow::Result;
use regex_syntax::hir::{Hir, HirKind, Look};
use rustc_hash::FxHashSet;

use super::pattern::ESCAPES;

/// More terms hardly narrow the files further.
const MAX_TERMS: usize = 8;
/// The index cuts far longer tokens, and so loses their last words.
const MAX_TOKEN_BYTES: usize = 48;

#[derive(Debug, PartialEq)]
pub(super) enum Need {
    Nothing,
    Term(String),
    All(Vec<Need>),
    Any(Vec<Need>),
}

impl Need {
    /// For text that is matched as it is, and may start and end inside a token.
    pub(super) fn of_literal(text: &str) -> Self {
        let tokens = terms::tokens(text).into_iter().flat_map(|token| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            let end = start + token.len();
            let is_cut = text[end..].starts_with(is_identifier_char);
            match (start > 0, end < text.len() && !is_cut) {
                (true, true) => vec![terms::whole_term(token)],
                _ if token.len() > MAX_TOKEN_BYTES => Vec::new(),
                (has_start, has_end) => inner_terms(token, has_start, has_end),
            }
        });
        Self::All(tokens.filter(|term| !term.is_empty()).map(Self::Term).collect())
    }

    pub(super) fn of_phrase(phrase: &str) -> Self {
        let after = |before: char| Self::of_literal(&format!(" {before}{phrase} "));
        let escapes = ESCAPES.into_iter().filter(|_| phrase.starts_with(is_identifier_char));
        Self::Any(escapes.chain([' ']).map(after).collect())
    }

    pub(super) fn of_regex(regex: &str) -> Self {
        let mut parser = regex_syntax::ParserBuilder::new().multi_line(true).build();
        parser.parse(regex).map_or(Self::Nothing, |tree| Self::of_tree(&tree))
    }

    fn of_tree(tree: &Hir) -> Self {
        match tree.kind() {
            HirKind::Literal(_) => Self::of_sequence(std::slice::from_ref(tree)),
            HirKind::Concat(parts) => Self::of_sequence(parts),
            HirKind::Alternation(ways) => Self::Any(ways.iter().map(Self::of_tree).collect()),
            HirKind::Capture(group) => Self::of_tree(&group.sub),
            HirKind::Repetition(repeated) if repeated.min > 0 => Self::of_tree(&repeated.sub),
            _ => Self::Nothing,
        }
    }

    /// A space stands for whatever ends a token.
    fn of_sequence(parts: &[Hir]) -> Self {
        let mut needs = Vec::new();
        let mut literal = String::new();
        for part in parts {
            match part.kind() {
                HirKind::Literal(bytes) => literal += &String::from_utf8_lossy(&bytes.0),
                HirKind::Look(Look::WordUnicode | Look::StartLF | Look::EndLF) => literal.push(' '),
                _ => needs
                    .extend([Self::of_literal(&std::mem::take(&mut literal)), Self::of_tree(part)]),
            }
        }
        needs.push(Self::of_literal(&literal));
        Self::All(needs)
    }

    /// `None` if any file may match.
    pub(super) fn holders(&self, graph: &Graph, text: &Text) -> Result<Option<FxHashSet<FileId>>> {
        let mut files = None::<FxHashSet<FileId>>;
        match self {
            Self::Nothing => {}
            Self::Term(term) => {
                let files = files.insert(FxHashSet::default());
                text.postings(Field::Body, term, |symbol, _| {
                    files.insert(graph.symbols.file.get(symbol));
                })?;
            }
            Self::All(needs) => {
                for need in needs.iter().take(MAX_TERMS) {
                    if let Some(mut others) = need.holders(graph, text)? {
                        others.retain(|file| files.as_ref().is_none_or(|it| it.contains(file)));
                        files = Some(others);
                    }
                }
            }
            Self::Any(needs) => {
                for need in needs {
                    let Some(others) = need.holders(graph, text)? else { return Ok(None) };
                    files.get_or_insert_default().extend(others);
                }
            }
        }
        Ok(files)
    }
}

/// The terms of the words that are whole whatever stands beyond the open ends of a token.
fn inner_terms(token: &str, has_start: bool, has_end: bool) -> Vec<String> {
    let is_capitalised = matches!(token.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', ..]);
    let words = terms::words(token);
    let first = usize::from(!has_start && !is_capitalised);
    let whole = words.get(first..words.len().saturating_sub(usize::from(!has_end)));
    whole.unwrap_or_default().iter().map(|word| terms::stem(word)).collect()
}

#[cfg(test)]
mod tests {
    use super::Need;

    fn spelt(need: &Need) -> String {
        let each = |needs: &[Need]| needs.iter().map(spelt).collect::<Vec<_>>();
        match need {
            Need::Nothing => String::new(),
            Need::Term(term) => format!("{term} "),
            Need::All(needs) => each(needs).concat(),
            Need::Any(needs) => format!("({}) ", each(needs).join("| ")),
        }
    }

    #[test]
    fn only_words_that_a_match_must_hold_whole_are_needed() {
        for (regex, expected) in [
            ("open", ""),
            (r"\bopen\b", "open"),
            ("func NewDaemonStore", "new daemon"),
            ("NewDaemon", "new"),
            ("getURLs", ""),
            (r"max_retry_count\(", "retri count"),
            (r"( left | right )+x( never )?", "(left | right )"),
            ("(?i) open ", ""),
        ] {
            assert_eq!(spelt(&Need::of_regex(regex)).trim(), expected, "{regex}");
        }
    }
}
