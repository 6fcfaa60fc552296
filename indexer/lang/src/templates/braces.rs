//! Steps through code without parsing it.

/// Each byte that is not in a string or a comment, with its position and the number of brackets
/// around it. A bracket is outside itself.
pub(super) fn code_bytes(text: &str) -> impl Iterator<Item = (usize, u8, i32)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    let mut depth = 0;
    std::iter::from_fn(move || {
        while let Some(length) = skipped(bytes, next) {
            next += length;
        }
        let byte = *bytes.get(next)?;
        next += 1;
        depth -= i32::from(matches!(byte, b')' | b']' | b'}'));
        let outer = depth;
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{'));
        Some((next - 1, byte, outer))
    })
}

/// The length of the string or comment that starts at a position.
fn skipped(bytes: &[u8], at: usize) -> Option<usize> {
    let before = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
    match *bytes.get(at..)? {
        [b'/', b'*', ref rest @ ..] if !before.is_ascii_alphanumeric() => {
            Some(memchr::memmem::find(rest, b"*/").map_or(rest.len() + 2, |end| end + 4))
        }
        [b'/', b'/', ref rest @ ..] if before.is_ascii_whitespace() => {
            Some(2 + memchr::memchr(b'\n', rest).unwrap_or(rest.len()))
        }
        [b'\\', _, ..] => Some(2),
        // After a letter it is an apostrophe, in the text of JSX.
        [quote @ (b'"' | b'\'' | b'`'), ref rest @ ..]
            if quote == b'`' || !before.is_ascii_alphanumeric() =>
        {
            let mut is_escaped = false;
            let end = rest.iter().position(|&byte| {
                let ends = byte == quote && !is_escaped || byte == b'\n' && quote != b'`';
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            })?;
            (rest[end] == quote).then_some(end + 2)
        }
        _ => None,
    }
}

/// For a text that starts with a bracket: what that encloses, and what follows its end.
pub(super) fn enclosed(text: &str) -> (&str, &str) {
    match code_bytes(text).skip(1).find(|&(_, _, depth)| depth <= 0) {
        Some((end, ..)) => (&text[1..end], &text[end + 1..]),
        None => (&text[1..], &text[text.len()..]),
    }
}

/// Splits code at the first of some words or marks that no bracket encloses. Any white space
/// counts for a space in them.
pub(super) fn split<'t>(code: &'t str, marks: &[&str]) -> Option<(&'t str, &'t str)> {
    let mut outside = code_bytes(code).filter(|&(_, _, depth)| depth == 0);
    outside.find_map(|(at, ..)| {
        let mark = marks.iter().find(|mark| {
            let written = code.as_bytes()[at..].iter().take(mark.len());
            written.map(|&it| if it.is_ascii_whitespace() { b' ' } else { it }).eq(mark.bytes())
        })?;
        Some((&code[..at], &code[at + mark.len()..]))
    })
}

/// The parts of code between one mark and the next.
pub(super) fn parts<'t>(code: &'t str, mark: &'static str) -> impl Iterator<Item = &'t str> {
    let mut rest = Some(code);
    std::iter::from_fn(move || {
        let halves = split(rest?, &[mark]);
        let part = halves.map_or(rest?, |(part, _)| part);
        rest = halves.map(|(_, rest)| rest);
        Some(part.trim())
    })
}
