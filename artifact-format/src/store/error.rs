//! Why a store cannot be used, and whether trying again may help.

use std::time::Duration;

use super::Result;

/// Outlasts a dropped connection or a throttled request, and keeps a dead server from costing more
/// than seconds.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(200), Duration::from_millis(800), Duration::from_secs(2)];

/// The message names the cause and the remedy, and holds no credential.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct StoreError {
    message: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Lasting,
    Passing,
    /// Also what S3 and its CDNs say of a missing object to someone who may not list the bucket.
    Forbidden,
}

impl StoreError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self::of_kind(Kind::Lasting, message)
    }

    pub(super) fn of_kind(kind: Kind, message: impl Into<String>) -> Self {
        Self { message: message.into(), kind }
    }

    pub(super) fn of_transfer(error: std::io::Error) -> Self {
        Self::of_kind(Kind::Passing, format!("the transfer broke off ({error}); try again"))
    }

    pub(super) fn of_disk(error: std::io::Error) -> Self {
        Self::new(format!("cannot write to the disk: {error}"))
    }
}

impl From<crate::Error> for StoreError {
    fn from(error: crate::Error) -> Self {
        Self::new(error.to_string())
    }
}

pub(super) fn with_retries<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in PAUSES {
        match attempt() {
            Err(error) if error.kind == Kind::Passing => std::thread::sleep(pause),
            outcome => return outcome,
        }
    }
    attempt()
}
