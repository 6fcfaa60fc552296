//! Decision records and design documents, and whether the code has moved on since they were
//! written.

use std::ops::RangeInclusive;

use almanac_engine::phrase::clip;
use almanac_engine::target::Target;
use almanac_format::graph::{FileId, SymbolId, SymbolKind};
use almanac_format::paths::prefix_of;
use almanac_format::terms;
use anyhow::Result;
use serde::Serialize;

use super::passages::{self, Passage};
use super::{Inquiry, best, moved_on};
use crate::doc_links::{self, Link, Links};
use crate::mentions::has_word;
use crate::time::date;
use crate::{Evidence, PAGE_MARK, markup};

/// A document with one of these words in its path holds one decision.
const RECORD_WORDS: [&str; 7] = ["adr", "adrs", "decision", "rfc", "rfcs", "proposal", "proposals"];
/// One with these holds a decision in each section, unless they name its folder.
const DESIGN_WORDS: [&str; 4] = ["decisions", "design", "architecture", "rationale"];
const RETIRED: [&str; 4] = ["superseded", "deprecated", "rejected", "withdrawn"];

const MAX_EXCERPT: usize = 400;
/// A word that many files define is not a mention of one of them.
const MIN_NAME_WORDS: usize = 2;

#[derive(Clone, Serialize)]
pub struct Decision {
    pub title: String,
    pub path: String,
    pub line: u32,
    /// As the record states it.
    pub status: Option<String>,
    /// When its file was last edited.
    pub date: Option<String>,
    pub excerpt: String,
    /// How the code has moved on since, if it has.
    pub staleness: Option<String>,
}

/// One decision: a whole record, or a section of a design document.
struct Unit {
    file: FileId,
    heading: SymbolId,
    lines: RangeInclusive<u32>,
    text: String,
}

fn has_any_word(text: &str, wanted: &[&str]) -> bool {
    terms::tokens(text)
        .into_iter()
        .flat_map(terms::words)
        .any(|word| wanted.contains(&word.as_str()))
}

pub(super) fn is_record(evidence: &Evidence, file: FileId) -> bool {
    let path = evidence.path(file);
    evidence.graph.files.language.get(file).is_prose()
        && (has_any_word(path, &RECORD_WORDS) || has_any_word(path, &DESIGN_WORDS))
        && !has_any_word(path, &["template"])
}

pub(super) fn find(inquiry: &Inquiry, limit: usize) -> Result<Vec<Decision>> {
    let evidence = inquiry.evidence;
    let mut found = Vec::new();
    for file in evidence.graph.files.ids().filter(|&file| is_record(evidence, file)) {
        found.extend(
            units(inquiry, file)?
                .into_iter()
                .filter_map(|unit| Some((score(inquiry, &unit)?, unit))),
        );
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }

    let mut chosen: Vec<_> = best(found, usize::MAX).collect();
    evidence.context.cut(&mut chosen, limit, "decisions", "ask a narrower question");
    let links = Links::new(evidence, &inquiry.mentions);
    chosen.iter().map(|unit| describe(inquiry, &links, unit)).collect()
}

fn units(inquiry: &Inquiry, file: FileId) -> Result<Vec<Unit>> {
    let graph = &inquiry.evidence.graph;
    let path = inquiry.evidence.path(file);
    let source = inquiry.mentions.source(file)?;
    // A wiki only repeats the records.
    if source.starts_with(PAGE_MARK) {
        return Ok(Vec::new());
    }
    let lines: Vec<_> = source.lines().collect();
    let is_whole =
        has_any_word(path, &RECORD_WORDS) || has_any_word(prefix_of(path), &["decisions"]);
    let sections = graph
        .symbols_in(file)
        .filter(|&symbol| graph.symbols.kind.get(symbol) == SymbolKind::Section);
    let mut headings: Vec<_> = sections.take(if is_whole { 1 } else { usize::MAX }).collect();
    if headings.is_empty() {
        headings.extend(graph.file_symbol(file));
    }
    let start = |heading: &SymbolId| {
        if is_whole { 1 } else { graph.symbols.start_line.get(*heading).max(1) }
    };
    let ends = headings.iter().skip(1).map(|next| start(next) - 1).chain([lines.len() as u32]);
    let units = headings.iter().zip(ends).map(|(heading, end)| {
        let text =
            lines.get(start(heading) as usize - 1..end as usize).unwrap_or_default().join("\n");
        Unit { file, heading: *heading, lines: start(heading)..=end, text }
    });
    Ok(units.collect())
}

fn score(inquiry: &Inquiry, unit: &Unit) -> Option<f64> {
    let is_about_target =
        inquiry.targets.iter().any(|target| is_about(inquiry.evidence, unit, target));
    let Some(question) = &inquiry.question else {
        return (is_about_target || inquiry.targets.is_empty()).then_some(0.0);
    };
    let title = inquiry.evidence.graph.symbols.name.get(unit.heading);
    let relevance = question.relevance(question.matches(title), question.matches(&unit.text))?;
    Some(relevance + f64::from(is_about_target))
}

