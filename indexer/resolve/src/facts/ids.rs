//! The positions in a file's tables.

use std::ops::Range;

macro_rules! local_id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

local_id! {
    /// One of the file's strings.
    Name
}

local_id! {
    /// One of the file's symbols.
    SymbolIndex
}

local_id! {
    /// One of the file's fields, enum members and other parts.
    PartIndex
}

impl Name {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl SymbolIndex {
    pub const FILE: Self = Self(0);
}

local_id! {
    DeclId
}

local_id! {
    ExprId
}

impl DeclId {
    /// The file as a module.
    pub const ROOT: Self = Self(0);
}

impl ExprId {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);
    pub const PRIMITIVE: Self = Self(2);

    /// Whether it is one of those three, which lead to no definition.
    pub fn is_trivial(self) -> bool {
        self <= Self::PRIMITIVE
    }
}

/// A run of expressions in the file's pool of lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct List {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl List {
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}
