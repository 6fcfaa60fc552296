//! Which tools a server offers.

use almanac_engine::BadCall;
use almanac_engine::session::Session;

use super::{Effect, Registry, Set, Tool};

const ALIASES: &str = "aliases";

pub struct Selection(Vec<&'static Tool>);

impl Selection {
    /// Reads a list of sets and tools, such as `core,review` or `all`. One that starts with `+`
    /// adds to the core set, and so does `aliases` alone.
    pub fn parse(
        registry: &'static Registry,
        list: &str,
        read_only: bool,
    ) -> Result<Self, BadCall> {
        let list = list.trim();
        let core = (list.is_empty() || list.starts_with('+') || list == ALIASES)
            .then_some(Set::Core.name());
        let items = list
            .split(',')
            .map(|item| item.trim().trim_start_matches('+'))
            .filter(|item| !item.is_empty());
        let mut chosen = Vec::new();
        for item in core.into_iter().chain(items) {
            chosen.extend(names_in(registry, item)?);
        }
        let offered = |tool: &&Tool| {
            chosen.contains(&tool.name) && (!read_only || tool.effect == Effect::Reads)
        };
        Ok(Self(registry.tools().chain(registry.aliases()).filter(offered).collect()))
    }

    pub fn of(tools: Vec<&'static Tool>) -> Self {
        Self(tools)
    }

    /// Drops the tools that the user has not opted in to. The settings are read only if there are
    /// such tools.
    pub fn enabled_in(mut self, session: &Session) -> Self {
        self.0.retain(|tool| {
            !tool.is_opt_in() || session.settings().is_ok_and(|settings| settings.skills.enabled)
        });
        self
    }

    pub fn tools(&self) -> &[&'static Tool] {
        &self.0
    }
}

fn names_in(registry: &'static Registry, item: &str) -> Result<Vec<&'static str>, BadCall> {
    if item == ALIASES {
        return Ok(registry.aliases().iter().map(|alias| alias.name).collect());
    }
    let set = Set::from_name(item);
    if set.is_some() || item == "all" {
        let tools = registry
            .tools()
            .chain(registry.aliases())
            .filter(|tool| set.is_none_or(|set| tool.sets.contains(&set)));
        return Ok(tools.map(|tool| tool.name).collect());
    }
    let sets = |error| {
        BadCall(format!("{error}; the sets are {}, {ALIASES} and all", Set::NAMES.join(", ")))
    };
    Ok(vec![registry.named(item).map_err(sets)?.name])
}
