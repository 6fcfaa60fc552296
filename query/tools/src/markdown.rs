//! Puts other people's text into Markdown so that it stays text.

use std::fmt::Write;

use almanac_host::terminal::without_escapes;

/// A block of code whose fence is longer than any run of backticks in it.
pub fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat((longest_run(text) + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

pub(crate) fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = "`".repeat(longest_run(&text) + 1);
    let pad = if text.is_empty() || fence.len() > 1 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// On one line. Only what stands between backticks keeps its meaning, as code.
pub(crate) fn text(text: &str) -> String {
    let text = one_line(text);
    let pieces: Vec<_> = text.split('`').collect();
    let mut written = String::new();
    for (position, piece) in pieces.iter().enumerate() {
        let is_closed = position + 1 < pieces.len();
        match position % 2 {
            1 if is_closed && !piece.is_empty() => add_code(&mut written, piece),
            1 if !is_closed => add_words(&mut written, &format!("`{piece}")),
            _ => add_words(&mut written, piece),
        }
    }
    // These would start a list or a rule.
    let digits = written.len() - written.trim_start_matches(|it: char| it.is_ascii_digit()).len();
    if written[digits..].starts_with(if digits == 0 { ['-', '+'] } else { ['.', ')'] }) {
        written.insert(digits, '\\');
    }
    written
}

/// `label` is Markdown already.
pub(crate) fn link(label: &str, address: &str) -> String {
    format!("[{label}]({address})")
}

/// A path as part of a link's address.
pub(crate) fn address(path: &str) -> String {
    let mut encoded = String::new();
    for byte in path.bytes() {
        match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
            true => encoded.push(byte.into()),
            false => _ = write!(encoded, "%{byte:02X}"),
        }
    }
    encoded
}

/// The cells are Markdown already. Empty without rows.
pub(crate) fn table<const N: usize>(
    head: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |\n", cells.map(|it| it.replace('|', r"\|")).join(" | "))
    };
    let body: String = rows.into_iter().map(line).collect();
    if body.is_empty() {
        return body;
    }
    format!("{}{}|\n{body}", line(head.map(str::to_owned)), "|---".repeat(N))
}

fn add_code(written: &mut String, text: &str) {
    // Or two spans would run into one.
    if written.ends_with('`') {
        written.push(' ');
    }
    written.push_str(&code(text));
}

/// An address is written as code, since no escape keeps every renderer from linking it.
fn add_words(written: &mut String, text: &str) {
    for (position, word) in text.split(' ').enumerate() {
        written.extend((position > 0).then_some(' '));
        if ["://", "www.", "@"].iter().any(|sign| word.contains(sign)) {
            let bare = word.trim_end_matches(['.', ',', ';']);
            add_code(written, bare);
            written.push_str(&word[bare.len()..]);
            continue;
        }
        for (at, letter) in word.char_indices() {
            let is_inner = || {
                word[..at].ends_with(char::is_alphanumeric)
                    && word[at + 1..].starts_with(char::is_alphanumeric)
            };
            match letter {
                '<' => written.push_str("&lt;"),
                '>' => written.push_str("&gt;"),
                '&' => written.push_str("&amp;"),
                '_' if is_inner() => written.push(letter),
                '\\' | '`' | '*' | '_' | '[' | ']' | '{' | '#' | '~' | '$' => {
                    written.extend(['\\', letter])
                }
                _ => written.push(letter),
            }
        }
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(without_escapes(text).split_whitespace()).join(" ")
}

fn longest_run(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default()
}
