//! The small object that says which blob holds a commit's artifact.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::{Origin, Owner, PublicKey, Result, SigningKey, Store, StoreError};

/// A pointer and its signature take about 700 bytes.
const MAX_POINTER_BYTES: u64 = 16 << 10;
/// Under S3's limit for one upload.
const MAX_BLOB_BYTES: u64 = 4 << 30;
const MAX_ARTIFACT_BYTES: u64 = 16 << 30;
/// Real artifacts shrink two- to fivefold. A blob that claims far more is meant to fill the disk.
const MAX_EXPANSION: u64 = 100;

/// All of it is signed, so a signature is good for one blob as one commit of one index, and for
/// nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub name: String,
    pub commit: String,
    /// The BLAKE3 hash of the compressed artifact.
    pub blob: String,
    pub blob_bytes: u64,
    pub artifact_bytes: u64,
    /// By the publisher's clock, in Unix milliseconds. It decides what `--keep` keeps.
    pub published: i64,
    #[serde(flatten)]
    pub owner: Owner,
}

impl Pointer {
    pub(super) fn to_text(&self, key: Option<&SigningKey>) -> Result<String> {
        self.check()?;
        let line =
            serde_json::to_string(self).map_err(|error| StoreError::new(error.to_string()))? + "\n";
        let signature = key.map(|key| key.sign(&line)).transpose()?;
        Ok(line + &signature.unwrap_or_default())
    }

    pub(super) fn parse(text: &str, signer: Option<&PublicKey>) -> Result<Self> {
        let (line, signature) = text.split_at(text.find('\n').map_or(text.len(), |end| end + 1));
        let pointer: Self = serde_json::from_str(line).map_err(|_| malformed())?;
        match signer {
            Some(_) if signature.trim().is_empty() => Err(StoreError::new(
                "the artifact is unsigned, and the settings name a public key; publish it with \
                 --sign",
            )),
            Some(key) if !key.has_signed(line, signature) => Err(StoreError::new(format!(
                "the artifact's signature is not valid for the key {key}; it was altered, or \
                 signed with another key"
            ))),
            _ => pointer.check().map(|()| pointer),
        }
    }

    /// Whether a pointer's text names a repository, and not this one.
    pub(super) fn is_foreign(text: &str, own: &Origin) -> bool {
        let origin = Self::parse(text, None).ok().and_then(|pointer| pointer.owner.origin);
        origin.is_some_and(|origin| origin != *own)
    }

    fn check(&self) -> Result<()> {
        if !is_hash(&self.commit) || !is_hash(&self.blob) {
            return Err(malformed());
        }
        if self.blob_bytes > MAX_BLOB_BYTES
            || self.artifact_bytes > MAX_ARTIFACT_BYTES.min(self.blob_bytes * MAX_EXPANSION)
        {
            return Err(StoreError::new(
                "the artifact is oversized: the limits are 4 GiB compressed, and 16 GiB or 100 \
                 times as much unpacked",
            ));
        }
        Ok(())
    }
}

impl Store {
    /// A pointer or the marker; `None` if there is no such object.
    pub(super) fn small_text(&self, key: &str) -> Result<Option<String>> {
        self.retrying(|| {
            let Some(reader) = self.backend.get(key, MAX_POINTER_BYTES)? else { return Ok(None) };
            let mut bytes = Vec::new();
            reader
                .take(MAX_POINTER_BYTES)
                .read_to_end(&mut bytes)
                .map_err(StoreError::of_transfer)?;
            Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
        })
    }
}

/// SHA-1, SHA-256 or BLAKE3 in hexadecimal, and so safe as part of a key.
pub(super) fn is_hash(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn malformed() -> StoreError {
    StoreError::new(
        "the store's pointer to the artifact is malformed; check the store's address, or publish \
         again",
    )
}
