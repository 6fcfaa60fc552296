//! One definition: its callers and callees as `lookup_symbol` gives them, and its source.

use almanac_engine::phrase::counted;
use almanac_engine::place::Site;
use almanac_format::graph::SymbolId;
use almanac_tools::html::blocks::{Tone, card, list, remainder, tag};
use almanac_tools::lookup::Totals;
use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{Named, Shown, history, memories, more, overview, references, trail};
use crate::ui::drawing::call_graph::{Node, call_graph};
use crate::ui::drawing::source::source;
use crate::ui::visit::Visit;

/// How many boxes stand on each side at first, so that the source stays in sight; and when all are
/// asked for.
const FEW: usize = 8;
const ALL: usize = 2_000;
const LISTED: usize = 20;

#[derive(Deserialize)]
struct Lookup {
    members: Vec<Named>,
    fields: Vec<Named>,
    implements: Vec<Named>,
    implemented_by: Vec<Named>,
    callers: Vec<Neighbour>,
    possible_callers: Vec<Neighbour>,
    callees: Vec<Neighbour>,
    totals: Totals,
}

#[derive(Deserialize)]
struct Neighbour {
    #[serde(flatten)]
    site: Site,
    via: Option<String>,
}

impl Neighbour {
    fn node(&self) -> Node<'_> {
        Node {
            site: &self.site,
            doubt: ["dispatch", "http"].into_iter().find(|&via| self.via.as_deref() == Some(via)),
        }
    }
}

pub(super) fn show(visit: &Visit, symbol: SymbolId) -> Result<Shown> {
    let graph = visit.context.graph()?;
    let site = Site::of(&graph, symbol);
    let row = graph.symbols.row(symbol);
    let most = if visit.get("all").is_empty() { FEW } else { ALL };
    let lookup: Lookup =
        visit.call("lookup_symbol", json!({"symbol": site.id, "limit": most.max(LISTED)}))?;
    visit.rests_on([site.path.as_str()])?;
    let totals = &lookup.totals;
    let has_calls =
        row.kind.is_callable() || totals.callers + totals.possible_callers + totals.callees > 0;
    let side = html! { (memories::about(visit, symbol)) (relatives(visit, &lookup, &site)) (references::first(visit, &site)?) (history::latest(visit, &site.id)?) };
    let content = html! {
        header.heading { div {
            (trail(visit, overview::VIEW.route, &site.path))
            h1 { code { (site.name()) } " " (tag(Tone::Neutral, row.kind.name())) }
            @if !row.dynamic.is_empty() { p { "Reached without a call: " (row.dynamic) } }
        } }
        @if has_calls { (calls(visit, &lookup, &site, most)) }
        div.with-side {
            (card("Source", &format!("Lines {}–{}", row.start_line, row.end_line), source(visit, symbol)?))
            div.stack { (side) }
        }
    };
    Ok(Shown { title: site.name().to_owned(), content })
}

fn calls(visit: &Visit, lookup: &Lookup, site: &Site, most: usize) -> Markup {
    let guessed =
        lookup.possible_callers.iter().map(|it| Node { site: &it.site, doubt: Some("possible") });
    let callers: Vec<_> =
        lookup.callers.iter().map(Neighbour::node).chain(guessed).take(most).collect();
    let callees: Vec<_> = lookup.callees.iter().map(Neighbour::node).take(most).collect();

    let totals = &lookup.totals;
    let mut counts = vec![counted(totals.callers, "caller")];
    counts.extend(
        (totals.possible_callers > 0).then(|| counted(totals.possible_callers, "possible caller")),
    );
    counts.extend(
        (totals.unresolved > 0)
            .then(|| counted(totals.unresolved, "unresolved call") + " of this name"),
    );
    counts.push(counted(totals.callees, "callee"));
    let shown = callers.len() + callees.len();
    let total = totals.callers + totals.possible_callers + totals.callees;
    let content = html! {
        (call_graph(visit.links(), &callers, site, &callees))
        @if most == FEW && total > shown {
            p.remainder { a href=(visit.with("/code", "all", "true")) { "Show the other " (total - shown) } }
        } @else {
            (remainder(shown, total))
        }
    };
    card("Calls", &counts.join(", "), content)
}

fn relatives(visit: &Visit, lookup: &Lookup, site: &Site) -> Markup {
    let all = visit.get("all").is_empty().then(|| visit.with("/code", "all", "true"));
    let group = |title: &str, items: Vec<Markup>, total: usize| {
        let shown = items.len();
        html! { @if shown > 0 { (card(title, "", html! { (list(items, "")) (more(all.clone(), shown, total)) })) } }
    };
    let named =
        |others: &[Named]| others.iter().map(|other| visit.links().code(&other.id)).collect();
    let members = lookup.fields.iter().chain(&lookup.members).map(|member| {
        let name = member.id.strip_prefix(&site.id).and_then(|rest| rest.strip_prefix('.'));
        name.map_or_else(
            || visit.links().code(&member.id),
            |name| html! { a.path href=[visit.links().to_code(&member.id)] { (name) } },
        )
    });
    html! {
        (group("Extends or implements", named(&lookup.implements), 0))
        (group("Implemented by", named(&lookup.implemented_by), lookup.totals.implemented_by))
        (group("Members", members.collect(), lookup.totals.fields + lookup.totals.members))
    }
}
