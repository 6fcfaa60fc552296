//! What people have written about a module: its documents and decisions.

use almanac_engine::target::Target;
use almanac_format::graph::{FileId, Role, SymbolKind};
use almanac_format::paths::{depth_of, file_name, prefix_of, split_extension};
use anyhow::Result;

use super::tree::Node;
use crate::overview::Part;
use crate::summary::{PAGE_MARK, Quotation};
use crate::why::{self, Decision};
use crate::{Evidence, doc_links, markup};

/// These are for lawyers and for tools.
const NOT_FOR_READING: [&str; 7] =
    ["licen", "copying", "notice", "code_of", "agents", "claude", "gemini"];

/// Further down, a module has a page's name by chance.
const MAX_DEPTH_BELOW_MANUAL: usize = 2;

pub struct Document<'a> {
    pub path: &'a str,
    /// Its first heading.
    pub title: String,
}

pub(super) struct Shelf<'e> {
    evidence: &'e Evidence<'e>,
    /// Those nearest the root first.
    documents: Vec<FileId>,
    pub decisions: Vec<Decision>,
}

impl<'e> Shelf<'e> {
    pub(super) fn new(evidence: &'e Evidence<'e>) -> Result<Self> {
        let files = &evidence.graph.files;
        let mut documents = Vec::new();
        for file in files.ids().filter(|&file| files.language.get(file).is_prose()) {
            let name = file_name(evidence.path(file)).to_lowercase();
            if evidence.role(file) == Role::Doc
                && evidence.is_indexed(file)
                && !evidence.path(file).starts_with('.')
                && !NOT_FOR_READING.iter().any(|start| name.starts_with(start))
                && !evidence.context.source(file)?.starts_with(PAGE_MARK)
            {
                documents.push(file);
            }
        }
        documents.sort_by_key(|&file| depth_of(evidence.path(file)));
        let mut shelf = Self { evidence, documents, decisions: Vec::new() };
        shelf.decisions = shelf.telling(why::all_decisions(evidence)?);
        Ok(shelf)
    }

    /// Without the headings that only hold others.
    fn telling(&self, mut decisions: Vec<Decision>) -> Vec<Decision> {
        decisions.retain(|decision| {
            let file = self.evidence.graph.file(&decision.path);
            !decision.excerpt.is_empty() && file.is_some_and(|it| self.documents.contains(&it))
        });
        decisions
    }

    /// Those that name the module, and those that lie in it and in no module below.
    pub(super) fn decisions_on(&self, node: &Node) -> Result<Vec<Decision>> {
        let target = Target::Place(node.place(self.evidence));
        let mut found = self.telling(why::decisions_on(self.evidence, &target, usize::MAX)?);
        found.retain(|decision| !is_own(node, &decision.path));
        found.extend(self.decisions.iter().filter(|it| is_own(node, &it.path)).cloned());
        Ok(found)
    }

    /// Those that lie in it, and the manual's page on it. Of the root, those at the top
    /// and the front pages of the folders there.
    pub(super) fn documents_on(&self, node: &Node) -> Vec<Document<'e>> {
        let is_wanted = |path: &str| match node.parent {
            None => {
                let is_front = depth_of(path) == 1 && ["index", "readme"].contains(&&*stem(path));
                depth_of(path) == 0 || (is_front && is_own_below(node, "", path))
            }
            Some(_) => is_own(node, path) || is_manual_of(node.part, path),
        };
        let found = self.documents.iter().map(|&file| (file, self.evidence.path(file)));
        let found = found.filter(|&(_, path)| is_wanted(path) && !doc_links::is_record(path));
        found.map(|(file, path)| Document { path, title: title(self.evidence, file) }).collect()
    }

    /// How the manual's page on a module starts.
    pub(super) fn introduction(&self, part: Part) -> Result<Option<Quotation>> {
        let page = self.documents.iter().find(|&&it| is_manual_of(part, self.evidence.path(it)));
        let Some(&file) = page else { return Ok(None) };
        Ok(Quotation::of_readme(file, &self.evidence.context.source(file)?))
    }
}

fn stem(path: &str) -> String {
    split_extension(file_name(path).trim_end_matches('/')).0.to_lowercase()
}

/// As `docs/cli.rst` is of `src/flask/cli.py`.
fn is_manual_of(part: Part, document: &str) -> bool {
    let folder = prefix_of(document);
    let below = part.path.trim_end_matches('/').strip_prefix(prefix_of(folder));
    ["doc/", "docs/"].contains(&file_name(folder))
        && below.is_some_and(|below| depth_of(below) <= MAX_DEPTH_BELOW_MANUAL)
        && stem(document) == stem(part.path)
        && stem(document) != "index"
}

fn is_own(node: &Node, path: &str) -> bool {
    is_own_below(node, node.part.path, path)
}

fn is_own_below(node: &Node, prefix: &str, path: &str) -> bool {
    let mut below = node.children.iter().filter(|(_, page)| page.is_some());
    path.starts_with(prefix) && !below.any(|(part, _)| path.starts_with(part.path))
}

pub(super) fn title(evidence: &Evidence, file: FileId) -> String {
    let symbols = &evidence.graph.symbols;
    let first =
        evidence.graph.symbols_in(file).find(|&it| symbols.kind.get(it) == SymbolKind::Section);
    first.map(|heading| markup::plain(symbols.name.get(heading))).unwrap_or_default()
}
