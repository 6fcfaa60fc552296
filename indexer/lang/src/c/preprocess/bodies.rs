//! Takes out of statements and initialisers the uses of macros that are no expressions.

use std::ops::Range;

use super::Code;
use super::tokens::{Kind, Token};
use super::words::{Word, is_like_macro};

/// No class's head in a function is longer.
const MAX_HEAD_TOKENS: usize = 64;

impl Code<'_> {
    /// `is_list` if the tokens are an initialiser, and not statements.
    pub(super) fn body(&mut self, range: Range<usize>, is_list: bool, depth: usize) {
        let mut list_end = if is_list { range.end } else { 0 };
        // Where the last thing ends that was taken out whole.
        let mut taken_until = 0;
        let mut at = range.start;
        while at < range.end.min(self.tokens.len()) {
            let token = self.tokens[at];
            let mut next = at + 1;
            if token.text == "{" && at >= list_end && !self.opens_block(at) {
                list_end = self.after(at);
            }
            if token.text == "{" && at < list_end {
                next = self.without_numbers(at);
            } else if matches!(token.text, "struct" | "class" | "union")
                && self.starts_item(at, false)
            {
                next = self.local_record(at..range.end, depth).unwrap_or(next);
            } else if token.is_word() && Word::of(token.text) == Word::Name {
                let is_first = at == taken_until || self.starts_item(at, at < list_end);
                if let Some(end) = self.name_in_body(at, is_first, at < list_end) {
                    taken_until = end;
                    next = end;
                }
            }
            at = next;
        }
    }

    /// Returns the position after the type's body, if one follows.
    fn local_record(&mut self, range: Range<usize>, depth: usize) -> Option<usize> {
        let (units, end) = self.head(range.start, range.end.min(range.start + MAX_HEAD_TOKENS));
        let (_, name) = (self.at(end).text == "{").then(|| self.record(&units))??;
        self.declarations(self.inside(end), Some(name), depth + 1);
        Some(self.after(end))
    }

    fn opens_block(&self, at: usize) -> bool {
        let before = self.before(at);
        matches!(before.text, ")" | ";" | "{" | "}" | ":" | "]")
            || before.is_word() && before.text != "return" && Word::of(before.text) != Word::Name
            || is_like_macro(before.text)
    }

    fn starts_item(&self, at: usize, is_list: bool) -> bool {
        match self.before(at).text {
            "{" => true,
            "," => is_list,
            ";" | "}" | ":" | ")" | "else" | "do" => !is_list,
            _ => false,
        }
    }

    /// Tables of numbers name nothing, and take long to parse. Returns where to go on.
    fn without_numbers(&mut self, open: usize) -> usize {
        let inside = self.inside(open);
        let is_number = |it: &Token| it.kind == Kind::Number || matches!(it.text, "," | "-");
        if !self.tokens[inside.clone()].iter().all(is_number) {
            return open + 1;
        }
        self.blank(inside.clone());
        inside.end
    }

    /// Returns where to go on if the name was taken out, with its arguments.
    fn name_in_body(&mut self, at: usize, is_first: bool, is_list: bool) -> Option<usize> {
        let name = self.tokens[at];
        let is_call = self.at(at + 1).text == "(";
        let end = if is_call { self.after(at + 1) } else { at + 1 };
        let next = self.at(end);
        let is_below = next.line > self.before(end).line;
        let mut earlier = self.tokens[..at].iter().rev().take(MAX_HEAD_TOKENS);
        let earlier = earlier.find(|it| !it.is_word() || !is_like_macro(it.text));
        let is_in_string = earlier.into_iter().chain([&next]).any(|it| it.text.starts_with('"'));
        // `local_const item *first`
        let is_qualifier = !is_call
            && next.is_word()
            && Word::of(next.text) == Word::Name
            && !is_list
            && self.at(end + 1).text == "*";
        let is_unended = is_first
            && match next.text {
                _ if is_qualifier => true,
                "{" => is_call || (is_below || !is_list) && is_like_macro(name.text),
                "}" => !is_list && is_like_macro(name.text),
                "." => is_list && is_below && is_like_macro(name.text),
                "and" | "or" | "const" | "noexcept" | "override" if !is_below => false,
                _ if next.kind == Kind::Mark || next.kind == Kind::Text => false,
                _ => is_call || is_below && is_like_macro(name.text),
            };
        if is_call && matches!(name.text, "offsetof" | "_Static_assert") {
            self.replace(at..end);
            return Some(end);
        }
        if is_call && matches!(name.text, "typeof" | "__typeof" | "__typeof__") {
            self.take(at + 1..end);
            return Some(end);
        }
        // A loop that a macro opens is parsed as a call, and then its body.
        let is_ended =
            is_unended && is_call && !is_list && !is_in_string && self.end_statement(end);
        if is_in_string || is_unended && !is_ended {
            self.take(at..end);
            return Some(end);
        }
        let before = self.before(at);
        let is_declared = before.text == "<" && matches!(next.text, ">" | ",")
            || before.is_word() && Word::of(before.text) != Word::Keyword;
        if is_call && !is_declared {
            self.arguments(at + 1);
        }
        None
    }

    /// Writes a `;` before a token, if there is room.
    fn end_statement(&mut self, at: usize) -> bool {
        let room = self.at(at).start as usize - 1;
        let has_room = matches!(self.draft.bytes[room], b' ' | b'\t');
        if has_room {
            self.draft.bytes[room] = b';';
        }
        has_room
    }

    /// Replaces the types, operators and statements that a macro is given.
    fn arguments(&mut self, open: usize) {
        let inside = self.inside(open);
        let mut start = inside.start;
        let mut at = start;
        let mut is_statement = false;
        while at <= inside.end {
            let text = self.at(at).text;
            is_statement |= text == ";";
            if text == "," || at == inside.end {
                if start < at && (is_statement || self.is_no_value(start..at)) {
                    self.replace(start..at);
                }
                // An empty argument.
                if start == at && at > inside.start {
                    self.blank(at - 1..at);
                }
                start = at + 1;
                is_statement = false;
            }
            at = if text == "<" && self.before(at).is_word() {
                self.after_angles(at)
            } else {
                self.after(at)
            };
        }
    }

    fn is_no_value(&self, argument: Range<usize>) -> bool {
        let Some(tokens @ [first, ..]) = self.tokens.get(argument) else { return false };
        let last = tokens[tokens.len() - 1];
        let is_keyword = |it: Token| it.is_word() && Word::of(it.text) != Word::Name;
        match (first.text, last.text) {
            ("return" | "goto" | "break" | "continue", _) => true,
            ("struct" | "union" | "enum" | "const" | "static", _) => true,
            // A declaration.
            _ if Word::of(first.text) != Word::Keyword
                && first.is_word()
                && tokens
                    .get(1)
                    .is_some_and(|it| it.is_word() && Word::of(it.text) != Word::Keyword) =>
            {
                true
            }
            (_, "*" | "&") | (".", ".") => true,
            (_, "}" | ")" | "]" | ".") => false,
            _ => {
                is_keyword(last) && Word::of(last.text) == Word::BuiltIn
                    || tokens.iter().all(|it| it.kind == Kind::Mark)
            }
        }
    }
}
