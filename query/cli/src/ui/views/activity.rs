//! The report, with live links.

use almanac_tools::report::{Period, sections};
use anyhow::Result;
use maud::html;

use super::{Shown, View, filter};
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View { route: "/activity", tab: Some("Activity"), reach: None, show };

const DEFAULT_PERIOD: &str = "90d";
const PERIODS: [(&str, &str); 5] =
    [("7d", "week"), ("30d", "30 days"), ("", "90 days"), ("1y", "year"), ("5y", "5 years")];

fn show(visit: &Visit) -> Result<Shown> {
    let since =
        Some(visit.get("since")).filter(|since| !since.is_empty()).unwrap_or(DEFAULT_PERIOD);
    let period = Period::since(&visit.context, since, almanac_engine::session::Audience::Owner)?;
    let content = html! {
        header.heading {
            div { h1 { "Activity" } p { (period.dates()) ". Periods count back from the indexed commit. " code { "almanac report" } " writes this page as one file." } }
            (filter(visit, &VIEW, "since", PERIODS))
        }
        (sections(&visit.context, &period, visit.links())?)
    };
    Ok(Shown { title: "Activity".into(), content })
}
