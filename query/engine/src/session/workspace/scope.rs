//! The `repo` argument, which every tool takes and none declares.

use std::path::Path;
use std::sync::Arc;

use almanac_host::layout;
use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::Workspace;
use crate::BadCall;
use crate::session::{Context, Options, Session};

pub const REPO: &str = "repo";
/// The value of [`REPO`] that means every member.
pub const ALL: &str = "all";

/// Which repositories a call is about.
#[derive(Clone)]
pub struct Scope {
    /// The process's own session, which leads to its workspace.
    pub(super) origin: Arc<Session>,
    /// The one that is asked about; with `is_all`, the origin.
    pub session: Arc<Session>,
    pub(super) alias: Option<String>,
    pub is_all: bool,
}

impl Scope {
    pub fn home(session: &Arc<Session>) -> Self {
        Self { origin: session.clone(), session: session.clone(), alias: None, is_all: false }
    }

    /// With no argument a call is about the repository that the process was started in, or outside
    /// any about all.
    pub fn of(session: &Arc<Session>, argument: Option<&Value>) -> Result<Self> {
        let alias = match argument {
            None | Some(Value::Null) => "",
            // The path of the working tree that the session is of.
            Some(Value::String(path)) if Path::new(path) == session.root() => "",
            Some(Value::String(alias)) => alias.trim(),
            Some(_) => {
                bail!(BadCall(format!("`{REPO}` must be text: a repository's alias, or {ALL}")))
            }
        };
        let home = Self::home(session);
        if alias.is_empty()
            && session.options().workspace.is_none()
            && layout::is_root(session.root())
        {
            return Ok(home);
        }
        let workspace = Workspace::of(session)?;
        let position = match alias {
            "" => workspace.home,
            ALL => None,
            alias => Some(workspace.position(alias)?),
        };
        let Some(position) = position else { return Ok(Self { is_all: true, ..home }) };
        let alias = Some(workspace.repos[position].alias.clone());
        Ok(Self { session: workspace.session(session, position)?, alias, ..home })
    }

    /// The scope of one member of this one's workspace.
    pub(super) fn member(&self, workspace: &Workspace, position: usize) -> Result<Self> {
        Ok(Self {
            origin: self.origin.clone(),
            session: workspace.session(&self.origin, position)?,
            alias: Some(workspace.repos[position].alias.clone()),
            is_all: false,
        })
    }

    /// The workspace's other members by alias, for a call whose answer stays about this one.
    pub fn others(&self) -> Vec<(String, Result<Context>)> {
        let workspace = match Workspace::of(&self.origin) {
            Ok(workspace) => workspace,
            Err(error) => return vec![("the workspace".to_owned(), Err(error))],
        };
        let own = self.alias.as_ref().map_or(workspace.home, |it| workspace.position(it).ok());
        let other = |position: usize| {
            let context = self.member(&workspace, position).map(Context::within);
            (workspace.repos[position].alias.clone(), context)
        };
        (0..workspace.repos.len()).filter(|&position| Some(position) != own).map(other).collect()
    }

    /// What is stored goes to one repository, which must have somewhere to keep it.
    pub fn admit_writer(&self, tool: &str) -> Result<()> {
        if !self.is_all && self.alias.is_none() {
            return Ok(());
        }
        let workspace = Workspace::of(&self.origin)?;
        let Some(alias) = &self.alias else {
            bail!(BadCall(format!(
                "{tool} writes to one repository; set `{REPO}` to one of {}",
                workspace.aliases()
            )));
        };
        let has_checkout = workspace.repos[workspace.position(alias)?].location.root.is_some();
        ensure!(
            has_checkout,
            BadCall(format!(
                "`{alias}` is an artifact without a checkout, so it keeps no memories"
            ))
        );
        Ok(())
    }
}

/// The options with which a command that knows one repository acts on the member that `--repo`
/// names.
pub fn options_for(command: &str, options: Options, alias: Option<&String>) -> Result<Options> {
    let Some(alias) = alias else { return Ok(options) };
    let scope = Scope::of(&Session::new(options)?, Some(&alias.as_str().into()))?;
    ensure!(
        !scope.is_all,
        BadCall(format!("`almanac {command}` is about one repository; pass its alias as --{REPO}"))
    );
    Ok(scope.session.options().clone())
}
