//! `get_dead_code` as a page.

use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Shown, View, filter};
use crate::html::Links;
use crate::html::blocks::{Tone, card, figures, number, remainder, table, tag};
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
    fn lines(&self) -> u64 {
        u64::from(self.end_line.saturating_sub(self.line)) + 1
    }
}

fn show(visit: &Visit) -> Result<Shown> {
    let (graph, place) = (visit.context.graph()?, visit.scope()?);
    let arguments = json!({"directory": place.path(&graph), "kind": visit.get("kind"), "safe_only": visit.get("safe")});
    let DeadCode { findings } = visit.call("get_dead_code", arguments)?;
    let (headings, rows) =
        (["Name", "Place", "Why", "#Lines", "#Confidence"], findings.iter().take(FINDINGS_SHOWN).map(row));
    let content = html! {
        (figures(&[
            ("Findings", number(findings.len())),
            ("Safe to delete", number(findings.iter().filter(|finding| finding.safe_to_delete).count())),
            ("Lines", number(findings.iter().map(Finding::lines).sum::<u64>())),
        ]))
        div.filters {
            (filter(visit, &VIEW, "kind", KINDS))
            (filter(visit, &VIEW, "safe", [("", "all"), ("true", "safe to delete")]))
        }
        (card("Findings", "The most certain first", html! {
            (table(&headings, rows, "Nothing of this kind is unused here."))
            (remainder(FINDINGS_SHOWN, findings.len()))
        }))
    };
    let about =
        "Product code that nothing in this repository uses. Unless it is marked safe, look for users elsewhere first.";
    Shown::scoped(visit, &VIEW, &place, about, content)
}

fn row(finding: &Finding) -> Markup {
    html! {
        td { code { (finding.id.get(finding.path.len() + "::".len()..).unwrap_or("(the file)")) } }
        td { (Links::Live.line(&finding.path, finding.line)) }
        td.dim {
            (finding.reason)
            @if let Some(triage) = &finding.triage {
                div { (tag(Tone::Neutral, triage.status.name())) " " (triage.note.as_deref().unwrap_or_default()) }
            }
        }
        td.number { (number(finding.lines())) }
        td.number { @if finding.safe_to_delete { (tag(Tone::Good, "safe")) " " } (format!("{:.2}", finding.confidence)) }
    }
}
