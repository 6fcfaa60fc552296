//! Finds the calls of a lost method on what a broken call gives, as the second in `a.lost().lost()`.
//! Their receivers have no type any more, so only their old selves tell what they mean.

use almanac_format::graph::{EdgeKind, FileId};
use rustc_hash::FxHashMap;

use super::edits::qualified;
use super::spelling::used;
use super::{Casualty, Use};
use crate::Evaluator;
use crate::facts::Site;
use crate::project::ExprRef;
use crate::value::Space;
use crate::world::World;

/// `proven` are the uses that are known to be broken. No other definition is reported.
pub(super) fn of<'a>(
    old: &'a World<'a>,
    new: &'a World<'a>,
    suspects: &[(FileId, Vec<Site>)],
    proven: &[(Casualty, Use)],
) -> Vec<(Casualty, Use)> {
    let lost: FxHashMap<_, _> =
        proven.iter().map(|(it, _)| ((it.path.as_str(), it.qualified.clone()), it)).collect();
    let mut found = Vec::new();
    for (file, sites) in suspects.iter().filter(|_| !lost.is_empty()) {
        let file = *file;
        let Some(former) = old.project.file(new.project.path(file)) else { continue };
        let Some(mut before) = Evaluator::new(old, former) else { continue };
        let Some(mut after) = Evaluator::new(new, file) else { continue };
        let old_facts = old.project.facts(former);
        let new_facts = new.project.facts(file);
        let calls = old_facts.sites.iter().filter(|it| it.kind == EdgeKind::Call);
        let calls: FxHashMap<_, _> =
            calls.map(|it| ((it.line, old_facts.text(it.name)), it)).collect();
        for site in sites.iter().filter(|it| it.kind == EdgeKind::Call) {
            let Some(&old_site) = calls.get(&(site.line, new_facts.text(site.name))) else {
                continue;
            };
            before.refuel();
            after.refuel();
            let now = after.meaning(ExprRef { file, expr: used(new_facts, site) }, Space::Value);
            if now.decl.is_some() || now.value.is_known() && !now.value.is_loose() {
                continue;
            }
            let callee = ExprRef { file: former, expr: used(old_facts, old_site) };
            let Some(meant) = before.meaning(callee, Space::Value).decl else { continue };
            let Some(name) = qualified(old.project.facts(meant.file), meant.decl) else { continue };
            if let Some(&casualty) = lost.get(&(old.project.path(meant.file), name)) {
                found.push((casualty.clone(), Use { file, site: *site }));
            }
        }
    }
    found
}
