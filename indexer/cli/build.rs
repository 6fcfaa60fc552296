//! Computes the extractor's fingerprint, so that stored facts are reused only by code that would
//! find the same ones.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// The code between a file's bytes and its stored facts.
const SOURCES: &[&str] = &[
    "../resolve/src/facts",
    "../lang/src",
    "../../artifact-format/format/src/decode.rs",
    "../../artifact-format/format/src/frames.rs",
    "../../artifact-format/format/src/graph/vocabulary.rs",
    "../../artifact-format/format/src/paths.rs",
    "../../artifact-format/format/src/secrets",
    "../../artifact-format/packages/src",
];
/// How the names of the packages start whose versions shape the facts or their bytes.
const PACKAGES: &[&str] =
    &["tree-sitter", "jsonc-parser", "pulldown-cmark", "rkyv", "toml", "zstd"];
const LOCK_FILE: &str = "../../Cargo.lock";

fn main() -> io::Result<()> {
    println!("cargo::rustc-env=EXTRACTOR_FINGERPRINT={:016x}", fingerprint()?);
    Ok(())
}

fn fingerprint() -> io::Result<u64> {
    // Its algorithm may change with the compiler, which costs one full parse and no wrong answer.
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rerun-if-changed={LOCK_FILE}");
    let lock_file = fs::read_to_string(LOCK_FILE)?;
    for (name, version) in lock_file.lines().zip(lock_file.lines().skip(1)) {
        if name
            .strip_prefix("name = \"")
            .is_some_and(|name| PACKAGES.iter().any(|start| name.starts_with(start)))
        {
            (name, version).hash(&mut hasher);
        }
    }
    Ok(hasher.finish())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let mut children =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children.iter().try_for_each(|child| hash_tree(child, hasher));
    }
    // By line, so that a checkout with CRLF agrees; and only code, so that an editor's swap file
    // does not count.
    if path
        .extension()
        .is_some_and(|extension| ["rs", "scm", "kt", "toml"].iter().any(|it| extension == *it))
    {
        fs::read_to_string(path)?.lines().for_each(|line| line.hash(hasher));
    }
    Ok(())
}
