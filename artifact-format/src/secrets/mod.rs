//! Keeps credentials out of artifacts and memories, both of which get shared.
//!
//! The scanners are written without regular expressions, because a one-shot query cannot afford to
//! compile any.

mod assignments;
mod files;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

pub use files::is_secret_file;

use crate::decode::{ContentHash, decode};

/// What stands in a credential's place. Like most credentials it is a valid word, so the text
/// parses as before.
const MASK: &str = "REDACTED";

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
    scan(text, Some(assignments::Syntax::Prose))
}

/// Free text with its credentials masked.
pub fn redact_text(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

/// A file's text as it is indexed: credentials are masked, and every line keeps its number.
pub fn redact<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    mask(text, &scan(text, files::is_config(path).then_some(assignments::Syntax::Config)))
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

fn scan(text: &str, syntax: Option<assignments::Syntax>) -> Vec<Secret> {
    let mut secrets = tokens::find(text);
    secrets.extend(syntax.into_iter().flat_map(|syntax| assignments::find(text, syntax)));
    secrets.retain(|secret| !secret.range.is_empty() && &text[secret.range.clone()] != MASK);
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

/// Whether a value only says where the real one comes from, or what it looks like.
fn is_placeholder(value: &str) -> bool {
    let is_name =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let last_word = value.rsplit(' ').next().unwrap_or_default();
    value.starts_with(['<', '{', '['])
        // A YAML tag, as in `!Ref Password`.
        || (value.starts_with('!') && value != last_word)
        || ["./", "../", "~/"].iter().any(|folder| value.starts_with(folder))
        || ["${", "$(", "{{", "%(", "%s", "%v", "#{", "***", "..."].iter().any(|marker| value.contains(marker))
        || last_word.strip_prefix('$').is_some_and(is_name)
}

/// Each line of a text with the position at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

#[cfg(test)]
mod tests;
