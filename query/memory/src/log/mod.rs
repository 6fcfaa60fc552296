//! The log as bytes: checksummed lines, their encryption, the file that holds them, and which of
//! them count.

mod cipher;
mod file;
pub(crate) mod line;
pub(crate) mod sealing;
mod settle;

pub(crate) use cipher::Cipher;
pub(crate) use file::{Lock, LogFile, read_range};
pub(crate) use settle::{Parsed, settle, unread_memories};
