//! What `fit.py` reads.

use std::process::Command;

use almanac_tests::{Output, Repo, parse};
use serde_json::json;

#[test]
fn the_changed_function_is_marked_among_the_candidates() {
    let repo =
        Repo::indexed("--- tax.py\ndef levy():\n    return 1\n\ndef refund():\n    return 2\n");
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::copy(repo.index_path(), path("base.alm")).unwrap();
    let instance = json!({"id": "1", "commit": "base", "query": "A refund is wrong", "lines": {"tax.py": [5]}});
    let set = json!({"repo": "shop", "instances": [instance]});
    std::fs::write(path("set.json"), set.to_string()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_almanac-benches"));
    command.current_dir(folder.path());
    command.args(["measures", "--checkouts", ".", "--keep", ".", "--out", "out", "set.json"]);
    Output::of(&mut command).text();

    let contents = parse(&std::fs::read_to_string(path("out/set.json")).unwrap());
    assert_eq!(contents["queries"][0]["paths"], json!(["tax.py"]));
    let width = |table: &str| contents[table].as_array().unwrap().len();
    let bytes = std::fs::read(path("out/set.f32")).unwrap();
    let values = Vec::from_iter(bytes.as_chunks::<4>().0.iter().map(|it| f32::from_le_bytes(*it)));
    let (file, definitions) = values.split_at(width("file_columns"));
    let marks = Vec::from_iter(definitions.chunks(width("definition_columns")).map(|row| row[0]));
    assert_eq!((file[0], marks), (1.0, vec![0.0, 0.0, 1.0]));
}
