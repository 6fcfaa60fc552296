//! The operations that change what the log holds already: they forget, consolidate and merge.

pub(crate) mod dream;
mod erase;
pub(crate) mod forget;
mod procedures;
mod quotation;
pub(crate) mod reflect;
mod statement;
pub(crate) mod transfer;
