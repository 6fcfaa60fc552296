//! A symbol between its callers and its callees. The boxes are HTML, so long names shrink to fit;
//! the curves are SVG.

use almanac_engine::place::Site;
use almanac_tools::html::Links;
use maud::{Markup, html};

/// A box's height with its gap, as in the stylesheet.
const ROW: usize = 44;

pub(crate) struct Node<'a> {
    pub site: &'a Site,
    /// Why the call is less than certain, if it is.
    pub doubt: Option<&'static str>,
}

pub(crate) fn call_graph(
    links: Links,
    callers: &[Node],
    centre: &Site,
    callees: &[Node],
) -> Markup {
    let height = ROW * callers.len().max(callees.len()).max(1);
    html! {
        div.scroll { div.graph {
            (side(links, "callers", callers, "No known caller"))
            (curves(callers, height, true))
            div.centre.called[!callers.is_empty()] { (node(&Node { site: centre, doubt: None }, Links::Plain)) }
            (curves(callees, height, false))
            (side(links, "callees", callees, "No known call into this repository"))
        } }
    }
}

fn side(links: Links, name: &str, nodes: &[Node], if_empty: &str) -> Markup {
    html! {
        ul class=(name) aria-label=(name) {
            @for other in nodes { li { (node(other, links)) } }
            @if nodes.is_empty() { li.none { (if_empty) } }
        }
    }
}

/// The name opens the symbol with its own graph in sight, and the place goes straight to the line.
fn node(&Node { site, doubt }: &Node, links: Links) -> Markup {
    html! {
        div.node.doubtful[doubt.is_some()] title=(site.id) {
            a.name href=[links.to_code(&site.id)] { (site.name()) }
            small {
                @if let Some(doubt) = doubt { em { (doubt) } " " }
                a href=[links.to_line(&site.id, site.line)] tabindex="-1" { (site.path) ":" (site.line) }
            }
        }
    }
}

fn curves(nodes: &[Node], height: usize, are_callers: bool) -> Markup {
    let middle = height / 2;
    let top = (height - ROW * nodes.len()) / 2;
    html! {
        svg viewBox={ "0 0 100 " (height) } height=(height) preserveAspectRatio="none" aria-hidden="true" {
            @for (position, node) in nodes.iter().enumerate() {
                @let y = top + ROW * position + ROW / 2;
                @let (from, to) = if are_callers { (y, middle) } else { (middle, y) };
                path.doubtful[node.doubt.is_some()] d=(format!("M0 {from}C50 {from} 50 {to} 100 {to}")) {}
            }
        }
    }
}
