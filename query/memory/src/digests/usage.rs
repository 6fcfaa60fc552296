//! How much the code that agents chose among earlier hits is lifted for a like query.

use std::sync::{Mutex, PoisonError};

use almanac_engine::session::Context;
use almanac_format::terms;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::companions::activity::{Event, Seen, choices};
use crate::store::{Library, Need, Store};

/// The share of the words in either query that are in both.
const MIN_LIKENESS: f32 = 0.5;
const HALF_LIFE_DAYS: f32 = 30.0;

/// By the hits' ids, each from 0 to under 1. One choice for the same query gives a half. A search
/// does without them if the log cannot be read.
pub fn boosts(context: &Context, query: &str) -> FxHashMap<String, f32> {
    if !context.settings().is_ok_and(|settings| settings.memory.bookkeeping) {
        return FxHashMap::default();
    }
    let Ok(store) = Store::of(context) else { return FxHashMap::default() };
    let read = |library: &Library| {
        let seen = context.kept()?.get_or_make(|| Ok(Mutex::<Seen>::default()))?;
        let mut seen = seen.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(weigh(library, seen.refreshed(library), query))
    };
    store.read(context, Need::Keys, read).unwrap_or_default()
}

fn weigh(library: &Library, events: &[Event], query: &str) -> FxHashMap<String, f32> {
    let wanted = subject(query);
    let mut weights = FxHashMap::<String, f32>::default();
    for choice in choices(events) {
        let asked = subject(choice.query);
        let shared = asked.intersection(&wanted).count();
        let likeness = shared as f32 / (asked.len() + wanted.len() - shared).max(1) as f32;
        if likeness >= MIN_LIKENESS {
            let freshness = (-library.now.days_since(choice.at) / HALF_LIFE_DAYS).exp2();
            *weights.entry(choice.hit.to_owned()).or_default() += likeness * freshness;
        }
    }
    weights.values_mut().for_each(|weight| *weight /= *weight + 1.0);
    weights
}

fn subject(query: &str) -> FxHashSet<String> {
    let words = terms::tokens(query).into_iter().flat_map(terms::words);
    words.filter(|word| !terms::is_stop_word(word)).map(|word| terms::stem(&word)).collect()
}
