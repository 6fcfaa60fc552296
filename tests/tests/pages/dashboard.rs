//! The dashboard over plain HTTP: its guards, its errors, and what it leaves alone.

use almanac_tests::{HttpServer, Repo, assert_contains, contents};

use crate::{SHOP, dashboard, shop};

pub(crate) const VIEWS: [&str; 14] = [
    "/",
    "/risk",
    "/owners",
    "/health",
    "/dead-code",
    "/memories",
    "/memories?q=places",
    "/activity",
    "/change",
    "/references?id=total",
    "/history?id=total",
    "/search?q=total",
    "/code?id=total",
    "/code?id=shop/cart.py",
];

#[track_caller]
fn check(server: &HttpServer, address: &str, status: u16, text: &str) {
    let response = server.get(address, &[]);
    assert_eq!(response.status, status, "{address}: {}", response.body);
    assert_contains(&response.head, "content-security-policy: default-src 'none'");
    assert_contains(&response.body, text);
}

#[test]
fn every_link_leads_to_a_page_and_nothing_is_written() {
    let repo = shop();
    let stored = || contents(repo.path(".git/almanac"));
    let before = stored();
    let server = dashboard(&repo);
    let mut addresses = std::collections::BTreeSet::new();
    for view in VIEWS {
        let page = server.get(view, &[]).body;
        let targets =
            page.split("href=\"/").skip(1).map(|rest| rest.split(['"', '#']).next().unwrap());
        addresses.extend(
            targets
                .map(|target| format!("/{}", target.replace("&amp;", "&")))
                .chain([view.to_owned()]),
        );
    }
    assert!(addresses.len() > 40, "{addresses:?}");
    for address in addresses {
        check(&server, &address, 200, "");
        assert!(!server.get(&address, &[]).body.contains("<img"), "{address}");
    }
    assert!(stored() == before);
}

#[test]
fn a_repository_without_history_or_code_has_every_view() {
    let repo = Repo::without_git("--- shop/cart.py\n--- notes.md\n# total\n");
    repo.build();
    let server = dashboard(&repo);
    VIEWS.iter().for_each(|view| check(&server, view, 200, "</html>"));
    check(&server, "/risk", 200, "No history");
}

#[test]
fn a_bad_address_gets_a_page_that_says_why() {
    let repo = Repo::indexed(&format!("{SHOP}    --- other.py\n    def ship(): ...\n"));
    let server = dashboard(&repo);
    for (address, status, text) in [
        ("/nowhere", 404, "There is no page /nowhere"),
        ("/code?id=checkuot", 404, "href=\"/code?id=shop/cart.py::checkout\""),
        ("/code?id=ship", 404, "href=\"/code?id=other.py::ship\""),
        ("/code?id=../home/config", 404, "Not found"),
        ("/risk?path=%ff%3Cb%3E", 404, "&lt;b&gt;"),
        ("/search?q=a&mode=loud", 400, "<code>mode</code>"),
        ("/activity?since=soon", 400, "<code>since</code> must be like"),
        ("/memories?id=12345678", 400, "no memory has the id"),
    ] {
        check(&server, address, status, text);
    }
}

