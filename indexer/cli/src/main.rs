//! `almanac-index`: reads a repository and writes its artifact.
//!
//! `select` chooses the files, `lang` turns each into `facts`, `resolve` links those into a graph,
//! and `build` runs these beside `history` and `search`. This program knows no query and no
//! protocol.

mod allocator;
mod broken;
mod build;
mod cli;
mod coverage;
mod foreign_paths;
mod git;
mod history;
mod model;
mod publish;
mod scip;
mod search;
mod select;
mod watch;

use std::io::ErrorKind;
use std::process::ExitCode;

use almanac_host::terminal::tell;
use clap::Parser;

fn main() -> ExitCode {
    // SAFETY: no other thread runs yet.
    unsafe {
        almanac_native::runtime::disable_telemetry();
    }
    std::panic::set_hook(Box::new(|panic| {
        if almanac_format::text::is_panic_damage() {
            return;
        }
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let cause = panic.payload_as_str().unwrap_or_default();
        tell(format_args!("error: a bug in Almanac, at {place}: {cause}; please report it"));
    }));
    almanac_host::logging::start();
    let command = cli::Command::parse();
    match std::panic::catch_unwind(|| command.run()) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        Err(_) => ExitCode::FAILURE,
    }
}

/// Only a bare error is about stdout: any other pipe's error has been given a context.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().len() == 1
        && error.downcast_ref::<std::io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe)
}
