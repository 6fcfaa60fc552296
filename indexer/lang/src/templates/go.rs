//! The names that Go's templates use. Their data has no declared type, so a field is only guessed.

use std::sync::LazyLock;

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Builder, ExprId};
use regex::Regex;

use super::Registered;
use super::lines::Lines;

static ACTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\{\{.*?\}\}").expect("the pattern is valid"));
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)/\*.*?\*/|"(?:[^"\\]|\\.)*"|`[^`]*`|[.$]?\w+"#).expect("the pattern is valid")
});

pub(super) fn lower(out: &mut Builder, text: &str) {
    let lines = Lines::new(text, 1);
    for word in ACTION.find_iter(text).flat_map(|action| WORD.find_iter(action.as_str())) {
        let word = word.as_str();
        let (name, value) = match word.strip_prefix('.') {
            // One in lower case is the key of a map.
            Some(name) if name.starts_with(char::is_uppercase) => {
                (name, out.member(ExprId::UNKNOWN, name))
            }
            None if word.starts_with(char::is_alphabetic) => {
                (word, Registered::GoFunction(word).find(out))
            }
            _ => continue,
        };
        out.mention(lines.of(word), name, value, Usage::Read);
    }
}
