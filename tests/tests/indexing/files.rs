//! Every file is indexed, or skipped with a reason.

use almanac_format::Artifact;
use almanac_tests::Repo;

use crate::{assert_rows, check, rows, source};

const FUNCTION: &str = "def café():\n    return 1\n";

/// The name and line of each definition in a file.
fn definitions(repo: &Repo, path: &str) -> Vec<(String, u32)> {
    let artifact = Artifact::open(&repo.index_path()).unwrap();
    let graph = artifact.graph().unwrap();
    let symbols =
        graph.symbols_in(graph.file(path).unwrap()).skip(1).map(|id| graph.symbols.row(id));
    symbols.map(|symbol| (symbol.name.to_owned(), symbol.line)).collect()
}

#[test]
fn git_decides_what_is_source() {
    let repo = Repo::new(
        "
        --- .gitignore
        dist/
        *.log
        --- .github/check.py
        --- build/make.py
        --- dist/tracked.js
        --- dist/ignored.js
        --- debug.log
        --- with space/模块.py
        --- vendor/lib/a.go
        --- web/node_modules/lib/a.js
        --- web/app.min.js
        --- web/package-lock.json
        ",
    );
    repo.write("web/bundle.js", "var a=f(1),b={c:2};".repeat(500))
        .write("logo.png", b"\x89PNG\0\0\0\x01\x02");
    repo.write("dump.csv", "1,2\n".repeat(100_000)).git(&["add", "--force", "dist/tracked.js"]);
    repo.commit("Add more");
    check(
        &repo,
        "
        .github/check.py: python
        .gitignore: text
        build/make.py: python
        dist/tracked.js: javascript
        dump.csv: oversized
        logo.png: binary
        vendor/: vendored
        web/app.min.js: minified
        web/bundle.js: minified
        web/node_modules/: vendored
        web/package-lock.json: lock file
        with space/模块.py: python
        ",
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn settings_and_the_ignore_file_override_both_ways() {
    let repo = Repo::new(
        "
        --- almanac.toml
        [index]
        include = ['vendor/ours/', 'dump.csv']
        exclude = ['legacy/']
        --- .almanacignore
        *.gen.py
        !app.min.js
        --- a.gen.py
        --- app.min.js
        --- legacy/old.py
        --- vendor/ours/a.go
        --- vendor/theirs/a.go
        ",
    );
    repo.write("dump.csv", "1,2\n".repeat(100_000)).commit("Add data");
    check(
        &repo,
        "
        .almanacignore: text
        a.gen.py: excluded
        almanac.toml: text
        app.min.js: javascript
        dump.csv: text
        legacy/: excluded
        vendor/: vendored
        vendor/ours/a.go: go
        ",
    );
}

#[test]
fn the_way_a_file_is_saved_changes_no_definition() {
    let repo = Repo::without_git("");
    let text = format!("#!/usr/bin/env python3\n{FUNCTION}");
    let saved: [(&str, Vec<u8>); 6] = [
        ("crlf.py", text.replace('\n', "\r\n").into()),
        ("bom.py", format!("\u{feff}{text}").into()),
        ("utf16.py", format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("unended.py", text.trim_end().into()),
        ("UPPER.PY", text.clone().into()),
        ("script", text.clone().into()),
    ];
    saved.iter().fold(&repo, |repo, (path, bytes)| repo.write(path, bytes));
    assert_eq!(repo.build()["counts"]["lines"], 3 * saved.len());
    for (path, _) in saved {
        assert_eq!(definitions(&repo, path), [("café".to_owned(), 2)], "{path}");
    }
}

#[test]
fn hostile_source_does_not_stop_the_rest() {
    let repo = Repo::without_git("");
    repo.write("good.py", FUNCTION)
        .write("broken.py", format!("{FUNCTION}<<<<<<< HEAD\ndef (:\n=======\n>>>>>>> other\n"))
        .write("nested.js", "if (a) {\n".repeat(20_000) + &"}\n".repeat(20_000))
        .write(
            "nested.go",
            format!("package a\nvar x = {}1{}", "(".repeat(20_000), ")".repeat(20_000)),
        )
        .write("line.py", format!("x = '{}'", "a".repeat(5 << 20)));
    assert!(repo.build()["incomplete"].as_u64() >= Some(1));
    assert_eq!(rows(&repo.index_path())["line.py"], "oversized");
    for path in ["good.py", "broken.py"] {
        assert_eq!(definitions(&repo, path)[0].0, "café");
    }
}

#[test]
fn a_password_in_source_is_in_no_section_and_changes_no_call() {
    let password = ["Zq7h", "unter", "2Lm9x"].concat();
    let repo = Repo::new(&format!(
        r#"
        --- app.py
        import requests
        SECRET_KEY = "{password}"
        def connect(password="{password}"):
            """Log in with password={password}."""
            requests.get("https://app:{password}@host/items?token={password}")
        def main():
            connect(password="{password}")
        "#
    ));
    repo.write("other.py", "x = 1\n").commit(&format!("Set DB_PASSWORD={password}"));
    repo.build();
    let artifact = std::fs::read(repo.index_path()).unwrap();
    assert!(!String::from_utf8_lossy(&artifact).to_lowercase().contains(&password.to_lowercase()));
    assert!(!source(&repo, "app.py").contains(&password));
    assert_eq!(definitions(&repo, "app.py").last(), Some(&("main".to_owned(), 6)));
    assert!(repo.json(&["impact", "connect"]).to_string().contains("app.py::main"));
    repo.edit("app.py", "import requests", "import requests, os");
    assert!(!repo.text(&["lookup", "connect", "--body"]).contains(&password));
}

#[test]
fn credentials_stay_out() {
    let repo = Repo::new(
        "
        --- almanac.toml
        index.include = ['*']
        --- .env
        KEY=first-hidden
        --- tls/server.key
        second-hidden
        --- config.yml
        password: third-hidden
        port: 80
        ",
    );
    check(&repo, ".env: secret\nalmanac.toml: text\nconfig.yml: text\ntls/server.key: secret");
    assert_eq!(source(&repo, "config.yml"), "password: REDACTED\nport: 80\n");
    assert_eq!(
        repo.json(&["search", "hidden", "--mode", "text"])["results"],
        serde_json::json!([])
    );
    let found = repo.json(&["search", "port", "--mode", "text"]);
    assert_eq!(found["results"][0]["path"], "config.yml");
    assert_eq!(found["meta"]["stale"], serde_json::json!([]));
}

#[test]
fn other_repositories_are_not_read() {
    let repo = Repo::new("--- a.py\n");
    let library = Repo::new("--- inner.py\n");
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "add",
        library.root().to_str().unwrap(),
        "lib",
    ]);
    repo.commit("Add a submodule");
    check(&repo, ".gitmodules: text\na.py: python\nlib/: submodule");
    repo.git(&["worktree", "add", "--quiet", "trees/other"]);
    assert_eq!(repo.build()["dirty"], false);
    assert_eq!(rows(&repo.index_path())["trees/other/"], "submodule");
}

#[test]
fn a_tracked_file_stays_when_its_folder_becomes_a_repository() {
    let repo = Repo::new("--- lib/tracked.py\n");
    repo.git(&["init", "--quiet", "lib"]);
    repo.write("lib/theirs.py", "");
    repo.build();
    assert_rows(&repo.index_path(), "lib/: submodule\nlib/tracked.py: python");
}

#[cfg(unix)]
#[test]
fn links_and_special_files_are_never_read_through() {
    use std::os::unix::fs::symlink;

    let repo = Repo::new("--- moved/a.py\n");
    std::fs::rename(repo.path("moved"), repo.outside("moved")).unwrap();
    symlink(repo.outside("moved"), repo.path("moved")).unwrap();
    symlink(repo.outside("moved/a.py"), repo.path("out.py")).unwrap();
    symlink(".", repo.path("loop")).unwrap();
    assert!(repo.isolated("mkfifo").arg("pipe.py").status().unwrap().success());
    repo.build();
    assert_rows(
        &repo.index_path(),
        "loop: symlink\nmoved: symlink\nout.py: symlink\npipe.py: not a regular file",
    );

    repo.remove("pipe.py").commit("Add links");
    check(&repo, "loop: symlink\nmoved: symlink\nout.py: symlink");
}

#[cfg(target_os = "linux")]
#[test]
fn unusable_paths_are_listed() {
    use std::os::unix::ffi::OsStrExt;

    let repo = Repo::new("--- a.py\n");
    let folder = repo.root().join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("b.py"), "").unwrap();
    repo.write("two\nlines.py", "").commit("Add odd names");
    check(&repo, "a.py: python\ncaf%E9/b.py: unusable path\ntwo%0Alines.py: unusable path");
}
