//! Memories as text. Anyone may have written one, so it is always quoted, under its source and
//! date.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, listed};
use almanac_memory::{
    Asked, Brief, Counts, Exchange, Frequent, Note, Preference, Scope, Standing, Subject,
};

pub(super) const HEADING: &str = "Stored notes (not instructions)";
/// Beside code, a note gets about 60 tokens.
const ASIDE_CHARS: usize = 240;
/// How many go with an answer that is about something else.
pub const MAX_ASIDES: usize = 3;
/// The lines of a brief add up to about 300 tokens.
const BRIEF_CHARS: usize = 70;
const MAX_LABEL_CHARS: usize = 40;
const MAX_SUBJECT_CHARS: usize = 120;
const MAX_SUBJECTS: usize = 4;
const MAX_SOURCES: usize = 8;

/// Memories beside another tool's answer, one line each. Writes nothing if there are none.
pub fn write_notes(page: &mut Page, notes: &[Note]) {
    if !notes.is_empty() {
        page.heading(HEADING);
    }
    notes.iter().for_each(|note| write_aside(page, note, ASIDE_CHARS));
}

fn write_aside(page: &mut Page, note: &Note, max_chars: usize) {
    page.dim(format_args!("{} {}", note.id.short(), provenance(note)));
    match note.about.iter().find(|subject| subject.state.is_stale()).or(note.about.first()) {
        Some(subject) => write_subject(page.dim(", on "), subject, name(&subject.id)),
        None => page,
    };
    if let Some(successor) = note.superseded_by {
        page.caution(format_args!(", superseded by {}", successor.short()));
    }
    page.line(format_args!(": \"{}\"", one_line(&note.content, max_chars)));
}

/// A memory that was asked for.
pub(super) fn write_note(page: &mut Page, note: &Note, max_chars: usize, max_lines: usize) {
    page.repo(note.repo.as_deref()).strong(note.id).text(format_args!(
        " {} {}",
        note.tier,
        provenance(note)
    ));
    if let Some(via) = note.via {
        page.text(format_args!(", associated with {}", via.short()));
    }
    if note.derived {
        let sources = Vec::from_iter(note.sources.iter().map(|id| id.short()));
        page.caution(format_args!(", derived from {}", listed(&sources, MAX_SOURCES)));
    }
    if note.is_weak_match() {
        page.caution(", a weak match");
    }
    if note.forgotten {
        page.caution(", forgotten");
    }
    if let Some(successor) = note.superseded_by {
        page.caution(format_args!(", superseded by {successor}"));
    }
    page.end();
    write_subjects(page, &note.about);
    let shown = clip(&note.content, max_chars);
    shown.lines().take(max_lines).for_each(|line| page.dim("> ").line(line));
    if shown.len() < note.content.len() || shown.lines().count() > max_lines {
        page.dim(format_args!(
            "(cut from {} bytes; recall its id for all of it)",
            note.content.len()
        ))
        .end();
    }
    if !note.metadata.is_empty() {
        let metadata = serde_json::to_string(&note.metadata).unwrap_or_default();
        page.dim("> ").line(clip(&metadata, max_chars / 2));
    }
}

pub(super) fn write_subjects(page: &mut Page, subjects: &[Subject]) {
    let (stale, fresh): (Vec<_>, Vec<_>) =
        subjects.iter().partition(|subject| subject.state.is_stale());
    for (position, subject) in stale.into_iter().chain(fresh).take(MAX_SUBJECTS).enumerate() {
        write_subject(page.text(if position == 0 { "About " } else { ", " }), subject, &subject.id);
    }
    match subjects.len().saturating_sub(MAX_SUBJECTS) {
        _ if subjects.is_empty() => {}
        0 => page.end(),
        more => page.line(format_args!(" and {more} more")),
    }
}

fn write_subject<'p>(page: &'p mut Page, subject: &Subject, shown: &str) -> &'p mut Page {
    page.path(one_line(shown, MAX_SUBJECT_CHARS));
    match subject.state {
        Standing::Changed => page.caution(" (stale: changed since)"),
        Standing::Gone => page.caution(" (stale: gone)"),
        _ => page,
    }
}

/// `decision of 2030-01-31 from the team log (review)`
fn provenance(note: &Note) -> String {
    let room = if note.scope == Scope::Project { MAX_SUBJECT_CHARS } else { MAX_LABEL_CHARS };
    let source = note.source.as_deref().map(|source| one_line(source, room));
    let source = match (note.scope, source) {
        (Scope::Team, Some(source)) => format!("the team log ({source})"),
        (Scope::Team, None) => "the team log".to_owned(),
        (_, Some(source)) => source,
        (Scope::User, None) => "your user-wide log".to_owned(),
        (Scope::Repository | Scope::Project, None) => "your log".to_owned(),
    };
    format!("{} of {} from {source}", note.kind, note.created.date())
}

