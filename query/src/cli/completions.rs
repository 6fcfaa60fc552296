//! `almanac completions SHELL`

use std::io::Write;
use std::process::ExitCode;

use clap::{Arg, value_parser};
use clap_complete::Shell;

use super::Command;

pub const COMPLETIONS: Command = Command {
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
        clap_complete::generate(shell, &mut super::definition(), "almanac", &mut script);
        std::io::stdout().lock().write_all(&script)?;
        Ok(ExitCode::SUCCESS)
    },
};
