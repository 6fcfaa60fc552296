//! All that one run of setup will do, and the report of what it did.

use std::sync::Arc;

use almanac_engine::page::Page;
use almanac_engine::session::Session;
use almanac_tools::answer::{Answer, Outcome};
use anyhow::Result;
use serde::Serialize;

use super::change::{Change, Part};
use super::index::Indexing;

#[derive(Default)]
pub(super) struct Plan {
    changes: Vec<Change>,
    pub indexing: Option<Indexing>,
    pub report: Report,
}

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub clients: Vec<&'static str>,
    changes: Vec<Changed>,
    /// What pulling or building said.
    index: Option<String>,
    pub snippets: Vec<Snippet>,
    pub next_steps: Vec<String>,
    errors: Vec<String>,
}

#[derive(Serialize)]
struct Changed {
    file: &'static str,
    action: &'static str,
    diff: String,
}

#[derive(Serialize)]
pub(super) struct Snippet {
    pub client: &'static str,
    pub file: &'static str,
    pub text: String,
}

impl Plan {
    /// A file that cannot be edited is reported, and the others are still done.
    pub(super) fn of(parts: Vec<Part>, change: impl Fn(Part) -> Result<Option<Change>>) -> Self {
        let mut plan = Self::default();
        for part in Part::joined(parts) {
            match change(part) {
                Ok(Some(new)) if !plan.changes.iter().any(|old| old.is_of_same_file(&new)) => {
                    plan.changes.push(new)
                }
                Ok(_) => {}
                Err(error) => plan.report.left_alone(part.file, &error),
            }
        }
        plan
    }

    pub(super) fn touches(&self, file: &str) -> bool {
        self.changes.iter().any(|change| change.file == file)
    }

    pub(super) fn edits_files(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Empty if there is nothing to do.
    pub(super) fn preview(&self, session: &Session) -> String {
        let indexing = self.indexing.map(|indexing| indexing.intention(session) + "\n");
        let parts: Vec<_> = self.changes.iter().map(Change::diff).chain(indexing).collect();
        if parts.is_empty() {
            String::new()
        } else {
            format!("In {}:\n\n{}", session.root().display(), parts.join("\n"))
        }
    }

    /// The files come first, so that the index takes them in and is not stale at once.
    pub(super) fn carry_out(self, session: &Arc<Session>) -> Report {
        let mut report = self.report;
        for change in self.changes {
            match change.apply() {
                Ok(()) => report.changes.push(Changed {
                    file: change.file,
                    action: change.action(),
                    diff: change.diff(),
                }),
                Err(error) => report.left_alone(change.file, &error),
            }
        }
        match self.indexing.map(|indexing| indexing.run(session)).transpose() {
            Ok(said) => report.index = said,
            Err(error) => report.errors.push(format!("{error:#}")),
        }
        report
    }
}

impl Report {
    pub(super) fn errors(&self) -> &[String] {
        &self.errors
    }

    fn left_alone(&mut self, file: &str, error: &anyhow::Error) {
        let error = format!("{file} is left alone: {error:#}; mend that and run setup again");
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}

impl Answer for Report {
    fn render(&self, page: &mut Page) {
        for Changed { file, action, .. } in &self.changes {
            page.path(file).line(format_args!(": {action}"));
        }
        if let Some(said) = &self.index {
            page.line(said);
        } else if self.changes.is_empty() {
            page.line("Nothing was changed.");
        }
        for Snippet { client, file, text } in &self.snippets {
            page.heading(format_args!("For {client}, merge this into {file}:"));
            page.line(text.trim_end());
        }
        if !self.next_steps.is_empty() {
            page.heading("Next");
            self.next_steps.iter().for_each(|step| page.line(format_args!("  {step}")));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.errors.is_empty() { Outcome::Answered } else { Outcome::Failed }
    }
}
