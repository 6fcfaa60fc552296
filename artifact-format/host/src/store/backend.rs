//! What a store needs of the place that holds it. Keys are made by this module's parent and are
//! safe in paths and URLs.

use std::io::Read;
use std::time::SystemTime;

use super::{Result, StoreError};

pub(super) trait Backend: Sync {
    fn address(&self) -> String;

    /// `None` if there is no such object. `bytes` is how much may be read, and sets the time limit.
    fn get(&self, key: &str, bytes: u64) -> Result<Option<Box<dyn Read>>>;

    /// The same place, if it can be published to.
    fn writable(&self) -> Result<&dyn Writable> {
        Err(StoreError::new(
            "an HTTP store can only be pulled from; publish to the folder or bucket that it serves",
        ))
    }
}

pub(super) trait Writable {
    /// Readers see the old object or the new one, never a part.
    fn put(&self, key: &str, bytes: &[u8]) -> Result<()>;

    /// The objects directly in `folder`, which ends in `/`.
    fn list(&self, folder: &str) -> Result<Vec<Object>>;

    /// Succeeds if the object is gone already.
    fn delete(&self, key: &str) -> Result<()>;
}

pub(super) struct Object {
    pub key: String,
    pub modified: Option<SystemTime>,
}
