//! Spreads one call over all cores. The server keeps no pool of threads.

use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::leash::Leash;

/// Finding out takes reading several files.
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The results of both, of which `aside` gets a thread of its own if it `is_long`.
pub(crate) fn side_by_side<A, B: Send>(
    work: impl FnOnce() -> A,
    is_long: bool,
    aside: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_long {
        return (work(), aside());
    }
    let leash = Leash::current();
    std::thread::scope(|scope| {
        let helper = scope.spawn(|| leash.run(aside));
        (work(), helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// The results for `0..count`, in order. Each thread takes the next number, since jobs
/// differ a lot in size.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = if count > 1 { count.min(*CORES) } else { 1 };
    let next = AtomicUsize::new(0);
    let leash = Leash::current();
    let take_turns = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers
            .take_while(|&number| number < count)
            .map(|number| (number, work(number)))
            .collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(|| leash.run(take_turns))).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}
