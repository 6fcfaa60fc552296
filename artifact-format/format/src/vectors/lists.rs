//! The inverted index of a large repository: its vectors again, in lists around centroids, so that a
//! search scans only the lists near its query. A last list has the files' own vectors and is always
//! scanned, which finds a file whose subject no centroid stands for.

use super::{Code, DIMENSIONS, Vector, Vectors, scan};
use crate::container::{ContainerWriter, Section};
use crate::graph::SymbolId;
use crate::table::{Adjacency, Id, Piece, Row, Span, Tables, TablesWriter, write_adjacency};
use crate::{Error, Result, table};

pub const SECTION: Section = Section::new("lists", 1);

/// One list of this many is scanned.
const LISTS_PER_PROBE: usize = 12;

table! {
    struct ListRow<'a> in ListTable[usize] as "lists" {
        centroid: &'a [u8],
        /// Those of its members, in their order.
        codes: Span<'a>,
    }
}

/// For each code, the list with the nearest centroid.
pub fn assign(centroids: &[Code], codes: &[Code]) -> Vec<usize> {
    let codes = Vec::from_iter(codes.iter().map(|code| code.0));
    let mut nearest = vec![(f32::MIN, 0); codes.len()];
    for (list, centroid) in centroids.iter().enumerate() {
        for (known, product) in nearest.iter_mut().zip(scan(&centroid.vector(), &codes)) {
            if product > known.0 {
                *known = (product, list);
            }
        }
    }
    nearest.into_iter().map(|(_, list)| list).collect()
}

/// `codes` and `homes` have one for each definition: what [`assign`] gives, or for a file the number
/// of centroids.
pub fn write(
    centroids: &[Code],
    codes: &[Code],
    homes: &[usize],
    out: &mut ContainerWriter,
) -> Result<()> {
    let mut sizes = vec![0; centroids.len() + 1];
    homes.iter().for_each(|&home| sizes[home] += DIMENSIONS);
    let mut lists = Vec::from_iter(sizes.into_iter().map(Vec::<u8>::with_capacity));
    homes.iter().zip(codes).for_each(|(&home, code)| lists[home].extend(code.0));
    let rows = centroids.iter().map(Code::as_bytes).chain([&[][..]]).zip(&lists);
    let rows = rows.map(|(centroid, codes)| ListRow { centroid, codes: Span::new(codes) });
    let mut tables = TablesWriter::default();
    ListRow::write_all(rows, &mut tables);
    let members = homes.iter().enumerate().map(|(symbol, &home)| (home, SymbolId::at(symbol)));
    write_adjacency(&mut tables, "members", lists.len(), members);
    tables.write(SECTION, out)
}

impl Vectors<'_> {
    /// The definitions in the lists near a unit vector, each with its inner product. `None` if the
    /// artifact has no lists.
    pub fn near(
        &self,
        query: &Vector,
        is_file: impl Fn(SymbolId) -> bool,
    ) -> Result<Option<Vec<(SymbolId, f32)>>> {
        let Some(tables) = Tables::open(self.container, SECTION)? else { return Ok(None) };
        let lists = ListTable::open(&tables);
        let members = Adjacency::<usize, SymbolId>::open(&tables, "members");
        let centroids = lists
            .centroid
            .range(0..lists.len().saturating_sub(1))
            .map(<[u8; DIMENSIONS]>::try_from);
        let centroids = centroids.collect::<Result<Vec<_>, _>>();
        let centroids = centroids.map_err(|_| Error::damaged("a centroid is no vector"))?;
        let nearness = scan(query, &centroids);
        let mut probed = Vec::from_iter(0..centroids.len());
        probed.sort_by(|&one, &other| nearness[other].total_cmp(&nearness[one]));
        probed.truncate(centroids.len().div_ceil(LISTS_PER_PROBE));
        probed.push(centroids.len());

        let mut found = Vec::new();
        for &list in &probed {
            let codes = self.container.read(lists.codes.get(list).range(self.container))?;
            found.extend(members.get(list).zip(scan(query, codes.as_chunks().0)));
        }
        if found.iter().any(|(symbol, _)| symbol.index() >= self.rows) {
            return Err(Error::damaged("a list of vectors names no symbol"));
        }
        let Some((splice, own)) = self.edits else { return Ok(Some(found)) };
        let moved = |(old, product): (SymbolId, f32)| {
            Some((SymbolId::at(splice.moved(old.index())?), product))
        };
        let mut found = Vec::from_iter(found.into_iter().filter_map(moved));
        let mut next = 0;
        let own_symbols = splice.pieces(0..splice.len()).flat_map(|piece| {
            let (Piece::Kept(rows, _) | Piece::Own(rows)) = &piece;
            next += rows.len();
            if matches!(piece, Piece::Own(_)) { next - rows.len()..next } else { 0..0 }
        });
        let [centroids, codes] =
            [&centroids[..], own].map(|rows| Vec::from_iter(rows.iter().copied().map(Code)));
        let placed =
            own_symbols.map(SymbolId::at).zip(scan(query, own)).zip(assign(&centroids, &codes));
        let placed = placed.filter(|((symbol, _), home)| is_file(*symbol) || probed.contains(home));
        found.extend(placed.map(|(near, _)| near));
        Ok(Some(found))
    }
}
