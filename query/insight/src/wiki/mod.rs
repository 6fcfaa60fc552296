//! What a wiki says of a repository and of each module. All of it comes from the artifact: no
//! memory, no file on disk and no clock.

mod reading;
mod symbols;
mod ties;
mod tree;

use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Language, RouteRow, SymbolId};
use almanac_format::paths::depth_of;
use anyhow::Result;
use rustc_hash::FxHashSet;

pub use self::reading::Document;
use self::reading::Shelf;
pub use self::symbols::KeySymbol;
use self::symbols::Ranker;
pub use self::ties::{Diagram, Neighbour};
use self::ties::{Ties, Weighted};
use self::tree::Node;
use crate::dependencies::Dependencies;
use crate::manifests::{self, Manifest};
use crate::overview::{self, EntryPoint, Hotspot, Part, Stack};
use crate::summary::{self, Quotation};
use crate::why::Decision;
use crate::{Evidence, Ownership, tally};

/// In a list of parts, this many names stand for one that has no description.
const MAX_NAMES: usize = 4;

pub struct Wiki<'a> {
    /// Empty if the repository does not name itself.
    pub title: String,
    /// The repository's comes first, and each module's before those of its parts.
    pub articles: Vec<Article<'a>>,
    pub decisions: Vec<Decision>,
    /// Those at the top that have none of the product's code.
    pub other_folders: Vec<String>,
}

pub struct Article<'a> {
    pub place: Place,
    pub parent: Option<usize>,
    pub entry: Entry<'a>,
    pub languages: Vec<Language>,
    /// Its folders and files.
    pub entries: Vec<Entry<'a>>,
    pub key_symbols: Vec<KeySymbol>,
    pub diagram: Diagram<'a>,
    pub uses: Weighted<Neighbour<'a>>,
    pub used_by: Weighted<Neighbour<'a>>,
    pub stack: Vec<Stack>,
    pub entry_points: Vec<EntryPoint>,
    /// Those that no page below has.
    pub routes: Vec<RouteRow<'a>>,
    pub ownership: Ownership,
    pub hotspots: Vec<Hotspot>,
    pub decisions: Vec<Decision>,
    pub documents: Vec<Document<'a>>,
    /// Of the files that no page below has. Those that use them most come first.
    pub tests: Vec<FileId>,
}

/// A folder or a file, as a list shows it.
pub struct Entry<'a> {
    pub part: Part<'a>,
    pub article: Option<usize>,
    pub lines: u64,
    pub purpose: Option<Quotation>,
    /// The definition whose documentation the purpose is, if it is not the part's own.
    pub spokesman: Option<SymbolId>,
    /// The main definitions of the files directly in it.
    pub names: Vec<SymbolId>,
    pub first_summary: String,
    /// Those in it, the largest first.
    pub folders: Vec<&'a str>,
}

/// The files that a wiki is about.
pub fn files(evidence: &Evidence) -> Result<Vec<FileId>> {
    Ok(tree::product(evidence, &*Dependencies::of(evidence)?))
}

pub fn survey<'a>(evidence: &'a Evidence<'a>, files: &'a [FileId]) -> Result<Wiki<'a>> {
    let surveyor = Surveyor {
        evidence,
        nodes: tree::grow(evidence, files),
        ties: Ties::new(evidence),
        ranker: Ranker::new(evidence, files),
        shelf: Shelf::new(evidence)?,
        manifests: manifests::all(evidence)?,
    };
    let articles = (0..surveyor.nodes.len()).map(|at| surveyor.article(at));
    Ok(Wiki {
        title: surveyor.title()?,
        articles: articles.collect::<Result<_>>()?,
        other_folders: overview::other_folders(evidence, &surveyor.nodes[0].place(evidence), files),
        decisions: surveyor.shelf.decisions,
    })
}

struct Surveyor<'a> {
    evidence: &'a Evidence<'a>,
    nodes: Vec<Node<'a>>,
    ties: Ties,
    ranker: Ranker<'a>,
    shelf: Shelf<'a>,
    manifests: Vec<Manifest>,
}

