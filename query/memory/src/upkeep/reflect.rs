//! Promotes what is strong; at full intensity also prunes what has faded, consolidates repeats and
//! links what is related.

use almanac_engine::session::Context;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::forget::{Pruning, faded};
use super::procedures::{self, Proposal};
use super::statement::Statement;
use crate::catalog::{Origin, Row};
use crate::companions::activity::{self, Operation};
use crate::reading::associations::neighbours;
use crate::reading::relevance::Query;
use crate::record::{Kind, Memory, MemoryId, Tier};
use crate::store::{Held, Library, Need, Store};
use crate::writing::remember::NEAR_DUPLICATE_OVERLAP;

/// Each is compared with all memories while writers wait, so only the newest are.
const MAX_COMPARED: usize = 500;
const SHORTLIST: usize = 12;
const MIN_RELATED: f32 = 0.4;
/// With more, recall would spread to everything.
const MAX_FOUND_LINKS: usize = 3;

almanac_format::vocabulary! {
    pub enum Intensity {
        Light = 0 as "light",
        Full = 1 as "full",
    }
}

#[derive(Default, Serialize)]
pub struct Reflection {
    pub promoted: Vec<Promotion>,
    pub pruned: Vec<MemoryId>,
    pub consolidated: Vec<Consolidation>,
    pub linked: Vec<[MemoryId; 2]>,
    pub proposed: Vec<Proposal>,
}

#[derive(Serialize)]
pub struct Promotion {
    pub id: MemoryId,
    pub from: Tier,
    pub to: Tier,
}

#[derive(Serialize)]
pub struct Consolidation {
    pub id: MemoryId,
    pub sources: Vec<MemoryId>,
}

pub fn reflect(context: &Context, intensity: Intensity) -> Result<Reflection> {
    let need = if intensity == Intensity::Full { Need::Wording } else { Need::Keys };
    let proposes = context.settings()?.skills.enabled;
    let reflection = Store::of(context)?.write(context, need, |library, changes| {
        let mut pass = Pass {
            library,
            revised: FxHashMap::default(),
            done: FxHashSet::default(),
            report: Reflection::default(),
        };
        if proposes {
            pass.report.proposed = procedures::propose(library);
        }
        pass.promote();
        if intensity == Intensity::Full {
            pass.prune();
            pass.relate();
        }
        pass.revised.into_values().try_for_each(|memory| changes.revise(library, memory))?;
        pass.report.pruned.iter().try_for_each(|&id| changes.evict(id))?;
        Ok(pass.report)
    })?;
    activity::note_operation(context, Operation::Reflect);
    Ok(reflection)
}

struct Pass<'a> {
    library: &'a Library<'a>,
    revised: FxHashMap<MemoryId, Memory>,
    /// What has been pruned or consolidated, and takes no further part.
    done: FxHashSet<MemoryId>,
    report: Reflection,
}

