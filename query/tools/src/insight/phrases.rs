//! How these tools write the things that several of them mention.

use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, listed, percent};
use almanac_engine::place::Site;
use almanac_engine::session::short_commit;
use almanac_insight::health::{FunctionHealth, Health};
use almanac_insight::model_summary::Shown;
use almanac_insight::why::Decision;
use almanac_insight::{Citation, Ownership};
use almanac_memory::Triage;

use crate::memory::one_line;

const MAX_SUBJECT: usize = 100;
const OWNERS_SHOWN: usize = 3;
const AUTHORS_SHOWN: usize = 2;

/// `1a2b3c4d 2024-05-31 Author: Subject`
pub(super) fn commit(page: &mut Page, citation: &Citation) {
    let authors =
        listed(std::iter::once(&citation.author).chain(&citation.co_authors), AUTHORS_SHOWN);
    page.line_number(short_commit(&citation.commit))
        .dim(format_args!(" {} {authors}: ", citation.date));
    page.line(clip(&citation.subject, MAX_SUBJECT));
}

/// An indented line, unless the text is empty.
pub(super) fn quote(page: &mut Page, text: &str) {
    if !text.is_empty() {
        page.text("  ").line(text);
    }
}

pub(super) fn model_summary(page: &mut Page, summary: Option<&Shown>, max: usize) {
    if let Some(Shown { text, by }) = summary {
        let text = one_line(text, max);
        page.line(format_args!("A model's summary ({}): \"{text}\"", one_line(by, MAX_SUBJECT)));
    }
}

pub(super) fn staleness(page: &mut Page, staleness: Option<&str>) {
    if let Some(staleness) = staleness {
        page.text("  ").caution(format_args!("Moved on: {staleness}")).end();
    }
}

/// Adds to the line what someone said of a finding.
pub(super) fn triage<'p>(page: &'p mut Page, triage: Option<&Triage>) -> &'p mut Page {
    match triage {
        Some(Triage { status, note: Some(note), .. }) => {
            page.dim(format_args!(" [{status}: {:?}]", clip(note, MAX_SUBJECT)))
        }
        Some(Triage { status, .. }) => page.dim(format_args!(" [{status}]")),
        None => page,
    }
}

/// A line on the main owners, if any are known.
pub(super) fn owners(page: &mut Page, ownership: &Ownership) {
    let owners = ownership.owners.iter().take(OWNERS_SHOWN).map(|owner| {
        format!(
            "{} {} (last {})",
            owner.name,
            percent(owner.share),
            owner.last.get(.."2024-05".len()).unwrap_or_default()
        )
    });
    if !ownership.owners.is_empty() {
        let owners = listed(owners, OWNERS_SHOWN);
        let factor = ownership.bus_factor;
        let authors = ownership.authors;
        let active = ownership
            .most_active
            .as_ref()
            .filter(|&name| ownership.owners.iter().take(1).all(|it| it.name != *name));
        let active = active.map(|name| format!("; lately {name}")).unwrap_or_default();
        page.line(format_args!(
            "Owners (no bots or sweeps): {owners}; bus factor {factor} of {authors}{active}"
        ));
    }
}

/// `Label (12): path:line name, ...` on one line, unless there are none.
pub(crate) fn sites(page: &mut Page, label: &str, sites: &[Site], shown: usize) {
    let mut last_path = "";
    let items = sites.iter().map(|site| {
        let is_same_file = std::mem::replace(&mut last_path, &site.path) == site.path;
        format!(
            "{}:{} {}",
            if is_same_file { "" } else { &site.path },
            site.line,
            clip(site.name(), MAX_SUBJECT)
        )
    });
    if !sites.is_empty() {
        page.line(format_args!("{label} ({}): {}", sites.len(), listed(items, shown)));
    }
}

pub(super) fn decision(page: &mut Page, decision: &Decision) {
    page.location(&decision.path, decision.line).text(" ").strong(&decision.title);
    let notes: Vec<_> = decision.status.iter().chain(&decision.date).collect();
    if !notes.is_empty() {
        page.dim(format_args!(" ({})", listed(&notes, notes.len())));
    }
    page.end();
    quote(page, &decision.excerpt);
    staleness(page, decision.staleness.as_deref());
}

pub(super) fn health(page: &mut Page, health: &Health) {
    let checked = counted(health.functions_checked, "function");
    page.line(format_args!(
        "Health {:.1}/10: {} of {checked} past a limit",
        health.score, health.functions_marked
    ));
}

pub(super) fn function_health(page: &mut Page, function: &FunctionHealth) {
    let markers = function.markers.iter().map(|marker| format!("{} {}", marker.name, marker.value));
    let untested = function.coverage.filter(|it| it.is_untested()).map(|it| it.to_string());
    function
        .site
        .write(page)
        .line(format_args!("  {}", listed(markers.chain(untested), usize::MAX)));
}
