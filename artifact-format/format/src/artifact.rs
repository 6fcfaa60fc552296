//! An open artifact, and the way to each of its sections.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::container::Container;
use crate::frames::{self, Frames};
use crate::graph::{self, Graph};
use crate::manifest::Manifest;
use crate::overlay::{Changes, Overlay};
use crate::table::Tables;
use crate::text::{OpenSegments, Segments, Text};
use crate::vectors::Vectors;
use crate::words::Words;

/// Opening reads the header, the section table and the manifest, and nothing that grows with the
/// repository.
pub struct Artifact {
    stored: Arc<Stored>,
    overlay: Option<Overlay>,
    text: OnceLock<Text>,
}

/// What one overlay after another shares.
struct Stored {
    container: Arc<Container>,
    manifest: Manifest,
    segments: OnceLock<Arc<OpenSegments>>,
}

impl Artifact {
    /// The one file, without any [`Overlay`] that lies beside it.
    pub fn open(path: &Path) -> Result<Self> {
        let container = Arc::new(Container::open(path)?);
        let manifest = Manifest::read(&container)?;
        let stored = Arc::new(Stored { container, manifest, segments: OnceLock::new() });
        Ok(Self { stored, overlay: None, text: OnceLock::new() })
    }

    /// With the edits that a watcher has taken in since it was written.
    pub fn open_edited(path: &Path) -> Result<Self> {
        let overlay = Overlay::beside(path);
        Ok(Self::open(path)?.with(overlay))
    }

    /// The same file under an overlay, unless that is of another file.
    #[must_use]
    pub fn with(&self, overlay: Option<Overlay>) -> Self {
        let overlay = overlay.filter(|it| it.changes.base == self.container().identity());
        Self { stored: self.stored.clone(), overlay, text: OnceLock::new() }
    }

    /// Call [`Container::intact`] on this before giving out anything that was read.
    pub fn container(&self) -> &Container {
        &self.stored.container
    }

    pub fn manifest(&self) -> &Manifest {
        self.overlay.as_ref().map_or(&self.stored.manifest, |overlay| &overlay.manifest)
    }

    pub fn is_edited(&self) -> bool {
        self.overlay.is_some()
    }

    fn changes(&self) -> Option<&Changes> {
        self.overlay.as_ref().map(|overlay| &overlay.changes)
    }

    pub fn graph(&self) -> Result<Graph<'_>> {
        let tables = Tables::require(self.container(), graph::SECTION)?;
        Ok(Graph::open(&tables.patched(self.changes().map(|it| &it.graph))?))
    }

    pub fn sources(&self) -> Result<Frames<'_>> {
        let tables = Tables::require(self.container(), frames::SOURCES)?;
        Ok(Frames::new(self.container(), &tables.patched(self.changes().map(|it| &it.sources))?))
    }

    pub fn facts(&self) -> Result<Option<Frames<'_>>> {
        let Some(tables) = Tables::open(self.container(), frames::FACTS)? else { return Ok(None) };
        let tables = tables.patched(self.changes().map(|it| &it.facts))?;
        Ok(Some(Frames::new(self.container(), &tables)))
    }

    pub fn segments(&self) -> Result<Segments<'_>> {
        Segments::open(self.container(), self.changes().map(|it| &it.text))
    }

    /// Opened on first use, because that reads every segment's term dictionary.
    pub fn text(&self) -> Result<&Text> {
        let Stored { container, segments, .. } = &*self.stored;
        let open = || {
            let definitions = Segments::open(container, None)?.symbol_lengths.len();
            OpenSegments::open(container, definitions).map(Arc::new)
        };
        once(&self.text, || {
            let stored = once(segments, open)?.clone();
            match &self.overlay {
                Some(overlay) => overlay.text_over(stored),
                None => Ok(Text::new(stored)),
            }
        })
    }

    pub fn words(&self) -> Result<Option<Words<'_>>> {
        Words::open(self.container())
    }

    pub fn vectors(&self) -> Result<Option<Vectors<'_>>> {
        let stored = Vectors::open(self.container())?;
        let Some(changes) = self.changes() else { return Ok(stored) };
        Ok(stored.map(|stored| stored.edited(&changes.definitions, &changes.codes)))
    }
}

/// A failure is not kept.
fn once<T>(slot: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    slot.get().map_or_else(|| make().map(|made| slot.get_or_init(|| made)), Ok)
}