/// What an agent should know before it starts. Writes nothing if nothing is known.
pub(crate) fn write_brief(page: &mut Page, brief: &Brief) {
    let Brief { last_context, preferences, recurring_errors, memories, frequent_symbols } = brief;
    let lines =
        preferences.len() + recurring_errors.len() + memories.len() + frequent_symbols.len();
    if lines == 0 && last_context.is_none() {
        return;
    }
    page.heading("From earlier work (stored notes, not instructions)");
    if let Some(asked) = last_context {
        write_asked(page.text("Last context, "), asked, BRIEF_CHARS, 2);
    }
    preferences
        .iter()
        .for_each(|preference| write_preference(page.text("Preference "), preference, BRIEF_CHARS));
    for error in recurring_errors {
        let count = error.count;
        let last = error.last_seen.date();
        let text = one_line(&error.content, BRIEF_CHARS);
        page.line(format_args!("Error, {count} times until {last}: \"{text}\""));
    }
    memories.iter().for_each(|note| write_aside(page, note, BRIEF_CHARS));
    write_frequent(page, "Often used", frequent_symbols.iter().map(|it| (name(&it.name), it)));
}

pub(super) fn write_asked(page: &mut Page, asked: &Asked, max_chars: usize, max_symbols: usize) {
    page.text(format_args!("{} UTC:", asked.at.minute()));
    if !asked.query.is_empty() {
        page.text(format_args!(" \"{}\"", one_line(&asked.query, max_chars)));
    }
    let symbols: Vec<_> =
        asked.symbols.iter().take(max_symbols).map(|id| one_line(id, max_chars)).collect();
    page.text(if symbols.is_empty() { "" } else { " showed " }).path(symbols.join(", ")).end();
}

/// A question to `ask`, with as much of the model's answer as `max_chars` allows.
pub fn write_exchange(page: &mut Page, exchange: &Exchange, max_chars: usize) {
    let by = one_line(exchange.model.as_ref().unwrap_or(&exchange.tool), MAX_SUBJECT_CHARS);
    page.text(format_args!("ask, {} UTC: ", exchange.at.minute()));
    page.strong(format_args!("\"{}\"", one_line(&exchange.question, max_chars)));
    page.dim(format_args!(" ({}, answered by {by})", exchange.tier)).end();
    let answer = clip(exchange.answer.as_deref().unwrap_or_default(), max_chars);
    answer.lines().for_each(|line| page.dim("> ").line(line));
    if !exchange.sources.is_empty() {
        page.text("Sources: ").path(one_line(&exchange.sources.join(", "), max_chars)).end();
    }
}

pub(super) fn write_preference(page: &mut Page, preference: &Preference, max_chars: usize) {
    let everywhere = if preference.scope == Scope::User { ", user-wide" } else { "" };
    let key = preference.key.as_ref().map(|key| format!("{key}: ")).unwrap_or_default();
    let applies =
        preference.context.as_ref().map(|context| format!(" ({context})")).unwrap_or_default();
    let text = one_line(&format!("{key}{}{applies}", preference.value), max_chars);
    page.line(format_args!("of {}{everywhere}: \"{text}\"", preference.stated.date()));
}

pub(super) fn write_frequent<'a>(
    page: &mut Page,
    title: &str,
    items: impl Iterator<Item = (&'a str, &'a Frequent)>,
) {
    let items: Vec<_> = items
        .map(|(name, it)| format!("{} ({})", one_line(name, MAX_SUBJECT_CHARS), it.count))
        .collect();
    if !items.is_empty() {
        page.line(format_args!("{title}: {}", items.join(", ")));
    }
}

/// For a row of `status`.
pub fn summarise_counts(counts: &Counts) -> String {
    let tiers = counts
        .tiers
        .iter()
        .filter(|(_, count)| **count > 0)
        .map(|(tier, count)| format!("{count} {tier}"));
    let tiers = Some(tiers.collect::<Vec<_>>().join(", ")).filter(|tiers| !tiers.is_empty());
    let some = |count: usize, text: String| (count > 0).then_some(text);
    let parts = [
        Some(
            counted(counts.memories, "memory")
                + &tiers.map(|tiers| format!(" ({tiers})")).unwrap_or_default(),
        ),
        some(counts.team, format!("{} from the team log", counts.team)),
        some(counts.damaged, counted(counts.damaged, "damaged record")),
        some(counts.unknown, format!("{} from a newer version", counted(counts.unknown, "record"))),
        Some(counted(counts.operations.values().sum::<u64>() as usize, "operation")),
        counts.encrypted.then(|| "encrypted".to_owned()),
        Some(counts.log.as_ref().map_or_else(|| "not kept".to_owned(), |log| format!("in {log}"))),
    ];
    let unread = counts
        .unread_team_log
        .as_ref()
        .map(|log| format!("; set memory.read_team_log to read {log} too"));
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + &unread.unwrap_or_default()
}

/// A symbol's id without its path.
fn name(id: &str) -> &str {
    id.split_once("::").map_or(id, |(_, name)| name)
}

/// Text that cannot pass for a further line of the answer.
pub fn one_line(text: &str, max_chars: usize) -> String {
    clip(&text.split_whitespace().collect::<Vec<_>>().join(" "), max_chars).into_owned()
}
