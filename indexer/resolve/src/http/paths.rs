//! The text of HTTP methods and paths.

use crate::strings::COMPUTED;

/// The method of a route that takes all, or of a request that may have any.
pub const ANY: &str = "ANY";
pub const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];

/// The HTTP method that something is named after, as `get`, `Get` and `MethodGet` are.
pub fn verb(name: &str) -> &'static str {
    let name = name.strip_prefix("Method").unwrap_or(name);
    VERBS.into_iter().find(|verb| verb.eq_ignore_ascii_case(name)).unwrap_or(ANY)
}

pub fn starts_as_path(text: &str) -> bool {
    text.trim_start_matches(COMPUTED).starts_with(['/', '*'])
}

/// Joins two parts of a path with one `/`.
pub fn concatenate(prefix: &str, path: &str) -> String {
    if path.is_empty() || prefix.is_empty() {
        return [prefix, path].concat();
    }
    format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
}

/// A regular expression as a path: without its anchors, and with `<name>` for each named group.
pub fn from_regex(pattern: &str) -> String {
    let mut rest = pattern.trim_start_matches('^').trim_end_matches('$');
    let mut path = String::new();
    while let Some((before, group)) = rest.split_once("(?P<")
        && let Some((name, inside)) = group.split_once('>')
    {
        let mut depth = 1;
        let closes = |letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        };
        let Some(end) = inside.find(closes) else { break };
        path.extend([before, "<", name, ">"]);
        rest = &inside[end + 1..];
    }
    (path + rest).replace("/?", "/").replace("\\.", ".")
}
