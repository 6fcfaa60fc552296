//! Lets tantivy read its files from ranges of the mapped artifact.

use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use rustc_hash::FxHashMap;
use stable_deref_trait::StableDeref;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{Directory, FileHandle, OwnedBytes, WatchCallback, WatchHandle, WritePtr};

use crate::container::Container;

/// A part of the map, which it keeps alive.
#[derive(Clone)]
pub(super) struct Mapped {
    pub container: Arc<Container>,
    pub range: Range<usize>,
}

impl fmt::Debug for Mapped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "artifact bytes {:?}", self.range)
    }
}

impl Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.container.unchecked()[self.range.clone()]
    }
}

// SAFETY: the bytes belong to the map, which stays at one address for as long as the `Arc` lives.
unsafe impl StableDeref for Mapped {}

impl FileHandle for Mapped {
    fn read_bytes(&self, part: Range<usize>) -> io::Result<OwnedBytes> {
        let range =
            self.range.start.saturating_add(part.start)..self.range.start.saturating_add(part.end);
        self.container.read(range.clone()).map_err(io::Error::other)?;
        Ok(OwnedBytes::new(Self { container: self.container.clone(), range }))
    }
}

/// A read-only directory. Segments are opened one by one and not through a reader, so it is never
/// asked for a lock.
#[derive(Clone, Debug)]
pub(super) struct MappedDirectory {
    pub meta: Arc<[u8]>,
    pub files: Arc<FxHashMap<PathBuf, Arc<Mapped>>>,
}

fn read_only() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}

impl Directory for MappedDirectory {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(self
            .files
            .get(path)
            .ok_or_else(|| OpenReadError::FileDoesNotExist(path.into()))?
            .clone())
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.files.contains_key(path))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        if path == "meta.json" {
            Ok(self.meta.to_vec())
        } else {
            Err(OpenReadError::FileDoesNotExist(path.into()))
        }
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError { io_error: Arc::new(read_only()), filepath: path.into() })
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(read_only(), path.into()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
