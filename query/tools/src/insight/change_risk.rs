//! `get_change_risk`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed, percent};
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::change::{ChangeRisk, ChangedFile, Filter, assess};
use anyhow::Result;
use serde::Serialize;

use super::{affected_tests, phrases};
use crate::answer::{Answer, Outcome, answer};
use crate::memory::write_notes;
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_change_risk",
    command: Some("change-risk"),
    sets: &[Set::Core, Set::Review],
    effect: Effect::Reads,
    description: "Check your edit, a commit or a range. What it broke, callers to check, tests to \
        run, its risk.",
    returns: "`change`, `broken: [{id, change: removed|renamed|signature, now, uses: [{path, \
              line}]}]`, `score`, `percentile`, `level: low|medium|high`, `baseline`, `files: \
              [{file, added, removed, risk, fixes, recent_fixes}]`, `ignored`, `symbols`, \
              `callers`, `tests: [{id, path, line}]`, `missing_partners: [{path, with, share}]`, `memories`. \
              It reads the live diff and needs no new build. `now` is a definition's new id or \
              signature. `broken` is null if `almanac-index` is missing or fails, and `percentile` \
              and `level` are with fewer than 5 commits to compare.\n\n`extensions` and \
              `exclude_patterns` (gitignore's, besides those in `.riskignore`) choose the files \
              that are scored, and `baseline` how many recent commits it is ranked against. With \
              `fail_on` the exit status is 1 if anything broke or that could not be checked, and for `high` \
              also at that level.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(change_risk(context, &arguments.into())),
};

almanac_format::vocabulary! {
    enum FailOn {
        Broken = 0 as "broken",
        High = 1 as "high",
    }
}
choice!(FailOn);

// The list of core tools has no room for more descriptions.
parameters! {
    struct Request {
        /// Such as main..HEAD; uncommitted work by default
        revspec: Option<String>,
        fail_on: Option<FailOn>,
        extensions: Vec<String>,
        exclude_patterns: Vec<String>,
        baseline: usize [0..=2000] = 200,
    }
}

#[derive(Serialize)]
struct Review {
    #[serde(flatten)]
    change: ChangeRisk,
    #[serde(skip)]
    fail_on: Option<FailOn>,
}

impl Answer for Review {
    fn render(&self, page: &mut Page) {
        self.change.render(page);
    }

    fn outcome(&self) -> Outcome {
        let is_sound = self.change.broken.as_ref().is_some_and(Vec::is_empty);
        let passes = self.fail_on.is_none_or(|limit| {
            is_sound && (limit == FailOn::Broken || self.change.level != Some("high"))
        });
        if passes { Outcome::Answered } else { Outcome::Failed }
    }
}

const FILES_SHOWN: usize = 10;
const SITES_SHOWN: usize = 10;
const PARTNERS_SHOWN: usize = 5;

fn change_risk(context: &Context, request: &Request) -> Result<Review> {
    let evidence = Evidence::open(context)?;
    let filter = Filter::new(&evidence, &request.extensions, &request.exclude_patterns)?;
    let change = assess(&evidence, request.revspec.as_deref(), &filter, request.baseline)?;
    Ok(Review { change, fail_on: request.fail_on })
}

impl Answer for ChangeRisk {
    fn render(&self, page: &mut Page) {
        let ignored =
            if self.ignored > 0 { format!(" ({} ignored)", self.ignored) } else { String::new() };
        let size = format!("{}{ignored}", counted(self.files.len(), "file"));
        if self.files.is_empty() {
            super::write_broken(page, self.broken.as_deref().unwrap_or_default());
            return page.line(format_args!(
                "No changes in {}: {size}. `revspec` takes a commit or a range.",
                self.change
            ));
        }
        page.text(format_args!("{}, {size}: ", self.change));
        match self.level.zip(self.percentile) {
            Some((level, percentile)) => page
                .strong(format_args!("{level} risk"))
                .line(format_args!(", above {percentile}% of {} recent commits", self.baseline)),
            None => page.line("too few commits to rank it against"),
        }
        match self.broken.as_deref() {
            Some([]) => page.line("No broken use found."),
            broken => super::write_broken(page, broken.unwrap_or_default()),
        }
        self.files.iter().take(FILES_SHOWN).for_each(|file| write_file(page, file));
        if self.files.len() > FILES_SHOWN {
            page.line(format_args!(
                "and {} that count for less",
                counted(self.files.len() - FILES_SHOWN, "file")
            ));
        }
        phrases::sites(page.gap(), "Touches", &self.symbols, SITES_SHOWN);
        phrases::sites(page, "Callers to check", &self.callers, SITES_SHOWN);
        affected_tests::write_first(page, &self.affected);
        let partners = self
            .missing_partners
            .iter()
            .map(|it| format!("{} ({} of commits to {})", it.path, percent(it.share), it.with));
        if !self.missing_partners.is_empty() {
            page.line(format_args!("Usually changed too: {}", listed(partners, PARTNERS_SHOWN)));
        }
        write_notes(page, &self.memories);
    }
}

fn write_file(page: &mut Page, file: &ChangedFile) {
    page.path(&file.file).text(format_args!(" +{} -{}", file.added, file.removed));
    match file.risk {
        None => page.line(", not in the index"),
        Some(risk) if file.fixes == 0 => page.line(format_args!(", risk {risk:.2}")),
        Some(risk) => {
            let fixes = counted(file.fixes, "past fix");
            page.line(format_args!(
                ", risk {risk:.2}, {fixes} ({} in the last year)",
                file.recent_fixes
            ));
        }
    }
}
