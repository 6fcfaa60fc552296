//! Garbles what the indexer reads beside the source: reports, settings, SCIP indexes and the sections
//! of a base. A build takes them or says why not.
//!
//! With `FUZZ_SECONDS` set, it goes on for that long.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use almanac_format::{Artifact, text};
use almanac_tests::{Repo, SECTIONS, replace_section, section};
use fastrand::Rng;
use protobuf::Message;
use scip::types::Index;

use crate::scip::compiled_shop;

const SOURCE: &str = "--- a.py\ndef f():\n    return g()\ndef g(): ...\n--- go.mod\nmodule x\n";
const ROUNDS: u64 = 120;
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
/// Of the marks in a SCIP symbol.
const SIGNS: [&str; 14] =
    ["", " ", "  ", "`", "``", "é", "#", ".", "/", "(", ")", "[", "!", "local "];
const NUMBERS: [i32; 10] = [0, 1, 2, 3, 8, 13, 1 << 16, -1, i32::MAX, i32::MIN];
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
    let (repo, compiled) = compiled_shop();
    repo.add(SOURCE).commit("Add a script");
    let report = repo.outside("lcov.info");
    fs::write(&report, SOUND[0].1).unwrap();
    repo.build_with(&[
        "--line-history",
        "--scip",
        &compiled,
        "--coverage",
        report.to_str().unwrap(),
    ]);
    let base = repo.outside("base.alm");
    fs::rename(repo.index_path(), &base).unwrap();
    // So that a build cannot copy the base's sections whole.
    repo.edit("a.py", "...", "pass").commit("Fix the script");

    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let mut outcomes = [0, 0];
    for seed in (0..).take_while(|&seed| seed < ROUNDS || Instant::now() < deadline) {
        let random = &mut Rng::with_seed(seed);
        let (name, bytes) = match random.u8(..3) {
            0 => ("--base", garbled_base(&repo, &base, random)),
            1 => ("--scip", garbled_index(fs::read(&compiled).unwrap(), random)),
            _ => {
                let (name, sound) = random.choice(SOUND).unwrap();
                (name, garbled(sound.into(), &PIECES, random))
            }
        };
        let is_flag = name.starts_with("--");
        let path = if is_flag { repo.outside("garbled") } else { repo.path(name) };
        fs::write(&path, &bytes).unwrap();
        let mut build = repo.command("almanac-index");
        build.args(["build", "--clean", "--line-history", "--model", "none"]);
        if is_flag {
            build.arg(name).arg(&path);
        }
        outcomes[usize::from(succeeds(build, &format!("{name}, seed {seed}")))] += 1;
        fs::remove_file(path).unwrap();
    }
    println!("{} refused, {} taken", outcomes[0], outcomes[1]);
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

#[test]
fn a_base_that_makes_tantivy_panic_is_damage_and_no_bug() {
    let repo = Repo::indexed(SOURCE);
    let base = repo.outside("base.alm");
    fs::rename(repo.index_path(), &base).unwrap();
    let sound = section(&base, text::SECTION);
    let mut complaints = (0..sound.len() / 4).map(|cell| {
        let mut bytes = sound.clone();
        bytes.as_chunks_mut().0[cell] = i32::MAX.to_le_bytes();
        replace_section(&base, text::SECTION, &bytes);
        let mut build = repo.command("almanac-index");
        build.args(["build", "--clean", "--model", "none", "--base"]).arg(&base);
        String::from_utf8(build.output().unwrap().stderr).unwrap()
    });
    let said = complaints.find(|said| said.contains("a length or an offset is wrong")).unwrap();
    assert!(said.starts_with("warning: ") && !said.contains("a bug in"), "{said}");
}

fn succeeds(mut build: Command, input: &str) -> bool {
    let output = build.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    let is_sound = matches!(output.status.code(), Some(0 | 1)) && !said.contains("a bug in");
    assert!(is_sound, "{input}: {}: {said}", output.status);
    output.status.success()
}

fn garbled(mut bytes: Vec<u8>, pieces: &[&str], random: &mut Rng) -> Vec<u8> {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let end = bytes.len().min(at + random.usize(..4));
        bytes.splice(at..end, random.choice(pieces).unwrap().bytes());
    }
    bytes
}

/// Most keep their encoding, since the others get no further than the protobuf library.
fn garbled_index(sound: Vec<u8>, random: &mut Rng) -> Vec<u8> {
    if random.u8(..4) == 0 {
        return garbled(sound, &PIECES, random);
    }
    let mut index = Index::parse_from_bytes(&sound).unwrap();
    for _ in 0..random.usize(1..4) {
        let document = random.choice(&mut index.documents).unwrap();
        let occurrence = random.choice(&mut document.occurrences).unwrap();
        let number = random.choice(NUMBERS).unwrap();
        let text = match random.u8(..8) {
            0 => &mut document.relative_path,
            1..4 => &mut occurrence.symbol,
            4 => {
                occurrence.symbol_roles = number;
                continue;
            }
            5 => {
                document.position_encoding = protobuf::EnumOrUnknown::from_i32(number);
                continue;
            }
            _ => {
                *random.choice(&mut occurrence.range).unwrap() = number;
                continue;
            }
        };
        *text = String::from_utf8_lossy(&garbled(text.clone().into(), &SIGNS, random)).into();
    }
    index.write_to_bytes().unwrap()
}

/// With right checksums, and a few wrong cells in one section.
fn garbled_base(repo: &Repo, sound: &Path, random: &mut Rng) -> Vec<u8> {
    let artifact = Artifact::open(sound).unwrap();
    let present = SECTIONS.iter().filter(|&&it| artifact.container().locate(it).unwrap().is_some());
    let changed = *random.choice(Vec::from_iter(present)).unwrap();
    let mut bytes = section(sound, changed);
    for _ in 0..random.usize(1..4) {
        let number = random.choice(NUMBERS).unwrap();
        *random.choice(bytes.as_chunks_mut().0).unwrap() = number.to_le_bytes();
    }
    let forged = repo.outside("forged.alm");
    fs::copy(sound, &forged).unwrap();
    replace_section(&forged, changed, &bytes);
    fs::read(forged).unwrap()
}
