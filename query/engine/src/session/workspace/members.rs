//! One call's view of every member. A member that is missing or damaged is reported, and the others
//! still answer.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Error, Result, anyhow};

use super::{Scope, Workspace, enumerated};
use crate::BadCall;
use crate::parallel::in_parallel;
use crate::session::Context;
use crate::target::Miss;

/// More reasons than this would push the other notes out from under an answer.
const MAX_EXPLAINED: usize = 3;

pub struct Members {
    pub workspace: Arc<Workspace>,
    /// In the order of the workspace's repositories.
    seats: Vec<Seat>,
    /// The position of the repository that the call names or was made in; `None` if it is about all
    /// alike.
    pub first: Option<usize>,
}

struct Seat {
    context: Result<Context, String>,
    /// Why the member is left out of the answer.
    problem: OnceLock<String>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub position: usize,
    pub alias: &'a str,
    pub context: &'a Context,
}

/// Damage that showed only after a member's part was taken into an answer. A second try leaves that
/// member out.
#[derive(Debug)]
pub struct LateDamage(String);

impl std::fmt::Display for LateDamage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LateDamage {}

impl Members {
    /// Opens no artifact yet.
    pub fn new(scope: &Scope) -> Result<Self> {
        let workspace = Workspace::of(&scope.origin)?;
        let seat = |position| {
            let context = scope.member(&workspace, position).map(Context::within);
            Seat {
                context: context.map_err(|error| format!("{error:#}")),
                problem: OnceLock::new(),
            }
        };
        let first = match &scope.alias {
            Some(alias) => Some(workspace.position(alias)?),
            None => workspace.home.filter(|_| !scope.is_all),
        };
        Ok(Self { seats: (0..workspace.repos.len()).map(seat).collect(), first, workspace })
    }

    pub fn is_lone(&self) -> bool {
        self.workspace.name().is_none()
    }

    /// Asks each member, on all cores, and returns the answers in the members' order.
    ///
    /// It fails for a call that must be mended, and when no member answers. A member that lacks the
    /// path or symbol which the call names has nothing to say, and that is no problem.
    pub fn each<'a, T: Send>(
        &'a self,
        ask: impl Fn(Member<'a>) -> Result<T> + Sync,
    ) -> Result<Vec<(Member<'a>, T)>> {
        self.gather(self.attempt_each(ask))
    }

    /// As [`Self::each`], for answers that cannot leave their thread.
    pub fn each_in_turn<'a, T>(
        &'a self,
        ask: impl Fn(Member<'a>) -> Result<T>,
    ) -> Result<Vec<(Member<'a>, T)>> {
        self.attempt_each(|member| member.context.artifact().map(drop));
        self.gather((0..self.seats.len()).map(|position| self.attempt(position, &ask)).collect())
    }

    /// As [`Self::each`], with every member's own outcome, and no report.
    pub fn attempt_each<'a, T: Send>(
        &'a self,
        ask: impl Fn(Member<'a>) -> Result<T> + Sync,
    ) -> Vec<Result<(Member<'a>, T)>> {
        in_parallel(self.seats.len(), |position| self.attempt(position, &ask))
    }

    fn attempt<'a, T>(
        &'a self,
        position: usize,
        ask: impl Fn(Member<'a>) -> Result<T>,
    ) -> Result<(Member<'a>, T)> {
        let member = self.member(position)?;
        Ok((member, member.context.guarded(|| ask(member))?))
    }

    pub fn member(&self, position: usize) -> Result<Member<'_>> {
        let context = self.seats[position].context.as_ref().map_err(|why| anyhow!("{why}"))?;
        Ok(Member { position, alias: &self.workspace.repos[position].alias, context })
    }

    fn gather<T>(&self, outcomes: Vec<Result<T>>) -> Result<Vec<T>> {
        let mut answers = Vec::new();
        let mut failure = None::<Error>;
        for (position, outcome) in outcomes.into_iter().enumerate() {
            match outcome {
                Ok(answer) => answers.push(answer),
                Err(error) if error.is::<BadCall>() || self.is_lone() => return Err(error),
                Err(error) => {
                    if !error.is::<Miss>() {
                        self.leave_out(position, &error);
                    }
                    let alias = &self.workspace.repos[position].alias;
                    failure.get_or_insert(
                        error.context(format!("no repository could answer; {alias}")),
                    );
                }
            }
        }
        failure.filter(|_| answers.is_empty()).map_or(Ok(answers), Err)
    }

    /// The answer will say why it lacks this member.
    fn leave_out(&self, position: usize, why: &Error) {
        self.seats[position].problem.get_or_init(|| format!("{why:#}"));
    }

    pub fn problem(&self, position: usize) -> Option<&str> {
        self.seats[position].problem.get().map(String::as_str)
    }

    pub fn answering(&self) -> impl Iterator<Item = Member<'_>> {
        (0..self.seats.len())
            .filter(|&at| self.problem(at).is_none())
            .filter_map(|at| self.member(at).ok())
    }

    /// A member whose part of the answer stands: the one with this alias, or else the call's own.
    pub fn answered(&self, alias: Option<&str>) -> Option<Member<'_>> {
        let own = self.first.or(self.workspace.home);
        self.answering().find(|member| {
            alias.map_or(own == Some(member.position), |alias| alias == member.alias)
        })
    }

    pub fn intact(&self) -> Result<()> {
        let intact = self.answering().try_for_each(|member| member.context.intact());
        intact.map_err(|error| LateDamage(error.to_string()).into())
    }

    /// Which members were left out, and why.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = self
            .workspace
            .repos
            .iter()
            .enumerate()
            .filter_map(|(at, repo)| Some((repo, self.problem(at)?)));
        let explained = problems.by_ref().take(MAX_EXPLAINED);
        let mut notes: Vec<_> =
            explained.map(|(repo, why)| format!("Left out {}: {why}", repo.alias)).collect();
        let others = enumerated(problems.map(|(repo, _)| repo.alias.as_str()));
        notes.extend(
            (!others.is_empty()).then(|| format!("Also left out: {others}; list_repos says why.")),
        );
        notes
    }

    /// Who was left out, then the members' warnings, each said once; and whether anything was cut.
    pub fn take_notes(&self) -> (Vec<String>, bool) {
        let mut notes = self.problems();
        let mut speakers = BTreeMap::<String, Vec<&str>>::new();
        let mut is_cut = false;
        for member in self.answering() {
            let (warnings, truncated) = member.context.take_notes();
            warnings
                .into_iter()
                .for_each(|warning| speakers.entry(warning).or_default().push(member.alias));
            is_cut |= truncated;
        }
        notes.extend(speakers.into_iter().map(|(warning, aliases)| match self.is_lone() {
            true => warning,
            false => format!("[{}] {warning}", enumerated(aliases.into_iter())),
        }));
        (notes, is_cut)
    }
}
