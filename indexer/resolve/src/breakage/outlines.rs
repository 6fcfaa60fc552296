//! What broke in the languages whose calls are only guessed: the calls that were taken for a
//! definition's, if nothing of its name is left.

use almanac_format::graph::{EdgeKind, Level, is_declaration};
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{Edits, plain};
use super::{Casualty, Fate, Use};
use crate::Project;
use crate::by_name::Namesakes;
use crate::facts::{Expr, Site, Symbol};

pub(super) fn find(edits: &Edits, old: &Project, new: &Project) -> Vec<(Casualty, Use)> {
    let mut gone = FxHashSet::default();
    for file in edits.files().filter(|file| file.edit.language.level() == Level::Outline) {
        let lost = file.before.iter().filter(|(qualified, _)| file.has_lost(qualified));
        gone.extend(lost.map(|(_, declared)| (file.edit.language.family(), declared.name)));
    }
    if gone.is_empty() {
        return Vec::new();
    }
    for (file, facts) in new.indexed() {
        let announces = |it: &&Symbol| is_declaration(new.language(file), facts.text(it.signature));
        for symbol in facts.symbols.iter().filter(|it| !announces(it)) {
            gone.remove(&(new.language(file).family(), facts.text(symbol.name)));
        }
    }
    let namesakes = Namesakes::new(old);
    let mut found = Vec::new();
    for (file, facts) in new.indexed() {
        let is_left = |site: &&Site| {
            site.kind == EdgeKind::Call
                && gone.contains(&(new.language(file).family(), facts.text(site.name)))
        };
        let left = Vec::from_iter(facts.sites.iter().filter(is_left));
        let former = old.file(new.path(file)).filter(|_| !left.is_empty());
        let Some(guessed) = former.and_then(|former| namesakes.edges(former)) else { continue };
        let calls = guessed.edges.iter().filter(|edge| edge.kind == EdgeKind::Call);
        let targets = calls.filter_map(|edge| edge.to);
        let targets: FxHashMap<_, _> = targets.map(|to| (old.name_of(to), to)).collect();
        found.extend(left.into_iter().filter_map(|&site| {
            let target = *targets.get(facts.text(site.name))?;
            let home = old.file_of(target);
            let symbol = old.symbol(target);
            let casualty = edits.casualty(old.path(home), plain(old.facts(home), symbol))?;
            // A library may have a method of the name, or the one that it overrode.
            let is_member = match facts.expr(super::spelling::used(facts, &site)) {
                Expr::Member(of, _) => match facts.expr(of) {
                    Expr::This(_) => false,
                    Expr::Free(_, owner) => !casualty.qualified.contains(facts.text(owner)),
                    _ => true,
                },
                _ => false,
            };
            let says = |text| old.facts(home).text(text).to_lowercase().contains("override");
            let is_doubtful = is_member || says(symbol.decorators) || says(symbol.signature);
            (!is_doubtful || matches!(casualty.fate, Fate::Renamed(_)))
                .then_some((casualty, Use { file, site }))
        }));
    }
    found
}
