//! Keeps what is costly to open from one call to the next, without the session knowing its type.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

/// At most one value of each type.
#[derive(Default)]
pub struct Kept(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Kept {
    /// The kept `T`, which `make` gives the first time. A failure is not kept.
    pub fn get_or_make<T: Any + Send + Sync>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find = |values: &[Arc<dyn Any + Send + Sync>]| {
            values.iter().find_map(|it| it.clone().downcast().ok())
        };
        if let Some(value) = find(&lock()) {
            return Ok(value);
        }
        // Made without the lock, because `make` may ask for another kept value. Of two that race,
        // the first stays.
        let made = Arc::new(make()?);
        let mut values = lock();
        Ok(find(&values).unwrap_or_else(|| {
            values.push(made.clone());
            made
        }))
    }
}
