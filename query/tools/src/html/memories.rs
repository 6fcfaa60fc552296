//! How a stored memory is shown.

use almanac_engine::phrase::clip;
use almanac_memory::{self as memory, MemoryId, Note, Scope, Standing, Subject};
use maud::{Markup, PreEscaped, html};

use super::Links;
use super::blocks::{Tone, tag};

/// Enough of a memory for a list, in which one long one should not push the others out of sight.
pub const EXCERPT: usize = 600;

/// Its text up to `max_chars`, the code that it is about, and the memories that it is linked with.
pub fn note(note: &Note, links: Links, max_chars: usize) -> Markup {
    let article = html! {
        article.note {
            p.prose { (clip(&note.content, max_chars)) }
            @for subject in &note.about { (about(subject, links)) }
            div.byline {
                @if note.stale { (tag(Tone::Caution, "stale")) }
                @if note.forgotten { (tag(Tone::Caution, "forgotten")) }
                @if note.derived { (tag(Tone::Caution, "derived")) }
                (tag(Tone::Neutral, note.kind.name()))
                span { (note.tier.name()) }
                @if note.scope != Scope::Repository { span { (note.scope.name()) " memory" } }
                time { (note.created.date()) }
                @if let Some(source) = &note.source { span { "from " (source) } }
                a.id href=[links.to_memory(note.id)] { (note.id.short()) }
                @if !note.associations.is_empty() {
                    span { "linked with" @for &id in &note.associations { " " a.id href=[links.to_memory(id)] { (id.short()) } } }
                }
                @if let Some(id) = note.superseded_by {
                    span { "superseded by " a.id href=[links.to_memory(id)] { (id.short()) } }
                }
            }
        }
    };
    fenced(note.id, &article)
}

/// Whatever shows a memory's text goes through this, so that a hard forget finds it in a report.
pub fn fenced(id: MemoryId, markup: &Markup) -> Markup {
    let [opening, closing] = memory::fences(id);
    html! { (PreEscaped(opening)) (markup) (PreEscaped(closing)) }
}

fn about(subject: &Subject, links: Links) -> Markup {
    let links = if subject.state == Standing::Gone { Links::Plain } else { links };
    html! {
        div.about {
            (links.code(&subject.id))
            @match subject.state {
                Standing::Changed => span.warning { " has changed since" },
                Standing::Gone => span.warning { " is gone" },
                Standing::Moved => span.dim { " (moved here)" },
                Standing::Current | Standing::Unchecked => {},
            }
        }
    }
}
