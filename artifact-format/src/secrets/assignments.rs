//! Credentials that their key gives away: `password: hunter2`, `"apiKey": "..."`,
//! `<token>...</token>`.

use std::ops::Range;

use super::{Secret, is_placeholder, lines};

/// How a key for a credential ends, in lower case and without separators.
const KEY_ENDINGS: &[&str] = &[
    "accesskey",
    "accountkey",
    "apikey",
    "authorization",
    "credential",
    "credentials",
    "encryptionkey",
    "masterkey",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "secretkeybase",
    "signingkey",
    "token",
];
/// These count only as a key's whole last word, since `bypass` and `oauth` are no credentials.
const KEY_WORDS: &[&str] = &["auth", "pass", "pwd"];
/// Values that switch something, or name a type.
const PLAIN_VALUES: &[&str] = &[
    "false", "inherit", "no", "none", "null", "off", "on", "optional", "read", "required", "str",
    "string", "true", "write", "yes", "~",
];
/// In prose, `token: the next word` is no credential, so a value must look like one.
const MIN_PROSE_VALUE: usize = 6;
/// Keys are short. The bound keeps a huge line from costing quadratic time.
const MAX_KEY_BYTES: usize = 80;
/// Likewise for counting the quotes before a key.
const MAX_COMMAND_BYTES: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// Whatever follows the key is its value.
    Config,
    Prose,
}

pub(super) fn find(text: &str, syntax: Syntax) -> Vec<Secret> {
    let mut secrets = Vec::new();
    // The indentation of a YAML key whose value is the block under it.
    let mut block_under = None;
    for (line_at, line) in lines(text) {
        let mut found = |range: Range<usize>| {
            secrets.push(Secret {
                kind: "a password or token",
                range: line_at + range.start..line_at + range.end,
            });
        };
        let indent = line.len() - line.trim_start().len();
        block_under = block_under.filter(|&key_indent| indent > key_indent || indent == line.len());
        if block_under.is_some() {
            found(indent..line.len());
            continue;
        }
        let mut scanned = 0;
        for separator in memchr::memchr3_iter(b':', b'=', b'>', line.as_bytes()) {
            if separator < scanned || !has_credential_key(line, separator) {
                continue;
            }
            let value = value_after(line, separator, syntax);
            scanned = value.end;
            if matches!(&line[value.clone()], "|" | "|-" | ">" | ">-") {
                block_under = Some(line.len() - line.trim_start_matches([' ', '-']).len());
            } else if is_credential(&line[value.clone()], syntax) {
                found(value);
            }
        }
    }
    secrets
}

fn has_credential_key(line: &str, separator: usize) -> bool {
    let before = line[..separator].trim_end().trim_end_matches(['"', '\'']);
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    let length = before.bytes().rev().take(MAX_KEY_BYTES).take_while(is_key_byte).count();
    let (outside, key) = before.split_at(before.len() - length);
    let is_assignment = match line.as_bytes()[separator] {
        b'>' => outside.ends_with('<'),
        // Not `${TOKEN:-default}`, a comparison or a path.
        _ => !outside.ends_with("${") && !line[separator + 1..].starts_with([':', '=']),
    };
    is_assignment && names_a_credential(key.as_bytes())
}

fn names_a_credential(key: &[u8]) -> bool {
    let is_separator = |byte: &u8| b"_-.".contains(byte);
    let last_word = key.rsplit(is_separator).next().unwrap_or_default();
    let letters =
        || key.iter().rev().filter(|byte| !is_separator(byte)).map(u8::to_ascii_lowercase);
    KEY_WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(last_word))
        || KEY_ENDINGS.iter().any(|ending| letters().take(ending.len()).eq(ending.bytes().rev()))
}

/// Without its quotes or the comment after it.
fn value_after(line: &str, separator: usize, syntax: Syntax) -> Range<usize> {
    let rest = line[separator + 1..].trim_start();
    let start = line.len() - rest.len();
    // As in `curl -H "Authorization: ..."`, where the key is inside the string too.
    let before = &line[..separator];
    let is_in_string = before.len() <= MAX_COMMAND_BYTES
        && !before.contains('\\')
        && before.matches('"').count() % 2 == 1;
    if is_in_string && line.as_bytes()[separator] == b':' {
        return start..start + rest.find('"').unwrap_or(rest.len());
    }
    if let Some(quote) = rest.bytes().next().filter(|byte| b"\"'".contains(byte)) {
        let mut escaped = false;
        let is_inside = |&byte: &u8| {
            let inside = escaped || byte != quote;
            escaped = !escaped && byte == b'\\';
            inside
        };
        return start + 1..start + 1 + rest.bytes().skip(1).take_while(is_inside).count();
    }
    let is_tight = start == separator + 1;
    let end = match line.as_bytes()[separator] {
        b'>' => rest.find('<'),
        // As in a shell command or a connection string, where more follows the value.
        _ if is_tight || syntax == Syntax::Prose => rest.find([' ', '"', '\'', ';', '`']),
        _ => rest.find(" #"),
    };
    start..start + rest[..end.unwrap_or(rest.len())].trim_end().trim_end_matches(',').len()
}

fn is_credential(value: &str, syntax: Syntax) -> bool {
    let is_plain = PLAIN_VALUES.iter().any(|plain| plain.eq_ignore_ascii_case(value));
    // A dependency such as `"jsonwebtoken": "^9.0.2"`.
    let version = value.trim_start_matches(['^', '~', '>', '=']);
    let is_version = version.starts_with(|first: char| first.is_ascii_digit())
        && version.contains('.')
        && version.bytes().all(|byte| byte.is_ascii_digit() || b".x".contains(&byte));
    let looks_random = value.len() >= MIN_PROSE_VALUE
        && value.bytes().any(|byte| byte.is_ascii_digit())
        && value.bytes().any(|byte| byte.is_ascii_alphabetic())
        && !value.contains(['(', ' ']);
    !is_plain
        && !is_version
        && !is_placeholder(value)
        && !value.starts_with("# ")
        && (syntax == Syntax::Config || looks_random)
}
