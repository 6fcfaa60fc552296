//! Parses Kotlin by recursive descent.
//!
//! tree-sitter's grammar misreads about one file in six, mostly without an error: it takes
//! `f<T>(x)` for two comparisons, and an annotated class for an expression. Here brackets are paired
//! first, so a mistake costs no more than the rest of its group.

mod control;
mod declarations;
mod expressions;
mod kinds;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use std::sync::LazyLock;

pub(super) use kinds::{Kind, Shaped};
use tokens::{Class, Token, Tokens};

use crate::syntax::{Finished, Grammar, MAX_DEPTH};

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::own(Kind::NAMES, parse));

/// No real list of modifiers or type arguments has more tokens outside its brackets.
const MAX_LOOKAHEAD: usize = 500;

struct Parser<'t> {
    tokens: Tokens<'t>,
    at: usize,
    /// Where the group that is being read ends.
    limit: usize,
    /// How many comments are nodes already.
    comments: usize,
    nodes: Vec<Finished>,
    /// Of the last token that was read.
    end: u32,
    depth: usize,
    /// Whether a brace opens a class's body, and no lambda.
    is_before_body: bool,
}

/// Where a node begins.
#[derive(Clone, Copy)]
struct Start {
    nodes: usize,
    byte: u32,
}

fn parse(text: &str) -> Vec<Finished> {
    let tokens = tokens::read(text);
    let limit = tokens.code.len();
    let mut parser = Parser {
        tokens,
        at: 0,
        limit,
        comments: 0,
        nodes: Vec::with_capacity(2 * limit),
        end: 0,
        depth: 0,
        is_before_body: false,
    };
    parser.statements(Parser::statement_of_file);
    parser.end = text.len() as u32;
    parser.add_comments(parser.end);
    parser.finish(Start { nodes: 0, byte: 0 }, Kind::File);
    parser.nodes
}

impl<'t> Parser<'t> {
    fn token_at(&self, position: usize) -> Token<'t> {
        if position < self.limit { self.tokens.code[position] } else { Token::END }
    }

    fn peek(&self, ahead: usize) -> Token<'t> {
        self.token_at(self.at + ahead)
    }

    fn is_at(&self, text: &str) -> bool {
        self.peek(0).text == text
    }

    fn is_at_word(&self) -> bool {
        self.peek(0).class == Class::Word
    }

    fn is_done(&self) -> bool {
        self.at >= self.limit
    }

    /// Whether a token is `text`, with no space before it.
    fn touches(&self, position: usize, text: &str) -> bool {
        let token = self.token_at(position);
        token.text == text && position > 0 && self.token_at(position - 1).end == token.start
    }

    /// The position after a token, or after the group that it opens.
    fn after(&self, position: usize) -> usize {
        match self.token_at(position) {
            Token { contents_end: 0, .. } => position + 1,
            token => token.contents_end as usize + usize::from(token.is_closed),
        }
    }

    fn add_comments(&mut self, before: u32) {
        while let Some(comment) = self.tokens.comments.get(self.comments)
            && comment.start < before
        {
            let bytes = comment.start..comment.end;
            self.nodes.push(Finished { kind: Kind::Comment as u16, bytes, descendants: 0 });
            self.comments += 1;
        }
    }

    /// The comments before a node stay outside it.
    fn start(&mut self) -> Start {
        let byte = if self.is_done() { self.end } else { self.peek(0).start };
        self.add_comments(byte);
        Start { nodes: self.nodes.len(), byte }
    }

    fn finish(&mut self, start: Start, kind: Kind) {
        let descendants = (self.nodes.len() - start.nodes) as u32;
        let bytes = start.byte..self.end.max(start.byte);
        self.nodes.push(Finished { kind: kind as u16, bytes, descendants });
    }

    fn node(&mut self, kind: Kind, read: impl FnOnce(&mut Self)) {
        let start = self.start();
        read(self);
        self.finish(start, kind);
    }

    fn skip(&mut self) {
        if !self.is_done() {
            self.skip_to(self.at + 1);
        }
    }

    fn skip_to(&mut self, position: usize) {
        if position > self.at {
            self.end = self.tokens.code[position - 1].end;
            self.add_comments(self.end);
            self.at = position;
        }
    }

    fn leaf(&mut self, kind: Kind) {
        self.node(kind, Self::skip);
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        if is_there {
            self.skip();
        }
        is_there
    }

    fn expect(&mut self, text: &str) {
        if !self.eat(text) {
            self.reject(self.at);
        }
    }

    /// Makes an error of all before a position.
    fn reject(&mut self, position: usize) {
        self.node(Kind::Error, |this| this.skip_to(position.min(this.limit)));
    }

    fn name(&mut self) {
        if self.is_at_word() { self.leaf(Kind::Name) } else { self.reject(self.at) }
    }

    /// Reads what may nest without end.
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth > MAX_DEPTH {
            return self.reject(self.limit);
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// Reads the contents of the group that `opener` must open here.
    fn group(&mut self, opener: &str, read: impl FnOnce(&mut Self)) {
        let first = self.peek(0);
        if first.text != opener || first.contents_end == 0 {
            return self.reject(self.at);
        }
        self.skip();
        let limit = std::mem::replace(&mut self.limit, first.contents_end as usize);
        let is_before_body = std::mem::take(&mut self.is_before_body);
        self.nested(read);
        if !self.is_done() || !first.is_closed {
            self.reject(self.limit);
        }
        self.limit = limit;
        self.is_before_body = is_before_body;
        if first.is_closed {
            self.skip();
        }
    }

    /// A node for a group of items with commas between them.
    fn list(&mut self, kind: Kind, opener: &str, item: fn(&mut Self)) {
        self.node(kind, |this| {
            this.group(opener, |this| {
                while !this.is_done() {
                    item(this);
                    if !this.is_done() && !this.eat(",") {
                        this.reject(this.after(this.at));
                    }
                }
            });
        });
    }

    /// Reads to the end of the group.
    fn statements(&mut self, statement: fn(&mut Self)) {
        while !self.is_done() {
            let before = self.at;
            if !self.eat(";") {
                statement(self);
                let is_ended = self.peek(0).starts_line
                    || self.is_at(";")
                    || self.token_at(self.at.max(1) - 1).text == "}";
                if self.at == before {
                    self.reject(self.after(before));
                } else if !is_ended && self.keyword_of_declaration().is_none() {
                    self.reject(self.at);
                }
            }
        }
    }
}
