//! The values that fit a 32-bit cell.

use std::ops::Range;

use super::{Pool, PoolWriter};

/// A value that a column can hold. The cell 0 decodes to an empty value, which is what a missing
/// column gives.
pub trait Cell<'a>: Sized {
    /// For an id: its [`Id::NAME`], and the cell that stands for the first row.
    const REFERS: Option<(&'static str, u32)> = None;

    fn encode(self, pool: &mut PoolWriter<'a>) -> u32;
    fn decode(cell: u32, pool: &Pool<'a>) -> Self;
}

/// The position of a row in its table.
pub trait Id: Copy {
    const NAME: &'static str;

    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Id for usize {
    const NAME: &'static str = "";

    fn at(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

/// Declares a newtype for the rows of one table.
#[macro_export]
macro_rules! id {
    ($(#[$meta:meta])* $vis:vis struct $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(pub u32);

        impl $crate::table::Id for $name {
            const NAME: &'static str = stringify!($name);

            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<'a> $crate::table::Cell<'a> for $name {
            const REFERS: Option<(&'static str, u32)> = Some((stringify!($name), 0));

            #[inline]
            fn encode(self, _: &mut $crate::table::PoolWriter<'a>) -> u32 {
                self.0
            }

            #[inline]
            fn decode(cell: u32, _: &$crate::table::Pool<'a>) -> Self {
                Self(cell)
            }
        }
    };
}

/// Declares an enum with a stable number for the artifact and a stable name for answers.
///
/// A number that this program does not know, from a newer indexer, reads as the first variant.
#[macro_export]
macro_rules! vocabulary {
    (
        $(#[$meta:meta])*
        $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $number:literal as $word:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        $vis enum $name {
            $($(#[$variant_meta])* $variant = $number,)+
        }

        #[allow(dead_code, reason = "a private vocabulary need not use every accessor")]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$($word),+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name().eq_ignore_ascii_case(name))
            }

            #[inline]
            pub fn from_number(number: u32) -> Self {
                match number {
                    $($number => Self::$variant,)+
                    _ => Self::ALL[0],
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'a> $crate::table::Cell<'a> for $name {
            #[inline]
            fn encode(self, _: &mut $crate::table::PoolWriter<'a>) -> u32 {
                self as u32
            }

            #[inline]
            fn decode(cell: u32, _: &$crate::table::Pool<'a>) -> Self {
                Self::from_number(cell)
            }
        }
    };
}

macro_rules! plain_cell {
    ($type:ty, $encode:expr, $decode:expr) => {
        impl<'a> Cell<'a> for $type {
            #[inline]
            fn encode(self, _: &mut PoolWriter<'a>) -> u32 {
                $encode(self)
            }

            #[inline]
            fn decode(cell: u32, _: &Pool<'a>) -> Self {
                $decode(cell)
            }
        }
    };
}

plain_cell!(u32, u32::from, u32::from);
plain_cell!(f32, f32::to_bits, f32::from_bits);
plain_cell!(bool, u32::from, |cell| cell != 0);

impl<'a, I: Id> Cell<'a> for Option<I> {
    const REFERS: Option<(&'static str, u32)> = Some((I::NAME, 1));

    #[inline]
    fn encode(self, _: &mut PoolWriter<'a>) -> u32 {
        self.map_or(0, |id| id.index() as u32 + 1)
    }

    #[inline]
    fn decode(cell: u32, _: &Pool<'a>) -> Self {
        cell.checked_sub(1).map(|index| I::at(index as usize))
    }
}

/// Equal strings share one pool entry, so their cells are equal too.
impl<'a> Cell<'a> for &'a str {
    fn encode(self, pool: &mut PoolWriter<'a>) -> u32 {
        pool.intern(self)
    }

    fn decode(cell: u32, pool: &Pool<'a>) -> Self {
        pool.text(cell)
    }
}

impl<'a> Cell<'a> for &'a [u8] {
    fn encode(self, pool: &mut PoolWriter<'a>) -> u32 {
        pool.push(self)
    }

    fn decode(cell: u32, pool: &Pool<'a>) -> Self {
        pool.bytes(cell)
    }
}

/// Bytes of which a reader wants only parts, so that finding them should not check all of their
/// blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<'a>(&'a [u8]);

impl<'a> Span<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Where the bytes lie in the container that they were read from.
    pub(crate) fn range(self, container: &crate::container::Container) -> Range<usize> {
        if self.0.is_empty() { 0..0 } else { container.range_of(self.0) }
    }
}

impl<'a> Cell<'a> for Span<'a> {
    fn encode(self, pool: &mut PoolWriter<'a>) -> u32 {
        pool.push(self.0)
    }

    fn decode(cell: u32, pool: &Pool<'a>) -> Self {
        Self(pool.unchecked(cell))
    }
}
