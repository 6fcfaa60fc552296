//! An open artifact, and the way to each of its sections.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::Result;
use crate::container::Container;
use crate::frames::{self, Frames};
use crate::graph::Graph;
use crate::manifest::Manifest;
use crate::table::Tables;
use crate::text::Text;
use crate::vectors::Vectors;
use crate::words::Words;

/// Opening reads the header, the section table and the manifest, and nothing that grows with the
/// repository.
pub struct Artifact {
    container: Arc<Container>,
    manifest: Manifest,
    text: OnceLock<Text>,
}

impl Artifact {
    pub fn open(path: &Path) -> Result<Self> {
        let container = Arc::new(Container::open(path)?);
        Ok(Self { manifest: Manifest::read(&container)?, container, text: OnceLock::new() })
    }

    /// Call [`Container::intact`] on this before giving out anything that was read.
    pub fn container(&self) -> &Container {
        &self.container
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn graph(&self) -> Result<Graph<'_>> {
        Graph::open(&self.container)
    }

    pub fn sources(&self) -> Result<Frames<'_>> {
        Ok(Frames::new(&self.container, &Tables::require(&self.container, frames::SOURCES)?))
    }

    pub fn facts(&self) -> Result<Option<Frames<'_>>> {
        Ok(Tables::open(&self.container, frames::FACTS)?
            .map(|tables| Frames::new(&self.container, &tables)))
    }

    /// Opened on first use, because that reads every segment's term dictionary.
    pub fn text(&self) -> Result<&Text> {
        if let Some(text) = self.text.get() {
            return Ok(text);
        }
        let text = Text::open(&self.container)?;
        Ok(self.text.get_or_init(|| text))
    }

    pub fn words(&self) -> Result<Option<Words<'_>>> {
        Words::open(&self.container)
    }

    pub fn vectors(&self) -> Result<Option<Vectors<'_>>> {
        Vectors::open(&self.container)
    }
}
