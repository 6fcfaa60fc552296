//! Imports, classes, functions and properties, with their modifiers.

use super::{Class, Kind, MAX_LOOKAHEAD, Parser};
use crate::word_set::WordSet;

/// Each of them may be a name too.
static MODIFIERS: WordSet = WordSet::new(
    "abstract actual annotation companion const crossinline data enum expect external final in \
     infix inline inner internal lateinit noinline open operator out override private protected \
     public reified sealed suspend tailrec value vararg",
);

impl<'t> Parser<'t> {
    pub(super) fn statement_of_file(&mut self) {
        let is_header = self.peek(1).class == Class::Word;
        match self.peek(0).text {
            "package" if is_header => self.node(Kind::Package, Self::path),
            "import" if is_header => self.node(Kind::Import, Self::path),
            "@" if self.peek(1).text == "file" => self.annotation(),
            _ => self.statement(),
        }
    }

    fn path(&mut self) {
        self.skip();
        self.name();
        while self.eat(".") {
            if self.is_at("*") { self.leaf(Kind::Star) } else { self.name() }
        }
        if self.eat("as") {
            self.node(Kind::Label, Self::name);
        }
    }

    /// The position after the modifier at a position, if there is one.
    fn after_modifier(&self, at: usize) -> Option<usize> {
        let next = self.token_at(at + 1);
        match self.token_at(at).text {
            "@" => {
                let mut at = at + if self.token_at(at + 2).text == ":" { 3 } else { 1 };
                while self.token_at(at + 1).text == "." {
                    at += 2;
                }
                at = self.after(at);
                at = self.after_type_arguments(at).unwrap_or(at);
                Some(if self.touches(at, "(") { self.after(at) } else { at })
            }
            "context" if next.text == "(" => Some(self.after(at + 1)),
            "fun" if next.text == "interface" => Some(at + 1),
            // `for (value in all)`
            _ if next.text == "in" && self.token_at(at).text != "reified" => None,
            word if next.class == Class::Word || next.text == "@" => {
                MODIFIERS.contains(word).then_some(at + 1)
            }
            _ => None,
        }
    }

    fn after_modifiers(&self) -> usize {
        let all = std::iter::successors(Some(self.at), |&at| self.after_modifier(at));
        all.take(MAX_LOOKAHEAD).last().unwrap_or(self.at)
    }

    pub(super) fn modifiers(&mut self) {
        let end = self.after_modifiers().min(self.limit);
        if end == self.at {
            return;
        }
        self.node(Kind::Modifiers, |this| {
            while this.at < end {
                match this.peek(0).text {
                    "@" => this.annotation(),
                    "context" => {
                        this.skip();
                        this.list(Kind::Parameters, "(", Self::parameter_of_type);
                    }
                    _ => this.leaf(Kind::Token),
                }
            }
        });
    }

    pub(super) fn annotation(&mut self) {
        let start = self.start();
        self.skip();
        if self.peek(1).text == ":" {
            self.leaf(Kind::Token);
            self.skip();
        }
        let applied = |this: &mut Self| {
            this.named_type(false);
            if this.touches(this.at, "(") {
                this.arguments();
            }
        };
        if self.is_at("[") {
            return self.group("[", |this| {
                while this.is_at_word() {
                    this.node(Kind::Annotation, applied);
                }
            });
        }
        applied(self);
        self.finish(start, Kind::Annotation);
    }

