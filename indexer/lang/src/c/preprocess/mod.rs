//! Stands in for the preprocessor, from one file's text alone.
//!
//! Nothing is expanded. What the grammar would stumble over is overwritten with spaces, so that one
//! parse is enough and everything keeps its place, and is handed on as tokens.

mod arms;
mod attributes;
mod bodies;
mod conditions;
mod declarations;
mod heads;
mod specifiers;
mod tokens;
mod words;

use std::ops::Range;

pub use arms::Presence;
pub use tokens::{Kind, Token};
pub use words::Word;

/// What is taken out of the text.
pub struct Extract<'s> {
    pub what: Taken,
    /// Never empty.
    pub tokens: Vec<Token<'s>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Taken {
    /// What follows `#include`.
    Include,
    /// What follows `#define`.
    Define,
    /// What follows `#undef`.
    Undefine,
    /// The uses of macros, a condition, or an arm that cannot be parsed beside another.
    Code,
    /// What `#if 0` leaves out.
    Disabled,
}

pub struct Prepared<'s> {
    pub text: String,
    /// Sorted by line.
    pub extracts: Vec<Extract<'s>>,
    /// The macros that open a function, as `TEST(a, b)` does, with their arguments.
    pub openers: Vec<Vec<Token<'s>>>,
    /// The bytes of each function's body, sorted.
    pub bodies: Vec<Range<usize>>,
    /// Each line from which on it is another.
    presences: Vec<(u32, Presence)>,
    /// Whether it declares anything that C lacks.
    pub is_cpp: bool,
}

impl<'s> Prepared<'s> {
    /// The bodies that start at one of the sorted places `lost` are taken out whole.
    pub fn new(text: &'s str, lost: &[usize]) -> Self {
        let (code, directives) = tokens::split(text);
        let mut draft = Draft { bytes: text.as_bytes().to_vec(), extracts: Vec::new() };
        let (code, presences) = arms::choose(&mut draft, code, directives);
        let code = attributes::take(&mut draft, &code);
        let mut code = Code::new(code, draft);
        code.declarations(0..code.tokens.len(), None, 0);
        let bodies = code.bytes_of_bodies(lost);
        let Code { draft: Draft { bytes, mut extracts }, openers, is_cpp, .. } = code;
        extracts.sort_by_key(|extract| extract.tokens[0].start);
        let text = String::from_utf8(bytes).expect("only whole characters are overwritten");
        Self { text, extracts, openers, presences, bodies, is_cpp }
    }

    pub fn presence(&self, line: u32) -> Presence {
        let before = &self.presences[..self.presences.partition_point(|&(from, _)| from <= line)];
        before.last().map_or(Presence::Always, |&(_, presence)| presence)
    }
}

/// The text while it is overwritten.
struct Draft<'s> {
    bytes: Vec<u8>,
    extracts: Vec<Extract<'s>>,
}

impl<'s> Draft<'s> {
    fn blank(&mut self, tokens: &[Token]) {
        for token in tokens {
            let bytes = self.bytes[token.start as usize..token.end()].iter_mut();
            bytes.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }

    fn take(&mut self, what: Taken, tokens: &[Token<'s>]) {
        self.blank(tokens);
        if tokens.iter().any(|token| token.kind != Kind::Mark) {
            self.extracts.push(Extract { what, tokens: tokens.to_vec() });
        }
    }
}

/// The tokens that are left for the grammar.
struct Code<'s> {
    tokens: Vec<Token<'s>>,
    /// For each token, the position after it, or after the bracket that closes it.
    afters: Vec<u32>,
    draft: Draft<'s>,
    openers: Vec<Vec<Token<'s>>>,
    /// With their braces.
    bodies: Vec<Range<usize>>,
    is_cpp: bool,
}

impl<'s> Code<'s> {
    fn new(tokens: Vec<Token<'s>>, draft: Draft<'s>) -> Self {
        let mut afters: Vec<_> = (1..=tokens.len() as u32).collect();
        let mut braces = Vec::new();
        let mut brackets = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let closed = match token.text {
                "{" => {
                    braces.push(at);
                    continue;
                }
                "(" | "[" => {
                    brackets.push(at);
                    continue;
                }
                "}" => braces.pop(),
                ")" | "]" => brackets.pop(),
                _ => None,
            };
            closed.into_iter().for_each(|open| afters[open] = at as u32 + 1);
        }
        Self { tokens, afters, draft, openers: Vec::new(), bodies: Vec::new(), is_cpp: false }
    }

    fn bytes_of_bodies(&mut self, lost: &[usize]) -> Vec<Range<usize>> {
        let mut bodies = Vec::new();
        for tokens in std::mem::take(&mut self.bodies) {
            let bytes = self.at(tokens.start).start as usize..self.before(tokens.end).end();
            if lost.binary_search(&bytes.start).is_ok() {
                self.take(tokens.start + 1..tokens.end - 1);
                let inside =
                    self.draft.bytes.get_mut(bytes.start + 1..bytes.end - 1).into_iter().flatten();
                inside.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
            }
            bodies.push(bytes);
        }
        bodies.sort_by_key(|bytes| bytes.start);
        bodies
    }

    fn at(&self, position: usize) -> Token<'s> {
        self.tokens.get(position).copied().unwrap_or(Token::NONE)
    }

    fn before(&self, position: usize) -> Token<'s> {
        self.at(position.wrapping_sub(1))
    }

    fn after(&self, position: usize) -> usize {
        self.afters.get(position).map_or(position + 1, |&after| after as usize)
    }

    /// What the bracket at a position encloses.
    fn inside(&self, open: usize) -> Range<usize> {
        open + 1..(self.after(open) - 1).max(open + 1)
    }

    fn take(&mut self, range: Range<usize>) {
        self.draft.take(Taken::Code, self.tokens.get(range).unwrap_or_default());
    }

    fn blank(&mut self, range: Range<usize>) {
        self.draft.blank(self.tokens.get(range).unwrap_or_default());
    }

    /// Takes tokens out, and leaves a number in their place.
    fn replace(&mut self, range: Range<usize>) {
        let start = self.at(range.start).start as usize;
        self.take(range.clone());
        self.draft.bytes[start] = b'0';
        for token in &mut self.tokens[range] {
            *token = Token { text: "", kind: Kind::Mark, ..*token };
        }
    }
}
