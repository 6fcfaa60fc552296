//! The words of a paragraph of Markdown or reStructuredText, for quoting it as text.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Each way of marking words, with the words in its one group. A name that starts with `code`
/// keeps them between backticks. Of two that start at one place, the first counts.
const MARKS: [&str; 11] = [
    r"``(?<code>[^`]+)``",
    r"(?::[\w-]+)+:`(?<titled>[^`<]+?)\s*<[^`>]+>`",
    r":(?:doc|ref|term):`(?<topic>[^`]+)`",
    r"(?::[\w-]+)+:`~(?:[^`]*\.)?(?<code_last>[^`.]+)`",
    r"(?::[\w-]+)+:`[.!]?(?<code_role>[^`]+)`",
    r"`(?<link>[^`<]+?)\s*(?:<[^`>]+>)?`__?\b",
    r"`(?<code_span>[^`]+)`",
    r"!?\[(?<label>[^\[\]]*)\](?:\([^()\s]*(?:\([^()\s]*\))?\)|\[[^\[\]]*\])",
    r"\B\[(?<reference>\*?[A-Za-z][\w./ -]+)\]\B",
    r"\b_(?<slanted>[^_\s][^_]*[^_\s])_\b",
    r"\B\*{1,2}(?<stressed>[^*\s](?:[^*]*[^*\s])?)\*{1,2}\B",
];

/// Code is left between single backticks.
pub fn plain(text: &str) -> String {
    static MARKED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&MARKS.join("|")).expect("the tests compile it"));
    if !text.contains(['`', '[', '*']) && !text.split(' ').any(|word| word.starts_with('_')) {
        return text.to_owned();
    }
    let words = |found: &Captures| {
        let mut groups = MARKED.capture_names().flatten();
        match groups.find_map(|name| Some((name, found.name(name)?.as_str()))) {
            Some((name, code)) if name.starts_with("code") => format!("`{code}`"),
            Some((_, words)) => plain(words),
            None => String::new(),
        }
    };
    MARKED.replace_all(text, words).into_owned()
}

#[test]
fn marks_go_and_words_stay() {
    for (text, expected) in [
        ("the :class:`~flask.Flask` class", "the `Flask` class"),
        (":data:`.g`, :py:func:`os.stat` and ``async``", "`g`, `os.stat` and `async`"),
        ("see :ref:`the rules <rules>` or :doc:`design`", "see the rules or design"),
        ("`Jinja <https://example.com>`_ and `WSGI`_.", "Jinja and WSGI."),
        ("a [**bold** link](https://example.com/a_(b)) and [one][1]", "a bold link and one"),
        ("*always*, but 2 * 3 * 4 and `a[i](x) *b*`", "always, but 2 * 3 * 4 and `a[i](x) *b*`"),
        (
            "a [WSGI] app, a [net.Conn], list[int] and [1]",
            "a WSGI app, a net.Conn, list[int] and [1]",
        ),
        ("_less paper_, __init__ and a_b_c_", "less paper, __init__ and a_b_c_"),
        ("`_private` and `other`", "`_private` and `other`"),
    ] {
        assert_eq!(plain(text), expected);
    }
}
