//! Turns one file's text into its [`FileFacts`], and holds each language's rules for resolving
//! them.
//!
//! The folders of the resolved languages are alike:
//!
//! | Files | Job |
//! |---|---|
//! | `definitions`, `imports`, `statements`, `expressions`, `types` and the like | lower the syntax tree to facts |
//! | `modules` | finds what an import means, once all files are known |
//! | `rules` | tells the resolver about the language and its standard library |
//! | `suite.md` | the tests |
//!
//! `frameworks` has a file and a suite for each framework. The files beside those folders are what
//! the languages share.

#![allow(unreachable_pub)]

mod asides;
mod attributes;
mod bounds;
mod built_ins;
mod by_query;
mod c;
#[cfg(test)]
mod crowded;
mod csharp;
mod detect;
mod excerpt;
mod frameworks;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod globs;
mod go;
mod java;
mod javascript;
mod kotlin;
mod library;
mod manifests;
mod metrics;
mod passing;
mod preamble;
mod prose;
mod python;
mod recovery;
#[cfg(test)]
mod relinking;
mod rust;
mod sql;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code, reason = "the target runs no suite"))]
mod suite;
mod symbol;
mod syntax;
mod templates;
#[cfg(test)]
mod tests;
mod word_set;

use almanac_format::graph::Language;
use almanac_resolve::Rules;
use almanac_resolve::facts::{Builder, FileFacts};
pub use detect::detect;

/// Never fails, and depends on the path and the text alone.
pub fn extract(language: Language, path: &str, text: &str) -> FileFacts {
    let mut out = Builder::new(path, text.lines().count() as u32);
    match language {
        Language::Python => python::extract(&mut out, path, text),
        Language::Go => go::extract(&mut out, path, text),
        Language::JavaScript | Language::TypeScript => {
            javascript::extract(&mut out, language, path, text)
        }
        Language::Rust => rust::extract(&mut out, text),
        Language::CSharp => csharp::extract(&mut out, text),
        Language::Java => java::extract(&mut out, text),
        Language::C | Language::Cpp => c::extract(&mut out, path, text),
        Language::Ruby | Language::Php => {
            by_query::extract(&mut out, language, text);
        }
        Language::Markdown | Language::ReStructuredText | Language::AsciiDoc => {
            prose::extract(&mut out, language, text);
        }
        Language::Swift | Language::Scala | Language::Shell | Language::Protobuf => {
            by_query::extract(&mut out, language, text)
        }
        Language::Kotlin => kotlin::extract(&mut out, path, text),
        Language::Sql => sql::extract(&mut out, text),
        Language::Text => templates::extract(&mut out, path, text, javascript::extract_template),
    }
    manifests::extract(&mut out, path, text);
    out.finish()
}

/// The facts of a text file that has none of its own, to hold what a `compile_commands.json` that
/// is not indexed says of these sorted `paths`.
pub fn extract_commands(path: &str, lines: u32, commands: &str, paths: &[&str]) -> FileFacts {
    let mut out = Builder::new(path, lines);
    if c::compile_commands::read_within(&mut out, commands, paths).is_none() {
        out.report(
            "the compile_commands.json beside it is malformed or too large, and is not used",
        );
    }
    out.finish()
}

/// The rules of each family of languages whose files can import each other.
pub static RULES: [&Rules; 7] = [
    &python::RULES,
    &go::RULES,
    &javascript::RULES,
    &rust::RULES,
    &java::RULES,
    &c::RULES,
    &csharp::RULES,
];
