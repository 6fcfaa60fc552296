//! What stands around every view: the search box, the tabs, warnings, and the page for an error.

use std::sync::Arc;

use almanac_engine::BadCall;
use almanac_engine::phrase::clip;
use almanac_engine::session::{Session, short_commit};
use almanac_engine::target::Miss;
use almanac_tools::html::blocks::sentence;
use almanac_tools::html::{address, document, repository_name};
use anyhow::{Error, Result, anyhow};
use axum::http::{StatusCode, Uri};
use maud::{Markup, html};

use super::views::{self, Shown, VIEWS, View};
use super::visit::Visit;

/// Tools start their notes on cut lists so. Those name parameters that a page lacks, and views say
/// it in their own way.
const CUT_NOTE: &str = "Showing ";

pub(super) fn page(session: &Arc<Session>, uri: &Uri) -> (StatusCode, String) {
    let view = VIEWS.iter().find(|view| view.route == uri.path());
    let visit = &Visit::new(session, uri, view.and_then(|view| view.reach));
    let (status, shown, doubts) = match view.map(|view| show(view, visit)) {
        Some(Ok((shown, doubts))) => (StatusCode::OK, shown, doubts),
        Some(Err(error)) => {
            let (status, shown) = failure(visit, &error);
            (status, shown, Vec::new())
        }
        None => {
            let error = anyhow!("There is no page {}.", clip(&visit.route, 80));
            (StatusCode::NOT_FOUND, failure(visit, &error).1, Vec::new())
        }
    };
    let name = repository_name(&visit.context);
    let (warnings, _) = visit.context.take_notes();
    let head = html! { link rel="stylesheet" href="/style.css"; script src="/keys.js" {} };
    let body = html! {
        a.skip href="#content" { "Skip to the content" }
        (bar(visit, &name))
        main id="content" tabindex="-1" {
            @for warning in doubts.iter().chain(&warnings).filter(|warning| !warning.starts_with(CUT_NOTE)) { p.notice { (sentence(warning)) } }
            (shown.content)
        }
        footer {
            span { kbd { "/" } " search" }
            span { kbd { "j" } " " kbd { "k" } " next and previous link or line" }
            span { kbd { "1" } "–" kbd { (VIEWS.iter().filter_map(|view| view.tab).count()) } " tabs" }
            span { kbd { "t" } " theme" }
        }
    };
    (status, document(&format!("{} · {name} · Almanac", shown.title), head, body))
}

fn show(view: &View, visit: &Visit) -> Result<(Shown, Vec<String>)> {
    visit.context.guarded(|| Ok(((view.show)(visit)?, visit.doubts()?)))
}

fn failure(visit: &Visit, error: &Error) -> (StatusCode, Shown) {
    if let Some(miss) = error.downcast_ref::<Miss>() {
        return (StatusCode::NOT_FOUND, views::candidates(visit, miss));
    }
    let status = if error.is::<BadCall>() {
        StatusCode::BAD_REQUEST
    } else {
        StatusCode::INTERNAL_SERVER_ERROR
    };
    let title = "This page cannot be shown";
    let content = html! { header.heading { h1 { (title) } } p.notice.prose role="alert" { (sentence(&format!("{error:#}"))) } };
    (status, Shown { title: title.into(), content })
}

fn bar(visit: &Visit, name: &str) -> Markup {
    let commit =
        visit.context.artifact().ok().and_then(|artifact| artifact.manifest().commit.as_deref());
    let searched = |name| if visit.route == "/search" { visit.get(name) } else { "" };
    let kept =
        [("mode", searched("mode")), ("kind", searched("kind")), ("path", visit.get("path"))];
    html! {
        header.bar {
            a.brand href="/" { (name) @if let Some(commit) = commit { " " code title="The indexed \
                commit" { (short_commit(commit)) } } }
            nav aria-label="Views" {
                @for view in VIEWS { @if let Some(label) = view.tab {
                    a href=(address(view.route, &[("path", visit.get("path"))]))
                        aria-current=[(view.route == visit.route).then_some("page")] { (label) }
                } }
            }
            form action="/search" role="search" {
                input id="search" type="search" name="q" value=(searched("q")) placeholder="Search names, \
                    paths, ideas"
                    aria-label="Search the code" autocomplete="off" spellcheck="false";
                @for (name, value) in kept { @if !value.is_empty() { input type="hidden" name=(name) value=(value); } }
            }
            button id="theme" type="button" title="Switch between light and dark" aria-label="Switch between light and dark" {
                svg viewBox="0 0 16 16" aria-hidden="true" { circle cx="8" cy="8" r="6.25" {} path d="M8 2a6 6 0 0 1 0 12z" {} }
            }
        }
    }
}
