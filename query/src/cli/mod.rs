//! The command line: global flags, the commands that are no tools, exit statuses and errors.

mod completions;
mod export;
mod inspect;
mod tool;

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
pub use tool::{gather, subcommand};

use crate::answer::{Format, Outcome, Reply, without_escapes, without_panic};
use crate::registry::{BadCall, Tool};
use crate::session::Options;
use crate::workspace::{self, REPO};

const COMMANDS: &[Command] = &[
    crate::serve::COMMAND,
    tool::CALL,
    inspect::STATUS,
    inspect::VERIFY,
    export::EXPORT,
    crate::pull::PULL,
    crate::setup::COMMAND,
    crate::doctor::COMMAND,
    completions::COMPLETIONS,
    crate::tools::memory::COMMAND,
    crate::workspace::COMMAND,
    #[cfg(feature = "ask")]
    crate::ask::COMMAND,
    #[cfg(feature = "ask")]
    crate::ask::SESSIONS,
    crate::report::COMMAND,
    crate::bench::COMMAND,
    #[cfg(feature = "ui")]
    crate::ui::COMMAND,
];

/// A subcommand that is no tool, or that replaces a tool's own to add flags which MCP lacks.
pub struct Command {
    pub name: &'static str,
    /// Adds its help and arguments.
    pub define: fn(clap::Command) -> clap::Command,
    pub run: fn(Invocation) -> Result<ExitCode>,
}

pub struct Invocation<'a> {
    /// For [`Session::new`](crate::session::Session::new).
    pub options: Options,
    pub format: Format,
    pub arguments: &'a ArgMatches,
}

pub fn main() -> ExitCode {
    // A panic is reported as an error by whoever catches it, unless a developer asks for more.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    without_panic(|| run(&definition().get_matches())).unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        complain(&format!("{error:#}"));
        if error.is::<BadCall>() { ExitCode::from(2) } else { ExitCode::FAILURE }
    })
}

/// `--name VALUE`
pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).help(help)
}

/// `--name`
pub fn switch(name: &'static str, help: &'static str) -> Arg {
    flag(name, help).action(ArgAction::SetTrue)
}

/// Writes a line to stderr.
pub fn complain(message: &str) {
    let _ = writeln!(std::io::stderr(), "almanac: {}", without_escapes(message));
}

/// Writes a reply to stdout, and gives the exit status that it calls for.
pub fn print(reply: &Reply) -> Result<ExitCode> {
    let written = std::io::stdout().lock().write_all(reply.text.as_bytes());
    if reply.outcome == Outcome::Failed {
        return Ok(ExitCode::FAILURE);
    }
    written?;
    Ok(ExitCode::SUCCESS)
}

fn definition() -> clap::Command {
    let global = |flag: Arg| flag.global(true).help_heading("Global options");
    let path = |name, value_name, help| {
        global(flag(name, help)).value_name(value_name).value_parser(value_parser!(PathBuf))
    };
    let is_plain = |tool: &&Tool| COMMANDS.iter().all(|command| tool.command != Some(command.name));
    clap::Command::new("almanac")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(tool::unlisted())
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(path("index", "FILE", "The artifact [default: .almanac/index.alm under the root]"))
        .arg(path(
            "root",
            "DIR",
            "The checkout [default: found by walking up from the current folder]",
        ))
        .arg(path(
            "memory",
            "FILE",
            "The memory log, or :memory: to keep nothing [default: almanac/memory.log in the git \
             folder]",
        ))
        .arg(
            global(flag("workspace", "The workspace [default: the one that lists the root]"))
                .value_name("NAME"),
        )
        .arg(
            global(flag(REPO, "A repository of the workspace, or all [default: the current one]"))
                .value_name("ALIAS"),
        )
        .arg(global(switch("json", "Print one JSON object instead of text")))
        .subcommands(crate::tools::all().filter(is_plain).map(tool::subcommand))
        .subcommands(
            COMMANDS.iter().map(|command| (command.define)(clap::Command::new(command.name))),
        )
}

fn run(matches: &ArgMatches) -> Result<ExitCode> {
    let (name, arguments) =
        matches.subcommand().ok_or_else(|| BadCall("name a command; see --help".into()))?;
    let path = |name| arguments.get_one::<PathBuf>(name).cloned();
    let index = path("index");
    let root = path("root");
    let memory = path("memory");
    let workspace = arguments.get_one("workspace").cloned();
    let invocation = Invocation {
        options: Options { index, root, memory, workspace, ..Options::default() },
        format: if arguments.get_flag("json") {
            Format::Json
        } else {
            Format::Text { colour: wants_colour() }
        },
        arguments,
    };
    match COMMANDS.iter().find(|command| command.name == name) {
        Some(command) if [tool::CALL.name, crate::pull::PULL.name].contains(&name) => {
            (command.run)(invocation)
        }
        Some(command) => {
            let options =
                workspace::options_for(name, invocation.options, arguments.get_one(REPO))?;
            (command.run)(Invocation { options, ..invocation })
        }
        None => tool::run(Tool::named(name)?, invocation),
    }
}

fn wants_colour() -> bool {
    std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

#[cfg(test)]
mod tests {
    use almanac_tests::contract::Promises;

    #[test]
    fn the_command_line_keeps_its_contract() {
        let mut promises = Promises::of_program(&super::definition());
        for tool in crate::tools::all() {
            let command = format!("almanac {}", tool.subcommand());
            promises.add(format!("{command} runs: {}", tool.name));
            // The schemas have all else about a parameter.
            for parameter in tool.parameters.iter().filter(|parameter| parameter.range.is_some()) {
                promises.add(format!(
                    "{command} --{} is: {}",
                    parameter.name.replace('_', "-"),
                    parameter.expectation()
                ));
            }
        }
        promises.check("almanac");
    }

    #[test]
    fn no_two_flags_or_commands_clash() {
        let mut definition = super::definition();
        definition.build();
        let mut names: Vec<_> = definition.get_subcommands().map(clap::Command::get_name).collect();
        names.sort_unstable();
        assert!(names.is_sorted_by(|left, right| left < right), "{names:?}");
        for command in definition.get_subcommands() {
            let mut flags: Vec<_> =
                command.get_arguments().filter_map(clap::Arg::get_long).collect();
            flags.sort_unstable();
            assert!(flags.is_sorted_by(|left, right| left < right), "{flags:?}");
        }
    }
}
