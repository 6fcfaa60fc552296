//! Indexes the tables in which a language describes its library: types, their bases and members.

use almanac_resolve::facts::Shape;
use almanac_resolve::{Effect, LibraryType};
use rustc_hash::FxHashMap;

/// Each row has a list of names.
pub fn types(rows: &[(&'static str, LibraryType)]) -> FxHashMap<&'static str, LibraryType> {
    let named =
        |&(names, kind): &(&'static str, _)| names.split_whitespace().map(move |it| (it, kind));
    rows.iter().flat_map(named).collect()
}

/// The types whose bases are all known.
pub struct Hierarchy(FxHashMap<&'static str, Vec<&'static str>>);

impl Hierarchy {
    /// Each row has a list of types, and one of their direct bases.
    pub fn new(rows: &[(&'static str, &'static str)]) -> Self {
        let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (names, bases) in rows {
            bases.split_whitespace().for_each(|base| _ = table.entry(base).or_default());
            for name in names.split_whitespace() {
                table.entry(name).or_default().extend(bases.split_whitespace());
            }
        }
        Self(table)
    }

    pub fn lists(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn derives(&self, from: &str, to: &str) -> bool {
        let bases = || self.0.get(from).into_iter().flatten();
        from == to || to == "Object" || bases().any(|base| self.derives(base, to))
    }
}

/// `Owner` tells apart the types that have a member of one name.
pub struct Members<Owner>(FxHashMap<&'static str, Vec<(Owner, Effect)>>);

impl Members<Option<Shape>> {
    /// Those of containers, and under `None` those of every object.
    pub fn of_shapes(
        rows: &[(&[Shape], &'static str, Effect)],
        universal: &[(&'static str, Effect)],
    ) -> Self {
        let of_shapes = rows.iter().flat_map(|&(shapes, names, effect)| {
            shapes.iter().map(move |&shape| (Some(shape), names, effect))
        });
        Self::new(of_shapes.chain(universal.iter().map(|it| (None, it.0, it.1))))
    }
}

impl Members<&'static str> {
    /// Each row starts with a list of types.
    pub fn of_types(rows: &[(&'static str, &'static str, Effect)]) -> Self {
        Self::new(rows.iter().flat_map(|&(owners, names, effect)| {
            owners.split(' ').map(move |owner| (owner, names, effect))
        }))
    }
}

impl<Owner: Copy> Members<Owner> {
    /// Each row has a list of names. The first row about a member counts.
    fn new(rows: impl Iterator<Item = (Owner, &'static str, Effect)>) -> Self {
        let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (owner, names, effect) in rows {
            names
                .split_whitespace()
                .for_each(|name| table.entry(name).or_default().push((owner, effect)));
        }
        Self(table)
    }

    pub fn get<Asked>(&self, owner: Asked, name: &str) -> Option<Effect>
    where
        Owner: PartialEq<Asked>,
    {
        self.0.get(name)?.iter().find(|row| row.0 == owner).map(|row| row.1)
    }
}
