//! Statements, branches and loops.

use super::{Class, Kind, Parser};

impl Parser<'_> {
    pub(super) fn statement(&mut self) {
        if let Some(keyword) = self.keyword_of_declaration() {
            return self.declaration(keyword);
        }
        let start = self.start();
        self.expression();
        if matches!(self.peek(0).text, "=" | "+=" | "-=" | "*=" | "/=" | "%=") {
            self.leaf(Kind::Token);
            self.expression();
            self.finish(start, Kind::Assignment);
        }
    }

    pub(super) fn block(&mut self) {
        self.node(Kind::Block, |this| this.group("{", |this| this.statements(Self::statement)));
    }

    fn branch(&mut self) {
        match self.peek(0).text {
            "{" if !self.is_at_lambda_parameters() => self.block(),
            "" | ";" | "else" => self.node(Kind::Block, |_| {}),
            _ => self.nested(Self::statement),
        }
    }

    /// Reads what starts with a keyword of control, if that is here.
    pub(super) fn control(&mut self) -> bool {
        let (kind, read): (_, fn(&mut Self)) = match self.peek(0).text {
            "if" => (Kind::If, Self::conditional),
            "when" => (Kind::When, Self::choice),
            "try" => (Kind::Try, Self::attempt),
            "for" => (Kind::For, Self::iteration),
            "while" | "do" => (Kind::While, Self::repetition),
            "return" | "throw" | "break" | "continue" => (Kind::Jump, Self::jump),
            _ => return false,
        };
        self.node(kind, read);
        true
    }

    fn conditional(&mut self) {
        self.skip();
        self.group("(", Self::expression);
        self.branch();
        let ahead = usize::from(self.is_at(";"));
        // With an arrow, it belongs to a `when` around this.
        if self.peek(ahead).text == "else" && self.peek(ahead + 1).text != "->" {
            self.eat(";");
            self.leaf(Kind::Else);
            self.branch();
        }
    }

    fn choice(&mut self) {
        self.skip();
        if self.is_at("(") {
            self.node(Kind::Value, |this| this.group("(", Self::statement));
        }
        self.group("{", |this| {
            while !this.is_done() {
                let before = this.at;
                this.node(Kind::Arm, Self::arm);
                if !this.eat(";") && this.at == before {
                    this.reject(this.after(before));
                }
            }
        });
    }

    fn arm(&mut self) {
        let mut has_more = !self.eat("else");
        while has_more && !self.is_at("->") {
            let start = self.start();
            if self.is_at_test() {
                let kind = self.test();
                self.finish(start, kind);
            } else {
                self.expression();
            }
            has_more = self.eat(",");
        }
        if self.eat("if") {
            self.node(Kind::Guard, Self::expression);
        }
        self.expect("->");
        self.node(Kind::Value, Self::branch);
    }

    fn attempt(&mut self) {
        self.skip();
        self.block();
        while self.is_at("catch") && self.peek(1).text == "(" {
            self.node(Kind::Catch, |this| {
                this.skip();
                this.parameters();
                this.block();
            });
        }
        if self.eat("finally") {
            self.block();
        }
    }

    fn iteration(&mut self) {
        self.skip();
        self.group("(", |this| {
            this.parameter();
            this.expect("in");
            this.node(Kind::Value, Self::expression);
        });
        self.branch();
    }

    fn repetition(&mut self) {
        let is_tested_last = self.eat("do");
        if is_tested_last {
            self.branch();
        }
        self.expect("while");
        self.node(Kind::Value, |this| this.group("(", Self::expression));
        if !is_tested_last {
            self.branch();
        }
    }

    fn jump(&mut self) {
        let keyword = self.peek(0).text;
        self.leaf(Kind::Token);
        self.target();
        let next = self.peek(0);
        let has_value = !next.starts_line && !matches!(next.text, ";" | "," | "else" | "->");
        if keyword == "throw" && next.class != Class::End || keyword == "return" && has_value {
            self.expression();
        }
    }
}
