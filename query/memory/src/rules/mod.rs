//! The project's own rules and decision records. They are read from the checkout as it is, and never
//! copied into the log.

mod split;

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use almanac_engine::session::Context;
use almanac_format::paths::{extension, file_name, folder_of};
use almanac_host::platform::Stamp;
use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::anchor::Code;
use crate::record::{Kind, Memory, Tier, Time};
use crate::store::Store;

/// In any folder.
const RULE_FILES: &[&str] = &[
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    ".clinerules",
    ".cursorrules",
    ".rules",
    ".windsurfrules",
    "copilot-instructions.md",
];
const RULE_FOLDERS: &[&str] = &[
    ".claude/rules",
    ".clinerules",
    ".continue/rules",
    ".cursor/rules",
    ".github/instructions",
    ".junie",
    ".kiro/steering",
    ".roo/rules",
    ".windsurf/rules",
];
const RECORD_FOLDERS: &[&str] =
    &["adr", "adrs", "architecture-decisions", "decision-records", "decisions"];
/// Where the files and the record folders are looked for without an index, or if newer than it.
const USUAL_PLACES: &[&str] = &["", ".claude/", ".github/", "doc/", "docs/", "docs/architecture/"];
/// What lies under these is another project's, or an example.
const FOREIGN_FOLDERS: &[&str] = &["fixtures", "node_modules", "testdata", "third_party", "vendor"];
const PROSE_EXTENSIONS: &[&str] = &["adoc", "md", "mdc", "rst", "txt"];
/// Each recall compares their stamps, and a one-shot command reads them all.
const MAX_FILES: usize = 500;
const MAX_FILE_BYTES: u64 = 256 * 1024;

/// Those of the artifact's paths that hold rules.
struct Indexed(Vec<String>);

struct Reading {
    stamps: Vec<(String, Stamp)>,
    store: Arc<Store>,
}

#[derive(Default)]
struct LastReading(Mutex<Option<Reading>>);

/// `None` if the project has no such file.
pub(crate) fn store(context: &Context) -> Result<Option<Arc<Store>>> {
    let files = files(context);
    if files.is_empty() {
        return Ok(None);
    }
    let stamps: Vec<_> =
        files.iter().map(|(path, metadata)| (path.clone(), Stamp::of(metadata))).collect();
    let kept = context.session().kept().get_or_make(|| Ok(LastReading::default()))?;
    let mut last = kept.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(reading) = last.as_ref().filter(|reading| reading.stamps == stamps) {
        return Ok(Some(reading.store.clone()));
    }
    let store = Arc::new(Store::unkept(read(context, &files)?)?);
    *last = Some(Reading { stamps, store: store.clone() });
    Ok(Some(store))
}

fn read(context: &Context, files: &[(String, Metadata)]) -> Result<Vec<Memory>> {
    let code = Code::new(context);
    let mut seen = FxHashSet::default();
    let mut memories = Vec::new();
    for (path, metadata) in files {
        let Some((kind, text)) = kind_of(path).zip(code.on_disk(path)) else { continue };
        let saved = metadata.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
        let saved: Time = saved.and_then(|time| time.to_string().parse().ok()).unwrap_or_default();
        let parts = if kind == Kind::Decision { split::record(&text) } else { split::rules(&text) };
        for (line, content) in parts {
            // Each client's file often has a copy of the same rules.
            let hash = blake3::hash(content.as_bytes());
            if seen.insert(hash) {
                memories.push(Memory {
                    id: hash.to_hex()[..32].parse()?,
                    tier: Tier::Procedural,
                    source: Some(format!("{path}:{line}")),
                    ..Memory::new(kind, content, saved)
                });
            }
        }
    }
    Ok(memories)
}

/// Rule files come before records.
fn files(context: &Context) -> Vec<(String, Metadata)> {
    let root = context.root();
    let mut paths = BTreeSet::new();
    for place in USUAL_PLACES.iter().filter(|place| root.join(place).is_dir()) {
        for path in entries(root, place) {
            if RECORD_FOLDERS.contains(&file_name(&path)) {
                paths.extend(entries(root, &format!("{path}/")));
            }
            paths.insert(path);
        }
    }
    for folder in RULE_FOLDERS {
        paths.extend(entries(root, &format!("{folder}/")));
    }
    if let Ok(indexed) = indexed(context) {
        paths.extend(indexed.0.iter().cloned());
    }
    let mut paths: Vec<String> = paths.into_iter().filter(|it| kind_of(it).is_some()).collect();
    paths.sort_by_cached_key(|path| kind_of(path) == Some(Kind::Decision));
    context.cut(&mut paths, MAX_FILES, "rule files and decision records", "`search` has them all");
    let mut files = Vec::new();
    for path in paths {
        match root.join(&path).symlink_metadata() {
            Ok(metadata) if metadata.is_file() && metadata.len() > MAX_FILE_BYTES => {
                context.warn(format!("{path} is over 256 KiB, so its rules are not recalled."));
            }
            Ok(metadata) if metadata.is_file() => files.push((path, metadata)),
            _ => {}
        }
    }
    files
}

fn indexed(context: &Context) -> Result<Arc<Indexed>> {
    let graph = context.graph()?;
    context.kept()?.get_or_make(|| {
        let paths = graph.files.path.iter().filter(|path| kind_of(path).is_some());
        Ok(Indexed(paths.map(str::to_owned).collect()))
    })
}

/// `prefix` is empty or ends in a slash.
fn entries(root: &Path, prefix: &str) -> Vec<String> {
    let entries = fs::read_dir(root.join(prefix)).into_iter().flatten().flatten();
    entries.map(|entry| format!("{prefix}{}", entry.file_name().display())).collect()
}

/// What a file's memories are, if it has any.
fn kind_of(path: &str) -> Option<Kind> {
    let name = file_name(path);
    let folder = folder_of(path);
    let is_under = |names: &[&str]| folder.split('/').any(|part| names.contains(&part));
    let is_prose = || PROSE_EXTENSIONS.contains(&extension(path).as_str());
    let is_among_rules = || RULE_FOLDERS.iter().any(|rules| folder.contains(*rules));
    let is_overview = || {
        let name = name.to_lowercase();
        name.starts_with("readme.") || name.starts_with("index.") || name.contains("template")
    };
    let kind = if RULE_FILES.contains(&name) || (is_prose() && is_among_rules()) {
        Kind::Note
    } else if is_prose() && is_under(RECORD_FOLDERS) && !is_overview() {
        Kind::Decision
    } else {
        return None;
    };
    (!is_under(FOREIGN_FOLDERS)).then_some(kind)
}
