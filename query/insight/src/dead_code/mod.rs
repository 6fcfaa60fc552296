//! Code that nothing in the repository uses.
//!
//! The graph cannot prove that: reflection, templates and other repositories leave no edge. So the
//! graph only nominates, and the indexed text of the workspace is searched for the name. A finding
//! is safe to delete only if no convention loads it, and all text, indexed or not, lacks its name.

mod c_family;
mod companions;
mod conventions;
mod dotnet;
mod files;
mod jvm;
mod neighbours;
mod packages;
mod proof;
mod safety;
mod symbols;
mod texts;
mod wiring;

use std::cmp::Ordering;

use almanac_engine::phrase::name_in;
use almanac_engine::target::Place;
use almanac_format::graph::{Level, SymbolId};
use almanac_format::paths::prefix_of;
use almanac_memory::Triage;
use anyhow::Result;
use serde::Serialize;

use crate::mentions::Mentions;
use crate::triage::{self, triaged};
use crate::{Evidence, Ownership, manifests, tally};

/// Private, named nowhere else, and with no sign of being reached in another way.
const CERTAIN: f64 = 0.95;
/// Named nowhere else and closed to other repositories, but not plain enough to delete unseen.
const LIKELY: f64 = 0.7;
/// Named nowhere else, but open to other repositories or loaded by name.
const POSSIBLE: f64 = 0.5;
/// Like [`POSSIBLE`], for methods, which libraries call without naming them here.
pub const DOUBTFUL: f64 = 0.4;
/// No edge leads to it, yet its name is written somewhere, or there is a sign that it is reached
/// without one.
const MENTIONED: f64 = 0.2;

almanac_format::vocabulary! {
    pub enum Kind {
        UnreachableFile = 0 as "unreachable_file",
        UnusedExport = 1 as "unused_export",
        UnusedInternal = 2 as "unused_internal",
        UnusedPackage = 3 as "unused_package",
    }
}

almanac_format::vocabulary! {
    pub enum Tier {
        High = 0 as "high",
        Medium = 1 as "medium",
        Low = 2 as "low",
    }
}

almanac_format::vocabulary! {
    pub enum Grouping {
        Directory = 0 as "directory",
        Owner = 1 as "owner",
        Kind = 2 as "kind",
    }
}

#[derive(Serialize)]
pub struct Finding {
    /// A symbol's id, a file's path, or a manifest's path with `::` and a package.
    pub id: String,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    pub kind: Kind,
    pub confidence: f64,
    pub safe_to_delete: bool,
    pub reason: String,
    pub triage: Option<Triage>,
    #[serde(skip)]
    symbol: Option<SymbolId>,
}

triaged!(Finding);

impl Finding {
    pub fn name(&self) -> &str {
        name_in(&self.id, &self.path).unwrap_or("(the file)")
    }

    /// The most certain first, and those with one reason together.
    pub fn by_reason(&self, other: &Self) -> Ordering {
        other.confidence.total_cmp(&self.confidence).then_with(|| self.reason.cmp(&other.reason))
    }

    /// Lowers the confidence, unless there is as strong a doubt already.
    fn doubt(&mut self, confidence: f64, reason: String) {
        if confidence < self.confidence {
            self.confidence = confidence;
            self.safe_to_delete = false;
            self.reason = reason;
        }
    }

    fn tier(&self) -> Tier {
        match self.confidence {
            confidence if confidence > LIKELY => Tier::High,
            confidence if confidence >= POSSIBLE => Tier::Medium,
            _ => Tier::Low,
        }
    }
}

#[derive(Serialize)]
pub struct Group {
    pub name: String,
    pub findings: usize,
    pub safe: usize,
}

pub struct Criteria {
    pub place: Place,
    pub kind: Option<Kind>,
    pub tier: Option<Tier>,
    pub min_confidence: f64,
    pub safe_only: bool,
}

/// The most certain first.
pub fn find(evidence: &Evidence, criteria: &Criteria) -> Result<Vec<Finding>> {
    let mentions = Mentions::new(evidence)?;
    let manifests = manifests::all(evidence)?;
    let product = criteria.place.files().filter(|&file| evidence.is_product(file));
    let level = |file| evidence.context.level(evidence.graph.files.language.get(file));
    let (product, outlined): (Vec<_>, Vec<_>) =
        product.partition(|&file| level(file) == Level::Full);
    evidence.context.warn_of_outline(&evidence.graph, outlined);
    // A notebook is run by hand, cell by cell.
    let product: Vec<_> =
        product.into_iter().filter(|&file| !evidence.path(file).ends_with(".ipynb")).collect();
    let mut findings = symbols::find(evidence, &mentions, &manifests, &product)?;
    findings.extend(files::find(evidence, &mentions, &product)?);
    let imports = manifests::external_imports(evidence, evidence.graph.files.ids());
    for manifest in manifests.iter().filter(|manifest| criteria.place.contains(manifest.file)) {
        findings.extend(packages::find(evidence, &mentions, manifest, &imports)?);
    }
    findings.retain(|finding| criteria.kind.is_none_or(|kind| kind == finding.kind));
    let neighbours = neighbours::Neighbours::of(evidence.context);
    neighbours.count_uses(evidence, &mut findings);
    proof::demand(evidence, &mentions, &neighbours, &mut findings)?;
    findings.retain(|finding| {
        finding.confidence >= criteria.min_confidence
            && (finding.safe_to_delete || !criteria.safe_only)
            && criteria.tier.is_none_or(|tier| tier == finding.tier())
    });
    triage::apply(evidence.context, &mut findings, "finding");
    findings.sort_by(|one, other| {
        other.confidence.total_cmp(&one.confidence).then_with(|| one.path.cmp(&other.path))
    });
    if !findings.is_empty() {
        // A new use may be in any file that has changed, and not only in those that the answer
        // names.
        evidence.context.warn_of_drift();
    }
    Ok(findings)
}

/// The largest first.
pub fn group(evidence: &Evidence, findings: &[Finding], grouping: Grouping) -> Vec<Group> {
    let name = |finding: &Finding| match grouping {
        Grouping::Kind => finding.kind.name().to_owned(),
        Grouping::Directory => {
            Some(prefix_of(&finding.path)).filter(|it| !it.is_empty()).unwrap_or(".").to_owned()
        }
        Grouping::Owner => {
            let owner = Ownership::of(evidence, evidence.graph.file(&finding.path))
                .owners
                .into_iter()
                .next();
            owner.map_or_else(|| "nobody known".to_owned(), |owner| owner.name)
        }
    };
    let names: Vec<_> = findings.iter().map(name).collect();
    let safe = |name| {
        names.iter().zip(findings).filter(|&(other, it)| other == name && it.safe_to_delete).count()
    };
    tally(&names)
        .into_iter()
        .map(|(name, findings)| Group { name: name.clone(), findings, safe: safe(name) })
        .collect()
}
