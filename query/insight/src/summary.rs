//! A sentence or a paragraph on what a symbol, a file or a folder is for, always quoted from the repository.

use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Language, SymbolId};
use almanac_format::paths::prefix_of;
use anyhow::Result;

use crate::{Evidence, markup};

/// The files whose own documentation describes their folder.
pub(crate) const FRONT_FILES: [&str; 8] =
    ["__init__.py", "doc.go", "lib.rs", "mod.rs", "src/lib.rs", "main.rs", "index.ts", "index.js"];
/// Each page of a wiki starts so. One that was committed says nothing to the next.
pub const PAGE_MARK: &str = "<!-- almanac wiki ";
const READMES: [&str; 4] = ["README.md", "README.rst", "README", "readme.md"];
/// A file's first comment that holds one of these is addressed to lawyers or tools.
const NOT_A_SUMMARY: [&str; 8] =
    ["copyright", "license", "spdx-", "-*-", "go:build", "eslint", "@ts-", "code generated"];
/// A shorter paragraph of a README is a title, a badge or a link.
const MIN_README_WORDS: usize = 5;

/// A first paragraph, on one line and without markup.
pub struct Quotation {
    pub file: FileId,
    pub line: u32,
    pub text: String,
}

impl Quotation {
    pub(crate) fn of_symbol(evidence: &Evidence, symbol: SymbolId) -> Option<Self> {
        let row = evidence.graph.symbols.row(symbol);
        let text = markup::plain(&first_paragraph(row.doc));
        let lower = first_sentence(&text).to_lowercase();
        let is_header =
            row.parent.is_none() && NOT_A_SUMMARY.iter().any(|word| lower.contains(word));
        (!is_header && !text.is_empty()).then_some(Self { file: row.file, line: row.line, text })
    }

    fn of_file(evidence: &Evidence, file: FileId) -> Option<Self> {
        Self::of_symbol(evidence, evidence.graph.file_symbol(file)?)
    }

    pub(crate) fn of_readme(file: FileId, readme: &str) -> Option<Self> {
        let is_prose =
            |line: &&str| line.trim_start_matches(['*', '_']).starts_with(char::is_alphabetic);
        readme.split("\n\n").find_map(|paragraph| {
            let below = paragraph.lines().skip(1).chain([""]);
            let is_underline = |line: &str| line.starts_with("===") || line.starts_with("---");
            let mut lines = paragraph.lines().zip(below);
            let (first, _) = lines.find(|(line, next)| is_prose(line) && !is_underline(next))?;
            let start = first.as_ptr().addr();
            let rest = &paragraph[start - paragraph.as_ptr().addr()..];
            let text = markup::plain(&first_paragraph(rest));
            let before = &readme[..start - readme.as_ptr().addr()];
            let is_long = first_sentence(&text).split(' ').count() >= MIN_README_WORDS;
            is_long.then(|| Self { file, line: before.matches('\n').count() as u32 + 1, text })
        })
    }
}

fn sentence(quotation: Option<Quotation>) -> String {
    quotation.map(|it| first_sentence(&it.text)).unwrap_or_default()
}

pub(crate) fn of_symbol(evidence: &Evidence, symbol: SymbolId) -> String {
    sentence(Quotation::of_symbol(evidence, symbol))
}

pub(crate) fn of_file(evidence: &Evidence, file: FileId) -> String {
    sentence(Quotation::of_file(evidence, file))
}

pub(crate) fn of_place(evidence: &Evidence, place: &Place) -> Result<String> {
    Ok(sentence(quote(evidence, place)?))
}

pub(crate) fn quote(evidence: &Evidence, place: &Place) -> Result<Option<Quotation>> {
    let prefix = match place {
        Place::File(file) => return Ok(Quotation::of_file(evidence, *file)),
        Place::Folder { prefix, .. } => prefix,
    };
    let named = |name: &&str| evidence.graph.file(&format!("{prefix}{name}"));
    let is_go_package = |&file: &FileId| {
        evidence.graph.files.language.get(file) == Language::Go
            && prefix_of(evidence.path(file)) == prefix
    };
    let of_file = |file| Quotation::of_file(evidence, file);
    let package_docs = place.files().filter(is_go_package).filter_map(of_file);
    let front_docs = FRONT_FILES.iter().filter_map(named).filter_map(of_file);
    match package_docs.filter(|doc| doc.text.starts_with("Package ")).chain(front_docs).next() {
        Some(doc) => Ok(Some(doc)),
        None => Ok(readme(evidence, prefix)?.and_then(|it| Quotation::of_readme(it.0, &it.1))),
    }
}

/// A folder's, with its text, unless it is a wiki's.
pub(crate) fn readme(evidence: &Evidence, prefix: &str) -> Result<Option<(FileId, String)>> {
    let file = READMES.iter().find_map(|name| evidence.graph.file(&format!("{prefix}{name}")));
    let Some(file) = file else { return Ok(None) };
    let text = evidence.context.source(file)?;
    Ok((!text.starts_with(PAGE_MARK)).then_some((file, text)))
}

fn first_paragraph(text: &str) -> String {
    let paragraph = text.trim().split("\n\n").next().unwrap_or_default();
    let is_mark = |word: &&str| {
        *word == "@module" || (word.len() > 2 && word.chars().all(|letter| "=-~".contains(letter)))
    };
    paragraph.split_whitespace().filter(|word| !is_mark(word)).collect::<Vec<_>>().join(" ")
}

pub fn first_sentence(text: &str) -> String {
    let flat = first_paragraph(text);
    let mut stops = flat.match_indices(". ").map(|(at, _)| at);
    let end = stops.find(|&at| !["e.g", "i.e"].iter().any(|short| flat[..at].ends_with(short)));
    flat[..end.unwrap_or(flat.len())].trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use almanac_format::graph::FileId;
    use almanac_format::table::Id;

    #[test]
    fn a_readme_is_summed_up_by_its_first_sentence_of_prose() {
        let readme = "<img src=x>\n\n# Shop\n\n[![CI](a)](b)\n\nShop is a **small** \
            [web](https://x) store, e.g. for\ntea. More.";
        let quotation = super::Quotation::of_readme(FileId::at(0), readme);
        assert_eq!(quotation.as_ref().map(|it| it.line), Some(7));
        assert_eq!(super::sentence(quotation), "Shop is a small web store, e.g. for tea");
    }
}
