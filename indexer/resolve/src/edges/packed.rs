//! One file's edges as they are kept while all others are resolved, at a third of their size.

use almanac_format::graph::{Confidence, EdgeKind, SymbolId, Usage};
use rustc_hash::FxHashMap;

use super::{Edge, Label, in_order};
use crate::facts::Name;

/// In the order of the graph.
#[derive(Default, PartialEq)]
pub struct Packed {
    records: Box<[Record]>,
    reasons: Box<[&'static str]>,
    /// Each label's text and each `outside`, once.
    text: Box<str>,
    text_ends: Box<[u32]>,
}

#[derive(Clone, Copy, PartialEq)]
struct Record {
    from: SymbolId,
    /// One more than the id, or 0.
    to: u32,
    line: u32,
    /// A [`Name`] or a text, as `naming` says.
    name: u32,
    outside: u32,
    reason: u16,
    naming: Naming,
    kind: EdgeKind,
    usage: Usage,
    confidence: Confidence,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Written,
    Target,
    Text,
}

/// Numbers texts from 1; the empty one is 0.
#[derive(Default)]
struct Texts<'e> {
    numbers: FxHashMap<&'e str, u32>,
    joined: String,
    ends: Vec<u32>,
}

impl<'e> Texts<'e> {
    fn number(&mut self, text: &'e str) -> u32 {
        if text.is_empty() {
            return 0;
        }
        *self.numbers.entry(text).or_insert_with(|| {
            self.joined.push_str(text);
            self.ends.push(self.joined.len() as u32);
            self.ends.len() as u32
        })
    }
}

impl Packed {
    pub fn of<'e>(edges: impl Iterator<Item = Edge<&'e str>>) -> Self {
        let mut texts = Texts::default();
        let mut reasons = Vec::new();
        let pack = |edge: &Edge<&'e str>| {
            let &Edge { from, to, kind, usage, confidence, line, label, reason, outside } = edge;
            let (naming, name) = match label {
                Label::Written(name) => (Naming::Written, name.0),
                Label::Target => (Naming::Target, 0),
                Label::Text(text) => (Naming::Text, texts.number(text)),
            };
            let known = reasons.iter().position(|&other| other == reason);
            let reason = known.unwrap_or_else(|| {
                reasons.push(reason);
                reasons.len() - 1
            }) as u16;
            let to = to.map_or(0, |to| to.0 + 1);
            let outside = texts.number(outside);
            Record { from, to, line, name, outside, reason, naming, kind, usage, confidence }
        };
        let records = in_order(edges).iter().map(pack).collect();
        // Copies, because shrinking gives no memory back.
        Self {
            records,
            reasons: reasons[..].into(),
            text: texts.joined[..].into(),
            text_ends: texts.ends[..].into(),
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Edge<&str>> {
        self.leaving(|_| false, |_| true)
    }

    /// The edges of a run of symbols: from the first that `is_before` fails for, while `is_within`
    /// holds.
    pub fn leaving(
        &self,
        is_before: impl Fn(SymbolId) -> bool,
        is_within: impl Fn(SymbolId) -> bool,
    ) -> impl Iterator<Item = Edge<&str>> {
        let rest = &self.records[self.records.partition_point(|it| is_before(it.from))..];
        rest[..rest.partition_point(|it| is_within(it.from))].iter().map(|it| self.unpack(it))
    }

    #[inline]
    fn unpack(&self, record: &Record) -> Edge<&str> {
        let &Record { from, to, line, name, outside, reason, naming, kind, usage, confidence } =
            record;
        let label = match naming {
            Naming::Written => Label::Written(Name(name)),
            Naming::Target => Label::Target,
            Naming::Text => Label::Text(self.text(name)),
        };
        let to = to.checked_sub(1).map(SymbolId);
        let reason = self.reasons[usize::from(reason)];
        Edge { from, to, kind, usage, confidence, line, label, reason, outside: self.text(outside) }
    }

    #[inline]
    fn text(&self, number: u32) -> &str {
        let end = |number: u32| number.checked_sub(1).map_or(0, |at| self.text_ends[at as usize]);
        &self.text[end(number.saturating_sub(1)) as usize..end(number) as usize]
    }
}
