//! What a tool is. Its subcommand, its MCP schema, the checks of its arguments and its part of
//! `docs/tools.md` all come from one [`Tool`].
//!
//! `retrieval/similar.rs` is a short example: [`parameters!`] declares the request, a
//! function turns it into plain data, and [`Answer::render`](crate::answer::Answer::render) writes
//! that data as text.

mod alias;
mod arguments;
mod index;
mod parameter;
pub(crate) mod question;
mod selection;

pub use alias::Alias;
use almanac_engine::session::Context;
pub use arguments::Arguments;
pub(crate) use arguments::one_of;
pub use index::Registry;
pub(crate) use parameter::choice;
pub use parameter::{Argument, Kind, Parameter};
pub use selection::Selection;

use crate::answer::AnyAnswer;
pub use crate::parameters;

#[derive(Clone, Copy)]
pub struct Tool {
    /// The name over MCP and for `almanac call`.
    pub name: &'static str,
    /// The subcommand that `--help` lists. A tool without one is still a subcommand under its own
    /// name.
    pub command: Option<&'static str>,
    pub sets: &'static [Set],
    pub effect: Effect,
    /// Tells an agent when to call the tool. Its first sentence is the line in `--help`.
    pub description: &'static str,
    /// The JSON fields besides `meta`, and whatever else only the reference should say, as
    /// Markdown.
    pub returns: &'static str,
    /// The first is positional on the command line, unless it is a switch.
    pub parameters: &'static [Parameter],
    pub run: for<'a> fn(&'a Context, &Arguments) -> anyhow::Result<AnyAnswer<'a>>,
}

almanac_format::vocabulary! {
    /// A group of tools that `serve --tools` can name.
    pub enum Set {
        Core = 0 as "core",
        Graph = 1 as "graph",
        Review = 2 as "review",
        Memory = 3 as "memory",
        Workspace = 4 as "workspace",
        Skills = 5 as "skills",
        Ask = 6 as "ask",
    }
}

/// What a call does besides answering. A read-only server offers only tools that read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Adds to what is stored.
    Writes,
    /// May remove something that is stored.
    Destroys,
}

impl Tool {
    pub fn subcommand(&self) -> String {
        self.command.map_or_else(|| self.name.replace('_', "-"), str::to_owned)
    }

    /// Whether `repo` means something to it: not to a tool that changes the workspace itself.
    pub fn takes_repo(&self) -> bool {
        self.effect == Effect::Reads || !self.sets.contains(&Set::Workspace)
    }

    /// Whether it is off, and listed nowhere, until the user's settings enable it.
    pub fn is_opt_in(&self) -> bool {
        self.sets.contains(&Set::Skills)
    }

    /// The description's first sentence.
    pub fn summary(&self) -> &'static str {
        self.description
            .split_once(". ")
            .map_or(self.description, |(first, _)| first)
            .trim_end_matches('.')
    }

    /// A flat JSON Schema: several clients reject `$ref`, `format`, type arrays, `anyOf` and
    /// `oneOf`.
    pub fn input_schema(&self) -> serde_json::Map<String, serde_json::Value> {
        let properties =
            self.parameters.iter().map(|parameter| (parameter.name.to_owned(), parameter.schema()));
        let required: Vec<_> =
            self.parameters.iter().filter(|it| it.is_required()).map(|it| it.name).collect();
        let mut schema = serde_json::Map::new();
        schema.insert("type".into(), "object".into());
        schema.insert("properties".into(), properties.collect());
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        schema
    }
}
