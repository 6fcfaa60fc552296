//! `dotnet test`, which runs one project, and picks cases by a part of their full names.

use almanac_format::graph::{Graph, SymbolId};
use almanac_format::paths::{ancestors, file_name, folder_of};
use almanac_format::table::Id;
use anyhow::Result;

use super::{Filter, Launch, Project, Run, from_folder};
use crate::affected_tests::cases::is_case;
use crate::mentions::has_word;

pub(super) fn run(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let graph = &project.evidence.graph;
    let Some(manifest) = ancestors(folder_of(path)).find_map(|it| project_in(graph, it)) else {
        return Ok(None);
    };
    let settings = project.home(path, &["global.json"]);
    // Each framework has a filter of its own on this platform, which is chosen by the folder.
    if let Some(folder) = settings.filter(|it| manifest.starts_with(it))
        && project.text(folder, "global.json")?.contains("Microsoft.Testing.Platform")
    {
        let mut launch = Launch::new(folder, "dotnet test --project", Filter::None);
        launch.words.push(from_folder(folder, manifest));
        return Ok(Some(Run { launch, target: Vec::new(), pattern: None }));
    }
    let mut launch = Launch::new("", "dotnet test", Filter::Expression("--filter"));
    launch.words.push(from_folder("", manifest));
    let mut names = match case.or_else(|| graph.file_symbol(graph.file(path)?)) {
        Some(case) if is_case(graph, case) => vec![name_of(graph, case, true)],
        Some(group) => {
            let cases = graph.descendants(group).filter(|&it| is_case(graph, it));
            cases.map(|case| name_of(graph, case, false)).collect()
        }
        None => Vec::new(),
    };
    names.dedup();
    // It is new, or inherits its cases.
    if names.is_empty() {
        let class = case.map_or(file_name(path), |it| graph.symbols.name.get(it));
        let top =
            graph.file(path).and_then(|file| graph.file_symbol(file)).filter(|_| case.is_none());
        names.extend(
            top.into_iter()
                .flat_map(|top| graph.children(top))
                .map(|it| graph.symbols.name.get(it).to_owned()),
        );
        if names.is_empty() {
            names.push(class.split('.').next().unwrap_or_default().to_owned());
        }
    }
    let terms: Vec<_> = names.iter().map(|name| format!("FullyQualifiedName~{name}")).collect();
    Ok(Some(Run { launch, target: Vec::new(), pattern: Some(terms.join("|")) }))
}

fn project_in<'g>(graph: &Graph<'g>, folder: &str) -> Option<&'g str> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let paths = graph.files_with_prefix(&prefix).map(|at| graph.files.path.get(Id::at(at)));
    paths.filter(|path| path.ends_with(".csproj")).find(|path| folder_of(path) == folder)
}

/// A part of a case's full name, or of the names of all cases in its class. An abstract class's
/// cases run under the names of its heirs.
fn name_of(graph: &Graph, case: SymbolId, is_alone: bool) -> String {
    let symbols = &graph.symbols;
    let method = symbols.name.get(case);
    match graph.parent(case).filter(|&class| !has_word(symbols.signature.get(class), "abstract")) {
        None => format!(".{method}"),
        Some(class) if is_alone => format!("{}.{method}", symbols.name.get(class)),
        Some(class) => format!("{}.", symbols.name.get(class)),
    }
}
