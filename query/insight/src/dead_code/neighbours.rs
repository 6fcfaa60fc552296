//! The other members of a workspace, whose uses count as the repository's own do.

use almanac_engine::session::Context;
use almanac_format::paths::file_name;
use anyhow::Result;

use super::{Finding, Kind, MENTIONED};
use crate::Evidence;
use crate::mentions::Mentions;

pub(super) struct Neighbours<'a> {
    home: &'a Context,
    members: Vec<(String, Result<Context>)>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn of(home: &'a Context) -> Self {
        Self { home, members: home.scope().others() }
    }

    /// Asks each member, with the label that goes before its paths. An error is the name of a
    /// member that could not answer, which the call's warnings explain.
    pub(super) fn each<T>(
        &self,
        mut ask: impl FnMut(&Context, &str) -> Result<T>,
    ) -> Vec<Result<T, String>> {
        let answers = self.members.iter().map(|(alias, context)| {
            let context = context.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"));
            let answer = context.and_then(|it| it.guarded(|| ask(it, &format!("[{alias}] "))));
            answer.map_err(|error| {
                self.home.warn(format!("Uses in {alias} are not counted: {error:#}"));
                alias.clone()
            })
        });
        answers.collect()
    }

    /// Lowers each finding whose name another member's indexed text has.
    pub(super) fn count_uses(&self, home: &Evidence, findings: &mut [Finding]) {
        self.each(|context, label| {
            let evidence = Evidence::open_quietly(context)?;
            let mentions = Mentions::new(&evidence)?;
            for finding in findings.iter_mut().filter(|finding| finding.confidence > MENTIONED) {
                let name = match (finding.symbol, finding.kind) {
                    (Some(symbol), _) => {
                        home.graph.symbols.name.get(symbol).trim_start_matches('#')
                    }
                    (None, Kind::UnreachableFile) => {
                        file_name(&finding.path).split('.').next().unwrap_or_default()
                    }
                    (None, _) => continue,
                };
                if let Some((file, line)) = mentions.first(name, |_| true)? {
                    let place = format!("{label}{}:{line}", evidence.path(file));
                    finding
                        .doubt(MENTIONED, format!("unused here, but the name occurs at {place}"));
                }
            }
            Ok(())
        });
    }
}
