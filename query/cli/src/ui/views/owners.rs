//! Who knows each part, and which files change together.

use std::cmp::Reverse;

use almanac_engine::phrase::{counted, percent};
use almanac_engine::session::Reach;
use almanac_insight::overview::{Module, survey};
use almanac_insight::risk::FileRisk;
use almanac_insight::time::{YEAR, date};
use almanac_insight::{Evidence, Ownership};
use almanac_tools::html::blocks::{Tone, card, meter, number, remainder, table, tag};
use almanac_tools::html::{address, history, subdued};
use anyhow::Result;
use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::{Shown, View, overview, risk};
use crate::ui::visit::Visit;

pub(super) const VIEW: View =
    View { route: "/owners", tab: Some("Owners"), reach: Some(Reach::Place), show };

const PAIRS_SHOWN: usize = 15;
/// A main author who has left a module alone for longer may no longer be the one to ask.
const ABSENT_AFTER: i64 = YEAR;

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let place = visit.scope()?;
    let overview = survey(&evidence, &place)?;
    let rows = overview
        .modules
        .iter()
        .map(|module| module_row(visit, &evidence, module))
        .collect::<Result<Vec<_>>>()?;
    let modules = table(
        &["Module", "Main author", "#Share", "#Authors", "#Bus factor"],
        rows,
        "There is no module here.",
    );
    let people = format!(
        "{}, bus factor {}",
        counted(overview.ownership.authors, "author"),
        overview.ownership.bus_factor
    );
    let content = html! {
        div.columns {
            (card("By module", "The largest first", html! { (modules) (overview::left_out(&overview)) }))
            div.stack {
                (card("Main authors", &people, history::owners(&overview.ownership)))
                (card("Changed together", "The riskiest files and their partners in code, without sweeps", pairs(visit, &evidence, &risk::riskiest(&evidence, &place)?)))
            }
        }
    };
    let about = "Shares of the commits to today's source files, with co-authors, and without bots, \
                 coding agents and sweeps. The bus factor is the fewest people who made more than \
                 half.";
    Shown::scoped(visit, &VIEW, &place, about, content)
}

fn module_row(visit: &Visit, evidence: &Evidence, module: &Module) -> Result<Markup> {
    let place = evidence.context.targets()?.place(&module.path)?;
    let ownership = Ownership::of(evidence, evidence.main_files(&place));
    let deeper = module.path.ends_with('/').then(|| address(VIEW.route, &[("path", &module.path)]));
    Ok(html! {
        td { a.path href=[deeper.or_else(|| visit.links().to_code(&module.path))] { (subdued(&module.path)) } }
        @match ownership.owners.first() {
            Some(owner) => {
                td {
                    (owner.name)
                    @if owner.last < date(evidence.now - ABSENT_AFTER) { " " span.aside.unbroken { "until " (owner.last) } }
                }
                td.number { (percent(owner.share)) (meter(owner.share)) }
            }
            None => td.dim colspan="2" { "Nobody known" },
        }
        td.number { (number(ownership.authors)) }
        td.number { @if ownership.bus_factor == 1 { (tag(Tone::Caution, "1")) } @else { (ownership.bus_factor) } }
    })
}

fn pairs(visit: &Visit, evidence: &Evidence, files: &[FileRisk]) -> Markup {
    let mut pairs: Vec<_> = files
        .iter()
        .flat_map(|file| file.co_changes.iter().map(move |it| (&file.path, it)))
        .collect();
    // A changelog changes with everything.
    pairs.retain(|(_, partner)| evidence.is_code(partner.file));
    pairs.sort_by_key(|(_, partner)| Reverse(partner.commits));
    let mut seen = FxHashSet::default();
    pairs
        .retain(|&(path, partner)| seen.insert((path.min(&partner.path), path.max(&partner.path))));
    let rows = pairs.iter().take(PAIRS_SHOWN).map(|(path, partner)| {
        html! {
            td.wide {
                div { (visit.links().code(path)) }
                div { (visit.links().code(&partner.path)) @if partner.no_import { (history::no_import()) } }
            }
            td.number { (number(partner.commits)) }
        }
    });
    html! {
        (table(&["Files", "#Commits"], rows, "No two files here share enough commits."))
        (remainder(PAIRS_SHOWN, pairs.len()))
    }
}
