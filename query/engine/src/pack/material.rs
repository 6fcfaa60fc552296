//! The sources and excerpts that packs of one ranking are made from, each read once.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::rc::Rc;

use almanac_format::Artifact;
use almanac_format::frames::Frames;
use almanac_format::graph::{FileId, Graph, SymbolId};
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::choose::Pick;
use super::excerpt::{self, Excerpt};
use crate::search::LineMatcher;

pub(super) struct Material<'a> {
    pub graph: Graph<'a>,
    frames: Frames<'a>,
    matcher: LineMatcher<'a>,
    sources: FxHashMap<FileId, Rc<Source>>,
    excerpts: FxHashMap<SymbolId, Rc<Excerpt>>,
}

impl<'a> Material<'a> {
    pub(super) fn new(artifact: &'a Artifact, matcher: LineMatcher<'a>) -> Result<Self> {
        let (sources, excerpts) = Default::default();
        Ok(Self {
            graph: artifact.graph()?,
            frames: artifact.sources()?,
            matcher,
            sources,
            excerpts,
        })
    }

    pub(super) fn read(&mut self, pick: &Pick) -> Result<(Rc<Source>, Rc<Excerpt>)> {
        let source = match self.sources.entry(pick.file) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => {
                slot.insert(Source::new(self.frames.text(pick.file)?).into()).clone()
            }
        };
        let make = || {
            let lines: Vec<_> =
                source.lines.iter().map(|line| &source.text[line.clone()]).collect();
            excerpt::of(&self.graph, pick, &lines, &self.matcher).into()
        };
        let excerpt = self.excerpts.entry(pick.symbol).or_insert_with(make).clone();
        Ok((source, excerpt))
    }

    /// The line that stands for a pick, if that has been read.
    pub(super) fn first_line(&self, pick: &Pick) -> Option<u32> {
        self.excerpts.get(&pick.symbol)?.head.first().copied()
    }
}

pub(super) struct Source {
    text: String,
    /// Where each line lies.
    lines: Vec<Range<usize>>,
}

impl Source {
    fn new(text: String) -> Self {
        let mut start = 0;
        let lines = text.split_terminator('\n').map(|line| {
            let range = start..start + line.len();
            start = range.end + 1;
            range
        });
        Self { lines: lines.collect(), text }
    }

    pub(super) fn line(&self, line: u32) -> Option<&str> {
        self.text.get(self.lines.get((line as usize).checked_sub(1)?)?.clone())
    }

    pub(super) fn last_line(&self) -> u32 {
        self.lines.len() as u32
    }
}
