//! What a search or a pack says of what it did not find.

use almanac_engine::pack::tokens;
use almanac_engine::page::Page;
use almanac_engine::phrase::{clip, counted, listed};
use almanac_engine::place::Definition;
use almanac_engine::search::{Confidence, Mode, Query, Shape, absent_words};
use almanac_engine::session::Context;
use almanac_engine::target::near;
use anyhow::Result;
use serde::Serialize;

use super::ranked::Ranked;

const MAX_QUOTED: usize = 80;
const ABSENT_WORDS_NAMED: usize = 3;

#[derive(Default, Serialize)]
pub(super) struct Nothing {
    #[serde(skip)]
    message: Option<String>,
    /// Definitions whose names are near one that is not defined.
    suggestions: Vec<Placed>,
}

/// A definition, and with `repo=all` its repository.
#[derive(Serialize)]
pub(super) struct Placed {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    #[serde(flatten)]
    pub definition: Definition,
}

impl Nothing {
    /// `all` starts with the best, which is the one whose names are suggested.
    pub(super) fn explain(query: &Query, mode: Mode, all: &[Ranked]) -> Result<Self> {
        let Ranked { alias, context, filter, ranking } = &all[0];
        let graph = context.graph()?;
        let mut nothing = Self::default();
        let name = query.bare_name();
        let is_defined = graph.named(name).chain(graph.parts_named(name)).next().is_some();
        if query.shape == Shape::Identifier
            && ![Mode::Path, Mode::Regex].contains(&mode)
            && !is_defined
        {
            let is_used = !context.artifact()?.text()?.mentions(name)?.is_empty();
            if !is_used || ranking.hits.is_empty() {
                let near = near::symbols(&graph, name)
                    .into_iter()
                    .map(|symbol| Definition::of(&graph, symbol));
                nothing.suggestions = near
                    .map(|definition| Placed { repo: alias.map(Into::into), definition })
                    .collect();
            }
        }
        if ranking.hits.is_empty() {
            let mut files =
                counted(all.iter().map(searched_files).sum::<Result<_>>()?, "indexed file");
            files.extend(alias.map(|_| format!(" of {}", counted(all.len(), "repository"))));
            let filters = [
                filter.kind.map(|kind| kind.name()),
                filter.language.map(|language| language.name()),
                filter.symbol_kind.map(|kind| kind.name()),
            ];
            let filters: String =
                filters.into_iter().flatten().map(|name| format!(", {name} only")).collect();
            nothing.message = Some(match query.text {
                "" => "The query is empty. Give a name, a path or some words.".to_owned(),
                text => format!(
                    "Nothing matches `{}` in {files} (mode {mode}{filters}).",
                    clip(text, MAX_QUOTED)
                ),
            });
        }
        Ok(nothing)
    }

    pub(super) fn is_found(&self) -> bool {
        self.message.is_none()
    }

    pub(super) fn render(&self, page: &mut Page) {
        if let Some(message) = &self.message {
            page.line(message);
        }
        if !self.suggestions.is_empty() {
            let ids: Vec<_> = self.suggestions.iter().map(|it| it.definition.id.as_str()).collect();
            page.repo(self.suggestions[0].repo.as_deref());
            page.caution(format_args!(
                "No definition has that name. Did you mean {}?",
                ids.join(", ")
            ))
            .end();
        }
    }
}

/// Says which telling words of a question are in none of the repositories that were asked.
/// A question with such a word is about something else than its hits are.
pub(super) fn warn_of_absent_words(
    context: &Context,
    query: &Query,
    all: &mut [Ranked],
) -> Result<()> {
    // With no hit, the answer says more than that. With a total, each hit has all that was asked
    // for.
    if all[0].ranking.hits.is_empty() || all[0].ranking.total.is_some() {
        return Ok(());
    }
    let texts: Vec<_> =
        all.iter().map(|it| Ok(it.context.artifact()?.text()?)).collect::<Result<_>>()?;
    let absent = absent_words(query, &texts, tokens::is_common_word)?;
    if !absent.is_empty() {
        let quoted: Vec<_> =
            absent.iter().map(|it| format!("`{}`", clip(it, MAX_QUOTED))).collect();
        context.warn(format!("No indexed file has {}.", listed(&quoted, ABSENT_WORDS_NAMED)));
        for ranked in all.iter_mut().filter(|_| query.is_question()) {
            ranked.ranking.lacks_subject = true;
            ranked.ranking.confidence = Confidence::Low;
        }
    }
    Ok(())
}

fn searched_files(ranked: &Ranked) -> Result<usize> {
    let files = ranked.context.graph()?.files;
    let selected = files.ids().filter(|&file| ranked.filter.selects(file));
    Ok(selected.filter(|&file| files.skipped.get(file).is_empty()).count())
}
