//! Works around what the grammars cannot parse. One such place can cost all definitions after it.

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

/// The grammars take a name that starts like this for an operator, which continues the line above.
static LIKE_AN_OPERATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^in(stanceof)?[_$0-9]").expect("the pattern is valid"));

pub(super) fn javascript(text: &str) -> Option<String> {
    let respelled = with_semicolons(text, |code| LIKE_AN_OPERATOR.is_match(code));
    (respelled != text).then_some(respelled)
}

/// Puts a semicolon before the lines that `needs_one`, if the line above could end there.
fn with_semicolons(text: &str, needs_one: impl Fn(&str) -> bool) -> String {
    let mut respelled = String::with_capacity(text.len());
    let mut follows_an_end = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        if follows_an_end && needs_one(code) {
            respelled.push(';');
        }
        respelled.push_str(line);
        if !code.is_empty() && !["//", "/*", "*"].iter().any(|start| code.starts_with(start)) {
            let code = code.split(" //").next().unwrap_or(code).trim_end();
            let is_end = |last: char| last.is_alphanumeric() || ">])}'\"`_$/".contains(last);
            let is_decorator = code.starts_with('@') && !code.contains([':', '=']);
            follows_an_end = code.ends_with(is_end) && !code.ends_with("=>") && !is_decorator;
        }
    }
    respelled
}

pub(super) fn typescript(text: &str) -> Option<String> {
    // With no semicolon before it, a generic call signature is read as type arguments of the line
    // above.
    let is_generic = |rest: &str| {
        rest.is_empty() || rest.starts_with(char::is_uppercase) || rest.starts_with("const ")
    };
    let respelled = with_semicolons(text, |code| {
        code.strip_prefix('<').is_some_and(is_generic) || LIKE_AN_OPERATOR.is_match(code)
    });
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
