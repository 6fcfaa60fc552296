//! `search` as a page.

use almanac_engine::phrase::{clip, counted, name_in};
use almanac_engine::search::Kind;
use almanac_engine::session::Reach;
use almanac_tools::html::blocks::{Tone, card, list, remainder, tag};
use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Named, Shown, View, any_or, filter};
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View { route: "/search", tab: None, reach: Some(Reach::Words), show };

const LIMIT: usize = 50;
const MAX_LINE: usize = 200;
const MODES: [(&str, &str); 6] = [
    ("", "best match"),
    ("symbol", "names"),
    ("path", "paths"),
    ("concept", "meaning"),
    ("text", "exact text"),
    ("regex", "regex"),
];

#[derive(Default, Deserialize)]
struct Results {
    results: Vec<Hit>,
    confidence: String,
    total: Option<usize>,
    suggestions: Vec<Named>,
}

#[derive(Deserialize)]
struct Hit {
    id: String,
    name: String,
    kind: String,
    path: String,
    line: u32,
    signature: String,
    #[serde(rename = "match")]
    matched: Option<String>,
}

fn show(visit: &Visit) -> Result<Shown> {
    let query = visit.get("q").trim();
    let arguments = json!({"query": query, "mode": visit.get("mode"), "kind": visit.get("kind"), "limit": LIMIT});
    let found: Results =
        if query.is_empty() { Results::default() } else { visit.call("search", arguments)? };
    visit.rests_on(found.results.iter().map(|hit| hit.path.as_str()))?;
    let title =
        if query.is_empty() { "Search".to_owned() } else { clip(query, MAX_LINE).into_owned() };
    let hint = match (found.results.len(), found.confidence.as_str()) {
        (0, _) => String::new(),
        (_, "low") => "Nothing matches well; these are the nearest".to_owned(),
        (count, _) => format!("{}, the best first", counted(count, "result")),
    };
    let nothing = if query.is_empty() {
        "Type a name, a path or a question above."
    } else {
        "Nothing matches."
    };
    let content = html! {
        header.heading { h1 { (title) } }
        div.filters {
            (filter(visit, &VIEW, "mode", MODES))
            (filter(visit, &VIEW, "kind", any_or("any file", Kind::NAMES)))
        }
        (card("Results", &hint, html! {
            (list(found.results.iter().map(|it| hit(visit, it)), nothing))
            (remainder(found.results.len(), found.total.unwrap_or(0)))
        }))
        @if !found.suggestions.is_empty() {
            (card("Near names", "", list(found.suggestions.iter().map(|near| visit.links().code(&near.id)), "")))
        }
    };
    Ok(Shown { title, content })
}

fn hit(visit: &Visit, hit: &Hit) -> Markup {
    let address = if hit.matched.is_some() {
        visit.links().to_line(&hit.id, hit.line)
    } else {
        visit.links().to_code(&hit.id)
    };
    let quote = hit.matched.as_ref().unwrap_or(&hit.signature);
    html! {
        a.hit href=[address] {
            strong { (name_in(&hit.id, &hit.path).unwrap_or(&hit.name)) }
            (tag(Tone::Neutral, &hit.kind))
            small { (hit.path) ":" (hit.line) }
            @if !quote.is_empty() { code { (clip(quote, MAX_LINE)) } }
        }
    }
}
