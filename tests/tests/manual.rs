//! The manual's links, and the paths that it names, lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use almanac_tests::{Repo, entries};

/// A path in backticks that starts so is one of the project's.
const FOLDERS: [&str; 7] =
    ["artifact-format/", "benches/", "ci/", "tests/fuzz/", "indexer/", "query/", "tests/tests/"];

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn pages(root: &Path) -> Vec<PathBuf> {
    entries(root.join("docs"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchor that GitHub gives to each heading.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

fn dead_ends(root: &Path) -> Vec<String> {
    let mut dead = Vec::new();
    for page in [root.join("README.md")].into_iter().chain(pages(root)) {
        let text = prose(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        let links = links.filter(|link| !link.contains("://") && !leads_somewhere(&page, link));
        let words = text.split('`').skip(1).step_by(2).flat_map(str::split_whitespace);
        let paths = words
            .filter(|word| FOLDERS.iter().any(|it| word.starts_with(it)) && !word.contains('*'));
        let paths = paths.filter(|path| !root.join(path).exists());
        dead.extend(
            links.chain(paths).map(|it| format!("{}: {it}", page.file_name().unwrap().display())),
        );
    }
    dead
}

#[test]
fn every_link_anchor_and_path_exists() {
    assert_eq!(dead_ends(project()), [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = prose(&project().join("README.md"));
    for page in pages(project()) {
        assert!(
            readme.contains(&format!("(docs/{})", page.file_name().unwrap().display())),
            "{}",
            page.display()
        );
    }
}

#[test]
fn a_dead_end_is_found() {
    let repo = Repo::without_git(
        "
        --- README.md
        [a](docs/a.md#build-repo), [b](docs/b.md), [c](docs/a.md#gone) and `ci/gone --flag`
        --- docs/a.md
        ## `build [REPO]`
        ",
    );
    assert_eq!(
        dead_ends(repo.root()),
        ["README.md: docs/b.md", "README.md: docs/a.md#gone", "README.md: ci/gone"]
    );
}
