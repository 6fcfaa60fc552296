//! Remembers each store's public key, so that an edit to a repository's `almanac.toml` cannot
//! quietly replace it.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use almanac_format::layout;
use almanac_format::store::{PublicKey, Store};
use anyhow::{Context, Result, bail};

/// In the user's config folder, with one file for each index of each store.
const FOLDER: &str = "pinned-keys";

/// The key that a pull from one store must be signed with.
pub(super) struct Trust {
    key: Option<PublicKey>,
    pinned: Option<String>,
    pin_file: Option<PathBuf>,
}

impl Trust {
    pub(super) fn of(store: &Store, named_key: Option<&str>, has_consent: bool) -> Result<Self> {
        let key = named_key.map(PublicKey::parse).transpose()?;
        let identity =
            blake3::hash(format!("{}\n{}", store.address(), store.name()).as_bytes()).to_hex();
        let pin_file =
            layout::user_config().map(|folder| folder.join(FOLDER).join(&identity[..32]));
        let pinned = match pin_file.as_ref().map(fs::read_to_string) {
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            pinned => pinned
                .transpose()
                .context("cannot read the pinned keys in Almanac's config folder")?,
        };
        let trust = Self { key, pinned, pin_file };
        if let Some(pinned) = trust.pinned.as_ref().filter(|_| trust.is_change() && !has_consent) {
            bail!(
                "the public key of {} has changed: {pinned} is pinned, and the settings now name \
                 {}; if your team did that, pull again with --trust-new-key",
                store.address(),
                trust.named().as_deref().unwrap_or("none"),
            );
        }
        Ok(trust)
    }

    pub(super) fn key(&self) -> Option<&PublicKey> {
        self.key.as_ref()
    }

    /// Call this after a pull, so that a key is pinned only once the store has shown that it is its
    /// own.
    pub(super) fn remember(&self) -> Result<()> {
        if !self.is_change() {
            return Ok(());
        }
        let file =
            self.pin_file.as_ref().context("there is no config folder; set ALMANAC_CONFIG_DIR")?;
        let Some(key) = self.named() else { return Ok(fs::remove_file(file)?) };
        Ok(layout::replace_file(file, key.as_bytes())?)
    }

    fn named(&self) -> Option<String> {
        self.key.as_ref().map(PublicKey::to_string)
    }

    fn is_change(&self) -> bool {
        self.named() != self.pinned
    }
}
