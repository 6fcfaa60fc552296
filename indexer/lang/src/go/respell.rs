//! Works around what the grammar cannot parse.

use std::sync::LazyLock;

use regex::Regex;

static GENERIC_METHOD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^func\s*\([^()]*\)\s*\w+\[").expect("the pattern is valid"));

/// Blanks the type parameters of methods.
pub(super) fn without_generic_methods(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    let mut done = 0;
    while let Some(found) = GENERIC_METHOD.find_at(text, done) {
        let start = found.end() - 1;
        let mut depth = 0;
        let length = text.as_bytes()[start..].iter().position(|&byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        })?;
        done = start + length + 1;
        // A line may not end after the name, so the parenthesis moves up.
        let has_parenthesis = bytes.get(done) == Some(&b'(');
        let blanked = &mut bytes[start..done + usize::from(has_parenthesis)];
        blanked.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        blanked[0] = if has_parenthesis { b'(' } else { b' ' };
    }
    String::from_utf8(bytes).ok().filter(|_| done > 0)
}
