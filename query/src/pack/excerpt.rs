//! Decides which lines of a definition are worth most to the reader.

use almanac_format::graph::{Graph, SymbolKind};

use super::choose::Pick;
use crate::search::LineMatcher;

/// A longer signature is mostly parameters, which then compete with the body.
const SIGNATURE_LINES: u32 = 4;

// The worth of a line. The line that matches the query best gets 1 for that.
const ANCHOR: f32 = 1.5;
/// The first line of a docstring or of the comment above.
const SUMMARY: f32 = 0.9;
const CODE: f32 = 0.2;
const MEMBER: f32 = 0.3;
/// Prose repeats the query's words more than the code that it describes does.
const COMMENT_SHARE: f32 = 0.25;
/// What a line passes on to the next, so that excerpts come in blocks.
const SPREAD: f32 = 0.7;
/// Among lines that do not match, the earlier ones say more.
const LATER_LINE_COST: f32 = 1e-4;

pub struct Excerpt {
    /// Shown whenever anything of the definition is.
    pub head: Vec<u32>,
    /// The other lines, most wanted first.
    pub body: Vec<u32>,
    /// The line of code that best shows why the definition matches.
    pub highlight: Option<u32>,
}

pub fn of(graph: &Graph, pick: &Pick, source: &[String], matcher: &LineMatcher) -> Excerpt {
    let row = graph.symbols.row(pick.symbol);
    let (first, last) = (row.start_line.max(1), row.end_line.min(source.len() as u32));
    let lines = source.get(first as usize - 1..last as usize).unwrap_or_default();
    let is_code = graph.files.language.get(pick.file).is_code();
    let comments = if is_code { comment_lines(lines) } else { vec![false; lines.len()] };
    let roles = roles(graph, pick, first, lines.len());

    let is_own = |at: usize| roles[at] != Part::MemberBody && !lines[at].trim().is_empty();
    let weigh = |at: usize| if comments[at] { COMMENT_SHARE } else { 1.0 };
    let matches: Vec<_> =
        (0..lines.len()).map(|at| if is_own(at) { matcher.score(&lines[at]) * weigh(at) } else { 0.0 }).collect();
    let best = matches.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let is_anchor = |at: usize| pick.anchors.contains(&(first + at as u32));
    let own: Vec<_> = (0..lines.len()).map(|at| matches[at] / best + ANCHOR * f32::from(is_anchor(at))).collect();

    let mut worths = spread(&own);
    for (at, worth) in worths.iter_mut().enumerate() {
        *worth = match roles[at] {
            Part::MemberName => MEMBER + own[at],
            _ if comments[at] => own[at].max(*worth * COMMENT_SHARE),
            _ => CODE + *worth,
        } - LATER_LINE_COST * at as f32;
    }
    let has_words = |&at: &usize| comments[at] && is_own(at) && lines[at].contains(char::is_alphabetic);
    if let Some(summary) = (0..lines.len()).find(has_words).filter(|_| !row.doc.is_empty()) {
        worths[summary] = SUMMARY + CODE;
    }

    let mut order: Vec<_> = (0..lines.len()).filter(|&at| is_own(at) || is_anchor(at)).collect();
    order.sort_by(|&left, &right| worths[right].total_cmp(&worths[left]));
    let head: Vec<_> = match row.kind {
        SymbolKind::File => order.first().map(|&at| first + at as u32).into_iter().collect(),
        _ => (row.line.max(first)..=row.signature_end_line.max(row.line).min(last))
            .take(SIGNATURE_LINES as usize)
            .collect(),
    };
    order.retain(|&at| !head.contains(&(first + at as u32)));
    let highlight = order.iter().find(|&&at| own[at] > 0.0 && !comments[at]).map(|&at| first + at as u32);
    // What lies around the matches in a file's top level is imports and licences.
    order.retain(|&at| row.kind != SymbolKind::File || !is_code || worths[at] > CODE + SPREAD.powi(3));
    Excerpt { head, body: order.into_iter().map(|at| first + at as u32).collect(), highlight }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Own,
    MemberName,
    MemberBody,
}

/// A class, a section or a file is shown as an outline of its members. A function is shown with all that it encloses.
fn roles(graph: &Graph, pick: &Pick, first: u32, count: usize) -> Vec<Part> {
    let mut roles = vec![Part::Own; count];
    let symbols = &graph.symbols;
    let at = |line: u32| (line.saturating_sub(first) as usize).min(count);
    if !symbols.kind.get(pick.symbol).is_callable() {
        for member in graph.children(pick.symbol) {
            let lines = at(symbols.start_line.get(member))..at(symbols.end_line.get(member).saturating_add(1));
            roles.get_mut(lines).unwrap_or_default().fill(Part::MemberBody);
            if let Some(role) = roles.get_mut(at(symbols.line.get(member))) {
                *role = Part::MemberName;
            }
        }
    }
    roles
}

/// Each value, or what reaches it from its neighbours if that is more. A line leads on to those below it more than to
/// those above.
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

/// Which lines are comments or docstrings, by their looks: the server has no parser.
fn comment_lines(lines: &[String]) -> Vec<bool> {
    let mut in_docstring = false;
    let is_comment = |line: &String| {
        let line = line.trim_start();
        let quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        let was_inside = in_docstring;
        in_docstring ^= quotes % 2 == 1;
        was_inside
            || quotes > 0
            || ["//", "# ", "#:", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark))
            || ["#", "*"].contains(&line)
    };
    lines.iter().map(is_comment).collect()
}
