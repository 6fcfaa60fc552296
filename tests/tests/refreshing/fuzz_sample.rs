//! The artifact and the overlay from which the fuzz targets start. They are kept in the repository,
//! because the targets are built without the indexer.

use std::fs;
use std::path::Path;

use almanac_format::Artifact;
use almanac_format::graph::SymbolKind;
use almanac_format::overlay::{self, Overlay};
use almanac_format::scip;
use almanac_format::vectors::lists;
use almanac_tests::{Repo, SECTIONS, without_section};

use crate::watcher::Watcher;

const UPDATE: &str = "UPDATE_SAMPLE";
/// The golden memory log is about `auth.py`, and the golden word table knows few words but these.
const SHOP: &str = r#"
    --- README.md
    # Delivery
    Delivery takes two days.
    --- app.py
    from flask import Flask
    from auth import Admin, check_password
    app = Flask(__name__)
    @app.post("/login")
    def login():
        return check_password(Admin(), "é🦀").strip()
    --- auth.py
    class User:
        secret = None
        def greet(self): ...
    class Admin(User):
        def greet(self):
            self.secret = 1
    def check_password(user: User, password):
        "Whether the user may come in."
        return user.secret != password
    --- client.ts
    export interface Parcel { weight: number }
    export const send = (parcel: Parcel) => fetch("/login", { method: "POST" }).then(parcel.weight)
    --- package.json
    {"name": "shop", "main": "client.ts", "dependencies": {"left": "1"}}
    --- test_auth.py
    from auth import User, check_password
    def test_password():
        assert check_password(User(), None)
"#;
const COVERAGE: &str = "TN:test_password\nSF:auth.py\nDA:6,0\nDA:7,1\nDA:9,1\nend_of_record\n";

#[test]
fn the_fuzzers_sample_has_every_section_that_a_query_reads() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sample = tests.join("fuzz/sample/index.alm");
    if std::env::var_os(UPDATE).is_some() {
        make(&sample, &tests.join("tests/golden/v1.alm"));
    }
    let artifact = Artifact::open(&sample).unwrap();
    artifact.verify().unwrap();
    for section in SECTIONS.into_iter().filter(|&it| it != scip::SECTION) {
        let is_there = artifact.container().locate(section).unwrap().is_some();
        assert!(is_there, "it lacks {section:?}; run this test with {UPDATE}=1");
    }
    assert!(Overlay::beside(&sample).is_some(), "its overlay is outdated; run with {UPDATE}=1");
}

fn make(sample: &Path, golden: &Path) {
    let repo = Repo::new(SHOP);
    repo.edit("auth.py", "!=", "==").commit("Fix the check of the secret, since all came in");
    repo.git(&["mv", "client.ts", "parcel.ts"]);
    repo.commit("Rename the client\n\nCo-authored-by: Author Two <two@example.com>");
    let index = repo.index_path();
    // As a base, it passes on its small word table.
    repo.write(index.to_str().unwrap(), fs::read(golden).unwrap());
    let report = repo.outside("lcov.info");
    fs::write(&report, COVERAGE).unwrap();
    repo.indexer(&["build", "--line-history", "--coverage", report.to_str().unwrap()]).text();
    add_lists(&index);

    let watcher = Watcher::start_with(&repo, &[]);
    watcher.catch_up(&repo);
    repo.edit("auth.py", "class Admin", "    def parcel(self):\n        self.greet()\nclass Admin");
    watcher.await_line("1 parsed and");
    drop(watcher);
    fs::copy(&index, sample).unwrap();
    fs::copy(overlay::path_beside(&index), overlay::path_beside(sample)).unwrap();
}

/// A build gives none to so few files.
fn add_lists(index: &Path) {
    let artifact = Artifact::open(index).unwrap();
    let graph = artifact.graph().unwrap();
    let vectors = artifact.vectors().unwrap().unwrap();
    let codes = Vec::from_iter(vectors.codes(0..graph.definitions().len()).unwrap());
    let centroids = &codes[..3];
    let mut homes = lists::assign(centroids, &codes);
    let kinds = homes.iter_mut().zip(graph.symbols.kind.iter());
    kinds.filter(|it| it.1 == SymbolKind::File).for_each(|(home, _)| *home = centroids.len());
    let mut out = without_section(index, lists::SECTION);
    lists::write(centroids, &codes, &homes, &mut out).unwrap();
    out.finish().unwrap();
}
