//! `get_health` as a page.

use almanac_engine::session::Reach;
use almanac_engine::target::Target;
use almanac_insight::Evidence;
use almanac_insight::health::{FunctionHealth, Part, Plan, examine};
use almanac_tools::html::blocks::{
    Tone, card, figures, list, meter, number, remainder, sentence, table, tag,
};
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View};
use crate::ui::visit::Visit;

pub(super) const VIEW: View =
    View { route: "/health", tab: Some("Health"), reach: Some(Reach::Place), show };

const LIMIT: usize = 25;
const BEST_SCORE: f64 = 10.0;

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let place = visit.scope()?;
    let health = examine(&evidence, &[Target::Place(place.clone())], Part::ALL, LIMIT)?;
    let files = health.files.iter().map(|file| {
        html! {
            td.wide { (visit.links().code(&file.path)) }
            td.number { (number(file.recent_commits)) }
            td.dim { @if let Some(trend) = &file.trend { (trend.direction.name()) } }
            td.number { (format!("{:.1}", file.score)) (meter(file.score / BEST_SCORE)) }
        }
    });
    let documents = health.stale_docs.iter().map(|doc| {
        html! { (visit.links().line(&doc.path, doc.line)) div.aside { code { (doc.name) } ": " (sentence(&doc.reason)) } }
    });
    let content = html! {
        (figures(&[
            ("Health, out of 10", format!("{:.1}", health.score)),
            ("Functions checked", number(health.functions_checked)),
            ("Past a limit", number(health.functions_marked)),
        ]))
        div.columns {
            (card("Functions", "The worst first, each with a first step", html! {
                (list(health.functions.iter().map(|it| function(visit, it, &health.plans)), "No function is past a limit."))
                (remainder(LIMIT, health.functions_marked))
            }))
            div.stack {
                (card("Files", &format!("At most the worst {LIMIT}, with the commits of the last year and the trend of six months"), table(&["File", "#Commits", "Trend", "#Health"], files, "No file is marked.")))
                (card("Stale documents", &format!("At most {LIMIT} names that are gone"), list(documents, "None was found.")))
            }
        }
    };
    Shown::scoped(
        visit,
        &VIEW,
        &place,
        "Code that is hard to work on, ranked by how bad it is and how often it changes.",
        content,
    )
}

fn function(visit: &Visit, function: &FunctionHealth, plans: &[Plan]) -> Markup {
    html! {
        div.byline {
            (visit.links().code(&function.site.id))
            @for marker in &function.markers {
                @let tone = if marker.value.saturating_sub(marker.limit) > marker.limit { Tone::Caution } else { Tone::Neutral };
                span title={ "The limit is " (marker.limit) } { (tag(tone, format!("{} {}", marker.name, marker.value))) }
            }
        }
        @for plan in plans.iter().filter(|plan| plan.symbol == function.site.id) {
            p.aside {
                a href=[visit.links().to_line(&plan.symbol, plan.line)] { "Lines " (plan.line) "–" (plan.end_line) } ": " (sentence(&plan.step))
            }
        }
    }
}
