//! The tables of a language's frameworks, by name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Act, Framework, Is, LibraryType, Rows};

pub struct Catalogue {
    pub calls: Table<Act>,
    pub decorators: Table<Act>,
    pub bases: Table<Act>,
    pub results: Table<Is>,
    pub fields: Table<Is>,
    pub callbacks: Table<Is>,
    pub types: Table<LibraryType>,
    /// The names of all [`Act::Queues`].
    pub queuing: FxHashSet<&'static str>,
}

pub struct Table<T: 'static>(FxHashMap<&'static str, Vec<Entry<T>>>);

/// One name of a row.
pub struct Entry<T: 'static> {
    pub framework: &'static Framework,
    /// What may stand before the name; anything if it is empty.
    pub owners: &'static str,
    pub name: &'static str,
    pub rule: &'static T,
}

/// A pattern's owners and names.
pub(super) fn parse(pattern: &'static str) -> (&'static str, &'static str) {
    pattern.split_once(": ").unwrap_or(("", pattern))
}

impl Catalogue {
    pub fn new(frameworks: &[&'static Framework]) -> Self {
        let decorators = frameworks.iter().flat_map(|framework| framework.decorators);
        let queuing = decorators.flat_map(|(_, act)| match act {
            Act::Queues(names) => names.split_whitespace(),
            _ => "".split_whitespace(),
        });
        Self {
            calls: Table::new(frameworks, |it| it.calls),
            decorators: Table::new(frameworks, |it| it.decorators),
            bases: Table::new(frameworks, |it| it.bases),
            results: Table::new(frameworks, |it| it.results),
            fields: Table::new(frameworks, |it| it.fields),
            callbacks: Table::new(frameworks, |it| it.callbacks),
            types: Table::new(frameworks, |it| it.types),
            queuing: queuing.collect(),
        }
    }

    /// Whether a framework says something of a name in a package.
    pub fn knows(&self, package: &str, name: &str) -> bool {
        let acts = [&self.calls, &self.decorators, &self.bases].map(|table| table.named(name));
        acts.into_iter().flatten().any(|entry| entry.framework.provides(package))
            || self.types.named(name).iter().any(|entry| entry.framework.provides(package))
    }

    /// Whether some call or field of this name has a known type.
    pub fn gives(&self, name: &str) -> bool {
        !self.results.named(name).is_empty() || !self.fields.named(name).is_empty()
    }
}

impl<T> Table<T> {
    fn new(frameworks: &[&'static Framework], rows: fn(&Framework) -> Rows<T>) -> Self {
        let mut table: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &framework in frameworks {
            for (pattern, rule) in rows(framework) {
                let (owners, names) = parse(pattern);
                for name in names.split_whitespace() {
                    table.entry(name).or_default().push(Entry { framework, owners, name, rule });
                }
            }
        }
        Self(table)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn named(&self, name: &str) -> &[Entry<T>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}
