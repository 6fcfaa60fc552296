//! Files that people edit give the same answers however an editor has saved them.

use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const PROJECT: &str = r#"
    --- go/kit/kit.go
    package kit
    func Brew() {}
    --- go/main.go
    package main
    import "example.com/tea/kit"
    func main() { kit.Brew() }
    --- web/lib/index.ts
    export function brew() {}
    --- web/use.ts
    import { brew } from "kit";
    import { brew as again } from "@/index";
    brew(); again();
    --- rust/code/lib.rs
    pub fn brew() {}
    --- rust/tests/use.rs
    fn test() { kit::brew() }
    --- café/skipped.py
    --- thé/skipped.py
    --- old/skipped.py
    "#;

const EDITED: &[(&str, &str)] = &[
    ("almanac.toml", "[index]\nexclude = ['café/']\n"),
    (".almanacignore", "thé/\nold/\n"),
    (".mailmap", "Authör Uno <one@example.com>\n"),
    ("go/go.mod", "module example.com/tea\n\nrequire example.com/leaf v1.0.0\n"),
    (
        "web/package.json",
        "{\"name\": \"kit\",\n\"main\": \"lib/index.ts\",\n\"dependencies\": {\"hono\": \"4\"},}\n",
    ),
    (
        "web/tsconfig.json",
        "// Café\n{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./lib/*\"]}}}\n",
    ),
    ("rust/Cargo.toml", "[package]\nname = 'kit'\n[lib]\npath = 'code/lib.rs'\n"),
    (
        "pyproject.toml",
        "[project]\nname = 'tea'\ndescription = 'Un café'\ndependencies = ['flask']\n",
    ),
];

type Save = fn(&str) -> Vec<u8>;

const WAYS_TO_SAVE: &[(&str, Save)] = &[
    ("UTF-8", |text| text.into()),
    ("a BOM and CRLF", |text| for_windows(text).into()),
    ("UTF-16", |text| for_windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()),
];

fn for_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

fn write_roster(repo: &Repo, bytes: impl AsRef<[u8]>) {
    repo.write(repo.home().join("config/workspaces/default.toml").to_str().unwrap(), bytes);
}

#[test]
fn a_name_that_the_mailmap_has_in_latin_1_is_passed_over_aloud() {
    let repo = Repo::new("--- a.py\nx = 1\n");
    repo.write(".mailmap", b"Auth\xf6r Uno <one@example.com>\n").commit("Map a name");
    let summary = repo.build();
    assert!(summary["warnings"][0].as_str().unwrap().contains(".mailmap"), "{summary}");
    assert_eq!(column(&repo.json(&["risk", "a.py"])["files"][0]["owners"], "name"), ["Author One"]);
}

#[test]
fn rules_manifests_and_the_mailmap_are_read() {
    for (way, save) in WAYS_TO_SAVE {
        let repo = Repo::new(PROJECT);
        EDITED
            .iter()
            .fold(&repo, |repo, (path, text)| repo.write(path, save(text)))
            .commit("Configure");
        let summary = repo.build();
        assert_eq!(summary["counts"]["skipped"], json!({"excluded": 3}), "{way}");
        assert_eq!(
            (&summary["counts"]["calls"]["resolved"], &summary["incomplete"]),
            (&json!(4), &json!(0)),
            "{way}"
        );
        assert_eq!(
            column(&repo.json(&["risk", "go/main.go"])["files"][0]["owners"], "name"),
            ["Authör Uno"],
            "{way}"
        );
        for (folder, dependency) in [(".", "flask"), ("go", "leaf"), ("web", "hono")] {
            assert_contains(&repo.json(&["overview", folder])["stack"].to_string(), dependency);
        }
    }
}

#[test]
fn a_workspace_file_is_read_and_edited() {
    let other = Repo::without_git("");
    for (way, save) in WAYS_TO_SAVE {
        let repo = Repo::new("--- app.py\n");
        write_roster(&repo, save(&format!("[repos.'café']\nroot = {:?}\n", repo.root())));
        let changed =
            repo.json(&["workspace", "add", other.root().to_str().unwrap(), "--alias", "other"]);
        assert_eq!(changed["repos"], json!(["café", "other"]), "{way}");
    }
}

#[test]
fn rules_in_an_unknown_encoding_stop_the_build() {
    for path in ["almanac.toml", ".almanacignore"] {
        let repo = Repo::new("--- app.py\n");
        let error =
            repo.write(path, b"\nindex.exclude = ['caf\xe9/']\n").indexer(&["build"]).error(1);
        assert_contains(
            &error,
            &format!("{path}: line 2 is in an unknown encoding; save the file"),
        );
    }
}

#[test]
fn source_in_an_unknown_encoding_is_read_as_far_as_it_can_be_and_named() {
    let repo = Repo::new("--- app.py\n");
    let unmarked: Vec<_> = "def wide(): pass\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    repo.write("latin.py", b"# \xa9 One\ndef narrow(): pass\n").write("wide.py", unmarked);
    assert_eq!(repo.build()["incomplete"], 1);
    let found = repo.json(&["lookup", "narrow"]);
    assert_contains(&found.to_string(), "latin.py::narrow");
    assert_contains(&found["meta"]["warnings"].to_string(), "encoding");
    assert_eq!(found["meta"]["stale"], json!([]));
    assert_contains(&repo.text(&["map"]), "wide.py  skipped: binary or in an unknown encoding");
    assert_eq!(repo.indexer(&["build", "--refresh", "--json"]).json()["written"], false);
}

#[test]
fn a_nul_in_a_string_makes_no_file_binary() {
    let repo = Repo::indexed(
        "--- key.ts\nexport function key(a) { return a.join('\0'); }\n\
         --- use.ts\nimport { key } from './key';\nfunction user() { key([]); }\n",
    );
    assert_contains(&repo.json(&["impact", "key.ts::key"]).to_string(), "use.ts::user");
}

#[test]
fn a_path_is_found_however_its_accents_are_composed() {
    let spellings = ["\u{e9}", "e\u{301}"];
    for [stored, typed] in [spellings, [spellings[1], spellings[0]]] {
        let repo =
            Repo::indexed(&format!("--- th{typed}/caf{stored}/cr{stored}.py\ndef brew(): pass\n"));
        let path = format!("th{typed}/caf{typed}/cr{typed}.py");
        let absolute = repo.path(&path).display().to_string();
        for arguments in [
            &["map", &path][..],
            &["map", &absolute],
            &["map", &format!("cr{typed}.py")],
            &["lookup", &format!("{path}::brew")],
            &["lookup", &format!("{path}:1")],
            &["search", "brew", "--path", &format!("caf{typed}")],
        ] {
            assert_contains(&repo.text(arguments), "def brew");
        }
    }
}

#[test]
fn a_name_in_other_letter_case_is_pointed_out() {
    let repo = Repo::new("--- Almanac.toml\n[index]\nexclude = ['old/']\n");
    let warnings = repo.build()["warnings"].take();
    // A file system that ignores case finds the file.
    if !repo.path("almanac.toml").exists() {
        assert_contains(&warnings.to_string(), "Almanac.toml is ignored: name it almanac.toml");
    }
    write_roster(&repo, format!("[repos.own]\nroot = {:?}\n[[Links]]\n", repo.root()));
    assert_contains(
        &repo.almanac(&["workspace", "list"]).error(1),
        "default.toml:3: unknown field `Links`",
    );
}
