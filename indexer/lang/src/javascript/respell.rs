//! Works around what the TypeScript grammar cannot parse. One such place can cost all definitions
//! after it.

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
    (respelled != text).then_some(respelled)
}
