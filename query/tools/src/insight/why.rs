//! `get_why`

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed};
use almanac_engine::session::{Context, short_commit};
use almanac_insight::why::{Explanation, Origin, Why, explain};
use almanac_insight::{Asked, Evidence, Scope};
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
    description: "Learn why code is as it is, before changing it. Quotes its commits, decision \
        records and comments.",
    returns: "`origins: [{target, scope, first, excerpt, created, renames, commits, last}]`, `decisions: \
              [{title, path, line, status, date, excerpt, staleness}]`, `comments: [{id, path, \
              line, text}]`, `commits: [{commit, date, author, subject, excerpt, fix, staleness, \
              of_lines, files}]`, `memories`, `searched`. `staleness` is a sentence or null. `scope` is `lines`, `file` or `folder`. For \
              lines, `commits` are up to six of those that changed them, newest first, and \
              `of_lines` names the target. `files` are given for a commit hash. A `query` that \
              is a path, a symbol or a hash is taken as a target. With no argument, it lists the decision records.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(why(context, &arguments.into())),
};

parameters! {
    struct Request {
        query: Option<String>,
        /// Paths, symbols, file:line or commits
        targets: Vec<String>,
    }
}

const RENAMES_SHOWN: usize = 4;
const FILES_SHOWN: usize = 12;

fn why(context: &Context, request: &Request) -> Result<Why> {
    let evidence = Evidence::open(context)?;
    let query = request.query.as_deref().unwrap_or_default().trim();
    if !request.targets.is_empty() {
        return explain(&evidence, query, &Asked::named(&evidence, &request.targets)?);
    }
    // On the command line the query comes first, so `why src/app.py` is the natural way to name a
    // target.
    // Only the id of a test or a heading has spaces.
    let is_id = query.split_once("::").is_some_and(|(path, _)| evidence.graph.file(path).is_some());
    let may_be_name = is_id || !(query.is_empty() || query.contains(' '));
    let asked = match may_be_name.then(|| Asked::named(&evidence, &[query.to_owned()])) {
        Some(Ok(asked)) => asked,
        Some(Err(error)) if error.is::<BadCall>() || is_location(query) => return Err(error),
        _ => return explain(&evidence, query, &Asked::default()),
    };
    let is_name = query.contains(['/', '.', ':']) || almanac_format::terms::words(query).len() > 1;
    if is_name || !asked.commits.is_empty() {
        return explain(&evidence, "", &asked);
    }
    // A plain word may be a topic as well as the name of a function.
    let mut topic = explain(&evidence, query, &Asked::default())?;
    if asked.subjects.iter().all(|subject| subject.lines.is_some()) {
        let Why { origins, mut commits, .. } = explain(&evidence, "", &asked)?;
        topic
            .commits
            .retain(|it| commits.iter().all(|own| own.citation.commit != it.citation.commit));
        commits.append(&mut topic.commits);
        topic = Why { origins, commits, ..topic };
    }
    Ok(topic)
}

/// `app.py:12` is no topic, so a slip in it must not pass for code that has no recorded reason.
fn is_location(query: &str) -> bool {
    query.rsplit_once(':').is_some_and(|(path, line)| {
        let extension = almanac_format::paths::split_extension(path).1;
        line.parse::<usize>().is_ok() && extension.starts_with(char::is_alphabetic)
    })
}

impl Answer for Why {
    fn render(&self, page: &mut Page) {
        for origin in &self.origins {
            match origin.scope {
                Scope::Lines => write_lines(page, origin, &self.commits),
                Scope::File | Scope::Folder => write_origin(page, origin),
            }
        }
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
        let others = self.commits.iter().filter(|commit| commit.of_lines.is_none());
        if others.clone().next().is_some() {
            page.heading("Commits");
        }
        others.for_each(|commit| write_commit(page, commit));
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

fn write_commit(page: &mut Page, commit: &Explanation) {
    phrases::commit(page, &commit.citation);
    phrases::quote(page, &commit.excerpt);
    phrases::quote(page, &listed(&commit.files, FILES_SHOWN));
    phrases::staleness(page, commit.staleness.as_deref());
}

fn write_lines(page: &mut Page, origin: &Origin, commits: &[Explanation]) {
    let own: Vec<_> =
        commits.iter().filter(|it| it.of_lines.as_ref() == Some(&origin.target)).collect();
    let all = counted(origin.commits, "commit");
    page.heading(format_args!("{}: {all} changed these lines (newest first, UTC)", origin.target));
    for commit in &own {
        let is_creation = origin.created && commit.citation.commit == origin.first.commit;
        write_commit(page.text(if is_creation { "Created: " } else { "" }), commit);
    }
    write_renames(page, origin);
    if !origin.created {
        page.line("They are older than the first of these.");
    }
    if own.len() < origin.commits {
        page.line(format_args!(
            "Showing {} of {all}; `explain_change` since 99y lists all.",
            own.len()
        ));
    }
}

fn write_origin(page: &mut Page, origin: &Origin) {
    let kept = if origin.scope == Scope::Folder { " to today's files" } else { "" };
    let commits = counted(origin.commits, "commit");
    page.heading(format_args!("{}: {commits}{kept} (UTC, no merges)", origin.target));
    let label =
        if origin.created { "Created: " } else { "Older than the stored history; first seen in " };
    phrases::commit(page.text(label), &origin.first);
    phrases::quote(page, &origin.excerpt);
    write_renames(page, origin);
    if origin.commits > 1 {
        phrases::commit(page.text("Last: "), &origin.last);
    }
}

fn write_renames(page: &mut Page, origin: &Origin) {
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
}
