//! Another name for a tool, with renamed and fixed arguments. A call is rewritten before it runs,
//! so an alias has no code.

use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::{Arguments, BadCall, Parameter, Tool};
use crate::tools::{ALIASES, SYNONYMS};
use crate::workspace::REPO;

type Pairs = &'static [(&'static str, &'static str)];

pub struct Alias {
    name: &'static str,
    target: &'static str,
    /// Each parameter, with the target's name for it.
    takes: Pairs,
    /// The target's parameters that are fixed, with values as a user would type them.
    fixed: Pairs,
}

impl Alias {
    pub const fn of(name: &'static str, target: &'static str) -> Self {
        Self { name, target, takes: &[], fixed: &[] }
    }

    pub const fn taking(self, takes: Pairs) -> Self {
        Self { takes, ..self }
    }

    pub const fn with(self, fixed: Pairs) -> Self {
        Self { fixed, ..self }
    }

    fn target(&self) -> &'static Tool {
        crate::tools::all().find(|tool| tool.name == self.target).expect("an alias names a tool")
    }

    /// The call that the alias stands for, such as `impact(symbol=function_name, depth=1)`.
    pub(super) fn meaning(&self) -> String {
        let taken = self
            .takes
            .iter()
            .map(|&(own, its)| if own == its { own.into() } else { format!("{its}={own}") });
        let fixed = self.fixed.iter().map(|(name, value)| format!("{name}={value}"));
        format!("{}({})", self.target, taken.chain(fixed).collect::<Vec<_>>().join(", "))
    }

    fn listing(&self) -> Tool {
        let target = self.target();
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

/// The aliases as tools, in the order of their table.
pub fn listed() -> &'static [Tool] {
    static LISTED: LazyLock<Vec<Tool>> =
        LazyLock::new(|| ALIASES.iter().map(Alias::listing).collect());
    &LISTED
}

/// The tool that answers a call, and its arguments. An alias checks its own first, so that errors
/// use its names.
pub fn resolve(
    tool: &Tool,
    mut given: Map<String, Value>,
) -> Result<(&Tool, Map<String, Value>), BadCall> {
    let Some(alias) = ALIASES.iter().find(|alias| alias.name == tool.name) else {
        for &(_, synonym, name) in SYNONYMS.iter().filter(|(owner, ..)| *owner == tool.name) {
            if !given.contains_key(name) {
                given.remove(synonym).map(|value| given.insert(name.into(), value));
            }
        }
        return Ok((tool, given));
    };
    let mut arguments: Map<_, _> = given.remove_entry(REPO).into_iter().collect();
    Arguments::check(tool, given.clone())?;
    arguments.extend(
        alias.takes.iter().filter_map(|&(own, its)| Some((its.into(), given.remove(own)?))),
    );
    arguments.extend(alias.fixed.iter().map(|&(name, value)| (name.into(), value.into())));
    Ok((alias.target(), arguments))
}
