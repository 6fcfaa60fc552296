//! Finds the strings and comments of source code. The server has no parser, and must mask a file
//! just as the indexer did.

use std::ops::Range;

/// Languages that write strings and comments alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    C,
    Go,
    JavaScript,
    Php,
    Python,
    Ruby,
    Rust,
}

pub(super) struct Literal {
    /// With its quotes.
    pub whole: Range<usize>,
    pub inside: Range<usize>,
    pub is_comment: bool,
}

/// In order.
pub(super) struct Literals(Vec<Literal>);

impl Literals {
    pub(super) fn of(text: &str, family: Family) -> Self {
        let bytes = text.as_bytes();
        let mut all = Vec::new();
        let mut at = 0;
        while at < bytes.len() {
            if !matches!(bytes[at], b'"' | b'\'' | b'`' | b'/' | b'#' | b'<') {
                at += 1;
            } else if let Some(literal) = literal(text, at, family) {
                at = literal.whole.end;
                all.push(literal);
            } else {
                at += 1;
            }
        }
        Self(all)
    }

    /// The one around a position, and those after it.
    pub(super) fn from(&self, at: usize) -> &[Literal] {
        &self.0[self.0.partition_point(|literal| literal.inside.end <= at)..]
    }
}

/// Whether a backslash escapes, and whether a line's end cuts the literal off.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Raw,
    Escaped,
    OneLine,
}

fn literal(text: &str, at: usize, family: Family) -> Option<Literal> {
    use Family::{C, Go, JavaScript, Php, Python, Ruby, Rust};
    let before = &text[..at];
    let rest = &text[at..];
    let until = |open: usize, close: &str, form: Form, is_comment: bool| {
        let (inside, closing) = extent(&rest.as_bytes()[open..], close.as_bytes(), form);
        let inside = at + open..at + open + inside;
        Some(Literal { whole: at..inside.end + closing, inside, is_comment })
    };
    match (rest.as_bytes(), family) {
        ([b'#', ..], Python | Ruby | Php) => until(1, "\n", Form::Raw, true),
        ([b'/', b'/', ..], C | Go | JavaScript | Php | Rust) => until(2, "\n", Form::Raw, true),
        ([b'/', b'*', ..], C | Go | JavaScript | Php | Rust) => until(2, "*/", Form::Raw, true),
        // A regular expression, whose quotes start no string.
        ([b'/', next, ..], JavaScript | Ruby) if *next != b'>' && expects_operand(before) => {
            until(1, "/", Form::OneLine, true)
        }
        ([b'<', b'<', ..], Ruby | Php) => {
            let tag = rest.get(2..)?.strip_prefix(['<', '~', '-'])?.trim_start_matches(['\'', '"']);
            let tag =
                &tag[..tag.bytes().take_while(|&it| it.is_ascii_uppercase() || it == b'_').count()];
            let open = super::near(rest).find('\n').filter(|_| !tag.is_empty())?;
            until(open, tag, Form::Raw, false)
        }
        ([b'"', b'"', b'"', ..], C | Python | Ruby) => until(3, "\"\"\"", Form::Escaped, false),
        ([b'\'', b'\'', b'\'', ..], C | Python) => until(3, "'''", Form::Escaped, false),
        ([b'"', ..], Rust) => match before.trim_end_matches('#') {
            raw if raw.ends_with('r') => {
                until(1, &format!("\"{}", &before[raw.len()..]), Form::Raw, false)
            }
            _ => until(1, "\"", Form::Escaped, false),
        },
        // Else it starts a lifetime.
        ([b'\'', b'\\', ..] | [b'\'', _, b'\'', ..], Rust) => until(1, "'", Form::OneLine, false),
        ([b'\'', ..], Rust) => None,
        ([b'"' | b'\'', ..], _) => until(1, &rest[..1], Form::OneLine, false),
        ([b'`', ..], Go) => until(1, "`", Form::Raw, false),
        ([b'`', ..], JavaScript) => until(1, "`", Form::Escaped, false),
        _ => None,
    }
}

fn expects_operand(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?', '~'])
        || before.ends_with("return")
        || before.ends_with("=>")
}

/// The lengths of a literal's inside and of what closes it, which is 0 if nothing does.
fn extent(bytes: &[u8], close: &[u8], form: Form) -> (usize, usize) {
    let mut at = 0;
    while at < bytes.len() {
        match bytes[at] {
            byte if byte == close[0] && bytes[at..].starts_with(close) => return (at, close.len()),
            b'\n' if form == Form::OneLine => return (at, 0),
            b'\\' if form != Form::Raw => at += 2,
            _ => at += 1,
        }
    }
    (bytes.len(), 0)
}
