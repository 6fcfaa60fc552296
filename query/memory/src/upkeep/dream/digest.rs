//! The memory that stands for a group: each point once, with the ids of those who make it.

use almanac_engine::phrase::clip;

use crate::record::{DIGEST_KEY, Kind, Memory, Tier, Time};
use crate::store::Held;
use crate::upkeep::statement::Statement;

/// As [`Memory::source`] of a digest that no model has worded.
pub(super) const SOURCE: &str = "dream";
/// A cut is marked, and the id leads to the rest.
const MAX_POINT_CHARS: usize = 200;
const MAX_AUTHOR_CHARS: usize = 40;

pub struct Point {
    pub text: String,
    /// Positions in the group.
    pub sources: Vec<usize>,
}

/// A group's points in a model's words.
pub struct Rewording {
    pub points: Vec<Point>,
    pub author: String,
}

impl Rewording {
    /// Whether it speaks for every source, and neither adds a negation nor loses one.
    pub(super) fn is_faithful_to(&self, group: &[Held]) -> bool {
        let is_qualified = |text: &str| Statement::of(text).is_qualified();
        let of_source = |at: &usize| is_qualified(&group[*at].memory.content);
        let adds_none =
            |point: &Point| !is_qualified(&point.text) || point.sources.iter().any(of_source);
        let is_kept = |at: usize| {
            let mut citing = self.points.iter().filter(|point| point.sources.contains(&at));
            citing.any(|point| !of_source(&at) || is_qualified(&point.text))
        };
        self.points.iter().all(adds_none) && (0..group.len()).all(is_kept)
    }
}

/// The links are stored at this end, so no source is changed, and they go when it does.
pub(super) fn of(group: &[Held], rewording: Option<&Rewording>, now: Time) -> Memory {
    let statements: Vec<_> = group.iter().map(|it| Statement::of(&it.memory.content)).collect();
    let quoted = quote(group, &statements);
    let short = |&at: &usize| group[at].row.id.short();
    let points = rewording.map_or(&quoted, |it| &it.points).iter().map(|point| {
        format!("{} [{}]", point.text, Vec::from_iter(point.sources.iter().map(short)).join(", "))
    });
    let pairs = (0..group.len()).flat_map(|one| (one + 1..group.len()).map(move |it| (one, it)));
    let conflicts: Vec<_> = pairs
        .filter(|&(one, other)| statements[one].may_contradict(&statements[other]))
        .map(|(one, other)| format!("{} with the older {}", short(&one), short(&other)))
        .collect();
    let caveat = (!conflicts.is_empty()).then(|| format!("May disagree: {}", conflicts.join("; ")));

    let mut digest = Memory::new(Kind::Note, Vec::from_iter(points.chain(caveat)).join("\n"), now);
    digest.tier = Tier::Semantic;
    digest.key = Some(DIGEST_KEY.to_owned());
    digest.source = Some(match rewording {
        Some(it) => format!("{SOURCE}, worded by {}", clip(&it.author, MAX_AUTHOR_CHARS)),
        None => SOURCE.to_owned(),
    });
    for source in group {
        digest.derived_from.push(source.row.id);
        digest.link(source.row.id, 1.0);
        for anchor in &source.memory.about {
            if !digest.about.contains(anchor) {
                digest.about.push(anchor.clone());
            }
        }
    }
    digest
}

/// The sources' own words, without those that a fuller one repeats.
fn quote(group: &[Held], statements: &[Statement]) -> Vec<Point> {
    let mut fullest_first: Vec<_> = (0..group.len()).collect();
    fullest_first.sort_by_key(|&at| std::cmp::Reverse(group[at].memory.content.len()));
    let mut points: Vec<(Statement, Point)> = Vec::new();
    for at in fullest_first {
        if let Some((_, point)) = points.iter_mut().find(|(it, _)| it.says_all_of(&statements[at]))
        {
            point.sources.push(at);
            continue;
        }
        let words = Vec::from_iter(group[at].memory.content.split_whitespace()).join(" ");
        let text = clip(&words, MAX_POINT_CHARS).into_owned();
        points.push((Statement::of(&text), Point { text, sources: vec![at] }));
    }
    points.sort_by_key(|(_, point)| point.sources.iter().copied().min());
    points.into_iter().map(|(_, point)| point).collect()
}
