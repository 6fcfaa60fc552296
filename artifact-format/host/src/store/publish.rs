//! Puts an artifact into a store.

use std::io::Write;

use almanac_format::Artifact;

use super::{Owner, Pointer, Result, SigningKey, Store, StoreError};

/// An artifact is compressed once and downloaded often. Higher levels take many times as long for a
/// few percent.
const LEVEL: i32 = 9;
const MARKER: &[u8] = b"Whoever can read this may pull from here.\n";

impl Store {
    /// Publishes an artifact as its commit's, in place of any other that this repository published.
    pub fn publish(
        &self,
        artifact: &Artifact,
        owner: Owner,
        key: Option<&SigningKey>,
    ) -> Result<Pointer> {
        let store = self.backend.writable()?;
        let commit = publishable_commit(artifact)?.to_owned();
        artifact.verify()?;
        let bytes = artifact.container().verify()?;
        let blob = compress(bytes).map_err(almanac_format::Error::Io)?;
        let pointer = Pointer {
            name: self.name.clone(),
            commit,
            blob: blake3::hash(&blob).to_hex().to_string(),
            blob_bytes: blob.len() as u64,
            artifact_bytes: bytes.len() as u64,
            published: jiff::Timestamp::now().as_millisecond(),
            owner,
        };
        let text = pointer.to_text(key)?;
        self.retrying(|| store.put(&self.blob_key(&pointer), &blob))?;
        let place = self.place_for(&pointer);
        self.retrying(|| store.put(&place, text.as_bytes()))?;
        // A publisher's rights may end at the two folders, and a pull does without the marker.
        let _ = self.retrying(|| store.put(&self.marker_key(), MARKER));
        Ok(pointer)
    }

    /// Beside the pointer of another repository, such as a fork, that has published this commit.
    fn place_for(&self, pointer: &Pointer) -> String {
        let first = self.pointer_key(&pointer.commit);
        let Some(origin) = &pointer.owner.origin else { return first };
        // A publisher may have the right to write and not to read.
        match self.small_text(&first) {
            Ok(Some(text)) if Pointer::is_foreign(&text, origin) => {
                self.second_pointer_key(&pointer.commit, origin)
            }
            _ => first,
        }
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
