//! Cuts a long query, such as a bug report, into its parts, and drops what its template added.

use almanac_format::terms;

use super::trace;

/// A first line of more words goes on into the description.
const TITLE_WORDS: usize = 20;
/// A longer line in bold is a remark, and no heading.
const HEADING_WORDS: usize = 14;
/// What a heading over the reporter's set-up has in it.
const SET_UP: &[&str] = &[
    "checklist",
    "dependencies",
    "environment",
    "os",
    "platform",
    "system",
    "version",
    "versions",
];
/// What forms put in a field that was left empty.
const PLACEHOLDERS: &[&str] = &["_No response_", "N/A"];
const PROMPTS: &[&str] = &[">>>", "... ", "...:", "In [", "Out[", "$ ", "    ", "\t"];
/// How the word before an error's message ends, in lower case.
const ERROR_MARKS: &[&str] = &["error", "exception", "warning", "panic", "fatal"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Title,
    Prose,
    /// A script, its output, or quoted source.
    Code,
    /// An error's message.
    Error,
    /// A stack frame, or the line that it quotes.
    Trace,
}

pub(super) const PARTS: usize = 5;

/// At most one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Passage<'q> {
    pub part: Part,
    pub text: &'q str,
}

impl<'q> Passage<'q> {
    /// What spaces separate. Of an address, or of a path on the reporter's machine, only the end.
    pub(super) fn pieces(self) -> impl Iterator<Item = &'q str> {
        self.text.split_whitespace().map(move |piece| {
            match self.part == Part::Trace || piece.contains("://") {
                true => piece.rsplit(['/', '\\']).next().unwrap_or(piece),
                false => piece,
            }
        })
    }
}

pub(super) fn read(text: &str) -> Vec<Passage<'_>> {
    let mut passages = Vec::<Passage>::new();
    let mut is_fenced = false;
    let mut is_set_up = false;
    let mut follows_frame = false;
    for line in outside_comments(text).flat_map(str::lines) {
        let text = line.trim();
        if text.starts_with("~~~") || text.matches("```").count() == 1 {
            is_fenced = !is_fenced;
            continue;
        }
        let heading = heading(text).filter(|_| !is_fenced);
        if passages.is_empty() && !is_fenced && !text.is_empty() && !trace::is_part_of_one(line) {
            passages.extend(opening(text));
            continue;
        }
        if let Some(heading) = heading {
            is_set_up = terms::tokens(&heading.to_lowercase()).iter().any(|it| SET_UP.contains(it));
        }
        let is_frame = trace::is_part_of_one(line) && (is_fenced || !text.contains("://"));
        let is_quoted_by_frame = std::mem::replace(&mut follows_frame, is_frame);
        let (part, text) = match message(text) {
            _ if text.is_empty() || is_boilerplate(text) => continue,
            _ if heading.is_some_and(|it| !it.contains(['`', '_', '('])) => continue,
            Some(message) if !text.starts_with("raise ") => (Part::Error, message),
            _ if is_frame || is_quoted_by_frame && line.starts_with([' ', '\t']) => {
                (Part::Trace, text)
            }
            _ if is_set_up => continue,
            _ if is_fenced || PROMPTS.iter().any(|it| line.starts_with(it)) => (Part::Code, text),
            _ => (Part::Prose, text),
        };
        passages.push(Passage { part, text });
    }
    passages
}

fn outside_comments(text: &str) -> impl Iterator<Item = &str> {
    let mut pieces = text.split("<!--");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|it| it.split_once("-->").map_or(it, |(_, rest)| rest)))
}

/// The first line as a title, what is left of it, and the message that it may quote.
fn opening(line: &str) -> impl Iterator<Item = Passage<'_>> {
    let end = match line.match_indices(' ').nth(TITLE_WORDS) {
        Some((limit, _)) => line[..limit].find(". ").unwrap_or(limit),
        None => line.len(),
    };
    let (title, rest) = line.split_at(end);
    let parts =
        [(Part::Title, title), (Part::Prose, rest), (Part::Error, message(title).unwrap_or(""))];
    parts.into_iter().filter(|it| !it.1.is_empty()).map(|(part, text)| Passage { part, text })
}

fn heading(line: &str) -> Option<&str> {
    let marked = line.strip_prefix('#').map(|rest| rest.trim_start_matches('#'));
    let bold = || line.strip_prefix("**")?.trim_end_matches(':').strip_suffix("**");
    let summary = || line.split_once("<summary>").map(|it| it.1);
    let heading = marked.filter(|it| it.starts_with(' ')).or_else(bold).or_else(summary);
    heading.filter(|it| it.split_whitespace().count() <= HEADING_WORDS)
}

/// A box to tick, an empty field, or a package with its version.
fn is_boilerplate(line: &str) -> bool {
    let item = line.trim_start_matches(['-', '*', ' ']);
    let is_version = |word: &str| {
        let numbers = word.trim_start_matches('v').split('.');
        numbers.take_while(|it| it.starts_with(|it: char| it.is_ascii_digit())).count() > 2
    };
    let words = || item.split([' ', '=', ':']).filter(|word| !word.is_empty());
    ["[ ]", "[x]", "[X]"].iter().any(|mark| item.starts_with(mark))
        || PLACEHOLDERS.contains(&line)
        || words().count() <= 4 && words().next_back().is_some_and(is_version)
}

/// What follows `ValueError: `, `panic: ` or `error[E0308]: `.
fn message(line: &str) -> Option<&str> {
    line.match_indices(": ").find_map(|(at, mark)| {
        let label = line[..at].rsplit(' ').next()?.split('[').next()?.to_ascii_lowercase();
        let message = line[at + mark.len()..].trim();
        (ERROR_MARKS.iter().any(|it| label.ends_with(it)) && !message.is_empty()).then_some(message)
    })
}

#[cfg(test)]
mod tests {
    use super::Part::*;

    #[test]
    fn a_report_is_cut_into_parts_and_loses_its_template() {
        let report = "Totals are wrong\r\n<!-- Search the\r\ntracker first. -->\r\n\
            ### Describe the bug\r\n- [x] I read the guide\r\nA cart forgets its tax.\r\n\
            **Steps**\r\n```python\r\n# one item\r\nCart().total()\r\n```\r\n\
            Traceback (most recent call last):\r\n  File \"/srv/cart.py\", line 3, in total\r\n    \
            levy(x)\r\nshop.TaxError: no rate is known\r\nshop 1.2.3\r\n\
            ### Environment\r\nA laptop\r\n### Anything else?\r\n_No response_\r\nIt is urgent.";
        let found = Vec::from_iter(super::read(report).iter().map(|it| (it.part, it.text)));
        assert_eq!(
            found,
            [
                (Title, "Totals are wrong"),
                (Prose, "A cart forgets its tax."),
                (Code, "# one item"),
                (Code, "Cart().total()"),
                (Trace, "Traceback (most recent call last):"),
                (Trace, "File \"/srv/cart.py\", line 3, in total"),
                (Trace, "levy(x)"),
                (Error, "no rate is known"),
                (Prose, "It is urgent."),
            ]
        );
    }
}
