//! Works around what the TypeScript grammar cannot parse. One such place can cost all definitions
//! after it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The grammar takes these for calls, and fails on the type arguments or brackets around them.
static IMPORT_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"((?:typeof )?)\bimport\(["']([\w$./@#~:-]+)["']\)((?:\.[A-Z])?)"#)
        .expect("the pattern is valid")
});
const IMPORT_MARK: &str = "import$";
/// How a specifier is spelt as a name.
const ESCAPES: [(&str, &str); 8] = [
    ("$", "$0"),
    (".", "$1"),
    ("/", "$2"),
    ("@", "$3"),
    ("#", "$4"),
    ("~", "$5"),
    (":", "$6"),
    ("-", "$7"),
];

/// Syntax that the grammar lacks, and what means the same for the graph.
const REPLACEMENTS: [(&str, &str); 7] = [
    ("export type *", "export *"),
    ("<in out ", "<"),
    ("<in ", "<"),
    ("<out ", "<"),
    (", in out ", ", "),
    ("  in out ", "  "),
    ("await using ", "const "),
];

pub(super) fn typescript(text: &str) -> Option<String> {
    let mut respelled = String::with_capacity(text.len());
    let mut follows_a_type = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        // With no semicolon before it, a generic call signature is read as type arguments of the
        // line above.
        let is_generic = |rest: &str| {
            rest.is_empty() || rest.starts_with(char::is_uppercase) || rest.starts_with("const ")
        };
        if follows_a_type && code.strip_prefix('<').is_some_and(is_generic) {
            respelled.push(';');
        }
        respelled.push_str(line);
        if !code.is_empty() && !["//", "/*", "*"].iter().any(|start| code.starts_with(start)) {
            let is_end = |last: char| last.is_alphanumeric() || ">])}'\"".contains(last);
            follows_a_type = code.ends_with(is_end) && !code.ends_with("=>");
        }
    }
    let respelled = REPLACEMENTS.iter().fold(respelled, |text, (from, to)| text.replace(from, to));
    let respelled = IMPORT_TYPE.replace_all(&respelled, |found: &Captures| {
        let (whole, [before, specifier, after]) = found.extract();
        if before.is_empty() && after.is_empty() {
            return whole.to_owned();
        }
        let name = ESCAPES.iter().fold(specifier.to_owned(), |it, (from, to)| it.replace(from, to));
        format!("{before}{IMPORT_MARK}{name}{after}")
    });
    (respelled != text).then(|| respelled.into_owned())
}

/// The module for which a name stands, if it took the place of `import("module")` in a type.
pub(super) fn imported_by(name: &str) -> Option<String> {
    let name = name.strip_prefix(IMPORT_MARK)?.to_owned();
    Some(ESCAPES.iter().rev().fold(name, |it, (from, to)| it.replace(to, from)))
}
