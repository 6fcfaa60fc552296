//! The commits that changed a definition's lines or a file, as `explain_change` gives them.

use almanac_engine::phrase::counted;
use almanac_engine::session::{Reach, short_commit};
use almanac_insight::change::recent::{self, Recent, RecentCommit};
use almanac_insight::{Evidence, Scope, Subject};
use almanac_tools::html::blocks::{Tone, card, list, remainder, tag};
use almanac_tools::html::{address, history};
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View, change, heading, more};
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View { route: "/history", tab: None, reach: Some(Reach::Own), show };

const BESIDE_A_SYMBOL: usize = 4;
const ON_THE_PAGE: usize = 1_000;
const EVER: &str = "99y";
const NONE: &str = "No stored commit has changed it.";

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let past = commits(&evidence, visit.get("id"), ON_THE_PAGE)?;
    let about = format!("{}, the newest first and without merges.", hint(&past));
    let content = html! {
        (heading(visit, "History of", &past.target, &about))
        section.card id="commits" {
            (list(past.commits.iter().map(in_full), NONE))
            (remainder(ON_THE_PAGE, past.total))
        }
    };
    Ok(Shown { title: format!("History of {}", past.target), content })
}

fn commits(evidence: &Evidence, id: &str, limit: usize) -> Result<Recent> {
    recent::commits(evidence, &Subject::named(evidence, id)?, EVER, limit)
}

fn hint(past: &Recent) -> String {
    let of = match past.scope {
        Some(Scope::Lines) => "these lines",
        Some(Scope::Folder) => "today's files",
        _ => "the file",
    };
    format!("{} to {of}", counted(past.total, "commit"))
}

fn in_full(commit: &RecentCommit) -> Markup {
    let hash = short_commit(&commit.citation.commit);
    html! {
        div.split {
            div {
                (history::commit(&commit.citation))
                @if !commit.excerpt.is_empty() { p.prose.dim { (commit.excerpt) } }
            }
            span.unbroken {
                @if commit.fix { (tag(Tone::Caution, "fix")) " " }
                a href=(address(change::VIEW.route, &[("revspec", hash)])) { "Review" }
            }
        }
    }
}

/// A card, unless the artifact has no history.
pub(super) fn latest(visit: &Visit, id: &str) -> Result<Markup> {
    let evidence = Evidence::open_quietly(&visit.context)?;
    if evidence.history.is_none() {
        return Ok(Markup::default());
    }
    let past = commits(&evidence, id, BESIDE_A_SYMBOL)?;
    let content = html! {
        (list(past.commits.iter().map(|it| history::commit(&it.citation)), NONE))
        (more(visit.links().about(VIEW.route, id), BESIDE_A_SYMBOL, past.total))
    };
    Ok(card("History", &hint(&past), content))
}
