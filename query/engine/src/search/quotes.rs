//! Finds where source has the query's words in the query's order: the line that raises an error
//! message, or one that a report quotes. Pairs of words are compared, so a message is found whatever
//! values were put into it.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::table::Id;
use almanac_format::terms;
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hits::{keep_best, share};
use super::lexical::Lexical;
use super::passages::{PARTS, Part};
use super::{Pin, Search};
use crate::place::LineOwners;

/// A longer file is generated, and would take more time than all the others.
const MAX_LINES: u32 = 20_000;
/// The files that match a message's words best are read for it.
const RAISERS: usize = 5;
/// The rest of a message may be values.
const RAISED_SHARE: f32 = 0.3;
/// Above all that only has the words, and below a stack frame.
const RAISER_BONUS: f32 = 1.0;

/// What one definition has of the query.
#[derive(Default)]
pub(super) struct Quoted {
    /// By [`Part`]. A pair is shared among the definitions that have it.
    pub pairs: [f32; PARTS],
    /// The greatest share of one error message's pairs that it has.
    pub raised: f32,
    /// The line with most of that message.
    pub line: Option<u32>,
}

struct Pair {
    parts: [bool; PARTS],
    holders: Vec<(SymbolId, u32)>,
}

pub(super) fn find(search: &Search, files: &[FileId]) -> Result<FxHashMap<SymbolId, Quoted>> {
    let mut pairs = FxHashMap::<u64, Pair>::default();
    let mut messages = Vec::new();
    for passage in &search.query.passages {
        let tokens = terms::tokens(passage.text);
        let is_telling = |token: &&str| token.len() > 2 && !terms::is_stop_word(token);
        let telling = tokens.windows(2).filter(|pair| pair.iter().any(is_telling));
        let keys: Vec<_> = telling.map(|pair| key(hash(pair[0]), hash(pair[1]))).collect();
        for &key in &keys {
            let new = || Pair { parts: [false; PARTS], holders: Vec::new() };
            pairs.entry(key).or_insert_with(new).parts[passage.part as usize] = true;
        }
        messages.extend((passage.part == Part::Error).then_some(keys));
    }
    for &file in files.iter().filter(|&&file| search.graph.files.lines.get(file) <= MAX_LINES) {
        crate::leash::check();
        read(search, file, &mut pairs)?;
    }

    let mut found = FxHashMap::<SymbolId, Quoted>::default();
    for pair in pairs.values() {
        let holders: FxHashSet<_> = pair.holders.iter().map(|it| it.0).collect();
        for &symbol in &holders {
            let sums = found.entry(symbol).or_default().pairs.iter_mut().zip(pair.parts);
            sums.for_each(|(sum, has)| *sum += f32::from(has) / holders.len() as f32);
        }
    }
    messages.sort_unstable();
    messages.dedup();
    for keys in messages {
        let mut places = FxHashMap::<SymbolId, Vec<(u32, u64)>>::default();
        for key in FxHashSet::from_iter(&keys) {
            for &(symbol, line) in &pairs[key].holders {
                places.entry(symbol).or_default().push((line, *key));
            }
        }
        for (symbol, mut places) in places {
            places.sort_unstable();
            let held = FxHashSet::from_iter(places.iter().map(|it| it.1)).len();
            // One pair is a coincidence, unless the message has no more.
            let raised =
                share(held as f32, keys.len() as f32) * f32::from(held >= keys.len().min(2));
            let quoted = found.entry(symbol).or_default();
            if raised > quoted.raised {
                let lines = places.chunk_by(|left, right| left.0 == right.0).rev();
                quoted.raised = raised;
                quoted.line = lines.max_by_key(|it| it.len()).map(|it| it[0].0);
            }
        }
    }
    found.values_mut().for_each(|it| it.line = it.line.filter(|_| it.raised >= RAISED_SHARE));
    Ok(found)
}

/// The definitions that raise the query's error messages.
pub(super) fn pins(search: &Search, lexical: &Lexical) -> Result<Vec<Pin>> {
    if search.query.passages.iter().all(|passage| passage.part != Part::Error) {
        return Ok(Vec::new());
    }
    let scored = search.scope.admitted_files().map(|it| (it, lexical.best_symbol(search, it)));
    let mut files: Vec<_> = scored.filter(|it| it.1 > 0.0).collect();
    keep_best(&mut files, RAISERS, |&(file, score)| (score, file));
    let found = find(search, &Vec::from_iter(files.iter().map(|it| it.0)))?;
    let pin = |(symbol, quoted): (SymbolId, Quoted)| {
        let bonus = RAISER_BONUS * quoted.raised * search.scope.symbol_weights[symbol.index()];
        quoted.line.map(|line| Pin { symbol, bonus, line: Some(line) })
    };
    Ok(found.into_iter().filter_map(pin).collect())
}

fn read(search: &Search, file: FileId, pairs: &mut FxHashMap<u64, Pair>) -> Result<()> {
    let source = search.artifact.sources()?.text(file)?;
    let owners = LineOwners::of(&search.graph, file);
    let mut previous = 0;
    for (number, line) in (1..).zip(source.lines().map(str::trim_start)) {
        // An example of use resembles every script, and raises nothing.
        if line.starts_with(">>>") {
            continue;
        }
        terms::for_each_token(line, |token| {
            let next = hash(token);
            if let Some(pair) = pairs.get_mut(&key(std::mem::replace(&mut previous, next), next)) {
                pair.holders.push((owners.get(number), number));
            }
        });
    }
    Ok(())
}

/// FNV-1a, without regard to ASCII letter case.
fn hash(token: &str) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte | 0x20)).wrapping_mul(0x100_0000_01b3);
    token.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

fn key(first: u64, second: u64) -> u64 {
    first.rotate_left(21) ^ second
}
