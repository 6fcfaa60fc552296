//! Compares the indexed files with those on disk, by their decoded text, so that CRLF conversion
//! changes nothing.

mod edited;

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use almanac_format::decode::decode;
use almanac_format::frames::{Frames, MAX_FRAME_BYTES};
use almanac_format::graph::{FileId, Graph, Skip};
use almanac_format::secrets::indexed_text;
use almanac_format::whole_file;
use almanac_host::git::SPARSE_PATTERNS;
use almanac_host::platform::{self, Stamp};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::git::short_commit;
use super::index::Index;
use super::{Session, folder};
use crate::phrase::counted;

/// A file written this recently could be written again within one tick of a coarse clock, and keep
/// its stamp.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// How many indexed files are looked for before a folder is taken to be no checkout of the
/// artifact.
const PRESENCE_SAMPLE: usize = 32;

/// What is known of the disk, so that a server reads an unchanged file only once.
#[derive(Default)]
pub struct Checkout {
    verdicts: Mutex<FxHashMap<FileId, (Stamp, bool)>>,
    is_present: OnceLock<bool>,
    /// The last look for edited files, and when it began.
    edited: Mutex<Option<(Instant, Vec<String>)>>,
    /// With the stamp of git's index, from which they were read.
    sparse: Mutex<Option<(Stamp, Arc<SparseFiles>)>>,
}

/// See [`Git::sparse_files`](super::Git::sparse_files).
type SparseFiles = FxHashMap<String, bool>;

/// The files that one call has found to be as indexed, so that it looks at each only once.
#[derive(Default)]
pub struct Confirmed(Mutex<FxHashSet<FileId>>);

impl Confirmed {
    fn files(&self) -> MutexGuard<'_, FxHashSet<FileId>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a checkout differs from its index.
pub struct Drift {
    pub indexed_commit: Option<String>,
    pub head: Option<String>,
    /// Edited, deleted and new files, sorted.
    pub differing: Vec<String>,
}

impl Drift {
    pub(super) fn warning(&self) -> Option<String> {
        let commits = match (&self.indexed_commit, &self.head) {
            (Some(indexed), Some(head)) if indexed != head => {
                format!(" (indexed {}, HEAD is {})", short_commit(indexed), short_commit(head))
            }
            _ => String::new(),
        };
        let files = counted(self.differing.len(), "file");
        (!self.differing.is_empty()).then(|| {
            format!(
                "The checkout has moved on from the index in {files}{commits}; run \
                     `almanac-index build`."
            )
        })
    }
}

pub struct Comparison<'a> {
    session: &'a Session,
    index: &'a Index,
    confirmed: &'a Confirmed,
    graph: Graph<'a>,
    sources: Frames<'a>,
    sparse: OnceLock<Option<Arc<SparseFiles>>>,
}

impl<'a> Comparison<'a> {
    pub fn new(session: &'a Session, index: &'a Index, confirmed: &'a Confirmed) -> Result<Self> {
        Ok(Self {
            session,
            index,
            confirmed,
            graph: index.artifact.graph()?,
            sources: index.artifact.sources()?,
            sparse: OnceLock::new(),
        })
    }

    pub fn stale<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<String> {
        let is_stale = |path: &&str| {
            self.graph.file(path).is_some_and(|file| self.differs(file) && self.is_present())
        };
        paths.into_iter().filter(is_stale).map(str::to_owned).collect()
    }

    /// A file's indexed text. One that has yet to be compared has to be read anyway, which spares
    /// unpacking it.
    pub fn text(&self, file: FileId) -> Result<String> {
        let is_unseen =
            !self.verdicts().contains_key(&file) && self.graph.files.skipped.get(file).is_empty();
        let on_disk = is_unseen
            .then(|| self.compare(file, &self.metadata(file).filter(Metadata::is_file)?))
            .flatten();
        Ok(on_disk.map_or_else(|| self.sources.text(file), Ok)?)
    }

    /// A file's text as it is on disk, with any credentials in it.
    pub fn on_disk(&self, file: FileId) -> Option<String> {
        let metadata = self.metadata(file).filter(Metadata::is_file)?;
        decode(self.read(self.graph.files.path.get(file), metadata.len())?)
    }

