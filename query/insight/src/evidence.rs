//! The graph and the history of one artifact, with the questions that every insight asks of them.

use almanac_engine::session::Context;
use almanac_engine::target::{Place, Target};
use almanac_engine::walk::{self};
use almanac_format::graph::{FileId, Graph, Role, SymbolId};
use almanac_format::history::{ChangeKind, History};
use almanac_memory::{self as memory, Note};
use anyhow::Result;

use crate::step::Step;

/// In an answer that is not about memories.
const MAX_MEMORIES: usize = 3;
const MAX_PIECES_OF_ID: usize = 6;

pub struct Evidence<'a> {
    pub context: &'a Context,
    pub graph: Graph<'a>,
    pub history: Option<History<'a>>,
    /// The indexed commit's time, so that an answer does not change with the clock.
    pub now: i64,
}

impl<'a> Evidence<'a> {
    /// For an answer that rests on history: it will say if that is missing or partial.
    pub fn open(context: &'a Context) -> Result<Self> {
        let layer = &context.artifact()?.manifest().history;
        if !layer.present {
            context.warn(format!("No history, so this comes from the code alone: {}.", layer.note));
        } else if !layer.note.is_empty() {
            context.warn_first(format!("Commits may be missing: {}.", layer.note));
        }
        Self::open_quietly(context)
    }

    pub fn open_quietly(context: &'a Context) -> Result<Self> {
        let artifact = context.artifact()?;
        let now = artifact.manifest().commit_time.unwrap_or_default();
        Ok(Self {
            context,
            graph: artifact.graph()?,
            history: History::open(artifact.container())?,
            now,
        })
    }

    /// Whether the repository has older commits than the stored ones.
    pub fn is_cut(&self) -> bool {
        self.history.is_some_and(|history| history.window().cut)
    }

    /// The time of the oldest stored commit, if there are older ones.
    pub fn horizon(&self) -> Option<i64> {
        let oldest = self.history.filter(|_| self.is_cut())?.commits.time.iter().next_back();
        oldest.map(i64::from)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.graph.files.path.get(file)
    }

    pub fn paths(&self, files: impl IntoIterator<Item = FileId>) -> Vec<String> {
        files.into_iter().map(|file| self.path(file).to_owned()).collect()
    }

    pub fn role(&self, file: FileId) -> Role {
        self.graph.files.role.get(file)
    }

    pub fn is_indexed(&self, file: FileId) -> bool {
        self.graph.files.skipped.get(file).is_empty()
    }

    pub fn is_code(&self, file: FileId) -> bool {
        self.graph.files.language.get(file).is_code() && self.is_indexed(file)
    }

    /// Whether a file is the product's own source: no test, example, script or generated code.
    pub fn is_product(&self, file: FileId) -> bool {
        self.role(file) == Role::Implementation && self.is_code(file)
    }

    /// The product's files in a place; or all of its code, if the place is a test folder, say.
    pub fn main_files(&self, place: &Place) -> Vec<FileId> {
        let mut files: Vec<_> = place.files().filter(|&file| self.is_code(file)).collect();
        self.prefer_product(&mut files);
        files
    }

    /// Keeps only the product's files, if there are any among these.
    pub(crate) fn prefer_product(&self, files: &mut Vec<FileId>) {
        if files.iter().any(|&file| self.is_product(file)) {
            files.retain(|&file| self.is_product(file));
        }
    }

    /// The names of a list, trimmed; the root's if there are none. Lists are split at commas, and an
    /// id that holds one, as a test's title may, is put together again.
    pub fn names(&self, pieces: &[String]) -> Result<Vec<String>> {
        let targets = self.context.targets()?;
        let is_id = |id: &String| {
            id.contains("::")
                && targets.matches(id).iter().any(|&it| self.graph.public_id(it) == *id)
        };
        let pieces: Vec<_> = pieces.iter().map(|piece| piece.trim()).collect();
        let mut names = Vec::from_iter(pieces.is_empty().then(|| ".".to_owned()));
        let mut rest = &pieces[..];
        while let Some(&first) = rest.first() {
            let counts = 2..=rest.len().min(MAX_PIECES_OF_ID);
            let mut joined =
                counts.flat_map(|count| [", ", ","].map(|it| (rest[..count].join(it), count)));
            let (name, count) = joined.find(|(id, _)| is_id(id)).unwrap_or((first.to_owned(), 1));
            names.push(name);
            rest = &rest[count..];
        }
        Ok(names)
    }

    /// What these arguments name; the root if there are none.
    pub fn targets(&self, names: &[String]) -> Result<Vec<Target>> {
        let targets = self.context.targets()?;
        let mut found = Vec::new();
        for name in self.names(names)? {
            let target = targets.any(&name)?;
            if !found.contains(&target) {
                found.push(target);
            }
        }
        Ok(found)
    }

    /// The file that holds a symbol, or the place itself.
    pub fn place_of(&self, target: &Target) -> Place {
        match target {
            Target::Symbol(symbol) => Place::File(self.graph.symbols.file.get(*symbol)),
            Target::Place(place) => place.clone(),
        }
    }

    /// The symbols to which a memory about these targets would be anchored.
    pub fn anchors(&self, targets: &[Target]) -> Vec<SymbolId> {
        let of_target = |target: &Target| match target {
            Target::Symbol(symbol) => vec![*symbol],
            Target::Place(place) => {
                place.files().filter_map(|file| self.graph.file_symbol(file)).collect()
            }
        };
        targets.iter().flat_map(of_target).collect()
    }

    pub fn memories(&self, target: &Target) -> Vec<Note> {
        memory::concerning(self.context, &self.anchors(std::slice::from_ref(target)), MAX_MEMORIES)
    }

    pub fn name_of(&self, target: &Target) -> String {
        match target {
            Target::Symbol(symbol) => self.graph.public_id(*symbol),
            Target::Place(place) => place.path(&self.graph).to_owned(),
        }
    }

    /// The other symbols that are proven to call or use this one, each with its first such line.
    pub fn callers(&self, symbol: SymbolId) -> Vec<(SymbolId, u32)> {
        let links = walk::users(&self.graph, symbol).into_iter();
        let calls = links.filter(|link| !link.is_guess && link.symbol != symbol);
        let mut callers: Vec<_> =
            calls.map(|link| (link.symbol, self.graph.edges.line.get(link.edge))).collect();
        callers.sort_unstable();
        callers.dedup_by_key(|(caller, _)| *caller);
        callers
    }

    pub fn is_test(&self, symbol: SymbolId) -> bool {
        self.graph.symbols.test.get(symbol)
            || self.role(self.graph.symbols.file.get(symbol)) == Role::Test
    }

    /// The history of a file, newest first.
    pub fn steps(&self, file: FileId) -> impl DoubleEndedIterator<Item = Step<'_>> {
        almanac_engine::leash::check();
        self.history.iter().flat_map(move |history| {
            history.touches(file).map(move |touch| Step { history, touch })
        })
    }

    /// The history of several files, newest first, with one step for each commit.
    pub(crate) fn joint_steps(&self, files: impl IntoIterator<Item = FileId>) -> Vec<Step<'_>> {
        let mut steps: Vec<_> = files.into_iter().flat_map(|file| self.steps(file)).collect();
        steps.sort_by_key(|step| (step.commit(), step.kind() == ChangeKind::Moved));
        steps.dedup_by_key(|step| step.commit());
        steps
    }
}
