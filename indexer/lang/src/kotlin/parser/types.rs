//! Types, their arguments and their parameters.

use super::{Class, Kind, MAX_LOOKAHEAD, Parser, Start};

impl Parser<'_> {
    pub(super) fn result(&mut self) {
        if self.eat(":") {
            self.node(Kind::Result, Self::written_type);
        }
    }

    /// What stands before the last dot of a declaration's name.
    pub(super) fn receiver(&mut self) {
        if matches!(self.token_at(self.after(self.at)).text, "." | "?." | "?" | "<")
            && (self.is_at_word() || self.is_at("("))
            || self.is_at("@")
        {
            self.node(Kind::Receiver, |this| {
                while this.is_at("@") {
                    this.annotation();
                }
                this.simple_type(true);
            });
            if !self.eat("?.") {
                self.expect(".");
            }
        }
    }

    pub(super) fn written_type(&mut self) {
        self.nested(|this| {
            let start = this.start();
            if this.is_at("@") {
                this.annotation();
                this.written_type();
                return this.finish(start, Kind::Wrapped);
            }
            let next = this.peek(1);
            if matches!(this.peek(0).text, "suspend" | "in" | "out")
                && (next.class == Class::Word || matches!(next.text, "(" | "@"))
            {
                this.skip();
                return this.written_type();
            }
            if this.is_at("context") && next.text == "(" {
                this.skip_to(this.after(this.at + 1));
            }
            if this.is_at("(") && this.token_at(this.after(this.at)).text == "->" {
                return this.function_type(start);
            }
            this.simple_type(false);
            if matches!(this.peek(0).text, "." | "?.") && this.peek(1).text == "(" {
                this.finish(start, Kind::Receiver);
                this.skip();
                this.function_type(start);
            } else if this.eat("&") {
                // Only `Any` may follow.
                this.skip();
            }
        });
    }

    fn simple_type(&mut self, is_receiver: bool) {
        match self.peek(0).text {
            "(" => self.node(Kind::Wrapped, |this| this.group("(", Self::written_type)),
            "*" => self.leaf(Kind::Star),
            _ => self.named_type(is_receiver),
        }
        while self.is_at("?") {
            self.skip();
        }
    }

    /// A receiver leaves the last name to its declaration.
    pub(super) fn named_type(&mut self, is_receiver: bool) {
        let start = self.start();
        loop {
            self.name();
            if self.after_type_arguments(self.at).is_some() {
                self.type_arguments();
            }
            self.finish(start, Kind::Type);
            let is_last = is_receiver && !matches!(self.peek(2).text, "." | "?." | "?" | "<");
            if is_last || self.peek(1).class != Class::Word || !self.eat(".") {
                return;
            }
        }
    }

    fn function_type(&mut self, start: Start) {
        self.list(Kind::TypeArguments, "(", |this| {
            if this.peek(1).text == ":" {
                this.skip_to(this.at + 2);
            }
            this.written_type();
        });
        self.expect("->");
        self.node(Kind::Result, Self::written_type);
        self.finish(start, Kind::FunctionType);
    }

    /// A type, which may have a name before it.
    pub(super) fn parameter_of_type(&mut self) {
        if self.peek(1).text == ":" {
            return self.parameter();
        }
        self.node(Kind::Parameter, |this| this.node(Kind::Result, Self::written_type));
    }

    /// The position after the angle brackets that open at a position, if they can hold types.
    pub(super) fn after_type_arguments(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0;
        for _ in 0..MAX_LOOKAHEAD {
            let token = self.token_at(at);
            match token.text {
                "<" => depth += 1,
                _ if depth == 0 => return None,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "." | "?." | "," | "?" | "*" | "(" | "->" | "@" | "&" => {}
                "else" => return None,
                _ if token.class == Class::Word => {}
                _ => return None,
            }
            at = self.after(at);
        }
        None
    }

    fn in_angle_brackets(&mut self, kind: Kind, item: fn(&mut Self)) {
        self.node(kind, |this| {
            this.skip();
            item(this);
            while this.eat(",") && !this.is_at(">") {
                item(this);
            }
            this.expect(">");
        });
    }

    pub(super) fn type_arguments(&mut self) {
        self.in_angle_brackets(Kind::TypeArguments, Self::written_type);
    }

    pub(super) fn type_parameters(&mut self) {
        if self.is_at("<") {
            self.in_angle_brackets(Kind::TypeParameters, Self::constraint);
        }
    }

    pub(super) fn constraints(&mut self) {
        let mut separator = "where";
        while self.peek(1).class == Class::Word && self.eat(separator) {
            self.constraint();
            separator = ",";
        }
    }

    fn constraint(&mut self) {
        self.node(Kind::Constraint, |this| {
            this.modifiers();
            this.name();
            this.result();
        });
    }
}