    pub fn drift(&self) -> Option<Drift> {
        if !self.is_present() {
            return None;
        }
        let git = self.session.git();
        let manifest = self.index.artifact.manifest();
        // Git knows which files to read only if the index is exactly a commit that it has.
        let clean_commit = manifest.commit.as_deref().filter(|_| !manifest.dirty);
        let changed = clean_commit.and_then(|commit| git.changed_since(commit).ok());
        let mut suspects = changed.unwrap_or_else(|| {
            // Git lists nothing in a folder that it ignores.
            let listed = git.files().ok().filter(|files| !files.is_empty());
            let on_disk = listed.unwrap_or_else(|| {
                folder::files(&self.session.root, |path| self.graph.file(path).is_none()).collect()
            });
            self.graph.files.path.iter().map(str::to_owned).chain(on_disk).collect()
        });
        suspects.retain(|path| !whole_file::is_partial(Path::new(path)));
        let differs = |path: &String| match self.graph.file(path) {
            Some(file) => self.differs(file),
            None => {
                !self.is_in_skipped_folder(path)
                    && (self.is_new_on_disk(path) || self.sparse_verdict(path) == Some(true))
            }
        };
        let differing = BTreeSet::from_iter(suspects).into_iter().filter(differs).collect();
        Some(Drift {
            indexed_commit: manifest.commit.clone(),
            head: git.commit("HEAD").ok(),
            differing,
        })
    }

    /// The artifact may lie in the tree, and is never indexed.
    fn is_new_on_disk(&self, path: &str) -> bool {
        let path = self.session.root.join(path);
        path.is_file() && self.session.index_path().canonicalize().ok() != Some(path)
    }

    /// Whether a file that a sparse checkout leaves off the disk differs from the indexed commit's;
    /// `None` for any other. Git runs only in such a checkout, once for each state of its index.
    fn sparse_verdict(&self, path: &str) -> Option<bool> {
        let read = || {
            let git = self.session.git();
            let folder = git.folder().filter(|folder| folder.join(SPARSE_PATTERNS).exists())?;
            let stamp = Stamp::of(&folder.join("index").metadata().ok()?);
            let mut held =
                self.index.checkout.sparse.lock().unwrap_or_else(PoisonError::into_inner);
            held.take_if(|(known, _)| *known != stamp);
            let commit = self.index.artifact.manifest().commit.as_deref();
            Some(held.get_or_insert_with(|| (stamp, git.sparse_files(commit).into())).1.clone())
        };
        self.sparse.get_or_init(read).as_ref()?.get(path).copied()
    }

    fn is_in_skipped_folder(&self, path: &str) -> bool {
        path.match_indices('/').any(|(at, _)| self.graph.file(&path[..=at]).is_some())
    }

    /// An artifact can be served with no checkout at all, and then nothing is stale.
    pub fn is_present(&self) -> bool {
        *self.index.checkout.is_present.get_or_init(|| {
            let files = self.graph.files;
            let mut sample = files.ids().step_by(files.len().div_ceil(PRESENCE_SAMPLE).max(1));
            (self.session.options.index.is_none() && self.session.root.join(".git").exists())
                || sample.any(|file| self.metadata(file).is_some())
        })
    }

    fn metadata(&self, file: FileId) -> Option<Metadata> {
        inside(&self.session.root, self.graph.files.path.get(file))?.symlink_metadata().ok()
    }

    fn differs(&self, file: FileId) -> bool {
        crate::leash::check();
        let row = self.graph.files.row(file);
        if let Some(skip) = row.skip() {
            return skip == Skip::NotCheckedOut && self.metadata(file).is_some();
        }
        if self.confirmed.files().contains(&file) {
            return false;
        }
        let Some(metadata) = self.metadata(file).filter(Metadata::is_file) else {
            return self.sparse_verdict(row.path).unwrap_or(true);
        };
        let known =
            self.verdicts().get(&file).copied().filter(|&(stamp, _)| stamp == Stamp::of(&metadata));
        known.map_or_else(|| self.compare(file, &metadata).is_none(), |(_, differs)| differs)
    }

    /// Reads a file and remembers the verdict. Returns its text if that is the indexed one.
    fn compare(&self, file: FileId, metadata: &Metadata) -> Option<String> {
        let path = self.graph.files.path.get(file);
        let hash = self.sources.table.hash.get(file);
        let text =
            self.read(path, metadata.len()).and_then(|bytes| indexed_text(path, bytes, hash));
        if is_settled(&Stamp::of(metadata)) {
            self.verdicts().insert(file, (Stamp::of(metadata), text.is_none()));
        }
        self.confirmed.files().extend(text.is_some().then_some(file));
        text
    }

    fn verdicts(&self) -> MutexGuard<'a, FxHashMap<FileId, (Stamp, bool)>> {
        self.index.checkout.verdicts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, path: &str, length: u64) -> Option<Vec<u8>> {
        let length = usize::try_from(length).ok().filter(|&length| length <= MAX_FRAME_BYTES)?;
        let opened = platform::open_without_links(&self.session.root, path).ok()?;
        let mut bytes = Vec::with_capacity(length + 1);
        opened.take(length as u64 + 1).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

fn is_settled(stamp: &Stamp) -> bool {
    !stamp.is_since(SystemTime::now() - SETTLING_TIME)
}

/// `None` for a path of the artifact's that would leave the root.
fn inside(root: &Path, path: &str) -> Option<PathBuf> {
    let stays = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    stays.then(|| root.join(path))
}
