//! How functions take their arguments and how calls pass them, where that is more than one after
//! another.

use super::FileFacts;
use super::ids::{DeclId, ExprId, Name};
use super::wire::{record, tags};

tags! {
    /// How a parameter takes its argument.
    pub enum Takes {
        /// The object of a method, which a call on the type passes first.
        Receiver,
        Position,
        PositionOrName,
        Name,
        OtherPositions,
        OtherNames,
    }
}

record! {
    /// How a parameter is passed. Its name is among its function's `parameters`.
    pub struct Formal {
        function: DeclId,
        takes: Takes,
        is_optional: bool,
    }
}

tags! {
    pub enum Passes {
        /// It is not among the call's listed arguments.
        Name,
        /// It is listed, and stands for any number of arguments.
        Positions,
        /// It is listed, and stands for any named ones.
        Names,
        /// It is listed last, and is for the last parameter.
        Last,
    }
}

record! {
    /// An argument that is more than the next in line.
    pub struct Actual {
        call: ExprId,
        name: Name,
        passes: Passes,
        /// Of a named argument, where it may tell overloads apart.
        value: ExprId,
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passing {
    /// Sorted by function, then in source order.
    pub formals: Vec<Formal>,
    /// Sorted by call.
    pub actuals: Vec<Actual>,
}

/// A [`Formal`] that can be compared with one of another file.
#[derive(Clone, Copy, PartialEq)]
pub struct Parameter<'a> {
    /// Empty unless an argument can have it.
    pub name: &'a str,
    pub takes: Takes,
    pub is_optional: bool,
}

impl Parameter<'_> {
    /// What each input of a function is unless the facts say more.
    pub const PLAIN: Self = Self { name: "", takes: Takes::Position, is_optional: false };
}

impl FileFacts {
    pub fn formals(&self, function: DeclId) -> Vec<Parameter<'_>> {
        let all = &self.passing.formals;
        let rest = all[all.partition_point(|it| it.function < function)..].iter();
        let own = rest.take_while(|it| it.function == function);
        let mut names = self.parameters(function);
        let stated = Vec::from_iter(own.map(|&Formal { takes, is_optional, .. }| {
            let name = if takes == Takes::Receiver { None } else { names.next() };
            let name = name.filter(|_| matches!(takes, Takes::PositionOrName | Takes::Name));
            Parameter { name: name.unwrap_or_default(), takes, is_optional }
        }));
        if stated.iter().any(|it| it.takes != Takes::Receiver) {
            return stated;
        }
        [stated, vec![Parameter::PLAIN; self.list(self.decl(function).inputs).len()]].concat()
    }

    pub fn actuals(&self, call: ExprId) -> &[Actual] {
        let all = &self.passing.actuals;
        &all[all.partition_point(|it| it.call < call)..all.partition_point(|it| it.call <= call)]
    }
}
