//! What a file was before setup first changed it.
//!
//! Taking an entry out again cannot tell whether `{}` was there before, or how a line was laid out.
//! Receipts are in the user's cache, where no repository can plant one; without one, removal is
//! right but may not be exact.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use almanac_format::whole_file;
use almanac_host::layout;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    pub original: Option<String>,
    pub created_folders: usize,
    written_hash: String,
}

impl Receipt {
    pub(super) fn new(original: Option<String>, created_folders: usize, written: &str) -> Self {
        Self { original, created_folders, written_hash: hash(written.as_bytes()) }
    }

    pub(super) fn load(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(place(file)?).ok()?).ok()
    }

    /// Whether nobody has edited the file since.
    pub(super) fn covers(&self, contents: Option<&str>) -> bool {
        contents.is_some_and(|contents| hash(contents.as_bytes()) == self.written_hash)
    }

    /// Only the user can read it, since clients' files hold tokens.
    pub(super) fn save(&self, file: &Path) -> Option<()> {
        let place = place(file)?;
        fs::create_dir_all(place.parent()?).ok()?;
        let mut private = tempfile::NamedTempFile::new_in(place.parent()?).ok()?;
        private.write_all(&serde_json::to_vec(self).ok()?).ok()?;
        whole_file::put_in_place(private, &place).ok()
    }

    pub(super) fn discard(file: &Path) -> Option<()> {
        fs::remove_file(place(file)?).ok()
    }
}

fn place(file: &Path) -> Option<PathBuf> {
    Some(
        layout::user_cache()?
            .join("setup")
            .join(hash(file.as_os_str().as_encoded_bytes()))
            .with_extension("json"),
    )
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}
