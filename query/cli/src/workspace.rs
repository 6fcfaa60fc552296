//! `almanac workspace add|remove|list`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::workspace::roster::{RosterFile, check_name};
use almanac_engine::session::workspace::{Location, enumerated};
use almanac_engine::session::{Options, Session};
use almanac_format::Artifact;
use almanac_host::layout;
use almanac_tools::answer::{Answer, answer, reply};
use anyhow::{Context as _, Result, ensure};
use clap::{Arg, ArgMatches, value_parser};
use serde::Serialize;

use crate::command::{self, Command, Invocation};

pub(crate) const COMMAND: Command = Command { name: "workspace", define, run };

fn define(command: clap::Command) -> clap::Command {
    let paths = Arg::new("paths")
        .value_name("PATH")
        .num_args(1..)
        .required(true)
        .value_parser(value_parser!(PathBuf));
    let add = clap::Command::new("add")
        .about("Add repositories. A new workspace starts with the current repository too")
        .arg(paths.help(
            "A checkout, or an artifact that has none. With --index, one checkout and its artifact",
        ))
        .arg(
            command::flag("alias", "For one PATH [default: the last part of it]")
                .value_name("NAME"),
        );
    let remove = clap::Command::new("remove")
        .about("Take repositories off the list. None of their files is touched")
        .arg(Arg::new("aliases").value_name("ALIAS").num_args(1..).required(true));
    command
        .about("Keep the list of repositories that are served together")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            add,
            remove,
            clap::Command::new("list").about("Show the members and their state"),
        ])
}

#[derive(Default, Serialize)]
struct Changed {
    workspace: String,
    added: Vec<String>,
    removed: Vec<String>,
    /// Every member's alias.
    repos: Vec<String>,
}

fn run(Invocation { options, format, arguments }: Invocation) -> Result<ExitCode> {
    let (action, arguments) = arguments.subcommand().context("name an action")?;
    if action == "list" {
        let session = Session::new(options)?;
        return command::print(&almanac_tools::call(
            &session,
            &almanac_tools::workspace::LIST,
            serde_json::Map::new(),
            format,
        )?);
    }
    let index = options.index.clone();
    let session = Session::new(Options { index: None, ..options })?;
    let file = RosterFile::to_change(&session)?;
    let mut changed = Changed { workspace: file.name().to_owned(), ..Changed::default() };
    if action == "add" {
        changed.added = file.add(&newcomers(&session, &file, arguments, index)?)?;
    } else {
        changed.removed = arguments.get_many("aliases").into_iter().flatten().cloned().collect();
        file.remove(&changed.removed.iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    let repos = file.read()?.repos;
    changed.repos = repos.keys().cloned().collect();
    command::print(&reply(&session, format, |context| {
        for (alias, Location { root, index }) in
            repos.iter().filter(|(alias, _)| changed.added.contains(alias))
        {
            if let Some(root) =
                root.as_ref().filter(|root| index.is_none() && !layout::index(root).exists())
            {
                context.warn(format!(
                    "{alias} has no index yet; pull, or run `almanac-index build {}`.",
                    root.display()
                ));
            }
        }
        let is_member =
            repos.values().any(|location| location.root.as_deref() == Some(session.root()));
        if action == "add" && layout::is_root(session.root()) && !is_member {
            context.warn(format!(
                "The current repository is no member, so here pass --workspace {}.",
                file.name()
            ));
        }
        answer(Ok(changed))
    })?)
}

fn newcomers(
    session: &Session,
    file: &RosterFile,
    arguments: &ArgMatches,
    index: Option<PathBuf>,
) -> Result<Vec<(String, Location)>> {
    let paths: Vec<&PathBuf> = arguments.get_many("paths").into_iter().flatten().collect();
    let alias = arguments.get_one::<String>("alias");
    let is_about_one = alias.is_some() || index.is_some();
    ensure!(
        paths.len() == 1 || !is_about_one,
        BadCall("--alias and --index go with one PATH at a time".into())
    );
    alias.map(|alias| check_name(alias)).transpose()?;

    let mut members = Vec::new();
    for path in paths {
        let location = locate(path, index.as_deref())?;
        members.push((alias.cloned().unwrap_or_else(|| location.natural_alias()), location));
    }
    let here = Location { root: Some(session.root().to_owned()), index: None };
    let is_named = members.iter().any(|(_, location)| location.root == here.root);
    if layout::is_root(session.root()) && !is_named && file.read()?.repos.is_empty() {
        members.insert(0, (here.natural_alias(), here));
    }
    Ok(members)
}

fn locate(path: &Path, index: Option<&Path>) -> Result<Location> {
    let path = path.canonicalize().with_context(|| format!("cannot add {}", path.display()))?;
    if path.is_dir() {
        return Ok(Location {
            root: Some(path),
            index: index.map(std::path::absolute).transpose()?,
        });
    }
    ensure!(index.is_none(), BadCall("with --index, PATH is the artifact's checkout".into()));
    Artifact::open(&path)
        .with_context(|| format!("cannot add {}; name a folder or an artifact", path.display()))?;
    let root =
        path.ancestors().nth(2).filter(|root| layout::index(root) == path).map(Path::to_owned);
    Ok(Location { index: root.is_none().then_some(path), root })
}

impl Answer for Changed {
    fn render(&self, page: &mut Page) {
        let listed = |aliases: &[String]| enumerated(aliases.iter().map(String::as_str));
        match (&self.added[..], &self.removed[..]) {
            ([], []) => page.text("Nothing is new. "),
            (added, []) => page.text(format_args!("Added {}. ", listed(added))),
            (_, removed) => page.text(format_args!("Removed {}. ", listed(removed))),
        };
        page.text("The workspace ").strong(&self.workspace);
        match self.repos.len() {
            0 => page.line(" is gone."),
            count => page.line(format_args!(
                " has {}: {}.",
                counted(count, "repository"),
                listed(&self.repos)
            )),
        }
    }
}
