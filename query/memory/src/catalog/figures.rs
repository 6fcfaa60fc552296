//! The codes, versions and numbers in a text, which mean something only as they stand.

use std::ops::Range;

/// `TS2345` and `CVE-2024-3094` are codes, where `S3` and `UTF-16` are words.
const MIN_CODE_DIGITS: usize = 3;

pub(crate) struct Figures<'t>(Vec<Figure<'t>>);

struct Figure<'t> {
    /// The letters that lead up to the number, if any.
    label: &'t str,
    number: &'t str,
}

/// How a text's figures stand to those of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Agreement {
    /// It has one of them.
    Same,
    Unrelated,
    OtherNumber,
    OtherCode,
}

impl<'t> Figures<'t> {
    pub(crate) fn of(text: &'t str) -> Self {
        let figure = |span: Range<usize>| {
            let before = &text[..span.start];
            let before = before.strip_suffix(['-', '_']).unwrap_or(before);
            let start = before.trim_end_matches(|it: char| it.is_ascii_alphabetic()).len();
            let label = &before[start..];
            Figure { label: if is_version_sign(label) { "" } else { label }, number: &text[span] }
        };
        Self(numbers(text, b".-").map(figure).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn compare(&self, other: &Figures) -> Agreement {
        let pairs = || self.0.iter().flat_map(|own| other.0.iter().map(move |it| (own, it)));
        let agreements = || pairs().map(|(wanted, found)| wanted.compare(found));
        if agreements().any(|agreement| agreement == Agreement::Same) {
            return Agreement::Same;
        }
        agreements().max().unwrap_or(Agreement::Unrelated)
    }
}

impl Figure<'_> {
    fn compare(&self, found: &Figure) -> Agreement {
        let rest = found.number.strip_prefix(self.number);
        let has_number = rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']));
        let has_label = self.label.eq_ignore_ascii_case(found.label);
        match (has_number, has_label) {
            (true, _) if has_label || self.label.is_empty() || found.label.is_empty() => {
                Agreement::Same
            }
            (false, true) if found.is_code() => Agreement::OtherCode,
            (false, true) => Agreement::OtherNumber,
            _ => Agreement::Unrelated,
        }
    }

    fn is_code(&self) -> bool {
        self.label.starts_with(|it: char| it.is_ascii_uppercase())
            && !self.label.contains(|it: char| it.is_ascii_lowercase())
            && self.number.len() >= MIN_CODE_DIGITS
            && !self.number.contains('.')
    }
}

/// Each number with dots, such as `3.11.4`, and its place with the `v` that may lead it.
pub(crate) fn versions(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    numbers(text, b".").filter(|span| text[span.clone()].contains('.')).map(|span| {
        let word = text[..span.start].rsplit(|it: char| !it.is_ascii_alphabetic()).next();
        let start = span.start - usize::from(word.is_some_and(is_version_sign));
        (&text[span.clone()], start..span.end)
    })
}

fn is_version_sign(letters: &str) -> bool {
    letters.eq_ignore_ascii_case("v")
}

/// The runs of digits, which go on across a single one of the `joints`.
fn numbers<'t>(text: &'t str, joints: &'t [u8]) -> impl Iterator<Item = Range<usize>> + 't {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_digit)?;
        end = start;
        while is_digit(end) || (is_digit(end + 1) && joints.contains(&bytes[end])) {
            end += 1;
        }
        Some(start..end)
    })
}
