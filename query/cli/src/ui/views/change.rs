//! `get_change_risk` as a page: uncommitted work, a commit or a range.

use almanac_engine::phrase::{counted, percent};
use almanac_engine::place::Site;
use almanac_host::breakage::{Broken, Change};
use almanac_insight::Evidence;
use almanac_insight::affected_tests::AffectedTests;
use almanac_insight::change::{ChangeRisk, ChangedFile, Filter, assess};
use almanac_tools::html::blocks::{
    Tone, card, empty, figures, list, number, remainder, table, tag,
};
use almanac_tools::html::{Links, history, memories};
use anyhow::Result;
use maud::{Markup, html};

use super::{Shown, View};
use crate::ui::visit::Visit;

pub(super) const VIEW: View = View { route: "/change", tab: Some("Change"), reach: None, show };

/// As many commits as the command ranks a change against.
const BASELINE: usize = 200;
const FILES_SHOWN: usize = 300;
const SITES_SHOWN: usize = 50;
const TESTS_SHOWN: usize = 15;

fn show(visit: &Visit) -> Result<Shown> {
    let evidence = Evidence::open(&visit.context)?;
    let revspec = Some(visit.get("revspec").trim()).filter(|it| !it.is_empty());
    let change = match visit.context.git().folder() {
        Some(_) => Some(assess(&evidence, revspec, &Filter::new(&evidence, &[], &[])?, BASELINE)?),
        None => None,
    };
    let title = change.as_ref().map_or("Change".to_owned(), |it| format!("Change: {}", it.change));
    let content = html! {
        header.heading {
            div { h1 { (title) } p { "What it breaks, what to check, and which tests to run. It is read from git now, and needs no new build." } }
            form.revision action=(VIEW.route) {
                input type="search" name="revspec" value=(visit.get("revspec")) placeholder="A commit, or main..HEAD"
                    aria-label="The commit or range to review" spellcheck="false";
            }
        }
        @match &change {
            None => section.card { (empty("A change is read from git, and this folder is no checkout.")) },
            Some(change) if change.files.is_empty() && change.broken.as_ref().is_none_or(Vec::is_empty) => {
                section.card { (empty("Nothing has changed. Name a commit or a range above to review that.")) }
            },
            Some(change) => (review(visit, &evidence, change)?),
        }
    };
    Ok(Shown { title, content })
}

fn review(visit: &Visit, evidence: &Evidence, change: &ChangeRisk) -> Result<Markup> {
    let links = visit.links();
    visit.rests_on(change.callers.iter().map(|it| it.path.as_str()))?;
    let rank = change.percentile.map_or("Risk; too few commits to rank it".to_owned(), |it| {
        format!("Risk, above {it}% of {} recent commits", change.baseline)
    });
    let lines =
        |count: fn(&ChangedFile) -> u32| number(change.files.iter().map(count).sum::<u32>());
    // A file that is new or gone has no page.
    let if_indexed = |path: &str| evidence.graph.file(path).map_or(Links::Plain, |_| links);
    let files = change.files.iter().take(FILES_SHOWN).map(|file| {
        html! {
            td.wide { (if_indexed(&file.file).code(&file.file)) }
            td.number { "+" (number(file.added)) " −" (number(file.removed)) }
            td.number { (number(file.fixes)) }
            td.number { @if let Some(risk) = file.risk { (history::risk(risk)) } }
        }
    });
    let partners = change.missing_partners.iter().map(|partner| {
        html! { (links.code(&partner.path)) div.aside { "In " (percent(partner.share)) " of the commits to " (partner.with) } }
    });
    let notes = change.memories.iter().map(|it| memories::note(it, links, memories::EXCERPT));
    let broken = match &change.broken {
        Some(all) => list(all.iter().map(|it| broken(it, if_indexed)), "No broken use was found."),
        None => empty("This could not be checked."),
    };
    Ok(html! {
        (figures(&[
            (&rank, change.level.unwrap_or("unknown").to_owned()),
            ("Broken definitions", change.broken.as_ref().map_or("unknown".to_owned(), |it| number(it.len()))),
            ("Files", number(change.files.len())),
            ("Lines", format!("+{} −{}", lines(|it| it.added), lines(|it| it.removed))),
        ]))
        div.columns {
            div.stack {
                (card("Broken", "Gone or changed, with the uses that no longer fit", broken))
                (card("Files", "The largest share of the risk first", html! {
                    (table(&["File", "#Lines", "#Past fixes", "#Risk"], files, "No file is scored."))
                    (remainder(FILES_SHOWN, change.files.len()))
                }))
                (card("Tests to run", "The likeliest to fail first", tests(links, &change.affected)))
            }
            div.stack {
                (card("Touched", "", sites(links, &change.symbols, "No indexed definition.")))
                (card("Callers to check", "Outside the change", sites(links, &change.callers, "None is known.")))
                @if !change.missing_partners.is_empty() { (card("Usually changed too", "", list(partners, ""))) }
                @if !change.memories.is_empty() { (card("Memories", "", list(notes, ""))) }
            }
        }
    })
}

fn broken<'a>(broken: &Broken, links_to: impl Fn(&str) -> Links<'a>) -> Markup {
    let fate = match broken.change {
        Change::Removed => "removed",
        Change::Renamed => "renamed",
        Change::Signature => "new signature",
    };
    html! {
        (Links::Plain.code(&broken.id)) " " (tag(Tone::Caution, fate))
        @if let Some(now) = &broken.now { div.aside { "Now " code { (now) } } }
        div.byline {
            span { (counted(broken.uses.len(), "use")) ":" }
            @for place in broken.uses.iter().take(SITES_SHOWN) { (links_to(&place.path).line(&place.path, place.line)) }
            @if broken.uses.len() > SITES_SHOWN { span { "and " (broken.uses.len() - SITES_SHOWN) " more" } }
        }
    }
}

fn sites(links: Links, sites: &[Site], if_empty: &str) -> Markup {
    let site = |site: &Site| {
        html! { a.path href=[links.to_line(&site.id, site.line)] { (site.name()) } div.aside { (site.path) ":" (site.line) } }
    };
    html! {
        (list(sites.iter().take(SITES_SHOWN).map(site), if_empty))
        (remainder(SITES_SHOWN, sites.len()))
    }
}

fn tests(links: Links, affected: &AffectedTests) -> Markup {
    let tests = affected.tests.iter().take(TESTS_SHOWN);
    let tests = tests.map(|it| html! { (links.code(&it.site.id)) div.aside { (it.reason) } });
    html! {
        @for command in &affected.quick_commands { p.command { code { (command) } } }
        (list(tests, "No test is tied to it."))
        (remainder(TESTS_SHOWN, affected.tests.len()))
    }
}
