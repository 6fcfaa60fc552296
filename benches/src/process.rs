//! Runs programs to their end.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub(crate) struct Finished {
    pub stdout: String,
    pub seconds: f64,
    /// The greatest resident size of the process or of any one child.
    pub peak_megabytes: f64,
}

/// Fails unless the program succeeds.
pub(crate) fn finish(command: &mut Command) -> Result<Finished> {
    let mut stdout = tempfile::tempfile()?;
    let mut stderr = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let started = Instant::now();
    let process =
        command.spawn().with_context(|| format!("cannot run {command:?}"))?.id().cast_signed();
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zeros are valid, and both pointers outlive the
    // call.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(process, &raw mut status, 0, &raw mut usage), usage)
    };
    let seconds = started.elapsed().as_secs_f64();

    let text = |file: &mut std::fs::File| -> Result<String> {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    ensure!(waited == process && status == 0, "{command:?} failed: {}", text(&mut stderr)?);
    Ok(Finished {
        stdout: text(&mut stdout)?,
        seconds,
        peak_megabytes: usage.ru_maxrss as f64 * 1024.0 / 1e6,
    })
}

pub(crate) fn git(repository: &Path, arguments: &[&str]) -> Result<String> {
    let identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"];
    Ok(finish(Command::new("git").current_dir(repository).args(identity).args(arguments))?.stdout)
}

/// One of Almanac's programs, from the folder that holds this one.
pub(crate) fn program(name: &str) -> Result<Command> {
    Ok(Command::new(std::env::current_exe()?.with_file_name(name)))
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
