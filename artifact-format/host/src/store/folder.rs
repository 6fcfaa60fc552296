//! A store in a local or mounted folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use almanac_format::whole_file;

use super::backend::{Backend, Object, Writable};
use super::{Result, StoreError};

pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn new(path: &Path) -> Self {
        Self(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    pub(super) fn of_url(url: &url::Url) -> Result<Self> {
        Ok(Self::new(
            &url.to_file_path()
                .map_err(|()| StoreError::new("write a folder's address as file:///PATH"))?,
        ))
    }

    fn at<T>(&self, key: &str, verb: &str, work: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
        let path = self.0.join(key);
        work(&path)
            .map_err(|error| StoreError::new(format!("cannot {verb} {}: {error}", path.display())))
    }
}

impl Backend for Folder {
    fn address(&self) -> String {
        self.0.display().to_string()
    }

    fn get(&self, key: &str, _: u64) -> Result<Option<Box<dyn Read>>> {
        self.at(key, "read", |path| match fs::metadata(path) {
            Ok(file) if file.is_file() => Ok(Some(Box::new(File::open(path)?) as _)),
            // Opening a FIFO would block.
            Ok(_) => Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            Err(_) if self.0.is_dir() => Ok(None),
            Err(_) => Err(io::Error::other("the store's folder does not exist; check its address")),
        })
    }

    fn writable(&self) -> Result<&dyn Writable> {
        Ok(self)
    }
}

impl Writable for Folder {
    fn put(&self, key: &str, bytes: &[u8]) -> Result<()> {
        self.at(key, "write", |path| whole_file::replace_file(path, bytes))
    }

    fn list(&self, folder: &str) -> Result<Vec<Object>> {
        let object = |entry: fs::DirEntry| Object {
            key: format!("{folder}{}", entry.file_name().display()),
            modified: entry.metadata().and_then(|file| file.modified()).ok(),
        };
        self.at(folder, "list", |path| fs::read_dir(path)?.map(|entry| entry.map(object)).collect())
    }

    fn delete(&self, key: &str) -> Result<()> {
        self.at(key, "remove", |path| match fs::remove_file(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        })
    }
}
