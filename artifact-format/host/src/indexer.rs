//! Finds `almanac-index`, for `almanac`.

use std::process::Command;

const NAME: &str = "almanac-index";

/// `almanac-index` from beside this program, which is of the same release, or else from PATH.
pub fn command() -> Command {
    let beside = std::env::current_exe()
        .map(|own| own.with_file_name(format!("{NAME}{}", std::env::consts::EXE_SUFFIX)));
    Command::new(beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| NAME.into()))
}

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    let output = command().arg("--version").output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).strip_prefix(NAME)?.trim().to_owned())
}
