//! Finds the word table for a build: in the base artifact, in the package, in the user's cache, or
//! by distilling a model.

mod hub;
mod source;

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use almanac_format::Artifact;
use almanac_format::container::{Container, ContainerWriter};
use almanac_format::manifest::{Layer, Manifest};
use almanac_format::words::{self, Words};
use almanac_host::layout;
use almanac_host::terminal::{tell, warn};
use almanac_native::encoder::Encoder;
use almanac_native::{distil, runtime};
use anyhow::{Context, Result};
use source::Source;

const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";
/// `ci/packaging` makes it from the default model.
const PACKAGED_TABLE: &str = "almanac-words.alm";
/// Enough for another build to wait out the hub's rate limit, download a model and distil it.
const LOCK_PATIENCE: Duration = Duration::from_secs(20 * 60);
/// A watcher that could not make the table does not try again at each save, but after this long.
const RETRY_AFTER: Duration = Duration::from_secs(10 * 60);

static LAST_FAILURE: Mutex<Option<Failure>> = Mutex::new(None);

struct Failure {
    time: Instant,
    choice: Option<String>,
    reason: &'static str,
}

/// The word table, or why the build goes on without vectors.
pub(crate) enum Outcome<'a> {
    Table(Table<'a>),
    /// The reason goes into the artifact, so it names no path.
    Absent(&'static str),
}

pub(crate) struct Table<'a> {
    home: Home<'a>,
    model: String,
    hash: String,
}

enum Home<'a> {
    Base(&'a Container),
    File(Container),
}

const SWITCHED_OFF: &str = "switched off by `--model none`; build without that to add them";
const NO_RUNTIME: &str = "ONNX Runtime could not be loaded; run `pip download --no-deps \
    onnxruntime`, unzip the wheel, set ALMANAC_ONNXRUNTIME to its \
    onnxruntime/capi/libonnxruntime.* and build again";
const NO_MODEL: &str = "the model could not be loaded; build again with a network connection, or \
    pass `--model DIR` with a folder that holds tokenizer.json and onnx/model.onnx";
const NOT_DELIVERED: &str =
    "the model hub did not deliver the model; set HF_TOKEN or try later, and build again";

/// Whether an artifact lacks vectors only because the hub turned its build away.
pub(crate) fn was_turned_away(manifest: &Manifest) -> bool {
    manifest.vectors.note == NOT_DELIVERED
}

/// `choice` is a model's name on the hub, a folder, or `none`. Without one, the base's table is as
/// good as any.
pub(crate) fn word_table<'a>(choice: Option<&str>, base: Option<&'a Artifact>) -> Outcome<'a> {
    if choice.is_some_and(|choice| choice.eq_ignore_ascii_case("none")) {
        return Outcome::Absent(SWITCHED_OFF);
    }
    let mut failure = LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner);
    failure.take_if(|it| it.time.elapsed() > RETRY_AFTER || it.choice.as_deref() != choice);
    let error = match find(choice, base, failure.is_none()) {
        Ok(table) => return Outcome::Table(table),
        Err(error) => error,
    };
    let failure = failure.get_or_insert_with(|| {
        warn(format_args!("building without vectors: {error:#}"));
        let reason = if error.is::<runtime::Unavailable>() {
            NO_RUNTIME
        } else if error.is::<hub::NotDelivered>() {
            NOT_DELIVERED
        } else {
            NO_MODEL
        };
        Failure { time: Instant::now(), choice: choice.map(str::to_owned), reason }
    });
    Outcome::Absent(failure.reason)
}

fn find<'a>(choice: Option<&str>, base: Option<&'a Artifact>, may_make: bool) -> Result<Table<'a>> {
    let source = Source::parse(choice.unwrap_or(DEFAULT_MODEL))?;
    let inherited = base.and_then(|base| Table::open(Home::Base(base.container())).ok());
    let inherited = inherited.filter(|table| choice.is_none() || table.model == source.name());
    match inherited.or_else(|| from_package().filter(|table| table.model == source.name())) {
        Some(table) => Ok(table),
        None => from_cache(&source, may_make),
    }
}

fn from_package() -> Option<Table<'static>> {
    let folders = layout::installed("share/almanac");
    let path = folders.iter().map(|folder| folder.join(PACKAGED_TABLE)).find(|it| it.exists())?;
    let open = || Table::open(Home::File(Container::open(&path)?));
    let complain = |_: &_| warn(format_args!("{} is damaged; reinstall Almanac", path.display()));
    open().inspect_err(complain).ok()
}

fn from_cache(source: &Source, may_make: bool) -> Result<Table<'static>> {
    let folder = layout::user_cache()
        .context("there is no cache folder; set ALMANAC_CACHE_DIR")?
        .join("words");
    let key = blake3::hash(format!("{}\n{}", source.name(), distil::RECIPE).as_bytes()).to_hex();
    let path = folder.join(&key[..16]).with_extension("alm");
    let cached = || Table::open(Home::File(Container::open(&path)?));
    let found = cached();
    if found.is_ok() || !may_make {
        return found;
    }

    let environment = runtime::load()?;
    let _lock = lock(&path).with_context(|| format!("cannot use {}", folder.display()))?;
    // Another build may have made the table while this one waited.
    cached().or_else(|_| {
        tell(format_args!(
            "Making a word table from {}. This takes about a minute, once on each machine.",
            source.name()
        ));
        let files = source.fetch(&folder)?;
        let entries =
            distil::distil(&mut Encoder::load(&environment, &files.tokenizer, &files.weights)?)?;
        let mut out = ContainerWriter::create(&path)?;
        words::write(source.name(), entries, &mut out)?;
        out.finish()?;
        cached()
    })
}

fn lock(path: &Path) -> std::io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::create(path.with_extension("lock"))?;
    almanac_host::lock::exclusive(&file, LOCK_PATIENCE)?;
    Ok(file)
}

impl<'a> Table<'a> {
    fn open(home: Home<'a>) -> Result<Self> {
        let mut table = Self { home, model: String::new(), hash: String::new() };
        table.hash = blake3::hash(table.section()?).to_hex()[..32].to_owned();
        table.model = table.words()?.model().to_owned();
        Ok(table)
    }

    fn container(&self) -> &Container {
        match &self.home {
            Home::Base(container) => container,
            Home::File(container) => container,
        }
    }

    fn section(&self) -> Result<&[u8]> {
        self.container().section(words::SECTION)?.context("no word table")
    }

    pub(crate) fn words(&self) -> Result<Words<'_>> {
        Words::open(self.container())?.context("no word table")
    }

    pub(crate) fn hash(&self) -> &str {
        &self.hash
    }
}

impl Outcome<'_> {
    pub(crate) fn table(&self) -> Option<&Table<'_>> {
        match self {
            Self::Table(table) => Some(table),
            Self::Absent(_) => None,
        }
    }

    pub(crate) fn write(&self, out: &mut ContainerWriter) -> Result<()> {
        self.table().map_or(Ok(()), |table| Ok(out.add(words::SECTION, table.section()?)?))
    }

    pub(crate) fn describe(&self, manifest: &mut Manifest) {
        manifest.vectors = match self {
            Self::Table(_) => Layer { present: true, note: String::new() },
            Self::Absent(reason) => Layer { present: false, note: (*reason).to_owned() },
        };
        manifest.model = self.table().map(|table| table.model.clone());
        manifest.word_table = self.table().map(|table| table.hash.clone());
    }
}
