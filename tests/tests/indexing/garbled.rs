//! Garbles the files that the indexer reads beside the source. A build takes them or says why not.
//!
//! With `FUZZ_SECONDS` set, it goes on for that long.

use std::time::{Duration, Instant};

use almanac_tests::Repo;

const SOURCE: &str = "--- a.py\ndef f():\n    return g()\ndef g(): ...\n--- go.mod\nmodule x\n";
const ROUNDS: u64 = 60;
const PIECES: [&str; 16] = [
    "",
    "\n",
    "\r",
    "\0",
    "é",
    ":",
    ",",
    ".",
    "<",
    ">",
    "\"",
    "/",
    "-1",
    "0",
    "4294967295",
    "99999999999999999999",
];
/// The flag that names each file, or the name that it has in the root.
const SOUND: [(&str, &str); 8] = [
    ("--coverage", "TN:t\nSF:/ci/a.py\nFN:1,f\nDA:1,1\nDA:2,0,x\nBRDA:2,0,0,-\nend_of_record\n"),
    ("--coverage", "mode: set\nx/a.py:1.1,2.14 1 1\nx/a.py:3.1,3.12 1 0\n"),
    (
        "--coverage",
        r#"<coverage><sources><source>/ci</source></sources><class filename="a.py"><lines><line number="2" hits="1"/></lines></class></coverage>"#,
    ),
    (
        "--coverage",
        r#"{"files":{"a.py":{"executed_lines":[1,2],"missing_lines":[3],"contexts":{"2":["a.py::f|run"]}}}}"#,
    ),
    (
        ".mailmap",
        "# People\nA B <a@example.com> C <c@example.com>\n<d@example.com> <e@example.com>\n",
    ),
    (".almanacignore", "# Left out\n/build/\n!*.py\n**/[a-c]?.tmp\n"),
    (
        ".gitattributes",
        "*.py linguist-generated -linguist-vendored\n\"a b\" linguist-vendored=true\n",
    ),
    ("almanac.toml", "[index]\nexclude = [\"build/**\"]\nhistory = 5\n"),
];

#[test]
fn a_garbled_file_never_crashes_a_build() {
    let repo = Repo::new(SOURCE);
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let mut outcomes = [0, 0];
    for seed in (0..).take_while(|&seed| seed < ROUNDS || Instant::now() < deadline) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, sound) = random.choice(SOUND).unwrap();
        let mut bytes = sound.as_bytes().to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=bytes.len());
            let end = bytes.len().min(at + random.usize(..4));
            bytes.splice(at..end, random.choice(PIECES).unwrap().bytes());
        }
        let is_flag = name.starts_with("--");
        let path = if is_flag { repo.outside("garbled") } else { repo.path(name) };
        std::fs::write(&path, &bytes).unwrap();
        let mut build = repo.command("almanac-index");
        build.args(["build", "--clean", "--model", "none"]);
        if is_flag {
            build.arg(name).arg(&path);
        }
        let output = build.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let is_sound = matches!(output.status.code(), Some(0 | 1)) && !said.contains("a bug in");
        assert!(is_sound, "{name} {:?}: {said}", bytes.escape_ascii().to_string());
        outcomes[usize::from(output.status.success())] += 1;
        std::fs::remove_file(path).unwrap();
    }
    println!("{} refused, {} taken", outcomes[0], outcomes[1]);
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}