/// Whether a decision names a target, or a definition in it.
fn is_about(evidence: &Evidence, unit: &Unit, target: &Target) -> bool {
    let graph = &evidence.graph;
    let place = evidence.place_of(target);
    let path = place.path(graph).trim_end_matches('/');
    let names = |symbol: SymbolId| {
        let name = graph.symbols.name.get(symbol);
        (terms::words(name).len() >= MIN_NAME_WORDS
            && !name.contains('.')
            && has_word(&unit.text, name))
            || doc_links::code_spans(&unit.text).any(|(_, span)| {
                // After a dot, any but a type's name is likelier another's member.
                let last = span.rsplit('.').next().filter(|it| it.starts_with(char::is_uppercase));
                span.trim_end_matches("()") == name || last == Some(name)
            })
    };
    let names_path = path == "." || (path.contains(['/', '.']) && has_word(&unit.text, path));
    names_path
        || match (target, &place) {
            (Target::Symbol(symbol), _) => names(*symbol),
            (_, almanac_engine::target::Place::File(file)) => {
                *file == unit.file
                    || graph.file_symbol(*file).is_some_and(|it| graph.children(it).any(names))
            }
            _ => has_word(&unit.text, path) && unit.text.contains(&format!("{path}/")),
        }
}

fn describe(inquiry: &Inquiry, links: &Links, unit: &Unit) -> Result<Decision> {
    let evidence = inquiry.evidence;
    let graph = &inquiry.evidence.graph;
    let mut paragraphs =
        passages::of(graph.files.language.get(unit.file), &inquiry.mentions.source(unit.file)?);
    let title = graph.symbols.name.get(unit.heading);
    paragraphs.retain(|paragraph| unit.lines.contains(&paragraph.line) && paragraph.text != title);
    let heading = |it: &Passage| {
        graph.symbol_at(unit.file, it.line).map_or("", |it| graph.symbols.name.get(it))
    };
    let status = paragraphs
        .iter()
        .find(|it| heading(it).eq_ignore_ascii_case("status"))
        .map(|it| it.text.as_str());
    let status = status
        .or_else(|| unit.text.lines().find_map(stated_status))
        .map(|it| clip(it, 80).into_owned());

    let worth = |paragraph: &Passage| {
        let coverage =
            inquiry.question.as_ref().map_or(0.0, |it| it.coverage(it.matches(&paragraph.text)));
        let states_decision = heading(paragraph).to_lowercase().starts_with("decision");
        let is_sentence = paragraph.text.contains(". ") || paragraph.text.ends_with('.');
        coverage
            + f64::from(states_decision)
            + f64::from(is_sentence)
            + f64::from(passages::gives_reason(&paragraph.text)) / 2.0
    };
    let quoted =
        best(paragraphs.iter().map(|paragraph| (worth(paragraph), paragraph)).collect(), 1).next();
    let is_retired = status.as_deref().is_some_and(|status| has_any_word(status, &RETIRED));
    Ok(Decision {
        title: markup::plain(title),
        path: evidence.path(unit.file).to_owned(),
        line: quoted.map_or(*unit.lines.start(), |paragraph| paragraph.line),
        date: evidence.steps(unit.file).next().map(|step| date(step.time())),
        excerpt: quoted
            .map(|paragraph| clip(&markup::plain(&paragraph.text), MAX_EXCERPT).into_owned())
            .unwrap_or_default(),
        staleness: if is_retired {
            Some("no longer in force".to_owned())
        } else {
            staleness(inquiry, links, unit)?
        },
        status,
    })
}

/// The value in `Status: Accepted`, with any list or emphasis marks around it.
fn stated_status(line: &str) -> Option<&str> {
    let marks = ['*', '-', '_', ' ', ':'];
    let (key, value) = line.trim_start_matches(marks).split_once(':')?;
    key.trim_matches(marks)
        .eq_ignore_ascii_case("status")
        .then(|| value.trim_matches(marks))
        .filter(|it| !it.is_empty())
}

/// Judged by the code that the decision names, or else by the code that was committed with it.
fn staleness(inquiry: &Inquiry, links: &Links, unit: &Unit) -> Result<Option<String>> {
    let evidence = inquiry.evidence;
    let bare_paths =
        unit.text.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', '.', ';', ':']));
    let bare_paths = bare_paths.filter(|word| word.contains('/') && !word.contains('`'));
    let mut governed = Vec::new();
    for span in doc_links::code_spans(&unit.text).map(|(_, span)| span).chain(bare_paths) {
        match links.follow(span)? {
            Link::Gone(why) => {
                return Ok(Some(format!("it names `{span}`, which no longer exists: {why}")));
            }
            Link::To(file) if evidence.is_code(file) && !governed.contains(&file) => {
                governed.push(file)
            }
            Link::To(_) | Link::Unknown => {}
        }
    }
    let Some(written) = evidence
        .steps(unit.file)
        .find(|step| step.is_work())
        .or(evidence.steps(unit.file).next_back())
    else {
        return Ok(None);
    };
    if governed.is_empty() && written.is_work() {
        governed.extend(
            written.history.files_of(written.commit()).filter(|&file| evidence.is_product(file)),
        );
    }
    Ok(moved_on(evidence, &governed, written.commit()))
}
