//! The sound artifact, overlay and memory log from which every input starts, and the names that
//! occur in them.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::LazyLock;

use almanac_format::{Artifact, overlay};

/// Names another artifact to start from, whose larger graph reaches more code.
pub(super) const ARTIFACT_VARIABLE: &str = "FUZZ_ARTIFACT";
/// `tests/tests/refreshing/fuzz_sample.rs` makes it.
const SAMPLE_ARTIFACT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fuzz/sample/index.alm");
pub(super) const GOLDEN_ARTIFACT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tests/golden/v1.alm");
pub(super) const GOLDEN_LOG: &str = include_str!("../../../../tests/tests/memory/golden/v1.log");
/// Of the golden log's decision, note, superseded note and error.
pub(super) const MEMORY_IDS: [&str; 4] = ["166639f1", "000000aa", "52740347", "a7a36f08"];
const QUESTIONS: [&str; 3] = ["why is the secret checked", "shipping a parcel", "which port"];
const MAX_SYMBOLS: usize = 40;
const MAX_FILES: usize = 8;

pub(super) static SAMPLE: LazyLock<Sample> = LazyLock::new(Sample::read);

pub(super) struct Sample {
    pub artifact: Vec<u8>,
    pub overlay: Option<Vec<u8>>,
    /// The paths and texts of its first files.
    pub files: Vec<(String, String)>,
    /// The ids of its symbols and files, the most used first.
    pub ids: Vec<String>,
    /// Those ids, bare names, the ids of memories, and questions.
    pub words: Vec<String>,
}

impl Sample {
    fn read() -> Self {
        let path = std::env::var_os(ARTIFACT_VARIABLE)
            .map_or_else(|| SAMPLE_ARTIFACT.into(), PathBuf::from);
        let artifact = Artifact::open(&path).unwrap();
        let graph = artifact.graph().unwrap();
        let sources = artifact.sources().unwrap();
        let files =
            graph.files.ids().filter(|&file| graph.file_symbol(file).is_some()).take(MAX_FILES);
        let files = files
            .map(|file| (graph.files.path.get(file).to_owned(), sources.text(file).unwrap()))
            .collect();

        let mut symbols: Vec<_> = graph.symbols.ids().collect();
        symbols.sort_by_key(|&symbol| Reverse(graph.incoming(symbol).len()));
        symbols.truncate(MAX_SYMBOLS);
        let ids: Vec<_> = symbols.iter().map(|&symbol| graph.public_id(symbol)).collect();
        let names = symbols.iter().map(|&symbol| graph.symbols.name.get(symbol));
        let words = names
            .chain(MEMORY_IDS)
            .chain(QUESTIONS)
            .map(str::to_owned)
            .chain(ids.clone())
            .collect();
        let overlay = std::fs::read(overlay::path_beside(&path)).ok();
        Self { artifact: std::fs::read(path).unwrap(), overlay, files, ids, words }
    }
}
