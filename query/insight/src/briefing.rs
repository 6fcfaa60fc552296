//! All that is known of one file, folder or symbol, for someone who is about to work on it.

use almanac_engine::place::{Definition, Site};
use almanac_engine::target::{Place, Target};
use almanac_format::graph::{FileId, Role, SymbolId, SymbolKind};
use almanac_format::terms;
use almanac_memory::Note;
use anyhow::Result;
use serde::Serialize;

use crate::health::{self, Health};
use crate::mentions::Mentions;
use crate::model_summary::{Shown, Summaries};
use crate::past::Past;
use crate::why::{self, Decision};
use crate::{Citation, Evidence, Ownership, Scope, Subject, doc_links, summary};

/// A file is looked for in documents by its path, and by this many of its public names.
const MAX_NAMES_SOUGHT: usize = 12;

almanac_format::vocabulary! {
    pub enum Part {
        Skeleton = 0 as "skeleton",
        Owners = 1 as "owners",
        LastChange = 2 as "last_change",
        Decisions = 3 as "decisions",
        Callers = 4 as "callers",
        Health = 5 as "health",
        Docs = 6 as "docs",
        Memories = 7 as "memories",
    }
}

/// The parts that were not asked for are empty.
#[derive(Default, Serialize)]
pub struct Briefing {
    pub target: String,
    pub path: String,
    pub purpose: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<Shown>,
    /// A symbol and its members, a file's outermost definitions, or a folder's files.
    pub skeleton: Vec<Definition>,
    /// What the owners and the last change are of.
    pub scope: Option<Scope>,
    #[serde(flatten)]
    pub ownership: Ownership,
    pub last_change: Option<Citation>,
    pub decisions: Vec<Decision>,
    /// From outside the target; tests last.
    pub callers: Vec<Site>,
    pub health: Option<Health>,
    pub docs: Vec<Site>,
    pub memories: Vec<Note>,
}

pub fn brief(evidence: &Evidence, subject: &Subject, parts: &[Part]) -> Result<Briefing> {
    let target = &subject.target;
    let graph = &evidence.graph;
    let place = evidence.place_of(target);
    let needs_past = parts.contains(&Part::Owners) || parts.contains(&Part::LastChange);
    let past = needs_past.then(|| Past::of(evidence, subject)).transpose()?;
    let mut briefing = Briefing {
        target: subject.name.clone(),
        scope: past.as_ref().map(|past| past.scope),
        path: place.path(graph).to_owned(),
        purpose: match target {
            Target::Symbol(symbol) => summary::of_symbol(evidence, *symbol),
            Target::Place(place) => summary::of_place(evidence, place)?,
        },
        model_summary: match target {
            Target::Symbol(_) => None,
            Target::Place(place) => Summaries::kept(evidence.context).shown(evidence, place)?,
        },
        ..Briefing::default()
    };
    for part in parts {
        match part {
            Part::Skeleton => {
                briefing.skeleton =
                    skeleton(evidence, target).iter().map(|&it| Definition::of(graph, it)).collect()
            }
            Part::Owners => {
                let steps = past.as_ref().map_or(&[][..], |past| &past.steps);
                briefing.ownership = Ownership::of_steps(evidence, steps);
            }
            Part::LastChange => {
                briefing.last_change =
                    past.as_ref().and_then(|past| Some(past.records().next()?.citation))
            }
            Part::Decisions => {
                briefing.decisions = why::decisions_on(evidence, target, why::MAX_DECISIONS)?
            }
            Part::Callers => briefing.callers = callers(evidence, target),
            Part::Health => {
                let targets = std::slice::from_ref(target);
                briefing.health = Some(health::examine(
                    evidence,
                    targets,
                    &[health::Part::Functions],
                    usize::MAX,
                )?);
            }
            Part::Docs => briefing.docs = docs(evidence, target)?,
            Part::Memories => briefing.memories = evidence.memories(target),
        }
    }
    Ok(briefing)
}

fn skeleton(evidence: &Evidence, target: &Target) -> Vec<SymbolId> {
    let graph = &evidence.graph;
    match target {
        Target::Symbol(symbol) => std::iter::once(*symbol).chain(graph.members(*symbol)).collect(),
        Target::Place(Place::File(file)) => {
            graph.file_symbol(*file).into_iter().flat_map(|it| graph.children(it)).collect()
        }
        Target::Place(folder) => {
            evidence.main_files(folder).into_iter().filter_map(|it| graph.file_symbol(it)).collect()
        }
    }
}

fn callers(evidence: &Evidence, target: &Target) -> Vec<Site> {
    let graph = &evidence.graph;
    let mut inside = match target {
        Target::Symbol(_) => skeleton(evidence, target),
        Target::Place(place) => place.files().flat_map(|file| graph.symbols_in(file)).collect(),
    };
    inside.sort_unstable();
    let mut callers: Vec<_> = inside.iter().flat_map(|&symbol| evidence.callers(symbol)).collect();
    callers.retain(|(caller, _)| inside.binary_search(caller).is_err());
    callers.sort_by_cached_key(|&(caller, line)| {
        (!evidence.is_product(graph.symbols.file.get(caller)), caller, line)
    });
    callers.dedup_by_key(|(caller, _)| *caller);
    callers.into_iter().map(|(caller, line)| Site::at(graph, caller, line)).collect()
}

/// The first place in each document that names the target.
fn docs(evidence: &Evidence, target: &Target) -> Result<Vec<Site>> {
    let graph = &evidence.graph;
    let mentions = Mentions::new(evidence)?;
    let is_document = |file: &FileId| {
        evidence.role(*file) == Role::Doc && !doc_links::is_record(evidence.path(*file))
    };
    let mut sites: Vec<Site> = Vec::new();
    for name in names(evidence, target) {
        for file in mentions.candidates(name)?.into_iter().filter(is_document) {
            // A plain word counts only where it is marked as code.
            let line = if terms::words(name).len() > 1 || name.contains('.') {
                mentions.lines(file, name)?.first().copied()
            } else {
                let source = mentions.source(file)?;
                let mut spans = doc_links::code_spans(&source);
                spans
                    .find(|(_, span)| span.trim_end_matches("()").rsplit('.').next() == Some(name))
                    .map(|(line, _)| line)
            };
            let site =
                line.and_then(|line| Some(Site::at(graph, graph.symbol_at(file, line)?, line)));
            sites.extend(site.filter(|site| sites.iter().all(|known| known.path != site.path)));
        }
    }
    Ok(sites)
}

fn names<'a>(evidence: &'a Evidence, target: &'a Target) -> Vec<&'a str> {
    let symbols = &evidence.graph.symbols;
    match target {
        Target::Symbol(symbol) => vec![symbols.name.get(*symbol)],
        Target::Place(place @ Place::File(_)) => {
            let public = skeleton(evidence, target).into_iter().filter(|&symbol| {
                symbols.exported.get(symbol)
                    && (symbols.kind.get(symbol).is_type()
                        || symbols.kind.get(symbol) == SymbolKind::Function)
            });
            let public = public.take(MAX_NAMES_SOUGHT).map(|symbol| symbols.name.get(symbol));
            std::iter::once(place.path(&evidence.graph)).chain(public).collect()
        }
        Target::Place(folder) => Vec::from_iter(
            Some(folder.path(&evidence.graph).trim_end_matches('/')).filter(|&it| it != "."),
        ),
    }
}
