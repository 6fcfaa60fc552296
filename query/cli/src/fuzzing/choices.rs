//! Reads a fuzzer's bytes as decisions. Once they run out, every decision is the first on offer.

use serde_json::{Map, Value};

/// Pieces that mean something to one of the parsers, or that trouble code which cuts text or
/// changes its case.
#[rustfmt::skip]
const AWKWARD_TEXTS: &[&str] = &[
    "", " ", "\n", "\r\n", "\t", "\0", "\x1b[31m", "\u{9b}", "\u{feff}", "é", "İ", "ß", "K", "\u{301}", "語", "🦀", "\u{a0}",
    "/", "./", "../", "\\", ".", "::", ":", "#", ",", "*", "**", "?", "[", "]", "{", "}", "(", ")", "\"", "'", "`", "-",
    "--", "_", "@", "%", "0", ":0", ":4294967296", "99999999999999999999", "d", "y", "..", "HEAD", "all", "memory://",
    "File \"", "\", line ", " at ", "; ", " then ", "password = ", "why ", "2030-01-01", "9999-12-30T22:00:00.999Z",
    "-009999-01-02T01:59:59Z",
];
const AWKWARD_NUMBERS: &[f64] = &[
    0.0,
    1.0,
    -1.0,
    0.5,
    2_147_483_648.0,
    4_294_967_295.0,
    4_294_967_296.0,
    9e18,
    1.8e19,
    1e39,
    -1e39,
    1e-300,
];
/// Enough to pass the limits on names, notes and arguments.
const REPEATS: &[usize] = &[2, 3, 41, 300, 4_000];
/// serde_json reads up to 128 levels.
const DEPTHS: &[usize] = &[1, 2, 123, 124, 125, 126, 127];

pub(super) struct Choices<'a>(&'a [u8]);

impl<'a> Choices<'a> {
    pub(super) fn new(input: &'a [u8]) -> Self {
        Self(input)
    }

    pub(super) fn are_used_up(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// Uses as few bytes as the bound allows, so that one mutation changes one decision.
    pub(super) fn below(&mut self, bound: usize) -> usize {
        let bytes = (usize::BITS - bound.saturating_sub(1).leading_zeros()).div_ceil(8);
        (0..bytes).fold(0, |number, _| number << 8 | usize::from(self.byte())) % bound.max(1)
    }

    pub(super) fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == cases - 1
    }

    pub(super) fn pick<'i, T>(&mut self, items: &'i [T]) -> &'i T {
        &items[self.below(items.len())]
    }

    /// Does something at least once, and at most `most` times.
    pub(super) fn repeat(&mut self, most: usize, mut step: impl FnMut(&mut Self)) {
        (0..=self.below(most)).for_each(|_| step(self));
    }

    /// Joins `words`, which the reader knows, with pieces that it may not expect.
    pub(super) fn text(&mut self, words: &[String]) -> String {
        let mut text = String::new();
        self.repeat(4, |choices| match choices.below(8) {
            0..3 => text += choices.pick(words).as_str(),
            3..6 => text += *choices.pick(AWKWARD_TEXTS),
            6 => text.push_str(&String::from_utf8_lossy(choices.literal())),
            _ => text = text.chars().take(12).collect::<String>().repeat(*choices.pick(REPEATS)),
        });
        text
    }

    pub(super) fn value(&mut self, words: &[String]) -> Value {
        match self.below(8) {
            0..3 => self.text(words).into(),
            3 | 4 => match *self.pick(AWKWARD_NUMBERS) {
                whole if whole == (whole as u64) as f64 => (whole as u64).into(),
                number => number.into(),
            },
            5 => self
                .pick(&[Value::Null, true.into(), Value::Array(Vec::new()), Map::new().into()])
                .clone(),
            6 => vec![self.text(words); *self.pick(&[1, 2, 200])].into(),
            _ => {
                let name = self.pick(words);
                let depth = *self.pick(DEPTHS);
                (0..depth).fold(self.text(words).into(), |inner, _| {
                    Value::from_iter([(name.as_str(), inner)])
                })
            }
        }
    }

    /// Replaces, adds or removes one value, at any depth.
    pub(super) fn reshape(&mut self, value: &mut Value, words: &[String]) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                let name = fields.keys().nth(self.below(fields.len())).cloned().unwrap_or_default();
                match self.below(8) {
                    0..6 => self.reshape(&mut fields[&name], words),
                    6 => drop(fields.insert(self.pick(words).clone(), self.value(words))),
                    _ => drop(fields.remove(&name)),
                }
            }
            Value::Array(items) if !items.is_empty() && !self.one_in(4) => {
                let at = self.below(items.len());
                self.reshape(&mut items[at], words);
            }
            _ => *value = self.value(words),
        }
    }

    /// Changes bytes with no regard for what they mean.
    pub(super) fn garble(&mut self, bytes: &mut Vec<u8>) {
        self.repeat(3, |choices| {
            let start = choices.below(bytes.len());
            let end = bytes.len().min(start + choices.pick(&[1, 0, 8, 200]));
            match choices.below(4) {
                0 => drop(bytes.splice(start..end, [choices.byte()])),
                1 => drop(bytes.splice(start..end, choices.literal().iter().copied())),
                2 => drop(bytes.splice(start..end, choices.pick(AWKWARD_TEXTS).bytes())),
                _ => bytes.truncate(start),
            }
        });
    }

    /// A few of the fuzzer's own bytes.
    fn literal(&mut self) -> &'a [u8] {
        let length = self.below(16).min(self.0.len());
        self.0.split_off(..length).unwrap_or_default()
    }
}
