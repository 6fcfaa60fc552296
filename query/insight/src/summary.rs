//! One sentence on what a symbol, a file or a folder is for, always quoted from the repository.

use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Language, SymbolId};
use almanac_format::paths::prefix_of;
use anyhow::Result;

use crate::{Evidence, markup};

/// The files whose own documentation describes their folder.
const FRONT_FILES: [&str; 8] =
    ["__init__.py", "doc.go", "lib.rs", "mod.rs", "src/lib.rs", "main.rs", "index.ts", "index.js"];
const READMES: [&str; 4] = ["README.md", "README.rst", "README", "readme.md"];
/// A file's first comment that holds one of these is addressed to lawyers or tools.
const NOT_A_SUMMARY: [&str; 8] =
    ["copyright", "license", "spdx-", "-*-", "go:build", "eslint", "@ts-", "code generated"];
/// A shorter paragraph of a README is a title, a badge or a link.
const MIN_README_WORDS: usize = 5;

pub(crate) fn of_symbol(evidence: &Evidence, symbol: SymbolId) -> String {
    let sentence = first_sentence(evidence.graph.symbols.doc.get(symbol));
    let lower = sentence.to_lowercase();
    let is_header = evidence.graph.parent(symbol).is_none()
        && NOT_A_SUMMARY.iter().any(|word| lower.contains(word));
    if is_header { String::new() } else { sentence }
}

pub(crate) fn of_place(evidence: &Evidence, place: &Place) -> Result<String> {
    let prefix = match place {
        Place::File(file) => return Ok(of_file(evidence, *file)),
        Place::Folder { prefix, .. } => prefix,
    };
    let named = |name: &&str| evidence.graph.file(&format!("{prefix}{name}"));
    let is_go_package = |&file: &FileId| {
        evidence.graph.files.language.get(file) == Language::Go
            && prefix_of(evidence.path(file)) == prefix
    };
    let package_docs = place.files().filter(is_go_package).map(|file| of_file(evidence, file));
    let front_docs = FRONT_FILES.iter().filter_map(named).map(|file| of_file(evidence, file));
    let mut docs = package_docs.filter(|doc| doc.starts_with("Package ")).chain(front_docs);
    match (docs.find(|doc| !doc.is_empty()), READMES.iter().find_map(named)) {
        (Some(doc), _) => Ok(doc),
        (None, Some(readme)) => Ok(of_readme(&evidence.context.source(readme)?)),
        (None, None) => Ok(String::new()),
    }
}

pub(crate) fn of_file(evidence: &Evidence, file: FileId) -> String {
    evidence.graph.file_symbol(file).map(|symbol| of_symbol(evidence, symbol)).unwrap_or_default()
}

fn of_readme(text: &str) -> String {
    let is_prose =
        |line: &&str| line.trim_start_matches(['*', '_']).starts_with(char::is_alphabetic);
    let paragraphs =
        text.split("\n\n").map(|paragraph| paragraph.lines().skip_while(|line| !is_prose(line)));
    let mut sentences = paragraphs
        .map(|lines| first_sentence(&markup::plain(&lines.collect::<Vec<_>>().join("\n"))));
    sentences.find(|sentence| sentence.split(' ').count() >= MIN_README_WORDS).unwrap_or_default()
}

pub fn first_sentence(text: &str) -> String {
    let paragraph = text.trim().split("\n\n").next().unwrap_or_default();
    let is_mark = |word: &&str| {
        *word == "@module" || (word.len() > 2 && word.chars().all(|letter| "=-~".contains(letter)))
    };
    let flat =
        paragraph.split_whitespace().filter(|word| !is_mark(word)).collect::<Vec<_>>().join(" ");
    let mut stops = flat.match_indices(". ").map(|(at, _)| at);
    let end = stops.find(|&at| !["e.g", "i.e"].iter().any(|short| flat[..at].ends_with(short)));
    flat[..end.unwrap_or(flat.len())].trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_readme_is_summed_up_by_its_first_sentence_of_prose() {
        let readme = "<img src=x>\n\n# Shop\n\n[![CI](a)](b)\n\nShop is a **small** \
            [web](https://x) store, e.g. for\ntea. More.";
        assert_eq!(super::of_readme(readme), "Shop is a small web store, e.g. for tea");
    }
}
