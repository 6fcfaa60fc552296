//! Counts tokens by byte-pair encoding with the `cl100k_base` vocabulary.
//!
//! Text is cut wherever that tokenizer or `o200k_base` would cut it, so the count is a little above
//! both of theirs. An estimate from lengths would be far off on CJK text, hashes and dense code.

use super::vocabulary_layout::{EMPTY, RANK_MASK, SLOTS, probe};
use crate::page::Page;

static VOCABULARY: &[u8; SLOTS * 8] = include_bytes!(concat!(env!("OUT_DIR"), "/vocabulary"));

/// Merging is quadratic in a piece's length. Cutting a longer one costs at most one token too many.
const MAX_PIECE_CHARS: usize = 48;

pub fn count(text: &str) -> usize {
    crate::leash::check();
    let mut total = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(piece_length(rest));
        total += merged_length(piece.as_bytes());
        rest = after;
    }
    total
}

/// Whether a word in lower case is frequent enough in text to be one token.
pub fn is_common_word(word: &str) -> bool {
    rank(format!(" {word}").as_bytes()).is_some()
}

/// The tokens of what `write` writes.
pub fn count_written(write: impl FnOnce(&mut Page)) -> usize {
    count(&Page::plain(write))
}

/// A word with the one character before it, up to three digits, a run of punctuation, or a run of
/// spaces.
fn piece_length(text: &str) -> usize {
    let run = |from: usize, most: usize, belongs: &dyn Fn(char) -> bool| {
        from + text[from..]
            .chars()
            .take(most)
            .take_while(|&letter| belongs(letter))
            .map(char::len_utf8)
            .sum::<usize>()
    };
    let is_mark = |letter: char| !letter.is_alphanumeric() && !letter.is_whitespace();
    let is_line_end = |letter| letter == '\n';

    if text.starts_with(char::is_numeric) {
        return run(0, 3, &char::is_numeric);
    }
    let lead = run(0, 1, &|letter| !letter.is_alphabetic() && !is_line_end(letter));
    if text[lead..].starts_with(char::is_alphabetic) {
        let capitals = run(lead, MAX_PIECE_CHARS, &char::is_uppercase);
        return run(capitals, MAX_PIECE_CHARS, &|letter| {
            letter.is_alphabetic() && !letter.is_uppercase()
        });
    }
    let lead = run(0, 1, &|letter| letter == ' ');
    if text[lead..].starts_with(is_mark) {
        return run(run(lead, MAX_PIECE_CHARS, &is_mark), MAX_PIECE_CHARS, &is_line_end);
    }
    let spaces = &text[..run(0, MAX_PIECE_CHARS, &char::is_whitespace)];
    match spaces.rfind('\n') {
        Some(line_end) => line_end + 1,
        // The last space goes with what follows it.
        None => spaces
            .char_indices()
            .next_back()
            .map(|(at, _)| at)
            .filter(|&at| at > 0)
            .unwrap_or(spaces.len()),
    }
}

/// How many tokens are left once neighbours have been merged in the order of their ranks.
fn merged_length(piece: &[u8]) -> usize {
    if rank(piece).is_some() {
        return 1;
    }
    let mut cuts: Vec<_> = (0..=piece.len()).collect();
    let rank_at =
        |cuts: &[usize], at: usize| cuts.get(at + 2).and_then(|&end| rank(&piece[cuts[at]..end]));
    let mut ranks: Vec<_> = (0..piece.len()).map(|at| rank_at(&cuts, at)).collect();
    while let Some((_, at)) =
        ranks.iter().zip(0..).filter_map(|(rank, at)| Some(((*rank)?, at))).min()
    {
        cuts.remove(at + 1);
        ranks.remove(at + 1);
        (at.saturating_sub(1)..=at).for_each(|at| ranks[at] = rank_at(&cuts, at));
    }
    ranks.len()
}

fn rank(token: &[u8]) -> Option<u64> {
    let (fingerprint, probes) = probe(token);
    let slots = probes.map(|slot| u64::from_le_bytes(VOCABULARY.as_chunks().0[slot]));
    slots
        .take_while(|&slot| slot != EMPTY)
        .find(|slot| slot & !RANK_MASK == fingerprint)
        .map(|slot| slot & RANK_MASK)
}
