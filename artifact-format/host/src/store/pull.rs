//! Takes an artifact out of a store, believing nothing that has not been checked.

use std::cell::LazyCell;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use almanac_format::{Artifact, whole_file};

use super::publish::publishable_commit;
use super::{Origin, Pointer, PublicKey, Result, Store, StoreError};
use crate::http::Kind;

/// How many commits are asked for at once. An HTTP server cannot list, so each commit costs a round
/// trip.
const PROBES: usize = 16;
const CHUNK_BYTES: usize = 256 << 10;

impl Store {
    /// The first of `commits` that is published, with its position. It must be signed by `signer`,
    /// if there is one. Where two repositories have published a commit, `origin`'s is taken.
    pub fn find(
        &self,
        commits: &[&str],
        origin: Option<&Origin>,
        signer: Option<&PublicKey>,
    ) -> Result<Option<(usize, Pointer)>> {
        // The first is usually there, and if the store is unusable one error says as much as
        // sixteen.
        let (first, rest) = commits.split_at(commits.len().min(1));
        let answers =
            [first].into_iter().chain(rest.chunks(PROBES)).flat_map(|batch| self.probe(batch));
        let is_readable =
            LazyCell::new(|| matches!(self.small_text(&self.marker_key()), Ok(Some(_))));
        let mut refusal = None;
        for (position, answer) in answers.enumerate() {
            match answer {
                Ok(None) => {}
                // A store may have no marker, so the nearest commits are tried in any case.
                Err(error)
                    if error.kind == Kind::Forbidden && (position < PROBES || *is_readable) =>
                {
                    refusal = Some(error);
                }
                Err(error) => return Err(error),
                Ok(Some(text)) => {
                    let text = self.own_or(text, commits[position], origin)?;
                    let pointer = Pointer::parse(&text, signer)?;
                    if pointer.commit != commits[position] || pointer.name != self.name {
                        return Err(misfiled());
                    }
                    return Ok(Some((position, pointer)));
                }
            }
        }
        refusal.filter(|_| !*is_readable).map_or(Ok(None), Err)
    }

    /// The artifact of a commit is of the same files whoever built it, so a clone of a fork or a
    /// mirror that publishes nothing takes the `first` pointer.
    fn own_or(&self, first: String, commit: &str, origin: Option<&Origin>) -> Result<String> {
        let Some(origin) = origin.filter(|origin| Pointer::is_foreign(&first, origin)) else {
            return Ok(first);
        };
        match self.small_text(&self.second_pointer_key(commit, origin)) {
            Err(error) if error.kind == Kind::Forbidden => Ok(first),
            own => Ok(own?.unwrap_or(first)),
        }
    }

    /// Replaces `destination` only once the artifact is whole and sound, and is of the pointer's
    /// commit and this `prefix`.
    ///
    /// `progress` is told how many bytes have arrived.
    pub fn pull(
        &self,
        pointer: &Pointer,
        prefix: &str,
        destination: &Path,
        progress: &dyn Fn(u64),
    ) -> Result<()> {
        let _guard = whole_file::WriteGuard::beside(destination);
        let partial = || whole_file::partial_beside(destination).map_err(StoreError::of_disk);
        let mut blob = self.retrying(|| {
            let mut blob = partial()?;
            self.download(pointer, blob.as_file_mut(), progress).map(|()| blob)
        })?;
        let mut unpacked = partial()?;
        unpack(blob.as_file_mut(), unpacked.as_file_mut(), pointer.artifact_bytes)?;
        drop(blob);

        let artifact = Artifact::open(unpacked.path())?;
        artifact.verify()?;
        if publishable_commit(&artifact)? != pointer.commit || artifact.manifest().prefix != prefix
        {
            return Err(misfiled());
        }
        drop(artifact);
        whole_file::date(&unpacked, None);
        whole_file::put_in_place(unpacked, destination).map_err(StoreError::of_disk)
    }

    fn probe(&self, commits: &[&str]) -> Vec<Result<Option<String>>> {
        std::thread::scope(|scope| {
            let ask = |commit: &&str| {
                let key = self.pointer_key(commit);
                scope.spawn(move || self.small_text(&key))
            };
            let probes: Vec<_> = commits.iter().map(ask).collect();
            probes
                .into_iter()
                .map(|probe| probe.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    fn download(&self, pointer: &Pointer, file: &mut File, progress: &dyn Fn(u64)) -> Result<()> {
        let blob = self.backend.get(&self.blob_key(pointer), pointer.blob_bytes)?;
        let blob = blob.ok_or_else(|| {
            StoreError::new("the store has lost the artifact's blob; publish it again")
        })?;
        let mut hasher = blake3::Hasher::new();
        let received = copy(blob, pointer.blob_bytes, StoreError::of_transfer, |chunk| {
            progress(hasher.update(chunk).count());
            file.write_all(chunk)
        })?;
        if received < pointer.blob_bytes {
            let cause = format!(
                "the download is truncated at {received} of {} bytes; try again, or publish again",
                pointer.blob_bytes
            );
            return Err(StoreError::of_kind(Kind::Passing, cause));
        }
        if hasher.finalize().to_hex().as_str() != pointer.blob {
            return Err(StoreError::new(
                "the download is corrupt: it has the wrong hash; publish the artifact again",
            ));
        }
        Ok(())
    }
}

fn unpack(blob: &mut File, out: &mut File, length: u64) -> Result<()> {
    let corrupt = |error| {
        StoreError::new(format!("the download is corrupt ({error}); publish the artifact again"))
    };
    blob.rewind().map_err(StoreError::of_disk)?;
    copy(zstd::Decoder::new(blob).map_err(corrupt)?, length, corrupt, |chunk| out.write_all(chunk))
        .map(drop)
}

/// Passes on at most `limit` bytes, and tells a fault of the source from a full disk.
fn copy(
    mut source: impl Read,
    limit: u64,
    source_fault: impl Fn(io::Error) -> StoreError,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<u64> {
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut total = 0;
    loop {
        let length = match source.read(&mut chunk) {
            Ok(0) => return Ok(total),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length.map_err(&source_fault)?,
        };
        total += length as u64;
        if total > limit {
            return Err(StoreError::new(
                "the download is oversized: it is longer than was published; publish it again",
            ));
        }
        write(&chunk[..length]).map_err(StoreError::of_disk)?;
    }
}

fn misfiled() -> StoreError {
    StoreError::new(
        "the artifact was built for another commit or index than it is filed under; publish this \
         commit again",
    )
}
