//! Works around what the Swift grammar cannot parse.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::Grammar;

/// As an argument.
static EMPTY_TUPLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(\(|[,:] )\(\)([,)])").expect("the pattern is valid"));
static DIAGNOSTIC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(\s*)#[ew](rror|arning)\(").expect("the pattern is valid"));

pub(super) fn grammar() -> Grammar {
    let mut grammar = Grammar::new(tree_sitter_swift::LANGUAGE);
    grammar.respell = |text| {
        let respelled = EMPTY_TUPLE.replace_all(text, "${1}__${2}");
        let respelled = DIAGNOSTIC.replace_all(&respelled, "${1}//${2}(");
        (respelled != text).then(|| respelled.into_owned())
    };
    grammar
}
