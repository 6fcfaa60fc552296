//! `get_overview`

use almanac_engine::pack::tokens;
use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, listed};
use almanac_engine::session::Context;
use almanac_format::paths::prefix_of;
use almanac_insight::Evidence;
use almanac_insight::overview::{Module, Overview, survey};
use anyhow::Result;

use super::phrases;
use crate::answer::{Answer, answer};
use crate::memory::{one_line, write_brief};
use crate::registry::{Effect, Set, Tool, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "get_overview",
    command: Some("overview"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Get oriented in a repository or folder. Modules, entry points, stack, central \
        symbols, hotspots and owners, in under 600 tokens. Call it first in unfamiliar code.",
    returns: "`path`, `summary`, `files` and `lines` (of product code), `languages`, `stack: \
              [{ecosystem, dependencies}]`, `modules: [{path, files, lines, summary, key_symbols, \
              uses, bus_factor}]`, `module_count`, `other_folders`, `entry_points: [{path, line, \
              name}]`, `central_symbols: [{id, path, line, users}]`, `hotspots: [{path, score, \
              recent_commits, recent_fixes}]`, `commits`, `since`, `older_commits`, `owners: [{name, share, \
              last}]`, `bus_factor`, `authors`, `most_active`, `index: {skipped, incomplete, \
              history, vectors}`, and for the root `brief: {last_context, preferences, \
              recurring_errors, memories, frequent_symbols}`, which adds up to 300 tokens. \
              It and each module have the last wiki's `model_summary: {text, by}` while their code \
              is unchanged",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(overview(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// A folder or file
        path: String = ".",
    }
}

/// Leaves room under 600 for a note on history or staleness.
const MAX_TOKENS: usize = 540;
/// The text starts with this many modules, and half as many of everything else, and shrinks until
/// it fits.
const MOST_MODULES: usize = 10;
const MAX_SUMMARY: usize = 160;
const MAX_MODEL_SUMMARY: usize = 300;
const MAX_MODULE_SUMMARY: usize = 70;

fn overview(context: &Context, request: &Request) -> Result<Overview> {
    survey(&Evidence::open(context)?, &context.targets()?.place(&request.path)?)
}

impl Answer for Overview {
    fn render(&self, page: &mut Page) {
        let fits = |&modules: &usize| {
            tokens::count_written(|draft| write(draft, self, modules)) <= MAX_TOKENS
        };
        write(page, self, (2..=MOST_MODULES).rev().find(fits).unwrap_or(1));
        write_brief(page, &self.brief);
    }
}

fn write(page: &mut Page, overview: &Overview, modules: usize) {
    let others = modules.div_ceil(2);
    phrases::model_summary(page, overview.model_summary.as_ref(), MAX_MODEL_SUMMARY);
    let mut line = |label: &str, text: String| {
        if !text.is_empty() {
            page.line(format_args!("{label}{text}"));
        }
    };
    line("", clip(&overview.summary, MAX_SUMMARY).into_owned());
    line("", size(overview));
    for stack in &overview.stack {
        let names = stack.dependencies.iter().map(|name| name.trim_start_matches("github.com/"));
        line(&format!("Stack ({}): ", stack.ecosystem), listed(names, others + 1));
    }
    let entries = overview
        .entry_points
        .iter()
        .map(|entry| format!("{}:{} ({})", entry.path, entry.line, entry.name));
    line("Entry points: ", listed(entries, others));
    let central = overview.central_symbols.iter().take(others);
    line(
        "Central: ",
        listed(
            central.map(|it| format!("{} {}:{}", it.site.name(), it.site.path, it.site.line)),
            others,
        ),
    );
    let hotspots = overview.hotspots.iter().take(others);
    let hotspots =
        hotspots.map(|it| format!("{} {}/{}", it.path, it.recent_commits, it.recent_fixes));
    line("Hotspots (commits/fixes in the last year): ", listed(hotspots, others));
    phrases::owners(page, &overview.ownership);
    write_modules(page, overview, modules);
}

fn size(overview: &Overview) -> String {
    let files = counted(overview.files, "source file");
    let lines = counted(overview.lines as usize, "line");
    let mut facts = vec![if overview.files == 0 {
        files
    } else {
        format!("{files}, {lines} ({})", overview.languages.join(", "))
    }];
    facts.extend(overview.since.iter().map(|since| {
        let older = if overview.older_commits { ", older ones not indexed" } else { "" };
        format!("{} since {since} (no merges{older})", counted(overview.commits, "commit"))
    }));
    let index = &overview.index;
    facts.extend(
        (index.skipped > 0).then(|| format!("{} not indexed", counted(index.skipped, "path"))),
    );
    facts.extend(
        (index.incomplete > 0)
            .then(|| format!("{} parsed in part", counted(index.incomplete, "file"))),
    );
    facts.extend((!index.vectors).then(|| "no vectors".to_owned()));
    facts.join("; ")
}

fn write_modules(page: &mut Page, overview: &Overview, shown: usize) {
    match overview.module_count {
        0 => {}
        all if all > shown => page.heading(format_args!(
            "The {shown} largest of {all} modules (pass a path to go deeper)"
        )),
        _ => page.heading("Modules"),
    }
    overview.modules.iter().take(shown).for_each(|module| write_module(page, module));
    if !overview.other_folders.is_empty() {
        page.line(format_args!("Not product code: {}", listed(&overview.other_folders, shown)));
    }
}

fn write_module(page: &mut Page, module: &Module) {
    let mut facts = vec![counted(module.lines as usize, "line")];
    facts.extend((module.bus_factor == 1).then(|| "bus factor 1".to_owned()));
    // A module's own words are worth more than its symbols' names, and there is seldom room for
    // both.
    let about = match &module.model_summary {
        _ if !module.summary.is_empty() => module.summary.clone(),
        Some(written) => format!("A model: {}", one_line(&written.text, MAX_MODULE_SUMMARY)),
        None => module.key_symbols.join(", "),
    };
    let folder = prefix_of(&module.path);
    facts.extend(
        module
            .uses
            .first()
            .map(|used| format!("uses {}", used.strip_prefix(folder).unwrap_or(used))),
    );
    page.path(&module.path)
        .dim(format_args!(" ({}) ", facts.join(", ")))
        .line(clip(&about, MAX_MODULE_SUMMARY));
}
