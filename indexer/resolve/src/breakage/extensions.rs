//! Finds the uses of an extension property that is gone. They leave no gap in the type that it
//! extended.

use almanac_format::graph::FileId;

use super::edits::{Edits, qualified};
use super::{Casualty, Use};
use crate::Evaluator;
use crate::facts::{Expr, Flags, Site};
use crate::project::ExprRef;
use crate::value::Space;
use crate::world::World;

/// What the nearest use of the same name meant before, if the change took that away.
pub(super) fn lost<'a>(
    edits: &Edits,
    old: &'a World<'a>,
    new: &World,
    at: Use,
) -> Option<Casualty> {
    let name = new.project.facts(at.file).text(at.site.name);
    let file = old.project.file(new.project.path(at.file))?;
    let facts = old.project.facts(file);
    let is_alike = |it: &&Site| it.kind == at.site.kind && facts.text(it.name) == name;
    let twin =
        facts.sites.iter().filter(is_alike).min_by_key(|it| it.line.abs_diff(at.site.line))?;
    let meant =
        Evaluator::new(old, file)?.meaning(ExprRef { file, expr: twin.expr }, Space::Value).decl?;
    let is_extension = old.project.decl(meant).flags.has(Flags::EXTENDS);
    let qualified =
        qualified(old.project.facts(meant.file), meant.decl).filter(|_| is_extension)?;
    edits.casualty(old.project.path(meant.file), &qualified)
}

/// Those of a file's sites that could be of an extension, and find nothing.
pub(super) fn unanswered<'a>(world: &'a World<'a>, file: FileId, sites: &[Site]) -> Vec<Use> {
    let Some(mut evaluator) = Evaluator::new(world, file) else { return Vec::new() };
    let facts = world.project.facts(file);
    let is_unanswered = |site: &&Site| {
        evaluator.refuel();
        matches!(facts.expr(site.expr), Expr::Scoped(..))
            && evaluator.meaning(ExprRef { file, expr: site.expr }, Space::Value).decl.is_none()
            && !evaluator.is_spent()
    };
    sites.iter().filter(is_unanswered).map(|&site| Use { file, site }).collect()
}
