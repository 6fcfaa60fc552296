//! What a person does in a browser.

use almanac_tests::assert_contains;
use serde_json::json;

use crate::dashboard::VIEWS;
use crate::webdriver::{Browser, ENTER};
use crate::{MARKUP, MARKUP_FILE, dashboard, shop};

/// No text became an element, nothing ran, and nothing was blocked or failed to load.
#[track_caller]
fn assert_inert(browser: &Browser) {
    let address = browser.evaluate("location.href");
    assert_eq!(browser.texts("img, body script, [onerror], [style]"), [""; 0], "{address}");
    assert_ne!(browser.evaluate("document.title"), "ran", "{address}");
    assert_eq!(browser.complaints(), json!([]), "{address}");
}

#[track_caller]
fn assert_shows(browser: &Browser, selector: &str, text: &str) {
    assert_contains(&browser.texts(selector).join("\n"), text);
    assert_inert(browser);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn the_dashboard_is_driven_by_keyboard_and_mouse() {
    let repo = shop();
    let server = dashboard(&repo);
    let browser = Browser::start();
    browser.open(&format!("http://{}/", server.address));
    search_and_follow_calls(&browser);
    zoom_into_the_map(&browser);
    read_the_findings(&browser);
    read_the_memories(&browser);
    switch_the_theme(&browser);
}

fn search_and_follow_calls(browser: &Browser) {
    browser.press(&format!("/total{ENTER}"));
    browser.arrives_at("/search?q=total");
    browser.press(&format!("j{ENTER}"));
    browser.arrives_at("/code?id=shop/prices.py::total");
    assert_eq!(browser.texts(".graph .name"), ["checkout", "total", "rounded"]);
    assert_shows(browser, "#memories .prose", MARKUP);

    browser.click(".callers small a");
    browser.arrives_at("/code?id=shop/cart.py::checkout#L4");
    assert_shows(browser, ":target", "return total(items)");
    browser.press("k");
    browser.arrives_at("#L3");
    browser.press("j");
    browser.arrives_at("#L4");
    browser.click(":target a:not(.line)");
    browser.arrives_at("::total");
    browser.click(".callees .name");
    browser.arrives_at("::rounded");

    browser.press(&format!("/round{ENTER}"));
    browser.arrives_at("q=round");
    browser.click(".filter a[href$='mode=text']");
    browser.arrives_at("mode=text");
    browser.press(&format!("/{MARKUP}{ENTER}"));
    browser.arrives_at("script%3E&mode=text");
    assert_eq!(browser.evaluate("document.getElementById('search').value"), MARKUP);
    assert_shows(browser, "h1", MARKUP);
}

fn zoom_into_the_map(browser: &Browser) {
    browser.press("2");
    browser.arrives_at("/risk");
    assert_shows(browser, ".treemap title", MARKUP_FILE);
    browser.press(&format!("j{ENTER}"));
    browser.arrives_at("/risk?path=shop/");
    browser.click(".treemap a[href*='onerror'][href^='/code']");
    browser.arrives_at(".py");
    assert_shows(browser, "h1", MARKUP_FILE);
    assert_shows(browser, ".source", MARKUP);
    assert_shows(browser, "#latest-commits", MARKUP);
}

fn read_the_findings(browser: &Browser) {
    for (key, address, selector, text) in [
        ("3", "/owners?path=shop/", "#main-authors", "&amp;"),
        ("3", "/owners?path=shop/", "#changed-together", "shop/prices.py"),
        ("4", "/health?path=shop/", "#functions", "parameters 8"),
        ("5", "/dead-code?path=shop/", "#findings", "_forgotten"),
        ("7", "/activity?path=shop/", "#timeline", MARKUP),
        ("8", "/change?path=shop/", "h1", "uncommitted work"),
    ] {
        browser.press(key);
        browser.arrives_at(address);
        assert_shows(browser, selector, text);
    }
}

fn read_the_memories(browser: &Browser) {
    browser.press("6");
    browser.arrives_at("/memories?path=shop/");
    assert_eq!(browser.texts(".note").len(), 3);
    assert_shows(browser, ".byline", MARKUP);
    browser.click("a[href$='stale=true']");
    browser.arrives_at("stale=true");
    assert_eq!(browser.texts(".note .prose"), ["Three places"]);
    assert_shows(browser, ".about", "shop/prices.py::rounded has changed since");
    let linked = browser.evaluate("document.querySelector('.byline span a').search");
    browser.click(".byline span a");
    browser.arrives_at(linked.as_str().unwrap());
    assert_eq!(browser.texts("#linked-memories .prose"), ["Three places"]);
    assert_shows(browser, "#text", MARKUP);
}

fn switch_the_theme(browser: &Browser) {
    let background = || browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let first = background();
    browser.press("t1");
    browser.arrives_at("/");
    assert_ne!(background(), first, "the choice outlasts the page");
    browser.click("#theme");
    assert_eq!(background(), first);
    assert_inert(browser);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn a_phone_shows_every_page_without_scrolling_sideways() {
    let repo = shop();
    let server = dashboard(&repo);
    let browser = Browser::start();
    browser.narrow_to(390);
    for view in VIEWS {
        browser.open(&format!("http://{}{view}", server.address));
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= 390"), true, "{view}");
    }
    browser.open(&format!("http://{}/code?id=total", server.address));
    let callee = "document.querySelector('.callees .node').getBoundingClientRect().right <= 390";
    assert_eq!(browser.evaluate(callee), true);
}

#[test]
#[ignore = "needs Chromium and ChromeDriver"]
fn the_report_stands_alone() {
    let repo = shop();
    let browser = Browser::start();
    for number in 0..30 {
        repo.commit(&format!("Step {number}"));
    }
    repo.build();
    let file = repo.outside("elsewhere/report.html");
    repo.text(&["report", "--out", file.to_str().unwrap()]);
    browser.open(&format!("file://{}", file.display()));

    for section in ["#timeline", "#decisions", "#recurring-errors"] {
        assert_shows(&browser, section, MARKUP);
    }
    assert_shows(&browser, "#hotspots", MARKUP_FILE);
    assert_shows(&browser, "#index-health", "up to date");
    assert_eq!(browser.texts("script, a[href], [src]"), [""; 0]);
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
    assert_eq!(
        browser
            .evaluate("document.querySelector('.chart rect').getBoundingClientRect().height > 10"),
        true
    );

    let oldest_is_visible =
        || browser.evaluate("[...document.querySelectorAll('.day')].at(-1).checkVisibility()");
    assert_eq!(oldest_is_visible(), false);
    browser.click("#timeline summary");
    assert_eq!(oldest_is_visible(), true);
}
