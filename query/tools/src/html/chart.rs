//! A chart of counts over time.

use maud::{Markup, html};

use super::blocks::number;

/// The share of a column's slot that is left empty on each side.
const GAP: f64 = 0.1;
/// However few columns there are, none is wider than this share of the chart.
const MIN_SLOTS: usize = 14;

pub struct Column {
    pub label: String,
    /// One for each series, from the bottom up.
    pub counts: Vec<usize>,
}

/// Stacked columns, in the colours `series-0`, `series-1` and so on.
pub fn columns(series: &[&str], columns: &[Column]) -> Markup {
    let highest = columns.iter().map(|column| column.counts.iter().sum()).max().unwrap_or(0);
    let slot = 100.0 / columns.len().max(1) as f64;
    let width = (1.0 - 2.0 * GAP) * slot.min(100.0 / MIN_SLOTS as f64);
    let height = |count: usize| 100.0 * count as f64 / highest.max(1) as f64;
    let percent = |value: f64| format!("{value:.2}%");
    html! {
        figure.chart {
            div.axis { span { (number(highest)) } span { "0" } }
            svg role="img" aria-label=(format!("{} over time, at most {highest} in one column", series.join(", "))) {
                @for (position, column) in columns.iter().enumerate() { g {
                    title { (column.label) @for (name, count) in series.iter().zip(&column.counts) { "\n" (name) ": " (count) } }
                    @for (layer, &count) in column.counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                        rect class={ "series-" (layer) } width=(percent(width)) height=(percent(height(count)))
                            x=(percent((position as f64 + 0.5) * slot - width / 2.0))
                            y=(percent(100.0 - height(column.counts[..=layer].iter().sum()))) {}
                    }
                } }
            }
            figcaption {
                span { @if let Some(first) = columns.first() { (first.label) } }
                span.legend { @for (layer, name) in series.iter().enumerate() { span { i class={ "series-" (layer) } {} (name) } } }
                span { @if let Some(last) = columns.last() { (last.label) } }
            }
        }
    }
}
