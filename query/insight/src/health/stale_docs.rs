//! Documents that name files or functions which no longer exist.

use almanac_engine::target::Target;
use almanac_format::graph::Role;
use almanac_memory::Triage;
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::Evidence;
use crate::doc_links::{self, Link, Links};
use crate::mentions::Mentions;
use crate::triage::{self, triaged};

#[derive(Serialize)]
pub struct StaleDoc {
    /// `doc:`, the document's path, `::` and the name.
    pub id: String,
    pub path: String,
    pub line: u32,
    pub name: String,
    pub reason: String,
    pub triage: Option<Triage>,
}

triaged!(StaleDoc);

/// Each name once for each document.
pub(super) fn find(evidence: &Evidence, targets: &[Target]) -> Result<Vec<StaleDoc>> {
    let places: Vec<_> = targets.iter().map(|target| evidence.place_of(target)).collect();
    let documents = evidence.graph.files.ids().filter(|&file| {
        evidence.graph.files.language.get(file).is_prose()
            && evidence.role(file) == Role::Doc
            && places.iter().any(|place| place.contains(file))
            && !doc_links::is_record(evidence.path(file))
    });
    let documents: Vec<_> = documents.collect();
    if documents.is_empty() {
        return Ok(Vec::new());
    }
    let mentions = Mentions::new(evidence)?;
    let links = Links::new(evidence, &mentions);
    let mut found = Vec::new();
    for file in documents {
        let path = evidence.path(file);
        let source = evidence.context.source(file)?;
        let mut seen = FxHashSet::default();
        for (line, name) in doc_links::code_spans(&source).filter(|&(_, name)| seen.insert(name)) {
            if let Link::Gone(reason) = links.follow(name)? {
                found.push(StaleDoc {
                    id: format!("doc:{path}::{name}"),
                    path: path.into(),
                    line,
                    name: name.into(),
                    reason,
                    triage: None,
                });
            }
        }
    }
    triage::apply(evidence.context, &mut found, "stale name");
    Ok(found)
}
