//! The dashboard's pages, and the headings and filters that they have in common.

mod activity;
mod change;
mod dead_code;
mod file;
mod health;
mod history;
mod memories;
mod overview;
mod owners;
mod references;
mod risk;
mod search;
mod symbol;

use almanac_engine::session::Reach;
use almanac_engine::target::{Miss, Place, Target};
use almanac_tools::html::blocks::{list, number, remainder, sentence};
use almanac_tools::html::{address, repository_name};
use anyhow::Result;
use maud::{Markup, html};
use serde::Deserialize;

use super::visit::Visit;

pub(super) struct View {
    pub route: &'static str,
    pub tab: Option<&'static str>,
    /// What it rests on, if that is code. [`Reach::Place`] is the folder that `path` has chosen.
    pub reach: Option<Reach>,
    pub show: fn(&Visit) -> Result<Shown>,
}

pub(super) struct Shown {
    pub title: String,
    pub content: Markup,
}

pub(super) const VIEWS: &[View] = &[
    overview::VIEW,
    risk::VIEW,
    owners::VIEW,
    health::VIEW,
    dead_code::VIEW,
    memories::VIEW,
    activity::VIEW,
    change::VIEW,
    search::VIEW,
    references::VIEW,
    history::VIEW,
    View { route: "/code", tab: None, reach: Some(Reach::Uses), show: code },
];

/// Whatever `id` names, in any form that the tools accept.
fn code(visit: &Visit) -> Result<Shown> {
    match visit.context.targets()?.any(visit.get("id"))? {
        Target::Symbol(symbol) => symbol::show(visit, symbol),
        Target::Place(Place::File(file)) => file::show(visit, file),
        Target::Place(folder) => overview::show(visit, &folder),
    }
}

/// The page for a name that fits several things, or none.
pub(super) fn candidates(visit: &Visit, miss: &Miss) -> Shown {
    #[derive(Default, Deserialize)]
    struct Explained {
        message: String,
        candidates: Vec<Named>,
    }
    let Explained { message, candidates } =
        serde_json::to_value(miss).and_then(serde_json::from_value).unwrap_or_default();
    let title = if miss.is_ambiguous() { "Which one?" } else { "Not found" };
    let content = html! {
        header.heading { div { h1 { (title) } p { (sentence(&message)) } } }
        section.card { (list(candidates.iter().map(|it| visit.links().code(&it.id)), "No name is near it; try a search.")) }
    };
    Shown { title: title.into(), content }
}

/// Anything in a tool's answer that has an id.
#[derive(Deserialize)]
struct Named {
    id: String,
}

impl Shown {
    /// A page about a place, under the way to it.
    fn scoped(
        visit: &Visit,
        view: &View,
        place: &Place,
        about: &str,
        content: Markup,
    ) -> Result<Self> {
        let graph = visit.context.graph()?;
        let tab = view.tab.unwrap_or_default();
        let path = Some(place.path(&graph)).filter(|&path| path != ".");
        let edited = visit.context.edited()?.iter().map(String::as_str);
        visit.rests_on(edited.filter(|edited| edited.starts_with(path.unwrap_or_default())))?;
        let content = html! {
            header.heading { div { h1 { (trail(visit, view.route, path.unwrap_or_default())) } p { (about) } } }
            (content)
        };
        Ok(Self {
            title: path.map_or_else(|| tab.to_owned(), |path| format!("{tab} of {path}")),
            content,
        })
    }
}

/// The repository's name and each part of a path. Folders lead to `route`.
fn trail(visit: &Visit, route: &'static str, path: &str) -> Markup {
    let ends = path.split_inclusive('/').scan(0, |end, part| {
        *end += part.len();
        Some((part, &path[..*end]))
    });
    html! {
        nav.trail aria-label="Path" {
            a href=(route) { (repository_name(&visit.context)) }
            @for (part, so_far) in ends {
                span { "/" }
                @match part.strip_suffix('/') {
                    Some(folder) => a href=(address(route, &[("path", so_far)])) { (folder) },
                    None => a href=[visit.links().to_code(so_far)] { (part) },
                }
            }
        }
    }
}

/// Links that each set one value of the query, from pairs of value and label. The first is the
/// default.
fn filter<'a>(
    visit: &Visit,
    view: &View,
    name: &str,
    choices: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Markup {
    html! {
        nav.filter aria-label=(name) {
            @for (value, label) in choices {
                a href=(visit.with(view.route, name, value)) aria-current=[(visit.get(name) == value).then_some("true")] { (label) }
            }
        }
    }
}

/// The choices of a [`filter`] over a vocabulary, after one that lets everything through.
fn any_or(
    any: &'static str,
    names: &'static [&'static str],
) -> impl Iterator<Item = (&'static str, &'static str)> {
    [("", any)].into_iter().chain(names.iter().map(|&name| (name, name)))
}

/// Says what was left out of a list, and leads to the rest if a page has it.
fn more(address: Option<String>, shown: usize, total: usize) -> Markup {
    match address.filter(|_| total > shown) {
        Some(address) => html! {
            p.remainder { "Showing " (number(shown)) " of " (number(total)) ". " a href=(address) { "Show all" } }
        },
        None => remainder(shown, total),
    }
}

/// The heading of a page about a symbol or a file, which leads back to its source.
fn heading(visit: &Visit, lead: &str, id: &str, about: &str) -> Markup {
    html! { header.heading { div { h1 { (lead) " " (visit.links().code(id)) } p { (sentence(about)) } } } }
}
