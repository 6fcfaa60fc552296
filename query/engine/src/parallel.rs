//! Spreads one call over all cores. The server keeps no pool of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The results for `0..count`, in order. Each thread takes the next number, since jobs
/// differ a lot in size.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = if count > 1 {
        std::thread::available_parallelism().map_or(1, usize::from).min(count)
    } else {
        1
    };
    let next = AtomicUsize::new(0);
    let leash = crate::leash::Leash::current();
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
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(number, _)| number);
    results.into_iter().map(|(_, result)| result).collect()
}
