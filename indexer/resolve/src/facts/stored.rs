//! A file's facts as bytes.
//!
//! The bytes need no version, since facts are only reused under the fingerprint of the code that
//! wrote them. They may come from someone else's artifact, so every id is checked against its
//! table.

use anyhow::Context;

use super::passing::Passing;
use super::tables::{FileFacts, Site, Symbol};
use super::wire::{
    PerTable, Reader, SMALL_IDS, Wire, Writer, after_step, read_all, step, write_all,
};

/// Replaces each item of a rising series by its step from the one before, or undoes that.
fn relative<'i>(series: impl Iterator<Item = &'i mut u32>, undo: bool) {
    let mut last = 0;
    for item in series {
        let stored = *item;
        *item = if undo { after_step(last, stored) } else { step(last, stored) };
        last = if undo { *item } else { stored };
    }
}

fn relative_lines(symbols: &mut [Symbol], sites: &mut [Site], undo: bool) {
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
        for size in [self.symbols.len(), self.parts.len(), self.decls.len(), self.exprs.len()] {
            (size as u32).write(&mut out);
        }
        write_table(&symbols, &mut out);
        write_table(&self.parts, &mut out);
        write_table(&self.asides, &mut out);
        write_table(&self.decls, &mut out);
        write_table(&self.members, &mut out);
        write_table(&self.exprs, &mut out);
        write_table(&self.passing.formals, &mut out);
        write_table(&self.passing.actuals, &mut out);
        write_table(&sites, &mut out);
        write_table(&self.settings, &mut out);
        write_table(&self.decorations, &mut out);
        write_table(&self.named_arguments, &mut out);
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
        let parts = u32::read(&mut from)?;
        let decls = u32::read(&mut from)?;
        let exprs = u32::read(&mut from)?;
        from.sizes = PerTable { names: text_ends.len() as u32, symbols, parts, decls, exprs };
        let mut facts = Self {
            symbols: read_table(&mut from)?,
            parts: read_table(&mut from)?,
            asides: read_table(&mut from)?,
            decls: read_table(&mut from)?,
            members: read_table(&mut from)?,
            exprs: read_table(&mut from)?,
            passing: Passing { formals: read_table(&mut from)?, actuals: read_table(&mut from)? },
            sites: read_table(&mut from)?,
            settings: read_table(&mut from)?,
            decorations: read_table(&mut from)?,
            named_arguments: read_table(&mut from)?,
            problem: Wire::read(&mut from)?,
            text: std::str::from_utf8(from.bytes.as_slice()).ok()?.to_owned(),
            text_ends,
            lists: from.lists,
            glance: Default::default(),
        };
        relative_lines(&mut facts.symbols, &mut facts.sites, true);
        let sizes = [facts.symbols.len(), facts.parts.len(), facts.decls.len(), facts.exprs.len()];
        (sizes == [symbols, parts, decls, exprs].map(|size| size as usize)).then_some(facts)
    }

    /// What resolution takes for granted, beyond ids being in range.
    fn is_sound(&self) -> bool {
        !self.symbols.is_empty()
            && !self.decls.is_empty()
            && self.exprs.len() >= SMALL_IDS as usize
            && self.parts.is_sorted_by_key(|part| part.parent)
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
