//! Finds each article a summary that is of its present code, or has the user's model write one.

use almanac_engine::page::Page;
use almanac_engine::phrase::listed;
use almanac_insight::Evidence;
use almanac_insight::model_summary::{Summaries, Summary};
use almanac_insight::wiki::Article;
use anyhow::Result;

use super::prose::{self, Attempt};
use crate::provider::{Model, Tier};

/// A model that cites wrongly this often in a row cannot do it, and each try costs.
const MAX_REFUSALS: usize = 5;
const NAMES_SHOWN: usize = 5;

pub(super) struct Author<'a> {
    evidence: &'a Evidence<'a>,
    with_prose: bool,
    tell: fn(&str),
    model: Option<Model<'a>>,
    /// Whether a model is configured. Without one, the pages depend on nothing outside the artifact
    /// and the folder.
    uses_kept: bool,
    kept: Summaries,
    refused: Vec<String>,
    refusals_in_a_row: usize,
}

impl<'a> Author<'a> {
    pub(super) fn new(
        evidence: &'a Evidence<'a>,
        with_prose: bool,
        tell: fn(&str),
    ) -> Result<Self> {
        let model = with_prose.then(|| Model::of(evidence.context, Tier::Standard));
        let model = model.transpose()?.flatten();
        Ok(Self {
            evidence,
            with_prose,
            tell,
            uses_kept: model.is_some(),
            model,
            kept: Summaries::kept(evidence.context),
            refused: Vec::new(),
            refusals_in_a_row: 0,
        })
    }

    pub(super) fn summary(
        &mut self,
        article: &Article,
        earlier_page: Option<&str>,
    ) -> Result<Option<Summary>> {
        if !self.with_prose {
            return Ok(None);
        }
        let in_page = Summaries(Vec::from_iter(earlier_page.and_then(prose::recorded)));
        let kept = self.kept.of(self.evidence, &article.place)?.filter(|_| self.uses_kept);
        let summary = match in_page.of(self.evidence, &article.place)?.or(kept) {
            Some(known) => Some(known.clone()),
            None => self.ask(article)?,
        };
        if let Some(new) = summary.as_ref().filter(|it| !self.kept.0.contains(it)) {
            self.kept.0.retain(|old| old.path != new.path);
            self.kept.0.push(new.clone());
            self.keep();
        }
        Ok(summary)
    }

    fn ask(&mut self, article: &Article) -> Result<Option<Summary>> {
        let Some(model) = &self.model else { return Ok(None) };
        let path = match article.parent {
            Some(_) => article.place.path(&self.evidence.graph),
            None => "the repository",
        };
        (self.tell)(&Page::plain(|page| _ = page.text("asking the model about ").text(path)));
        match prose::write(model, self.evidence, article)? {
            Attempt::Cited(summary) => {
                self.refusals_in_a_row = 0;
                return Ok(Some(summary));
            }
            Attempt::Refused => {
                self.refused.push(path.to_owned());
                self.refusals_in_a_row += 1;
            }
            Attempt::Failed => self.refusals_in_a_row = MAX_REFUSALS,
            Attempt::Needless => {}
        }
        if self.refusals_in_a_row == MAX_REFUSALS {
            self.model = None;
            self.evidence.context.warn(format!("After {path}, the model was asked no more."));
        }
        Ok(None)
    }

    fn keep(&self) {
        if let Err(error) = self.kept.keep(self.evidence.context) {
            let warning = format!("`overview` and `context` will lack the summaries: {error:#}.");
            self.evidence.context.warn(warning);
        }
    }

    pub(super) fn finish(mut self, articles: &[Article]) {
        let count = self.kept.0.len();
        let graph = &self.evidence.graph;
        self.kept
            .0
            .retain(|summary| articles.iter().any(|it| it.place.path(graph) == summary.path));
        if self.kept.0.len() < count {
            self.keep();
        }
        if !self.refused.is_empty() {
            self.evidence.context.warn(format!(
                "No summary for {}: the model's was too long, cited nothing, or cited lines that it \
                 was not shown.",
                listed(&self.refused, NAMES_SHOWN)
            ));
        }
    }
}
