//! Whether a call gives a function the arguments that it takes, by their number and their names.

use crate::facts::{Expr, ExprId, FileFacts, Parameter, Passes, Takes};

#[derive(Clone)]
pub(super) struct Arguments<'a> {
    /// How many are passed one by one, by position.
    pub count: usize,
    pub names: Vec<&'a str>,
    /// Whether there may be any number more by position.
    pub has_more: bool,
    has_more_names: bool,
}

impl<'a> Arguments<'a> {
    /// `None` if the expression is no call.
    pub(super) fn of(facts: &'a FileFacts, call: ExprId) -> Option<Self> {
        let (Expr::Call(_, listed) | Expr::New(_, listed)) = facts.expr(call) else { return None };
        let passing = |how| facts.actuals(call).iter().filter(move |it| it.passes == how);
        let spreads = passing(Passes::Positions).count();
        let named_spreads = passing(Passes::Names).count();
        Some(Self {
            count: facts.list(listed).len().saturating_sub(spreads + named_spreads),
            names: passing(Passes::Name).map(|it| facts.text(it.name)).collect(),
            has_more: spreads > 0,
            has_more_names: named_spreads > 0,
        })
    }

    /// `is_bound` says that the receiver, if the function has one, is none of the arguments.
    pub(super) fn fit(&self, parameters: &[Parameter], is_bound: bool) -> bool {
        let has = |takes| parameters.iter().any(|it| it.takes == takes);
        let mut left = self.count;
        let mut unclaimed = self.names.clone();
        for &Parameter { name, takes, is_optional } in parameters {
            let by_position = match takes {
                Takes::Receiver if !is_bound => true,
                Takes::Position | Takes::PositionOrName => true,
                Takes::Name => false,
                Takes::Receiver | Takes::OtherPositions | Takes::OtherNames => continue,
            };
            let by_name = !name.is_empty();
            let is_placed = by_position && left > 0;
            let is_named = by_name && unclaimed.extract_if(.., |it| *it == name).count() > 0;
            left -= usize::from(is_placed);
            let may_be_left =
                is_optional || by_position && self.has_more || by_name && self.has_more_names;
            if is_placed && is_named || !(is_placed || is_named || may_be_left) {
                return false;
            }
        }
        (left == 0 || has(Takes::OtherPositions))
            && (unclaimed.is_empty() || has(Takes::OtherNames))
    }
}
