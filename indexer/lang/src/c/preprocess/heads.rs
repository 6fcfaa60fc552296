//! Reads the head of a declaration, up to its body, its value or its end, as a row of units.

use std::ops::Range;

use super::Code;
use super::tokens::{Kind, Token};
use super::words::{Word, is_like_macro};

/// No list of template arguments that people write is longer, so a `<` that is not closed by then
/// compares.
const MAX_ANGLED_TOKENS: usize = 400;
const PARAMETER_MACROS: [&str; 6] = ["OF", "PARAMS", "PROTO", "_", "__P", "_ANSI_ARGS_"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Is {
    Qualifier,
    BuiltIn,
    Tag,
    Keyword,
    /// A name that may be a path and have template arguments.
    Name,
    /// A name that is spelt like a macro's.
    Macro,
    Pointer,
    /// The brackets around a declarator.
    Brackets,
    Other,
}

#[derive(Clone)]
pub(super) struct Unit {
    pub is: Is,
    pub tokens: Range<usize>,
    /// The position of the `(` after a name.
    pub arguments: Option<usize>,
}

impl Unit {
    pub fn is_named(&self) -> bool {
        matches!(self.is, Is::Name | Is::Macro)
    }
}

impl Code<'_> {
    /// The units from `start` on, and the position of the token that ends them.
    pub(super) fn head(&mut self, start: usize, limit: usize) -> (Vec<Unit>, usize) {
        let mut units: Vec<Unit> = Vec::new();
        let mut at = start;
        let mut has_parameters = false;
        let mut is_initialising = false;
        let mut unwrapped = None;
        while at < limit {
            if self.wraps_head(at) {
                self.take(at..at + 1);
                self.blank(at + 1..at + 2);
                let closing = self.after(at + 1) - 1;
                self.blank(closing..closing + 1);
                unwrapped = Some(closing);
                at += 2;
            }
            if unwrapped == Some(at) {
                at += 1;
                continue;
            }
            let is_member_value = is_initialising
                && units.last().is_some_and(|it| it.is_named() && it.arguments.is_none());
            match self.tokens[at].text {
                "{" if is_member_value => {}
                ";" | "{" | "}" | "=" => break,
                ":" => is_initialising = has_parameters,
                _ if self.label_end(at).is_some() => break,
                _ => {}
            }
            let unit = self.unit(at);
            has_parameters |=
                unit.arguments.is_some() && units.iter().rev().take(2).all(|it| it.is != Is::Tag);
            has_parameters &= unit.is != Is::Tag;
            at = unit.tokens.end;
            units.push(unit);
        }
        (units, at.min(limit))
    }

    /// `UNUSED(static int count(void))`
    fn wraps_head(&self, at: usize) -> bool {
        if self.at(at + 1).text != "(" || !is_like_macro(self.at(at).text) {
            return false;
        }
        let inside = self.inside(at + 1);
        let words =
            self.tokens[inside.clone()].iter().take_while(|it| it.is_word() || it.text == "*");
        let open = inside.start + words.count();
        open > inside.start + 1
            && self.before(open).is_word()
            && self.at(open).text == "("
            && self.after(open) == inside.end
    }

    /// The position after `public:` or its like, if that stands here.
    pub(super) fn label_end(&self, at: usize) -> Option<usize> {
        let is_access = matches!(
            self.at(at).text,
            "public" | "protected" | "private" | "signals" | "Q_SIGNALS"
        );
        let colon = at + 1 + usize::from(matches!(self.at(at + 1).text, "slots" | "Q_SLOTS"));
        let is_label = is_access && self.at(colon).text == ":";
        (is_label && self.at(colon + 1).kind != Kind::Number).then_some(colon + 1)
    }

    fn unit(&mut self, at: usize) -> Unit {
        let token = self.tokens[at];
        let next = self.at(at + 1);
        let with_brackets = if next.text == "(" { self.after(at + 1) } else { at + 1 };
        let (is, end) = match (token.text, Word::of(token.text)) {
            ("*" | "&" | "&&" | "^", _) => (Is::Pointer, at + 1),
            ("(", _) => (Is::Brackets, self.after(at)),
            ("[", _) if next.text == "[" => (Is::Qualifier, self.after(at)),
            ("template", _) if next.text == "<" => {
                self.is_cpp = true;
                (Is::Qualifier, self.template_parameters(at + 1))
            }
            ("extern", _) if next.kind == Kind::Text => (Is::Qualifier, at + 2),
            ("decltype", _) => (Is::BuiltIn, with_brackets),
            ("::" | "~" | "operator", _) => return self.name(at),
            _ if !token.is_word() => (Is::Other, self.after(at)),
            (_, Word::Qualifier) => (Is::Qualifier, at + 1),
            (_, Word::Attribute) => (Is::Qualifier, with_brackets),
            (_, Word::BuiltIn) => (Is::BuiltIn, at + 1),
            ("enum", _) if matches!(next.text, "class" | "struct") => (Is::Tag, at + 2),
            (_, Word::Tag) => (Is::Tag, at + 1),
            (_, Word::Keyword) => (Is::Keyword, at + 1),
            (_, Word::Name) => return self.name(at),
        };
        Unit { is, tokens: at..end, arguments: None }
    }

    /// Makes an `int` of each that a macro stands for, and returns the position after them.
    fn template_parameters(&mut self, open: usize) -> usize {
        let end = self.after_angles(open);
        let mut at = open + 1;
        while at < end {
            let token = self.at(at);
            if matches!(self.before(at).text, "," | "<")
                && self.at(at + 1).text == "("
                && is_like_macro(token.text)
                && token.text.is_ascii()
            {
                self.take(at..self.after(at + 1));
                self.draft.bytes[token.start as usize..][..3].copy_from_slice(b"int");
            }
            at = self.after(at);
        }
        end
    }

    fn name(&mut self, start: usize) -> Unit {
        let mut at = start;
        loop {
            at += usize::from(self.at(at).text == "::");
            at += usize::from(matches!(self.at(at).text, "~" | "template"));
            if self.at(at).text == "operator" && !matches!(self.at(at + 1).text, ";" | ",") {
                // The first of its marks may be the `(` of `operator()`.
                let marks = self.tokens.iter().skip(at + 2).take(MAX_ANGLED_TOKENS);
                at += 2 + marks.take_while(|it| !matches!(it.text, "(" | ";")).count();
                break;
            }
            at += 1;
            if self.at(at).text == "<" {
                at = self.after_angles(at);
            }
            // A path that starts with `::` may follow a macro.
            if self.at(at).text != "::" || self.before(at).end() != self.at(at).start as usize {
                break;
            }
        }
        let at = at.min(self.tokens.len());
        let is_word = at == start + 1;
        self.is_cpp |= !is_word;
        let is = if is_word && is_like_macro(self.at(start).text) { Is::Macro } else { Is::Name };
        // Old C writes `count PARAMS((int))`.
        let is_wrapped = [at + 1, at + 2].map(|at| self.at(at).text) == ["("; 2]
            && self.after(at + 2) + 1 == self.after(at + 1);
        if is == Is::Name && is_wrapped && PARAMETER_MACROS.contains(&self.at(at).text) {
            let end = self.after(at + 1);
            self.blank(at..at + 2);
            self.blank(end - 1..end);
            return Unit { is, tokens: start..end, arguments: Some(at) };
        }
        let is_declarator = matches!(self.at(at + 1).text, "*" | "&" | "^")
            || self.at(self.after(at)).text == "(" && self.at(at + 1).text != "(";
        let arguments = (self.at(at).text == "(" && !is_declarator).then_some(at);
        Unit { is, tokens: start..arguments.map_or(at, |open| self.after(open)), arguments }
    }

    pub(super) fn after_angles(&self, open: usize) -> usize {
        let mut depth = 0;
        let mut at = open;
        for _ in 0..MAX_ANGLED_TOKENS {
            match self.at(at).text {
                "<" => depth += 1,
                ">" if depth == 1 => return at + 1,
                ">" => depth -= 1,
                ";" | "}" | ")" | "" => break,
                _ => {}
            }
            at = self.after(at);
        }
        open + 1
    }

    pub(super) fn first(&self, unit: &Unit) -> Token<'_> {
        self.at(unit.tokens.start)
    }
}
