//! `find_references` as a page, and its first lines beside a symbol.

use almanac_engine::phrase::counted;
use almanac_engine::place::Site;
use almanac_engine::session::Reach;
use almanac_tools::html::blocks::{Tone, card, empty, list, remainder, tag};
use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Shown, View, filter, heading, more};
use crate::ui::visit::Visit;

pub(super) const VIEW: View =
    View { route: "/references", tab: None, reach: Some(Reach::Uses), show };

const BESIDE_A_SYMBOL: usize = 6;
const ON_THE_PAGE: usize = 5_000;
/// Each of the tool's levels of confidence, with its heading and what it means.
const LEVELS: [(&str, &str, &str); 3] = [
    ("resolved", "Uses", "The index has followed each to this definition"),
    ("possible", "Possible uses", "The name fits, and no more is known"),
    ("mention", "Mentions", "In strings, comments and documents"),
];

#[derive(Deserialize)]
struct References {
    references: Vec<Reference>,
    total: usize,
}

#[derive(Deserialize)]
struct Reference {
    #[serde(flatten)]
    site: Site,
    kind: String,
    confidence: String,
    code: String,
}

fn find(visit: &Visit, id: &str, limit: usize) -> Result<References> {
    let found: References = visit.call("find_references", json!({"symbol": id, "limit": limit}))?;
    visit.rests_on(found.references.iter().map(|it| it.site.path.as_str()))?;
    Ok(found)
}

fn show(visit: &Visit) -> Result<Shown> {
    let targets = visit.context.targets()?;
    let site = Site::of(&targets.graph, targets.symbol(visit.get("id"), None)?);
    let found = find(visit, &site.id, ON_THE_PAGE)?;
    let kinds = almanac_insight::tally(found.references.iter().map(|it| it.kind.as_str()));
    let labels = Vec::from_iter(kinds.iter().map(|(kind, count)| format!("{kind} {count}")));
    let choices = kinds.iter().zip(&labels).map(|(&(kind, _), label)| (kind, label.as_str()));
    let is_chosen = |it: &&Reference| ["", &it.kind].contains(&visit.get("kind"));
    let chosen = Vec::from_iter(found.references.iter().filter(is_chosen));
    let about = format!("{}, product code first.", counted(found.total, "line"));
    let content = html! {
        (heading(visit, "References to", &site.id, &about))
        div.filters { (filter(visit, &VIEW, "kind", [("", "any kind")].into_iter().chain(choices))) }
        @if chosen.is_empty() { section.card { (empty("No such line was found.")) } }
        @for alike in chosen.chunk_by(|one, other| one.confidence == other.confidence) {
            @for (_, title, hint) in LEVELS.iter().filter(|level| level.0 == alike[0].confidence) {
                (card(title, hint, by_file(visit, alike)))
            }
        }
        (remainder(found.references.len(), found.total))
    };
    Ok(Shown { title: format!("References to {}", site.name()), content })
}

fn by_file(visit: &Visit, references: &[&Reference]) -> Markup {
    html! {
        @for in_file in references.chunk_by(|one, other| one.site.path == other.site.path) {
            h3.group { (visit.links().code(&in_file[0].site.path)) span.aside { (in_file.len()) } }
            (list(in_file.iter().map(|it| line(visit, it, format!("line {}", it.site.line))), ""))
        }
    }
}

fn line(visit: &Visit, reference: &Reference, place: String) -> Markup {
    let site = &reference.site;
    html! {
        a.hit href=[visit.links().to_line(&site.id, site.line)] {
            strong { (site.name()) }
            (tag(Tone::Neutral, &reference.kind))
            @if reference.confidence == "possible" { (tag(Tone::Caution, "possible")) }
            small { (place) }
            code { (reference.code) }
        }
    }
}

pub(super) fn first(visit: &Visit, site: &Site) -> Result<Markup> {
    let found = find(visit, &site.id, BESIDE_A_SYMBOL)?;
    let lines = found.references.iter();
    let lines = lines.map(|it| line(visit, it, format!("{}:{}", it.site.path, it.site.line)));
    let content = html! {
        (list(lines, "No use of it was found."))
        (more(visit.links().about(VIEW.route, &site.id), BESIDE_A_SYMBOL, found.total))
    };
    Ok(card("References", "", content))
}
