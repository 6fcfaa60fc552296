//! One build, from a request to an artifact.
//!
//! An incremental build is a full one with a warm cache: a base spares the work whose inputs it
//! shares (a file's facts, a commit, a bucket of text), and all else is done again.

mod assemble;
mod bases;
mod destination;
mod files;
mod known;
mod layers;
mod live;
mod phase;
mod request;
mod roles;
mod shard;
mod summary;
mod threads;

use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use almanac_format::manifest::Manifest;
use almanac_format::{Artifact, overlay};
use almanac_host::progress::{self, Progress};
use anyhow::{Context, Result, bail, ensure};
use assemble::Written;
use bases::Bases;
use destination::Destination;
use files::File;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use known::Known;
use layers::Recipe;
pub(crate) use live::Live;
use phase::phase;
pub(crate) use request::{Request, Tuning};
pub(crate) use summary::Summary;
pub(crate) use threads::STACK_BYTES;

use crate::git::{Commit, Git};
use crate::select::{Selection, Skip};
use crate::{coverage, scip};

/// Changes by itself when the code between a file's bytes and its facts does: see `build.rs`.
pub(crate) const EXTRACTOR: &str = env!("EXTRACTOR_FINGERPRINT");

pub(crate) fn run(request: &Request) -> Result<Summary> {
    threads::start(&request.tuning)?.install(|| build(request))
}

/// The absolute form of the folder that a user named.
pub(crate) fn root_of(repo: &Path) -> Result<PathBuf> {
    let root = repo
        .canonicalize()
        .with_context(|| format!("cannot open the folder {}", repo.display()))?;
    ensure!(root.is_dir(), "{} is not a folder; name the folder to index", repo.display());
    Ok(root)
}

fn build(request: &Request) -> Result<Summary> {
    let started = Instant::now();
    let mut warnings = Vec::new();
    let job = Job::prepare(request, &mut warnings)?;
    let bar = &job.progress;
    let so_far = || Progress::Building { files: bar.position(), of: bar.length().unwrap_or(0) };
    let summary = match request.out {
        Some(_) => job.run(warnings),
        None => progress::while_first(&job.root, so_far, || job.run(warnings)),
    }?;
    Ok(Summary { seconds: started.elapsed().as_secs_f64(), ..summary })
}

/// What is indexed, and where the artifact goes.
struct Job<'a> {
    request: &'a Request,
    root: PathBuf,
    git: Option<Git>,
    commit: Option<Commit>,
    destination: Destination,
    progress: ProgressBar,
    /// When the reading of the working tree began; `None` for a commit.
    reading_time: Option<SystemTime>,
}

impl<'a> Job<'a> {
    fn prepare(request: &'a Request, warnings: &mut Vec<String>) -> Result<Self> {
        let reading_time = request.rev.is_none().then(SystemTime::now);
        let root = root_of(&request.repo)?;
        let git = match Git::around(&root) {
            Ok(git) => git,
            // Its settings are sound, and say what must stay out.
            Err(error) if format!("{error:#}").contains("dubious ownership") => {
                bail!(
                    "cannot tell what git ignores here; add the checkout to git's safe.directory: \
                     {error:#}"
                )
            }
            Err(error) => {
                warnings.push(format!(
                    "git cannot read this repository, so it counts as a plain folder: {error:#}"
                ));
                None
            }
        };
        let commit = commit_to_index(request, git.as_ref(), warnings)?;
        let destination = Destination::prepare(request.out.as_deref(), &root)?;
        Ok(Self { request, root, git, commit, destination, progress: progress_bar(), reading_time })
    }

    fn run(&self, mut warnings: Vec<String>) -> Result<Summary> {
        let (selection, bases) = rayon::join(
            || phase("select", || self.select()),
            || {
                phase("open bases", || {
                    Bases::open(
                        self.request,
                        self.destination.path(),
                        self.git.as_ref(),
                        &mut warnings,
                    )
                })
            },
        );
        let selection = selection?;
        let bases = bases?;
        let summary = self.index(selection, &bases, warnings)?;
        // One that stays beside a new artifact is ignored.
        let removed = overlay::remove_beside(self.destination.path());
        if !summary.written {
            removed.context("cannot remove the outdated overlay")?;
        }
        // The system frees a replaced artifact when it is closed. That takes as long as all else
        // that is left to do.
        rayon::spawn(move || drop(bases));
        Ok(summary)
    }

