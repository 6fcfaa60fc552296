//! The command line with which a client starts Almanac.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use almanac_engine::session::{NO_LOG, Options};
use anyhow::{Context as _, Result};

use super::runner::{self, Runner};

pub(super) const NAME: &str = "almanac";

pub(crate) struct Launch {
    installed: Installed,
    own_path: String,
    /// `--index` and `--memory`, if they were given.
    globals: Vec<String>,
    serve: Vec<String>,
    /// Whether the user asked for anything but the defaults, which then replaces what a file says.
    is_chosen: bool,
}

enum Installed {
    /// The bare name will do, so a committed file works for everyone.
    OnPath,
    Elsewhere,
    ByRunner(Runner),
}

impl Launch {
    pub(crate) fn new(options: &Options, tools: Option<&str>, no_watch: bool) -> Result<Self> {
        let own = std::env::current_exe().context("cannot tell where this program is")?;
        let real = own.canonicalize()?;
        let found = all_on_path(NAME).find(|file| !file.parent().is_some_and(runner::is_passing));
        let installed = match Runner::of(&real) {
            Some(runner) => Installed::ByRunner(runner),
            None if found.is_some() => Installed::OnPath,
            None => Installed::Elsewhere,
        };
        // A link outlasts an upgrade, where a package manager's own folder has a version in its name.
        let link = found.filter(|file| file.canonicalize().is_ok_and(|file| file == real));
        let own_path = text(&link.unwrap_or(own))?;
        let mut globals = Vec::new();
        for (flag, path) in [("--index", &options.index), ("--memory", &options.memory)] {
            let Some(path) = path else { continue };
            let path =
                if path == Path::new(NO_LOG) { path.clone() } else { std::path::absolute(path)? };
            globals.extend([flag.to_owned(), text(&path)?]);
        }
        let watches =
            !no_watch && options.index.is_none() && almanac_host::indexer::version().is_some();
        let serve = ["serve"].into_iter().chain(watches.then_some("--watch"));
        Ok(Self {
            installed,
            own_path,
            is_chosen: no_watch || tools.is_some() || !globals.is_empty(),
            globals,
            serve: serve
                .chain(tools.into_iter().flat_map(|tools| ["--tools", tools]))
                .map(str::to_owned)
                .collect(),
        })
    }

    /// Why the files will suit only this machine.
    pub(crate) fn caveat(&self) -> Option<String> {
        let why = match &self.installed {
            _ if !self.globals.is_empty() => self.globals.join(" "),
            Installed::Elsewhere => {
                format!("almanac is not on PATH; put {} there and run setup again", self.own_path)
            }
            Installed::ByRunner(runner) if runner.is_local => runner.words.join(" "),
            Installed::OnPath | Installed::ByRunner(_) => return None,
        };
        Some(format!("New entries hold a path of this machine, so do not commit them ({why})."))
    }

    /// The program and its global flags.
    pub(crate) fn prefix(&self) -> Vec<String> {
        [self.program(), self.globals.clone()].concat()
    }

    fn program(&self) -> Vec<String> {
        match &self.installed {
            Installed::OnPath => vec![NAME.to_owned()],
            Installed::Elsewhere => vec![self.own_path.clone()],
            Installed::ByRunner(runner) => [&runner.words[..], &[NAME.to_owned()]].concat(),
        }
    }

    /// Without a root, the server finds it from the folder in which the client starts it.
    pub(crate) fn server(&self, root: Option<&str>) -> Vec<String> {
        let root = root.into_iter().flat_map(|root| ["--root", root]).map(str::to_owned);
        self.prefix().into_iter().chain(self.serve.iter().cloned()).chain(root).collect()
    }

    /// For a client that has neither a project folder nor the shell's PATH.
    pub(crate) fn server_from_anywhere(&self, root: &Path) -> Result<Vec<String>> {
        let mut line = self.server(Some(&text(root)?));
        if !matches!(self.installed, Installed::ByRunner(_)) {
            line[0].clone_from(&self.own_path);
        } else if let Some(runner) = on_path(&line[0]) {
            line[0] = text(&runner)?;
        }
        Ok(line)
    }

    /// What becomes of a command line that a file already has. The user's arguments and wrappers
    /// stay while they work.
    pub(crate) fn revise(
        &self,
        mut line: Vec<String>,
        fresh: Vec<String>,
        root: &Path,
    ) -> Vec<String> {
        let Some(program) = line.first().filter(|_| !self.is_chosen) else { return fresh };
        let is_almanac = program.trim_end_matches(".exe").rsplit(['/', '\\']).next() == Some(NAME);
        let is_personal =
            Path::new(program).is_absolute() && matches!(self.installed, Installed::OnPath);
        match (is_almanac, can_run(program, root)) {
            (false, false) => return fresh,
            // The bare name is right for the rest of the team, even if this user's PATH lacks it.
            (true, runs) if program != NAME && (is_personal || !runs) => {
                line.splice(..1, self.program());
            }
            _ => {}
        }
        line
    }
}

/// One with a variable that the client fills in gets the benefit of the doubt.
pub(crate) fn can_run(program: &str, root: &Path) -> bool {
    let is_path = program.contains(['/', '\\']);
    program.contains(['$', '{'])
        || if is_path { root.join(program).is_file() } else { on_path(program).is_some() }
}

pub(super) fn on_path(program: &str) -> Option<PathBuf> {
    all_on_path(program).next()
}

fn all_on_path(program: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let name = format!("{program}{EXE_SUFFIX}");
    let files: Vec<_> = std::env::split_paths(&folders).map(|folder| folder.join(&name)).collect();
    files.into_iter().filter(|file| file.is_absolute() && file.is_file())
}

fn text(path: &Path) -> Result<String> {
    let text = path.to_str().map(str::to_owned);
    text.with_context(|| {
        format!("{} is not UTF-8, which clients' files cannot hold; rename it", path.display())
    })
}
