//! A small file beside an artifact, with which that reads as if it had been built after some edits:
//! the same rows under the same ids. Writing and opening it cost what the edits changed.
//!
//! It is local and can be lost at any time. One that is damaged, or of another artifact, is ignored.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rkyv::rancor::BoxedError;

use crate::container::{Container, ContainerWriter, Section};
use crate::frames::{self, FrameRow};
use crate::graph::{self, FileId, Graph};
use crate::manifest::{self, Manifest};
use crate::table::{Id, PatchWriter, Patches, Splice, Tables};
use crate::text::{self, OpenSegments, Segment, Text};
use crate::vectors::{self, Code, DIMENSIONS};
use crate::whole_file::WriteGuard;
use crate::{Error, Result, coverage, history, words};

pub const SECTION: Section = Section::new("overlay", 1);

/// The sections that an overlay amends, then those that an edit of a file's text leaves true. An
/// artifact with any other gets no overlay.
const KNOWN: [Section; 11] = [
    manifest::SECTION,
    graph::SECTION,
    frames::SOURCES,
    frames::FACTS,
    text::SECTION,
    vectors::SECTION,
    vectors::lists::SECTION,
    words::SECTION,
    history::SECTION,
    history::versions::SECTION,
    coverage::SECTION,
];

pub struct Overlay {
    /// It has the text segments of the edited files.
    container: Arc<Container>,
    pub(crate) manifest: Manifest,
    pub(crate) changes: Changes,
}

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) struct Changes {
    /// The [`Container::identity`] of the artifact.
    pub base: [u64; 2],
    pub graph: Patches,
    pub sources: Patches,
    pub facts: Patches,
    pub text: Patches,
    /// The id that each edited file's own symbol has in the artifact.
    pub edited: Vec<u32>,
    /// It replaces all definitions of those files, and `codes` are the new ones' vectors.
    pub definitions: Splice,
    pub codes: Vec<[u8; DIMENSIONS]>,
}

/// What is stored for an edited file outside the graph.
pub struct Edited<'a> {
    pub file: FileId,
    pub source: FrameRow<'a>,
    pub facts: FrameRow<'a>,
    pub segment: &'a Segment<'a>,
    pub codes: &'a [Code],
}

impl Overlay {
    /// Open it before its artifact. A build replaces the artifact and then removes the overlay, so
    /// in the other order a reader may get the old artifact without it.
    pub fn beside(artifact: &Path) -> Option<Self> {
        let container = Container::open(&path_beside(artifact)).ok()?;
        container.verify().ok()?;
        let changes = rkyv::from_bytes::<Changes, BoxedError>(container.section(SECTION).ok()??);
        let changes = changes.ok().filter(Changes::is_sound)?;
        let manifest = Manifest::read(&container).ok()?;
        Some(Self { container: Arc::new(container), manifest, changes })
    }

    pub(crate) fn text_over(&self, stored: Arc<OpenSegments>) -> Result<Text> {
        Text::edited(stored, &self.container, &self.changes.edited, &self.changes.definitions)
    }
}

impl Changes {
    fn is_sound(&self) -> bool {
        [&self.graph, &self.sources, &self.facts, &self.text].into_iter().all(Patches::is_sound)
            && self.definitions.is_sound(None)
    }
}

pub fn path_beside(artifact: &Path) -> PathBuf {
    let mut path = artifact.as_os_str().to_owned();
    path.push(".overlay");
    path.into()
}

pub fn remove_beside(artifact: &Path) -> io::Result<()> {
    match std::fs::remove_file(path_beside(artifact)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

/// A section of the artifact that an overlay would leave wrong.
pub fn obstacle(base: &Container) -> Option<&str> {
    let mut tags = base.sections().map(|(tag, _)| tag);
    tags.find(|&tag| KNOWN.iter().all(|known| known.tag != tag))
}

/// Replaces the overlay of `base`, which lies at `artifact`. `edited` are sorted, and `graph` comes
/// from a [`graph::Amendment`] of the same files.
pub fn write(
    artifact: &Path,
    base: &Container,
    manifest: &Manifest,
    graph: Patches,
    edited: &[Edited],
) -> Result<()> {
    let stored = Graph::open(&Tables::require(base, graph::SECTION)?);
    let replaced = edited.iter().map(|it| (stored.symbol_range(it.file), it.segment.documents()));
    let definitions = Splice::replacing(stored.definitions().len(), replaced);
    let rows = edited.iter().map(|it| (it.file.index()..it.file.index() + 1, 1));
    let rows = Splice::replacing(stored.files.len(), rows);
    let frames = |section, own: Vec<FrameRow>| {
        let tables = Tables::require(base, section)?;
        let mut patches = PatchWriter::new(&tables, None);
        patches.table(&rows, own);
        Ok::<_, Error>(patches.finish())
    };

    let _guard = WriteGuard::beside(artifact);
    let mut out = ContainerWriter::create(&path_beside(artifact))?.unflushed();
    let segments: Vec<_> = edited.iter().map(|it| (it.file, it.segment)).collect();
    let changes = Changes {
        base: base.identity(),
        graph,
        sources: frames(frames::SOURCES, edited.iter().map(|it| it.source).collect())?,
        facts: frames(frames::FACTS, edited.iter().map(|it| it.facts).collect())?,
        text: text::amend(base, &segments, &definitions, &mut out)?,
        edited: edited.iter().map(|it| stored.symbol_range(it.file).start as u32).collect(),
        definitions,
        codes: edited.iter().flat_map(|it| it.codes).map(|code| code.0).collect(),
    };
    base.intact()?;
    out.add(SECTION, &rkyv::to_bytes::<BoxedError>(&changes).map_err(io::Error::other)?)?;
    manifest.write(&mut out)?;
    out.finish().map(drop)
}