impl Pass<'_> {
    fn revision(&mut self, held: &Held) -> &mut Memory {
        self.revised.entry(held.row.id).or_insert_with(|| (*held.memory).clone())
    }

    fn promote(&mut self) {
        let library = self.library;
        for (id, row) in
            library.all().filter(|(_, row)| row.origin == Origin::Own && !row.is_derived)
        {
            let (to, threshold) = match row.tier {
                Tier::Episodic => (Tier::Semantic, library.settings.promote_to_semantic),
                Tier::Semantic => (Tier::Procedural, library.settings.promote_to_procedural),
                _ => continue,
            };
            if let Some(held) =
                (library.activation(&row) > threshold).then(|| library.take(id)).flatten()
            {
                self.revision(&held).tier = to;
                self.report.promoted.push(Promotion { id: row.id, from: row.tier, to });
            }
        }
    }

    fn prune(&mut self) {
        self.report.pruned =
            faded(self.library, Pruning::default()).iter().map(|held| held.row.id).collect();
        self.done.extend(&self.report.pruned);
    }

    fn relate(&mut self) {
        let library = self.library;
        let takes_part = |row: &Row| {
            row.origin == Origin::Own && row.is_worth_raising() && row.tier >= Tier::Episodic
        };
        let newest = library.all().rev().filter(|(_, row)| takes_part(row)).take(MAX_COMPARED);
        let mut related = Vec::new();
        for held in newest.filter_map(|(id, _)| library.take(id)) {
            if self.done.contains(&held.row.id) {
                continue;
            }
            let mut query = Query::new(library, &held.memory.content);
            let mut repeats = Vec::new();
            let is_other = |row: &Row| {
                takes_part(row) && row.id != held.row.id && !self.done.contains(&row.id)
            };
            for other in query.shortlist(SHORTLIST, is_other) {
                let comparison = query.compare(&other);
                let is_alike = query.wording.overlap(&comparison.wording) >= NEAR_DUPLICATE_OVERLAP;
                if is_alike && can_repeat(&held.memory, &other.memory) {
                    repeats.push(other);
                } else if comparison.relevance >= MIN_RELATED {
                    related.push((comparison.relevance.min(1.0), held.clone(), other));
                }
            }
            if !repeats.is_empty() {
                repeats.push(held);
                self.consolidate(repeats);
            }
        }
        related.sort_by(|left, right| right.0.total_cmp(&left.0));
        related.into_iter().for_each(|(strength, from, to)| self.link(&from, &to, strength));
    }

    /// The fullest wording becomes semantic and lists the others as its sources. Those that add
    /// nothing to it are no longer recalled; the rest still are, since one further anchor can be the
    /// whole point.
    fn consolidate(&mut self, mut group: Vec<Held>) {
        self.done.extend(group.iter().map(|held| held.row.id));
        group.sort_by_key(|held| {
            (held.memory.sources.len(), held.memory.content.len(), held.row.at)
        });
        let Some(keeper) = group.pop() else { return };
        // Two that each repeat a third may still disagree.
        group.retain(|held| {
            !keeper.memory.sources.contains(&held.row.id)
                && can_repeat(&held.memory, &keeper.memory)
        });
        if group.is_empty() {
            return;
        }
        for source in &group {
            let is_covered = is_covered_by(&source.memory, &keeper.memory);
            if is_covered {
                self.revision(source).superseded_by = Some(keeper.row.id);
            }
            let associates: Vec<_> =
                neighbours(self.library, source).filter(|_| is_covered).collect();
            let kept = self.revision(&keeper);
            kept.tier = kept.tier.max(source.row.tier).max(Tier::Semantic);
            kept.importance = kept.importance.max(source.row.importance);
            kept.sources.push(source.row.id);
            let associates = associates.iter().filter(|(other, _)| other.row.id != keeper.row.id);
            associates.for_each(|(other, strength)| kept.link(other.row.id, *strength));
        }
        let sources = group.iter().map(|held| held.row.id).collect();
        self.report.consolidated.push(Consolidation { id: keeper.row.id, sources });
    }

    fn link(&mut self, from: &Held, to: &Held, strength: f32) {
        let is_superseded = |held: &Held| {
            self.revised.get(&held.row.id).is_some_and(|it| it.superseded_by.is_some())
        };
        let associates = |held: &Held| {
            let found = self
                .report
                .linked
                .iter()
                .filter(|pair| pair.contains(&held.row.id))
                .flatten()
                .copied();
            let known =
                neighbours(self.library, held).map(|(other, _)| other.row.id).take(MAX_FOUND_LINKS);
            known.chain(found.filter(|&id| id != held.row.id)).collect::<Vec<_>>()
        };
        let of_from = associates(from);
        let of_to = associates(to);
        let has_room = of_from.len().max(of_to.len()) < MAX_FOUND_LINKS;
        if has_room && !of_from.contains(&to.row.id) && !is_superseded(from) && !is_superseded(to) {
            self.revision(from).link(to.row.id, strength);
            self.report.linked.push([from.row.id, to.row.id]);
        }
    }
}

/// Whether one says all that the other does, in the same order, and takes none of it back. Errors,
/// preferences and skills have keys by which they are merged as they are stored.
fn can_repeat(left: &Memory, right: &Memory) -> bool {
    let one = Statement::of(&left.content);
    let other = Statement::of(&right.content);
    left.kind == right.kind
        && !matches!(left.kind, Kind::Error | Kind::Preference)
        && left.key.is_none()
        && right.key.is_none()
        && (one.says_all_of(&other) || other.says_all_of(&one))
}

/// Whether the keeper has all of a source's words in their order, and all its anchors and metadata.
fn is_covered_by(source: &Memory, keeper: &Memory) -> bool {
    Statement::of(&keeper.content).says_all_of(&Statement::of(&source.content))
        && source.about.iter().all(|anchor| keeper.about.contains(anchor))
        && source.metadata.iter().all(|(name, value)| keeper.metadata.get(name) == Some(value))
}
