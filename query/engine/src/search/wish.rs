//! Tells from a query's words whether it asks for tests, documents, examples or configuration.

use almanac_format::graph::Role;

use super::query::label;
use super::wording::is_edit_verb;

/// A wish for tests or docs is believed only this near the start, or at the end of a short query.
/// Elsewhere it is an aside, as in "fix the parser and add tests".
const WISH_LEAD: usize = 4;
const SHORT_QUERY: usize = 10;

/// "How do I run the tests" asks for instructions, and not for tests.
const PROCEDURES: &[&str] =
    &["contribute", "deploy", "install", "release", "run", "setup", "uninstall", "upgrade"];

/// A kind of file that the query's words ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wish {
    pub role: Role,
    /// Otherwise the word may as well be the subject, as in "the test client", and such files only
    /// lose their handicap.
    pub certain: bool,
}

/// Finds the first word that asks for a kind of file, and drops it if such files need not contain
/// it.
///
/// A task, such as "add tests for the parser" or "docs(parser): fix a link", is about the code that
/// it names.
pub(super) fn take(text: &str, tokens: &mut Vec<Vec<String>>) -> Option<Wish> {
    let word = |position: usize| match tokens.get(position).map(Vec::as_slice) {
        Some([word]) => word.as_str(),
        _ => "",
    };
    let verb = (1..=3).find(|&at| ["to", "i", "we"].contains(&word(at))).map(|at| word(at + 1));
    if word(0) == "how" && verb.is_some_and(|verb| PROCEDURES.contains(&verb)) {
        return Some(Wish { role: Role::Doc, certain: true });
    }
    let last = tokens.len().saturating_sub(1);
    let is_short = tokens.len() <= SHORT_QUERY;
    let (position, wish) = (0..tokens.len()).find_map(|position| {
        Some((
            position,
            wish_of(word(position.wrapping_sub(1)), word(position), word(position + 1))?,
        ))
    })?;
    let is_task = (0..tokens.len()).any(|other| {
        is_edit_verb(word(other)) && (other < position || !leads_to_subject(word(position + 1)))
    }) || label(text).is_some_and(|label| position == 0 && label.contains('('));
    let is_prominent = position < WISH_LEAD || (position == last && is_short);
    if is_task || !(is_prominent || is_short) {
        return None;
    }
    // Much code is about configuration, so a question that only ends in that word is still about
    // code.
    let certain =
        wish.certain && if wish.role == Role::Config { position < WISH_LEAD } else { is_prominent };
    if certain
        && ["docs", "doc", "documentation", "documented"].contains(&word(position))
        && last > 0
    {
        tokens.remove(position);
    }
    Some(Wish { certain, ..wish })
}

fn leads_to_subject(word: &str) -> bool {
    ["for", "of", "on", "about", "that", "covering", ""].contains(&word)
}

fn wish_of(before: &str, word: &str, after: &str) -> Option<Wish> {
    let leads_to_subject = leads_to_subject(after);
    let (role, certain) = match word {
        "tests" | "specs" | "tested" => (Role::Test, true),
        "test" | "spec" => (
            Role::Test,
            leads_to_subject
                || after.starts_with("case")
                || after.starts_with("file")
                || ["unit", "integration", "regression"].contains(&before),
        ),
        "docs" | "documentation" | "documented" | "readme" | "changelog" | "tutorial" | "guide"
        | "adr" => (Role::Doc, true),
        "doc" | "manual" => (Role::Doc, leads_to_subject),
        "example" | "examples" | "sample" | "benchmark" | "benchmarks" => {
            (Role::Example, leads_to_subject || before.is_empty())
        }
        "ci" | "dockerfile" | "makefile" => (Role::Config, true),
        "config" | "configuration" | "settings" => {
            (Role::Config, leads_to_subject || after.starts_with("file"))
        }
        "configured" | "workflow" | "workflows" => (Role::Config, false),
        _ => return None,
    };
    Some(Wish { role, certain })
}

#[cfg(test)]
mod tests {
    use super::Role;
    use crate::search::Query;

    #[test]
    fn only_a_prominent_word_is_a_certain_wish() {
        for (text, expected) in [
            ("tests for the router", Some((Role::Test, true))),
            ("where is the cookie parser tested", Some((Role::Test, true))),
            ("the test client keeps cookies", Some((Role::Test, false))),
            ("tests for adding a user", Some((Role::Test, true))),
            ("add tests for the router", None),
            ("docs(router): a broken link", None),
            ("linter config", Some((Role::Config, true))),
            ("how a client is made from the base config", Some((Role::Config, false))),
            ("How do I run the frontend tests", Some((Role::Doc, true))),
            ("Tests for the router\n\nWhere are they?", Some((Role::Test, true))),
            ("Built docs lose their links\n\nOnly on Windows.", None),
            ("deployment docs", Some((Role::Doc, true))),
            ("how config defaults are merged", Some((Role::Config, false))),
            ("stop the worker when its queue is gone, and while there add some tests", None),
        ] {
            assert_eq!(
                Query::parse(text).wish.map(|wish| (wish.role, wish.certain)),
                expected,
                "{text}"
            );
        }
    }
}
