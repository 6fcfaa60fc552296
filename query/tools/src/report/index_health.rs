//! How far the artifact behind a report can be trusted.

use std::collections::BTreeMap;

use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, short_commit};
use almanac_format::manifest::{Layer, largest_first};
use anyhow::Result;
use maud::{Markup, html};

use crate::html::Links;
use crate::html::blocks::{Tone, number, sentence, tag};

const PROBLEMS_SHOWN: usize = 5;

pub(super) fn index_health(context: &Context, links: Links) -> Result<Markup> {
    let manifest = context.artifact()?.manifest();
    let graph = context.graph()?;
    let counts = &manifest.counts;
    let files = graph.files;
    let partial: Vec<_> = files.ids().filter(|&file| !files.problem.get(file).is_empty()).collect();
    Ok(html! {
        dl.facts {
            dt { "Indexed" }
            dd {
                @match &manifest.commit {
                    Some(commit) => { code { (short_commit(commit)) } @if manifest.dirty { " with uncommitted changes" } }
                    None => "Files of no commit",
                }
                span.dim { " by almanac-index " (manifest.indexer) }
            }
            dt { "Checkout" }
            dd {
                @match context.drift()?.map(|drift| drift.differing.len()) {
                    None => "None to compare with",
                    Some(0) => (tag(Tone::Good, "up to date")),
                    Some(count) => (tag(Tone::Caution, format!("differs in {}", counted(count, "file")))),
                }
            }
            dt { "Files" }
            dd { (number(counts.files)) " with " (number(counts.lines)) " lines" (shares(&counts.languages)) }
            dt { "Skipped" }
            dd { (number(counts.skipped.values().sum::<u64>())) (shares(&counts.skipped)) }
            dt { "Parsed in part" }
            dd {
                (number(partial.len()))
                @for &file in partial.iter().take(PROBLEMS_SHOWN) {
                    div { (links.code(files.path.get(file))) span.dim { " " (files.problem.get(file)) } }
                }
            }
            dt { "Symbols" } dd { (number(counts.symbols)) }
            dt { "Calls" } dd { (counts.calls.describe(number)) }
            dt { "Imports" } dd { (counts.imports.describe(number)) }
            dt { "History" } dd { (layer(&manifest.history, &format!("{} commits", number(counts.commits)))) }
            dt { "Vectors" } dd { (layer(&manifest.vectors, manifest.model.as_deref().unwrap_or("Present"))) }
        }
    })
}

fn shares(counts: &BTreeMap<String, u64>) -> Markup {
    let list = largest_first(counts, |name, count| format!("{name} {}", number(count)));
    html! { @if !list.is_empty() { span.dim { " (" (list) ")" } } }
}

fn layer(layer: &Layer, if_present: &str) -> Markup {
    html! {
        @if layer.present { (if_present) } @else { (tag(Tone::Caution, "absent")) }
        @if !layer.note.is_empty() { span.dim { " (" (sentence(&layer.note)) ")" } }
    }
}