impl<'a> Surveyor<'a> {
    fn title(&self) -> Result<String> {
        let readme = summary::readme(self.evidence, "")?;
        let heading = readme.map(|(file, _)| reading::title(self.evidence, file));
        let at_root = self.manifests.iter().filter(|it| depth_of(self.evidence.path(it.file)) == 0);
        let mut titles = heading.into_iter().chain(at_root.map(|it| it.declared.name.clone()));
        Ok(titles.find(|title| !title.trim().is_empty()).unwrap_or_default())
    }

    fn article(&self, at: usize) -> Result<Article<'a>> {
        let evidence = self.evidence;
        let graph = &evidence.graph;
        let node = &self.nodes[at];
        let files = node.part.files;
        let place = node.place(evidence);
        let own = node.own_files();
        let routes = graph.routes.ids().map(|route| graph.routes.row(route)).filter(|route| {
            let file = graph.symbols.file.get(route.handler.unwrap_or(route.registered_in));
            own.binary_search(&file).is_ok() && !graph.symbols.test.get(route.registered_in)
        });
        let entries = node
            .children
            .iter()
            .map(|&(part, page)| self.entry(part, &overview::place_of(evidence, &part), page));
        let mut seen = FxHashSet::default();
        let routes =
            routes.filter(|it| seen.insert((it.method, it.path, it.registered_in, it.line)));
        let without_page = node.children.iter().filter(|(_, page)| page.is_none());
        let loose = tree::loose_files(&Vec::from_iter(without_page.map(|&(part, _)| part)));
        let languages = tally(files.iter().map(|&file| graph.files.language.get(file)));
        let [uses, used_by] = self.ties.around(&self.nodes, at);
        Ok(Article {
            parent: node.parent,
            entry: self.entry(node.part, &place, Some(at))?,
            languages: languages.into_iter().map(|(language, _)| language).collect(),
            entries: entries.collect::<Result<_>>()?,
            key_symbols: self.ranker.key_symbols(files, &loose),
            diagram: self.ties.diagram(&self.nodes, at),
            uses,
            used_by,
            stack: overview::stack(evidence, &place, files, &self.manifests),
            entry_points: overview::find_entry_points(evidence, files, &self.manifests),
            routes: routes.collect(),
            ownership: Ownership::of(evidence, files.iter().copied()),
            hotspots: overview::hotspots(evidence, files)?,
            decisions: if at == 0 { Vec::new() } else { self.shelf.decisions_on(node)? },
            documents: self.shelf.documents_on(node),
            tests: self.ties.tests(evidence, &own),
            place,
        })
    }

    /// Its purpose is the first that there is of: its own words, its manifest's, those of the
    /// definition that speaks for it, and those of the manual's page of its name.
    fn entry(&self, part: Part<'a>, place: &Place, article: Option<usize>) -> Result<Entry<'a>> {
        let evidence = self.evidence;
        let is_root = article == Some(0);
        let readme = is_root.then(|| summary::readme(evidence, "")).transpose()?.flatten();
        let own = match readme.and_then(|(file, text)| Quotation::of_readme(file, &text)) {
            Some(quotation) => Some(quotation),
            None => summary::quote(evidence, place)?,
        };
        let own = own.or_else(|| overview::declared(evidence, place, &self.manifests));
        let inner = overview::children(evidence, part);
        let loose = tree::loose_files(&inner);
        let mut names = self.ranker.ranked(if inner.is_empty() { part.files } else { &loose });
        let is_silent = own.is_none() && !is_root;
        let spokesman = is_silent.then(|| self.ranker.spokesman(part, &names)).flatten();
        let purpose = match own.or_else(|| Quotation::of_symbol(evidence, spokesman?)) {
            None if !is_root => self.shelf.introduction(part)?,
            purpose => purpose,
        };
        names.truncate(MAX_NAMES);
        let mut folders = inner;
        folders.retain(|it| it.path.ends_with('/'));
        folders.sort_by_cached_key(|it| std::cmp::Reverse(overview::lines(evidence, it.files)));
        Ok(Entry {
            part,
            article,
            lines: overview::lines(evidence, part.files),
            purpose,
            spokesman,
            first_summary: names
                .first()
                .map(|&it| summary::of_symbol(evidence, it))
                .unwrap_or_default(),
            names,
            folders: folders.iter().map(|it| it.path).collect(),
        })
    }
}
