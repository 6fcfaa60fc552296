//! `#if`. All arms are read where they can be, and those of a current .NET are preferred.

use std::iter::Peekable;
use std::ops::Range;

use almanac_format::terms::is_identifier_char;
use almanac_resolve::facts::Builder;
use rustc_hash::FxHashSet;

/// Of one `#if`, that are looked at to tell which is the first to hold.
const MAX_ARMS: usize = 256;
/// People nest a few `#if`s, and a few brackets in a condition.
const MAX_DEPTH: usize = 32;
/// An arm with more lines is whole declarations. Nested ones would be counted again and again.
const MAX_SPLICED_LINES: usize = 2_000;

/// How projects start the names of what their newer targets have.
const FEATURES: &[&str] = &["FEATURE_", "HAS_", "HAVE_", "SUPPORTS_"];

struct Arm {
    /// From 0, without its directives.
    lines: Range<usize>,
    is_active: bool,
}

/// The lines that a default build passes over, sorted.
pub(super) struct Arms(Vec<Range<usize>>);

impl Arms {
    pub(super) fn of(text: &str) -> Self {
        let mut inactive: Vec<_> = conditionals(text)
            .into_iter()
            .flatten()
            .filter(|arm| !arm.is_active)
            .map(|arm| arm.lines)
            .collect();
        inactive.sort_by_key(|lines| lines.start);
        inactive.dedup_by(|inner, outer| inner.end <= outer.end);
        Self(inactive)
    }

    /// `line` counts from 1.
    pub(super) fn is_inactive(&self, line: u32) -> bool {
        let line = (line as usize).saturating_sub(1);
        let next = self.0.partition_point(|lines| lines.end <= line);
        self.0.get(next).is_some_and(|lines| lines.contains(&line))
    }
}

/// A directive's keyword, and what follows it.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    let (keyword, rest) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_lowercase()).unwrap_or(rest.len()));
    Some((keyword, rest.split("//").next().unwrap_or_default().trim()))
}

/// The arms of each `#if`, inner ones first.
fn conditionals(text: &str) -> Vec<Vec<Arm>> {
    let mut closed = Vec::new();
    let mut open: Vec<Vec<Arm>> = Vec::new();
    let mut defined = FxHashSet::default();
    let lines = text.contains("endif").then(|| text.split('\n')).into_iter().flatten();
    for (number, (keyword, rest)) in
        lines.enumerate().filter_map(|(at, line)| Some((at, directive(line)?)))
    {
        match keyword {
            "define" if open.iter().all(|arms| arms.last().is_some_and(|it| it.is_active)) => {
                defined.insert(rest);
            }
            "undef" => _ = defined.remove(rest),
            "if" if open.len() == MAX_DEPTH => return Vec::new(),
            "if" => open.push(Vec::new()),
            _ => {}
        }
        let Some(arms) =
            open.last_mut().filter(|_| matches!(keyword, "if" | "elif" | "else" | "endif"))
        else {
            continue;
        };
        arms.last_mut().into_iter().for_each(|arm| arm.lines.end = number);
        if keyword == "endif" {
            closed.extend(open.pop());
            continue;
        }
        let holds = keyword == "else" || any(&mut tokens(rest).peekable(), &defined, 0);
        let is_active = holds && !arms.iter().rev().take(MAX_ARMS).any(|arm| arm.is_active);
        arms.push(Arm { lines: number + 1..number + 1, is_active });
    }
    closed
}

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let word = rest.find(|it| !is_identifier_char(it)).unwrap_or(rest.len());
        let is_pair = ["&&", "||", "==", "!="].iter().any(|it| rest.starts_with(it));
        let length = if is_pair { 2 } else { word.max(rest.chars().next()?.len_utf8()) };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

fn any<'t>(
    tokens: &mut Peekable<impl Iterator<Item = &'t str>>,
    defined: &FxHashSet<&str>,
    depth: usize,
) -> bool {
    let mut earlier = false;
    let mut all = true;
    loop {
        let mut holds = operand(tokens, defined, depth);
        while let Some(test) = tokens.next_if(|&it| matches!(it, "==" | "!=")) {
            holds = (holds == operand(tokens, defined, depth)) == (test == "==");
        }
        all &= holds;
        match tokens.next() {
            Some("&&") => {}
            Some("||") => earlier |= std::mem::replace(&mut all, true),
            _ => return earlier || all,
        }
    }
}

