//! Splits markup into tags and code. An HTML parser cannot, since the code may hold `<`, `>` and
//! quotes.

use super::{braces, split_name};
use crate::word_set::WordSet;

static VOID: WordSet =
    WordSet::new("area base br col embed hr img input link meta param source track wbr");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// `{{ code }}`.
    Vue,
    /// That, and `@if (code) { … }`.
    Angular,
    /// `{code}`, in tags too.
    Braces,
}

pub(super) enum Token<'t> {
    Open(Tag<'t>),
    Close(&'t str),
    Code(&'t str),
    /// A keyword of Angular's, and what it says.
    Keyword(&'t str, &'t str),
    BlockStart,
    BlockEnd,
}

pub(super) struct Tag<'t> {
    pub name: &'t str,
    pub attributes: Vec<Attribute<'t>>,
    /// What a script or a style holds.
    pub content: &'t str,
    /// Whether no closing tag is to come.
    pub is_whole: bool,
}

pub(super) struct Attribute<'t> {
    pub name: &'t str,
    /// Without quotes, and with braces.
    pub value: &'t str,
}

impl<'t> Tag<'t> {
    pub(super) fn get(&self, name: &str) -> Option<&'t str> {
        self.attributes.iter().find(|it| it.name == name).map(|it| it.value)
    }
}

pub(super) struct Markup<'t> {
    /// What is not read yet.
    pub rest: &'t str,
    /// Where the last token starts.
    pub start: &'t str,
    syntax: Syntax,
}

impl<'t> Iterator for Markup<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            self.rest = &self.rest[self.rest.find(['<', '{', '}', '@'])?..];
            self.start = self.rest;
            if let Some(token) = self.token() {
                return Some(token);
            }
        }
    }
}

impl<'t> Markup<'t> {
    pub(super) fn new(text: &'t str, syntax: Syntax) -> Self {
        Self { rest: text, start: text, syntax }
    }

    fn token(&mut self) -> Option<Token<'t>> {
        let is_angular = self.syntax == Syntax::Angular;
        if self.syntax == Syntax::Braces && self.rest.starts_with('{') {
            return Some(Token::Code(self.enclosed()));
        }
        let (mark, after) = self.rest.split_at(1);
        self.rest = after;
        match mark {
            "<" if after.starts_with("!--") => _ = self.until("-->"),
            "<" if self.eat("/") => return Some(Token::Close(self.until(">").trim())),
            "<" if after.starts_with(char::is_alphabetic) => return Some(Token::Open(self.tag())),
            "{" if is_angular && after.starts_with("{{") => return Some(Token::BlockStart),
            "{" if self.eat("{") => return Some(Token::Code(self.until("}}"))),
            "{" if is_angular => return Some(self.message().unwrap_or(Token::BlockStart)),
            "}" if is_angular => return Some(Token::BlockEnd),
            "@" if is_angular => return self.keyword(),
            _ => {}
        }
        None
    }

    /// The start of `{count, plural, =1 {one} other {many}}`.
    fn message(&mut self) -> Option<Token<'t>> {
        let (code, rest) = self.rest.split_at(self.rest.find([',', '{', '}'])?);
        let kind = rest.strip_prefix(',')?.trim_start();
        self.rest = ["plural", "select"].into_iter().find_map(|it| kind.strip_prefix(it))?;
        Some(Token::Keyword("message", code))
    }

    fn keyword(&mut self) -> Option<Token<'t>> {
        let (word, after) = split_name(self.rest.strip_prefix("else ").unwrap_or(self.rest));
        self.rest = after.trim_start();
        if word == "let" {
            let (code, rest) = braces::split(self.rest, &[";"]).unwrap_or((self.rest, ""));
            self.rest = rest;
            return Some(Token::Keyword(word, code));
        }
        self.rest.starts_with('(').then(|| Token::Keyword(word, self.enclosed()))
    }

    fn tag(&mut self) -> Tag<'t> {
        let name = self.word(&['>', '/']);
        let mut tag =
            Tag { name, attributes: Vec::new(), content: "", is_whole: VOID.contains(name) };
        loop {
            self.rest = self.rest.trim_start();
            if self.eat("/>") {
                tag.is_whole = true;
                return tag;
            } else if self.eat(">") || self.rest.is_empty() {
                break;
            } else if !self.eat("/") {
                tag.attributes.push(self.attribute());
            }
        }
        if matches!(name, "script" | "style") {
            tag.content = self.until(&format!("</{name}"));
            tag.is_whole = true;
            self.until(">");
        }
        tag
    }

    fn attribute(&mut self) -> Attribute<'t> {
        let is_code = |it: &Self| it.syntax == Syntax::Braces && it.rest.starts_with('{');
        let name = if is_code(self) { &self.rest[..0] } else { self.word(&['>', '/', '=']) };
        self.rest = self.rest.trim_start();
        if !name.is_empty() && !self.eat("=") {
            return Attribute { name, value: &name[..0] };
        }
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let value = if is_code(self) {
            self.enclosed();
            &start[..start.len() - self.rest.len()]
        } else if self.eat("\"") {
            self.quoted('"')
        } else if self.eat("'") {
            self.quoted('\'')
        } else {
            self.word(&['>'])
        };
        Attribute { name, value }
    }

    /// In Svelte, code in a string may hold that string's quote.
    fn quoted(&mut self, quote: char) -> &'t str {
        let start = self.rest;
        while let Some(at) = self.rest.find([quote, '{']) {
            self.rest = &self.rest[at..];
            if let Some(after) = self.rest.strip_prefix(quote) {
                self.rest = after;
                return &start[..start.len() - after.len() - 1];
            } else if self.syntax == Syntax::Braces {
                self.enclosed();
            } else {
                self.rest = &self.rest[1..];
            }
        }
        self.rest = &start[start.len()..];
        start
    }

    fn enclosed(&mut self) -> &'t str {
        let (inside, rest) = braces::enclosed(self.rest);
        self.rest = rest;
        inside
    }

    fn word(&mut self, ends: &[char]) -> &'t str {
        let end = self.rest.find(|letter: char| letter.is_whitespace() || ends.contains(&letter));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn until(&mut self, end: &str) -> &'t str {
        let all = (self.rest, &self.rest[self.rest.len()..]);
        let (before, rest) = self.rest.split_once(end).unwrap_or(all);
        self.rest = rest;
        before
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }
}
