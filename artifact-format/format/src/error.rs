//! Why an artifact cannot be read or written.

/// The result of reading or writing an artifact.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message names the cause and the remedy; the caller adds the file's path.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not an Almanac artifact; make one with `almanac-index build`")]
    NotAnArtifact,
    #[error("the artifact is truncated ({actual} of {expected} bytes); build or pull it again")]
    Truncated { actual: u64, expected: u64 },
    #[error("the artifact is damaged ({0}); build or pull it again")]
    Damaged(String),
    #[error(
        "the artifact is too new ({what} version {found}; this program reads up to {supported}); \
         upgrade Almanac"
    )]
    TooNew { what: String, found: u32, supported: u32 },
    #[error(
        "the {0} section would exceed the format's 2 GiB limit; exclude folders in almanac.toml"
    )]
    TooLarge(&'static str),
    #[error(
        "the artifact is oversized: its files unpack to {stated} bytes, and the limit for its size \
         is {limit}; exclude generated files in almanac.toml and build it again"
    )]
    Oversized { stated: u64, limit: u64 },
}

impl Error {
    pub(crate) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}
