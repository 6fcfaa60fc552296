//! Turns one file's text into its [`FileFacts`].

mod detect;

use almanac_format::graph::Language;
pub use detect::detect;

use crate::facts::FileFacts;

/// Never fails, and depends on the path and the text alone.
pub fn extract(_language: Language, _path: &str, _text: &str) -> FileFacts {
    FileFacts::default()
}
