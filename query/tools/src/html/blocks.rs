//! What pages are laid out from: cards, tables, figures, meters and tags.

use maud::{Markup, Render, html};

/// The colour of a tag. Its text always says the same, for those who cannot tell the colours apart.
#[derive(Clone, Copy)]
pub enum Tone {
    Neutral,
    Good,
    Caution,
}

pub fn tag(tone: Tone, text: impl Render) -> Markup {
    let class = match tone {
        Tone::Neutral => "tag",
        Tone::Good => "tag good",
        Tone::Caution => "tag caution",
    };
    html! { span class=(class) { (text) } }
}

/// A titled section. `hint` says how to read it, and may be empty.
pub fn card(title: &str, hint: &str, content: Markup) -> Markup {
    html! {
        section.card id=(title.to_lowercase().replace(' ', "-")) {
            header { h2 { (title) } @if !hint.is_empty() { p { (sentence(hint)) } } }
            (content)
        }
    }
}

/// Stands in a card that has nothing to show, and says why.
pub fn empty(text: &str) -> Markup {
    html! { p.empty { (sentence(text)) } }
}

/// A heading that starts with `#` is that of a column of numbers, whose cells have the class
/// `number`.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Markup>, if_empty: &str) -> Markup {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return empty(if_empty);
    }
    html! {
        div.scroll { table {
            thead { tr {
                @for heading in headings { th.number[heading.starts_with('#')] { (heading.trim_start_matches('#')) } }
            } }
            tbody { @for cells in rows { tr { (cells) } } }
        } }
    }
}

pub fn list(items: impl IntoIterator<Item = Markup>, if_empty: &str) -> Markup {
    let mut items = items.into_iter().peekable();
    if items.peek().is_none() {
        return empty(if_empty);
    }
    html! { ul.rows { @for item in items { li { (item) } } } }
}

/// Says what was left out of a list, if anything was.
pub fn remainder(shown: usize, total: usize) -> Markup {
    html! { @if total > shown { p.remainder { "Showing " (number(shown)) " of " (number(total)) "." } } }
}

/// A row of headline values, each with its label.
pub fn figures(figures: &[(&str, String)]) -> Markup {
    html! { dl.figures { @for (label, value) in figures { div { dt { (label) } dd { (value) } } } } }
}

/// A bar for a share from 0 to 1.
pub fn meter(share: f64) -> Markup {
    html! {
        svg.meter aria-hidden="true" {
            rect.track width="100%" height="100%" {}
            rect width=(format!("{:.1}%", 100.0 * share.clamp(0.0, 1.0))) height="100%" {}
        }
    }
}

/// One of Almanac's own sentences, with what it has in backticks set as code.
pub fn sentence(text: &str) -> Markup {
    html! { @for (position, part) in text.split('`').enumerate() { @if position % 2 == 1 { code { (part) } } @else { (part) } } }
}

/// `12,345`
pub fn number(count: impl TryInto<u64>) -> String {
    let mut digits = count.try_into().unwrap_or_default().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

#[test]
fn digits_are_grouped() {
    assert_eq!(
        [0, 999, 1_000, 123_456, 1_234_567].map(number),
        ["0", "999", "1,000", "123,456", "1,234,567"]
    );
}
