//! The treemap, and the riskiest files with the signals behind their scores.

use almanac_engine::session::Reach;
use almanac_engine::target::Place;
use almanac_insight::Evidence;
use almanac_insight::risk::{self, FileRisk, Scores};
use almanac_tools::html::blocks::{card, number, remainder, table};
use almanac_tools::html::history;
use anyhow::Result;
use maud::html;

use super::{Shown, View};
use crate::ui::drawing::treemap::treemap;
use crate::ui::visit::Visit;

pub(super) const VIEW: View =
    View { route: "/risk", tab: Some("Risk"), reach: Some(Reach::Place), show };

const TREEMAP_HEIGHT: f64 = 600.0;
const FILES_SHOWN: usize = 30;

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let place = visit.scope()?;
    let row = |file: &FileRisk| {
        html! {
            td.number { (history::risk(file.score)) }
            td.wide { (visit.links().code(&file.path)) }
            td.dim.unbroken { (file.reasons.join(", ")) }
            td.dim.unbroken { @if let Some(trend) = file.trend { (trend.name()) } }
            td.number { (number(file.dependents.len())) }
            td.number { (file.ownership.bus_factor) }
        }
    };
    let headings = ["#Risk", "File", "Why", "Trend", "#Dependents", "#Bus factor"];
    let files = riskiest(&evidence, &place)?;
    let content = html! {
        (card("Map", "Area is lines, colour is risk. Choose a folder to zoom in", treemap(&evidence, visit.links(), &place, VIEW.route, TREEMAP_HEIGHT)?))
        (card("Riskiest files", "", html! {
            (table(&headings, files.iter().map(row), "There is no source file here to rank."))
            (remainder(FILES_SHOWN, evidence.main_files(&place).len()))
        }))
    };
    let about = "How likely each file is to need a fix, from 0 to 1, judged by its size, its \
                 churn and its past fixes.";
    Shown::scoped(visit, &VIEW, &place, about, content)
}

pub(super) fn riskiest(evidence: &Evidence, place: &Place) -> Result<Vec<FileRisk>> {
    let ranked = Scores::of(evidence)?.riskiest_first(evidence.main_files(place));
    ranked.into_iter().take(FILES_SHOWN).map(|file| risk::of_file(evidence, file)).collect()
}
