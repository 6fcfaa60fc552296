//! A build is mostly small allocations on many threads, which mimalloc serves faster than the
//! system's allocator.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use libmimalloc_sys::{
    mi_collect, mi_heap_get_theap, mi_heap_new, mi_heap_t, mi_theap_set_default,
};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Puts what `make` allocates on pages that nothing else is put on. Once all such values are dropped,
/// their pages can go back to the system; between other values they would only leave holes.
pub(crate) fn apart<T>(make: impl FnOnce() -> T) -> T {
    // SAFETY: this has no precondition.
    static HEAP: LazyLock<AtomicPtr<mi_heap_t>> = LazyLock::new(|| unsafe { mi_heap_new() }.into());
    // SAFETY: the heap is never destroyed, and each thread uses its own part of it. If `make` panics,
    // the thread merely goes on allocating there.
    unsafe {
        let usual = mi_theap_set_default(mi_heap_get_theap(HEAP.load(Ordering::Relaxed)));
        let made = make();
        mi_theap_set_default(usual);
        made
    }
}

/// Hands freed memory back to the system.
pub(crate) fn release_memory() {
    // SAFETY: this has no precondition.
    unsafe { mi_collect(true) };
}
