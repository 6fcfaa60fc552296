//! A symbol between its callers and its callees. The boxes are HTML, so long names shrink to fit; the curves are SVG.

use maud::{Markup, html};

use crate::html::Links;

/// A box's height with its gap, as in the stylesheet.
const ROW: usize = 44;

pub struct Node {
    pub name: String,
    pub place: String,
    pub address: Option<String>,
    /// Why the call is less than certain, if it is.
    pub doubt: Option<&'static str>,
}

impl Node {
    /// A box that opens a symbol, at one of its lines if that is given.
    pub fn of(id: &str, path: &str, line: Option<u32>, doubt: Option<&'static str>) -> Self {
        let name = id.get(path.len() + "::".len()..).unwrap_or("(top level)").to_owned();
        let (place, address) = match line {
            Some(line) => (format!("{path}:{line}"), Links::Live.to_line(id, line)),
            None => (path.to_owned(), Links::Live.to_code(id)),
        };
        Self { name, place, address, doubt }
    }
}

pub fn call_graph(callers: &[Node], centre: &Node, callees: &[Node]) -> Markup {
    let height = ROW * callers.len().max(callees.len()).max(1);
    html! {
        div.scroll { div.graph {
            (side("callers", callers, "No known caller"))
            (curves(callers, height, true))
            div.centre { (node(centre)) }
            (curves(callees, height, false))
            (side("callees", callees, "No known call into this repository"))
        } }
    }
}

fn side(name: &str, nodes: &[Node], if_empty: &str) -> Markup {
    html! {
        ul class=(name) aria-label=(name) {
            @for other in nodes { li { (node(other)) } }
            @if nodes.is_empty() { li.none { (if_empty) } }
        }
    }
}

fn node(node: &Node) -> Markup {
    html! {
        a.node.doubtful[node.doubt.is_some()] href=[&node.address] title={ (node.name) "\n" (node.place) } {
            strong { (node.name) }
            small { @if let Some(doubt) = node.doubt { em { (doubt) } " " } (node.place) }
        }
    }
}

fn curves(nodes: &[Node], height: usize, are_callers: bool) -> Markup {
    let (middle, top) = (height / 2, (height - ROW * nodes.len()) / 2);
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
