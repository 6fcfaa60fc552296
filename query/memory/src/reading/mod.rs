//! Finds memories, by a text or by the code that they are about, and makes them fit to show.

pub(crate) mod associations;
mod bearing;
pub(crate) mod matching;
pub(crate) mod note;
pub(crate) mod privacy;
pub(crate) mod recall;
pub(crate) mod relevance;
pub(crate) mod surface;
