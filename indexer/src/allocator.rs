//! Parsing is mostly small allocations on many threads, which mimalloc serves faster than the
//! system's allocator.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// # Safety
/// No other thread may be running, and no tree-sitter object may exist.
pub unsafe fn share_with_tree_sitter() {
    let mimalloc = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four functions are one allocator's and align as `malloc` does; the caller
    // promises the rest.
    unsafe { tree_sitter::set_allocator(Some(mimalloc)) };
}

/// Hands freed memory back to the system, for a process that is about to sit idle.
pub fn release_memory() {
    // SAFETY: this has no precondition.
    unsafe { libmimalloc_sys::mi_collect(true) };
}
