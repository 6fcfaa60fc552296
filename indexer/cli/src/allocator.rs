//! A build is mostly small allocations on many threads, which mimalloc serves faster than the
//! system's allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Hands freed memory back to the system, for a process that is about to sit idle.
pub(crate) fn release_memory() {
    // SAFETY: this has no precondition.
    unsafe { libmimalloc_sys::mi_collect(true) };
}
