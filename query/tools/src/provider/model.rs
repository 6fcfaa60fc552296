//! One whole answer from the user's model, for a tool that can do without.

use std::{fmt, io};

use almanac_engine::session::{Audience, Context, Session};
use anyhow::Result;
use serde::Serialize;

use super::chain::{Chain, Tier};
use super::request::Prompt;

const IF_TOO_LONG: &str = "raise the context length on its server, or use another model";

pub struct Model<'a> {
    context: &'a Context,
    chain: Chain<'a>,
}

/// A model's text is no fact. Whoever shows or keeps it checks it first, and names its author.
pub struct Written {
    pub text: String,
    pub by: Author,
}

#[derive(Clone, Serialize)]
pub struct Author {
    pub model: String,
    pub provider: String,
}

impl fmt::Display for Author {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.model, self.provider)
    }
}

impl<'a> Model<'a> {
    /// `None` unless the user's own settings name a model for the tier.
    pub fn of(context: &'a Context, tier: Tier) -> Result<Option<Self>> {
        let chain = Chain::new(&context.settings()?.ask, tier, false, |_| {});
        Ok((!chain.is_empty()).then_some(Self { context, chain }))
    }

    /// `None`, with the cause among the call's warnings, unless a model read all of `material` and
    /// finished its answer.
    ///
    /// The index's text has no credentials. Any other goes through `secrets::redact_text` first,
    /// and memories must be fit for [`audience`].
    pub fn write(&self, instructions: &'static str, material: String) -> Option<Written> {
        let prompt = Prompt { system: instructions, user: material, if_too_long: IF_TOO_LONG };
        let mut failures = Vec::new();
        let Some(completion) = self.chain.ask(&prompt, &mut io::sink(), &mut failures) else {
            failures.iter().for_each(|it| self.context.warn(format!("No answer from {it}.")));
            return None;
        };
        if let Some(shortfall) = completion.shortfalls(&prompt).first() {
            self.context.warn(format!("Nothing of {}'s was used. {shortfall}", completion.model));
            return None;
        }
        let by = Author { model: completion.model, provider: completion.provider };
        Some(Written { text: completion.text, by })
    }
}

/// Which memories a provider may be sent.
pub fn audience(context: &Context) -> Result<Audience> {
    Ok(if context.settings()?.ask.include_private { Audience::Trusted } else { Audience::Others })
}

/// Whether any call can reach a provider.
pub fn is_configured(session: &Session) -> bool {
    session.settings().is_ok_and(|settings| {
        Tier::ALL.iter().any(|&tier| !Chain::new(&settings.ask, tier, false, |_| {}).is_empty())
    })
}
