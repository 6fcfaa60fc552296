//! `get_affected_tests`

use almanac_engine::page::Page;
use almanac_engine::phrase::{counted, listed, name_in};
use almanac_engine::session::Context;
use almanac_insight::Evidence;
use almanac_insight::affected_tests::{AffectedTests, Test, select};
use almanac_insight::change::read_edit;
use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::phrases;
use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_affected_tests",
    command: Some("affected-tests"),
    sets: &[Set::Review],
    effect: Effect::Reads,
    description: "Find the tests to run for the uncommitted work, a commit or a range. Likeliest \
        first, each with its reason, and the commands that run them.",
    returns: "`change`, `tests: [{id, path, line, reason}]`, `commands`, `quick_commands`, \
              `test_files`, `untested: [{id, path, line}]`. An `id` is a case, a class or suite, or \
              a file. `commands` run the whole files of `tests` from the root, and `quick_commands` \
              the first five. `test_files` counts the repository's. `untested` needs coverage.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(affected_tests(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// A commit, or a range such as main..HEAD; the uncommitted work by default
        revspec: Option<String>,
        /// The most tests; all by default
        limit: Option<usize> [1..=100_000],
    }
}

const FILES_SHOWN: usize = 12;
const FILES_IN_A_REVIEW: usize = 3;
const UNTESTED_SHOWN: usize = 5;
/// A command that is cut would run too little, so those that do not fit are left out whole.
const COMMAND_BYTES: usize = 5_000;

#[derive(Serialize)]
struct Selection {
    change: String,
    #[serde(skip)]
    is_empty: bool,
    #[serde(flatten)]
    affected: AffectedTests,
}

fn affected_tests(context: &Context, request: &Request) -> Result<Selection> {
    let evidence = Evidence::open_quietly(context)?;
    let (change, edit) = read_edit(&evidence, request.revspec.as_deref())?;
    let affected = select(&evidence, &edit, request.limit.unwrap_or(usize::MAX))?;
    Ok(Selection { change, is_empty: edit.paths.is_empty(), affected })
}

impl Answer for Selection {
    fn render(&self, page: &mut Page) {
        let Self { change, affected, .. } = self;
        let files = by_file(&affected.tests);
        if self.is_empty {
            return page.line(format_args!(
                "No changes in {change}. `revspec` takes a commit or a range."
            ));
        }
        let all = counted(affected.test_files.max(files.len()), "test file");
        match files.len() {
            0 => page.line(format_args!("{change}: nothing ties it to any of {all}.")),
            picked => page.line(format_args!("{change}: {picked} of {all}, likeliest first")),
        }
        for &(first, others) in files.iter().take(FILES_SHOWN) {
            page.path(&first.site.path);
            name_in(&first.site.id, &first.site.path)
                .into_iter()
                .for_each(|name| _ = page.text(" ").strong(name));
            let others = if others > 0 { format!(" (+{others})") } else { String::new() };
            page.line(format_args!("{others}: {}", first.reason));
        }
        if files.len() > FILES_SHOWN {
            page.line(format_args!("and {} more", files.len() - FILES_SHOWN));
        }
        phrases::sites(page, "Never ran under coverage", &affected.untested, UNTESTED_SHOWN);
        write_commands(page, affected);
    }
}

fn write_commands(page: &mut Page, affected: &AffectedTests) {
    let AffectedTests { commands, quick_commands, .. } = affected;
    if quick_commands != commands {
        page.heading("Run first");
        quick_commands.iter().for_each(|command| page.line(command));
    }
    if !commands.is_empty() {
        page.heading("Run all of these files");
    }
    let mut room = COMMAND_BYTES;
    let mut left_out = 0;
    for command in commands {
        match room.checked_sub(command.len()) {
            Some(rest) => {
                room = rest;
                page.line(command);
            }
            None => left_out += 1,
        }
    }
    if left_out > 0 {
        let commands = counted(left_out, "command");
        page.line(format_args!(
            "Too long to show: {commands}. Set limit, run the whole suite, or use --json."
        ));
    }
}

/// Each file's first test, and how many more it has.
fn by_file(tests: &[Test]) -> Vec<(&Test, usize)> {
    let mut places = FxHashMap::default();
    let mut files: Vec<(&Test, usize)> = Vec::new();
    for test in tests {
        let place = *places.entry(&test.site.path).or_insert(files.len());
        match files.get_mut(place) {
            Some((_, others)) => *others += 1,
            None => files.push((test, 0)),
        }
    }
    files
}

/// For a review of the change.
pub(super) fn write_first(page: &mut Page, affected: &AffectedTests) {
    let files = by_file(&affected.tests);
    if files.is_empty() {
        return page.line("No test is tied to it.");
    }
    let ids = listed(files.iter().map(|(first, _)| &first.site.id), FILES_IN_A_REVIEW);
    page.line(format_args!("Tests to run, by file: {ids}"));
    affected
        .quick_commands
        .iter()
        .for_each(|command| page.line(format_args!("Run first: {command}")));
    phrases::sites(page, "Never ran under coverage", &affected.untested, UNTESTED_SHOWN);
}
