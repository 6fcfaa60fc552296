//! `get_why`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed};
use almanac_engine::session::{Context, short_commit};
use almanac_insight::Evidence;
use almanac_insight::why::{Origin, Why, explain};
use anyhow::Result;

use super::phrases;
use crate::answer::{Answer, Outcome, answer};
use crate::memory::write_notes;
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_why",
    command: Some("why"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Learn why code is the way it is, before changing a design. Quotes commits, \
        decision records and comments, and says if the code has moved on since.",
    returns: "`origins: [{target, first, excerpt, created, renames, commits, last}]`, `decisions: \
              [{title, path, line, status, date, excerpt, staleness}]`, `comments: [{id, path, \
              line, text}]`, `commits: [{commit, date, author, subject, excerpt, staleness}]`, \
              `memories`, `searched`. `staleness` is a sentence or null. A `query` that is a path \
              is taken as a target. With no argument, it lists the decision records.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(why(context, &arguments.into())),
};

parameters! {
    struct Request {
        query: Option<String>,
        /// Files, folders or symbols
        targets: Vec<String>,
    }
}

const RENAMES_SHOWN: usize = 4;

fn why(context: &Context, request: &Request) -> Result<Why> {
    let evidence = Evidence::open(context)?;
    let query = request.query.as_deref().unwrap_or_default().trim();
    if !request.targets.is_empty() {
        return explain(&evidence, query, &evidence.targets(&request.targets)?);
    }
    // On the command line the query comes first, so `why src/app.py` is the natural way to name a
    // target.
    let is_name = !query.contains(' ')
        && (query.contains(['/', '.', ':']) || almanac_format::terms::words(query).len() > 1);
    match is_name
        .then(|| context.targets())
        .transpose()?
        .and_then(|targets| targets.any(query).ok())
    {
        Some(target) => explain(&evidence, "", &[target]),
        None => explain(&evidence, query, &[]),
    }
}

impl Answer for Why {
    fn render(&self, page: &mut Page) {
        self.origins.iter().for_each(|origin| write_origin(page, origin));
        write_notes(page, &self.memories);
        if !self.decisions.is_empty() {
            page.heading("Decisions");
            self.decisions.iter().for_each(|decision| phrases::decision(page, decision));
        }
        if !self.comments.is_empty() {
            page.heading("Reasons given in the source");
        }
        for comment in &self.comments {
            page.location(&comment.path, comment.line).text(" ").line(&comment.text);
        }
        if !self.commits.is_empty() {
            page.heading("Commits");
        }
        for commit in &self.commits {
            phrases::commit(page, &commit.citation);
            phrases::quote(page, &commit.excerpt);
            phrases::staleness(page, commit.staleness.as_deref());
        }
        if reasons(self) == 0 {
            page.gap().line(format_args!("No recorded reason found in {}.", self.searched));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.origins.len() + reasons(self) == 0 { Outcome::Empty } else { Outcome::Answered }
    }
}

fn reasons(why: &Why) -> usize {
    why.decisions.len() + why.comments.len() + why.commits.len() + why.memories.len()
}

fn write_origin(page: &mut Page, origin: &Origin) {
    page.heading(format_args!("{}: {}", origin.target, counted(origin.commits, "commit")));
    let label =
        if origin.created { "Created: " } else { "Older than the stored history; first seen in " };
    phrases::commit(page.text(label), &origin.first);
    phrases::quote(page, &origin.excerpt);
    let renames = origin.renames.iter().rev().map(|rename| {
        format!(
            "{} until {} ({})",
            rename.from,
            rename.citation.date,
            short_commit(&rename.citation.commit)
        )
    });
    if !origin.renames.is_empty() {
        page.line(format_args!("Was: {}", listed(renames, RENAMES_SHOWN)));
    }
    if origin.commits > 1 {
        phrases::commit(page.text("Last: "), &origin.last);
    }
}
