//! Keeps the unpacked text of files that a server searches again and again.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use almanac_format::frames::Frames;
use almanac_format::graph::FileId;
use almanac_format::table::Id;
use anyhow::Result;

/// About two million lines. Files beyond it are unpacked each time.
const MAX_KEPT_BYTES: usize = 64 << 20;

pub(super) struct Texts {
    files: Vec<Slot>,
    bytes: AtomicUsize,
}

#[derive(Default)]
struct Slot {
    /// A text is kept when it is read again, so a single command does not pay for the memory.
    was_read: AtomicBool,
    text: OnceLock<Arc<String>>,
}

impl Texts {
    pub(super) fn new(files: usize) -> Self {
        let files = std::iter::repeat_with(Slot::default).take(files).collect();
        Self { files, bytes: AtomicUsize::new(0) }
    }

    pub(super) fn get(&self, frames: &Frames, file: FileId) -> Result<Arc<String>> {
        let slot = &self.files[file.index()];
        if let Some(text) = slot.text.get() {
            return Ok(text.clone());
        }
        let text = Arc::new(frames.text(file)?);
        let with_it = |bytes: usize| Some(bytes + text.len()).filter(|&it| it <= MAX_KEPT_BYTES);
        if slot.was_read.swap(true, Ordering::Relaxed)
            && self.bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, with_it).is_ok()
        {
            slot.text.get_or_init(|| text.clone());
        }
        Ok(text)
    }
}