fn operand<'t>(
    tokens: &mut Peekable<impl Iterator<Item = &'t str>>,
    defined: &FxHashSet<&str>,
    depth: usize,
) -> bool {
    match tokens.next().filter(|_| depth < MAX_DEPTH) {
        Some("!") => !operand(tokens, defined, depth + 1),
        Some("(") => any(tokens, defined, depth + 1),
        Some(symbol) => defined.contains(symbol) || is_predefined(symbol),
        None => false,
    }
}

/// `NET8_0_OR_GREATER` is, and `NET48_OR_GREATER` is of the old framework.
fn is_predefined(symbol: &str) -> bool {
    let version = symbol
        .strip_suffix("_OR_GREATER")
        .and_then(|it| it.strip_prefix("NETCOREAPP").or(it.strip_prefix("NET")));
    matches!(symbol, "true" | "NET" | "NETCOREAPP")
        || FEATURES.iter().any(|start| symbol.starts_with(start))
        || version
            .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()) && it.contains('_'))
}

/// The grammar reads only the first arm of an `#if`. So this is the text without the directives,
/// and with one arm where the arms cannot stand one after another. Every byte keeps its place.
pub(super) fn flattened(text: &str) -> Option<String> {
    let all = Some(conditionals(text)).filter(|all| !all.is_empty())?;
    let mut lines: Vec<_> = text.split('\n').collect();
    for arms in all {
        let start = arms[0].lines.start;
        let before = code(&lines[start.saturating_sub(MAX_SPLICED_LINES)..start]).next_back();
        let are_apart = before.is_none_or(|line| line.ends_with([';', '{', '}', ']']))
            && arms.iter().all(|arm| stands_alone(&lines[arm.lines.clone()]));
        // An arm of nothing but `;` gives way to a body.
        let merit = |arm: &&Arm| {
            (
                code(&lines[arm.lines.clone()]).any(|it| it.contains(char::is_alphabetic)),
                arm.is_active,
            )
        };
        let kept = arms.iter().rev().max_by_key(merit).map(|arm| arm.lines.clone());
        for Arm { lines: arm, .. } in &arms {
            lines[arm.start - 1] = "";
            lines[arm.end] = "";
            if !are_apart && Some(arm) != kept.as_ref() {
                lines[arm.clone()].fill("");
            }
        }
    }
    let mut flat = String::with_capacity(text.len());
    for (written, kept) in text.split_inclusive('\n').zip(lines) {
        let length = written.trim_end_matches('\n').len();
        flat.extend([kept, &" ".repeat(length - kept.len()), &written[length..]]);
    }
    Some(flat)
}

fn code<'l>(lines: &'l [&str]) -> impl DoubleEndedIterator<Item = &'l str> {
    let lines = lines.iter().map(|line| line.split("//").next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn stands_alone(lines: &[&str]) -> bool {
    let count = |bracket| lines.iter().map(|line| line.matches(bracket).count()).sum::<usize>();
    lines.len() > MAX_SPLICED_LINES
        || count('{') == count('}')
            && count('(') == count(')')
            && code(lines).next().is_none_or(|first| {
                !first.starts_with(['=', ';']) && !first.starts_with("namespace ")
            })
            && code(lines).next_back().is_none_or(|last| last.ends_with([';', '}', ']', '/']))
}

/// The names in the arms that were left out of `parsed` may mean anything.
pub(super) fn mention_dropped(out: &mut Builder, text: &str, parsed: &str) {
    let pairs = (1..).zip(text.split('\n').zip(parsed.split('\n')));
    for (number, (line, _)) in pairs.filter(|(_, (_, kept))| kept.trim().is_empty()) {
        let line = [line];
        let words = code(&line).flat_map(|line| line.split(|it| !is_identifier_char(it)));
        let names =
            words.filter(|word| word.starts_with(|it: char| it.is_uppercase() || it == '_'));
        names.for_each(|name| out.mention_unread(number, name));
    }
}
