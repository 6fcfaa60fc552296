//! The rankings that a search or a pack is made of: the repository's own, or with `repo=all` every
//! member's.

use almanac_engine::search::{self, Filter, Mode, Query, Quota, Ranking};
use almanac_engine::session::Context;
use anyhow::Result;

pub(super) struct Ranked<'a> {
    /// `None` unless the call is about all repositories.
    pub alias: Option<&'a str>,
    pub context: &'a Context,
    pub filter: Filter,
    /// Its scores compare with those of the other repositories.
    pub ranking: Ranking,
}

/// The repository with the best hit comes first. There is at least one.
pub(super) fn rank<'a>(
    context: &'a Context,
    query: &Query,
    mode: Mode,
    quota: Quota,
    filter_in: impl Fn(&Context) -> Result<Filter> + Sync,
) -> Result<Vec<Ranked<'a>>> {
    let rank_in = |alias, context: &'a Context| {
        let filter = filter_in(context)?;
        let mut ranking = search::rank(context, query, mode, &filter, quota)?;
        if ranking.total.is_none() {
            lift_by_use(context, query, &mut ranking)?;
        }
        anyhow::Ok(Ranked { alias, context, ranking, filter })
    };
    if !context.is_about_all() {
        return Ok(vec![rank_in(None, context)?]);
    }
    let members = context.members()?;
    let mut rankings = members.each(|member| {
        let mut ranked = rank_in(Some(member.alias), member.context)?;
        ranked.ranking.put_on_common_scale(&member.context.graph()?, quota.spread);
        Ok(ranked)
    })?;
    let is_away = |position| members.workspace.home != Some(position);
    rankings.sort_by(|(left_member, left), (right_member, right)| {
        right
            .best()
            .total_cmp(&left.best())
            .then(is_away(left_member.position).cmp(&is_away(right_member.position)))
    });
    if let [(_, best), (_, next), ..] = rankings.as_mut_slice() {
        best.ranking.doubt_beside(&next.ranking);
    }
    Ok(rankings.into_iter().map(|(_, ranked)| ranked).collect())
}

fn lift_by_use(context: &Context, query: &Query, ranking: &mut Ranking) -> Result<()> {
    let boosts = almanac_memory::boosts(context, query.text);
    if !boosts.is_empty() {
        let graph = context.graph()?;
        ranking.lift(|symbol| boosts.get(&graph.public_id(symbol)).copied().unwrap_or(0.0));
    }
    Ok(())
}

impl Ranked<'_> {
    pub(super) fn best(&self) -> f32 {
        self.ranking.hits.first().map_or(0.0, |hit| hit.score)
    }
}
