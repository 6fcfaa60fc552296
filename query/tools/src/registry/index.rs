//! Finds a tool by any of its names.

use std::sync::OnceLock;

use almanac_engine::BadCall;
use almanac_engine::phrase::clip;
use almanac_engine::session::workspace::REPO;
use serde_json::{Map, Value};

use super::{Alias, Arguments, Tool};

/// A tool, another name for one of its parameters, and that parameter.
type Synonym = (&'static str, &'static str, &'static str);

pub struct Registry {
    groups: &'static [&'static [Tool]],
    aliases: &'static [Alias],
    synonyms: &'static [Synonym],
    aliases_as_tools: OnceLock<Vec<Tool>>,
}

impl Registry {
    pub const fn new(
        groups: &'static [&'static [Tool]],
        aliases: &'static [Alias],
        synonyms: &'static [Synonym],
    ) -> Self {
        Self { groups, aliases, synonyms, aliases_as_tools: OnceLock::new() }
    }

    /// Without the aliases.
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> + use<> {
        self.groups.iter().copied().flatten()
    }

    /// The aliases as tools, in the order of their table.
    pub fn aliases(&self) -> &[Tool] {
        let listing = |alias: &Alias| alias.listing(self.target_of(alias));
        self.aliases_as_tools.get_or_init(|| self.aliases.iter().map(listing).collect())
    }

    pub fn named(&self, name: &str) -> Result<&Tool, BadCall> {
        let is_named = |tool: &&Tool| tool.name == name || tool.subcommand() == name;
        self.tools().find(is_named).or_else(|| self.aliases().iter().find(is_named)).ok_or_else(
            || {
                let names = self.tools().filter(|tool| !tool.is_opt_in()).map(|tool| tool.name);
                let names = Vec::from_iter(names).join(", ");
                BadCall(format!("there is no tool `{}`; the tools are {names}", clip(name, 60)))
            },
        )
    }

    /// The tool that answers a call, and its arguments. An alias checks its own first, so that errors
    /// use its names.
    pub fn resolve<'a>(
        &self,
        tool: &'a Tool,
        mut given: Map<String, Value>,
    ) -> Result<(&'a Tool, Map<String, Value>), BadCall> {
        let Some(alias) = self.aliases.iter().find(|alias| alias.name == tool.name) else {
            for &(_, synonym, name) in
                self.synonyms.iter().filter(|(owner, ..)| *owner == tool.name)
            {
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
        Ok((self.target_of(alias), arguments))
    }

    fn target_of(&self, alias: &Alias) -> &'static Tool {
        self.tools().find(|tool| tool.name == alias.target).expect("an alias names a tool")
    }
}
