//! `go test` and `cargo test`.

use almanac_format::graph::{SymbolId, SymbolKind};
use almanac_format::paths::folder_of;
use anyhow::Result;

use super::{Filter, Launch, Project, Run, from_folder};

/// The build tags that Go sets by itself, besides its versions. Passing one would mix platforms.
const OWN_TAGS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd \
    plan9 solaris unix wasip1 windows zos 386 amd64 arm arm64 loong64 mips mipsle mips64 mips64le \
    ppc64 ppc64le riscv64 s390x wasm cgo gc gccgo race msan asan ignore";

/// Go runs packages, not files.
pub(super) fn go(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let symbols = &project.evidence.graph.symbols;
    let Some(folder) = project.home(path, &["go.mod"]) else { return Ok(None) };
    let package = folder_of(path)[folder.len()..].trim_start_matches('/');
    // A suite's method runs under a function of another name.
    let function = case.filter(|&it| symbols.kind.get(it) == SymbolKind::Function);
    let mut launch = Launch::new(folder, "go test", Filter::Expression("-run"));
    let source = project.text("", path)?;
    let tags = build_tags(&source);
    if !tags.is_empty() {
        launch.words.extend(["-tags".to_owned(), tags.join(",")]);
    }
    Ok(Some(Run {
        launch,
        target: vec![format!("./{package}")],
        pattern: function.map(|it| format!("^{}$", symbols.name.get(it))),
    }))
}

/// The tags without which Go leaves a file out, and passes with none of its tests run.
fn build_tags(source: &str) -> Vec<&str> {
    let mut head = source.lines().take_while(|line| !line.starts_with("package "));
    let rule = head.find_map(|line| line.strip_prefix("//go:build ")).unwrap_or_default();
    let wanted = rule.split("!(").next().unwrap_or_default();
    let is_own = |tag: &str| tag.contains('.') || OWN_TAGS.split(' ').any(|own| own == tag);
    let words = wanted.split([' ', '\t', '&', '|', '(', ')']);
    words.filter(|&tag| !tag.is_empty() && !tag.starts_with('!') && !is_own(tag)).collect()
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
