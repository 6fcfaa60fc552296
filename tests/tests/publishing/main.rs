//! One clone publishes and another pulls.

mod folder;
mod http;
mod hub;
mod s3;
mod sharing;
mod signing;
mod soundness;

use std::fs;
use std::path::PathBuf;

use almanac_tests::{Output, Repo, assert_contains, entries};

const PROJECT: &str = "--- app.py\ndef greet(): ...\n--- other.py\ndef part(): ...\n";

/// A repository that publishes to a folder beside it.
struct Publisher {
    repo: Repo,
    store: String,
}

impl Publisher {
    fn new() -> Self {
        let repo = Repo::new(PROJECT);
        Self { store: repo.outside("store").to_str().unwrap().to_owned(), repo }
    }

    /// Builds HEAD, publishes it, and returns its id.
    #[track_caller]
    fn publish(&self, arguments: &[&str]) -> String {
        self.repo.build();
        self.repo.indexer(&[&["publish", "--to", &self.store], arguments].concat()).text();
        self.repo.git(&["rev-parse", "HEAD"])
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.repo.outside("store/v1/default").join(name)
    }

    fn objects(&self, folder: &str) -> Vec<PathBuf> {
        entries(self.folder(folder))
    }
}

/// The pull must fail with this message, and leave the clone's own artifact as it was and nothing
/// beside it.
#[track_caller]
fn assert_refused(clone: &Repo, pull: impl FnOnce() -> Output, message: &str) {
    clone.write("local.py", "").build();
    let before = fs::read(clone.index_path()).unwrap();
    assert_contains(&pull().error(1), message);
    assert!(fs::read(clone.index_path()).unwrap() == before);
    assert_eq!(entries(clone.path(".almanac")).len(), 2);
}
