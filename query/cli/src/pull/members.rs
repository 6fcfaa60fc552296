//! `pull` for every member of a workspace. One that fails does not stop the others.

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_engine::session::workspace::Member;
use almanac_tools::answer::{Answer, Outcome};
use anyhow::{Result, ensure};
use clap::ArgMatches;
use serde::Serialize;

use super::{Pulled, bring_up_to_date};

#[derive(Serialize)]
pub(super) struct PulledAll<'a> {
    repos: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    repo: &'a str,
    #[serde(flatten)]
    ending: Ending,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Ending {
    Pulled(Pulled),
    /// There is nothing to pull from, which is no failure.
    Skipped {
        reason: String,
    },
    Failed {
        reason: String,
    },
}

pub(super) fn pull<'a>(context: &'a Context, arguments: &ArgMatches) -> Result<PulledAll<'a>> {
    let consent = "--trust-new-key is consent for one store; pass its repository's alias as --repo";
    ensure!(!arguments.get_flag("trust-new-key"), BadCall(consent.into()));
    let members = context.members()?;
    let pull_one = |position: usize| {
        let skipped = |reason: &str| Ok(Ending::Skipped { reason: reason.to_owned() });
        if members.workspace.repos[position].location.root.is_none() {
            return skipped("it has no checkout to say which commit is wanted");
        }
        let Member { context, .. } = members.member(position)?;
        if !arguments.contains_id("from") && context.session().settings()?.store.url.is_none() {
            return skipped(
                "no store is named; pass --from, or set `store.url` in its almanac.toml",
            );
        }
        let (pulled, warnings) = bring_up_to_date(context.session(), arguments)?;
        warnings.into_iter().for_each(|warning| context.warn(warning));
        Ok(Ending::Pulled(pulled))
    };
    // In turn, since folding in local changes takes every core.
    let rows = members.workspace.repos.iter().enumerate().map(|(position, repo)| {
        let failed = |error: anyhow::Error| Ending::Failed { reason: format!("{error:#}") };
        Row { repo: &repo.alias, ending: pull_one(position).unwrap_or_else(failed) }
    });
    Ok(PulledAll { repos: rows.collect() })
}

impl Answer for PulledAll<'_> {
    fn render(&self, page: &mut Page) {
        for Row { repo, ending } in &self.repos {
            page.repo(Some(repo));
            match ending {
                Ending::Pulled(pulled) => pulled.render(page),
                Ending::Skipped { reason } => page.line(format_args!("Skipped: {reason}.")),
                Ending::Failed { reason } => page.caution(format_args!("Failed: {reason}")).end(),
            }
        }
    }

    fn outcome(&self) -> Outcome {
        let any = |test: fn(&Ending) -> bool| self.repos.iter().any(|row| test(&row.ending));
        let went_well = any(|it| matches!(it, Ending::Pulled(_)))
            && !any(|it| matches!(it, Ending::Failed { .. }));
        if went_well { Outcome::Answered } else { Outcome::Failed }
    }
}
