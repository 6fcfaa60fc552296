//! An answer, or the candidates if its target was missed.

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_engine::target::{Miss, Status};
use serde::Serialize;

use super::{Answer, Outcome};

/// An answer about one target, with its `status`. After a miss it has `candidates`, and `T`'s
/// fields are empty.
#[derive(Serialize)]
pub struct Found<T> {
    #[serde(flatten)]
    resolution: Resolution,
    #[serde(flatten)]
    answer: T,
    /// Whether `answer` has something to say.
    #[serde(skip)]
    has_more: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Resolution {
    Resolved { status: Status },
    Missed(Miss),
}

impl<T: Default> Found<T> {
    /// Answers with `describe` if there is a target.
    pub fn new<U>(
        context: &Context,
        target: Result<U, Miss>,
        describe: impl FnOnce(U) -> anyhow::Result<T>,
    ) -> anyhow::Result<Self> {
        Ok(match target {
            Ok(target) => Self {
                resolution: Resolution::Resolved { status: Status::Resolved },
                answer: describe(target)?,
                has_more: true,
            },
            Err(miss) => Self { has_more: false, ..Self::missed(context, miss, T::default()) },
        })
    }

    /// With what can be said even so.
    pub(crate) fn missed(context: &Context, miss: Miss, answer: T) -> Self {
        if miss.is_cut() {
            context.mark_truncated();
        }
        Self { resolution: Resolution::Missed(miss), answer, has_more: true }
    }
}

impl<T: Answer> Answer for Found<T> {
    fn render(&self, page: &mut Page) {
        if let Resolution::Missed(miss) = &self.resolution {
            miss.render(page);
        }
        if self.has_more {
            self.answer.render(page);
        }
    }

    fn outcome(&self) -> Outcome {
        match &self.resolution {
            Resolution::Resolved { .. } => self.answer.outcome(),
            Resolution::Missed(miss) if miss.is_ambiguous() => Outcome::Answered,
            Resolution::Missed(_) => Outcome::Empty,
        }
    }
}
