//! Notes how functions take their arguments, and how calls pass them.

use super::Builder;
use crate::facts::passing::{Actual, Formal};
use crate::facts::{Decl, DeclId, ExprId, Parameter, Passes, Takes};

impl Builder {
    /// Only a definition's or a constructor's are kept, and only if they say more than its inputs do.
    pub fn set_formals<'t>(&mut self, function: DeclId, read: impl FnOnce() -> Vec<Parameter<'t>>) {
        let declared = self.facts.decl(function);
        if declared.symbol.is_some() || self.text(declared.name) == Decl::CONSTRUCTOR {
            self.add_formals(function, read());
        }
    }

    /// The same for any function.
    pub fn add_formals(&mut self, function: DeclId, mut parameters: Vec<Parameter>) {
        if parameters.iter().all(|it| *it == Parameter::PLAIN || it.takes == Takes::Receiver) {
            parameters.retain(|it| it.takes == Takes::Receiver);
        }
        if self.facts.decl(function).parameters.is_empty()
            && parameters.iter().any(|it| !it.name.is_empty())
        {
            let inputs = parameters.iter().filter(|it| it.takes != Takes::Receiver);
            self.set_parameters(function, inputs.map(|it| it.name));
        }
        for Parameter { takes, is_optional, .. } in parameters {
            self.facts.passing.formals.push(Formal { function, takes, is_optional });
        }
    }

    /// Names a function's inputs. One name with a space in it would pass for two.
    pub fn set_parameters<'n>(&mut self, function: DeclId, names: impl Iterator<Item = &'n str>) {
        let names: Vec<_> = names.map(|name| if name.contains(' ') { "_" } else { name }).collect();
        self.decl(function).parameters = self.name(&names.join(" "));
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
