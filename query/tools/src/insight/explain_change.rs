//! `explain_change`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed};
use almanac_engine::session::Context;
use almanac_insight::change::recent::{self, Recent};
use almanac_insight::{Asked, Evidence, Scope};
use anyhow::Result;

use super::phrases;
use crate::answer::{Answer, Outcome, answer};
use crate::memory::write_notes;
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "explain_change",
    command: None,
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "See what changed lately in a file, a folder or a symbol's lines. Commits with \
        their reasons and files.",
    returns: "`target`, `scope`, `since`, `until`, `total`, `commits: [{commit, date, author, subject, \
              excerpt, fix, names_symbol, files}]`, `memories`, and `last_change` if the period \
              has no commit. The period ends at the indexed commit.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(explain(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// A file, folder, symbol, file:line or commit hash
        target: String = ".",
        /// Such as 36h, 2w, 3m, 1y or 2024-05-31
        since: String = "7d",
        max_commits: usize [1..=500] = 10,
    }
}

const FILES_SHOWN: usize = 4;

fn explain(context: &Context, request: &Request) -> Result<Recent> {
    let evidence = Evidence::open(context)?;
    let mut asked = Asked::named(&evidence, std::slice::from_ref(&request.target))?;
    match asked.commits.pop() {
        Some(record) => Ok(recent::commit(&evidence, record)),
        None => recent::commits(&evidence, &asked.subjects[0], &request.since, request.max_commits),
    }
}

impl Answer for Recent {
    fn render(&self, page: &mut Page) {
        if self.total == 0 && self.last_change.is_none() {
            page.path(&self.target).line(" has no known commit");
            return write_notes(page, &self.memories);
        }
        let commits = counted(self.total, "commit");
        let since = &self.since;
        let until = &self.until;
        if let Some(scope) = self.scope {
            let kept = if scope == Scope::Folder { " to today's files" } else { "" };
            page.path(&self.target).line(format_args!(
                ": {commits}{kept} from {since} to the indexed commit of {until} (UTC, no merges)"
            ));
        }
        for commit in &self.commits {
            phrases::commit(page, &commit.citation);
            phrases::quote(page, &commit.excerpt);
            let others = commit.files.iter().filter(|file| **file != self.target);
            if others.clone().next().is_some() {
                page.text("  ").dim(listed(others, FILES_SHOWN)).end();
            }
        }
        if let Some(last) = &self.last_change {
            phrases::commit(page.text("Last: "), last);
        }
        write_notes(page, &self.memories);
    }

    fn outcome(&self) -> Outcome {
        if self.commits.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}
