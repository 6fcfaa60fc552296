//! From a tool's plain data to what the caller reads: one JSON object with `meta`, or compact text.

mod found;
mod reply;

use almanac_engine::page::Page;
pub use found::Found;
pub(crate) use reply::{DEFAULT_BUDGET, Part, largest_budget, part, respond};
pub use reply::{Format, Reply, reply, stale_note};
use serde::Serialize;

/// A tool's result, which serialises as an object.
///
/// Every field named `path`, at any depth, is checked against the checkout and listed in
/// `meta.stale` if it differs. A field named `repo` says whose checkout that is, for its own object
/// and all within it.
pub trait Answer: Serialize {
    fn render(&self, page: &mut Page);

    fn outcome(&self) -> Outcome {
        Outcome::Answered
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Answered,
    /// Nothing was found, so the reply adds whether the checkout has moved on from the index.
    Empty,
    /// A check that was asked for did not pass, so the command line exits with status 1.
    Failed,
}

/// Any tool's answer.
pub type AnyAnswer<'a> = Box<dyn Erased + 'a>;

/// Ends a tool's `run`: `|context, arguments| answer(outline(context, &arguments.into()))`.
pub fn answer<'a>(result: anyhow::Result<impl Answer + 'a>) -> anyhow::Result<AnyAnswer<'a>> {
    Ok(Box::new(result?))
}

/// [`Answer`] without serde's generic method, which a trait object cannot have.
pub trait Erased {
    fn to_value(&self) -> serde_json::Result<serde_json::Value>;
    fn to_json(&self, meta: &Meta) -> serde_json::Result<String>;
    fn write(&self, page: &mut Page);
    fn ending(&self) -> Outcome;
}

/// What every answer says of itself.
#[derive(Default, Serialize)]
pub struct Meta {
    commit: Option<String>,
    stale: Vec<String>,
    truncated: bool,
    warnings: Vec<String>,
    /// How many of the warnings, the first ones, say what the answer lacks. Text puts them on top.
    #[serde(skip)]
    leading: usize,
}

impl<T: Answer> Erased for T {
    fn to_value(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }

    fn to_json(&self, meta: &Meta) -> serde_json::Result<String> {
        #[derive(Serialize)]
        struct Object<'a, T> {
            #[serde(flatten)]
            answer: &'a T,
            meta: &'a Meta,
        }
        serde_json::to_string(&Object { answer: self, meta })
    }

    fn write(&self, page: &mut Page) {
        self.render(page);
    }

    fn ending(&self) -> Outcome {
        self.outcome()
    }
}
