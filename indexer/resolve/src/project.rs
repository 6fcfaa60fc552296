//! The repository's files and their facts, by path and by id.

use std::ops::Range;

use almanac_format::graph::{FileId, FileRow, Language, Role, SymbolId};
use almanac_format::paths::folder_of;
use almanac_format::table::Id;
use rustc_hash::FxHashMap;

use crate::facts::{Decl, DeclId, Expr, ExprId, FileFacts, Key, List, Symbol, SymbolIndex};
use crate::numbering::Numbering;
use crate::reads::Read;
use crate::revisions::Revisions;

/// Files that follow each other in the order of paths, by their positions.
pub type Stretch = Range<usize>;

/// One file of the repository.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// An empty `problem` is filled in from the facts.
    pub row: FileRow<'a>,
    /// `None` for a file that was skipped.
    pub facts: Option<&'a FileFacts>,
}

/// A declaration of any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclRef {
    pub file: FileId,
    pub decl: DeclId,
}

/// An expression of any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExprRef {
    pub file: FileId,
    pub expr: ExprId,
}

/// A call or a decorator, with its place.
#[derive(Clone, Copy)]
pub struct Invocation {
    pub call: ExprRef,
    pub from: SymbolId,
    pub line: u32,
    /// What it decorates.
    pub subject: Option<DeclRef>,
}

impl DeclRef {
    /// An expression of the same file.
    pub(super) fn at(self, expr: ExprId) -> ExprRef {
        ExprRef { file: self.file, expr }
    }

    pub(super) fn sibling(self, decl: DeclId) -> Self {
        Self { decl, ..self }
    }
}

impl ExprRef {
    pub fn at(self, expr: ExprId) -> Self {
        Self { expr, ..self }
    }

    pub fn decl(self, decl: DeclId) -> DeclRef {
        DeclRef { file: self.file, decl }
    }
}

pub struct Project<'a> {
    pub(super) files: &'a [Input<'a>],
    by_path: FxHashMap<&'a str, FileId>,
    pub(super) numbering: Numbering,
    /// With these, each look at a file's facts is a [`Read`].
    pub(super) revisions: Option<&'a Revisions>,
}

