//! Applies the frameworks' tables: the types that they give, and what they run, inject and load.

mod arguments;
mod by_type;
mod classes;
mod conventions;
mod dispatch;
mod injection;
mod matching;
mod results;

pub use conventions::load;
pub use dispatch::deliver;
pub use matching::Match;
