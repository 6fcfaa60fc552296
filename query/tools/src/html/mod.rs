//! The renderer that the report and the dashboard share: one stylesheet, and the pieces that both
//! show.
//!
//! `maud` escapes every value, and nothing but the stylesheet is ever inserted unescaped. No
//! element has a `style` attribute or a handler, so pages work under a strict
//! Content-Security-Policy.

pub mod blocks;
pub mod chart;
pub mod history;
mod link;
pub mod memories;

use almanac_engine::session::Context;
pub use link::{Links, address, subdued};
use maud::{DOCTYPE, Markup, html};

pub const STYLESHEET: &str = include_str!("style.css");
/// Inline, so that browsers ask for no `favicon.ico`.
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 \
    16'%3E%3Cpath fill='%232f6fde' d='M1 1h8v14H1zM10 1h5v6h-5z'/%3E%3Cpath fill='%23e0763c' \
    d='M10 8h5v7h-5z'/%3E%3C/svg%3E";

/// A whole page. It has no control characters, so it is safe to print on a terminal too.
pub fn document(title: &str, head: Markup, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href=(ICON);
                (head)
            }
            body { (body) }
        }
    };
    let mut page = page.into_string();
    page.retain(|letter| !letter.is_control() || letter == '\n' || letter == '\t');
    page
}

/// The root folder's own name. The rest of its path is nobody else's business.
pub fn repository_name(context: &Context) -> String {
    context
        .root()
        .file_name()
        .map_or_else(|| "repository".to_owned(), |name| name.to_string_lossy().into_owned())
}
