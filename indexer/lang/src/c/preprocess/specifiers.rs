//! Tells the type and the name of a declaration from the macros around them.

use std::ops::Range;

use super::Code;
use super::heads::{Is, Unit};
use super::words::{Word, is_like_attribute};

impl Code<'_> {
    /// Leaves a type and a name. If there are only macros, leaves all and gives the last.
    pub(super) fn declarator(
        &mut self,
        units: &[Unit],
        class: Option<&str>,
        is_typed: bool,
    ) -> Option<usize> {
        let is_end = |it: &Unit| matches!(it.is, Is::Other | Is::Brackets | Is::Keyword);
        let end = units.iter().position(is_end).unwrap_or(units.len());
        let front = &units[..end];
        let name = match units.get(end).map(|it| it.is) {
            Some(Is::Keyword)
                if front.iter().all(|it| it.is != Is::BuiltIn && it.is != Is::Name) =>
            {
                self.take_macros(front);
                return None;
            }
            Some(Is::Brackets) => end,
            _ => self.declared_name(front, is_typed)?,
        };
        // `char text[] INIT(= "")`
        if let [.., before, last] = &units[end..]
            && last.is == Is::Macro
            && matches!(self.before(before.tokens.end).text, "]" | ")")
        {
            self.take(last.tokens.clone());
        }
        let before = &front[..name];
        let mut is_typed = is_typed;
        if let Some(unit) = front.get(name) {
            let is_path = unit.arguments.unwrap_or(unit.tokens.end) > unit.tokens.start + 1;
            let is_special = self.is_special(unit, class);
            let has_type = is_typed || self.has_type(before, unit);
            if !has_type
                && !is_special
                && !is_path
                && (unit.arguments.is_some() || unit.is == Is::Macro)
            {
                return Some(name);
            }
            is_typed |= is_special;
            self.is_cpp |= class.is_some() && unit.arguments.is_some() && unit.is == Is::Name;
            self.is_cpp |= self.tokens[unit.tokens.clone()]
                .iter()
                .any(|it| matches!(it.text, "&" | "::" | "="));
            // The parameters of an old-style definition are declared after their list.
            let after = &front[name + 1..];
            if let ([only], Some(_)) = (after, unit.arguments)
                && only.is == Is::Name
                && units.len() == end
            {
                self.take(only.tokens.clone());
            } else if after
                .iter()
                .all(|it| matches!(it.is, Is::Macro | Is::Qualifier) || it.arguments.is_some())
            {
                self.take_macros(after);
            }
        }
        self.specifiers(before, is_typed);
        None
    }

    fn declared_name(&self, front: &[Unit], is_typed: bool) -> Option<usize> {
        let is_type = |at: usize| match front[at].is {
            Is::BuiltIn | Is::Pointer => true,
            Is::Name => front[at].arguments.is_none(),
            Is::Macro => at > 0 && front[at - 1].is == Is::Tag,
            _ => false,
        };
        let typed_from = if is_typed {
            Some(0)
        } else {
            (0..front.len()).find(|&at| is_type(at)).map(|at| at + 1)
        };
        let typed = typed_from.unwrap_or(front.len())..front.len();
        let is_name =
            |at: &usize| front[*at].is == Is::Name && (*at == 0 || front[at - 1].is != Is::Tag);
        let is_function = |at: &usize| is_name(at) && front[*at].arguments.is_some();
        let is_variable =
            |at: &usize| is_name(at) && front.get(at + 1).is_none_or(|it| it.is != Is::Pointer);
        let is_after_type = |at: &usize| *at > 0 && is_type(at - 1) && front[*at].is_named();
        let constructor = || (0..front.len()).rfind(is_function).filter(|_| typed_from.is_none());
        (typed.clone().find(is_function))
            .or_else(|| typed.clone().rfind(is_variable))
            .or_else(constructor)
            .or_else(|| typed.clone().rfind(is_after_type))
            .or_else(|| front.iter().rposition(Unit::is_named))
    }

    /// A destructor, a conversion, or a constructor: none has a type.
    fn is_special(&self, name: &Unit, class: Option<&str>) -> bool {
        let Some(open) = name.arguments else { return false };
        let path = &self.tokens[name.tokens.start..open];
        let mut names = self.names(name.tokens.start..open).into_iter();
        path.iter().any(|it| it.text == "~")
            || path.windows(2).any(|it| {
                it[0].text == "operator" && it[1].is_word() && Word::of(it[1].text) != Word::Keyword
            })
            || names.next_back().is_some_and(|own| Some(own) == names.next_back().or(class))
    }

    /// Whether any of the units before a name may be its type. A macro on a line of its own above
    /// another is a declaration by itself.
    fn has_type(&self, before: &[Unit], name: &Unit) -> bool {
        let line = self.first(name).line;
        before.iter().any(|unit| match unit.is {
            Is::Qualifier => false,
            _ if !unit.is_named() || unit.is == Is::Name && unit.arguments.is_none() => true,
            _ if name.is == Is::Macro => self.before(unit.tokens.end).line == line,
            _ => self.before(unit.tokens.end).line + 1 >= line,
        })
    }

    /// Leaves one type among the units before a name, or none if it `is_typed` without them.
    fn specifiers(&mut self, units: &[Unit], is_typed: bool) {
        let pointer = units.iter().position(|it| it.is == Is::Pointer).unwrap_or(units.len());
        let tag = units.iter().rposition(|it| it.is == Is::Tag);
        let rank = |&at: &usize| {
            let text = self.first(&units[at]).text;
            let is_bare = units[at].arguments.is_none();
            (
                units[at].is == Is::Name && is_bare,
                text.ends_with("_t"),
                !is_bare || !is_like_attribute(text),
            )
        };
        let kept = match tag {
            Some(tag) => (tag + 1..pointer).find(|&at| units[at].is_named()),
            None if is_typed || units.iter().any(|it| it.is == Is::BuiltIn) => None,
            None => (0..pointer).filter(|&at| units[at].is_named()).max_by_key(rank),
        };
        for (at, unit) in units.iter().enumerate().filter(|(_, unit)| unit.is_named()) {
            match unit.arguments {
                // `class API Name;`
                _ if kept == Some(at)
                    && tag.is_some()
                    && at + 1 == units.len()
                    && self.is_export(unit) =>
                {
                    self.take(unit.tokens.clone());
                }
                _ if kept != Some(at) => self.take(unit.tokens.clone()),
                // `API(int) count(void);`
                Some(open) if self.is_type(self.inside(open)) => {
                    self.take(unit.tokens.start..open);
                    self.blank(open..open + 1);
                    self.blank(unit.tokens.end - 1..unit.tokens.end);
                }
                Some(open) => self.take(open..unit.tokens.end),
                None => {}
            }
        }
    }

    fn is_export(&self, unit: &Unit) -> bool {
        let is_class = self.before(unit.tokens.start).text == "class";
        unit.is == Is::Macro && (is_class || is_like_attribute(self.first(unit).text))
    }

    fn is_type(&self, range: Range<usize>) -> bool {
        let tokens = &self.tokens[range];
        tokens.first().is_some_and(|it| it.is_word())
            && tokens.iter().all(|it| it.is_word() || it.text == "*")
    }
}
