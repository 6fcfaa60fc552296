//! Credentials that their own shape gives away, wherever they stand.

use memchr::memmem;

use super::{Secret, is_placeholder, lines};
use crate::terms::is_ascii_identifier_byte;

/// What a service's tokens are called, how they start, and the fewest characters that follow.
const SHAPES: &[(&str, &[&str], usize)] = &[
    ("an AWS access key", &["AKIA", "ASIA"], 16),
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 30),
    ("a GitLab token", &["glpat-"], 20),
    ("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], 20),
    ("a Stripe key", &["sk_live_", "rk_live_"], 16),
    ("an API key", &["sk-"], 32),
    ("a Google API key", &["AIza"], 35),
    ("an npm token", &["npm_"], 36),
    ("a PyPI token", &["pypi-AgE"], 50),
    ("a Hugging Face token", &["hf_"], 34),
    ("a JSON web token", &["eyJ"], 40),
];
/// What documentation puts where a URL's password goes. Masking these would only hide the URL's
/// form.
const STAND_INS: &[&str] = &["guest", "mypassword", "pass", "password", "xxxxx"];
/// The shortest token of any shape. Few words are as long, so few are compared with the shapes.
const MIN_TOKEN_BYTES: usize = 20;
/// A line of a key has 64 characters; `\n`, header names and the code around a key are far shorter
/// than this.
const MIN_KEY_RUN: usize = 16;

pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<_> =
        long_words(text).filter_map(|word| service_token(text, word)).collect();
    secrets.extend(
        memmem::find_iter(text.as_bytes(), "://").filter_map(|at| url_password(text, at + 3)),
    );
    for at in memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        private_key(text, at, &mut secrets);
    }
    secrets
}

fn is_word_byte(byte: u8) -> bool {
    is_ascii_identifier_byte(byte) | (byte == b'-')
}

/// Probes every twentieth byte, so most of a text is never looked at.
fn long_words(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let bytes = text.as_bytes();
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            match bytes
                .get(start..start + MIN_TOKEN_BYTES)?
                .iter()
                .rposition(|&byte| !is_word_byte(byte))
            {
                Some(gap) => start += gap + 1,
                None => {
                    let end = start
                        + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                    return Some(std::mem::replace(&mut start, end)..end);
                }
            }
        }
    })
}

fn service_token(text: &str, mut range: std::ops::Range<usize>) -> Option<Secret> {
    let rest = &text[range.start..];
    let (kind, prefix, fewest) = SHAPES.iter().find_map(|&(kind, prefixes, fewest)| {
        Some((kind, *prefixes.iter().find(|prefix| rest.starts_with(**prefix))?, fewest))
    })?;
    if prefix == "eyJ" {
        // A header, a payload and a signature. One part alone is merely JSON in base64.
        text[range.end..].strip_prefix(".eyJ")?;
        range.end = range.start
            + rest.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'.').count();
    }
    let body = &text[range.start + prefix.len()..range.end];
    // A name such as `npm_config_...` or `ASIA_...` has short parts, where a token has a long
    // random one.
    let longest_part = body.split(['_', '-']).map(str::len).max()?;
    let is_random =
        longest_part >= fewest / 2 && body.bytes().any(|byte| !byte.is_ascii_lowercase());
    (body.len() >= fewest && is_random).then_some(Secret { kind, range })
}

/// `scheme://user:password@host`
fn url_password(text: &str, authority_at: usize) -> Option<Secret> {
    let authority = text[authority_at..]
        .split(|c: char| c.is_whitespace() || "/\\\"'`<>,".contains(c))
        .next()?;
    let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
    let start = authority_at + user.len() + 1;
    let is_stand_in = STAND_INS.iter().any(|word| word.eq_ignore_ascii_case(password));
    (!is_stand_in
        && !is_placeholder(password)
        && !password.contains(['{', '}', '(', ')', '[', ']']))
    .then_some(Secret { kind: "a password in a URL", range: start..start + password.len() })
}

/// Masks the base64 between a key's header and its footer, and leaves the quotes and escapes around
/// it.
fn private_key(text: &str, header_at: usize, secrets: &mut Vec<Secret>) {
    let dashes = text[..header_at].bytes().rev().take(32).position(|byte| byte == b'-');
    let is_header =
        dashes.is_some_and(|distance| text[header_at - distance..].starts_with("BEGIN "));
    let Some(length) = text[header_at..].find("-----").filter(|_| is_header) else { return };
    let body_at = header_at + length + 5;
    // The next armour line ends the body, so no byte is scanned for two headers.
    let body = text[body_at..].split("-----").next().unwrap_or_default();
    for (line_at, line) in lines(body) {
        let before = secrets.len();
        let mut at = body_at + line_at;
        for run in
            line.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/=".contains(byte))
        {
            let escape = usize::from(text.as_bytes()[at - 1] == b'\\');
            if run.len() >= MIN_KEY_RUN + escape && run.iter().any(u8::is_ascii_digit)
                || run.len() >= 3 * MIN_KEY_RUN
            {
                secrets.push(Secret { kind: "a private key", range: at + escape..at + run.len() });
            }
            at += run.len() + 1;
        }
        // Code that only mentions the header has no key after it. An encrypted key has three lines
        // of preamble.
        let is_preamble = line.trim().is_empty() || line.contains(": ") || line_at == 0;
        if secrets.len() == before && !is_preamble {
            break;
        }
    }
}
