//! A scratch copy of a checkout, and the programs that run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use almanac_format::Artifact;
use almanac_format::graph::{Language, Role, SymbolKind};
use almanac_format::history::History;
use almanac_host::catch_up::{Answer, Request};
use almanac_host::layout;
use almanac_tests::Process;
use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::process::{finish, git, program};

const PROBES: usize = 200;
const PATIENCE: Duration = Duration::from_secs(600);

pub(super) struct Scratch {
    pub title: String,
    pub root: PathBuf,
    _folder: TempDir,
}

/// What becomes of a checkout's top-level `vendor/`.
pub(super) enum Vendor {
    Removed,
    Indexed,
}

/// Queries that are taken from the repository itself, evenly spread.
pub(super) struct Probes {
    /// Product functions whose names are unique.
    pub names: Vec<String>,
    /// Ids of product functions, which are unique even where no name is.
    pub ids: Vec<String>,
    /// Commit subjects.
    pub questions: Vec<String>,
    /// The product file of median length.
    pub file: String,
}

impl Scratch {
    pub(super) fn of(checkout: &Path, vendor: Vendor) -> Result<Self> {
        let checkout = checkout
            .canonicalize()
            .with_context(|| format!("cannot open {}", checkout.display()))?;
        let commit = git(&checkout, &["rev-parse", "--short=8", "HEAD"])?;
        let folder = TempDir::new()?;
        let root = folder.path().join("checkout");
        git(
            folder.path(),
            &["clone", "--quiet", "--shared", &checkout.to_string_lossy(), "checkout"],
        )?;
        match vendor {
            Vendor::Removed if root.join("vendor").is_dir() => {
                git(&root, &["rm", "-r", "--quiet", "vendor"])?;
                git(&root, &["commit", "--quiet", "-m", "Remove vendor"])?;
            }
            Vendor::Removed => {}
            Vendor::Indexed => {
                fs::write(root.join(".almanacignore"), "!vendor/\n")?;
                git(&root, &["add", ".almanacignore"])?;
                git(&root, &["commit", "--quiet", "-m", "Index vendor"])?;
            }
        }
        let title =
            format!("{} {}", checkout.file_name().unwrap_or_default().display(), commit.trim());
        Ok(Self { title, root, _folder: folder })
    }

    pub(super) fn almanac(&self, arguments: &[&str]) -> Result<Command> {
        Ok(self.inside(program("almanac")?, arguments))
    }

    pub(super) fn indexer(&self, arguments: &[&str]) -> Result<Command> {
        Ok(self.inside(program("almanac-index")?, arguments))
    }

    fn inside(&self, mut command: Command, arguments: &[&str]) -> Command {
        command.current_dir(&self.root).args(arguments);
        command
    }

    pub(super) fn megabytes(&self, folder: &str) -> Result<f64> {
        fn bytes(path: &Path) -> std::io::Result<u64> {
            match path.is_dir() {
                true => fs::read_dir(path)?.map(|entry| bytes(&entry?.path())).sum(),
                false => Ok(path.metadata()?.len()),
            }
        }
        Ok(bytes(&self.root.join(folder))? as f64 / 1e6)
    }

    pub(super) fn artifact(&self) -> Result<Artifact> {
        Ok(Artifact::open(&layout::index(&self.root))?)
    }

    /// Caches the word table and brings the files into the page cache.
    pub(super) fn warm_up(&self) -> Result<()> {
        finish(&mut self.indexer(&["build"])?)?;
        // A build that leaves a layer out would be faster, and no fair measure.
        let artifact = self.artifact()?;
        for (name, layer) in
            [("vectors", &artifact.manifest().vectors), ("history", &artifact.manifest().history)]
        {
            ensure!(layer.present, "the index has no {name}: {}", layer.note);
        }
        Ok(())
    }

    /// Starts a watcher, and waits until it is ready.
    pub(super) fn watch(&self) -> Result<Process> {
        let mut watch = self.indexer(&["watch", "--until-stdin-closes"])?;
        let watcher = Process::spawn(watch.stdin(Stdio::piped()).stderr(Stdio::null()));
        self.catch_up()?;
        Ok(watcher)
    }

    /// Returns the seconds that the watcher took.
    pub(super) fn catch_up(&self) -> Result<f64> {
        let started = Instant::now();
        match Request::make(&self.root)?.wait(PATIENCE) {
            Some(Answer::CaughtUp) => Ok(started.elapsed().as_secs_f64()),
            Some(Answer::Failed(reason)) => bail!("the watcher cannot build: {reason}"),
            None => bail!("the watcher does not answer"),
        }
    }

    pub(super) fn probes(&self) -> Result<Probes> {
        let artifact = self.artifact()?;
        let graph = artifact.graph()?;
        let is_product = |file| {
            graph.files.role.get(file) == Role::Implementation
                && graph.files.language.get(file).is_code()
        };
        let functions = graph.symbols.ids().filter(|&symbol| {
            let row = graph.symbols.row(symbol);
            let is_nested =
                row.parent.is_some_and(|parent| graph.symbols.kind.get(parent).is_callable());
            matches!(row.kind, SymbolKind::Function | SymbolKind::Method)
                && is_product(row.file)
                && !is_nested
        });
        let functions: Vec<_> = functions.collect();
        let names = functions.iter().map(|&symbol| graph.symbols.name.get(symbol));
        let history = History::open(artifact.container())?.context("the index has no history")?;
        let mut files: Vec<_> = graph
            .files
            .ids()
            .filter(|&file| is_product(file) && graph.file_symbol(file).is_some())
            .collect();
        files.sort_by_key(|&file| graph.files.lines.get(file));
        let probes = Probes {
            names: spread(names.filter(|name| graph.named(name).len() == 1).collect()),
            ids: spread(functions.iter().map(|&symbol| graph.public_id(symbol)).collect()),
            questions: spread(
                history.commits.subject.iter().filter(|subject| !subject.is_empty()).collect(),
            ),
            file: graph
                .files
                .path
                .get(*files.get(files.len() / 2).context("the checkout has no code")?)
                .to_owned(),
        };
        ensure!(!probes.ids.is_empty(), "the checkout has no functions");
        Ok(probes)
    }

    pub(super) fn add_function(&self, path: &str, name: &str) -> Result<()> {
        let artifact = self.artifact()?;
        let graph = artifact.graph()?;
        let definition = definition(graph.file(path).map(|it| graph.files.language.get(it)), name);
        Ok(writeln!(
            fs::OpenOptions::new().append(true).open(self.root.join(path))?,
            "\n{definition}"
        )?)
    }
}

/// A function that does nothing.
pub(super) fn definition(language: Option<Language>, name: &str) -> String {
    match language {
        Some(Language::Python) => format!("def {name}():\n    pass"),
        Some(Language::Go) => format!("func {name}() {{}}"),
        Some(Language::Rust) => format!("fn {name}() {{}}"),
        Some(Language::C | Language::Cpp) => format!("void {name}(void) {{}}"),
        Some(Language::Java | Language::CSharp) => {
            format!("class Added{} {{ void {name}() {{}} }}", name.replace('_', ""))
        }
        Some(Language::Kotlin) => format!("fun {name}() {{}}"),
        _ => format!("function {name}() {{}}"),
    }
}

/// An even sample, ordered so that its first few are spread too.
fn spread(all: Vec<impl ToString>) -> Vec<String> {
    const STRIDE: usize = 37;
    let count = all.len().min(PROBES);
    (0..count).map(|step| all[step * STRIDE % PROBES * all.len() / PROBES].to_string()).collect()
}
