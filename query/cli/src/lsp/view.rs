//! What one request sees: the repositories of a workspace, and their files as the editor has them.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use almanac_engine::session::Context;
use almanac_engine::walk::{self, Direction};
use almanac_format::graph::{Confidence, FileId, Graph};
use almanac_insight::network::{Network, Node, RepoId};
use anyhow::Result;
use gen_lsp_types::{Location, Position, Range};
use rustc_hash::FxHashMap;

use super::document::{Document, Word};
use super::editor::Editor;
use super::spots::{Meaning, Spots, keep_best};
use super::text::Text;

type Documents<'a> = FxHashMap<(RepoId, FileId), Option<Rc<Document<'a>>>>;

pub(super) struct View<'a> {
    pub network: Network<'a>,
    pub editor: &'a Editor,
    documents: RefCell<Documents<'a>>,
    /// For the user, who has no other way to learn what an answer lacks.
    pub remarks: RefCell<Vec<String>>,
}

/// The file that a request is about.
#[derive(Clone, Copy)]
pub(super) struct Here {
    pub repo: RepoId,
    pub file: FileId,
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    pub node: Node,
    pub is_guess: bool,
}

impl<'a> View<'a> {
    pub(super) fn new(context: &'a Context, editor: &'a Editor) -> Result<Self> {
        let network = Network::of(context.members()?)?;
        Ok(Self { network, editor, documents: RefCell::default(), remarks: RefCell::default() })
    }

    pub(super) fn context(&self, repo: RepoId) -> &'a Context {
        self.network.repo(repo).member.context
    }

    pub(super) fn graph(&self, repo: RepoId) -> &Graph<'a> {
        self.network.graph(repo)
    }

    /// `None` for a file that is not indexed.
    pub(super) fn find(&self, root: &Path, path: &Path) -> Option<Here> {
        let repo = self.network.ids().find(|&repo| self.context(repo).root() == root)?;
        let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
        let file = self.graph(repo).file(&parts.collect::<Option<Vec<_>>>()?.join("/"))?;
        self.graph(repo).file_symbol(file).map(|_| Here { repo, file })
    }

    /// `None` for a file that is gone.
    pub(super) fn document(&self, repo: RepoId, file: FileId) -> Result<Option<Rc<Document<'a>>>> {
        if let Some(known) = self.documents.borrow().get(&(repo, file)) {
            return Ok(known.clone());
        }
        let context = self.context(repo);
        let graph = *self.graph(repo);
        let path = context.root().join(graph.files.path.get(file));
        let present = match self.editor.text(&path) {
            Some(text) => Some(text),
            None => context.comparison()?.on_disk(file).map(|text| Rc::new(Text::new(text))),
        };
        let mut document = None;
        if let Some((present, uri)) = present.zip(self.editor.uri(&path)) {
            let spots = Spots::new(graph, file, Text::new(context.source(file)?));
            document = Some(Rc::new(Document::new(uri, spots, present, self.editor.encoding)));
        }
        self.documents.borrow_mut().insert((repo, file), document.clone());
        Ok(document)
    }

    pub(super) fn document_of(&self, node: Node) -> Result<Option<Rc<Document<'a>>>> {
        self.document(node.repo, self.graph(node.repo).symbols.file.get(node.symbol))
    }

    /// A definition's name, and all of it. `None` if it was edited away.
    pub(super) fn extent(&self, node: Node) -> Result<Option<(Location, Range)>> {
        Ok(self.document_of(node)?.and_then(|document| {
            let [name, whole] = document.extent(self.graph(node.repo), node.symbol)?;
            Some((document.location(name), whole))
        }))
    }

    /// The name at a position, and what it stands for.
    pub(super) fn at(&self, here: Here, position: Position) -> Result<(Range, Vec<Target>)> {
        let word = self.document(here.repo, here.file)?.and_then(|it| it.word_at(position));
        Ok(word.map(|word| (word.range, self.targets(here.repo, &word))).unwrap_or_default())
    }

    pub(super) fn targets(&self, repo: RepoId, word: &Word) -> Vec<Target> {
        let mut meanings = word.meanings.clone();
        // A name that both defines and uses, as an embedded type's does, leads on to the other.
        keep_best(&mut meanings, |&meaning| {
            matches!(meaning, Meaning::Uses(_)) && !self.meant_by(repo, meaning).is_empty()
        });
        let mut targets: Vec<_> = meanings.iter().flat_map(|&it| self.meant_by(repo, it)).collect();
        // A construction names the class, though it also runs the constructor.
        keep_best(&mut targets, |Target { node, is_guess }| {
            (!is_guess, !walk::is_constructor(self.graph(node.repo), node.symbol))
        });
        targets.iter_mut().for_each(|target| target.is_guess |= word.is_new);
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    fn meant_by(&self, repo: RepoId, meaning: Meaning) -> Vec<Target> {
        let own = |symbol, is_guess| vec![Target { node: Node { repo, symbol }, is_guess }];
        let edge = match meaning {
            Meaning::Defines(symbol) => return own(symbol, false),
            Meaning::Uses(edge) => edge,
        };
        let row = self.graph(repo).edges.row(edge);
        if let Some(symbol) = row.to {
            return own(symbol, row.confidence != Confidence::Resolved);
        }
        let leaving = self.network.crossings(Node { repo, symbol: row.from }, Direction::Callees);
        let leaving = leaving.filter(|crossing| crossing.edge == edge);
        leaving.map(|crossing| Target { node: crossing.to, is_guess: crossing.is_guess }).collect()
    }
}
