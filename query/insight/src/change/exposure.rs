//! Scores a change: the risk of each file that it edits, weighted by how much of the file it edits.

use almanac_engine::BadCall;
use almanac_format::graph::FileId;
use almanac_host::platform;
use anyhow::{Context as _, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::risk::Scores;
use crate::{Evidence, tally};

const IGNORE_FILE: &str = ".riskignore";
const MAX_IGNORE_BYTES: u64 = 1 << 20;
/// The risk of a file that the index lacks, which is mostly a new one: about that of a mid-sized
/// source file.
const UNKNOWN_FILE_RISK: f64 = 0.15;
/// A fault in a test, a document or a script seldom reaches a user.
const SIDE_FILE_WEIGHT: f64 = 0.2;

/// Which files count, in the change and in the commits that it is ranked against.
pub struct Filter {
    ignored: Gitignore,
    extensions: Vec<String>,
}

impl Filter {
    /// Leaves out what `.riskignore` or the patterns match, and the folders that the index skipped.
    pub fn new(evidence: &Evidence, extensions: &[String], patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new("");
        for folder in evidence.graph.files.path.iter().filter(|path| path.ends_with('/')) {
            builder.add_line(None, &format!("/{}", globset::escape(folder)))?;
        }
        let mut bytes = Vec::new();
        if let Ok(file) = platform::open_without_links(evidence.context.root(), IGNORE_FILE) {
            std::io::Read::read_to_end(
                &mut std::io::Read::take(file, MAX_IGNORE_BYTES),
                &mut bytes,
            )?;
        }
        for (number, line) in
            (1..).zip(almanac_format::decode::decode(bytes).unwrap_or_default().lines())
        {
            builder
                .add_line(None, line)
                .with_context(|| format!("{IGNORE_FILE}:{number} is not a gitignore pattern"))?;
        }
        for pattern in patterns {
            builder
                .add_line(None, pattern)
                .map_err(|error| BadCall(format!("`exclude_patterns`: {error}")))?;
        }
        let extensions = extensions
            .iter()
            .map(|it| format!(".{}", it.trim_start_matches(['*', '.']).to_lowercase()));
        Ok(Self { ignored: builder.build()?, extensions: extensions.collect() })
    }

    pub fn keeps(&self, path: &str) -> bool {
        let has_extension =
            self.extensions.iter().any(|extension| path.to_lowercase().ends_with(extension));
        (self.extensions.is_empty() || has_extension)
            && !self
                .ignored
                .matched_path_or_any_parents(path.trim_start_matches('/'), false)
                .is_ignore()
    }
}

/// The logarithm makes a change that is spread over many files score above one of the same size in
/// a single file.
pub(super) fn of_file(
    evidence: &Evidence,
    scores: &Scores,
    file: Option<FileId>,
    lines: u32,
) -> f64 {
    let risk = match file {
        Some(file) if evidence.is_product(file) => scores.score(file),
        Some(file) => SIDE_FILE_WEIGHT * scores.score(file),
        None => UNKNOWN_FILE_RISK,
    };
    risk * f64::from(lines).ln_1p()
}

/// The scores of people's newest commits, apart from the one that is being judged.
///
/// The artifact has no line counts, which would make a build ten times slower, so git supplies them
/// now.
pub(super) fn of_recent_commits(
    evidence: &Evidence,
    scores: &Scores,
    filter: &Filter,
    count: usize,
    own: Option<&str>,
) -> Vec<f64> {
    let Some(history) = &evidence.history else { return Vec::new() };
    let by_people = history.commits.ids().filter(|&commit| !history.commits.automated.get(commit));
    let ids = by_people
        .map(|commit| history.hex(commit))
        .filter(|id| Some(id.as_str()) != own)
        .take(count);
    let ids: Vec<_> = ids.filter(|id| !id.is_empty()).collect();
    if ids.is_empty() {
        return Vec::new();
    }
    let mut arguments = vec![
        "--no-walk",
        "--ignore-missing",
        "--numstat",
        "-z",
        "--format=%x01",
        "--relative",
        "-M",
    ];
    arguments.extend(ids.iter().map(String::as_str).chain(["--"]).chain(tops_to_read(evidence)));
    let log = evidence.context.git().run("log", &arguments).unwrap_or_else(|error| {
        let why = match evidence.context.git().is_partial() {
            true => {
                format!("this partial clone lacks them; `git log --stat -{count}` fetches them")
            }
            false => error.to_string(),
        };
        evidence.context.warn(format!("The change is not ranked against recent commits: {why}."));
        String::new()
    });
    let score = |commit: &str| {
        let counted = line_counts(commit).into_iter().filter(|(path, _)| filter.keeps(path));
        counted
            .map(|(path, lines)| of_file(evidence, scores, evidence.graph.file(path), lines))
            .reduce(|sum, it| sum + it)
    };
    log.split('\u{1}').filter_map(score).collect()
}

/// The root's other entries if a folder of it was skipped, which spares git the counting of
/// vendored lines.
fn tops_to_read<'a>(evidence: &Evidence<'a>) -> Vec<&'a str> {
    let tops = evidence.graph.files.path.iter().filter_map(|path| path.split_inclusive('/').next());
    let is_skipped = |top: &&str| top.ends_with('/') && evidence.graph.file(top).is_some();
    let (skipped, others): (Vec<_>, Vec<_>) =
        tally(tops).into_iter().map(|(top, _)| top).partition(is_skipped);
    if skipped.is_empty() { Vec::new() } else { others }
}

/// Reads `added TAB removed TAB path NUL`. After a rename the path is empty, and the old and the
/// new one follow.
fn line_counts(numstat: &str) -> Vec<(&str, u32)> {
    let mut fields = numstat.split('\0');
    let mut counts = Vec::new();
    while let Some(field) = fields.next() {
        if let [added, removed, path] =
            field.trim_start_matches('\n').splitn(3, '\t').collect::<Vec<_>>()[..]
        {
            let path = if path.is_empty() { fields.nth(1).unwrap_or_default() } else { path };
            counts.push((path, added.parse().unwrap_or(0) + removed.parse().unwrap_or(0)));
        }
    }
    counts
}
