//! `get_dead_code` as a page.

use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Shown, View, filter};
use crate::answer::counted;
use crate::html::Links;
use crate::html::blocks::{Tone, card, empty, figures, list, number, remainder, sentence, tag};
use crate::memory::Triage;
use crate::ui::visit::Visit;

pub const VIEW: View = View { route: "/dead-code", tab: Some("Dead code"), is_scoped: true, show };

const FINDINGS_SHOWN: usize = 300;
const KINDS: [(&str, &str); 5] = [
    ("", "any kind"),
    ("unused_internal", "internals"),
    ("unused_export", "exports"),
    ("unreachable_file", "files"),
    ("unused_package", "packages"),
];

#[derive(Deserialize)]
struct DeadCode {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    id: String,
    path: String,
    line: u32,
    end_line: u32,
    confidence: f64,
    safe_to_delete: bool,
    reason: String,
    triage: Option<Triage>,
}

impl Finding {
    fn lines(&self) -> usize {
        self.end_line.saturating_sub(self.line) as usize + 1
    }
}

fn show(visit: &Visit) -> Result<Shown> {
    let (graph, place) = (visit.context.graph()?, visit.scope()?);
    let arguments = json!({"directory": place.path(&graph), "kind": visit.get("kind"), "safe_only": visit.get("safe")});
    let DeadCode { mut findings } = visit.call("get_dead_code", arguments)?;
    findings
        .sort_by(|one, other| other.confidence.total_cmp(&one.confidence).then_with(|| one.reason.cmp(&other.reason)));
    let shown = &findings[..findings.len().min(FINDINGS_SHOWN)];
    let content = html! {
        (figures(&[
            ("Findings", number(findings.len())),
            ("Safe to delete", number(findings.iter().filter(|finding| finding.safe_to_delete).count())),
            ("Lines", number(findings.iter().map(Finding::lines).sum::<usize>())),
        ]))
        div.filters {
            (filter(visit, &VIEW, "kind", KINDS))
            (filter(visit, &VIEW, "safe", [("", "all"), ("true", "safe to delete")]))
        }
        (card("Findings", "The most certain first", html! {
            @if shown.is_empty() { (empty("Nothing unused was found here.")) }
            @for alike in shown.chunk_by(|one, other| (&one.reason, one.safe_to_delete) == (&other.reason, other.safe_to_delete)) {
                (group(alike))
            }
            (remainder(FINDINGS_SHOWN, findings.len()))
        }))
    };
    let about =
        "Product code that nothing in this repository uses. Unless it is marked safe, look for users elsewhere first.";
    Shown::scoped(visit, &VIEW, &place, about, content)
}

/// Findings with one reason, which stands once above them.
fn group(alike: &[Finding]) -> Markup {
    let first = &alike[0];
    html! {
        h3.group {
            @if first.safe_to_delete { (tag(Tone::Good, "safe to delete")) } @else { (tag(Tone::Neutral, "check first")) }
            span { (sentence(&first.reason)) }
            span.aside { (format!("confidence {:.2}", first.confidence)) }
        }
        (list(alike.iter().map(row), ""))
    }
}

fn row(finding: &Finding) -> Markup {
    html! {
        div.finding {
            code { (finding.id.get(finding.path.len() + "::".len()..).unwrap_or("(the file)")) }
            (Links::Live.line(&finding.path, finding.line))
            span.aside.number { (counted(finding.lines(), "line")) }
        }
        @if let Some(triage) = &finding.triage {
            div.byline { (tag(Tone::Neutral, triage.status.name())) (triage.note.as_deref().unwrap_or_default()) }
        }
    }
}
