//! Incremental equals clean, byte for byte, over seeded sequences of edits.

use almanac_tests::Repo;
use fastrand::Rng;

use crate::PROJECT;

const SEEDS: std::ops::Range<u64> = 0..4;
const STEPS: usize = 25;
/// Few, so that files keep importing, shadowing and losing each other's definitions.
const NAMES: [&str; 4] = ["core", "main", "util", "extra"];
const FOLDERS: [&str; 3] = ["app", "lib", "tests"];
/// Each extension with a text in which `NAME` and `OTHER` are filled in.
const TEMPLATES: [(&str, &str); 6] = [
    (
        "py",
        "from app.OTHER import OTHER\nclass NAME:\n    def run(self):\n        return \
         OTHER().run()\n",
    ),
    ("go", "package lib\nfunc NAME() { OTHER() }\n"),
    ("ts", "import { OTHER } from './OTHER.js'\nexport function NAME() { OTHER() }\n"),
    ("rs", "mod OTHER;\npub fn NAME() { OTHER::OTHER() }\n"),
    ("md", "# NAME\nSee `OTHER`.\n"),
    ("yml", "NAME: OTHER\npassword: OTHER\n"),
];

#[test]
fn incremental_equals_clean() {
    for seed in SEEDS {
        let repo = Repo::indexed(PROJECT);
        let mut random = Rng::with_seed(seed);
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            steps.push(change(&repo, &mut random));
            repo.build();
            assert!(repo.builds_cleanly_to(&repo.index_path()), "seed {seed}, after {steps:#?}");
        }
    }
}

/// Returns what it did.
fn change(repo: &Repo, random: &mut Rng) -> String {
    let (extension, template) = random.choice(TEMPLATES).unwrap();
    let [name, other] = [(); 2].map(|()| random.choice(NAMES).unwrap());
    let fresh = format!("{}/{name}.{extension}", random.choice(FOLDERS).unwrap());
    let text = template.replace("NAME", name).replace("OTHER", other);
    let listed = repo.git(&["ls-files", "--cached", "--others", "--exclude-standard"]);
    let existing =
        random.choice(listed.lines().filter(|path| repo.path(path).exists()).collect::<Vec<_>>());

    match (random.u8(..10), existing) {
        (0 | 1, Some(path)) => {
            repo.write(path, text + &repo.read(path));
            format!("edit {path}")
        }
        (2, Some(path)) => {
            let moved = repo.read(path);
            repo.remove(path).write(&fresh, moved);
            format!("rename {path} to {fresh}")
        }
        (3, Some(path)) => {
            repo.remove(path);
            format!("delete {path}")
        }
        (4, _) => format!("commit {}", repo.commit("Fix a fault")),
        (5, _) => {
            repo.commit("Save before switching");
            let branches = repo.git(&["branch", "--format=%(refname:short)"]);
            let target = if branches.lines().any(|branch| branch == name) {
                vec![name]
            } else {
                vec!["-b", name, "HEAD~"]
            };
            repo.git(&[&["checkout", "--quiet"], &target[..]].concat());
            format!("switch to {name}")
        }
        (6, _) => {
            repo.git(&["add", "--all"]);
            repo.git(&["commit", "--quiet", "--amend", "--allow-empty", "--message", other]);
            "rewrite the last commit".to_owned()
        }
        _ => {
            repo.write(&fresh, text);
            format!("write {fresh}")
        }
    }
}
