//! Modules that nothing imports. Go and Rust have none: their compilers read whole packages and
//! declared modules.

use almanac_format::graph::{FileId, Language};
use almanac_format::paths::file_name;
use anyhow::Result;

use super::{Finding, Kind, MENTIONED, POSSIBLE};
use crate::Evidence;
use crate::mentions::Mentions;

/// Tools and frameworks load files with these names.
const LOADED_BY_NAME: [&str; 14] = [
    "__init__", "__main__", "index", "main", "app", "server", "cli", "setup", "manage", "wsgi",
    "asgi", "page", "layout", "route",
];
/// The files in these folders are run by hand, or served as they are.
const RUN_OR_SERVED: [&str; 4] = ["bin", "public", "scripts", "static"];

pub(super) fn find(
    evidence: &Evidence,
    mentions: &Mentions,
    files: &[FileId],
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for &file in files.iter().filter(|&&file| is_unreached(evidence, file)) {
        let path = evidence.path(file);
        let source = mentions.source(file)?;
        let stem = file_name(path).split('.').next().unwrap_or_default();
        let is_program = source.starts_with("#!")
            || source.contains("__main__")
            || source.contains("require.main")
            || path.split('/').rev().nth(1).is_some_and(|folder| RUN_OR_SERVED.contains(&folder));
        if is_program
            || stem.is_empty()
            || LOADED_BY_NAME.contains(&stem)
            || path.ends_with(".d.ts")
        {
            continue;
        }
        let (confidence, reason) = match mentions.first(stem, |other| other != file)? {
            Some((other, line)) => (
                MENTIONED,
                format!("not imported, but its name occurs at {}:{line}", evidence.path(other)),
            ),
            None => (
                POSSIBLE,
                "not imported or named anywhere, but it may be public or loaded as a plugin"
                    .to_owned(),
            ),
        };
        findings.push(Finding {
            id: path.to_owned(),
            path: path.to_owned(),
            line: 1,
            end_line: evidence.graph.files.lines.get(file),
            kind: Kind::UnreachableFile,
            confidence,
            safe_to_delete: false,
            reason,
            triage: None,
            symbol: None,
        });
    }
    Ok(findings)
}

fn is_unreached(evidence: &Evidence, file: FileId) -> bool {
    let graph = &evidence.graph;
    let mut users = graph
        .symbols_in(file)
        .flat_map(|symbol| graph.incoming(symbol))
        .map(|edge| graph.edges.from.get(edge));
    matches!(
        graph.files.language.get(file),
        Language::Python | Language::JavaScript | Language::TypeScript
    ) && graph.file_symbol(file).is_some_and(|top| graph.symbols.dynamic.get(top).is_empty())
        && users.all(|user| graph.symbols.file.get(user) == file)
}
