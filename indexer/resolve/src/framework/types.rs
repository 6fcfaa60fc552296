//! The types that a library's calls, fields and callbacks have, in terms of the repository's.

use crate::facts::Shape;

/// A value of a library may hold one of the repository's, as `Observable<T>` does.
#[derive(Clone, Copy)]
pub enum Is {
    Unknown,
    /// Some value of the library's.
    Library,
    /// The name's own type argument, or the class through which it is inherited.
    Given,
    /// What the receiver holds.
    Held,
    Argument(usize),
    /// An instance of the class that an argument is or names, or what it holds if it is a token.
    Instance(usize),
    /// What a function gives.
    Result(&'static Is),
    Member(&'static Is, &'static str),
    /// What a library's value holds; any other value is itself.
    Inside(&'static Is),
    /// A value of the type `package Name` that holds this.
    Holding(&'static str, &'static Is),
    Of(Shape, &'static [Is]),
    /// The first that is known.
    First(&'static [Is]),
    /// One value with the members of all.
    All(&'static [Is]),
    /// What the last argument holds that is not of the type with this name, or else [`Is::Held`].
    Piped(&'static str),
    /// This, after a first call without arguments that only gives the type argument, if there is
    /// one.
    Curried(&'static Is),
    /// The modules that hold the framework's settings.
    Settings,
}

/// What a type of a library means.
#[derive(Clone, Copy, PartialEq)]
pub enum LibraryType {
    Of(Shape),
    /// A wrapper that counts as this one of its arguments.
    Argument(usize),
    AnyOf,
    /// Python's `Callable[[parameters], result]`.
    Signature,
    /// A function whose first parameter has the type of its argument.
    Function,
    /// A function whose inputs are its arguments.
    Lambda {
        /// Whether the last argument is the result.
        gives: bool,
        /// Whether the first argument is also a second input.
        repeats: bool,
    },
    /// A function without a result, whose inputs are its arguments.
    Procedure,
    /// What calling its argument gives.
    ResultOf,
    Anything,
    /// It has no members that matter.
    Empty,
}
