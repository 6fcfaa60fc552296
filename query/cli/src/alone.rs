//! Lets a test have a process to itself, so that it may change the environment or take over stdin
//! and stdout.

use std::process::Command;

const MARK: &str = "TEST_IS_ALONE";

/// A command that runs only the calling test, on one thread; `None` in the process that it starts.
pub(crate) fn rerun() -> Option<Command> {
    std::env::var_os(MARK).is_none().then(|| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args([
            "--exact",
            std::thread::current().name().unwrap(),
            "--test-threads=1",
            "--nocapture",
        ]);
        test.env(MARK, "1").env("RUST_BACKTRACE", "0");
        test
    })
}
