//! The body of the report, which the dashboard shows too.

use std::cmp::Reverse;

use almanac_engine::phrase::clip;
use almanac_engine::session::{Context, short_commit};
use almanac_format::graph::Graph;
use almanac_insight::tally;
use almanac_insight::time::{DAY, YEAR, date};
use almanac_insight::why::Decision;
use almanac_memory::{ErrorPattern, Note};
use anyhow::Result;
use maud::{Markup, html};

use super::index_health::index_health;
use super::period::{Commit, Period};
use crate::html::blocks::{
    Tone, card, empty, figures, list, meter, number, remainder, sentence, table, tag,
};
use crate::html::chart::{self, Column};
use crate::html::{Links, history, memories};

/// The chart takes the shortest of these spans that needs no more than [`MAX_COLUMNS`].
const SPANS: [(i64, &str); 4] =
    [(DAY, "day"), (7 * DAY, "week"), (30 * DAY, "30 days"), (YEAR, "year")];
const MAX_COLUMNS: i64 = 130;
const HOTSPOTS_SHOWN: usize = 10;
const AUTHORS_SHOWN: usize = 10;
const DECISIONS_KEPT: usize = 200;
const DECISIONS_UNFOLDED: usize = 6;
const ERRORS_SHOWN: usize = 20;
/// Commits and memories each get this many places in the timeline, so that neither crowds out the
/// other.
const EVENTS_KEPT: usize = 200;
/// The rest of the timeline is folded away.
const EVENTS_UNFOLDED: usize = 25;
const MAX_EVENT_CHARS: usize = 200;

pub fn sections(context: &Context, period: &Period, links: Links) -> Result<Markup> {
    let authors =
        tally(period.commits.iter().flat_map(|commit| &commit.people).map(String::as_str));
    let busiest = &period.hotspots[..period.hotspots.len().min(HOTSPOTS_SHOWN)];
    let hotspots = html! {
        (history::hotspots(busiest, links, "No source file was changed in this period."))
        (remainder(HOTSPOTS_SHOWN, period.hotspots.len()))
    };
    let counted = match period.horizon {
        Some(oldest) => format!("Commits since {} only; older ones are not indexed", date(oldest)),
        None => "Commits, without merges".to_owned(),
    };
    Ok(html! {
        (figures(&[
            (&counted, number(period.commits.len())),
            ("Fixes, by their subjects", number(period.commits.iter().filter(|commit| commit.is_fix).count())),
            (history::AUTHORS, number(authors.len())),
            ("Source files changed, of today's", number(period.hotspots.len())),
            ("Memories stored", number(period.notes.len())),
        ]))
        (activity(period))
        div.columns {
            (card("Hotspots", "The source files with the most commits in this period", hotspots))
            (card("Authors", "With co-authors, without bots and coding agents", author_table(&authors)))
        }
        div.columns {
            div.stack {
                (card("Timeline", "Commits and memories, the newest first", timeline(period, links)))
                (card("Index health", "", index_health(context, links)?))
            }
            div.stack {
                (card("Recurring errors", "Recorded more than once", errors(&context.graph()?, &period.errors, links)))
                (card("Decisions", "Stored or written down, of any age", decisions(period, links)))
            }
        }
    })
}

fn activity(period: &Period) -> Markup {
    let commits = period.commits.iter().map(|commit| (commit.time, usize::from(commit.is_fix)));
    let events: Vec<_> =
        commits.chain(period.notes.iter().map(|note| (note.created.seconds(), 2))).collect();
    let Some(first) = events.iter().map(|&(time, _)| time).min() else {
        return card("Activity", "", empty("No commit or memory falls in this period."));
    };
    // A period that reaches far back before the first record would leave the chart nearly empty.
    let start = period.start.max(first - (period.end - first).max(90 * DAY)).div_euclid(DAY) * DAY;
    let fits = |&(span, _): &(i64, &str)| (period.end - start) / span < MAX_COLUMNS;
    let (span, name) = SPANS.into_iter().find(fits).unwrap_or(SPANS[SPANS.len() - 1]);
    let column = |position| Column { label: date(start + position * span), counts: vec![0; 3] };
    let mut columns: Vec<_> =
        (0..=((period.end - start) / span).clamp(0, MAX_COLUMNS)).map(column).collect();
    for (time, series) in events {
        let position = (((time - start) / span) as usize).min(columns.len() - 1);
        columns[position].counts[series] += 1;
    }
    card(
        "Activity",
        &format!("By {name}"),
        chart::columns(&["Other commits", "Fixes", "Memories"], &columns),
    )
}

