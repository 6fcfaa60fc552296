//! Keeps credentials out of artifacts and memories, both of which get shared.
//!
//! A credential is known by its shape ([`tokens`], [`urls`], [`private_keys`]) or by what stands
//! before it ([`keys`], [`commands`]). A mask never takes in a quote, a line end or an identifier,
//! so the text parses as before.

mod assignments;
mod commands;
mod files;
mod keys;
mod literals;
mod private_keys;
mod rules;
mod source;
mod tokens;
mod urls;
mod values;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use files::Syntax;
pub use files::is_secret_file;
use literals::{Literal, Literals};

use crate::decode::{ContentHash, decode};

/// Changes with the rules and the scanners. Text that was stored under another is not reused.
pub const FINGERPRINT: &str = env!("SECRETS_FINGERPRINT");

/// How far from a key its context is read. The bound keeps a huge line from costing quadratic time.
const MAX_CONTEXT_BYTES: usize = 300;

/// What stands in a credential's place. Like most credentials it is a valid word, so the text
/// parses as before.
pub const MASK: &str = "REDACTED";

/// A credential in some text.
#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    /// What it seems to be, such as "a GitHub token".
    pub kind: &'static str,
    /// Its bytes, which are all on one line.
    pub range: Range<usize>,
}

/// The credentials in free text such as a note, in order.
pub fn find(text: &str) -> Vec<Secret> {
    Scan::new(text, Syntax::Prose, false).secrets()
}

/// Free text with its credentials masked.
pub fn redact_text(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

/// A file's text as it is indexed: credentials are masked, and every line keeps its number.
pub fn redact<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    mask(text, &Scan::new(text, files::syntax(path, text), files::has_other_keys(path)).secrets())
}

/// The text with this [`ContentHash`], if that is what a file's bytes would be indexed as.
pub fn indexed_text(path: &str, bytes: Vec<u8>, indexed_hash: &[u8]) -> Option<String> {
    let matches = |text: &String| ContentHash::of(text).as_bytes() == indexed_hash;
    let text = decode(bytes)?;
    if matches(&text) {
        return Some(text);
    }
    let Cow::Owned(redacted) = redact(path, &text) else { return None };
    Some(redacted).filter(matches)
}

/// One text that is being searched.
struct Scan<'a> {
    text: &'a str,
    syntax: Syntax,
    has_other_keys: bool,
    /// Most files have no candidate, and are never lexed.
    literals: OnceCell<Literals>,
}

impl<'a> Scan<'a> {
    fn new(text: &'a str, syntax: Syntax, has_other_keys: bool) -> Self {
        Self { text, syntax, has_other_keys, literals: OnceCell::new() }
    }

    fn secrets(&self) -> Vec<Secret> {
        let mut secrets = Vec::new();
        tokens::find(self, &mut secrets);
        urls::find(self.text, &mut secrets);
        private_keys::find(self.text, &mut secrets);
        keys::find(self, &mut secrets);
        commands::find(self, &mut secrets);
        secrets.retain(|it| {
            self.text.get(it.range.clone()).is_some_and(|it| !["", MASK].contains(&it))
        });
        secrets.sort_by_key(|secret| secret.range.start);
        secrets.dedup_by(|later, earlier| {
            let overlaps = later.range.start < earlier.range.end;
            if overlaps {
                earlier.range.end = earlier.range.end.max(later.range.end);
            }
            overlaps
        });
        secrets
    }

    /// `None` unless the text is source code.
    fn literals(&self) -> Option<&Literals> {
        let Syntax::Code(family) = self.syntax else { return None };
        Some(self.literals.get_or_init(|| Literals::of(self.text, family)))
    }

    /// The string or comment around a position in source code.
    fn literal_at(&self, at: usize) -> Option<&Literal> {
        self.literals()?.from(at).first().filter(|literal| literal.inside.start <= at)
    }

    /// Whether a position is in source code, outside its strings and comments.
    fn is_code(&self, at: usize) -> bool {
        self.literals().is_some() && self.literal_at(at).is_none()
    }

    /// Where the plain text around a position ends.
    fn end_of_text(&self, at: usize) -> usize {
        self.literal_at(at).map_or(self.text.len(), |literal| literal.inside.end)
    }
}

/// The last part of the line that stands before a position.
fn line_before(text: &str, at: usize) -> &str {
    let near = &text[text.ceil_char_boundary(at.saturating_sub(MAX_CONTEXT_BYTES))..at];
    near.rsplit('\n').next().unwrap_or(near)
}

/// The start of a text.
fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_CONTEXT_BYTES)]
}

/// Where a part of a text lies in it.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Whether a table of words, which are separated by spaces, has this one in any letter case.
fn is_among(word: &str, table: &str) -> bool {
    table.as_bytes().split(|&byte| byte == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

fn mask<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        masked.extend([&text[copied..secret.range.start], MASK]);
        copied = secret.range.end;
    }
    Cow::Owned(masked + &text[copied..])
}

/// Each line of a text with the position at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

#[cfg(test)]
mod tests;
