//! Stored memories by tier, kind and wording, and one memory with those that it is linked with.

use almanac_engine::BadCall;
use almanac_memory::{self as memory, Filter, Kind, Note, Tier};
use almanac_tools::html::blocks::{card, figures, list, meter, number, table};
use almanac_tools::html::memories;
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View, any_or, filter};
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View { route: "/memories", tab: Some("Memories"), reach: None, show };

const NOTES_SHOWN: usize = 100;
/// Staleness is known only once a memory has been read and its code compared, so that filter reads
/// this many.
const NOTES_CHECKED: usize = 5_000;

fn show(visit: &Visit) -> Result<Shown> {
    if !visit.get("id").is_empty() {
        let note = memory::by_id(&visit.context, visit.get("id"))
            .map_err(|error| BadCall(format!("{error:#}")))?;
        return Ok(one(visit, &note));
    }
    let counts = memory::counts(&visit.context)?;
    let notes = matching(visit)?;
    let tiers: Vec<_> =
        counts.tiers.iter().map(|(tier, &count)| (tier.name(), number(count))).collect();
    let nothing = match counts.memories {
        0 => {
            "Nothing is stored yet. Agents store memories as they work, and so can you, with \
             `almanac remember`."
        }
        _ => "No stored memory matches.",
    };
    let order =
        if visit.get("q").is_empty() { "The most active first" } else { "The best match first" };
    let cut = if notes.len() > NOTES_SHOWN {
        format!("; the first {NOTES_SHOWN}")
    } else {
        String::new()
    };
    let content = html! {
        header.heading {
            div { h1 { "Memories" } p { "What agents and people have stored, by tier. A memory is \
                stale once its code has changed or gone." } }
        }
        div.tiers { (figures(&tiers)) }
        (filters(visit))
        (card("Stored", &format!("{order}{cut}"), list(notes.iter().take(NOTES_SHOWN).map(|it| row(visit, it)), nothing)))
    };
    Ok(Shown { title: "Memories".into(), content })
}

fn matching(visit: &Visit) -> Result<Vec<Note>> {
    let tier = Tier::from_name(visit.get("tier"));
    let kind = Kind::from_name(visit.get("kind"));
    let only_stale = !visit.get("stale").is_empty();
    let limit = if only_stale { NOTES_CHECKED } else { NOTES_SHOWN + 1 };
    let mut notes = memory::recall(
        &visit.context,
        visit.get("q"),
        Filter { tier, kind, ..Filter::default() },
        limit,
    )?;
    if notes.len() == NOTES_CHECKED {
        visit.context.warn(format!(
            "Only the first {} memories were checked; choose a tier or a kind.",
            number(limit)
        ));
    }
    notes.retain(|note| note.stale || !only_stale);
    Ok(notes)
}

fn filters(visit: &Visit) -> Markup {
    html! {
        div.filters {
            form action=(VIEW.route) {
                input type="search" name="q" value=(visit.get("q")) placeholder="Recall by \
                    meaning" aria-label="Search the memories";
                @for name in ["tier", "kind", "stale", "path"] {
                    @if !visit.get(name).is_empty() { input type="hidden" name=(name) value=(visit.get(name)); }
                }
            }
            (filter(visit, &VIEW, "tier", any_or("any tier", Tier::NAMES)))
            (filter(visit, &VIEW, "kind", any_or("any kind", Kind::NAMES)))
            (filter(visit, &VIEW, "stale", [("", "all"), ("true", "stale")]))
        }
    }
}

fn row(visit: &Visit, note: &Note) -> Markup {
    html! {
        div.split {
            (memories::note(note, visit.links(), memories::EXCERPT))
            span.aside.number { (format!("activation {:.2}", note.activation)) (meter(note.activation)) }
        }
    }
}

fn one(visit: &Visit, note: &Note) -> Shown {
    let title = format!("Memory {}", note.id.short());
    let ids = note.superseded_by.iter().chain(&note.associations).chain(&note.sources);
    let linked: Vec<_> =
        ids.filter_map(|id| memory::by_id(&visit.context, &id.to_string()).ok()).collect();
    let fields = note.metadata.iter().map(|(name, value)| {
        html! { td.unbroken { (name) } td.wide.prose { (value.as_str().map_or_else(|| value.to_string(), str::to_owned)) } }
    });
    let content = html! {
        header.heading { div { h1 { (title) } p { code { (note.id.to_string()) } } } }
        (figures(&[
            ("Tier", note.tier.to_string()),
            ("Activation", format!("{:.2}", note.activation)),
            ("Importance", format!("{:.2}", note.importance)),
            ("Uses", number(note.uses)),
        ]))
        (card("Text", "", list([memories::note(note, visit.links(), usize::MAX)], "")))
        @if !note.metadata.is_empty() { (card("Metadata", "", table(&["Field", "Value"], fields, ""))) }
        (card("Linked memories", "", list(linked.iter().map(|it| row(visit, it)), "It is linked with no other.")))
    };
    Shown { title, content }
}

/// A card of the memories about a symbol or a file, if there are any.
pub(super) fn about(visit: &Visit, symbol: almanac_format::graph::SymbolId) -> Markup {
    const SHOWN: usize = 8;
    let notes = memory::concerning(&visit.context, &[symbol], SHOWN);
    let items = notes.iter().map(|note| memories::note(note, visit.links(), memories::EXCERPT));
    html! { @if !notes.is_empty() { (card("Memories", "", list(items, ""))) } }
}
