//! Decides which lines of a definition are worth most to the reader.

use almanac_format::graph::{Graph, SymbolKind};

use super::choose::Pick;
use crate::search::LineMatcher;
use crate::source_line::is_comment;

/// A longer signature is mostly parameters, which then compete with the body.
const SIGNATURE_LINES: usize = 4;

/// How many lines of a docstring's first paragraph are shown. The rest repeats the query's words
/// and shows no code.
const SUMMARY_LINES: usize = 2;

/// No more lines than this are not worth leaving out of a definition that is otherwise whole.
const SHORT_DOCUMENTATION: usize = 4;

// The worth of a line. The line that matches the query best gets 1 for that.
const ANCHOR: f32 = 1.5;
const SUMMARY: f32 = 0.5;
/// A comment within the code repeats the query's words more than the code does.
const COMMENT_SHARE: f32 = 0.5;
/// What a line passes on to the next, so that excerpts come in blocks.
const SPREAD: f32 = 0.75;
/// Among lines that do not match, the earlier ones say more.
const LATER_LINE_COST: f32 = 1e-4;
/// Of a definition that only gives context, no more than this many lines are shown, and only ones
/// that match.
const BRIEF_LINES: usize = 4;

pub(super) struct Excerpt {
    /// Shown whenever anything of the definition is.
    pub head: Vec<u32>,
    /// The other lines, most wanted first.
    pub body: Vec<u32>,
}

pub(super) fn of(graph: &Graph, pick: &Pick, source: &[&str], matcher: &LineMatcher) -> Excerpt {
    let row = graph.symbols.row(pick.symbol);
    let first = row.start_line.max(1);
    let last = row.end_line.min(source.len() as u32);
    let lines = source.get(first as usize - 1..last as usize).unwrap_or_default();
    let parts = parts(graph, pick, first, lines);
    let is_anchor = |at: usize| pick.anchors.contains(&(first + at as u32));

    let weight = |at: usize| match parts[at] {
        Part::Code | Part::MemberName => 1.0,
        Part::Comment => COMMENT_SHARE,
        Part::Summary | Part::Unwanted => 0.0,
    };
    let score =
        |at: usize| if weight(at) > 0.0 { weight(at) * matcher.score(lines[at]) } else { 0.0 };
    let matches: Vec<_> = (0..lines.len()).map(score).collect();
    let best = matches.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let own: Vec<_> =
        (0..lines.len()).map(|at| matches[at] / best + ANCHOR * f32::from(is_anchor(at))).collect();
    let spread = spread(&own);
    let worth = |at: usize| if parts[at] == Part::Summary { SUMMARY } else { spread[at] } - LATER_LINE_COST * at as f32;

    let is_omitted = |&at: &usize| parts[at] == Part::Unwanted && !is_anchor(at);
    let is_written = |at: &usize| !lines[*at].trim().is_empty();
    let (omitted, mut order): (Vec<_>, Vec<_>) = (0..lines.len()).partition(is_omitted);
    order.sort_by(|&left, &right| worth(right).total_cmp(&worth(left)));
    let number = |&at: &usize| first + at as u32;
    let head: Vec<_> = match row.kind {
        SymbolKind::File => order.first().map(number).into_iter().collect(),
        _ => (row.line.max(first)..=row.signature_end_line.max(row.line).min(last))
            .take(SIGNATURE_LINES)
            .collect(),
    };
    order.retain(|at| !head.contains(&number(at)));
    if omitted.iter().copied().filter(is_written).count() <= SHORT_DOCUMENTATION {
        order.extend(omitted);
    }
    if pick.is_brief {
        order
            .retain(|&at| parts[at] == Part::Summary || (own[at] > 0.0 && parts[at] == Part::Code));
        order.truncate(BRIEF_LINES);
    }
    Excerpt { head, body: order.iter().map(number).collect() }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Code,
    Comment,
    /// The start of the definition's documentation.
    Summary,
    MemberName,
    /// Blank lines, the rest of the documentation, and the bodies of members.
    Unwanted,
}

/// A class, a section or a file is shown as an outline of its members. A function is shown with all
/// that it encloses.
fn parts(graph: &Graph, pick: &Pick, first: u32, lines: &[&str]) -> Vec<Part> {
    let symbols = &graph.symbols;
    let at = |line: u32| (line.saturating_sub(first) as usize).min(lines.len());
    let mut parts: Vec<_> = lines
        .iter()
        .map(|line| if line.trim().is_empty() { Part::Unwanted } else { Part::Code })
        .collect();
    if graph.files.language.get(pick.file).is_code() {
        mark_comments(lines, at(symbols.line.get(pick.symbol)), &mut parts);
    }
    if !symbols.kind.get(pick.symbol).is_callable() {
        for member in graph.children(pick.symbol) {
            let span = at(symbols.start_line.get(member))
                ..at(symbols.end_line.get(member).saturating_add(1));
            parts.get_mut(span).unwrap_or_default().fill(Part::Unwanted);
            if let Some(part) = parts.get_mut(at(symbols.line.get(member))) {
                *part = Part::MemberName;
            }
        }
    }
    parts
}

/// Tells comments by their looks, since the server has no parser. Those above the name, and
/// docstrings, are documentation.
fn mark_comments(lines: &[&str], name_at: usize, parts: &mut [Part]) {
    let mut in_string = false;
    let mut is_docstring = false;
    let mut summary_left = SUMMARY_LINES;
    for (at, (line, part)) in lines.iter().zip(parts).enumerate() {
        let line = line.trim();
        let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        if !in_string {
            let is_argument =
                at.checked_sub(1).is_some_and(|before| lines[before].ends_with(['(', ',']));
            is_docstring = !is_argument
                && ["\"\"\"", "'''"]
                    .iter()
                    .any(|mark| line.trim_start_matches('r').starts_with(mark));
        }
        in_string ^= quotes % 2 == 1;

        if is_docstring || (is_comment(line) && at < name_at) {
            let has_words = line.contains(char::is_alphabetic);
            *part = if has_words && summary_left > 0 { Part::Summary } else { Part::Unwanted };
            if *part == Part::Summary && !line.ends_with('.') {
                summary_left -= 1;
            } else if has_words || summary_left < SUMMARY_LINES {
                summary_left = 0;
            }
        } else if is_comment(line) {
            *part = Part::Comment;
        }
    }
}

/// Each value, or what reaches it from its neighbours if that is more. A line leads on to those
/// below it more than to those above.
fn spread(values: &[f32]) -> Vec<f32> {
    let mut spread = values.to_vec();
    for at in 1..spread.len() {
        spread[at] = spread[at].max(spread[at - 1] * SPREAD);
    }
    for at in (1..spread.len()).rev() {
        spread[at - 1] = spread[at - 1].max(spread[at] * SPREAD * SPREAD);
    }
    spread
}
