//! Trees from a parser of our own, for a language that no grammar reads well enough.

use std::ops::Range;

use super::{Class, Grammar, Kind, MAX_DEPTH, Reader, Stored, Tree};

/// A node as a parser finishes it, which is after all its descendants. The root comes last.
pub struct Finished {
    pub kind: u16,
    pub bytes: Range<u32>,
    pub descendants: u32,
}

impl Grammar {
    /// `names` are those of the kinds of node. The first is that of the absent node.
    pub fn own(names: &[&str], parse: fn(&str) -> Vec<Finished>) -> Self {
        let kind = |&name: &&str| Kind::new(name, !matches!(name, "" | "else"));
        Self {
            reader: Reader::Own(parse),
            kinds: names.iter().map(kind).collect(),
            fields: vec![String::new()],
            respell: |_| None,
            is_queried: false,
        }
    }
}

impl Tree<'_> {
    pub(super) fn arrange(&mut self, finished: &[Finished]) {
        self.nodes.reserve(finished.len());
        let mut waiting = vec![(finished.len() - 1, 0)];
        let mut open: Vec<usize> = Vec::new();
        loop {
            let next = waiting.pop();
            let mut previous = 0;
            for closed in open.drain(next.map_or(0, |(_, depth)| depth)..).rev() {
                self.nodes[closed].after = self.nodes.len() as u32;
                previous = closed as u32;
            }
            let Some((position, depth)) = next else { return };
            let Finished { kind, ref bytes, descendants } = finished[position];
            let described = &self.grammar.kinds[usize::from(kind)];
            self.has_errors |= described.class == Class::Named && described.name == "ERROR";
            self.cut |= depth == MAX_DEPTH;
            open.push(self.nodes.len());
            let Range { start, end } = *bytes;
            self.nodes.push(Stored { kind, start, end, previous, ..Stored::default() });
            let mut child = position;
            while depth < MAX_DEPTH && child > position - descendants as usize {
                waiting.push((child - 1, depth + 1));
                child -= 1 + finished[child - 1].descendants as usize;
            }
        }
    }
}
