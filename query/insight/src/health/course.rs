//! Which way a file is going: how its size and nesting compare with half a year ago.

use almanac_format::graph::FileId;
use almanac_format::history::{ChangeKind, Mark};
use anyhow::Result;
use serde::Serialize;

use crate::Evidence;
use crate::lines::Versions;
use crate::time::YEAR;

const PERIOD: i64 = YEAR / 2;
/// A smaller change in tangle is no trend: this share of it, or one short function.
const MIN_SHARE: f64 = 0.05;
const MIN_DIFFERENCE: u32 = 10;

almanac_format::vocabulary! {
    pub enum Direction {
        Steady = 0 as "steady",
        Worsening = 1 as "worsening",
        Improving = 2 as "improving",
        New = 3 as "new",
    }
}

#[derive(Serialize)]
pub struct Course {
    pub direction: Direction,
    pub tangle: u32,
    pub tangle_before: u32,
}

impl Course {
    /// `None` if the file's old version is not at hand.
    pub(super) fn of(
        evidence: &Evidence,
        versions: &mut Versions,
        file: FileId,
    ) -> Result<Option<Self>> {
        let start = evidence.now - PERIOD;
        if evidence.history.is_none() || evidence.horizon().is_some_and(|it| it > start) {
            return Ok(None);
        }
        let tangle = tangle_of(&versions.of_text(&evidence.context.source(file)?));
        let course = |direction, tangle_before| Some(Self { direction, tangle, tangle_before });
        let Some(oldest) = evidence.steps(file).rfind(|step| step.time() >= start) else {
            return Ok(course(Direction::Steady, tangle));
        };
        if oldest.kind() == ChangeKind::Added {
            return Ok(course(Direction::New, 0));
        }
        let loaded = versions.load(oldest.change().before())?;
        let Some(before) = loaded.values().next().map(|marks| tangle_of(marks)) else {
            return Ok(None);
        };
        let least = MIN_DIFFERENCE.max((MIN_SHARE * f64::from(before)) as u32);
        Ok(match tangle.abs_diff(before) {
            difference if difference < least => course(Direction::Steady, before),
            _ if tangle > before => course(Direction::Worsening, before),
            _ => course(Direction::Improving, before),
        })
    }
}

/// The sum of the lines' depths of indentation. It needs no parser, which old versions would.
fn tangle_of(lines: &[Mark]) -> u32 {
    let mut open: Vec<u8> = Vec::new();
    let indents = lines.iter().filter(|line| line.weight() > 0).filter_map(|line| line.indent());
    let depth = |indent| {
        open.truncate(open.partition_point(|&outer| outer < indent));
        open.push(indent);
        open.len() as u32 - 1
    };
    indents.map(depth).sum()
}