impl<'a> Project<'a> {
    /// `files` are sorted by path.
    pub fn new(files: &'a [Input<'a>]) -> Self {
        Self::numbered(files, Numbering::dense(files.iter().map(|file| file.facts)), None)
    }

    /// One whose files a [`Memory`](crate::Memory) edits. They are sorted by path.
    pub fn editable(files: &'a [Input<'a>], revisions: &'a Revisions) -> Self {
        let numbering = Numbering::with_room(files.iter().map(|file| file.facts));
        Self::numbered(files, numbering, Some(revisions))
    }

    fn numbered(
        files: &'a [Input<'a>],
        numbering: Numbering,
        revisions: Option<&'a Revisions>,
    ) -> Self {
        let mut by_path = FxHashMap::with_capacity_and_hasher(files.len(), Default::default());
        let indexed = files.iter().enumerate().filter(|(_, file)| file.facts.is_some());
        by_path.extend(indexed.map(|(index, file)| (file.row.path, FileId::at(index))));
        Self { files, by_path, numbering, revisions }
    }

    fn indexed_files(&self) -> impl Iterator<Item = FileId> {
        (0..self.files.len()).map(FileId::at).filter(|&file| self.is_indexed(file))
    }

    pub fn indexed(&self) -> impl Iterator<Item = (FileId, &'a FileFacts)> {
        self.indexed_files().map(|file| (file, self.facts(file)))
    }

    pub fn written_in(&self, languages: &'static [Language]) -> impl Iterator<Item = FileId> {
        self.indexed_files().filter(|&file| languages.contains(&self.language(file)))
    }

    /// The indexed file at a path.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    /// The paths of all files below a folder.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.files[self.stretch_below(folder)].iter().map(|file| file.row.path)
    }

    pub fn stretch_below(&self, folder: &str) -> Stretch {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let first = self.files.partition_point(|file| file.row.path < prefix.as_str());
        first..first + self.files[first..].partition_point(|it| it.row.path.starts_with(&prefix))
    }

    pub fn existing_folder(&self, folder: &str) -> Option<&'a str> {
        self.below(folder).next().map(|path| &path[..folder.len()])
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.files[file.index()].row.path
    }

    pub fn folder(&self, file: FileId) -> &'a str {
        folder_of(self.path(file))
    }

    pub fn language(&self, file: FileId) -> Language {
        self.files[file.index()].row.language
    }

    /// The language of the names in a template.
    pub(crate) fn embedded(&self, file: FileId) -> Option<Language> {
        if self.language(file) != Language::Text || !self.is_indexed(file) {
            return None;
        }
        Language::from_name(self.facts(file).settings(Key::Embeds).next()?.0)
    }

    pub fn role(&self, file: FileId) -> Role {
        self.files[file.index()].row.role
    }

    pub(super) fn is_indexed(&self, file: FileId) -> bool {
        self.files[file.index()].facts.is_some()
    }

    /// # Panics
    /// If the file was skipped. Nothing here hands out the id of such a file.
    #[inline]
    pub fn facts(&self, file: FileId) -> &'a FileFacts {
        if let Some(revisions) = self.revisions {
            Read::File(file).note();
            if let Some(facts) = revisions.newest(file) {
                return facts;
            }
        }
        self.files[file.index()].facts.expect("only indexed files are referred to")
    }

    pub(super) fn decl(&self, at: DeclRef) -> &'a Decl {
        self.facts(at.file).decl(at.decl)
    }

    pub(super) fn expr(&self, at: ExprRef) -> Expr {
        self.facts(at.file).expr(at.expr)
    }

    pub(super) fn list(
        &self,
        file: FileId,
        list: List,
    ) -> impl ExactSizeIterator<Item = ExprRef> + Clone + use<'a> {
        self.facts(file).list(list).iter().map(move |&expr| ExprRef { file, expr })
    }

    pub(super) fn name(&self, of: DeclRef) -> &'a str {
        self.facts(of.file).text(self.decl(of).name)
    }

    pub(super) fn owner(&self, of: DeclRef) -> Option<DeclRef> {
        self.decl(of).owner.map(|owner| of.sibling(owner))
    }

    pub(super) fn members(&self, of: DeclRef) -> impl Iterator<Item = DeclRef> + use<'a> {
        self.facts(of.file).members(of.decl).iter().map(move |&member| of.sibling(member))
    }

    pub(super) fn members_named(
        &self,
        of: DeclRef,
        name: &str,
    ) -> impl DoubleEndedIterator<Item = DeclRef> + ExactSizeIterator + Clone + use<'a> {
        self.facts(of.file)
            .members_named(of.decl, name)
            .iter()
            .map(move |&member| of.sibling(member))
    }

    pub(super) fn symbol_id(&self, file: FileId, symbol: SymbolIndex) -> SymbolId {
        self.numbering.symbol(file, symbol)
    }

    pub(super) fn symbol_of(&self, decl: DeclRef) -> Option<SymbolId> {
        self.decl(decl).symbol.map(|symbol| self.symbol_id(decl.file, symbol))
    }

    /// The definition or the part that stands for a declaration.
    pub(super) fn target_of(&self, decl: DeclRef) -> Option<SymbolId> {
        self.symbol_of(decl).or_else(|| self.part_of(decl))
    }

    pub(super) fn part_of(&self, decl: DeclRef) -> Option<SymbolId> {
        self.decl(decl).part.map(|part| self.numbering.part(decl.file, part))
    }

    pub(super) fn is_part(&self, symbol: SymbolId) -> bool {
        self.numbering.is_part(symbol)
    }

    pub(super) fn file_of(&self, symbol: SymbolId) -> FileId {
        self.numbering.file_of(symbol)
    }

    pub(super) fn symbol(&self, id: SymbolId) -> &'a Symbol {
        let (file, position) = self.numbering.locate(id);
        let facts = self.facts(file);
        &(if self.is_part(id) { &facts.parts } else { &facts.symbols })[position]
    }

    pub(super) fn name_of(&self, id: SymbolId) -> &'a str {
        self.facts(self.file_of(id)).text(self.symbol(id).name)
    }

    pub(super) fn is_test(&self, symbol: SymbolId) -> bool {
        self.symbol(symbol).test || self.files[self.file_of(symbol).index()].row.role == Role::Test
    }
}
