//! The scores of all files.

use std::sync::Arc;

use almanac_format::graph::FileId;
use almanac_format::table::Id;
use anyhow::Result;

use super::activity::Activity;
use super::signals::Signals;
use crate::coverage::Coverage;
use crate::dependencies::Dependencies;
use crate::{Evidence, share};

pub struct Scores {
    files: Vec<(f64, Signals)>,
    product: Vec<FileId>,
}

impl Scores {
    pub fn of(evidence: &Evidence) -> Result<Arc<Self>> {
        evidence.context.kept()?.get_or_make(|| {
            let dependencies = Dependencies::of(evidence)?;
            let coverage = Coverage::of(evidence)?;
            let files = evidence.graph.files.ids().zip(Activity::of_all(evidence));
            let files = files.map(|(file, activity)| {
                let tested = coverage.as_ref().and_then(|coverage| coverage.file(file));
                let signals = Signals::of_file(evidence, &dependencies, file, activity, tested);
                (signals.score(), signals)
            });
            let product =
                evidence.graph.files.ids().filter(|&file| evidence.is_product(file)).collect();
            Ok(Self { files: files.collect(), product })
        })
    }

    /// From 0 to 1; higher is riskier.
    pub fn score(&self, file: FileId) -> f64 {
        self.files.get(file.index()).map_or(0.0, |&(score, _)| score)
    }

    pub fn signals(&self, file: FileId) -> Signals {
        self.files.get(file.index()).map(|&(_, signals)| signals).unwrap_or_default()
    }

    pub(crate) fn activity(&self, file: FileId) -> Activity {
        self.signals(file).activity
    }

    pub fn riskiest_first(&self, mut files: Vec<FileId>) -> Vec<FileId> {
        files.sort_by(|&one, &other| self.score(other).total_cmp(&self.score(one)));
        files
    }

    /// The percentage of the product's files that measure less than this one.
    pub(super) fn percentile(&self, file: FileId, measure: impl Fn(FileId) -> f64) -> u32 {
        let own = measure(file);
        let below = self.product.iter().filter(|&&other| measure(other) < own).count();
        (100.0 * share(below, self.product.len())) as u32
    }
}
