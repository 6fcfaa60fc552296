//! What no build can do without: parsing the code, and having git list the history.

use std::time::Instant;

use almanac_format::graph::Language;
use anyhow::{Context, Result};
use rayon::prelude::*;
use tree_sitter::Parser;

use super::scratch::Scratch;
use crate::process::git;

/// The seconds that all cores take to read and parse the indexed code, and to drop each tree
/// unread.
pub(super) fn bare_parse(copy: &Scratch) -> Result<f64> {
    let artifact = copy.artifact()?;
    let files = artifact.graph()?.files;
    let indexed = files.ids().map(|file| files.row(file)).filter(|file| file.skipped.is_empty());
    let code: Vec<_> = indexed
        .filter_map(|file| Some((copy.root.join(file.path), grammar(file.language)?)))
        .collect();

    let started = Instant::now();
    code.par_iter().try_for_each_init(Parser::new, |parser, (path, grammar)| {
        parser.set_language(grammar)?;
        parser.parse(std::fs::read(path)?, None).map(drop).context("tree-sitter gave no tree")
    })?;
    Ok(started.elapsed().as_secs_f64())
}

/// The seconds that git takes to list the indexed commits with their files. It looks for no
/// renames.
pub(super) fn git_log(copy: &Scratch) -> Result<f64> {
    let count = format!("--max-count={}", copy.artifact()?.manifest().counts.commits);
    let started = Instant::now();
    git(&copy.root, &["log", "--no-merges", "--no-renames", "--name-status", &count])?;
    Ok(started.elapsed().as_secs_f64())
}

/// Only for the languages that have a call graph and a grammar.
fn grammar(language: Language) -> Option<tree_sitter::Language> {
    let grammar = match language {
        Language::C => tree_sitter_c::LANGUAGE,
        Language::Cpp => tree_sitter_cpp::LANGUAGE,
        Language::CSharp => tree_sitter_c_sharp::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Go => tree_sitter_go::LANGUAGE,
        Language::JavaScript => tree_sitter_javascript::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        _ => return None,
    };
    Some(grammar.into())
}
