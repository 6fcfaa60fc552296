//! The command line.

use std::fmt::Display;
use std::io::Write;

use almanac_host::terminal::{warn, without_escapes};
use anyhow::Result;
use clap::Parser;

use crate::{broken, build, publish, watch};

/// Indexes a repository's source and history into one portable artifact, which `almanac` answers
/// from
#[derive(Parser)]
#[command(name = "almanac-index", version)]
pub(crate) enum Command {
    /// Index a working tree or a commit; only what changed since the last build is parsed
    Build {
        #[command(flatten)]
        request: build::Request,
        /// Print the summary as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Keep the artifact fresh while files are edited and branches are switched
    Watch(watch::Request),
    /// Put an artifact into a store under its commit, for `almanac pull`
    Publish(publish::Request),
    /// Say what the change on standard input broke, for `almanac`
    #[command(hide = true)]
    Broken { root: std::path::PathBuf },
}

impl Command {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Build { request, json } => {
                let summary = build::run(&request)?;
                summary.warnings.iter().for_each(warn);
                show(if json { summary.to_json()? } else { summary.to_string() })
            }
            Self::Broken { root } => broken::run(&root),
            Self::Watch(request) => watch::run(request),
            Self::Publish(request) => show(publish::run(&request)?),
        }
    }
}

/// Prints a command's result.
fn show(result: impl Display) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{}", without_escapes(&result.to_string()))?)
}

#[test]
fn the_command_line_keeps_its_contract() {
    almanac_tests::contract::Promises::of_program(&<Command as clap::CommandFactory>::command())
        .check("almanac-index");
}
