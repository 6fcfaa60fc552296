//! Builds with the real embedding model.

use crate::{Output, Repo};

impl Repo {
    /// As [`Self::indexed`], with vectors. It uses the user's own cache, where `ci/test` puts ONNX
    /// Runtime and where the word table is made once for all tests.
    #[track_caller]
    pub fn indexed_with_vectors(fixture: &str) -> Self {
        let repo = Self::new(fixture);
        let mut command = repo.command("almanac-index");
        command.env("ALMANAC_CACHE_DIR", almanac_host::layout::user_cache().unwrap());
        command.envs(
            std::env::var_os("ALMANAC_ONNXRUNTIME").map(|library| ("ALMANAC_ONNXRUNTIME", library)),
        );
        let output = Output::of(command.args(["build", "--json"]));
        assert!(!output.stderr.contains("without vectors"), "{}", output.stderr);
        output.json();
        repo
    }
}