    fn select(&self) -> Result<Selection<'_>> {
        if let (Some(_), Some(git), Some(commit)) = (&self.request.rev, &self.git, &self.commit) {
            return Selection::of_commit(git, commit);
        }
        // Output that is redirected into the tree would make it dirty, and keep a watcher building
        // for ever.
        let named = self
            .request
            .base
            .iter()
            .map(PathBuf::as_path)
            .chain(["/dev/stdout", "/dev/stderr"].map(Path::new));
        let mut own_files: Vec<_> = named.filter_map(|file| file.canonicalize().ok()).collect();
        own_files.push(self.destination.path().to_owned());
        Selection::of_working_tree(&self.root, self.git.as_ref(), self.commit.as_ref(), &own_files)
    }

    fn index(
        &self,
        Selection { settings, tree }: Selection,
        bases: &Bases,
        mut warnings: Vec<String>,
    ) -> Result<Summary> {
        let Self { request, destination, progress, .. } = self;
        warnings.extend(settings.warnings);
        let recipe = Recipe::choose(request, &settings.index, bases.primary());
        let find_layers =
            || recipe.layers(&self.root, self.commit.as_ref(), &*tree, bases.primary());
        // A shard needs no layers, and a refresh does not know yet whether it will.
        let (layers, files) = rayon::join(
            || (request.shard.is_none() && !request.refresh).then(find_layers),
            || phase("parse", || files::read_all(&*tree, request.shard, bases, progress)),
        );
        let files = files?;
        let lacks_files = files.iter().any(|file| file.row.skip() == Some(Skip::NotCheckedOut));
        let dirty = tree.is_dirty() || lacks_files;
        let manifest = Manifest { dirty, options: recipe.options, ..self.identity() };
        // A pulled artifact has the files that a sparse, partial clone lacks.
        let is_better = |old: &Manifest| {
            lacks_files && !tree.is_dirty() && !old.dirty && old.commit == manifest.commit
        };
        let stays = |old: &&Artifact| {
            is_better(old.manifest())
                || !request.rewrite && bases::is_current(old, &manifest, &files)
        };

        let rows: Vec<_> = files.iter().map(|file| file.row).collect();
        let measured = bases.measured();
        let coverage = coverage::Source::choose(
            &request.coverage,
            &self.root,
            &rows,
            measured,
            &mut warnings,
        )?;

        let texts = files.iter().map(File::for_scip);
        let scip = scip::Source::choose(&request.scip, texts, bases.compiled(), &mut warnings)?;
        let mut summary = Summary::of_files(destination.path(), &files, warnings);
        summary.kept = request.keep.then(|| Known::all(tree.candidates(), &files));
        tracing::info!(parsed = summary.parsed, reused = summary.reused, "files");
        if let Some(current) = bases.replaced().filter(|_| request.refresh).filter(stays) {
            return Ok(Summary {
                manifest: current.manifest().clone(),
                bytes: current.container().size(),
                ..summary.with_unread(current.graph()?.files.unread())
            });
        }
        let layers = layers.or_else(|| request.refresh.then(find_layers));
        summary.warnings.extend(layers.iter().filter_map(|it| it.history.warning()));
        progress.set_message("Linking");
        let written = assemble::write(
            destination.path(),
            self.reading_time,
            manifest,
            files,
            layers,
            &coverage,
            &scip,
        );
        let Written { manifest, bytes, unread } = written.with_context(|| destination.failure())?;
        Ok(Summary { manifest, bytes, written: true, ..summary.with_unread(unread) })
    }

    /// The part of the manifest that is known before any file is read.
    fn identity(&self) -> Manifest {
        Manifest {
            indexer: env!("CARGO_PKG_VERSION").to_owned(),
            extractor: EXTRACTOR.to_owned(),
            references: true,
            commit: self.commit.as_ref().map(|commit| commit.id.clone()),
            commit_time: self.commit.as_ref().map(|commit| commit.time),
            prefix: self.git.as_ref().map(|git| git.location.prefix.clone()).unwrap_or_default(),
            shard: self.request.shard.map(|shard| shard.to_string()),
            ..Manifest::default()
        }
    }
}

fn commit_to_index(
    request: &Request,
    git: Option<&Git>,
    warnings: &[String],
) -> Result<Option<Commit>> {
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

/// Draws only on a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:8} [{bar:30}] {human_pos}/{human_len} files");
    let style = style.expect("the template is well formed").progress_chars("=> ");
    ProgressBar::no_length()
        .with_style(style)
        .with_message("Parsing")
        .with_finish(ProgressFinish::AndClear)
}
