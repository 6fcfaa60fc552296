//! Classes whose methods answer requests, at paths that are made of their names.

use super::acts::{Arg, Method};

/// In a path, `[token]` stands for a token's value. In a pattern that is `{token}` or
/// `{token=default}`.
pub struct Controllers {
    /// The token for the name of the class, and the ending that it leaves out.
    pub class: (&'static str, &'static str),
    /// The same for the method.
    pub action: (&'static str, &'static str),
    /// The word that an action's signature has.
    pub open: &'static str,
    /// The words that the signature of neither a controller nor an action has.
    pub closed: &'static str,
}

/// What a decorator says of a controller or of an action.
#[derive(Clone, Copy)]
pub enum Mark {
    /// An action's path is below its controller's, unless it starts with `/` or `~/`.
    Path(Arg),
    /// It answers this method, at a path if one is given.
    Verb(Method, Arg),
    /// The value of a token.
    Value(&'static str, Arg),
    /// Middleware of this name.
    Guard(&'static str),
    /// It is neither.
    Hidden,
}
