//! `almanac pull`: fetches the artifact of HEAD or its nearest published ancestor, and has local
//! changes folded in.

mod members;
mod pins;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::time::SystemTime;

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::workspace::{ALL, REPO, Scope, Workspace};
use almanac_engine::session::{Context, Session, short_commit};
use almanac_host::layout;
use almanac_host::progress::{self, Progress};
use almanac_host::store::{Origin, Store};
use almanac_tools::answer::{Answer, answer, reply};
use anyhow::{Context as _, Result, ensure};
use clap::ArgMatches;
use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};
use pins::Trust;
use serde::{Deserialize, Serialize};

use crate::command::{self, Command, Invocation, complain, flag, switch};

/// From further back, folding in the difference saves little over a clean build.
const MAX_ANCESTORS: usize = 1000;

pub(crate) const PULL: Command = Command { name: "pull", define, run };

fn define(command: clap::Command) -> clap::Command {
    let from =
        "A folder, s3://BUCKET/PREFIX or an HTTP(S) address [default: `store.url` in the settings]";
    command
        .about(
            "Fetch the published artifact of HEAD or its nearest ancestor, and fold in local \
                changes",
        )
        .after_help("In a workspace this pulls every member, unless --repo names one.")
        .arg(flag("from", from).value_name("STORE"))
        .arg(switch("no-build", "Do not run almanac-index afterwards"))
        .arg(switch(
            "trust-new-key",
            "Accept that the settings name another public key than this store or repository had, \
             or none",
        ))
}

#[derive(Serialize)]
struct Pulled {
    store: String,
    commit: String,
    /// How many commits HEAD has that the artifact's commit has not.
    behind: usize,
    /// As downloaded.
    bytes: u64,
    /// Whether a signature was checked.
    signed: bool,
    /// How many files were parsed to fold in local changes; null if none were folded in.
    parsed: Option<u64>,
}

impl Answer for Pulled {
    fn render(&self, page: &mut Page) {
        let place = if self.behind == 0 {
            "HEAD".to_owned()
        } else {
            format!("{} behind HEAD", counted(self.behind, "commit"))
        };
        let signature = if self.signed { "signature verified" } else { "no signature checked" };
        let commit = short_commit(&self.commit);
        let size = DecimalBytes(self.bytes);
        page.line(format_args!(
            "Pulled {commit} ({place}) from {}: {size}, {signature}.",
            self.store
        ));
        if let Some(parsed) = self.parsed {
            page.line(format_args!(
                "Folded in local changes; {} parsed.",
                counted(parsed as usize, "file")
            ));
        }
    }
}

fn run(invocation: Invocation) -> Result<ExitCode> {
    let session = Session::new(invocation.options)?;
    let arguments = invocation.arguments;
    let is_in_workspace = || Workspace::of(&session).map(|workspace| workspace.name().is_some());
    let repo = match arguments.get_one::<String>(REPO) {
        Some(alias) => Some(alias.as_str()),
        None => is_in_workspace()?.then_some(ALL),
    };
    let scope = Scope::of(&session, repo.map(Into::into).as_ref())?;
    if scope.is_all {
        return command::print(&reply(&session, invocation.format, |context| {
            answer(members::pull(context, arguments))
        })?);
    }
    let (pulled, warnings) = bring_up_to_date(&scope.session, arguments)?;
    command::print(&reply(&scope.session, invocation.format, |context| {
        warnings.into_iter().for_each(|warning| context.warn(warning));
        answer(Ok(pulled))
    })?)
}

/// What was pulled, and the warnings.
fn bring_up_to_date(session: &Session, arguments: &ArgMatches) -> Result<(Pulled, Vec<String>)> {
    let mut warnings = session.settings()?.warnings.clone();
    let choices = Choices {
        from: arguments.get_one("from"),
        trust_new_key: arguments.get_flag("trust-new-key"),
    };
    let mut pulled = pull(session, choices, &mut warnings).context("nothing was pulled")?;
    if !arguments.get_flag("no-build") {
        match fold_in(session) {
            Ok(parsed) => pulled.parsed = parsed,
            Err(error) => warnings.push(format!("Local changes are not folded in: {error:#}")),
        }
    }
    if pulled.parsed.is_none() {
        date_if_current(session);
    }
    Ok((pulled, warnings))
}

/// A pulled artifact says nothing of the working tree, so each answer would have to ask git what
/// differs. Once nothing does, the files' times are enough.
fn date_if_current(session: &Session) -> Option<()> {
    // Opened first, so that an artifact which replaces it meanwhile keeps its own date.
    let index = File::options().write(true).open(session.index_path()).ok()?;
    let started = SystemTime::now();
    let drift = Context::new(&Session::new(session.options().clone()).ok()?).drift().ok()??;
    drift.differing.is_empty().then(|| index.set_modified(started))?.ok()
}

