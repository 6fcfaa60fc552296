//! The symbols of one index, and what their strings say about them.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use scip::types::descriptor::Suffix;

/// Parsing takes time with the square of a symbol's length.
const MAX_SYMBOL_BYTES: usize = 4096;
/// What indexers call a constructor, which code calls by its type's name.
const CONSTRUCTORS: &[&str] = &["<init>", "<constructor>", ".ctor"];
/// What they put before a name that code writes without it.
const ACCESSOR_MARKS: &[&str] = &["<get>", "<set>"];

/// A symbol of one index, or a local of one of its documents.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Named {
    Global(usize),
    Local(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sort {
    /// A module, or a string that does not parse: its text says nothing of how it is spelled.
    #[default]
    Nameless,
    Type,
    Function,
    Constructor,
    Term,
    Parameter,
    /// The key of a literal, whose name ends in a counter.
    Key,
}

#[derive(Default)]
pub(super) struct Symbol {
    pub id: Box<str>,
    pub sort: Sort,
    /// As code spells it.
    pub name: Box<str>,
    /// The name of the type that it is a member of, or empty.
    pub owner: Box<str>,
    pub package: Box<str>,
    pub is_defined: bool,
}

/// Numbers the symbols as they are read.
#[derive(Default)]
pub(super) struct Numbering {
    numbers: FxHashMap<Box<str>, usize>,
    defined: FxHashSet<usize>,
}

pub(super) struct Symbols {
    pub all: Vec<Symbol>,
    /// The names of those that the index defines.
    pub defined_names: FxHashSet<Box<str>>,
}

impl Numbering {
    pub(super) fn number(&mut self, id: &str, is_defined: bool) -> usize {
        let next = self.numbers.len();
        let known = self.numbers.get(id).copied();
        let number = known.unwrap_or_else(|| *self.numbers.entry(id.into()).or_insert(next));
        if is_defined {
            self.defined.insert(number);
        }
        number
    }

    pub(super) fn finish(self) -> Symbols {
        let mut ids: Vec<_> = self.numbers.into_iter().collect();
        ids.sort_unstable_by_key(|&(_, number)| number);
        let describe = |(id, number): (Box<str>, usize)| {
            let parsed = Symbol::parse(&id).unwrap_or_default();
            Symbol { id, is_defined: self.defined.contains(&number), ..parsed }
        };
        let all: Vec<_> = ids.into_par_iter().map(describe).collect();
        let defined = all.iter().filter(|symbol| symbol.is_defined);
        Symbols { defined_names: defined.map(|symbol| symbol.name.clone()).collect(), all }
    }
}

impl Symbol {
    fn parse(id: &str) -> Option<Self> {
        let id = Some(id).filter(|id| id.len() <= MAX_SYMBOL_BYTES)?;
        let mut parsed = scip::symbol::parse_symbol(id).ok()?;
        let last = parsed.descriptors.pop()?;
        let owner = parsed.descriptors.pop().filter(|it| it.suffix == Suffix::Type.into());
        let owner = owner.map(|it| it.name).unwrap_or_default();
        // Ruby's class methods belong to `<Class:Name>`.
        let owner = owner.trim_start_matches("<Class:").trim_end_matches('>');
        let unmarked = ACCESSOR_MARKS.iter().find_map(|mark| last.name.strip_prefix(mark));
        let name = unmarked.unwrap_or(&last.name);
        let (sort, name) = match last.suffix.enum_value().ok()? {
            Suffix::Method if CONSTRUCTORS.contains(&name) => (Sort::Constructor, owner),
            Suffix::Method | Suffix::Macro => (Sort::Function, name),
            Suffix::Type => (Sort::Type, name),
            Suffix::Term => (Sort::Term, name),
            Suffix::Parameter | Suffix::TypeParameter => (Sort::Parameter, name),
            Suffix::Meta => (Sort::Key, name),
            _ => return None,
        };
        let package = parsed.package.name.as_str().into();
        Some(Self { sort, name: name.into(), owner: owner.into(), package, ..Self::default() })
    }

    /// Whether a word of the code is this symbol's own name, and no alias or keyword.
    pub(super) fn is_spelled(&self, word: &str, is_definition: bool) -> bool {
        match self.sort {
            Sort::Nameless => false,
            Sort::Constructor if is_definition => true,
            Sort::Key => self.name.strip_prefix(word).is_some_and(|it| it.parse::<u32>().is_ok()),
            _ => bare(&self.name) == bare(word),
        }
    }
}

/// Without the marks that a language puts around a name, as in `$total`, `empty?` and `r#type`.
pub(super) fn bare(name: &str) -> &str {
    name.trim_start_matches("r#").trim_matches(|it: char| it != '_' && !it.is_alphanumeric())
}
