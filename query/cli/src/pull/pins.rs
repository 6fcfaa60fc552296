//! Remembers the public key of each store and of each repository, so that no edit to a repository's
//! `almanac.toml` can quietly replace it: not one that names another store as well.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use almanac_format::whole_file;
use almanac_host::layout;
use almanac_host::store::{Origin, PublicKey, Store};
use anyhow::{Context, Result, bail};

/// In the user's config folder, with one file for each pin.
const FOLDER: &str = "pinned-keys";

/// The key that a pull must be signed with.
pub(super) struct Trust {
    key: Option<PublicKey>,
    pins: Vec<Pin>,
}

struct Pin {
    /// What the key is of, in a message.
    holder: String,
    file: Option<PathBuf>,
    key: Option<String>,
}

impl Trust {
    pub(super) fn of(
        store: &Store,
        origin: Option<&Origin>,
        prefix: &str,
        named_key: Option<&str>,
        has_consent: bool,
    ) -> Result<Self> {
        let key = named_key.map(PublicKey::parse).transpose()?;
        let mut pins =
            vec![Pin::read(store.address(), &format!("{}\n{}", store.address(), store.name()))?];
        if let Some(origin) = origin {
            let identity = format!("repository {}\n{prefix}", origin.as_str());
            pins.push(Pin::read("this repository".into(), &identity)?);
        }
        let trust = Self { key, pins };
        let broken = trust.changed().find_map(|pin| Some((&pin.holder, pin.key.as_ref()?)));
        if let Some((holder, pinned)) = broken.filter(|_| !has_consent) {
            bail!(
                "the public key of {holder} has changed: {pinned} is pinned, and the settings now \
                 name {}; if your team did that, pull again with --trust-new-key",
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
        for pin in self.changed() {
            let file =
                pin.file.as_ref().context("there is no config folder; set ALMANAC_CONFIG_DIR")?;
            match self.named() {
                Some(key) => whole_file::replace_file(file, key.as_bytes())?,
                None => fs::remove_file(file)?,
            }
        }
        Ok(())
    }

    fn named(&self) -> Option<String> {
        self.key.as_ref().map(PublicKey::to_string)
    }

    fn changed(&self) -> impl Iterator<Item = &Pin> {
        self.pins.iter().filter(|pin| pin.key != self.named())
    }
}

impl Pin {
    fn read(holder: String, identity: &str) -> Result<Self> {
        let name = blake3::hash(identity.as_bytes()).to_hex();
        let file = layout::user_config().map(|folder| folder.join(FOLDER).join(&name[..32]));
        let key = match file.as_ref().map(fs::read_to_string) {
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            key => {
                key.transpose().context("cannot read the pinned keys in Almanac's config folder")?
            }
        };
        Ok(Self { holder, file, key })
    }
}
