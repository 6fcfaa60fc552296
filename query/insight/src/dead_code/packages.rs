//! Dependencies that a manifest declares and no code names.

use anyhow::Result;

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
    let is_code = |file| evidence.is_code(file) && !manifests::is_manifest(evidence.path(file));
    let mut findings = Vec::new();
    for package in
        manifest.declared.dependencies.iter().filter(|package| !package.starts_with("@types/"))
    {
        let lines = mentions.lines(manifest.file, package)?;
        // A second mention in the manifest is a script, a feature or a tool that needs the package.
        let [line] = lines[..] else { continue };
        if ecosystem.count_imports(package, imports) > 0
            || mentions.first(&ecosystem.module_of(package), is_code)?.is_some()
        {
            continue;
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
