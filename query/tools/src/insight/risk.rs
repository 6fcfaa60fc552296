//! `get_risk`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed, percent};
use almanac_engine::session::Context;
use almanac_insight::coverage::Tested;
use almanac_insight::risk::{FIXES_READ, FileRisk, Risks, assess};
use almanac_insight::{Evidence, Scope};
use anyhow::Result;

use super::phrases;
use crate::answer::{Answer, Outcome, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_risk",
    command: Some("risk"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "See how risky code is before editing it. Churn, fixes, dependents, co-changes, \
        owners.",
    returns: "`files: [{path, target, scope, score, file_score, percentile, reasons, commits, \
              older_commits, churn_percentile, trend, last_change, fixes, last_fixes, \
              fixed_functions: [{id, path, line, fixes}], owners: [{name, share, last}], \
              bus_factor, authors, most_active, co_changes: [{path, commits, share, no_import}], \
              dependents, test_dependents, transitive_dependents, coverage}]`. `commits` counts \
              every stored non-merge commit that changed the target, across renames. Where `scope` \
              is `lines`, only `file_score`, the percentiles and the dependents are the file's. \
              `dependents` are the paths of the direct ones; the other two are counts. Here and \
              below, a commit is `{commit, date, author, co_authors, subject}`, with the date of \
              committing in UTC.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(risks(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// Files, symbols or file:line; a folder or commit ranks its files
        targets: Vec<String>,
    }
}

const PATHS_SHOWN: usize = 5;

fn risks(context: &Context, request: &Request) -> Result<Risks> {
    assess(&Evidence::open(context)?, &request.targets)
}

impl Answer for Risks {
    fn render(&self, page: &mut Page) {
        if self.files.is_empty() {
            page.line("There is no source file here to rank.");
        }
        for file in &self.files {
            if self.is_ranking { write_row(page, file) } else { write_file(page.gap(), file) }
        }
    }

    fn outcome(&self) -> Outcome {
        if self.files.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}

fn write_row(page: &mut Page, file: &FileRisk) {
    page.strong(format_args!("{:.2} ", file.score)).path(&file.path);
    let untested = file.coverage.filter(Tested::is_untested).map(|it| format!("; {it}"));
    page.line(format_args!(
        "  {}, {}{}",
        file.reasons.join(", "),
        counted(file.dependents.len(), "dependent"),
        untested.unwrap_or_default()
    ));
}

fn write_file(page: &mut Page, file: &FileRisk) {
    let is_lines = file.scope == Scope::Lines;
    let rank = format!("above {}% of product files", file.percentile);
    let reasons = file.reasons.join(", ");
    page.path(&file.target).strong(format_args!(" risk {:.2}", file.score));
    if is_lines {
        page.line(format_args!(": {reasons}. Its file has {:.2}, {rank}", file.file_score));
    } else {
        page.line(format_args!(", {rank}: {reasons}"));
    }
    if let Some(last) = &file.last_change {
        let trend = file.trend.map_or("dormant", |trend| trend.name());
        let commits = counted(file.commits, "commit");
        let fixes = counted(file.fixes, "fix");
        let older = if file.older_commits { ", older ones not indexed" } else { "" };
        let churn = if is_lines {
            String::new()
        } else {
            format!("churn percentile {}, ", file.churn_percentile)
        };
        page.line(format_args!(
            "History (UTC, no merges{older}): {commits}, {fixes}; {churn}{trend}"
        ));
        phrases::commit(page.text("Last: "), last);
        for fix in file.last_fixes.iter().filter(|fix| fix.commit != last.commit) {
            phrases::commit(page.text("Fix: "), fix);
        }
    }
    let mended = file
        .fixed_functions
        .iter()
        .map(|it| format!("{}:{} ({})", it.site.name(), it.site.line, it.fixes));
    if !file.fixed_functions.is_empty() {
        let fixes = counted(file.fixes.min(FIXES_READ), "fix");
        page.line(format_args!("Fixed in the last {fixes}: {}", listed(mended, PATHS_SHOWN)));
    }
    phrases::owners(page, &file.ownership);
    file.coverage.iter().for_each(|tested| page.line(format_args!("Coverage: {tested}")));
    page.text(if is_lines { "Dependents of its file: " } else { "Dependents: " });
    match (file.dependents.len(), file.test_dependents, file.transitive_dependents) {
        (0, ..) => page.line("none proven"),
        (direct, tests, all) => page.line(format_args!(
            "{direct} direct ({tests} of them tests), {all} in all: {}",
            listed(&file.dependents, PATHS_SHOWN)
        )),
    }
    let partners = file.co_changes.iter().map(|partner| {
        let note = if partner.no_import { " (no import links them)" } else { "" };
        format!("{} {}{note}", partner.path, percent(partner.share))
    });
    if !file.co_changes.is_empty() {
        page.line(format_args!("Changes with: {}", listed(partners, PATHS_SHOWN)));
    }
}
