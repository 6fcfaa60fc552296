//! The shape of every rkyv section: named columns of 32-bit cells, and one pool for strings and
//! bytes.
//!
//! With no pointer per row, rkyv validates a section in constant time. Columns are found by name
//! and a missing one reads as zeros, so a table can gain columns, and a section tables, while older
//! artifacts keep opening.

mod adjacency;
mod cell;
mod column;
mod patch;
mod read;
mod splice;
mod write;

pub use adjacency::{Adjacency, write_adjacency};
pub use cell::{Cell, Id, Span};
pub use column::Column;
pub(crate) use patch::PatchWriter;
pub use patch::Patches;
pub use read::{Pool, Tables};
pub(crate) use splice::{Piece, Splice};
pub use write::{PoolWriter, Strings, TablesWriter};

#[derive(rkyv::Archive)]
#[expect(dead_code, reason = "only its archived form is ever made")]
struct Stored {
    pool: Vec<u8>,
    /// Entry `n` of the pool is `pool[pool_ends[n - 1]..pool_ends[n]]`. Entry 0 is empty.
    pool_ends: Vec<u32>,
    columns: Vec<Vec<u32>>,
    /// One line for each column, as `table.column`.
    names: Vec<u8>,
}

/// Declares a table: its row, which [`Row::write_all`] stores, and its reader, which has a
/// [`Column`] for each field.
///
/// A row that borrows strings names its lifetime `'a`.
#[macro_export]
macro_rules! table {
    (
        $(#[$meta:meta])*
        $vis:vis struct $row:ident $(<$lifetime:lifetime>)? in $reader:ident[$id:ty] as $name:literal {
            $($(#[$field_meta:meta])* $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $vis struct $row $(<$lifetime>)? {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        impl<'a> $crate::table::Row<'a> for $row $(<$lifetime>)? {
            fn write_all(rows: impl IntoIterator<Item = Self>, out: &mut $crate::table::TablesWriter<'a>) {
                let rows = rows.into_iter();
                $(let mut $field = Vec::with_capacity(rows.size_hint().0);)+
                for row in rows {
                    $($field.push($crate::table::Cell::encode(row.$field, out.pool()));)+
                }
                $(out.raw_column(concat!($name, ".", stringify!($field)), $field);)+
            }
        }

        #[doc = concat!("The mapped columns of [`", stringify!($row), "`].")]
        #[derive(Clone, Copy)]
        $vis struct $reader<'a> {
            $($(#[$field_meta])* pub $field: $crate::table::Column<'a, $id, $type>,)+
        }

        #[allow(dead_code, reason = "a private table need not use every accessor")]
        impl<'a> $reader<'a> {
            $vis fn open(tables: &$crate::table::Tables<'a>) -> Self {
                Self { $($field: tables.column(concat!($name, ".", stringify!($field))),)+ }
            }

            $vis fn len(&self) -> usize {
                0 $(.max(self.$field.len()))+
            }

            $vis fn is_empty(&self) -> bool {
                self.len() == 0
            }

            $vis fn ids(&self) -> impl DoubleEndedIterator<Item = $id> + ExactSizeIterator + use<> {
                (0..self.len()).map(<$id as $crate::table::Id>::at)
            }

            /// Every field of one row. In a loop over many rows, read the columns that are needed
            /// instead.
            $vis fn row(&self, id: $id) -> $row $(<$lifetime>)? {
                $row { $($field: self.$field.get(id),)+ }
            }
        }
    };
}

/// Implemented by [`table!`].
pub trait Row<'a>: Sized {
    /// Stores all rows of the table, in id order.
    fn write_all(rows: impl IntoIterator<Item = Self>, out: &mut TablesWriter<'a>);
}

#[cfg(test)]
mod tests;
