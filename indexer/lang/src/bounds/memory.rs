//! tree-sitter's allocator, which ends a parse whose one step takes too much memory.
//!
//! tree-sitter keeps every reading of ambiguous code. If the text ends in an error it builds them
//! all in one step, which takes memory by their square and reports no progress. Only the allocator
//! is called meanwhile, so it is the allocator that unwinds out of the parser.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::transmute;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Once;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rustc_hash::FxHashSet;

/// What a step allocates beyond this is noted, to be freed if the step is ended. Few steps get
/// here.
const UNNOTED_BYTES: usize = 256 << 10;

thread_local! {
    /// What one step may allocate; 0 outside a parse.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
    static USED: Cell<usize> = const { Cell::new(0) };
    static NOTED: RefCell<FxHashSet<*mut c_void>> = RefCell::default();
}

/// Must come before any other use of tree-sitter. Parsing is mostly small allocations on many
/// threads, which mimalloc also serves faster than the system's allocator.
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
            free,
        }));
    });
}

/// Runs a parse in which no step may allocate more than `limit`; `None` if one did.
///
/// # Safety
/// `parse` must enter tree-sitter by a function that is declared to unwind. After `None`, its
/// parser holds freed memory, and must be neither used nor dropped.
pub(super) unsafe fn limited<T>(limit: usize, parse: impl FnOnce() -> T) -> Option<T> {
    LIMIT.set(limit);
    let outcome = catch_unwind(AssertUnwindSafe(parse)).ok();
    LIMIT.set(0);
    if outcome.is_none() {
        // SAFETY: each is a live allocation that only the abandoned parser knows.
        NOTED.take().into_iter().for_each(|block| unsafe { mi_free(block) });
    }
    start_step();
    outcome
}

pub(super) fn start_step() {
    if USED.replace(0) > UNNOTED_BYTES {
        NOTED.take();
    }
}

fn counted(bytes: usize, allocate: impl FnOnce() -> *mut c_void) -> *mut c_void {
    if LIMIT.get() == 0 {
        return allocate();
    }
    USED.set(USED.get().saturating_add(bytes));
    let block = allocate();
    if USED.get() > UNNOTED_BYTES {
        NOTED.with_borrow_mut(|noted| noted.insert(block));
    }
    block
}

fn end_if_spent() {
    if USED.get() > LIMIT.get() {
        resume_unwind(Box::new(()));
    }
}

fn forget(block: *mut c_void) {
    if USED.get() > UNNOTED_BYTES {
        NOTED.with_borrow_mut(|noted| noted.remove(&block));
    }
}

unsafe extern "C-unwind" fn malloc(size: usize) -> *mut c_void {
    end_if_spent();
    // SAFETY: this has no precondition.
    counted(size, || unsafe { mi_malloc(size) })
}

unsafe extern "C-unwind" fn calloc(count: usize, size: usize) -> *mut c_void {
    end_if_spent();
    // SAFETY: this has no precondition.
    counted(count.saturating_mul(size), || unsafe { mi_calloc(count, size) })
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    forget(block);
    // SAFETY: tree-sitter passes only what it got from these functions.
    counted(size, || unsafe { mi_realloc(block, size) })
}

unsafe extern "C" fn free(block: *mut c_void) {
    forget(block);
    // SAFETY: as above.
    unsafe { mi_free(block) }
}
