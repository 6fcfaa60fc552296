//! Notes what frameworks read: strings, named arguments, decorators and returned routers.

use super::Builder;
use crate::facts::{DeclId, Decoration, Expr, ExprId, Flags, NamedArgument, Shape};

/// A longer string is no path or name.
const MAX_STRING_BYTES: usize = 200;
/// A longer list of strings is data.
pub const MAX_LISTED_STRINGS: usize = 9;

impl Builder {
    /// `value`, as a string that is known if it could be part of a path, a URL or a name.
    pub fn string(&mut self, value: ExprId, text: &str) -> ExprId {
        // A route's pattern may start with its method.
        let path = text.trim_start_matches(char::is_uppercase).trim_start_matches(' ');
        let is_prose =
            text.contains(if path.starts_with('/') { &['\n'][..] } else { &['\n', ' '] });
        let is_word =
            matches!(self.get(value), Expr::Literal(word) if self.text(word).starts_with('"'));
        if is_prose || is_word || text.len() > MAX_STRING_BYTES {
            return value;
        }
        let text = self.name(text);
        self.expr(Expr::Text(value, text))
    }

    /// `value`, with what it is put together from, unless nothing is known of that.
    pub fn built(&mut self, value: ExprId, parts: &[ExprId]) -> ExprId {
        if parts.iter().all(|part| part.is_trivial()) || parts == [value] {
            return value;
        }
        let parts = self.list(parts);
        self.fresh(Expr::Built(value, parts))
    }

    /// `before`, with more added to it, perhaps only under a condition.
    pub fn extended(&mut self, before: ExprId, more: ExprId, is_certain: bool) -> ExprId {
        let more = if is_certain { more } else { self.container(Shape::Optional, &[more]) };
        let value = if let Expr::Built(value, _) = self.get(before) { value } else { before };
        self.built(value, &[before, more])
    }

    pub fn is_string(&self, value: ExprId) -> bool {
        matches!(self.get(value), Expr::Text(..) | Expr::Built(..))
    }

    pub fn named_argument(&mut self, call: ExprId, name: &str, value: ExprId) {
        let name = self.name(name);
        self.facts.named_arguments.push(NamedArgument { call, name, value });
    }

    pub fn decorate(&mut self, subject: DeclId, line: u32, call: ExprId) {
        if let Expr::Call(..) = self.get(call) {
            let from = self.facts.decl(subject).symbol.unwrap_or(self.current);
            self.facts.decorations.push(Decoration { from, subject: Some(subject), line, call });
        }
    }

    /// Notes an element of markup that may declare a route.
    pub fn element(&mut self, line: u32, component: ExprId, attributes: ExprId) {
        let call = self.result_of(component, &[attributes]);
        self.facts.decorations.push(Decoration { from: self.current, subject: None, line, call });
    }

    /// Notes that the open definition has a call with a name that changes routers.
    pub fn may_route(&mut self) {
        self.routes_in = Some(self.current);
    }

    pub fn returned(&mut self, function: DeclId, value: ExprId) {
        // What has been opened since the open definition is inside it.
        let may_route = self.routes_in >= Some(self.current);
        if may_route {
            self.decl(function).flags.set(Flags::ROUTES, true);
        }
        if !value.is_trivial() {
            self.returns.push((function, value));
        }
    }

    /// A declared type hides what a function returns, which matters for routers and strings.
    pub(super) fn keep_returns(&mut self) {
        let mut returns = std::mem::take(&mut self.returns);
        returns.sort_by_key(|&(function, _)| function);
        for of_one in returns.chunk_by(|one, other| one.0 == other.0) {
            let function = *self.facts.decl(of_one[0].0);
            let values: Vec<_> = of_one.iter().map(|&(_, value)| value).collect();
            let is_string = |&value: &ExprId| match self.get(value) {
                Expr::Same(bound) => self.is_string(bound),
                _ => self.is_string(value),
            };
            let is_declared = matches!(
                self.get(function.value),
                Expr::Typed(..)
                    | Expr::Literal(_)
                    | Expr::Container(..)
                    | Expr::Intersection(_)
                    | Expr::Unknown
            );
            if is_declared && (function.flags.has(Flags::ROUTES) || values.iter().any(is_string)) {
                let values = self.union(&values);
                self.decl(of_one[0].0).value = self.built(function.value, &[values]);
            }
        }
    }
}
