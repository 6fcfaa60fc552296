//! Works around what the grammars of Swift and of the shell cannot parse.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::Grammar;

type Rewrites = LazyLock<Vec<(Regex, &'static str)>>;

static SWIFT: Rewrites = LazyLock::new(|| {
    compiled(&[
        // An empty tuple as an argument.
        (r"(\(|[,:] )\(\)([,)])", "${1}__${2}"),
        (r"(?m)^(\s*)#[ew](rror|arning)\(", "${1}//${2}("),
    ])
});

static SHELL: Rewrites = LazyLock::new(|| {
    compiled(&[
        // A loop over the arguments, as in Gradle's wrapper.
        (r"\b(for \w+) do\b", "${1};do"),
        // Marks in the word of `${name:+word}`.
        (r"(\$\{\w+:?[-+=])[^{}\n]*[;()][^{}\n]*\}", "${1}}"),
    ])
});

fn compiled(table: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    table.iter().map(|&(from, to)| (Regex::new(from).expect("the pattern is valid"), to)).collect()
}

fn rewritten(text: &str, rewrites: &Rewrites) -> Option<String> {
    let rewrite =
        |text: String, (from, to): &(Regex, &str)| from.replace_all(&text, *to).into_owned();
    Some(rewrites.iter().fold(text.to_owned(), rewrite)).filter(|respelled| respelled != text)
}

pub(super) fn swift() -> Grammar {
    let mut grammar = Grammar::new(tree_sitter_swift::LANGUAGE);
    grammar.respell = |text| rewritten(text, &SWIFT);
    grammar
}

pub(super) fn shell() -> Grammar {
    let mut grammar = Grammar::new(tree_sitter_bash::LANGUAGE);
    grammar.respell = |text| rewritten(text, &SHELL);
    grammar
}
