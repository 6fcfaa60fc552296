//! Operators, calls, literals and lambdas.

use super::{Class, Kind, Parser};

/// How tightly the binary operators bind, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binds {
    Nothing,
    Or,
    And,
    Equality,
    Comparison,
    Test,
    Elvis,
    Infix,
    Range,
    Sum,
    Product,
    Cast,
}

/// Words that follow an expression and are no infix function.
const ENDERS: [&str; 10] =
    ["else", "while", "catch", "finally", "if", "fun", "val", "var", "class", "object"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.binary(Binds::Nothing);
    }

    fn operator(&self) -> Binds {
        let token = self.peek(0);
        match token.text {
            "||" => Binds::Or,
            "&&" => Binds::And,
            "?:" => Binds::Elvis,
            "as" => Binds::Cast,
            _ if token.starts_line => Binds::Nothing,
            "==" | "!=" | "===" | "!==" => Binds::Equality,
            "<" | ">" | "<=" | ">=" => Binds::Comparison,
            _ if self.is_at_test() => Binds::Test,
            ".." | "..<" => Binds::Range,
            "+" | "-" => Binds::Sum,
            "*" | "/" | "%" => Binds::Product,
            "get" | "set" if self.peek(1).text == "(" && self.is_before_code() => Binds::Nothing,
            "where" if self.is_before_body => Binds::Nothing,
            word if token.class == Class::Word && !ENDERS.contains(&word) => Binds::Infix,
            _ => Binds::Nothing,
        }
    }

    /// As `get()` is in `val a = 1 get() = field`.
    fn is_before_code(&self) -> bool {
        matches!(self.token_at(self.after(self.at + 1)).text, "=" | "{")
    }

    pub(super) fn is_at_test(&self) -> bool {
        matches!(self.peek(usize::from(self.is_at("!"))).text, "is" | "in")
    }

    /// What follows the tested value. Returns the kind of the whole.
    pub(super) fn test(&mut self) -> Kind {
        let is_negated = self.is_at("!");
        if self.peek(usize::from(is_negated)).text == "in" {
            self.eat("!");
            self.leaf(Kind::Token);
            self.binary(Binds::Test);
            return Kind::Binary;
        }
        if is_negated {
            self.leaf(Kind::Token);
        }
        self.skip();
        self.node(Kind::Result, Self::written_type);
        Kind::Is
    }

    /// Takes the operators that bind more tightly than `above`.
    fn binary(&mut self, above: Binds) {
        let start = self.start();
        self.nested(Self::prefixed);
        while let binds = self.operator()
            && binds > above
        {
            let kind = match binds {
                Binds::Test => self.test(),
                Binds::Cast => {
                    self.skip();
                    if self.is_at("?") {
                        self.leaf(Kind::Token);
                    }
                    self.node(Kind::Result, Self::written_type);
                    Kind::As
                }
                _ => {
                    self.leaf(if binds == Binds::Infix { Kind::Name } else { Kind::Token });
                    self.nested(|this| this.binary(binds));
                    if binds == Binds::Infix { Kind::Infix } else { Kind::Binary }
                }
            };
            self.finish(start, kind);
        }
    }

    pub(super) fn is_at_label(&self) -> bool {
        self.is_at_word()
            && self.touches(self.at + 1, "@")
            && !matches!(self.peek(0).text, "this" | "super" | "return" | "break" | "continue")
    }

    pub(super) fn label(&mut self) {
        self.node(Kind::Label, Self::name);
        self.skip();
    }

    /// The `@name` of `this` or of a jump.
    pub(super) fn target(&mut self) {
        if self.touches(self.at, "@") {
            self.skip();
            self.node(Kind::Label, Self::name);
        }
    }

    fn prefixed(&mut self) {
        let start = self.start();
        let is_operator = matches!(self.peek(0).text, "-" | "+" | "!" | "++" | "--" | "*");
        match self.peek(0).text {
            _ if is_operator => self.leaf(Kind::Token),
            "@" => self.annotation(),
            _ if self.is_at_label() => self.label(),
            _ => return self.suffixed(),
        }
        self.nested(Self::prefixed);
        self.finish(start, if is_operator { Kind::Unary } else { Kind::Wrapped });
    }

    fn suffixed(&mut self) {
        let start = self.start();
        if !self.control() {
            self.primary();
        }
        while let Some(kind) = self.suffix() {
            self.finish(start, kind);
        }
    }

    fn suffix(&mut self) -> Option<Kind> {
        let token = self.peek(0);
        match token.text {
            "." | "?." => {
                self.skip();
                // `value.(function)()`
                if self.is_at("(") {
                    self.primary()
                } else {
                    self.name()
                }
                Some(Kind::Member)
            }
            "{" if !self.is_before_body => Some(self.call()),
            _ if token.starts_line => None,
            "(" => Some(self.call()),
            "<" if self.is_at_type_arguments() => Some(self.call()),
            "[" => {
                self.list(Kind::Arguments, "[", Self::expression);
                Some(Kind::Index)
            }
            "?" | "::" if self.peek(usize::from(token.text == "?")).text == "::" => {
                self.eat("?");
                self.skip();
                self.name();
                Some(Kind::Reference)
            }
            "!" if self.touches(self.at + 1, "!") => {
                self.node(Kind::Token, |this| this.skip_to(this.at + 2));
                Some(Kind::Unary)
            }
            "++" | "--" => {
                self.leaf(Kind::Token);
                Some(Kind::Unary)
            }
            _ if self.is_at_lambda() => Some(self.call()),
            _ => None,
        }
    }

    fn is_at_type_arguments(&self) -> bool {
        let next = self.after_type_arguments(self.at);
        self.token_at(self.at - 1).class == Class::Word
            && next.is_some_and(|at| {
                matches!(self.token_at(at).text, "(" | "{" | "." | "?." | "::" | "?")
                    || self.touches(at + 1, "@")
            })
    }

    fn is_at_lambda(&self) -> bool {
        let is_labelled = self.is_at_label() && !self.peek(0).starts_line;
        !self.is_before_body && self.peek(if is_labelled { 2 } else { 0 }).text == "{"
    }

    fn call(&mut self) -> Kind {
        if self.is_at("<") {
            self.type_arguments();
        }
        if self.is_at("(") {
            self.arguments();
        }
        if self.is_at_lambda() {
            let start = self.start();
            let is_labelled = self.is_at_label();
            if is_labelled {
                self.label();
            }
            self.lambda();
            if is_labelled {
                self.finish(start, Kind::Wrapped);
            }
        }
        Kind::Call
    }

    pub(super) fn arguments(&mut self) {
        self.list(Kind::Arguments, "(", |this| {
            if this.peek(1).text != "=" {
                return this.expression();
            }
            this.node(Kind::Named, |this| {
                this.name();
                this.skip();
                this.expression();
            });
        });
    }

    fn primary(&mut self) {
        let token = self.peek(0);
        match (token.class, token.text) {
            (Class::Number, _) => self.leaf(Kind::Number),
            (Class::Character, _) => self.leaf(Kind::Character),
            (Class::Quote, quote) => self.node(Kind::String, |it| it.group(quote, Self::string)),
            (_, "(") => self.node(Kind::Wrapped, |this| this.group("(", Self::expression)),
            (_, "[") => self.list(Kind::Collection, "[", Self::expression),
            (_, "{") => self.lambda(),
            (_, "::") => self.node(Kind::Reference, |this| {
                this.skip();
                this.name();
            }),
            (_, "object") => self.node(Kind::Class, Self::class),
            (_, "fun") => self.node(Kind::Function, Self::function),
            (_, "this" | "super") => {
                self.node(if token.text == "this" { Kind::This } else { Kind::Super }, |this| {
                    this.skip();
                    if token.text == "super" && this.is_at("<") {
                        this.type_arguments();
                    }
                    this.target();
                });
            }
            (_, "val" | "var" | "class" | "else") => self.reject(self.at),
            _ => self.name(),
        }
    }

    fn string(&mut self) {
        while !self.is_done() {
            match self.peek(0).class {
                Class::Text => self.leaf(Kind::Text),
                Class::Word => self.leaf(if self.is_at("this") { Kind::This } else { Kind::Name }),
                _ => self.group("{", Self::expression),
            }
        }
    }

    /// Whether the brace here is followed by a lambda's parameters.
    pub(super) fn is_at_lambda_parameters(&self) -> bool {
        let first = self.peek(1);
        let is_named = first.class == Class::Word && first.text != "object" || first.text == "(";
        first.text == "->"
            || is_named && matches!(self.token_at(self.after(self.at + 1)).text, "," | ":" | "->")
    }

    fn lambda(&mut self) {
        let has_parameters = self.is_at_lambda_parameters();
        self.node(Kind::Lambda, |this| {
            this.group("{", |this| {
                if has_parameters {
                    this.node(Kind::Parameters, |this| {
                        let mut has_more = true;
                        while has_more && !this.is_at("->") {
                            this.parameter();
                            has_more = this.eat(",");
                        }
                    });
                    this.expect("->");
                }
                this.statements(Self::statement);
            });
        });
    }
}
