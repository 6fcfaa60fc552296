//! Facts as bytes: variable-length integers, with ids as differences, which compress well.
//!
//! The bytes need no version, since facts are only reused under the fingerprint of the code that
//! wrote them. They may come from someone else's artifact, so every id is checked against its
//! table.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use anyhow::Context;

use super::{ExprId, FileFacts, Flags, List, Site};

/// One number for each table that has ids.
#[derive(Clone, Copy, Default)]
pub(super) struct PerTable {
    pub names: u32,
    pub symbols: u32,
    pub decls: u32,
    pub exprs: u32,
}

pub(super) struct Writer<'f> {
    bytes: Vec<u8>,
    lists: &'f [ExprId],
    pub last: PerTable,
}

pub(super) struct Reader<'b> {
    bytes: std::slice::Iter<'b, u8>,
    lists: Vec<ExprId>,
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
as_number!(Flags, |flags: Flags| flags.0, Flags);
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

fn write_all<T: Wire>(items: &[T], out: &mut Writer) {
    (items.len() as u32).write(out);
    items.iter().for_each(|item| item.write(out));
}

fn read_all<T: Wire>(from: &mut Reader) -> Option<Vec<T>> {
    let count = u32::read(from)? as usize;
    let mut items = Vec::with_capacity(count.min(from.bytes.len()));
    for _ in 0..count {
        items.push(T::read(from)?);
    }
    Some(items)
}

/// Declares the id of one of a file's tables. Small ids, which stand for "empty" or "unknown", are
/// written as they are.
macro_rules! local_id {
    ($(#[$meta:meta])* $name:ident in $table:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl $crate::facts::wire::Wire for $name {
            fn write(&self, out: &mut $crate::facts::wire::Writer) {
                use $crate::facts::wire::{SMALL_IDS, step};
                if self.0 < SMALL_IDS {
                    return self.0.write(out);
                }
                (step(out.last.$table, self.0) + SMALL_IDS).write(out);
                out.last.$table = out.last.$table.max(self.0);
            }

            #[inline]
            fn read(from: &mut $crate::facts::wire::Reader) -> Option<Self> {
                use $crate::facts::wire::{SMALL_IDS, after_step};
                let mut id = <u32 as $crate::facts::wire::Wire>::read(from)?;
                if id >= SMALL_IDS {
                    id = after_step(from.last.$table, id - SMALL_IDS);
                    from.last.$table = from.last.$table.max(id);
                }
                (id < from.sizes.$table).then_some(Self(id))
            }
        }
    };
}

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

pub(super) use {local_id, record, tags, variants};

/// Replaces each item of a rising series by its step from the one before, or undoes that.
fn relative<'i>(series: impl Iterator<Item = &'i mut u32>, undo: bool) {
    let mut last = 0;
    for item in series {
        let stored = *item;
        *item = if undo { after_step(last, stored) } else { step(last, stored) };
        last = if undo { *item } else { stored };
    }
}

fn relative_lines(symbols: &mut [super::Symbol], sites: &mut [Site], undo: bool) {
    let lines = symbols.iter_mut().flat_map(|symbol| {
        [
            &mut symbol.start_line,
            &mut symbol.line,
            &mut symbol.signature_end_line,
            &mut symbol.end_line,
        ]
    });
    relative(lines, undo);
    relative(sites.iter_mut().map(|site| &mut site.line), undo);
}

impl FileFacts {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut symbols = self.symbols.clone();
        let mut sites = self.sites.clone();
        let mut text_ends = self.text_ends.clone();
        relative_lines(&mut symbols, &mut sites, false);
        relative(text_ends.iter_mut(), false);

        let mut out = Writer { bytes: Vec::new(), lists: &self.lists, last: PerTable::default() };
        write_all(&text_ends, &mut out);
        for size in [self.symbols.len(), self.decls.len(), self.exprs.len()] {
            (size as u32).write(&mut out);
        }
        write_table(&symbols, &mut out);
        write_table(&self.decls, &mut out);
        write_table(&self.members, &mut out);
        write_table(&self.exprs, &mut out);
        write_table(&sites, &mut out);
        write_table(&self.settings, &mut out);
        write_table(&self.routing, &mut out);
        write_table(&self.requests, &mut out);
        self.problem.write(&mut out);
        out.bytes.extend_from_slice(self.text.as_bytes());
        out.bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> anyhow::Result<Self> {
        let sizes = PerTable::default();
        let reader = Reader { bytes: bytes.iter(), lists: Vec::new(), last: sizes, sizes };
        Self::read(reader)
            .filter(Self::is_sound)
            .context("the stored facts of a file are malformed")
    }

    fn read(mut from: Reader) -> Option<Self> {
        let mut text_ends: Vec<u32> = read_all(&mut from)?;
        relative(text_ends.iter_mut(), true);
        let symbols = u32::read(&mut from)?;
        let decls = u32::read(&mut from)?;
        let exprs = u32::read(&mut from)?;
        from.sizes = PerTable { names: text_ends.len() as u32, symbols, decls, exprs };
        let mut facts = Self {
            symbols: read_table(&mut from)?,
            decls: read_table(&mut from)?,
            members: read_table(&mut from)?,
            exprs: read_table(&mut from)?,
            sites: read_table(&mut from)?,
            settings: read_table(&mut from)?,
            routing: read_table(&mut from)?,
            requests: read_table(&mut from)?,
            problem: Wire::read(&mut from)?,
            text: std::str::from_utf8(from.bytes.as_slice()).ok()?.to_owned(),
            text_ends,
            lists: from.lists,
        };
        relative_lines(&mut facts.symbols, &mut facts.sites, true);
        let sizes = [facts.symbols.len(), facts.decls.len(), facts.exprs.len()];
        (sizes == [symbols, decls, exprs].map(|size| size as usize)).then_some(facts)
    }

    /// What resolution takes for granted, beyond ids being in range.
    fn is_sound(&self) -> bool {
        !self.symbols.is_empty()
            && !self.decls.is_empty()
            && self.exprs.len() >= SMALL_IDS as usize
            && self.text_ends.is_sorted()
            && self.text_ends.iter().all(|&end| self.text.is_char_boundary(end as usize))
            && self
                .symbols
                .iter()
                .enumerate()
                .skip(1)
                .all(|(index, symbol)| symbol.parent.index() < index)
            && self
                .decls
                .iter()
                .enumerate()
                .all(|(index, decl)| decl.owner.is_none_or(|owner| owner.index() < index))
    }
}

/// Each table meets ids in roughly rising order, so the differences start afresh.
fn write_table<T: Wire>(items: &[T], out: &mut Writer) {
    out.last = PerTable::default();
    write_all(items, out);
}

fn read_table<T: Wire>(from: &mut Reader) -> Option<Vec<T>> {
    from.last = PerTable::default();
    read_all(from)
}
