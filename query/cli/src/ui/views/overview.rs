//! The first page: what a repository or a folder consists of.

use almanac_engine::phrase::{clip, counted};
use almanac_engine::session::Reach;
use almanac_engine::target::Place;
use almanac_insight::Evidence;
use almanac_insight::overview::{Module, Overview, survey};
use almanac_tools::html::blocks::{card, figures, list, meter, number, table};
use almanac_tools::html::history;
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View};
use crate::ui::drawing::treemap::treemap;
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View {
    route: "/",
    tab: Some("Overview"),
    reach: Some(Reach::Place),
    show: |it| show(it, &it.scope()?),
};

const TREEMAP_HEIGHT: f64 = 340.0;
const ENTRY_POINTS_SHOWN: usize = 6;
const MAX_SUMMARY: usize = 140;

pub(super) fn show(visit: &Visit, place: &Place) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let overview = survey(&evidence, place)?;
    let since = overview.since.as_ref().map(|it| format!(" since {it}")).unwrap_or_default();
    let older = if overview.older_commits { "; older ones are not indexed" } else { "" };
    let content = html! {
        (figures(&[
            ("Source files", number(overview.files)),
            ("Lines", number(overview.lines)),
            ("Language", overview.languages.first().copied().unwrap_or("none").to_owned()),
            (&format!("Commits{since}, without merges{older}"), number(overview.commits)),
            (history::AUTHORS, number(overview.ownership.authors)),
            ("Bus factor of the source files", number(overview.ownership.bus_factor)),
        ]))
        (card("Map", "Area is lines, colour is risk", treemap(&evidence, visit.links(), place, VIEW.route, TREEMAP_HEIGHT)?))
        div.columns {
            (card("Modules", "The largest first", modules(visit, &overview)))
            div.stack { (landmarks(visit, &overview)) }
        }
    };
    Shown::scoped(visit, &VIEW, place, &overview.summary, content)
}

fn modules(visit: &Visit, overview: &Overview) -> Markup {
    let largest = overview.modules.first().map_or(1, |module| module.lines.max(1));
    let row = |module: &Module| {
        let about = if module.summary.is_empty() {
            module.key_symbols.join(", ")
        } else {
            module.summary.clone()
        };
        html! {
            td.wide { (visit.links().code(&module.path)) div.aside { (clip(&about, MAX_SUMMARY)) } }
            td.number { (number(module.files)) }
            td.number { (number(module.lines)) (meter(module.lines as f64 / largest as f64)) }
        }
    };
    html! {
        (table(&["Module", "#Files", "#Lines"], overview.modules.iter().map(row), "There is no source code here."))
        (left_out(overview))
        @if !overview.other_folders.is_empty() {
            p.remainder { "Not product code:" @for folder in &overview.other_folders { " " (visit.links().code(folder)) } }
        }
    }
}

/// Says so if there are more modules than an overview holds.
pub(super) fn left_out(overview: &Overview) -> Markup {
    let rest =
        overview.files.saturating_sub(overview.modules.iter().map(|module| module.files).sum());
    html! { @if rest > 0 && !overview.modules.is_empty() { p.remainder { "Smaller modules hold " (counted(rest, "further file")) "." } } }
}

fn landmarks(visit: &Visit, overview: &Overview) -> Markup {
    let hotspots = history::hotspots(
        &overview.hotspots,
        visit.links(),
        "The stored history has no work here.",
    );
    let central = overview.central_symbols.iter().map(|central| {
        html! { td.wide { (visit.links().code(&central.site.id)) } td.number { (number(central.users)) } }
    });
    let entries = overview.entry_points.iter().take(ENTRY_POINTS_SHOWN).map(|entry| {
        html! { (visit.links().line(&entry.path, entry.line)) " " span.aside { (entry.name) } }
    });
    html! {
        (card("Hotspots", "Commits and fixes of the last year", hotspots))
        (card("Central symbols", "", table(&["Symbol", "#Files using it"], central, "No symbol is used by another file.")))
        (card("Entry points", "", list(entries, "None was found here.")))
    }
}
