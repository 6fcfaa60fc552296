//! `repo=all` for a tool that knows one repository: each one's answer under its alias.

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_engine::session::workspace::enumerated;
use anyhow::Result;
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

use crate::answer::{Answer, AnyAnswer, Outcome};
use crate::registry::{Arguments, Tool};

#[derive(Serialize)]
pub(super) struct Answers<'a> {
    repos: Vec<Part<'a>>,
}

#[derive(Serialize)]
struct Part<'a> {
    repo: &'a str,
    #[serde(flatten, serialize_with = "fields")]
    answer: AnyAnswer<'a>,
}

fn fields<S: Serializer>(answer: &AnyAnswer, serializer: S) -> Result<S::Ok, S::Error> {
    answer.to_value().map_err(S::Error::custom)?.serialize(serializer)
}

pub(super) fn ask_each<'a>(
    context: &'a Context,
    tool: &Tool,
    arguments: &Arguments,
) -> Result<Answers<'a>> {
    let answers =
        context.members()?.each_in_turn(|member| (tool.run)(member.context, arguments))?;
    Ok(Answers {
        repos: answers
            .into_iter()
            .map(|(member, answer)| Part { repo: member.alias, answer })
            .collect(),
    })
}

impl Answer for Answers<'_> {
    fn render(&self, page: &mut Page) {
        // An empty answer still tells near names and what was searched, which is worth its lines if
        // no other says more.
        let shows_empty = self.outcome() == Outcome::Empty;
        let (shown, silent): (Vec<_>, Vec<_>) = self
            .repos
            .iter()
            .partition(|part| shows_empty || part.answer.ending() != Outcome::Empty);
        if self.repos.len() > 1 && !shows_empty {
            page.text("Answers from ").text(enumerated(shown.iter().map(|part| part.repo)));
            if !silent.is_empty() {
                page.text("; nothing in ").text(enumerated(silent.iter().map(|part| part.repo)));
            }
            page.line(".");
        }
        for part in shown {
            page.heading(format_args!("[{}]", part.repo));
            part.answer.write(page);
        }
    }

    fn outcome(&self) -> Outcome {
        let occurs =
            |outcome: &Outcome| self.repos.iter().any(|part| part.answer.ending() == *outcome);
        [Outcome::Failed, Outcome::Answered].into_iter().find(occurs).unwrap_or(Outcome::Empty)
    }
}
