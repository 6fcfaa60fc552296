//! Credentials that their own shape gives away, wherever they stand.
//!
//! Every token has a word that looks random, and few other words do, so the [`rules`] read only
//! the text around those.

use std::ops::Range;

use super::{Scan, Secret, rules, values};

/// The shortest word that is tried. Shorter credentials are known by their key.
const MIN_WORD_BYTES: usize = 12;
/// So many letters and digits in a row, with a digit or many capitals, are seldom a name.
const MIN_RUN_BYTES: usize = 16;
/// Room for the key before a word, which many rules want.
const LEAD_BYTES: usize = 80;

pub(super) fn find(scan: &Scan, secrets: &mut Vec<Secret>) {
    let bytes = scan.text.as_bytes();
    for word in long_words(bytes).filter(|word| may_be_random(&bytes[word.clone()])) {
        let start = word.start.saturating_sub(LEAD_BYTES);
        let window = &bytes[start..bytes.len().min(word.end + 1)];
        // Both, since `\npm_...` may be a line end or a Windows path.
        let unescaped = Some(without_escapes(window)).filter(|it| it != window);
        for (rule, found) in
            unescaped.as_deref().into_iter().chain([window]).flat_map(rules::matches)
        {
            let range = start + found.start..word.end.min(start + found.end);
            let Some(token) = scan.text.get(range.clone()).filter(|_| range.end > word.start)
            else {
                continue;
            };
            let is_called = bytes.get(range.end) == Some(&b'(');
            let is_name = (rule.fits_code || is_called) && scan.is_code(range.start);
            let is_other_value = rule.fits_code && values::is_no_secret(token);
            if !is_name && !is_other_value && !token.contains(['\n', '\\']) {
                secrets.push(Secret { kind: rule.id, range });
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'+' | b'/' | b'=' | b'.' | b'~')
}

/// Probes every twelfth byte, so much of a text is never looked at.
fn long_words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let probe = bytes.get(start..start + MIN_WORD_BYTES)?;
            let Some(gap) = probe.iter().rposition(|&byte| !is_word_byte(byte)) else { break };
            start += gap + 1;
        }
        let end = start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        Some(std::mem::replace(&mut start, end)..end)
    })
}

fn may_be_random(word: &[u8]) -> bool {
    let is_dense = |run: &[u8]| {
        run.len() >= MIN_RUN_BYTES
            && (run.iter().any(u8::is_ascii_digit)
                || run.iter().filter(|byte| byte.is_ascii_uppercase()).count() * 4 > run.len())
    };
    let joints = word.windows(2).filter(|it| it[0].is_ascii_digit() && it[1].is_ascii_alphabetic());
    joints.count() >= 2 || word.split(|byte| !byte.is_ascii_alphanumeric()).any(is_dense)
}

/// Spaces stand for each escape, which would else be part of the token after it.
fn without_escapes(window: &[u8]) -> Vec<u8> {
    let mut plain = window.to_vec();
    let mut at = 0;
    while at < window.len() {
        let count = |from: usize, most: usize, is_part: fn(&u8) -> bool| {
            from + window.iter().skip(at + from).take(most).take_while(|it| is_part(it)).count()
        };
        let length = match window[at..] {
            [b'\\', b'u', ..] => count(2, 4, u8::is_ascii_hexdigit),
            [b'\\', b'U', ..] => count(2, 8, u8::is_ascii_hexdigit),
            [b'\\', b'x', ..] => count(2, 2, u8::is_ascii_hexdigit),
            [b'\\', b'0'..=b'7', ..] => count(1, 3, u8::is_ascii_digit),
            [b'\\', b'"' | b'\'', ..] => 1,
            [b'\\', _, ..] | [b'%', b's', ..] => 2,
            [b'%', b'2', b'5', ..] => count(3, 2, u8::is_ascii_hexdigit),
            [b'%', ..] => count(1, 2, u8::is_ascii_hexdigit),
            // Quoted-printable.
            [b'=', b'3', b'D', ..] => 3,
            // A terminal's colour, or its command to clear the line.
            [b'[', ..] => {
                let end = count(1, 20, |&byte| byte.is_ascii_digit() || byte == b';');
                if matches!(window.get(at + end), Some(b'm' | b'K')) { end + 1 } else { 0 }
            }
            _ => 0,
        };
        plain[at..at + length].fill(b' ');
        at += length.max(1);
    }
    plain
}
