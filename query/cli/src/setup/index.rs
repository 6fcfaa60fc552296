//! Gets a checkout its artifact, by running the commands that a user would.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use almanac_engine::session::workspace::Workspace;
use almanac_engine::session::{Context, Session};
use anyhow::{Context as _, Result, ensure};

use crate::command::complain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Indexing {
    /// Pull if a store is named; build if none is, or it has nothing.
    Obtain,
    /// Take in what has changed, with the artifact's own options.
    Refresh,
    /// Build again, so that a layer which failed gets another try.
    Complete,
}

impl Indexing {
    /// An artifact that was named by `--index` is never refreshed: it may be of another checkout.
    pub(crate) fn needed(session: &Arc<Session>) -> Option<Self> {
        let context = Context::new(session);
        if !context.artifact().is_ok_and(|artifact| artifact.container().verify().is_ok()) {
            return Some(Self::Obtain);
        }
        let drift = context.drift().ok().flatten().filter(|_| session.options().index.is_none())?;
        (!drift.differing.is_empty() || drift.head != drift.indexed_commit).then_some(Self::Refresh)
    }

    pub(crate) fn intention(self, session: &Session) -> String {
        match (self, store(session)) {
            (Self::Obtain, Some(store)) => {
                format!("Pull the index from {store}, or else build it.")
            }
            (Self::Obtain | Self::Complete, _) => "Build the index.".to_owned(),
            (Self::Refresh, _) => "Refresh the index.".to_owned(),
        }
    }

    /// Returns what the command said.
    pub(crate) fn run(self, session: &Arc<Session>) -> Result<String> {
        let index = |flag: &'static str| {
            session.options().index.iter().flat_map(move |index| [Path::new(flag), index])
        };
        if self == Self::Obtain && store(session).is_some() {
            let mut pull = Command::new(std::env::current_exe()?);
            // In a workspace, a plain `pull` is of every member.
            let workspace = Workspace::of(session)?;
            let member =
                workspace.home.iter().flat_map(|&home| ["--repo", &workspace.repos[home].alias]);
            match output(
                pull.arg("pull")
                    .args(member)
                    .arg("--root")
                    .arg(session.root())
                    .args(index("--index")),
            ) {
                Ok(said) => return Ok(said),
                Err(_) => complain("building the index instead"),
            }
        }
        let mut build = almanac_host::indexer::command();
        build.arg("build").arg(session.root()).args(index("--out"));
        let kept = || Some(Context::new(session).artifact().ok()?.manifest().options);
        match self {
            Self::Obtain => build.arg("--clean"),
            Self::Refresh => build.arg("--refresh"),
            Self::Complete => {
                let kept = kept().unwrap_or_default();
                build.args(kept.history.map(|commits| format!("--history={commits}")));
                build.args(kept.line_history.then_some("--line-history"))
            }
        };
        output(&mut build).context(
            "the index was not built by almanac-index, which must be beside almanac or on PATH",
        )
    }
}

fn store(session: &Session) -> Option<&str> {
    session.settings().ok()?.store.url.as_deref()
}

/// Progress and complaints go straight to the user.
fn output(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "it failed, and has said why");
    Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
