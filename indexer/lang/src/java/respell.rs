//! Works around what the grammar cannot parse.

use std::sync::LazyLock;

use regex::Regex;

/// An annotation before the dots of a variadic parameter, the qualifier of a record's pattern, and
/// the import of a module.
static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"((?:@[\w.]+ *)+)\.\.\.",
        r"\b(?:case|instanceof) +((?:\w+\.)+)\w+ *\(",
        r"(?m)^(import module [\w.]+;)",
    ];
    Regex::new(&patterns.join("|")).expect("the pattern is valid")
});

pub(super) fn without_newer_syntax(text: &str) -> Option<String> {
    let mut blanked = None;
    for found in UNKNOWN.captures_iter(text) {
        let part = found.iter().skip(1).flatten().next()?;
        let bytes = blanked.get_or_insert_with(|| text.as_bytes().to_vec());
        bytes[part.range()].fill(b' ');
    }
    String::from_utf8(blanked?).ok()
}
