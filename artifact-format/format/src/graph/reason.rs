//! The reasons of edges that queries act on, and that are therefore part of the format. Any other
//! is only shown.

/// A call whose receiver is the caller's own object.
pub const ON_SELF: &str = "on self";
/// A call whose receiver is the base of the caller's own object.
pub const ON_SUPER: &str = "on super";
/// The mention of a name in an import.
pub const IMPORTED: &str = "imported";
