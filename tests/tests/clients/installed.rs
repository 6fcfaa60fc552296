//! The command that setup writes for each way of installing. `ci/packaging` runs the real installers.

use almanac_tests::{Output, Repo, program};
use serde_json::{Value, json};

use crate::{APP, read_json};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs setup from a copy in `bin`, which is on PATH. Returns the words before `serve`, and whether
/// the file may be committed.
fn written(repo: &Repo, bin: &str) -> (Vec<Value>, bool) {
    let bin = repo.outside(bin);
    std::fs::create_dir_all(&bin).unwrap();
    for name in ["almanac", "almanac-index"] {
        // A file that this process has written may still be open in another test's child.
        Output::of(repo.isolated("cp").arg(program(name)).arg(&bin)).text();
    }
    let path = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&path).filter(|folder| !folder.join("almanac").exists());
    let mut setup = repo.isolated(bin.join("almanac"));
    setup.env("PATH", std::env::join_paths(others.chain([bin])).unwrap());
    let said = Output::of(setup.args(["setup", "--yes", "--client", "opencode"])).text();
    let line = read_json(repo, "opencode.json")["mcp"]["almanac"]["command"].take();
    repo.remove("opencode.json");
    let words = line.as_array().unwrap().iter().take_while(|word| *word != "serve");
    (words.cloned().collect(), !said.contains("do not commit"))
}

fn write(repo: &Repo, file: &str, text: impl ToString) {
    repo.write(repo.outside(file).to_str().unwrap(), text.to_string());
}

#[test]
fn a_runner_is_asked_for_the_package_that_it_was_given() {
    let repo = Repo::indexed(APP);
    let check = |bin: &str, words: &[&str], is_portable| {
        assert_eq!(written(&repo, bin), (words.iter().map(|it| json!(it)).collect(), is_portable));
    };
    let pinned = format!("almanac-cli=={VERSION}");
    check("uv/archive-v0/a/bin", &["uvx", "--from", &pinned, "almanac"], true);

    write(&repo, "pipx/CACHEDIR.TAG", "");
    write(&repo, "pipx/a/pipx_metadata.json", "{}");
    let record = format!("pipx/a/lib/python3.12/site-packages/almanac_cli-{VERSION}.dist-info");
    write(&repo, &format!("{record}/direct_url.json"), json!({"url": "file:///a.whl"}));
    let from_file = ["pipx", "run", "--spec", "almanac-cli @ file:///a.whl", "almanac"];
    check("pipx/a/bin", &from_file, false);

    write(&repo, "_npx/a/package.json", json!({"dependencies": {"almanac-cli": "^1.2.3"}}));
    let from_registry = ["npx", "--yes", "--package=almanac-cli@1.2.3", "almanac"];
    check("_npx/a/node_modules/almanac-cli-linux-x64/bin", &from_registry, true);

    write(&repo, "a.tgz", "");
    write(
        &repo,
        "_npx/b/package.json",
        json!({"dependencies": {"almanac-cli": "file:../../a.tgz"}}),
    );
    let package = format!("--package={}", repo.outside("a.tgz").canonicalize().unwrap().display());
    let from_file = ["npx", "--yes", &package, "--offline", "almanac"];
    check("_npx/b/node_modules/almanac-cli-linux-x64/bin", &from_file, false);
}

#[test]
fn the_path_of_an_active_environment_is_not_relied_on() {
    let repo = Repo::indexed(APP);
    write(&repo, "environment/pyvenv.cfg", "");
    for bin in ["environment/bin", "node_modules/.bin"] {
        let own = repo.outside(bin).join("almanac");
        assert_eq!(written(&repo, bin), (vec![json!(own)], false));
    }
}
