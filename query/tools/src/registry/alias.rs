//! Another name for a tool, with renamed and fixed arguments. A call is rewritten before it runs,
//! so an alias has no code.

use super::{Parameter, Tool};

type Pairs = &'static [(&'static str, &'static str)];

pub struct Alias {
    pub(super) name: &'static str,
    pub(super) target: &'static str,
    /// Each parameter, with the target's name for it.
    pub(super) takes: Pairs,
    /// The target's parameters that are fixed, with values as a user would type them.
    pub(super) fixed: Pairs,
}

impl Alias {
    pub const fn of(name: &'static str, target: &'static str) -> Self {
        Self { name, target, takes: &[], fixed: &[] }
    }

    pub(crate) const fn taking(self, takes: Pairs) -> Self {
        Self { takes, ..self }
    }

    pub const fn with(self, fixed: Pairs) -> Self {
        Self { fixed, ..self }
    }

    /// The call that the alias stands for, such as `impact(symbol=function_name, depth=1)`.
    pub(crate) fn meaning(&self) -> String {
        let taken = self
            .takes
            .iter()
            .map(|&(own, its)| if own == its { own.into() } else { format!("{its}={own}") });
        let fixed = self.fixed.iter().map(|(name, value)| format!("{name}={value}"));
        format!("{}({})", self.target, taken.chain(fixed).collect::<Vec<_>>().join(", "))
    }

    pub(super) fn listing(&self, target: &Tool) -> Tool {
        let renamed = |&(own, its): &(&'static str, &str)| -> Parameter {
            let mut parameter = *target
                .parameters
                .iter()
                .find(|it| it.name == its)
                .expect("an alias names a parameter");
            parameter.name = own;
            parameter
        };
        let description = format!("{}. The same as {}.", target.summary(), self.meaning()).leak();
        let parameters = self.takes.iter().map(renamed).collect::<Vec<_>>().leak();
        Tool { name: self.name, command: None, sets: &[], description, parameters, ..*target }
    }
}
