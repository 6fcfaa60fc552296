//! Quick questions about a whole file, for the passes over all files.

use memchr::memmem::Finder;

use super::{DeclId, DeclKind, FileFacts, Flags, Name, Symbol};

/// The kinds and the flags that any declaration has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glance {
    kinds: u32,
    flags: Flags,
}

impl FileFacts {
    fn glance(&self) -> Glance {
        *self.glance.get_or_init(|| Glance {
            kinds: self.decls.iter().fold(0, |kinds, decl| kinds | 1 << decl.kind as u32),
            flags: Flags(self.decls.iter().fold(0, |flags, decl| flags | decl.flags.0)),
        })
    }

    pub fn of_kind(&self, kind: DeclKind) -> impl Iterator<Item = DeclId> {
        let decls = if self.glance().kinds & 1 << kind as u32 == 0 { &[] } else { &self.decls[..] };
        (0..).map(DeclId).zip(decls).filter(move |(_, it)| it.kind == kind).map(|(id, _)| id)
    }

    pub fn flagged(&self, flag: Flags) -> impl Iterator<Item = DeclId> {
        let decls = if self.glance().flags.has(flag) { &self.decls[..] } else { &[] };
        (0..).map(DeclId).zip(decls).filter(move |(_, it)| it.flags.has(flag)).map(|(id, _)| id)
    }

    /// Whether its definitions and parts have the same names as another's, in the same order.
    pub fn has_symbols_of(&self, other: &Self) -> bool {
        let is_same = |(ours, theirs): (&Symbol, &Symbol)| {
            self.text(ours.qualified) == other.text(theirs.qualified)
                && self.text(ours.name) == other.text(theirs.name)
        };
        [(&self.symbols, &other.symbols), (&self.parts, &other.parts)].into_iter().all(
            |(ours, theirs)| ours.len() == theirs.len() && ours.iter().zip(theirs).all(is_same),
        )
    }

    /// A test of whether any of a file's strings is one of these names, or has one as a word.
    pub fn finder<'n>(names: impl Iterator<Item = &'n str>) -> impl Fn(&Self) -> bool + Sync {
        let names: Vec<_> = names.filter(|name| !name.is_empty()).map(Finder::new).collect();
        move |facts| names.iter().any(|name| facts.has_word(name))
    }

    /// Those of all its strings, with repeats.
    pub fn words(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.text_ends.len() as u32).flat_map(|name| words_of(self.text(Name(name))))
    }

    fn has_word(&self, name: &Finder) -> bool {
        let text = self.text.as_bytes();
        let is_inside = |at: usize| text.get(at).is_some_and(|&byte| is_letter(byte));
        let is_edge = |at: usize| {
            at == 0
                || !(is_inside(at - 1) && is_inside(at))
                || self.text_ends.binary_search(&(at as u32)).is_ok()
        };
        let from = |start: usize| name.find(&text[start..]).map(|at| start + at);
        // Strings follow each other without a gap, so a true match may overlap a false one.
        std::iter::successors(from(0), |&at| from(at + 1))
            .any(|at| is_edge(at) && is_edge(at + name.needle().len()))
    }
}

pub fn words_of(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|&byte| !is_letter(byte)).filter(|word| !word.is_empty())
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
