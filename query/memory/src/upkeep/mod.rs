//! The operations that change what the log holds already: they forget, consolidate and merge.

mod erase;
pub(crate) mod forget;
mod procedures;
mod quotation;
pub(crate) mod reflect;
pub(crate) mod transfer;
