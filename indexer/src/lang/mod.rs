//! Turns one file's text into its [`FileFacts`], and holds each language's rules for resolving them.
//!
//! A language's folder has its lowering (`definitions`, `expressions`, `types`), how it finds modules and reads their
//! manifests (`modules`), what it knows of its standard library (`library`), and its test suite (`suite.md`).

mod by_query;
mod detect;
mod go;
mod http;
mod javascript;
mod metrics;
mod outline;
mod prose;
mod python;
mod rust;
#[cfg(test)]
mod suite;
mod syntax;
#[cfg(test)]
mod tests;

use almanac_format::graph::Language;
pub use detect::detect;
use syntax::{Grammar, Node};

use crate::facts::{Builder, FileFacts};
use crate::resolve::Rules;

/// Never fails, and depends on the path and the text alone.
pub fn extract(language: Language, path: &str, text: &str) -> FileFacts {
    let mut out = Builder::new(path, text.lines().count() as u32);
    match language {
        Language::Python => python::extract(&mut out, path, text),
        Language::Go => go::extract(&mut out, path, text),
        Language::JavaScript | Language::TypeScript => javascript::extract(&mut out, language, path, text),
        Language::Rust => rust::extract(&mut out, text),
        Language::Java | Language::C | Language::Cpp | Language::CSharp | Language::Ruby | Language::Php => {
            by_query::extract(&mut out, language, text);
        }
        Language::Markdown | Language::ReStructuredText | Language::AsciiDoc => {
            prose::extract(&mut out, language, text);
        }
        Language::Text => read_manifest(&mut out, path.rsplit('/').next().unwrap_or(path), text),
    }
    out.finish()
}

/// The rules of each family of languages whose files can import each other.
pub static RULES: [&Rules; 4] = [&python::RULES, &go::RULES, &javascript::RULES, &rust::RULES];

fn read_manifest(out: &mut Builder, name: &str, text: &str) {
    let understood = match name {
        "pyproject.toml" => python::read_pyproject(out, text),
        "setup.cfg" => python::read_setup_cfg(out, text),
        "go.mod" | "go.work" => go::read_module_file(out, text),
        "package.json" => javascript::read_package(out, text),
        "Cargo.toml" => rust::read_cargo_manifest(out, text),
        _ if javascript::is_config(name, text) => javascript::read_config(out, text),
        _ => Some(()),
    };
    if understood.is_none() {
        out.report("malformed manifest: imports that depend on it stay unresolved");
    }
}

/// Parses a source file and hands its root to `lower`.
fn parse(out: &mut Builder, grammar: &Grammar, text: &str, lower: impl FnOnce(&mut Builder, Node)) {
    let merged = without_conflict_markers(text);
    let Some(mut tree) = grammar.parse(text, 1) else {
        return out.report("too costly to parse");
    };
    let mut text = text;
    if let Some(merged) = merged.as_deref().filter(|_| tree.has_errors) {
        out.report("merge conflict markers");
        (text, tree) = (merged, grammar.parse(merged, 1).unwrap_or(tree));
    }
    let respelled = if tree.has_errors { (grammar.respell)(text) } else { None };
    if let Some(better) = respelled.as_deref().and_then(|text| grammar.parse(text, 1))
        && better.damage() < tree.damage()
    {
        tree = better;
    }
    if let Some(problem) = tree.problem() {
        out.report(&problem);
    }
    lower(out, tree.root());
}

/// The text with both sides of each conflict and the same line numbers; `None` if it has no markers.
fn without_conflict_markers(text: &str) -> Option<String> {
    let is_marker = |line: &str| {
        line.trim_end() == "=======" || ["<<<<<<<", "|||||||", ">>>>>>>"].iter().any(|start| line.starts_with(start))
    };
    let lines = text.split_inclusive('\n').map(|line| if is_marker(line) { "\n" } else { line });
    memchr::memmem::find(text.as_bytes(), b"<<<<<<< ").is_some().then(|| lines.collect())
}

/// The value at a path of keys in a manifest.
fn toml_at<'t>(table: &'t toml::Table, keys: &[&str]) -> Option<&'t toml::Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(table.get(*first)?, |value, key| value.get(key))
}
