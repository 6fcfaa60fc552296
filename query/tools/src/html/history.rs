//! How commits, owners and risk are shown.

use almanac_engine::phrase::percent;
use almanac_engine::session::short_commit;
use almanac_insight::overview::Hotspot;
use almanac_insight::{Citation, Ownership};
use maud::{Markup, html};

use super::Links;
use super::blocks::{Tone, meter, number, remainder, table, tag};

/// Scores fall into this many equal bands, so that a colour means the same in every folder and
/// repository.
pub const RISK_BANDS: usize = 5;

/// The label of a count of people.
pub const AUTHORS: &str = "Authors and co-authors, without bots";

/// The class that gives a risk score its colour.
pub fn risk_class(score: f64) -> String {
    format!("risk-{}", ((score * RISK_BANDS as f64) as usize).min(RISK_BANDS - 1))
}

pub fn risk(score: f64) -> Markup {
    html! { span.score { i class=(risk_class(score)) {} (format!("{score:.2}")) } }
}

pub fn hotspots(hotspots: &[Hotspot], links: Links, if_empty: &str) -> Markup {
    let row = |hotspot: &Hotspot| {
        html! {
            td.wide { (links.code(&hotspot.path)) }
            td.number { (number(hotspot.recent_commits)) }
            td.number { (number(hotspot.recent_fixes)) }
            td.number { (risk(hotspot.score)) }
        }
    };
    table(&["File", "#Commits", "#Fixes", "#Risk"], hotspots.iter().map(row), if_empty)
}

pub fn owners(ownership: &Ownership) -> Markup {
    let rows = ownership.owners.iter().map(|owner| {
        html! {
            td.wide { (owner.name) }
            td.number { (percent(owner.share)) (meter(owner.share)) }
            td.number.dim { (owner.last) }
        }
    });
    html! {
        (table(&["Author", "#Share", "#Last"], rows, "The stored history has no work by a person here."))
        @if !ownership.owners.is_empty() { (remainder(ownership.owners.len(), ownership.authors)) }
    }
}

/// Marks a co-change that the code does not explain.
pub fn no_import() -> Markup {
    html! { " " span title="Neither file imports or uses the other" { (tag(Tone::Caution, "no import")) } }
}

pub fn commit(citation: &Citation) -> Markup {
    html! {
        div { (citation.subject) }
        div.byline { code { (short_commit(&citation.commit)) } span { (citation.author) } time { (citation.date) " UTC" } }
    }
}
