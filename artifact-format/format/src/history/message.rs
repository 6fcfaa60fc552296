//! Trims a commit message to what explains the change, and reads from its subject what kind of
//! change it is.

use std::sync::LazyLock;

use regex::Regex;

use crate::secrets;

/// A subject longer than this is a paragraph, and goes on in the body.
const MAX_SUBJECT_BYTES: usize = 200;
/// The reason for a change comes first. What follows this much is mostly a pasted log or a list of
/// squashed commits.
const MAX_BODY_BYTES: usize = 1200;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// `name@host.tld`, or anything with an `@` in angle brackets. `package@1.2.3` and `@decorator` are
/// not addresses.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"<[^<>\s@]+@[^<>\s]+>|[\w.+%\[\]-]*[\w\]]@([\w-]+\.)+\pL{2,}|[\w.+-]+@localhost")
});
static TRAILER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)^\s*([a-z]+(-[a-z]+)*-by|cc|change-id|docker-dco[\w.-]*):"));
static FIX: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b((bug|hot)?fix(e[sd]|ing)?|bugs?|regression|crash(es)?|panics?|race|leaks?|deadlock|segfault)\b",
    )
});
/// What people also "fix", though the program behaved well.
static NO_FAULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)\b(typos?|\w*spell\w*|grammar|wording|(go)?docs?|docstrings?|documentation|readme|changelog|comments?",
        r"|\w*lint\w*|flake8|pep8|mypy|pyright|clippy|ruff|pre-commit|typing|style|formatting|whitespace|indentation",
        r"|ci|tests?|flaky|deps)\b|^(chore|build)\b",
    ))
});
static RESTYLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)^style\b|\b(re-?format\w*|gofmt|gofumpt|goimports|rustfmt|cargo fmt|prettier|isort|pyupgrade",
        r"|(apply|run|with|using) (black|ruff)|format (all|the code|code|everything)|(license|copyright) headers?)\b",
    ))
});

pub struct Message {
    pub subject: String,
    pub body: String,
}

impl Message {
    pub fn new(raw: &str) -> Self {
        let lines =
            raw.trim().lines().enumerate().filter(|&(at, line)| at == 0 || !TRAILER.is_match(line));
        let mut text = String::new();
        for (_, line) in lines {
            if text.len() > MAX_SUBJECT_BYTES + MAX_BODY_BYTES {
                break;
            }
            text.extend([line.trim_end(), "\n"]);
        }
        let mut text = without_addresses(&secrets::redact_text(&text));
        text.retain(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
        let first_line = text.find('\n').unwrap_or(text.len());
        let (subject, body) =
            text.split_at(text.floor_char_boundary(first_line.min(MAX_SUBJECT_BYTES)));
        let body = body.trim();
        Self {
            subject: subject.to_owned(),
            body: body[..body.floor_char_boundary(MAX_BODY_BYTES)].to_owned(),
        }
    }
}

/// The name and address in each `Co-authored-by` line of a whole message.
pub fn co_authors(raw: &str) -> impl Iterator<Item = (&str, &str)> {
    raw.lines().skip(1).filter_map(|line| {
        let (key, person) = line.split_once(':')?;
        let (name, address) = person.split_once('<').unwrap_or((person, ""));
        let address = address.split('>').next().unwrap_or_default();
        let is_credit = key.trim().eq_ignore_ascii_case("co-authored-by");
        (is_credit && !name.trim().is_empty()).then(|| (name.trim(), address))
    })
}

fn without_addresses(text: &str) -> String {
    if text.contains('@') {
        ADDRESS.replace_all(text, "<address>").into_owned()
    } else {
        text.to_owned()
    }
}

/// Whether a subject says that the commit mends a fault in behaviour.
pub fn is_fix(subject: &str) -> bool {
    FIX.is_match(subject) && !NO_FAULT.is_match(subject)
}

/// Whether a subject says that a formatter made the commit.
pub fn is_restyle(subject: &str) -> bool {
    RESTYLE.is_match(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_addresses_sign_offs_and_escapes() {
        let raw = "Ask a.b+c@mail.example.org\r\n\nBump pkg@1.2.3 for @login.\x1b[0m\nOne \
                   <one@box>\n\nSigned-off-by: One\n";
        let message = Message::new(raw);
        assert_eq!(message.subject, "Ask <address>");
        assert_eq!(message.body, "Bump pkg@1.2.3 for @login.[0m\nOne <address>");
    }

    #[test]
    fn cuts_a_long_message_between_letters() {
        let message = Message::new(&"語".repeat(2000));
        assert_eq!((message.subject.len(), message.body.len()), (198, MAX_BODY_BYTES));
    }

    #[test]
    fn tells_faults_from_tidying() {
        for subject in ["fix(router): match empty paths", "Avoid a crash on exit", "Fixed a leak"] {
            assert!(is_fix(subject), "{subject}");
        }
        for subject in [
            "Fix typo",
            "fix(deps): update x",
            "Add a prefix option",
            "Fix flaky test",
            "Add fixtures",
            "fix codespell findings",
        ] {
            assert!(!is_fix(subject), "{subject}");
        }
    }
}
