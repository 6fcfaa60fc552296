//! tree-sitter's allocator. Each parse has a heap of its own, and ends if one of its steps takes too
//! much memory.
//!
//! In a fresh heap a tree's nodes lie together, and they are freed without a walk over them.
//!
//! tree-sitter keeps every reading of ambiguous code. If the text ends in an error it builds them
//! all in one step, which takes memory by their square and reports no progress. Only the allocator
//! is called meanwhile, so it is the allocator that unwinds out of the parser.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::transmute;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::{NonNull, null_mut};
use std::sync::Once;

use libmimalloc_sys::{
    mi_free, mi_heap_destroy, mi_heap_get_theap, mi_heap_new, mi_heap_t, mi_theap_calloc,
    mi_theap_get_default, mi_theap_malloc, mi_theap_realloc, mi_theap_t,
};

thread_local! {
    /// This thread's part of the heap of the parse in hand; null outside a parse.
    static HEAP: Cell<*mut mi_theap_t> = const { Cell::new(null_mut()) };
    /// What one step may allocate, and what this one has. Both are 0 outside a parse.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
    static USED: Cell<usize> = const { Cell::new(0) };
}

/// Must come before any other use of tree-sitter.
pub fn share_allocator() {
    type Malloc = unsafe extern "C" fn(usize) -> *mut c_void;
    type UnwindingMalloc = unsafe extern "C-unwind" fn(usize) -> *mut c_void;
    type Calloc = unsafe extern "C" fn(usize, usize) -> *mut c_void;
    type UnwindingCalloc = unsafe extern "C-unwind" fn(usize, usize) -> *mut c_void;
    static SHARED: Once = Once::new();
    // SAFETY: the four functions are one allocator's and align as `malloc` does, and only C calls
    // them, which knows one calling convention. Every thread passes here before it makes an object.
    SHARED.call_once(|| unsafe {
        tree_sitter::set_allocator(Some(tree_sitter::Allocator {
            malloc: transmute::<UnwindingMalloc, Malloc>(malloc),
            calloc: transmute::<UnwindingCalloc, Calloc>(calloc),
            realloc,
            free: mi_free,
        }));
    });
}

/// Dropping it frees all that is in it.
pub(super) struct Heap(NonNull<mi_heap_t>);

// SAFETY: any thread may allocate in a heap of mimalloc's, or destroy it.
unsafe impl Send for Heap {}
// SAFETY: as above.
unsafe impl Sync for Heap {}

impl Heap {
    pub(super) fn new() -> Self {
        // SAFETY: this has no precondition.
        Self(NonNull::new(unsafe { mi_heap_new() }).expect("there is memory for a heap"))
    }

    /// Runs a parse in which no step may allocate more than `limit`; `None` if one did.
    ///
    /// # Safety
    /// `parse` must enter tree-sitter's parser by a function that is declared to unwind. None of
    /// tree-sitter's objects that it makes may be used after the heap is dropped.
    pub(super) unsafe fn run<T>(&self, limit: usize, parse: impl FnOnce() -> T) -> Option<T> {
        // SAFETY: the heap is alive.
        HEAP.set(unsafe { mi_heap_get_theap(self.0.as_ptr()) });
        LIMIT.set(limit);
        let outcome = catch_unwind(AssertUnwindSafe(parse)).ok();
        HEAP.set(null_mut());
        LIMIT.set(0);
        start_step();
        outcome
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: see `run`.
        unsafe { mi_heap_destroy(self.0.as_ptr()) }
    }
}

pub(super) fn start_step() {
    USED.set(0);
}

/// The heap that is to give so many bytes.
fn heap_for(bytes: usize) -> *mut mi_theap_t {
    let heap = HEAP.get();
    if heap.is_null() {
        // SAFETY: this has no precondition.
        return unsafe { mi_theap_get_default() };
    }
    USED.set(USED.get().saturating_add(bytes));
    heap
}

fn end_if_spent() {
    if USED.get() > LIMIT.get() {
        resume_unwind(Box::new(()));
    }
}

unsafe extern "C-unwind" fn malloc(size: usize) -> *mut c_void {
    end_if_spent();
    // SAFETY: the heap is this thread's.
    unsafe { mi_theap_malloc(heap_for(size), size) }
}

unsafe extern "C-unwind" fn calloc(count: usize, size: usize) -> *mut c_void {
    end_if_spent();
    // SAFETY: as above.
    unsafe { mi_theap_calloc(heap_for(count.saturating_mul(size)), count, size) }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: as above, and tree-sitter passes only what it got from these functions.
    unsafe { mi_theap_realloc(heap_for(size), block, size) }
}