    /// The word after the modifiers, if a declaration starts here.
    pub(super) fn keyword_of_declaration(&self) -> Option<&'t str> {
        let at = self.after_modifiers();
        let keyword = self.token_at(at).text;
        let next = self.token_at(at + 1);
        let declares = match keyword {
            "class" | "interface" | "val" | "var" | "typealias" => true,
            "fun" => next.text != "(",
            "object" => {
                at > self.at && self.token_at(at - 1).text == "companion"
                    || next.class == Class::Word
            }
            _ => false,
        };
        declares.then_some(keyword)
    }

    pub(super) fn declaration(&mut self, keyword: &str) {
        let (kind, rest): (_, fn(&mut Self)) = match keyword {
            "fun" => (Kind::Function, Self::function),
            "val" | "var" => (Kind::Property, Self::property),
            "typealias" => (Kind::Alias, Self::alias),
            "constructor" => (Kind::Constructor, Self::constructor),
            _ => (Kind::Class, Self::class),
        };
        self.node(kind, |this| {
            this.modifiers();
            rest(this);
        });
    }

    pub(super) fn class(&mut self) {
        let is_object = self.is_at("object");
        self.leaf(Kind::Token);
        if !is_object || self.is_at_word() && !self.peek(0).starts_line {
            self.name();
        }
        self.type_parameters();
        if !is_object
            && (self.is_at("(") || self.token_at(self.after_modifiers()).text == "constructor")
        {
            self.node(Kind::Constructor, |this| {
                this.modifiers();
                this.eat("constructor");
                this.parameters();
            });
        }
        let mut separator = ":";
        while self.eat(separator) {
            self.node(Kind::Base, Self::base);
            separator = ",";
            // The comma after an object may be that of a list around it.
            if is_object && self.peek(1).class != Class::Word {
                break;
            }
        }
        self.constraints();
        self.body();
    }

    fn base(&mut self) {
        self.written_type();
        if self.is_at("(") && !self.peek(0).starts_line {
            self.arguments();
        }
        if self.eat("by") {
            self.is_before_body = true;
            self.node(Kind::Delegate, Self::expression);
            self.is_before_body = false;
        }
    }

    fn body(&mut self) {
        if !self.is_at("{") {
            return;
        }
        self.node(Kind::Body, |this| {
            this.group("{", |this| {
                while this.is_at_entry() {
                    this.node(Kind::Entry, Self::entry);
                    this.eat(",");
                }
                this.statements(Self::member);
            });
        });
    }

    fn is_at_entry(&self) -> bool {
        let first = self.token_at(self.after_modifiers());
        first.class == Class::Word
            && !matches!(first.text, "init" | "constructor")
            && self.keyword_of_declaration().is_none()
    }

    fn entry(&mut self) {
        self.modifiers();
        self.name();
        if self.is_at("(") {
            self.arguments();
        }
        self.body();
    }

    fn member(&mut self) {
        match self.keyword_of_declaration() {
            Some(keyword) => self.declaration(keyword),
            None if self.eat("init") => self.block(),
            None if self.token_at(self.after_modifiers()).text == "constructor" => {
                self.declaration("constructor");
            }
            None => {}
        }
    }

    fn constructor(&mut self) {
        self.skip();
        self.parameters();
        if self.eat(":") {
            self.node(Kind::Call, |this| {
                this.leaf(if this.is_at("this") { Kind::This } else { Kind::Super });
                this.arguments();
            });
        }
        self.code();
    }

    pub(super) fn function(&mut self) {
        self.skip();
        self.type_parameters();
        self.receiver();
        if self.is_at_word() {
            self.name();
        }
        self.parameters();
        self.result();
        self.constraints();
        self.code();
    }

    fn code(&mut self) {
        if self.is_at("{") { self.block() } else { self.value() }
    }

    fn value(&mut self) {
        if self.eat("=") {
            self.node(Kind::Value, Self::expression);
        }
    }

    fn property(&mut self) {
        self.leaf(Kind::Token);
        self.type_parameters();
        self.receiver();
        self.variable();
        self.constraints();
        self.value();
        if self.eat("by") {
            self.node(Kind::Delegate, Self::expression);
        }
        while self.is_at_accessor() {
            self.node(Kind::Accessor, |this| {
                this.modifiers();
                this.name();
                if this.is_at("(") {
                    this.parameters();
                    this.result();
                    this.code();
                }
            });
        }
    }

    /// After a local variable, `get(key)` and `set.add(item)` are statements.
    fn is_at_accessor(&mut self) -> bool {
        if self.is_at(";") && self.peek(1).text != ";" {
            self.at += 1;
            let follows = self.is_at_accessor();
            self.at -= usize::from(!follows);
            return follows;
        }
        let at = self.after_modifiers();
        let next = self.token_at(at + 1);
        let has_code = || matches!(self.token_at(self.after(at + 1)).text, "=" | ":" | "{");
        let is_bare = next.starts_line && !matches!(next.text, "." | "?.") || next.text == ";";
        match (self.token_at(at).text, next.text) {
            ("get", "(") => self.token_at(at + 2).text == ")" && has_code(),
            ("set", "(") => self.token_at(at + 2).class != Class::Quote && has_code(),
            ("get" | "set", _) => is_bare && at > self.at,
            _ => false,
        }
    }

    fn alias(&mut self) {
        self.skip();
        self.name();
        self.type_parameters();
        self.expect("=");
        self.node(Kind::Result, Self::written_type);
    }

    /// A name or a pattern, and its type.
    pub(super) fn variable(&mut self) {
        if self.is_at("(") {
            self.parameters()
        } else {
            self.name()
        }
        self.result();
    }

    pub(super) fn parameters(&mut self) {
        self.list(Kind::Parameters, "(", Self::parameter);
    }

    pub(super) fn parameter(&mut self) {
        self.node(Kind::Parameter, |this| {
            this.modifiers();
            if this.is_at("val") || this.is_at("var") {
                this.leaf(Kind::Token);
            }
            this.variable();
            this.value();
        });
    }
}
