//! Stops work that nobody waits for any more.
//!
//! Work that is run on a [`Leash`] unwinds from its next [`check`] once the leash is pulled. It
//! unwinds, and returns no error, because code that can do without a part of its input ignores
//! errors, and might then keep a value that is made of half the facts.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, anyhow};

use crate::phrase::clip;

thread_local! {
    static CURRENT: RefCell<Option<Leash>> = const { RefCell::new(None) };
}

#[derive(Clone, Default)]
pub struct Leash(Arc<AtomicBool>);

/// What stopped work unwinds with.
struct Stopped;

/// Gives a thread its previous leash back, however the work ends.
struct Previous(Option<Leash>);

impl Drop for Previous {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Leash {
    /// This thread's, for the threads that work for it.
    pub fn current() -> Self {
        CURRENT.with_borrow(Clone::clone).unwrap_or_default()
    }

    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let _previous = Previous(CURRENT.replace(Some(self.clone())));
        work()
    }

    pub fn pull(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Takes a few nanoseconds. It belongs in each loop whose rounds grow with the repository.
pub fn check() {
    let is_pulled = |leash: &Leash| leash.0.load(Ordering::Relaxed);
    if CURRENT.with_borrow(|leash| leash.as_ref().is_some_and(is_pulled)) {
        std::panic::resume_unwind(Box::new(Stopped));
    }
}

/// For whoever catches panics: lets stopped work go on unwinding, and returns any other payload.
pub(crate) fn unless_stopped(payload: Box<dyn Any + Send>) -> Box<dyn Any + Send> {
    if payload.is::<Stopped>() {
        std::panic::resume_unwind(payload);
    }
    payload
}

/// Makes an error of a panic. Stopped work goes on unwinding.
pub fn without_panic<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let panic = unless_stopped(panic);
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref().copied());
        Err(anyhow!(
            "internal error ({}); please report this call as a bug",
            clip(cause.unwrap_or("no cause"), 200)
        ))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::without_panic::<()>(|| panic!("row {} is missing", 7)).unwrap_err();
        assert_eq!(
            error.to_string(),
            "internal error (row 7 is missing); please report this call as a bug"
        );
    }
}
