//! How likely a file is to need a fix, and what to know before changing it.

mod activity;
mod mended;
mod score;
mod signals;

use almanac_engine::target::{Place, Target};
use almanac_format::graph::{FileId, Role};
use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::activity::{Activity, Trend};
pub use self::mended::{FIXES_READ, Mended};
pub use self::score::Scores;
use self::signals::Signals;
use crate::co_change::{self, Partner};
use crate::coverage::{Coverage, Tested};
use crate::dependencies::Dependencies;
use crate::past::Past;
use crate::{Asked, Citation, Evidence, Ownership, Scope, Subject};

/// How many files stand for a folder.
const FILES_PER_FOLDER: usize = 8;
const MAX_PARTNERS: usize = 8;
const MAX_FIXES: usize = 3;

#[derive(Serialize)]
pub struct FileRisk {
    pub path: String,
    /// What the score, the reasons and the history are of. Percentiles and dependents are the file's.
    pub target: String,
    pub scope: Scope,
    pub score: f64,
    pub file_score: f64,
    pub percentile: u32,
    pub reasons: Vec<String>,
    pub commits: usize,
    /// Whether it is older than the stored history.
    pub older_commits: bool,
    pub churn_percentile: u32,
    pub trend: Option<Trend>,
    pub last_change: Option<Citation>,
    pub fixes: usize,
    pub last_fixes: Vec<Citation>,
    /// Only for a file that was named.
    pub fixed_functions: Vec<Mended>,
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

/// The named files and lines, and the riskiest files of each named folder or commit.
pub fn assess(evidence: &Evidence, names: &[String]) -> Result<Risks> {
    let scores = Scores::of(evidence)?;
    let asked = Asked::named(evidence, names)?;
    let riskiest = |files: Vec<FileId>, what: &str| {
        let mut ranked = scores.riskiest_first(files);
        let remedy = "name a subfolder, or a file for details";
        evidence.context.cut(&mut ranked, FILES_PER_FOLDER, what, remedy);
        ranked.into_iter().map(|file| (file, whole(evidence, file))).collect::<Vec<_>>()
    };
    let mut chosen = Vec::new();
    let mut is_ranking = true;
    for subject in asked.subjects {
        match evidence.place_of(&subject.target) {
            Place::File(file) => {
                is_ranking = false;
                chosen.push((file, subject));
            }
            folder => {
                let what = match folder.path(&evidence.graph) {
                    "." => "source files".to_owned(),
                    path => format!("source files in {path}"),
                };
                chosen.extend(riskiest(evidence.main_files(&folder), &what));
            }
        }
    }
    for record in &asked.commits {
        chosen.extend(riskiest(record.files(evidence), "files of the commit"));
    }
    let mut seen = FxHashSet::default();
    chosen.retain(|(_, subject)| seen.insert(subject.name.clone()));
    evidence.context.warn_of_outline(&evidence.graph, chosen.iter().map(|&(file, _)| file));
    let files = chosen.iter().map(|(file, subject)| {
        let mut risk = of_subject(evidence, *file, subject)?;
        if !is_ranking && subject.lines.is_none() {
            risk.fixed_functions = mended::functions(evidence, *file)?;
        }
        Ok(risk)
    });
    Ok(Risks { files: files.collect::<Result<_>>()?, is_ranking })
}

fn whole(evidence: &Evidence, file: FileId) -> Subject {
    Subject::of(evidence, Target::Place(Place::File(file)))
}

pub fn of_file(evidence: &Evidence, file: FileId) -> Result<FileRisk> {
    of_subject(evidence, file, &whole(evidence, file))
}

fn of_subject(evidence: &Evidence, file: FileId, subject: &Subject) -> Result<FileRisk> {
    let scores = Scores::of(evidence)?;
    let dependencies = Dependencies::of(evidence)?;
    let past = Past::of(evidence, subject)?;
    if subject.lines.is_some() && evidence.history.is_none() {
        let note = format!("This speaks for all of {}, not for {}.", past.name, subject.name);
        evidence.context.warn_first(note);
    }
    let signals = match subject.lines.as_ref().filter(|_| past.scope == Scope::Lines) {
        Some((_, lines)) => {
            let coverage = Coverage::of(evidence)?.zip(subject.symbol(evidence));
            let tested = coverage.and_then(|(coverage, symbol)| coverage.symbol(symbol));
            Signals::of_lines(evidence, file, lines, Activity::of(evidence, &past.steps), tested)
        }
        None => scores.signals(file),
    };
    let fixes: Vec<_> = past.steps.iter().filter(|step| step.is_fix()).collect();
    let mut dependents = dependencies.used_by(file).to_vec();
    dependents.sort_by_key(|&user| !evidence.is_product(user));
    Ok(FileRisk {
        path: evidence.path(file).to_owned(),
        target: past.name.clone(),
        scope: past.scope,
        score: signals.score(),
        file_score: scores.score(file),
        percentile: scores.percentile(file, |file| scores.score(file)),
        reasons: signals.reasons(evidence, file),
        commits: past.len(),
        older_commits: !past.is_whole,
        churn_percentile: scores.percentile(file, |file| scores.activity(file).churn),
        trend: past.steps.first().map(|_| signals.activity.trend()),
        last_change: past.records().next().map(|record| record.citation),
        fixes: fixes.len(),
        last_fixes: fixes.iter().take(MAX_FIXES).map(|step| step.cite()).collect(),
        ownership: Ownership::of_steps(evidence, &past.steps),
        co_changes: co_change::partners_in(evidence, &dependencies, file, &past.steps)
            .into_iter()
            .take(MAX_PARTNERS)
            .collect(),
        test_dependents: dependents
            .iter()
            .filter(|&&user| evidence.role(user) == Role::Test)
            .count(),
        dependents: evidence.paths(dependents),
        transitive_dependents: dependencies.all_dependents(file).len(),
        coverage: signals.tested,
        fixed_functions: Vec::new(),
    })
}
