//! `get_dead_code` as a page.

use almanac_engine::phrase::counted;
use almanac_engine::session::Reach;
use almanac_insight::Evidence;
use almanac_insight::dead_code::{self, Criteria, DOUBTFUL, Finding, Kind};
use almanac_tools::html::blocks::{
    Tone, card, empty, figures, list, number, remainder, sentence, tag,
};
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View, filter};
use crate::ui::visit::Visit;

pub(super) const VIEW: View =
    View { route: "/dead-code", tab: Some("Dead code"), reach: Some(Reach::Place), show };

const FINDINGS_SHOWN: usize = 300;
const KINDS: [(&str, &str); 5] = [
    ("", "any kind"),
    ("unused_internal", "internals"),
    ("unused_export", "exports"),
    ("unreachable_file", "files"),
    ("unused_package", "packages"),
];

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open_quietly(&visit.context)?;
    let place = visit.scope()?;
    let kind = Kind::from_name(visit.get("kind"));
    let safe_only = visit.get("safe") == "true";
    let criteria =
        Criteria { place: place.clone(), kind, tier: None, min_confidence: DOUBTFUL, safe_only };
    let mut findings = dead_code::find(&evidence, &criteria)?;
    findings.sort_by(Finding::by_reason);
    let shown = &findings[..findings.len().min(FINDINGS_SHOWN)];
    let content = html! {
        (figures(&[
            ("Findings", number(findings.len())),
            ("Safe to delete", number(findings.iter().filter(|finding| finding.safe_to_delete).count())),
            ("Lines", number(findings.iter().map(lines).sum::<usize>())),
        ]))
        div.filters {
            (filter(visit, &VIEW, "kind", KINDS))
            (filter(visit, &VIEW, "safe", [("", "all"), ("true", "safe to delete")]))
        }
        (card("Findings", "The most certain first", html! {
            @if shown.is_empty() { (empty("Nothing unused was found here.")) }
            @for alike in shown.chunk_by(|one, other| (&one.reason, one.safe_to_delete) == (&other.reason, other.safe_to_delete)) {
                (group(visit, alike))
            }
            (remainder(FINDINGS_SHOWN, findings.len()))
        }))
    };
    let about = "Product code that nothing in this repository or its workspace uses. Unless it is \
                 marked safe, look for users elsewhere first.";
    Shown::scoped(visit, &VIEW, &place, about, content)
}

fn lines(finding: &Finding) -> usize {
    finding.end_line.saturating_sub(finding.line) as usize + 1
}

/// Findings with one reason, which stands once above them.
fn group(visit: &Visit, alike: &[Finding]) -> Markup {
    let first = &alike[0];
    html! {
        h3.group {
            @if first.safe_to_delete { (tag(Tone::Good, "safe to delete")) } @else { (tag(Tone::Neutral, "check first")) }
            span { (sentence(&first.reason)) }
            span.aside { (format!("confidence {:.2}", first.confidence)) }
        }
        (list(alike.iter().map(|it| row(visit, it)), ""))
    }
}

fn row(visit: &Visit, finding: &Finding) -> Markup {
    html! {
        div.finding {
            code { (finding.name()) }
            (visit.links().line(&finding.path, finding.line))
            span.aside.number { (counted(lines(finding), "line")) }
        }
        @if let Some(triage) = &finding.triage {
            div.byline { (tag(Tone::Neutral, triage.status.name())) (triage.note.as_deref().unwrap_or_default()) }
        }
    }
}
