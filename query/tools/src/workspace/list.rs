//! `list_repos`

use std::borrow::Cow;
use std::path::Path;

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, short_commit};
use almanac_format::manifest::Manifest;
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, answer};
use crate::registry::{Effect, Set, Tool};

pub const TOOL: Tool = Tool {
    name: "list_repos",
    command: None,
    sets: &[Set::Workspace],
    effect: Effect::Reads,
    description: "List the workspace's repositories, with the aliases that `repo` takes and the \
        state of each index.",
    returns: "\
`workspace`, which is null for a lone repository; `repos: [{alias, root, index, current, commit, files, symbols, languages,
problem}]`. `root` is null for an artifact without a checkout, and `index` for a checkout with its own. `current` marks the
repository that a call without `repo` is about. `problem` says why a member cannot answer, and is null if it can.",
    parameters: &[],
    run: |context, _| answer(list(context)),
};

/// Further languages are a script here and there.
const MAX_LANGUAGES: usize = 3;

#[derive(Serialize)]
struct Repos<'a> {
    workspace: Option<&'a str>,
    repos: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    alias: &'a str,
    root: Option<Cow<'a, str>>,
    index: Option<Cow<'a, str>>,
    current: bool,
    commit: Option<&'a str>,
    files: u64,
    symbols: u64,
    /// The most used first.
    languages: Vec<&'a str>,
    problem: Option<String>,
}

fn list(context: &Context) -> Result<Repos<'_>> {
    let members = context.members()?;
    let workspace = &members.workspace;
    let manifests =
        members.attempt_each(|member| member.context.graph().and(member.context.artifact()));
    let rows =
        workspace.repos.iter().zip(manifests).enumerate().map(|(position, (repo, outcome))| {
            let manifest = outcome.as_ref().ok().map(|(_, artifact)| artifact.manifest());
            Row {
                alias: &repo.alias,
                root: repo.location.root.as_deref().map(Path::to_string_lossy),
                index: repo.location.index.as_deref().map(Path::to_string_lossy),
                current: workspace.home == Some(position),
                commit: manifest.and_then(|manifest| manifest.commit.as_deref()),
                files: manifest.map_or(0, |manifest| manifest.counts.files),
                symbols: manifest.map_or(0, |manifest| manifest.counts.symbols),
                languages: manifest.map(languages).unwrap_or_default(),
                problem: outcome.err().map(|error| format!("{error:#}")),
            }
        });
    Ok(Repos { workspace: workspace.name(), repos: rows.collect() })
}

fn languages(manifest: &Manifest) -> Vec<&str> {
    let is_code = |name: &str| {
        almanac_format::graph::Language::from_name(name).is_some_and(|it| it.is_code())
    };
    let mut counts: Vec<_> =
        manifest.counts.languages.iter().filter(|(name, _)| is_code(name)).collect();
    counts.sort_by_key(|&(_, files)| std::cmp::Reverse(files));
    counts.into_iter().take(MAX_LANGUAGES).map(|(name, _)| name.as_str()).collect()
}

impl Answer for Repos<'_> {
    fn render(&self, page: &mut Page) {
        match self.workspace {
            Some(name) => page.line(format_args!(
                "Workspace {name}: {}",
                counted(self.repos.len(), "repository")
            )),
            None => page.line("A lone repository; `almanac workspace add DIR` adds others."),
        }
        for row in &self.repos {
            page.strong(row.alias).text(if row.current { " (current)  " } else { "  " });
            if let Some(problem) = &row.problem {
                page.caution(problem).end();
                continue;
            }
            let about = [counted(row.files as usize, "file"), row.languages.join(" ")];
            let commit = row.commit.map(short_commit);
            let about: Vec<_> = about
                .iter()
                .map(String::as_str)
                .chain(commit)
                .filter(|it| !it.is_empty())
                .collect();
            page.path(row.root.as_deref().or(row.index.as_deref()).unwrap_or_default());
            page.text("  ").dim(about.join(", ")).end();
        }
    }
}
