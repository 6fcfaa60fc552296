//! Splits text into the terms that are indexed and searched for.
//!
//! `HTTPServer_names` is one *token*. Its *words* are `http`, `server` and `names`. Its *terms* are
//! the stems of those words and of their concatenation, so `http_server_name` has the same terms.
//!
//! A change here changes what the text and vector sections mean: raise [`VERSION`].

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};

pub const VERSION: u32 = 1;

/// Longer tokens are hashes or encoded data. They are cut to this length, in queries too, and so
/// can still be found.
const MAX_TOKEN_BYTES: usize = 128;

/// Scripts that put no spaces between words. They are indexed by characters and pairs of
/// characters.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{3040}'..='\u{30ff}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' // Han
        | '\u{ac00}'..='\u{d7af}' // Hangul, whose particles attach to the word
    )
}

/// Whether a character can be part of an identifier.
#[inline]
pub fn is_identifier_char(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// By a table, since a processor cannot foresee which of four ranges a letter falls in.
#[inline]
pub(crate) fn is_ascii_identifier_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Calls `visit` with each token of the text, in order.
pub fn for_each_token<'t>(text: &'t str, mut visit: impl FnMut(&'t str)) {
    let mut emit = |token: &'t str| visit(&token[..token.floor_char_boundary(MAX_TOKEN_BYTES)]);
    if text.is_ascii() {
        for_each_ascii_token(text, emit)
    } else {
        for_each_unicode_token(text, &mut emit)
    }
}

/// Nearly every line of code is ASCII, which needs no decoding.
fn for_each_ascii_token<'t>(text: &'t str, mut emit: impl FnMut(&'t str)) {
    let end_of_run = |start: usize, inside: bool| {
        let length = text.as_bytes()[start..]
            .iter()
            .position(|&byte| is_ascii_identifier_byte(byte) != inside);
        length.map(|length| start + length)
    };
    let mut end = 0;
    while let Some(start) = end_of_run(end, false) {
        end = end_of_run(start, true).unwrap_or(text.len());
        emit(&text[start..end]);
    }
}

fn for_each_unicode_token<'t>(text: &'t str, emit: &mut dyn FnMut(&'t str)) {
    let mut token_start = None;
    let mut unspaced_start = None;
    for (at, letter) in text.char_indices() {
        let inside = is_identifier_char(letter);
        let unspaced = inside && is_unspaced(letter);
        if inside && !unspaced {
            token_start.get_or_insert(at);
        } else if let Some(start) = token_start.take() {
            emit(&text[start..at]);
        }
        let previous = std::mem::replace(&mut unspaced_start, unspaced.then_some(at));
        if unspaced {
            let end = at + letter.len_utf8();
            previous.into_iter().chain([at]).for_each(|start| emit(&text[start..end]));
        }
    }
    if let Some(start) = token_start {
        emit(&text[start..]);
    }
}

/// The tokens of a short text.
pub fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for_each_token(text, |token| tokens.push(token));
    tokens
}

/// The words of a token, in lower case.
pub fn words(token: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(token, |word| words.push(word.to_lowercase()));
    words
}

/// As they are written.
pub fn for_each_word<'t>(token: &'t str, mut visit: impl FnMut(&'t str)) {
    // The `s` of `URLs` is a plural, where the `e` of `HTTPServer` starts a word.
    let goes_on =
        |rest: &str| rest.strip_prefix('s').unwrap_or(rest).starts_with(char::is_lowercase);
    for part in token.split('_').filter(|part| !part.is_empty()) {
        let mut start = 0;
        for ((at, here), before) in part.char_indices().skip(1).zip(part.chars()) {
            if here.is_uppercase()
                && (!before.is_uppercase() || goes_on(&part[at + here.len_utf8()..]))
            {
                visit(&part[start..at]);
                start = at;
            }
        }
        visit(&part[start..]);
    }
}

/// The term for a lower-case word.
pub fn stem(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        Stemmer::new(Algorithm::English).stem(word).into()
    } else {
        word.to_owned()
    }
}

/// The term for a token as a whole.
pub fn whole_term(token: &str) -> String {
    stem(&words(token).concat())
}

/// All terms of a token that has these words.
pub fn terms_of(words: &[String]) -> impl Iterator<Item = String> {
    unstemmed(words).map(|word| stem(&word))
}

/// What [`terms_of`] gives the stems of.
pub fn unstemmed(words: &[String]) -> impl Iterator<Item = Cow<'_, str>> {
    words.iter().map(Cow::from).chain((words.len() > 1).then(|| words.concat().into()))
}

/// Words of English, and keywords, that say nothing of what a text is about.
pub fn is_stop_word(word: &str) -> bool {
    const SORTED: &[&str] = &[
        "a", "about", "also", "an", "and", "any", "are", "as", "at", "be", "been", "being", "but",
        "by", "can", "could", "def", "did", "do", "does", "elif", "else", "fn", "for", "from",
        "func", "had", "has", "have", "how", "i", "if", "in", "into", "is", "it", "its", "let",
        "me", "my", "nil", "of", "on", "or", "our", "pub", "s", "self", "should", "so", "t",
        "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those",
        "to", "var", "was", "we", "were", "what", "when", "where", "whether", "which", "who",
        "why", "will", "with", "would", "you", "your",
    ];
    debug_assert!(SORTED.is_sorted());
    SORTED.binary_search(&word).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let terms: Vec<_> = tokens(text)
            .into_iter()
            .flat_map(|token| terms_of(&words(token)).collect::<Vec<_>>())
            .collect();
        assert_eq!(terms.join(" "), expected);
    }

    #[test]
    fn identifiers_are_indexed_whole_and_split() {
        check("parseHTTPHeaders(x)", "pars http header parsehttphead x");
        check("parse_http_header", "pars http header parsehttphead");
        check("__init__ listURLs utf8Decode ___", "init list url listurl utf8 decod utf8decode");
    }

    #[test]
    fn other_scripts_are_kept() {
        check("ПриветМир größe", "привет мир приветмир größe");
        check("x用户名y", "x 用 用户 户 户名 名 y");
    }

    #[test]
    fn ascii_is_split_as_any_other_text_is() {
        let text: String = (0..128_u8).flat_map(|byte| ['a', char::from(byte)]).collect();
        assert_eq!(tokens(&text), tokens(&format!("{text}…")));
    }

    #[test]
    fn long_tokens_are_cut_and_not_dropped() {
        assert_eq!(tokens(&"é".repeat(500)), ["é".repeat(MAX_TOKEN_BYTES / 2)]);
    }
}
