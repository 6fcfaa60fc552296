//! What a search or a pack says of what it did not find.

use anyhow::Result;
use serde::Serialize;

use crate::answer::{Definition, Page, clip, counted};
use crate::search::{Filter, Mode, Query, Ranking, Shape};
use crate::session::Context;
use crate::target::near;

const MAX_QUOTED: usize = 80;

#[derive(Default, Serialize)]
pub struct Nothing {
    #[serde(skip)]
    message: Option<String>,
    /// Definitions whose names are near one that is not defined.
    suggestions: Vec<Definition>,
}

impl Nothing {
    pub fn explain(context: &Context, query: &Query, mode: Mode, filter: &Filter, ranking: &Ranking) -> Result<Self> {
        let graph = context.graph()?;
        let mut nothing = Self::default();
        let name = query.text.trim_end_matches("()").rsplit(['.', ':']).next().unwrap_or_default();
        if query.shape == Shape::Identifier && mode != Mode::Path && graph.named(name).len() == 0 {
            let is_used = !context.artifact()?.text()?.mentions(name)?.is_empty();
            if !is_used || ranking.hits.is_empty() {
                let near = near::symbols(&graph, name).into_iter().map(|symbol| Definition::of(&graph, symbol));
                nothing.suggestions = near.collect();
            }
        }
        if ranking.hits.is_empty() {
            let files = graph.files.skipped.range(filter.files.clone().unwrap_or(0..graph.files.len()));
            let files = counted(files.filter(|reason| reason.is_empty()).count(), "indexed file");
            let filters = [
                filter.kind.map(|kind| kind.name()),
                filter.language.map(|language| language.name()),
                filter.symbol_kind.map(|kind| kind.name()),
            ];
            let filters: String = filters.into_iter().flatten().map(|name| format!(", {name} only")).collect();
            nothing.message = Some(match query.text {
                "" => "The query is empty. Give a name, a path or some words.".to_owned(),
                text => format!("Nothing matches `{}` in {files} (mode {mode}{filters}).", clip(text, MAX_QUOTED)),
            });
        }
        Ok(nothing)
    }

    pub fn is_found(&self) -> bool {
        self.message.is_none()
    }

    pub fn render(&self, page: &mut Page) {
        if let Some(message) = &self.message {
            page.line(message);
        }
        if !self.suggestions.is_empty() {
            let ids: Vec<_> = self.suggestions.iter().map(|definition| definition.id.as_str()).collect();
            page.caution(format_args!("No definition has that name. Did you mean {}?", ids.join(", "))).end();
        }
    }
}
