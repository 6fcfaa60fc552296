//! Puts an artifact into a store.

use std::io::Write;

use super::error::with_retries;
use super::{Pointer, Result, SigningKey, Store, StoreError};
use crate::Artifact;

/// An artifact is compressed once and downloaded often. Higher levels take many times as long for a
/// few percent.
const LEVEL: i32 = 9;

impl Store {
    /// Publishes an artifact as its commit's, in place of any other.
    pub fn publish(&self, artifact: &Artifact, key: Option<&SigningKey>) -> Result<Pointer> {
        let store = self.backend.writable()?;
        let commit = publishable_commit(artifact)?.to_owned();
        let bytes = artifact.container().verify()?;
        let blob = compress(bytes).map_err(crate::Error::Io)?;
        let pointer = Pointer {
            name: self.name.clone(),
            commit,
            blob: blake3::hash(&blob).to_hex().to_string(),
            blob_bytes: blob.len() as u64,
            artifact_bytes: bytes.len() as u64,
            published: jiff::Timestamp::now().as_millisecond(),
        };
        let text = pointer.to_text(key)?;
        with_retries(|| store.put(&self.blob_key(&pointer), &blob))?;
        with_retries(|| store.put(&(self.pointers() + &pointer.commit), text.as_bytes()))?;
        Ok(pointer)
    }
}

/// The commit of which an artifact is the whole and exact index.
pub(super) fn publishable_commit(artifact: &Artifact) -> Result<&str> {
    let manifest = artifact.manifest();
    match &manifest.commit {
        _ if manifest.shard.is_some() => Err(StoreError::new(
            "the artifact is only a shard; pass all shards to a build as --base",
        )),
        None => {
            Err(StoreError::new("the artifact is of no commit; commit the files, then build again"))
        }
        Some(_) if manifest.dirty => Err(StoreError::new(
            "the artifact is of a dirty tree: it holds changes that its commit does not; build \
             with --rev HEAD",
        )),
        Some(commit) => Ok(commit),
    }
}

fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::new(Vec::new(), LEVEL)?;
    encoder.set_pledged_src_size(Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    encoder.finish()
}
