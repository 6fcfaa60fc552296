//! Dependencies that a manifest declares and no code names.

use std::cell::LazyCell;

use almanac_format::graph::Role;
use anyhow::Result;

use super::companions::Companions;
use super::{DOUBTFUL, Finding, Kind, POSSIBLE};
use crate::Evidence;
use crate::manifests::{self, Ecosystem, Manifest};
use crate::mentions::Mentions;

/// `imports` are the whole repository's [`manifests::external_imports`].
pub(super) fn find(
    evidence: &Evidence,
    mentions: &Mentions,
    manifest: &Manifest,
    imports: &[(&str, usize)],
) -> Result<Vec<Finding>> {
    let ecosystem = manifest.ecosystem;
    let path = evidence.path(manifest.file);
    // A stylesheet, a tool's settings or a Dockerfile may be all that names it.
    let may_use = |file| {
        !matches!(evidence.role(file), Role::Doc | Role::Data)
            && !manifests::is_manifest(evidence.path(file))
    };
    let companions = LazyCell::new(|| Companions::of(evidence, manifest));
    let mut findings = Vec::new();
    'packages: for package in manifest.declared.needs() {
        let lines = mentions.lines(manifest.file, package)?;
        // A second mention in the manifest is a script, a feature or a tool that needs the package.
        let [line] = lines[..] else { continue };
        if manifests::count_imports(ecosystem, package, imports) > 0 || companions.has(package) {
            continue;
        }
        for name in manifests::modules_of(ecosystem, package) {
            if mentions.first(&name, may_use)?.is_some() {
                continue 'packages;
            }
        }
        let (confidence, doubt) = match ecosystem {
            Ecosystem::Python => (DOUBTFUL, "its module may have another name"),
            Ecosystem::Node | Ecosystem::Go | Ecosystem::Rust => {
                (POSSIBLE, "a tool or another package may need it")
            }
        };
        findings.push(Finding {
            id: format!("{path}::{package}"),
            path: path.to_owned(),
            line,
            end_line: line,
            kind: Kind::UnusedPackage,
            confidence,
            safe_to_delete: false,
            reason: format!("no code imports or names it, but {doubt}"),
            triage: None,
            symbol: None,
        });
    }
    Ok(findings)
}
