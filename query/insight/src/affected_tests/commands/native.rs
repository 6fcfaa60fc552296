//! `go test` and `cargo test`.

use almanac_format::graph::{SymbolId, SymbolKind};
use almanac_format::paths::folder_of;
use anyhow::Result;

use super::{Filter, Launch, Project, Run, from_folder};

/// Go runs packages, not files.
pub(super) fn go(project: &Project, path: &str, case: Option<SymbolId>) -> Option<Run> {
    let symbols = &project.evidence.graph.symbols;
    let folder = project.home(path, &["go.mod"])?;
    let package = folder_of(path)[folder.len()..].trim_start_matches('/');
    // A suite's method runs under a function of another name.
    let function = case.filter(|&it| symbols.kind.get(it) == SymbolKind::Function);
    Some(Run {
        launch: Launch::new(folder, "go test", Filter::Expression("-run")),
        target: vec![format!("./{package}")],
        pattern: function.map(|it| format!("^{}$", symbols.name.get(it))),
    })
}

/// Cargo runs targets, not files.
pub(super) fn cargo(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let Some(folder) = project.home(path, &["Cargo.toml"]) else { return Ok(None) };
    let manifest = project.text(folder, "Cargo.toml")?;
    let has = |name: &str| project.file(folder, name).is_some();
    let is_usual = !manifest.contains("[[test]]") && !manifest.contains("autotests");
    let inner = from_folder(folder, path);
    let target: &[&str] = match inner.split('/').collect::<Vec<_>>()[..] {
        ["tests", file] if is_usual => &["--test", file.trim_end_matches(".rs")],
        ["tests", name, ..] if is_usual && has(&format!("tests/{name}/main.rs")) => {
            &["--test", name]
        }
        ["tests", ..] => &["--test", "*"],
        ["src", name, ..] if name != "bin" && has("src/lib.rs") && !has("src/main.rs") => {
            &["--lib"]
        }
        ["examples", ..] => &["--examples"],
        _ if has("src/lib.rs") || manifest.contains("[lib]") => &["--lib", "--bins"],
        _ => &["--bins"],
    };
    let mut launch = Launch::new(folder, "cargo test", Filter::Words);
    // Cargo refuses a flag that comes twice, unless it names a target.
    let (fixed, named) = if target[0] == "--test" { (&[][..], target) } else { (target, &[][..]) };
    launch.words.extend(fixed.iter().map(|&word| word.to_owned()));
    Ok(Some(Run {
        launch,
        target: named.iter().map(|&word| word.to_owned()).collect(),
        pattern: case.map(|it| project.evidence.graph.symbols.name.get(it).to_owned()),
    }))
}