#[test]
fn a_definition_is_shown_alone_and_coloured_as_it_was_parsed() {
    let repo =
        Repo::indexed("--- a.js\n// Above.\nlet a;\nfunction f() {\n  return /'/; // if\n}\n");
    let page = dashboard(&repo).get("/code?id=f", &[]).body;
    assert_contains(&page, r#"<span class="keyword">return</span> /<span class="literal">"#);
    assert_contains(&page, r#"</span>/; <span class="comment">// if</span>"#);
    assert_contains(&page, r#"id="L5""#);
    assert!(!page.contains(r#"id="L2""#) && !page.contains(r#"id="L6""#), "{page}");
}

#[test]
fn pages_follow_the_index_and_say_when_it_is_stale() {
    let repo = Repo::indexed(SHOP);
    let server = dashboard(&repo);
    repo.write("shop/cart.py", "def checkout(basket): ...\n");
    check(&server, "/code?id=checkout", 200, "Stale, shown as indexed: shop/cart.py");
    check(&server, "/code?id=checkout", 200, "(items)");
    repo.build();
    check(&server, "/code?id=checkout", 200, "(basket)");
}

#[test]
fn a_page_about_a_folder_names_the_edits_within_it() {
    let repo = Repo::indexed(&format!("{SHOP}    --- other/a.py\n    def apart(): ...\n"));
    let server = dashboard(&repo);
    repo.edit("shop/cart.py", "def _forgotten():\n    return 1", "");
    repo.write("shop/tax.py", "from shop.prices import total\n");
    for view in ["/", "/risk", "/owners", "/health", "/dead-code"] {
        check(&server, view, 200, "Stale, shown as indexed: shop/cart.py.");
        check(&server, view, 200, "may change this: shop/tax.py.");
        let elsewhere = server.get(&format!("{view}?path=other/"), &[]).body;
        assert!(!elsewhere.contains("Stale, shown"), "{elsewhere}");
    }
    check(&server, "/references?id=total", 200, "may change this: shop/tax.py.");
}

#[test]
fn a_symbol_leads_to_all_its_references_and_to_the_commits_of_its_lines() {
    let repo = shop();
    repo.write(
        "shop/many.py",
        format!("from shop.prices import ship\n{}# ship it\n", "ship()\n".repeat(9)),
    );
    repo.commit("Ship a lot");
    repo.build();
    let server = dashboard(&repo);
    let all = r#"Showing 6 of 11. <a href="/references?id=shop/prices.py::ship">"#;
    check(&server, "/code?id=ship", 200, all);
    check(&server, "/references?id=ship", 200, "call 9");
    let comments = server.get("/references?id=ship&kind=comment", &[]).body;
    assert!(comments.contains("# ship it") && !comments.contains("ship()"), "{comments}");

    check(&server, "/history?id=rounded", 200, "Fix the rounding of totals");
    check(&server, "/code?id=rounded", 200, "3 commits to these lines");
    assert!(!server.get("/history?id=ship", &[]).body.contains("Fix the rounding"));
}

#[test]
fn the_change_page_says_what_an_edit_broke() {
    let repo = shop();
    let server = dashboard(&repo);
    check(&server, "/change", 200, "Nothing has changed.");
    repo.edit("shop/prices.py", "def total(", "def sum_up(");
    check(&server, "/change", 200, "renamed");
    check(&server, "/change", 200, r#"href="/code?id=shop/cart.py#L4""#);
    check(&server, "/change?revspec=HEAD", 200, "shop/prices.py::rounded#L4");
    check(&server, "/change?revspec=--output=x", 400, "not an option");
}

#[test]
fn documents_are_quoted_as_text_and_only_indexed_files_are_linked() {
    let design =
        "--- docs/design.rst\nThe ``Cart``\n============\n\nWe keep :class:`~shop.Cart` small.\n";
    let repo = Repo::indexed(design);
    let error =
        serde_json::json!({"error_type": "KeyError", "message": "a", "file_path": "gone.py"});
    for _ in 0..2 {
        repo.call("record_error", error.clone());
    }
    let server = dashboard(&repo);
    check(&server, "/activity", 200, "We keep <code>Cart</code> small.");
    check(&server, "/activity", 200, "gone.py");
    assert!(!server.get("/activity", &[]).body.contains("id=gone.py"));
}

#[test]
fn only_loopback_names_may_read_and_nobody_may_post() {
    let repo = Repo::indexed(SHOP);
    let server =
        HttpServer::spawn(repo.command("almanac").args(["ui", "--allow-host", "box.example.com"]));
    for (header, status) in [
        ("Host: localhost:1", 200),
        ("Host: box.example.com", 200),
        ("Host: other.example.com", 403),
        ("Origin: https://other.example.com", 403),
    ] {
        assert_eq!(
            ["/", "/style.css"].map(|path| server.get(path, &[header]).status),
            [status; 2],
            "{header}"
        );
    }
    assert_eq!(server.post("tools/list", serde_json::json!({}), &[]).status, 405);
    assert_contains(
        &repo.almanac(&["ui", "--http", &server.address]).error(1),
        "choose another --http address",
    );
}

#[test]
fn it_starts_only_on_loopback_and_with_an_index() {
    let repo = Repo::new(SHOP);
    assert_contains(&repo.almanac(&["ui", "--http", "0.0.0.0:0"]).error(2), "has no TLS");
    assert_contains(&repo.almanac(&["ui", "--port", "0"]).error(1), "run `almanac-index build`");
}
