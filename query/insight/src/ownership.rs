//! Who knows some code, judged by their commits to it.

use almanac_engine::phrase::rounded;
use almanac_format::graph::FileId;
use serde::Serialize;

use crate::time::{YEAR, date};
use crate::{Evidence, share, tally};

/// Beyond these, the authors of a file are a long tail of single commits.
const MAX_OWNERS: usize = 5;

#[derive(Default, Serialize)]
pub struct Ownership {
    pub owners: Vec<Owner>,
    /// The fewest people who made more than half of the commits; 0 if nobody is known.
    pub bus_factor: usize,
    pub authors: usize,
    /// Who made the most commits in the last year, and so may be the one to ask.
    pub most_active: Option<String>,
}

#[derive(Serialize)]
pub struct Owner {
    pub name: String,
    pub share: f64,
    /// The date of their last commit here, since a large share may be long past.
    pub last: String,
}

impl Ownership {
    /// Bots, sweeps and plain moves earn nothing.
    pub fn of(evidence: &Evidence, files: impl IntoIterator<Item = FileId>) -> Self {
        let mut steps = evidence.joint_steps(files);
        steps.retain(|step| step.is_work() && step.is_by_person());
        let authors = tally(steps.iter().map(|step| step.author()));
        let owners = authors.iter().take(MAX_OWNERS).filter_map(|&(author, commits)| {
            let last = steps.iter().find(|step| step.author() == author)?;
            let name = last.history.authors.name.get(author).to_owned();
            Some(Owner {
                name,
                share: rounded(share(commits, steps.len()), 3),
                last: date(last.time()),
            })
        });
        let commits_before = authors
            .iter()
            .scan(0, |sum, &(_, commits)| Some(std::mem::replace(sum, *sum + commits)));
        let bus_factor = commits_before.take_while(|before| 2 * before <= steps.len()).count();
        let recent = tally(
            steps.iter().filter(|step| evidence.now - step.time() < YEAR).map(|step| step.author()),
        );
        let most_active = recent
            .first()
            .zip(evidence.history)
            .map(|(it, history)| history.authors.name.get(it.0).to_owned());
        Self { owners: owners.collect(), bus_factor, authors: authors.len(), most_active }
    }
}
