//! The terms in which a language says what may be passed as which of its libraries' types.

/// The name of a container's type that is written with syntax of its own.
pub const ARRAY: &str = "[]";

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Perhaps,
    /// By boxing, or by a conversion that a type defines.
    Converted,
    /// As a subtype, or as a narrower number.
    Widened,
    Exact,
}

impl Fit {
    pub(super) fn of(holds: bool) -> Self {
        if holds { Self::Exact } else { Self::No }
    }
}

/// What is passed as a type of a library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given<'a> {
    Library(&'a str),
    /// A type of the repository. Its bases in libraries are asked about one by one.
    Own,
    Null,
    Function,
    Unknown,
}
