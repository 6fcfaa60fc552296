//! What a subcommand is, and how it declares its flags and prints.

use std::io::Write;
use std::process::ExitCode;

use almanac_engine::session::Options;
use almanac_host::terminal::tell;
use almanac_tools::answer::{Format, Outcome, Reply};
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches};

/// A subcommand that is no tool, or that replaces a tool's own to add flags which MCP lacks.
pub(crate) struct Command {
    pub name: &'static str,
    /// Adds its help and arguments.
    pub define: fn(clap::Command) -> clap::Command,
    pub run: fn(Invocation) -> Result<ExitCode>,
}

pub(crate) struct Invocation<'a> {
    /// For [`Session::new`](almanac_engine::session::Session::new).
    pub options: Options,
    pub format: Format,
    pub arguments: &'a ArgMatches,
}

/// `--name VALUE`
pub(crate) fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help)
}

/// `--name`
pub(crate) fn switch(name: &'static str, help: &'static str) -> Arg {
    flag(name, help).action(ArgAction::SetTrue)
}

/// Writes a line to stderr.
pub(crate) fn complain(message: &str) {
    tell(format_args!("almanac: {message}"));
}

/// Writes a reply to stdout, and gives the exit status that it calls for.
pub(crate) fn print(reply: &Reply) -> Result<ExitCode> {
    let written = std::io::stdout().lock().write_all(reply.text.as_bytes());
    if reply.outcome == Outcome::Failed {
        return Ok(ExitCode::FAILURE);
    }
    written?;
    Ok(ExitCode::SUCCESS)
}
