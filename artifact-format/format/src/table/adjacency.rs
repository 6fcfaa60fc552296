//! A list of values for each row, in compressed sparse row form.

use super::{Cell, Column, Id, Tables, TablesWriter};

/// Stores, for each of `rows` rows, the values that `pairs` gives for it, in their order there.
pub fn write_adjacency<'a, I: Id, T: Cell<'a>>(
    out: &mut TablesWriter<'a>,
    name: &str,
    rows: usize,
    pairs: impl Iterator<Item = (I, T)> + Clone,
) {
    let mut next = vec![0_u32; rows];
    for (row, _) in pairs.clone() {
        next[row.index()] += 1;
    }
    let mut total = 0;
    for slot in &mut next {
        let count = std::mem::replace(slot, total);
        total += count;
    }
    let mut values = vec![0; total as usize];
    for (row, value) in pairs {
        values[next[row.index()] as usize] = value.encode(out.pool());
        next[row.index()] += 1;
    }
    out.raw_column(&format!("{name}.ends"), next);
    out.raw_column(&format!("{name}.values"), values);
}

/// Reads what [`write_adjacency`] stored.
#[derive(Clone, Copy)]
pub struct Adjacency<'a, I, T> {
    ends: Column<'a, I, u32>,
    values: Column<'a, usize, T>,
}

impl<'a, I: Id, T: Cell<'a>> Adjacency<'a, I, T> {
    pub fn open(tables: &Tables<'a>, name: &str) -> Self {
        Self {
            ends: tables.column(&format!("{name}.ends")),
            values: tables.column(&format!("{name}.values")),
        }
    }

    pub fn get(
        &self,
        row: I,
    ) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + use<'a, I, T> {
        self.values.range(self.ends.run(row, self.values.len()))
    }
}
