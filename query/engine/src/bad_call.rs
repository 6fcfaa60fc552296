//! The one error that is the caller's own.

/// A call that the caller must mend. The command line exits with status 2.
#[derive(Debug)]
pub struct BadCall(pub String);

impl std::fmt::Display for BadCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadCall {}
