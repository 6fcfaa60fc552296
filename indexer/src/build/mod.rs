//! One build, from a request to an artifact.
//!
//! An incremental build is a full one with a warm cache: a base only spares parsing, and all else is done again.

mod assemble;
mod bases;
mod destination;
mod files;
mod layers;
mod shard;
mod summary;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use almanac_format::manifest::Manifest;
use anyhow::{Context, Result, bail, ensure};
use bases::Bases;
use destination::Destination;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use layers::Recipe;
use shard::Shard;
pub use summary::Summary;

use crate::git::{Commit, Git};
use crate::select::Selection;

/// Changes by itself when the code between a file's bytes and its facts does: see `build.rs`.
const EXTRACTOR: &str = env!("EXTRACTOR_FINGERPRINT");
/// Extractors recurse as deep as their nesting limit. Stack that is never touched costs no memory.
const STACK_BYTES: usize = 64 << 20;
/// Each thread keeps a parser and its arenas, and no machine gains from more than this.
const MAX_JOBS: usize = 256;

#[derive(clap::Args, Default)]
pub struct Request {
    /// The folder to index
    #[arg(default_value = ".")]
    pub repo: PathBuf,
    /// Write the artifact here, and nothing under REPO [default: REPO/.almanac/index.alm]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Index this commit from git's objects instead of the working tree
    #[arg(long)]
    pub rev: Option<String>,
    #[command(flatten)]
    pub tuning: Tuning,
    /// Reuse the work in this artifact or shard; may be repeated
    #[arg(long, value_name = "FILE")]
    pub base: Vec<PathBuf>,
    /// Do not reuse the artifact that is being replaced
    #[arg(long)]
    pub clean: bool,
    /// Parse only the Kth of N slices of the files, for a later build's --base
    #[arg(long, value_name = "K/N", requires = "out")]
    pub shard: Option<Shard>,
    /// Build with the artifact's own options, and only if its commit or files have changed
    #[arg(long, conflicts_with_all = ["clean", "base", "shard", "model", "history"])]
    pub refresh: bool,
}

#[derive(clap::Args, Clone, Default)]
pub struct Tuning {
    /// The embedding model, by hub name or folder [default: the base's, else Xenova/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR|none")]
    pub model: Option<String>,
    /// How many commits of history to read [default: 10000]
    #[arg(long, value_name = "N")]
    pub history: Option<usize>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

pub fn run(request: &Request) -> Result<Summary> {
    let jobs = request.tuning.jobs.map_or(0, |jobs| jobs.get().min(MAX_JOBS));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES).build();
    threads.context("cannot start threads; ask for fewer with --jobs")?.install(|| build(request))
}

/// The absolute form of the folder that a user named.
pub fn root_of(repo: &Path) -> Result<PathBuf> {
    let root = repo.canonicalize().with_context(|| format!("cannot open the folder {}", repo.display()))?;
    ensure!(root.is_dir(), "{} is not a folder; name the folder to index", repo.display());
    Ok(root)
}

fn build(request: &Request) -> Result<Summary> {
    let started = Instant::now();
    let mut warnings = Vec::new();
    let root = root_of(&request.repo)?;
    let git = Git::around(&root).unwrap_or_else(|error| {
        warnings.push(format!("git cannot read this repository, so it counts as a plain folder: {error:#}"));
        None
    });
    let git = git.as_ref();
    let commit = commit_to_index(request, git, &warnings)?;
    let destination = Destination::prepare(request.out.as_deref(), &root, git)?;
    let (selection, bases) = rayon::join(
        || select(request, &root, git, commit.as_ref(), &destination),
        || Bases::open(request, destination.path(), git, &mut warnings),
    );
    let (Selection { settings, tree }, bases) = (selection?, bases?);
    warnings.extend(settings.warnings);

    let recipe = Recipe::choose(request, &settings.index, bases.primary());
    let find_layers = || recipe.layers(&root, commit.as_ref(), &*tree, bases.primary());
    let progress = progress_bar();
    // A shard needs no layers, and a refresh does not know yet whether it will.
    let (layers, files) = rayon::join(
        || (request.shard.is_none() && !request.refresh).then(find_layers),
        || files::read_all(&*tree, request.shard, &bases, &progress),
    );
    let files = files?;
    let manifest =
        Manifest { dirty: tree.is_dirty(), options: recipe.options, ..identity(request, git, commit.as_ref()) };

    let mut summary = Summary::of_files(destination.path(), &files, warnings);
    if let Some(current) = bases.replaced().filter(|old| request.refresh && bases::is_current(old, &manifest, &files)) {
        (summary.manifest, summary.bytes) = (current.manifest().clone(), current.container().size());
    } else {
        let layers = layers.or_else(|| request.refresh.then(find_layers));
        progress.set_message("Linking");
        let written = assemble::write(destination.path(), manifest, files, layers);
        (summary.manifest, summary.bytes) = written.with_context(|| destination.failure())?;
        summary.written = true;
    }
    summary.seconds = started.elapsed().as_secs_f64();
    Ok(summary)
}

/// The part of the manifest that is known before any file is read.
fn identity(request: &Request, git: Option<&Git>, commit: Option<&Commit>) -> Manifest {
    Manifest {
        indexer: env!("CARGO_PKG_VERSION").to_owned(),
        extractor: EXTRACTOR.to_owned(),
        commit: commit.map(|commit| commit.id.clone()),
        commit_time: commit.map(|commit| commit.time),
        prefix: git.map(|git| git.location.prefix.clone()).unwrap_or_default(),
        shard: request.shard.map(|shard| shard.to_string()),
        ..Manifest::default()
    }
}

fn commit_to_index(request: &Request, git: Option<&Git>, warnings: &[String]) -> Result<Option<Commit>> {
    let repo = request.repo.display();
    match (&request.rev, git) {
        (Some(rev), Some(git)) => git
            .commit(rev)
            .map(Some)
            .with_context(|| format!("{repo} has no commit `{rev}`; check the name, or fetch it")),
        (Some(_), None) => match warnings.first() {
            Some(unreadable) => bail!("--rev needs git: {unreadable}"),
            None => bail!("{repo} is not in a git repository; leave out --rev to index its files"),
        },
        (None, Some(git)) if git.location.is_bare => {
            bail!("{repo} has no working tree; name a commit, as in --rev HEAD")
        }
        (None, git) => Ok(git.and_then(|git| git.commit("HEAD"))),
    }
}

fn select<'a>(
    request: &Request,
    root: &Path,
    git: Option<&'a Git>,
    commit: Option<&Commit>,
    destination: &Destination,
) -> Result<Selection<'a>> {
    if let (Some(_), Some(git), Some(commit)) = (&request.rev, git, commit) {
        return Selection::of_commit(git, commit);
    }
    // Output that is redirected into the tree would make it dirty, and keep a watcher building for ever.
    let named = request.base.iter().map(PathBuf::as_path).chain(["/dev/stdout", "/dev/stderr"].map(Path::new));
    let mut own_files: Vec<_> = named.filter_map(|file| file.canonicalize().ok()).collect();
    own_files.push(destination.path().to_owned());
    Selection::of_working_tree(root, git, commit, &own_files)
}

/// Draws only on a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:8} [{bar:30}] {human_pos}/{human_len} files");
    let style = style.expect("the template is well formed").progress_chars("=> ");
    ProgressBar::no_length().with_style(style).with_message("Parsing").with_finish(ProgressFinish::AndClear)
}
