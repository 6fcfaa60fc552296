//! Private keys in PEM's armour.

use memchr::memmem;

use super::{Secret, lines};

/// A line of a key has 64 characters; `\n`, header names and the code around a key are far shorter
/// than this.
const MIN_KEY_RUN: usize = 16;

pub(super) fn find(text: &str, secrets: &mut Vec<Secret>) {
    for at in memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        private_key(text, at, secrets);
    }
}

/// Masks the base64 between a key's header and its footer, and leaves the quotes and escapes around
/// it.
fn private_key(text: &str, header_at: usize, secrets: &mut Vec<Secret>) {
    let dashes = text[..header_at].bytes().rev().take(32).position(|byte| byte == b'-');
    let is_header = dashes
        .is_some_and(|distance| text.as_bytes()[header_at - distance..].starts_with(b"BEGIN "));
    let Some(length) = is_header.then(|| text[header_at..].find("-----")).flatten() else { return };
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
