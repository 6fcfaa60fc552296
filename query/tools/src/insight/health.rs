//! `get_health`

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::health::{Course, Direction, Health, Part, Plan, examine};
use anyhow::Result;

use super::{included, phrases};
use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_health",
    command: Some("health"),
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "Find the code that most needs refactoring. The worst files and functions by \
        complexity and churn, what to extract or merge, and documents that name things which are \
        gone. Ids are like extract:path::name and doc:path::name.",
    returns: "`score` (1 to 10, higher is better), `functions_checked`, `functions_marked`, \
              `files: [{path, score, priority, complexity, functions_marked, recent_commits, \
              trend: {direction: worsening|steady|improving|new, tangle, tangle_before}}]`, \
              `functions: [{id, path, line, end_line, score, priority, markers: [{name, value, \
              limit}], coverage}]`, `plans: [{id, action: extract|merge|move|group, symbol, path, line, \
              end_line, step, callers, triage}]`, `stale_docs: [{id, path, line, name, reason, \
              triage}]`",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(health(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// Files, folders or symbols; the whole repository by default
        targets: Vec<String>,
        /// Any of files, functions, plans, docs; all by default
        include: Vec<String>,
        /// The most items in each list
        limit: usize [1..=5000] = 20,
    }
}

const CALLERS_SHOWN: usize = 1;

fn health(context: &Context, request: &Request) -> Result<Health> {
    let parts = included(&request.include, Part::ALL)?;
    let evidence = Evidence::open(context)?;
    examine(&evidence, &evidence.targets(&request.targets)?, &parts, request.limit)
}

impl Answer for Health {
    fn render(&self, page: &mut Page) {
        phrases::health(page, self);
        if !self.files.is_empty() {
            page.heading(
                "Files, by complexity and churn (score, marked functions, commits in the \
                last year, nested code over six months)",
            );
        }
        for file in &self.files {
            page.path(&file.path).line(format_args!(
                " {:.1}, {}, {}, {}",
                file.score,
                file.functions_marked,
                file.recent_commits,
                trend(file.trend.as_ref())
            ));
        }
        write_functions(page, self);
        if !self.stale_docs.is_empty() {
            page.heading("Documents that name what is gone");
        }
        for doc in &self.stale_docs {
            page.location(&doc.path, doc.line)
                .text(" ")
                .strong(&doc.name)
                .text(format_args!(": {}", doc.reason));
            phrases::triage(page, doc.triage.as_ref()).end();
        }
    }
}

fn trend(course: Option<&Course>) -> String {
    match course {
        None => "trend unknown".to_owned(),
        Some(Course { direction: direction @ (Direction::Steady | Direction::New), .. }) => {
            direction.to_string()
        }
        Some(Course { direction, tangle, tangle_before }) => {
            format!("{direction} ({tangle_before} to {tangle})")
        }
    }
}

/// Each plan stands under its function, which saves naming that twice.
fn write_functions(page: &mut Page, health: &Health) {
    let write_plan = |page: &mut Page, plan: &Plan| {
        page.text(format_args!("{}-{}: {}", plan.line, plan.end_line, plan.step));
        phrases::triage(page, plan.triage.as_ref());
        match plan.callers.len() {
            0 => page.end(),
            _ => phrases::sites(page, "; callers", &plan.callers, CALLERS_SHOWN),
        }
    };
    if !health.functions.is_empty() {
        page.heading("Functions, worst first");
    }
    for function in &health.functions {
        phrases::function_health(page, function);
        health
            .plans
            .iter()
            .filter(|plan| plan.symbol == function.site.id)
            .for_each(|plan| write_plan(page.text("  lines "), plan));
    }
    if health.functions.is_empty() {
        health
            .plans
            .iter()
            .for_each(|plan| write_plan(page.strong(&plan.symbol).text(" lines "), plan));
    }
}
