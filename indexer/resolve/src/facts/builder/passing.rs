//! Notes how functions take their arguments, and how calls pass them.

use super::Builder;
use crate::facts::passing::{Actual, Formal};
use crate::facts::{DeclId, ExprId, Parameter, Passes, Takes};

impl Builder {
    /// Only a definition's are kept, and only if they say more than its inputs do.
    pub fn set_formals<'t>(&mut self, function: DeclId, read: impl FnOnce() -> Vec<Parameter<'t>>) {
        if self.facts.decl(function).symbol.is_none() {
            return;
        }
        let mut parameters = read();
        if parameters.iter().all(|it| *it == Parameter::PLAIN || it.takes == Takes::Receiver) {
            parameters.retain(|it| it.takes == Takes::Receiver);
        }
        for Parameter { name, takes, is_optional } in parameters {
            let name = self.name(name);
            self.facts.passing.formals.push(Formal { function, name, takes, is_optional });
        }
    }

    pub fn actual(&mut self, call: ExprId, passes: Passes, name: &str) {
        let name = self.name(name);
        self.facts.passing.actuals.push(Actual { call, name, passes, value: ExprId::UNKNOWN });
    }

    pub fn pass_named(&mut self, call: ExprId, name: &str, value: ExprId) {
        let name = self.name(name);
        self.facts.passing.actuals.push(Actual { call, name, passes: Passes::Name, value });
    }

    pub(super) fn sort_passing(&mut self) {
        self.facts.passing.formals.sort_by_key(|formal| formal.function);
        self.facts.passing.actuals.sort_by_key(|actual| actual.call);
    }
}
