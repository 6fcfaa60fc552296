//! What an expression evaluates to.

use super::{DeclRef, Effect};
use crate::facts::Shape;

/// A value that may be more things than this is unknown, and so are its uses.
pub(super) const MAX_ALTERNATIVES: usize = 256;

/// A run of values in an evaluator's arena.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Values {
    pub start: u32,
    pub len: u32,
}

impl Values {
    pub const NONE: Self = Self { start: 0, len: 0 };

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn indexes(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Unknown,
    /// A member that its owner is known to lack.
    Absent,
    /// No value at all: a null, or an expression that depends on itself.
    Nothing,
    /// Anything from outside the repository: the import that it comes from (empty if built in), and
    /// its last name.
    External {
        package: &'a str,
        name: &'a str,
        trail: Trail,
        /// Whether a library made it, perhaps of the repository's own values, so that its type is
        /// only known to be unknown here.
        is_loose: bool,
    },
    Module(DeclRef),
    Folder(&'a str),
    /// By its dotted path.
    Namespace(&'a str),
    /// A type itself, and the type arguments that it was given.
    Type(DeclRef, Values),
    Instance(DeclRef, Values),
    /// An instance of the type or of a subtype, which a caller's receiver replaces.
    This(DeclRef),
    Super(DeclRef),
    /// A function, and what its receiver has bound: pairs of a placeholder and its value.
    Function(DeclRef, Values),
    /// A value of a type parameter.
    Placeholder(DeclRef),
    Container(Shape, Values),
    /// A library function with a known effect, and its receiver if it has one.
    Operation(Effect, Values, &'a str),
    Union(Values),
    Intersection(Values),
}

impl<'a> Value<'a> {
    pub const PRIMITIVE: Self = Self::built_in("");

    pub fn is_loose(self) -> bool {
        matches!(self, Self::External { is_loose: true, .. })
    }

    pub fn is_known(self) -> bool {
        !matches!(self, Self::Unknown | Self::Absent | Self::Nothing)
    }

    pub const fn built_in(name: &'a str) -> Self {
        Self::External { package: "", name, trail: Trail::START, is_loose: false }
    }

    pub fn is_external(self) -> bool {
        matches!(self, Self::External { .. } | Self::Operation(..))
    }

    /// What any operation on a value that is not known, or is external, gives.
    pub fn derived(self) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::External { package, trail, .. } => {
                Self::External { package, name: "", trail, is_loose: true }
            }
            _ => Self::Unknown,
        }
    }
}

/// A value, and the declaration that names it, past all imports and exports.
#[derive(Clone, Copy, Debug)]
pub struct Meaning<'a> {
    pub value: Value<'a>,
    pub decl: Option<DeclRef>,
}

impl<'a> From<Value<'a>> for Meaning<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, decl: None }
    }
}

/// Some languages give one name to both a value and a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Type,
}

/// The members that lead from an import to an external value: the last of an evaluator's steps,
/// counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trail(pub u32);

impl Trail {
    pub const START: Self = Self(0);
}

/// One name of a [`Trail`].
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: Trail,
    pub name: &'a str,
    /// The value of the repository's that a framework's value holds, if that is known.
    pub held: Value<'a>,
}