fn author_table(authors: &[(&str, usize)]) -> Markup {
    let most = authors.first().map_or(1, |&(_, commits)| commits);
    let rows = authors.iter().take(AUTHORS_SHOWN).map(|&(name, commits)| {
        html! { td.wide { (name) } td.number { (number(commits)) (meter(commits as f64 / most as f64)) } }
    });
    html! {
        (table(&["Author", "#Commits"], rows, "Nobody committed in this period."))
        (remainder(AUTHORS_SHOWN, authors.len()))
    }
}

fn timeline(period: &Period, links: Links) -> Markup {
    let commits = period.commits.iter().take(EVENTS_KEPT).map(|it| (it.time, commit_event(it)));
    let notes = period
        .notes
        .iter()
        .take(EVENTS_KEPT)
        .map(|it| (it.created.seconds(), note_event(it, links)));
    let mut events: Vec<_> = commits.chain(notes).collect();
    if events.is_empty() {
        return empty("No commit or memory falls in this period.");
    }
    events.sort_by_key(|&(time, _)| Reverse(time));
    let (first, rest) = events.split_at(events.len().min(EVENTS_UNFOLDED));
    html! {
        (days(first))
        @if !rest.is_empty() {
            details {
                summary { (rest.len()) " earlier" }
                (days(rest))
                (remainder(events.len(), period.commits.len() + period.notes.len()))
            }
        }
    }
}

fn days(events: &[(i64, Markup)]) -> Markup {
    html! {
        @for day in events.chunk_by(|one, other| one.0.div_euclid(DAY) == other.0.div_euclid(DAY)) {
            div.day { time { (date(day[0].0)) } ul { @for (_, event) in day { (event) } } }
        }
    }
}

fn commit_event(commit: &Commit) -> Markup {
    let citation = &commit.citation;
    html! {
        li {
            i class={ "series-" (usize::from(commit.is_fix)) } title=(if commit.is_fix { "Fix" } else { "Commit" }) {}
            span { (clip(&citation.subject, MAX_EVENT_CHARS)) }
            span.aside { (citation.author) " " code { (short_commit(&citation.commit)) } }
        }
    }
}

fn note_event(note: &Note, links: Links) -> Markup {
    let event = html! {
        li {
            i."series-2" title="Memory" {}
            span { (clip(&note.content, MAX_EVENT_CHARS)) }
            span.aside { (note.kind.name()) " " a.id href=[links.to_memory(note.id)] { (note.id.short()) } }
        }
    };
    memories::fenced(note.id, &event)
}

fn decisions(period: &Period, links: Links) -> Markup {
    let stored = period
        .decisions()
        .take(DECISIONS_KEPT)
        .map(|note| memories::note(note, links, memories::EXCERPT));
    let written = period.documents.iter().map(|decision| document(decision, links));
    let mut first: Vec<_> = stored.chain(written).take(DECISIONS_KEPT).collect();
    let rest = first.split_off(first.len().min(DECISIONS_UNFOLDED));
    html! {
        (list(first, "No decision is stored, and the repository has no decision records."))
        @if !rest.is_empty() {
            details {
                summary { (rest.len()) " more" }
                (list(rest, ""))
                (remainder(DECISIONS_KEPT, period.decisions().count() + period.documents.len()))
            }
        }
    }
}

fn document(decision: &Decision, links: Links) -> Markup {
    html! {
        article.note {
            h3 { (sentence(&decision.title)) }
            @if !decision.excerpt.is_empty() { p.dim { (sentence(&clip(&decision.excerpt, MAX_EVENT_CHARS))) } }
            div.byline {
                @if let Some(status) = &decision.status { (tag(Tone::Neutral, status)) }
                (links.line(&decision.path, decision.line))
                @if let Some(date) = &decision.date { time { (date) } }
            }
            @if let Some(staleness) = &decision.staleness { div.byline.warning { span { "May be out of date: " (sentence(staleness)) } } }
        }
    }
}

fn errors(graph: &Graph, errors: &[ErrorPattern], links: Links) -> Markup {
    let item = |error: &ErrorPattern| {
        let files =
            tally(error.occurrences.iter().filter_map(|occurrence| occurrence.file.as_deref()));
        let article = html! {
            article.note {
                p.prose { code { (clip(&error.content, memories::EXCERPT)) } }
                p.dim { (clip(&error.hint, memories::EXCERPT)) }
                div.byline {
                    (tag(Tone::Caution, format!("{} times", error.count)))
                    span { "last on " (error.last_seen.date()) }
                    @for (file, _) in files { (graph.file(file).map_or(Links::Plain, |_| links).code(file)) }
                }
            }
        };
        memories::fenced(error.id, &article)
    };
    html! {
        (list(errors.iter().take(ERRORS_SHOWN).map(item), "No error has been recorded twice."))
        (remainder(ERRORS_SHOWN, errors.len()))
    }
}
