//! What one call may ask for, and the notes that it leaves for its answer's `meta`.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use almanac_format::Artifact;
use almanac_format::graph::{FileId, Graph, Language, Level};
use almanac_host::progress;
use almanac_host::settings::Settings;
use anyhow::{Result, anyhow};

use super::checkout::{Comparison, Confirmed};
use super::index::Index;
use super::{Audience, Drift, Git, Kept, Question, Session};
use crate::leash::without_panic;
use crate::parallel::side_by_side;
use crate::session::workspace::{Members, Scope};
use crate::target::Targets;

pub struct Context {
    scope: Scope,
    index: OnceLock<Result<Arc<Index>, String>>,
    members: OnceLock<Members>,
    question: Option<Question>,
    audience: Audience,
    /// Those of the warnings that go on top.
    leading: Mutex<Vec<String>>,
    confirmed: Confirmed,
    edited: OnceLock<Vec<String>>,
    warnings: Mutex<Vec<String>>,
    truncated: AtomicBool,
    /// Whether a watcher has vouched that the artifact holds every edit before the call.
    is_caught_up: AtomicBool,
}

impl Context {
    pub fn new(session: &Arc<Session>) -> Self {
        Self::within(Scope::home(session))
    }

    pub fn within(scope: Scope) -> Self {
        Self {
            scope,
            index: OnceLock::new(),
            members: OnceLock::new(),
            question: None,
            audience: Audience::Owner,
            leading: Mutex::default(),
            confirmed: Confirmed::default(),
            edited: OnceLock::new(),
            warnings: Mutex::default(),
            truncated: AtomicBool::new(false),
            is_caught_up: AtomicBool::new(false),
        }
    }

    /// For a call whose answer names its blind spots.
    pub fn asking(self, question: Option<Question>) -> Self {
        Self { question, ..self }
    }

    /// For a call in one repository whose answer, with the memories in it, goes to others.
    pub fn shown_to(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    pub fn audience(&self) -> Audience {
        self.audience
    }

    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref()
    }

    /// The contexts whose artifacts the call has read, with their aliases in a workspace.
    pub(super) fn consulted(&self) -> Vec<(Option<&str>, &Self)> {
        let all =
            match self.members.get() {
                Some(members) => Vec::from_iter(members.answering().map(|member| {
                    (Some(member.alias).filter(|_| !members.is_lone()), member.context)
                })),
                None => vec![(None, self)],
            };
        all.into_iter().filter(|(_, context)| matches!(context.index.get(), Some(Ok(_)))).collect()
    }

    /// Those of the warnings that go on top: who was left out, and what [`Self::warn_first`] said.
    pub fn leading_warnings(&self) -> Vec<String> {
        let mut warnings = self.members.get().map(Members::problems).unwrap_or_default();
        warnings.append(&mut self.leading.lock().unwrap_or_else(PoisonError::into_inner));
        for member in self.members.get().into_iter().flat_map(Members::answering) {
            warnings.extend(member.context.leading_warnings());
        }
        warnings
    }

    /// Whether the call is about every repository of the workspace.
    pub fn is_about_all(&self) -> bool {
        self.scope.is_all
    }

    /// Every repository of the workspace, each with a context of its own. Whoever asks for them
    /// reads only through those.
    pub fn members(&self) -> Result<&Members> {
        if let Some(members) = self.members.get() {
            return Ok(members);
        }
        let members = Members::new(&self.scope)?;
        Ok(self.members.get_or_init(|| members))
    }

    /// The context that a part of the answer came from: that of the member with this alias, or else
    /// the call's own.
    pub fn behind(&self, alias: Option<&str>) -> Option<&Self> {
        match self.members.get() {
            Some(members) => members.answered(alias).map(|member| member.context),
            None => alias.is_none().then_some(self),
        }
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn session(&self) -> &Session {
        &self.scope.session
    }

    pub fn root(&self) -> &Path {
        self.session().root()
    }

    /// The same artifact throughout the call. The error says where it was looked for and what to
    /// run; a tool that can do without one ignores it.
    pub fn artifact(&self) -> Result<&Artifact> {
        Ok(&self.index()?.artifact)
    }

    /// Takes some microseconds, so call it once and pass the graph down.
    pub fn graph(&self) -> Result<Graph<'_>> {
        Ok(self.artifact()?.graph()?)
    }

