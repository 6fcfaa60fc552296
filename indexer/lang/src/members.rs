//! The members of a library's types, by name.

use almanac_resolve::Effect;
use rustc_hash::FxHashMap;

/// `Owner` tells apart the types that have a member of one name.
pub struct Members<Owner>(FxHashMap<&'static str, Vec<(Owner, Effect)>>);

impl<Owner: Copy> Members<Owner> {
    /// Each row has a list of names. The first row about a member counts.
    pub fn new(rows: impl Iterator<Item = (Owner, &'static str, Effect)>) -> Self {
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
