//! Who knows some code, judged by their commits to it.

use almanac_engine::phrase::rounded;
use almanac_format::graph::FileId;
use serde::Serialize;

use crate::step::Step;
use crate::time::{YEAR, date};
use crate::{Evidence, share, tally};

/// Beyond these, the authors of a file are a long tail of single commits.
const MAX_OWNERS: usize = 5;

#[derive(Default, Serialize)]
pub struct Ownership {
    pub owners: Vec<Owner>,
    /// The fewest people who made more than half of the commits; 0 if nobody is known.
    pub bus_factor: usize,
    /// All people with a commit here, sweeps included.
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
    pub fn of(evidence: &Evidence, files: impl IntoIterator<Item = FileId>) -> Self {
        Self::of_steps(evidence, &evidence.joint_steps(files))
    }

    /// A commit counts once for its author and once for each co-author. Bots, coding agents, sweeps
    /// and plain moves earn nothing.
    pub(crate) fn of_steps(evidence: &Evidence, steps: &[Step]) -> Self {
        let Some(history) = &evidence.history else { return Self::default() };
        let people = |step: &Step| history.people(step.commit());
        let mut credits: Vec<_> = steps
            .iter()
            .flat_map(|step| people(step).into_iter().map(move |person| (person, step)))
            .collect();
        let authors = tally(credits.iter().map(|&(person, _)| person)).len();
        credits.retain(|(_, step)| step.is_work());

        let name = |person| history.authors.name.get(person).to_owned();
        let ranked = tally(credits.iter().map(|&(person, _)| person));
        let owners = ranked.iter().take(MAX_OWNERS).filter_map(|&(owner, commits)| {
            let (_, last) = credits.iter().find(|&&(person, _)| person == owner)?;
            let share = rounded(share(commits, credits.len()), 3);
            Some(Owner { name: name(owner), share, last: date(last.time()) })
        });
        let commits_before = ranked
            .iter()
            .scan(0, |sum, &(_, commits)| Some(std::mem::replace(sum, *sum + commits)));
        let recent = credits.iter().filter(|(_, step)| evidence.now - step.time() < YEAR);
        Self {
            owners: owners.collect(),
            bus_factor: commits_before.take_while(|before| 2 * before <= credits.len()).count(),
            authors,
            most_active: tally(recent.map(|&(person, _)| person)).first().map(|it| name(it.0)),
        }
    }
}