/// Pulls from the store that the settings name, for a server that has no index. Returns what to say.
pub(crate) fn first(session: &Session) -> Result<Vec<String>> {
    let mut said = Vec::new();
    destination(session)?;
    let pulled = pull(session, Choices::default(), &mut said)?;
    said.push(format!("pulled {} from {}", short_commit(&pulled.commit), pulled.store));
    Ok(said)
}

#[derive(Clone, Copy, Default)]
struct Choices<'a> {
    from: Option<&'a String>,
    trust_new_key: bool,
}

fn pull(session: &Session, choices: Choices, warnings: &mut Vec<String>) -> Result<Pulled> {
    let bar = progress_bar();
    let so_far = || Progress::Pulling { bytes: bar.position(), of: bar.length().unwrap_or(0) };
    match session.options().index {
        Some(_) => fetch(session, choices, &bar, warnings),
        None => progress::while_first(session.root(), so_far, || {
            fetch(session, choices, &bar, warnings)
        }),
    }
}

fn fetch(
    session: &Session,
    choices: Choices,
    bar: &ProgressBar,
    warnings: &mut Vec<String>,
) -> Result<Pulled> {
    let git = session.git();
    let settings = &session.settings()?.store;
    let (address, relative_to) = match choices.from {
        Some(address) => (address, std::env::current_dir()?),
        None => (
            settings
                .url
                .as_ref()
                .context("no store is named; pass --from, or set `store.url` in almanac.toml")?,
            session.root().to_owned(),
        ),
    };
    let ancestors = git.run("rev-list", &[&format!("--max-count={MAX_ANCESTORS}"), "HEAD", "--"]);
    let ancestors = ancestors
        .context("artifacts are found by commit, so run this in a git checkout that has one")?;
    let ancestors: Vec<_> = ancestors.lines().collect();
    let prefix = git.run("rev-parse", &["--show-prefix"])?;
    let prefix = prefix.trim_end_matches('\n');
    let store = Store::open(address, &relative_to, prefix, settings)?.telling(complain);
    let origin = Origin::of_checkout(session.root());
    let origin = origin.as_ref();
    let key = settings.public_key.as_deref();
    let trust = Trust::of(&store, origin, prefix, key, choices.trust_new_key)?;

    let (position, pointer) = store.find(&ancestors, origin, trust.key())?.with_context(|| {
        format!(
            "{} has no artifact for HEAD or the {} before it; publish one, fetch more history, or \
             run `almanac-index build`",
            store.address(),
            counted(ancestors.len().saturating_sub(1), "commit"),
        )
    })?;
    let destination = destination(session)?;
    bar.set_length(pointer.blob_bytes);
    store.pull(&pointer, prefix, &destination, &|bytes| bar.set_position(bytes))?;
    warnings.extend(
        trust.remember().err().map(|error| format!("The store's key is not pinned: {error:#}")),
    );

    // Past a merge, the position in the list is only a lower bound.
    let ahead = (position > 0)
        .then(|| git.run("rev-list", &["--count", &format!("{}..HEAD", pointer.commit), "--"]));
    Ok(Pulled {
        store: store.address(),
        behind: ahead.and_then(|count| count.ok()?.trim().parse().ok()).unwrap_or(position),
        bytes: pointer.blob_bytes,
        signed: trust.key().is_some(),
        commit: pointer.commit,
        parsed: None,
    })
}

fn destination(session: &Session) -> Result<PathBuf> {
    if let Some(named) = &session.options().index {
        return Ok(layout::prepare_named_index(named)?);
    }
    let index = layout::checked_index(session.root())?;
    almanac_host::git::refuse_tracked_folder(session.root())?;
    layout::create_folder(session.root())?;
    Ok(index)
}

/// Draws only on a terminal.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("Pulling [{bar:30}] {decimal_bytes}/{decimal_total_bytes}");
    let style = style.expect("the template is well formed").progress_chars("=> ");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// How many files were parsed, if the indexer is installed and found any change.
fn fold_in(session: &Session) -> Result<Option<u64>> {
    #[derive(Deserialize)]
    struct Summary {
        written: bool,
        parsed: u64,
    }
    let mut indexer = almanac_host::indexer::command();
    indexer.args(["build", "--refresh", "--json"]).arg(session.root()).stderr(Stdio::inherit());
    indexer.args(session.options().index.iter().flat_map(|index| [Path::new("--out"), index]));
    let output = match indexer.output() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        output => output.context("cannot run almanac-index")?,
    };
    ensure!(output.status.success(), "almanac-index failed");
    let summary: Summary =
        serde_json::from_slice(&output.stdout).context("almanac-index is of another version")?;
    Ok(summary.written.then_some(summary.parsed))
}
