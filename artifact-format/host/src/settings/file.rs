//! Reads the small TOML files that people edit, however their editor has saved them.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use almanac_format::decode::decode_whole;
use serde::de::DeserializeOwned;

use super::SettingsError;

/// Far more than any settings need; every query reads these files.
const MAX_FILE_BYTES: u64 = 1 << 20;

pub struct TomlFile {
    /// What messages call it.
    pub(super) name: String,
    /// UTF-8 with `\n` line ends.
    pub text: String,
}

impl TomlFile {
    /// A file that does not exist is empty.
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        let bytes = match read_regular_file(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            bytes => bytes.map_err(|error| fault(path.display(), error))?,
        };
        Self::new(path.display().to_string(), bytes)
    }

    pub fn new(name: String, bytes: Vec<u8>) -> Result<Self, SettingsError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(fault(name, "it is over 1 MiB; shorten it"));
        }
        let text = decode_whole(&bytes).map_err(|error| fault(&name, error))?;
        Ok(Self { name, text })
    }

    /// An error names the line and does not quote it, because it may hold a token.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, SettingsError> {
        let located = |lead: &str, error: toml::de::Error| {
            let before = self.text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            fault(format!("{}:{line}", self.name), format!("{lead}{}", error.message()))
        };
        let document = toml::Deserializer::parse(&self.text)
            .map_err(|error| located("not valid TOML: ", error))?;
        T::deserialize(document).map_err(|error| located("", error))
    }
}

fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a FIFO would block.
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file; remove it"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn fault(source: impl Display, cause: impl Display) -> SettingsError {
    SettingsError(format!("{source}: {cause}"))
}
