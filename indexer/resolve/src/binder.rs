//! Matches a call's arguments to a function's parameters, by their number and their names.

use crate::facts::{Expr, ExprId, FileFacts, Parameter, Passes, Takes};
use crate::value::Values;

#[derive(Clone, Default)]
pub(super) struct Arguments<'a> {
    /// Those that are passed one by one: by position, then by name.
    pub values: Vec<ExprId>,
    /// Of the last of them.
    names: Vec<&'a str>,
    /// Whether there may be any number more by position.
    pub has_more: bool,
    has_more_names: bool,
    /// Whether the last one by position is for the last parameter.
    trails: bool,
    /// The type arguments that are written out.
    pub types: Values,
    /// Whether the bodies of lambdas may be looked at.
    pub reads_lambdas: bool,
}

impl<'a> Arguments<'a> {
    /// `None` if the expression is no call.
    pub(super) fn of(facts: &'a FileFacts, call: ExprId) -> Option<Self> {
        let (Expr::Call(_, listed) | Expr::New(_, listed)) = facts.expr(call) else { return None };
        let mut arguments = Self { values: facts.list(listed).to_vec(), ..Self::default() };
        let mut named = Vec::new();
        for actual in facts.actuals(call) {
            match actual.passes {
                Passes::Name => {
                    arguments.names.push(facts.text(actual.name));
                    named.push(actual.value);
                }
                Passes::Positions | Passes::Names => {
                    arguments.values.pop();
                    arguments.has_more |= actual.passes == Passes::Positions;
                    arguments.has_more_names |= actual.passes == Passes::Names;
                }
                Passes::Last => arguments.trails = true,
            }
        }
        arguments.values.extend(named);
        Some(arguments)
    }

    /// Any that start with these.
    pub(super) fn starting_with(values: Vec<ExprId>) -> Self {
        Self { values, has_more: true, has_more_names: true, ..Self::default() }
    }

    /// So many by position, which are written nowhere.
    pub(super) fn unwritten(count: usize) -> Self {
        Self { values: vec![ExprId::UNKNOWN; count], ..Self::default() }
    }

    /// The same, after the value on which an extension is called.
    pub(super) fn after(&self, receiver: Option<ExprId>) -> Self {
        let values = receiver.into_iter().chain(self.values.iter().copied()).collect();
        Self { values, names: self.names.clone(), ..*self }
    }

    /// For each of `values`, the position of its parameter; `None` if the call does not fit.
    /// `is_bound` says that the receiver, if the function has one, is none of the arguments.
    pub(super) fn place(&self, parameters: &[Parameter], is_bound: bool) -> Option<Vec<usize>> {
        let first_named = self.values.len() - self.names.len();
        let mut places = vec![None; self.values.len()];
        let mut waiting = 0..first_named;
        let trailing = if self.trails { waiting.next_back() } else { None };
        for (position, &Parameter { name, takes, is_optional }) in parameters.iter().enumerate() {
            let by_position = match takes {
                Takes::Receiver if is_bound => continue,
                Takes::Receiver | Takes::Position | Takes::PositionOrName => true,
                Takes::Name => false,
                Takes::OtherPositions => {
                    waiting.by_ref().for_each(|argument| places[argument] = Some(position));
                    continue;
                }
                Takes::OtherNames => {
                    places[first_named..].iter_mut().for_each(|it| _ = it.get_or_insert(position));
                    continue;
                }
            };
            let by_name = matches!(takes, Takes::PositionOrName | Takes::Name);
            let placed = match trailing {
                Some(_) if position + 1 == parameters.len() => trailing,
                _ if by_position => waiting.next(),
                _ => None,
            };
            let named = self.names.iter().position(|it| by_name && *it == name);
            let may_be_left =
                is_optional || by_position && self.has_more || by_name && self.has_more_names;
            match (placed, named) {
                (Some(argument), None) => places[argument] = Some(position),
                (None, Some(named)) => places[first_named + named] = Some(position),
                (None, None) if may_be_left => {}
                _ => return None,
            }
        }
        places.into_iter().collect()
    }
}
