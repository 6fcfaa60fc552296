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
    /// Each line from which on it is another.
    presences: Vec<(u32, Presence)>,
    /// Whether it declares anything that C lacks.
    pub is_cpp: bool,
}

impl<'s> Prepared<'s> {
    pub fn new(text: &'s str) -> Self {
        let (code, directives) = tokens::split(text);
        let mut draft = Draft { bytes: text.as_bytes().to_vec(), extracts: Vec::new() };
        let (code, presences) = arms::choose(&mut draft, code, directives);
        let code = attributes::take(&mut draft, &code);
        let mut code = Code::new(code, draft);
        code.declarations(0..code.tokens.len(), None, 0);
        let Code { draft: Draft { bytes, mut extracts }, openers, is_cpp, .. } = code;
        extracts.sort_by_key(|extract| extract.tokens[0].start);
        let text = String::from_utf8(bytes).expect("only whole characters are overwritten");
        Self { text, extracts, openers, presences, is_cpp }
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
        Self { tokens, afters, draft, openers: Vec::new(), is_cpp: false }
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
