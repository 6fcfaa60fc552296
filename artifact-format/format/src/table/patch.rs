//! What an [overlay](crate::overlay) changes in the columns of a section.

use std::collections::BTreeMap;

use super::{Cell, Id, Piece, PoolWriter, Row, Splice, Strings, Tables, TablesWriter};

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Patches {
    pub(super) columns: BTreeMap<String, Patch>,
    /// The pool's entries after the stored ones.
    pub(super) entries: Vec<Vec<u8>>,
    /// By [`Id::NAME`]: where the rows that kept cells refer to have gone.
    moves: Vec<(String, Splice)>,
}

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Patch {
    pub rows: Splice,
    pub own: Vec<u32>,
    /// In a column of running totals, what is added to the cells of each kept run.
    pub shifts: Vec<u32>,
}

impl Patches {
    pub(crate) fn is_sound(&self) -> bool {
        self.columns.values().all(|patch| patch.rows.is_sound(Some(patch.own.len())))
            && self.moves.iter().all(|(_, moves)| moves.is_sound(None))
    }

    /// Turns a kept cell into what it is now.
    #[inline]
    pub(super) fn mover<'a, T: Cell<'a>>(&self) -> impl Fn(u32) -> Option<u32> + use<'_, T> {
        let moves = T::REFERS.and_then(|(name, first)| {
            Some((&self.moves.iter().find(|(table, _)| table == name)?.1, first))
        });
        move |cell| match moves {
            Some((moves, first)) if cell >= first => {
                moves.moved((cell - first) as usize).map(|row| (row as u32).wrapping_add(first))
            }
            _ => Some(cell),
        }
    }
}

/// Collects the patches of one section.
pub(crate) struct PatchWriter<'a, 't> {
    base: &'t Tables<'t>,
    own: TablesWriter<'a>,
    patches: Patches,
}

impl<'a, 't> PatchWriter<'a, 't> {
    /// A section that has strings needs them here, since equal strings must have equal cells.
    pub(crate) fn new(base: &'t Tables<'t>, strings: Option<&'a Strings>) -> Self {
        let own = TablesWriter::with_pool(PoolWriter::after(base.entries(), strings));
        Self { base, own, patches: Patches::default() }
    }

    /// `own` are the rows that `rows` does not keep.
    pub(crate) fn table<R: Row<'a>>(&mut self, rows: &Splice, own: impl IntoIterator<Item = R>) {
        R::write_all(own, &mut self.own);
        self.take_columns(rows);
    }

    pub(crate) fn column<T: Cell<'a>>(
        &mut self,
        name: &str,
        rows: &Splice,
        own: impl IntoIterator<Item = T>,
    ) {
        self.own.column(name, own);
        self.take_columns(rows);
    }

    fn take_columns(&mut self, rows: &Splice) {
        for (name, own) in self.own.take_columns() {
            let patch = Patch { rows: rows.clone(), own, shifts: Vec::new() };
            self.patches.columns.insert(name, patch);
        }
    }

    /// For a column of running totals. `counts` has what each row that is not kept adds.
    pub(crate) fn totals(
        &mut self,
        name: &str,
        rows: &Splice,
        counts: impl IntoIterator<Item = usize>,
    ) {
        let base = self.base.column::<usize, u32>(name);
        let mut counts = counts.into_iter();
        let mut patch = Patch { rows: rows.clone(), own: Vec::new(), shifts: Vec::new() };
        let mut total = 0_u32;
        for piece in rows.pieces(0..rows.len()) {
            match piece {
                Piece::Kept(old, _) => {
                    let sum = base.runs(old);
                    patch.shifts.push(total.wrapping_sub(sum.start as u32));
                    total += sum.len() as u32;
                }
                Piece::Own(own) => patch.own.extend(counts.by_ref().take(own.len()).map(|count| {
                    total += count as u32;
                    total
                })),
            }
        }
        self.patches.columns.insert(name.to_owned(), patch);
    }

    /// Says where the rows of a table have gone, for every kept cell that refers to one.
    pub(crate) fn moves<I: Id>(&mut self, rows: Splice) {
        self.patches.moves.push((I::NAME.to_owned(), rows));
    }

    /// A stored column that has no patch yet.
    pub(crate) fn forgotten(&self) -> Option<&'t str> {
        self.base.names().find(|&name| !self.patches.columns.contains_key(name))
    }

    pub(crate) fn finish(mut self) -> Patches {
        self.patches.entries = self.own.pool().entries().map(<[u8]>::to_vec).collect();
        self.patches
    }
}
