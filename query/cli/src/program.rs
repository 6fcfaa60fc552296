//! The command line: global flags, the commands that are no tools, exit statuses and errors.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::leash::without_panic;
use almanac_engine::session::Options;
use almanac_engine::session::workspace::{self, REPO};
use almanac_tools::REGISTRY;
use almanac_tools::answer::Format;
use almanac_tools::registry::Tool;
use anyhow::Result;
use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;

use crate::command::{Command, Invocation, complain, flag, switch};
use crate::{export, inspect, tool};

const COMMANDS: &[Command] = &[
    crate::serve::COMMAND,
    crate::lsp::COMMAND,
    tool::CALL,
    inspect::STATUS,
    inspect::VERIFY,
    export::EXPORT,
    crate::pull::PULL,
    crate::setup::COMMAND,
    crate::doctor::COMMAND,
    crate::hook::COMMAND,
    COMPLETIONS,
    crate::memory::COMMAND,
    crate::workspace::COMMAND,
    #[cfg(feature = "ask")]
    crate::ask::COMMAND,
    #[cfg(feature = "ask")]
    crate::sessions::SESSIONS,
    crate::report::COMMAND,
    crate::wiki::COMMAND,
    crate::bench::COMMAND,
    #[cfg(feature = "ui")]
    crate::ui::COMMAND,
];

const COMPLETIONS: Command = Command {
    name: "completions",
    define: |command| {
        command.about("Print a shell's completion script").arg(
            Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)),
        )
    },
    run: |invocation| {
        let shell = *invocation.arguments.get_one::<Shell>("shell").expect("the shell is required");
        // The generator panics when a write fails, as it does on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut definition(), "almanac", &mut script);
        std::io::stdout().lock().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    },
};

pub fn main() -> ExitCode {
    // A panic is reported as an error by whoever catches it, unless a developer asks for more.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    almanac_host::logging::start();
    let status = without_panic(parse_and_run).unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        complain(&format!("{error:#}"));
        if error.is::<BadCall>() { ExitCode::from(2) } else { ExitCode::FAILURE }
    });
    // A hook that is set up wrongly must not stop the agent, as status 2 does in Claude Code.
    if status != ExitCode::SUCCESS && is_hook() { ExitCode::SUCCESS } else { status }
}

fn parse_and_run() -> Result<ExitCode> {
    // Defining every command takes longer than many an answer, so only help and errors do.
    let words = Vec::from_iter(std::env::args_os());
    let named = definition_of(|name| words.iter().any(|word| word == name));
    match named.try_get_matches().or_else(|_| definition().try_get_matches()) {
        Ok(matches) => run(&matches),
        Err(error) => {
            error.print()?;
            Ok(ExitCode::from(error.exit_code() as u8))
        }
    }
}

fn is_hook() -> bool {
    let matches = definition().ignore_errors(true).try_get_matches();
    matches.is_ok_and(|matches| matches.subcommand_name() == Some(crate::hook::COMMAND.name))
}

fn definition() -> clap::Command {
    definition_of(|_| true).after_help(tool::unlisted())
}

fn definition_of(is_wanted: impl Fn(&str) -> bool) -> clap::Command {
    let global = |flag: Arg| flag.global(true).help_heading("Global options");
    let path = |name, value_name, help| {
        global(flag(name, help)).value_name(value_name).value_parser(value_parser!(PathBuf))
    };
    let is_plain = |tool: &&Tool| COMMANDS.iter().all(|command| tool.command != Some(command.name));
    clap::Command::new("almanac")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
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
        .subcommands(
            REGISTRY
                .tools()
                .filter(is_plain)
                .filter(|tool| is_wanted(&tool.subcommand()))
                .map(tool::subcommand),
        )
        .subcommands(
            COMMANDS
                .iter()
                .filter(|command| is_wanted(command.name))
                .map(|command| (command.define)(clap::Command::new(command.name))),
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
        None => tool::run(REGISTRY.named(name)?, invocation),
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
    use almanac_tools::REGISTRY;

    #[test]
    fn the_command_line_keeps_its_contract() {
        let mut promises = Promises::of_program(&super::definition());
        for tool in REGISTRY.tools() {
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
