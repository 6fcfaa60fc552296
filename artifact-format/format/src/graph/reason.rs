//! The reasons of edges that queries act on, and that are therefore part of the format. Any other
//! is only shown.

/// A call whose receiver is the caller's own object.
pub const ON_SELF: &str = "on self";
/// A call whose receiver is the base of the caller's own object.
pub const ON_SUPER: &str = "on super";
/// The mention of a name in an import.
pub const IMPORTED: &str = "imported";
/// The use of a fixture that the test has not asked for.
pub const AUTOMATIC: &str = "runs for every test that sees it";
/// A string that spells a definition's path.
pub const IN_STRING: &str = "named in a string";
/// From an interface, or its method, to one of many that ask for the very same. What fits them is
/// stored against the first alone.
pub const ALIKE: &str = "asks for the same";
/// How a symbol is reached that the indexer knows for a case.
pub const TEST_RUNNER: &str = "test runner";
