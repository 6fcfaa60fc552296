//! `get_dead_code`

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::dead_code::{self, Criteria, Finding, Group, Grouping, Kind, Tier};
use anyhow::Result;
use serde::Serialize;

use super::phrases;
use crate::answer::{Answer, Outcome, answer};
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_dead_code",
    command: Some("dead-code"),
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "Find files, definitions and packages that nothing uses. Only findings marked \
        safe can be deleted without checking for users outside the repository. A finding's id is \
        path::name.",
    returns: "`findings: [{id, path, line, end_line, kind, confidence, safe_to_delete, reason, \
              triage}]`, the most certain first; `groups: [{name, findings, safe}]` if `group_by` \
              is given. Text shows the first 50 findings; JSON has all.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(dead_code(context, &arguments.into())),
};

choice!(Kind);
choice!(Tier);
choice!(Grouping);

parameters! {
    struct Request {
        kind: Option<Kind>,
        /// 0.2 adds what strings, comments, reflection or unresolved code may use
        min_confidence: f64 [0..=1] = 0.4,
        safe_only: bool = false,
        /// Only findings with a confidence above 0.7, from 0.5 to 0.7, or below 0.5
        tier: Option<Tier>,
        directory: String = ".",
        /// Also count the findings by this
        group_by: Option<Grouping>,
    }
}

const FINDINGS_SHOWN: usize = 50;
const GROUPS_SHOWN: usize = 20;

#[derive(Serialize)]
struct DeadCode {
    findings: Vec<Finding>,
    groups: Vec<Group>,
}

fn dead_code(context: &Context, request: &Request) -> Result<DeadCode> {
    let needs_history = request.group_by == Some(Grouping::Owner);
    let evidence =
        if needs_history { Evidence::open(context)? } else { Evidence::open_quietly(context)? };
    let &Request { kind, min_confidence, safe_only, tier, .. } = request;
    let place = context.targets()?.place(&request.directory)?;
    let findings =
        dead_code::find(&evidence, &Criteria { place, kind, tier, min_confidence, safe_only })?;
    let groups = request
        .group_by
        .map(|grouping| dead_code::group(&evidence, &findings, grouping))
        .unwrap_or_default();
    Ok(DeadCode { findings, groups })
}

impl Answer for DeadCode {
    fn render(&self, page: &mut Page) {
        let safe = self.findings.iter().filter(|finding| finding.safe_to_delete).count();
        page.line(format_args!(
            "{} in product code, {safe} safe to delete",
            counted(self.findings.len(), "finding")
        ));
        for group in self.groups.iter().take(GROUPS_SHOWN) {
            page.text("  ")
                .strong(&group.name)
                .line(format_args!(" {}, {} safe", group.findings, group.safe));
        }
        if self.groups.len() > GROUPS_SHOWN {
            let all = self.groups.len();
            page.line(format_args!("  Showing {GROUPS_SHOWN} of {all} groups; pass directory."));
        }
        let mut shown: Vec<_> = self.findings.iter().take(FINDINGS_SHOWN).collect();
        shown.sort_by(|one, other| one.by_reason(other));
        for alike in shown.chunk_by(|one, other| one.reason == other.reason) {
            let verdict = if alike[0].safe_to_delete { "Safe to delete" } else { "Check first" };
            page.heading(format_args!("{verdict} ({}): {}", alike[0].confidence, alike[0].reason));
            alike.iter().for_each(|finding| write_finding(page, finding));
        }
        if self.findings.len() > FINDINGS_SHOWN {
            let all = self.findings.len();
            page.gap().line(format_args!(
                "Showing {FINDINGS_SHOWN} of {all}; pass directory or kind, or use `almanac \
                 --json`."
            ));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.findings.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}

fn write_finding(page: &mut Page, finding: &Finding) {
    page.location(&finding.path, finding.line);
    if finding.end_line > finding.line {
        page.text("-").line_number(finding.end_line);
    }
    page.text(" ").strong(finding.name());
    phrases::triage(page, finding.triage.as_ref()).end();
}