    /// The graph, with the way from a user's argument to a symbol, a file or a folder.
    pub fn targets(&self) -> Result<Targets<'_>> {
        Ok(Targets { graph: self.graph()?, root: self.root() })
    }

    /// A file's text as it was indexed.
    pub fn source(&self, file: FileId) -> Result<String> {
        Ok(self.artifact()?.sources()?.text(file)?)
    }

    /// Values that last until the artifact is replaced.
    pub fn kept(&self) -> Result<&Kept> {
        Ok(&self.index()?.kept)
    }

    /// The settings' own warnings join the answer's.
    pub fn settings(&self) -> Result<&Settings> {
        let settings = self.session().settings()?;
        settings.warnings.iter().for_each(|warning| self.warn(warning));
        Ok(settings)
    }

    pub fn git(&self) -> Git<'_> {
        self.session().git()
    }

    /// Adds a sentence to `meta.warnings`, which text shows under the answer.
    pub fn warn(&self, warning: impl Into<String>) {
        let warning = warning.into();
        let mut warnings = self.held_warnings();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// As [`Self::warn`], for what the answer lacks or has out of date. Text shows it on top.
    pub fn warn_first(&self, warning: String) {
        self.warn(&warning);
        self.leading.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// Those so far and the line on blind spots, for an answer that counts them against a budget.
    pub fn warnings(&self) -> Vec<String> {
        let blind = self.blind_note(None).ok().flatten();
        blind.into_iter().chain(self.held_warnings().clone()).collect()
    }

    /// Keeps the first `limit` items; if there were more, says "Showing 20 of 75 `{what}`;
    /// `{remedy}`."
    pub fn cut<T>(&self, items: &mut Vec<T>, limit: usize, what: &str, remedy: &str) {
        if items.len() > limit {
            self.warn(format!("Showing {limit} of {} {what}; {remedy}.", items.len()));
            self.mark_truncated();
            items.truncate(limit);
        }
    }

    /// Sets `meta.truncated`, for an answer that says by itself what was left out.
    pub fn mark_truncated(&self) {
        self.set_truncated(true);
    }

    pub fn set_truncated(&self, is_truncated: bool) {
        self.truncated.store(is_truncated, Ordering::Relaxed);
    }

    /// Those of the paths that are indexed and differ on disk. Replies do this for every `path`
    /// field.
    pub fn stale<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Result<Vec<String>> {
        Ok(self.comparison()?.stale(paths))
    }

    /// How far the checkout has moved on from the index; `None` if there is no checkout. This runs
    /// git.
    pub fn drift(&self) -> Result<Option<Drift>> {
        Ok(self.comparison()?.drift())
    }

    /// The files that were edited, removed or made since the artifact was built, sorted.
    pub fn edited(&self) -> Result<&[String]> {
        let files = self.comparison()?;
        let is_caught_up = self.is_caught_up.load(Ordering::Relaxed);
        Ok(self.edited.get_or_init(|| if is_caught_up { Vec::new() } else { files.edited() }))
    }

    /// Runs work after which [`Self::edited`] will be asked for, with that look beside it.
    pub fn looking_for_edits<T>(&self, work: impl FnOnce() -> T) -> T {
        let is_due = self.question.is_some()
            && !self.is_about_all()
            && self.comparison().is_ok_and(|files| files.is_look_long())
            && !self.is_caught_up.load(Ordering::Relaxed);
        // If it fails, so will whoever asks next.
        side_by_side(work, is_due, || is_due && without_panic(|| self.edited()).is_ok()).0
    }

    pub fn warn_of_drift(&self) {
        if let Some(warning) = self.drift().ok().flatten().and_then(|drift| drift.warning()) {
            self.warn_first(warning);
        }
    }

    /// How much of a language the artifact has.
    pub fn level(&self, language: Language) -> Level {
        self.artifact().map_or(language.level(), |artifact| artifact.manifest().level(language))
    }

    /// For an answer that rests on these files' edges: says which of their languages have only
    /// guessed ones.
    pub fn warn_of_outline(&self, graph: &Graph, files: impl IntoIterator<Item = FileId>) {
        let languages = files.into_iter().map(|file| graph.files.language.get(file));
        let outlined = languages.filter(|&it| self.level(it) == Level::Outline).map(Language::name);
        let (exact, guessed): (Vec<_>, Vec<_>) = std::collections::BTreeSet::from_iter(outlined)
            .into_iter()
            .partition(|it| self.is_compiled(it));
        for (names, calls) in [(guessed, "guessed by name, and"), (exact, "a compiler's, but")] {
            if !names.is_empty() {
                self.warn(format!(
                    "At outline level ({}): calls are {calls} imports, routes and dead code are \
                     not analysed.",
                    names.join(", ")
                ));
            }
        }
    }

    /// As [`Self::warn_of_outline`], for an answer that rests only on calls and references.
    pub fn warn_of_guesses(&self, graph: &Graph, files: impl IntoIterator<Item = FileId>) {
        let is_guessed = |&file: &FileId| !self.is_compiled(graph.files.language.get(file).name());
        self.warn_of_outline(graph, files.into_iter().filter(is_guessed));
    }

    /// Whether SCIP indexes gave the edges of all files in a language.
    fn is_compiled(&self, language: &str) -> bool {
        let compiled = self.artifact().ok().and_then(|it| it.manifest().scip.as_ref());
        compiled.is_some_and(|compiled| compiled.languages.iter().any(|it| it == language))
    }

    /// For an answer that rests on uses other than calls. Returns whether the artifact has them all.
    pub fn expect_references(&self) -> Result<bool> {
        let has_them = self.artifact()?.manifest().references;
        if !has_them {
            self.warn_first(
                "This index is of an older release: it lacks fields, and most references other \
                 than calls. `almanac-index build` adds them."
                    .to_owned(),
            );
        }
        Ok(has_them)
    }

    /// As [`Self::warn_of_outline`], for an answer that rests on the whole repository's edges.
    pub fn warn_of_any_outline(&self) -> Result<()> {
        let graph = self.graph()?;
        let is_read = |&file: &FileId| {
            graph.files.language.get(file).is_code() && graph.files.skipped.get(file).is_empty()
        };
        self.warn_of_outline(&graph, graph.files.ids().filter(is_read));
        Ok(())
    }

    /// Runs work that reads the artifact. Damage reads as empty values, so it explains whatever
    /// else happened.
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut has_panicked = true;
        let result = without_panic(|| {
            let result = work();
            has_panicked = false;
            result
        });
        if has_panicked {
            self.look_for_damage();
        }
        self.intact()?;
        result
    }

    /// An artifact can have right checksums and still contradict itself, as a forged one may.
    fn look_for_damage(&self) {
        if let Some(members) = self.members.get() {
            members.answering().for_each(|member| member.context.look_for_damage());
        }
        if let Some(Ok(index)) = self.index.get() {
            let _ = index.artifact.verify();
        }
    }

    /// Fails if anything that was read from the artifact was damaged.
    pub fn intact(&self) -> Result<()> {
        if let Some(members) = self.members.get() {
            return members.intact();
        }
        let Some(Ok(index)) = self.index.get() else { return Ok(()) };
        index
            .artifact
            .container()
            .intact()
            .map_err(|error| anyhow!("{}: {error}", self.session().index_path().display()))
    }

    /// The warnings, and whether anything was cut.
    pub fn take_notes(&self) -> (Vec<String>, bool) {
        let (mut warnings, truncated) =
            self.members.get().map(Members::take_notes).unwrap_or_default();
        warnings.append(&mut self.held_warnings());
        (warnings, self.truncated.swap(false, Ordering::Relaxed) || truncated)
    }

    fn held_warnings(&self) -> MutexGuard<'_, Vec<String>> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn comparison(&self) -> Result<Comparison<'_>> {
        Comparison::new(self.session(), self.index()?, &self.confirmed)
    }

    /// Only a question needs to know of edits, and asking a watcher writes a file.
    fn is_vouched_for(&self) -> bool {
        let Session { options, watching, root, .. } = self.session();
        self.question.is_some()
            && options.index.is_none()
            && !options.read_only
            && watching.is_vouched_for(root)
    }

    fn index(&self) -> Result<&Index> {
        crate::leash::check();
        let index = self.index.get_or_init(|| {
            let session = self.session();
            let waited = session.options.watcher.map(|_| session.watching.catch_up(self.root()));
            let is_caught_up = waited.as_ref().map_or_else(|| self.is_vouched_for(), Result::is_ok);
            self.is_caught_up.store(is_caught_up, Ordering::Relaxed);
            let lag = waited.and_then(Result::err);
            let (index, warning) = session.slot.current(session).map_err(|why| {
                let coming =
                    progress::read(self.root()).filter(|_| session.options.index.is_none());
                match (coming, &lag) {
                    (Some(progress), _) => format!(
                        "the first index is being made ({progress}); ask again in a few seconds"
                    ),
                    (None, Some(lag)) => format!("{why}. {lag}"),
                    (None, None) => why,
                }
            })?;
            let borrowed = session.borrowed_index().map(|_| {
                format!(
                    "The worktree {} has no index yet, so this is from another checkout's. Run \
                     `almanac-index build` there.",
                    self.root().display()
                )
            });
            borrowed.into_iter().chain(lag).chain(warning).for_each(|it| self.warn_first(it));
            Ok(index)
        });
        index.as_deref().map_err(|why| anyhow!("{why}"))
    }
}
