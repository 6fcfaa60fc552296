//! Turns the reports of coverage tools into the coverage section.

mod cobertura;
mod contexts;
mod coverage_py;
mod lines;
mod paths;
mod report;
mod section;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use almanac_format::Artifact;
use almanac_format::container::ContainerWriter;
use almanac_format::coverage::SECTION;
use almanac_format::decode::Decoded;
use almanac_format::frames::FrameRow;
use almanac_format::graph::{FileRow, GraphRows};
use almanac_format::manifest::Manifest;
use almanac_format::paths::folder_of;
use anyhow::{Context, Result, bail, ensure};

use self::report::{Format, Report};
use crate::foreign_paths::Tree;

/// A report is read whole. Those of the largest repositories have a few hundred megabytes.
const MAX_REPORT_BYTES: u64 = 1 << 30;

/// What a build does about coverage.
pub(crate) enum Source<'a> {
    /// The reports, merged, with their files under the repository's paths.
    Measured(Report),
    /// With no report, a base's measurement stays.
    Kept(Option<&'a Artifact>),
}

impl<'a> Source<'a> {
    pub(crate) fn choose(
        reports: &[PathBuf],
        root: &Path,
        files: &[FileRow],
        base: Option<&'a Artifact>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        if reports.is_empty() {
            return Ok(Self::Kept(base));
        }
        let tree = Tree::of(files);
        let mut merged = Report::default();
        for path in reports {
            let failure = || format!("cannot use the coverage report {}", path.display());
            let report = read(path).with_context(failure)?;
            let inside = path.canonicalize().ok().and_then(|it| {
                Some(it.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/"))
            });
            let folder = inside.as_deref().map(folder_of);
            let (report, doubts) = paths::adopt(&tree, report, folder).with_context(failure)?;
            warnings.extend(doubts.iter().map(|doubt| format!("{}: {doubt}", path.display())));
            merged.absorb(report);
        }
        Ok(Self::Measured(merged))
    }

    /// `sources` has a row for each file of the graph.
    pub(crate) fn write(
        &self,
        graph: &GraphRows,
        sources: &[FrameRow],
        manifest: &mut Manifest,
        out: &mut ContainerWriter,
    ) -> Result<()> {
        match self {
            Self::Measured(report) => section::write(report, graph, sources, manifest, out)?,
            Self::Kept(None) => {}
            Self::Kept(Some(base)) => {
                if let Some(section) = base.container().section(SECTION)? {
                    out.add(SECTION, section)?;
                    manifest.coverage = base.manifest().coverage.clone();
                }
            }
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Report> {
    let too_large = "it is larger than 1 GiB; give a report for each part of the code";
    let file = fs::File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_REPORT_BYTES, too_large);
    let mut bytes = Vec::new();
    file.take(MAX_REPORT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_REPORT_BYTES, too_large);
    if bytes.starts_with(b"SQLite format 3\0") {
        return coverage_py::database(path).context("it is no sound data file of coverage.py");
    }
    let text = Decoded::lossy(&bytes).text;
    drop(bytes);
    match Format::of(&text) {
        Some(Format::Lcov) => lines::lcov(&text),
        Some(Format::GoProfile) => lines::go_profile(&text),
        Some(Format::Xml) => cobertura::read(&text),
        Some(Format::Json) => coverage_py::json(&text),
        None if text.trim().is_empty() => bail!("it is empty"),
        None => {
            bail!("it is not LCOV, Cobertura, a Go profile, or coverage.py's JSON or data file")
        }
    }
}
