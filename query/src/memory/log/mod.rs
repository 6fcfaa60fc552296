//! The log as bytes: checksummed lines, their encryption, the file that holds them, and which of
//! them count.

mod cipher;
mod file;
pub mod line;
pub mod sealing;
mod settle;

pub use cipher::Cipher;
pub use file::{Lock, LogFile, read_range};
pub use settle::{Parsed, settle, unread_memories};
