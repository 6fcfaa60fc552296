//! How likely a file is to need a fix, and what to know before changing it.

mod activity;
mod score;

use almanac_engine::target::Place;
use almanac_format::graph::{FileId, Role};
use anyhow::Result;
use serde::Serialize;

use self::activity::Trend;
pub use self::score::Scores;
use crate::co_change::{self, Partner};
use crate::coverage::{Coverage, Tested};
use crate::dependencies::Dependencies;
use crate::{Citation, Evidence, Ownership};

/// How many files stand for a folder.
const FILES_PER_FOLDER: usize = 8;
const MAX_PARTNERS: usize = 8;
const MAX_FIXES: usize = 3;

#[derive(Serialize)]
pub struct FileRisk {
    pub path: String,
    pub score: f64,
    pub percentile: u32,
    pub reasons: Vec<String>,
    pub commits: usize,
    pub churn_percentile: u32,
    pub trend: Option<Trend>,
    pub last_change: Option<Citation>,
    pub fixes: usize,
    pub last_fixes: Vec<Citation>,
    #[serde(flatten)]
    pub ownership: Ownership,
    pub co_changes: Vec<Partner>,
    /// The product's files come first.
    pub dependents: Vec<String>,
    pub test_dependents: usize,
    pub transitive_dependents: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Tested>,
}

#[derive(Serialize)]
pub struct Risks {
    pub files: Vec<FileRisk>,
    /// Whether the files were picked from a folder, and so are a ranking to skim.
    #[serde(skip)]
    pub is_ranking: bool,
}

/// The named files, and the riskiest files of each named folder.
pub fn assess(evidence: &Evidence, names: &[String]) -> Result<Risks> {
    let scores = Scores::of(evidence)?;
    let mut files = Vec::new();
    let mut is_ranking = true;
    for target in evidence.targets(names)? {
        let chosen = match evidence.place_of(&target) {
            Place::File(file) => {
                is_ranking = false;
                vec![file]
            }
            folder => {
                let mut ranked = scores.riskiest_first(evidence.main_files(&folder));
                let what = match folder.path(&evidence.graph) {
                    "." => "source files".to_owned(),
                    path => format!("source files in {path}"),
                };
                evidence.context.cut(
                    &mut ranked,
                    FILES_PER_FOLDER,
                    &what,
                    "name a subfolder, or a file for details",
                );
                ranked
            }
        };
        files.extend(chosen.into_iter().filter(|file| !files.contains(file)).collect::<Vec<_>>());
    }
    evidence.context.warn_of_outline(&evidence.graph, files.iter().copied());
    let files = files.into_iter().map(|file| of_file(evidence, file)).collect::<Result<_>>()?;
    Ok(Risks { files, is_ranking })
}

pub fn of_file(evidence: &Evidence, file: FileId) -> Result<FileRisk> {
    let scores = Scores::of(evidence)?;
    let dependencies = Dependencies::of(evidence)?;
    let fixes: Vec<_> = evidence.steps(file).filter(|step| step.is_fix()).collect();
    let mut dependents = dependencies.used_by(file).to_vec();
    dependents.sort_by_key(|&user| !evidence.is_product(user));
    Ok(FileRisk {
        path: evidence.path(file).to_owned(),
        score: scores.score(file),
        percentile: scores.percentile(file, |file| scores.score(file)),
        reasons: scores.reasons(evidence, file),
        commits: evidence.steps(file).count(),
        churn_percentile: scores.percentile(file, |file| scores.activity(file).churn),
        trend: evidence.steps(file).next().map(|_| scores.activity(file).trend()),
        last_change: evidence.steps(file).next().map(|step| step.cite()),
        fixes: fixes.len(),
        last_fixes: fixes.iter().take(MAX_FIXES).map(|step| step.cite()).collect(),
        ownership: Ownership::of(evidence, [file]),
        co_changes: co_change::partners(evidence, &dependencies, file)
            .into_iter()
            .take(MAX_PARTNERS)
            .collect(),
        test_dependents: dependents
            .iter()
            .filter(|&&user| evidence.role(user) == Role::Test)
            .count(),
        dependents: evidence.paths(dependents),
        transitive_dependents: dependencies.all_dependents(file).len(),
        coverage: Coverage::of(evidence)?.and_then(|coverage| coverage.file(file)),
    })
}
