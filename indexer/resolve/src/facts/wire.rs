//! Values as bytes: variable-length integers, with ids as differences, which compress well.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};

use super::ids::{DeclId, ExprId, List, Name, PartIndex, SymbolIndex};

/// One number for each table that has ids.
#[derive(Clone, Copy, Default)]
pub(super) struct PerTable {
    pub names: u32,
    pub symbols: u32,
    pub parts: u32,
    pub decls: u32,
    pub exprs: u32,
}

pub(super) struct Writer<'f> {
    pub bytes: Vec<u8>,
    pub lists: &'f [ExprId],
    pub last: PerTable,
}

pub(super) struct Reader<'b> {
    pub bytes: std::slice::Iter<'b, u8>,
    pub lists: Vec<ExprId>,
    pub last: PerTable,
    pub sizes: PerTable,
}

pub(super) trait Wire: Sized {
    fn write(&self, out: &mut Writer);
    fn read(from: &mut Reader) -> Option<Self>;
}

/// A difference as a small number, whatever its sign.
pub(super) fn step(from: u32, to: u32) -> u32 {
    let difference = to.wrapping_sub(from).cast_signed();
    ((difference << 1) ^ (difference >> 31)).cast_unsigned()
}

pub(super) fn after_step(from: u32, step: u32) -> u32 {
    from.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg())
}

impl Wire for u32 {
    fn write(&self, out: &mut Writer) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.bytes.push(rest as u8);
    }

    #[inline]
    fn read(from: &mut Reader) -> Option<Self> {
        let mut number = 0;
        let mut shift = 0;
        loop {
            let byte = *from.bytes.next()?;
            number |= Self::from(byte & 0x7f).checked_shl(shift)?;
            if byte < 0x80 {
                return Some(number);
            }
            shift += 7;
        }
    }
}

macro_rules! as_number {
    ($type:ty, $encode:expr, $decode:expr) => {
        impl Wire for $type {
            fn write(&self, out: &mut Writer) {
                $encode(*self).write(out);
            }

            #[inline]
            fn read(from: &mut Reader) -> Option<Self> {
                u32::read(from).map($decode)
            }
        }
    };
}

as_number!(bool, u32::from, |number| number != 0);
as_number!(SymbolKind, |kind| kind as u32, SymbolKind::from_number);
as_number!(EdgeKind, |kind| kind as u32, EdgeKind::from_number);
as_number!(Usage, |usage| usage as u32, Usage::from_number);

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    #[inline]
    fn read(from: &mut Reader) -> Option<Self> {
        if bool::read(from)? { T::read(from).map(Some) } else { Some(None) }
    }
}

impl Wire for List {
    fn write(&self, out: &mut Writer) {
        let lists = out.lists;
        write_all(&lists[self.range()], out);
    }

    fn read(from: &mut Reader) -> Option<Self> {
        let list = Self { start: from.lists.len() as u32, len: u32::read(from)? };
        for _ in 0..list.len {
            let item = ExprId::read(from)?;
            from.lists.push(item);
        }
        Some(list)
    }
}

pub(super) fn write_all<T: Wire>(items: &[T], out: &mut Writer) {
    (items.len() as u32).write(out);
    items.iter().for_each(|item| item.write(out));
}

pub(super) fn read_all<T: Wire>(from: &mut Reader) -> Option<Vec<T>> {
    let count = u32::read(from)? as usize;
    let mut items = Vec::with_capacity(count.min(from.bytes.len()));
    for _ in 0..count {
        items.push(T::read(from)?);
    }
    Some(items)
}

/// Small ids, which stand for "empty" or "unknown", are written as they are.
macro_rules! as_step {
    ($name:ident in $table:ident) => {
        impl Wire for $name {
            fn write(&self, out: &mut Writer) {
                if self.0 < SMALL_IDS {
                    return self.0.write(out);
                }
                (step(out.last.$table, self.0) + SMALL_IDS).write(out);
                out.last.$table = out.last.$table.max(self.0);
            }

            #[inline]
            fn read(from: &mut Reader) -> Option<Self> {
                let mut id = u32::read(from)?;
                if id >= SMALL_IDS {
                    id = after_step(from.last.$table, id - SMALL_IDS);
                    from.last.$table = from.last.$table.max(id);
                }
                (id < from.sizes.$table).then_some(Self(id))
            }
        }
    };
}

as_step!(Name in names);
as_step!(SymbolIndex in symbols);
as_step!(PartIndex in parts);
as_step!(DeclId in decls);
as_step!(ExprId in exprs);

pub(super) const SMALL_IDS: u32 = 3;

/// Declares a struct of plain fields.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        impl $crate::facts::wire::Wire for $name {
            fn write(&self, out: &mut $crate::facts::wire::Writer) {
                $($crate::facts::wire::Wire::write(&self.$field, out);)+
            }

            #[inline]
            fn read(from: &mut $crate::facts::wire::Reader) -> Option<Self> {
                Some(Self { $($field: $crate::facts::wire::Wire::read(from)?,)+ })
            }
        }
    };
}

/// Declares an enum without data.
macro_rules! tags {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::facts::wire::Wire for $name {
            fn write(&self, out: &mut $crate::facts::wire::Writer) {
                $crate::facts::wire::Wire::write(&(*self as u32), out);
            }

            #[inline]
            fn read(from: &mut $crate::facts::wire::Reader) -> Option<Self> {
                let number: u32 = $crate::facts::wire::Wire::read(from)?;
                [$(Self::$variant),+].get(number as usize).copied()
            }
        }
    };
}

/// Declares an enum of tuple variants. The names of their fields only document them.
macro_rules! variants {
    (pub enum $name:ident { $($(#[$meta:meta])* $variant:ident $(($($field:ident: $type:ty),+))?,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$meta])* $variant $(($($type),+))?,)+
        }

        tags! {
            pub enum Tag { $($variant,)+ }
        }

        impl $crate::facts::wire::Wire for $name {
            fn write(&self, out: &mut $crate::facts::wire::Writer) {
                match self {
                    $(Self::$variant $(($($field),+))? => {
                        Tag::$variant.write(out);
                        $($($field.write(out);)+)?
                    })+
                }
            }

            #[inline]
            fn read(from: &mut $crate::facts::wire::Reader) -> Option<Self> {
                Some(match Tag::read(from)? {
                    $(Tag::$variant => Self::$variant $(($(<$type>::read(from)?),+))?,)+
                })
            }
        }
    };
}

pub(super) use record;
pub(super) use tags;
pub(super) use variants;
