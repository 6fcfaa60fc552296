//! The graph section: files, their symbols, the edges between symbols, HTTP routes, and what others
//! can import.

mod amendment;
mod asides;
mod exports;
mod read;
pub mod reason;
mod renumbering;
mod rows;
mod unread;
mod url;
mod vocabulary;
mod write;

pub use amendment::{Amendment, FileRows};
pub use asides::{Aside, AsideRow, AsideTable};
pub use exports::*;
pub use read::Graph;
pub use rows::*;
pub use unread::{Skip, Unread};
pub use vocabulary::*;
pub use write::GraphRows;

pub use self::url::{Fit, PAGE, RequestUrl, RouteIndex, RoutePattern};
use crate::container::Section;

pub const SECTION: Section = Section::new("graph", 1);

/// The order of the name index: ASCII letter case is ignored, so that one range holds every
/// spelling of a name.
fn compare_names(left: &str, right: &str) -> std::cmp::Ordering {
    let fold = |byte: u8| byte.to_ascii_lowercase();
    left.bytes().map(fold).cmp(right.bytes().map(fold))
}
