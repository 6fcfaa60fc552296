//! One file: its source beside its outline, owners, partners and history.

use almanac_engine::phrase::percent;
use almanac_format::graph::{FileId, Graph, SymbolId};
use almanac_insight::Evidence;
use almanac_insight::risk::{self, FileRisk};
use almanac_tools::html::blocks::{card, empty, figures, list, number, remainder, table};
use almanac_tools::html::history;
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, memories, overview, trail};
use crate::ui::drawing::source::source;
use crate::ui::visit::Visit;

const COMMITS_SHOWN: usize = 6;
const DEPENDENTS_SHOWN: usize = 15;

pub(super) fn show(visit: &Visit, file: FileId) -> Result<Shown> {
    let evidence = Evidence::open_quietly(&visit.context)?;
    let graph = &evidence.graph;
    let row = evidence.graph.files.row(file);
    visit.rests_on([row.path])?;
    if !row.problem.is_empty() {
        visit.context.warn(format!("This file may be indexed only in part: {}.", row.problem));
    }
    let risk = &risk::of_file(&evidence, file)?;
    let content = html! {
        header.heading { h1 { (trail(visit, overview::VIEW.route, row.path)) } }
        @match graph.file_symbol(file) {
            None => section.card { (empty(&format!("This was not indexed: {}.", row.skipped))) },
            Some(symbol) => {
                (figures(&[
                    ("Lines", number(row.lines)),
                    ("Risk", format!("{:.2}", risk.score)),
                    (if risk.older_commits { "Commits; older ones are not indexed" } else { "Commits, without merges" }, number(risk.commits)),
                    ("Fixes", number(risk.fixes)),
                    ("Dependents", number(risk.dependents.len())),
                    ("Bus factor", number(risk.ownership.bus_factor)),
                ]))
                div.with-side {
                    (card("Source", &format!("{}, {}", row.language, row.role), source(visit, symbol)?))
                    div.stack { (memories::about(visit, symbol)) (outline(visit, graph, symbol)) (surroundings(visit, &evidence, file, risk)) }
                }
            }
        }
    };
    Ok(Shown { title: row.path.to_owned(), content })
}

/// Top-level definitions and their members.
fn outline(visit: &Visit, graph: &Graph, file: SymbolId) -> Markup {
    let entry = |symbol: SymbolId| {
        html! { a.path href=[visit.links().to_code(&graph.public_id(symbol))] { (graph.symbols.name.get(symbol)) } }
    };
    let content = html! {
        ul.outline {
            @for symbol in graph.children(file) {
                li { (entry(symbol)) span.aside { (graph.symbols.kind.get(symbol).name()) } }
                @if !graph.symbols.kind.get(symbol).is_callable() {
                    @for member in graph.children(symbol) { li.member { (entry(member)) } }
                }
            }
        }
    };
    html! { @if graph.children(file).next().is_some() { (card("Outline", "", content)) } }
}

fn surroundings(visit: &Visit, evidence: &Evidence, file: FileId, risk: &FileRisk) -> Markup {
    let partners = risk.co_changes.iter().map(|partner| {
        html! {
            td.wide { (visit.links().code(&partner.path)) @if partner.no_import { (history::no_import()) } }
            td.number { (percent(partner.share)) }
        }
    });
    let commits =
        evidence.steps(file).take(COMMITS_SHOWN).map(|step| history::commit(&step.cite()));
    let dependents =
        risk.dependents.iter().take(DEPENDENTS_SHOWN).map(|path| visit.links().code(path));
    html! {
        (card("Owners", "Without bots, coding agents and sweeps", history::owners(&risk.ownership)))
        (card("Changes with", "", table(&["File", "#Of its commits"], partners, "No file shares enough commits with it.")))
        (card("Latest commits", "", html! { (list(commits, "The stored history has none.")) (super::more(visit.links().about(super::history::VIEW.route, evidence.path(file)), COMMITS_SHOWN, risk.commits)) }))
        (card("Dependents", "", html! { (list(dependents, "None is proven.")) (remainder(DEPENDENTS_SHOWN, risk.dependents.len())) }))
    }
}
