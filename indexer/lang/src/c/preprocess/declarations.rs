//! Takes out of declarations the macros that stand for attributes, for whole declarations or for
//! the head of a function.

use std::ops::Range;

use super::Code;
use super::heads::{Is, Unit};
use super::tokens::Kind;
use super::words::{is_like_attribute, is_like_macro};
use crate::syntax::MAX_DEPTH;

impl<'s> Code<'s> {
    /// `class` is the name of the type whose members they are.
    pub(super) fn declarations(&mut self, range: Range<usize>, class: Option<&str>, depth: usize) {
        let mut at = range.start;
        // Whether a type's body has just ended, so that declarators follow.
        let mut has_type = false;
        while at < range.end && depth < MAX_DEPTH {
            let (units, end) = self.head(at, range.end);
            let closer = if end < range.end { self.at(end).text } else { "}" };
            let is_typed = std::mem::take(&mut has_type);
            at = self.after(end);
            if let Some(after) = self.label_end(end) {
                self.is_cpp = true;
                self.take_macros(&units);
                let is_known = self.at(end).text.starts_with('p');
                self.blank(if is_known { end + 1..after - 1 } else { end..after });
                at = after;
            } else if closer == "}" {
                self.take_macros(&units);
            } else if closer == "{" && self.opens_namespace(&units) {
                self.declarations(self.inside(end), None, depth + 1);
            } else if closer == "{"
                && let Some((tag, name)) = self.record(&units)
            {
                has_type = true;
                match tag {
                    "enum" => self.enumerators(self.inside(end)),
                    _ => self.declarations(self.inside(end), Some(name), depth + 1),
                }
            } else {
                if closer == "=" {
                    at = self.statement_end(end, range.end);
                }
                match self.declarator(&units, class, is_typed) {
                    Some(last) if closer == "{" => self.open_function(&units, last),
                    Some(_) => {
                        self.take(units[0].tokens.start..at);
                        continue;
                    }
                    None => {}
                }
                if closer == "{" && at > end + 1 {
                    self.bodies.push(end..at);
                }
                self.body(end + 1..at, closer == "=", depth);
            }
        }
    }

    fn statement_end(&self, mut at: usize, limit: usize) -> usize {
        while at < limit && self.at(at).text != ";" {
            at = self.after(at);
        }
        (at + 1).min(limit)
    }

    pub(super) fn take_macros(&mut self, units: &[Unit]) {
        for unit in units.iter().filter(|it| it.is == Is::Macro || it.arguments.is_some()) {
            self.take(unit.tokens.clone());
        }
    }

    /// Also `extern "C"`.
    fn opens_namespace(&mut self, units: &[Unit]) -> bool {
        if let Some(keyword) = units.iter().position(|it| self.first(it).text == "namespace") {
            self.is_cpp = true;
            self.take_macros(&units[..keyword]);
            self.take_macros(units.get(keyword + 2..).unwrap_or_default());
            return true;
        }
        let is_linkage =
            units.last().is_some_and(|it| self.before(it.tokens.end).kind == Kind::Text);
        if is_linkage {
            self.take_macros(units);
        }
        is_linkage
    }

    /// The keyword and the name of the type whose body follows, if one does.
    pub(super) fn record(&mut self, units: &[Unit]) -> Option<(&'s str, &'s str)> {
        let colon = units.iter().position(|it| it.is == Is::Other).unwrap_or(units.len());
        let tag = units[..colon].iter().rposition(|it| it.is == Is::Tag)?;
        let keyword = self.at(units[tag].tokens.start).text;
        let after = &units[tag + 1..colon];
        let is_plain = |it: &&Unit| it.is_named() && it.arguments.is_none();
        let names = after.iter().filter(|it| it.is == Is::Name).count();
        let is_function = after.last().is_some_and(|it| it.is_named() && it.arguments.is_some());
        let is_variable = names > 1 && keyword != "class" && colon == units.len();
        let is_odd = |it: &Unit| !it.is_named() && it.is != Is::Qualifier;
        if is_function && (names > 0 || after.len() > 1) || is_variable || after.iter().any(is_odd)
        {
            return None;
        }
        self.is_cpp |= keyword == "class" || colon < units.len() || units[tag].tokens.len() > 1;
        let rank = |it: &&Unit| (it.is == Is::Name, !is_like_attribute(self.first(it).text));
        let name = after.iter().filter(is_plain).max_by_key(rank).map(|it| it.tokens.clone());
        self.take_macros(&units[..tag]);
        for unit in after.iter().filter(|it| it.is_named() && Some(&it.tokens) != name.as_ref()) {
            self.take(unit.tokens.clone());
        }
        Some((keyword, name.map_or("", |name| self.names(name).pop().unwrap_or_default())))
    }

    /// `Block` and `Iter` of `Block<T>::Iter`.
    pub(super) fn names(&self, path: Range<usize>) -> Vec<&'s str> {
        let mut depth = 0;
        let outermost = self.tokens[path].iter().filter(|token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth == 0 && token.is_word()
        });
        outermost.map(|token| token.text).collect()
    }

    fn enumerators(&mut self, range: Range<usize>) {
        let mut at = range.start;
        let mut is_named = false;
        while at < range.end {
            let token = self.at(at);
            let has_arguments = self.at(at + 1).text == "(";
            let end = if has_arguments { self.after(at + 1) } else { at + 1 };
            let is_run_on = is_like_macro(token.text)
                && self.at(end).line > token.line
                && self.at(end).is_word()
                && self.at(end + 1).text != "(";
            if token.text == "=" {
                while at < range.end && self.at(at).text != "," {
                    at = self.after(at);
                }
                continue;
            } else if token.is_word() && (is_named || has_arguments || is_run_on) {
                self.take(at..end);
            } else if token.text == "," && !is_named {
                self.blank(at..at + 1);
            } else {
                is_named = token.text != ",";
            }
            at = if token.is_word() { end } else { self.after(at) };
        }
    }

    /// Makes `TEST(a, b)` into `T MT(    )`, which is the head of a function.
    fn open_function(&mut self, units: &[Unit], last: usize) {
        let unit = &units[last];
        let name = self.at(unit.tokens.start);
        let Some(open) = unit.arguments.filter(|_| name.text.len() > 2 && name.text.is_ascii())
        else {
            return self.take_macros(units);
        };
        self.take_macros(&units[..last]);
        // Old C leaves out the `int` before a function.
        if name.text.bytes().any(|it| it.is_ascii_uppercase()) {
            self.take_macros(&units[last + 1..]);
            self.openers.push(self.tokens[unit.tokens.clone()].to_vec());
            self.blank(self.inside(open));
            let start = name.start as usize;
            self.draft.bytes[start..start + 3].copy_from_slice(b"T M");
        }
    }
}
