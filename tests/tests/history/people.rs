//! Who is credited with a file, and what is kept of them.

use almanac_tests::{Repo, column};
use serde_json::json;

use crate::{ONE, TWO, module, risk};

#[test]
fn one_person_is_one_owner_and_bots_own_nothing() {
    let repo = Repo::new("--- .mailmap\nAuthor One <one@example.org> <old@example.net>\n");
    let authors = [
        ONE,
        "Old Name <old@example.net>",
        "Author One <12+first@users.noreply.github.com>",
        "first <first@users.noreply.github.com>",
        "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>",
        TWO,
    ];
    for (version, author) in authors.into_iter().enumerate() {
        repo.write("a.py", module("a", version)).commit_as(author, version as i64 + 1, "Edit");
    }
    repo.build();
    let file = risk(&repo, "a.py");
    assert_eq!(column(&file["owners"], "name"), ["Author One", "Author Two"]);
    assert_eq!(
        (&file["owners"][0]["share"], &file["bus_factor"], &file["commits"]),
        (&json!(0.8), &json!(1), &json!(6))
    );
}

#[test]
fn no_address_or_credential_is_stored() {
    let repo = Repo::new("--- a.py\n");
    let token = format!("ghp_{}", "aB3dE5fG7hJ9".repeat(3));
    let message = format!("Thank reporter@example.net\n\nDrop {token}.\n\nCo-authored-by: {TWO}");
    repo.write("a.py", "x = 1\n").commit_as("named@example.com <one@example.org>", 1, &message);
    repo.build();
    let artifact = String::from_utf8_lossy(&std::fs::read(repo.index_path()).unwrap()).into_owned();
    assert!(artifact.contains("Thank <address>"));
    assert!(!artifact.contains("@example") && !artifact.contains(&token));
}

#[test]
fn sweeps_create_no_owner_and_no_partner() {
    for (files, message, is_listed) in
        [(40, "Tidy", false), (9, "Tidy", false), (3, "Apply black", false), (3, "Tidy", true)]
    {
        let repo = Repo::new("");
        for file in 0..files {
            repo.write(&format!("m{file}.py"), module("m", 0)).commit_as(ONE, 1, "Add a module");
        }
        let sweep = |version| {
            (0..files)
                .for_each(|file| _ = repo.write(&format!("m{file}.py"), module("m", version)));
            repo.commit_as(TWO, 2, message) + "\n"
        };
        let ids: String = (1..=3).map(sweep).collect();
        if is_listed {
            repo.write(".git-blame-ignore-revs", ids).commit("List the sweeps");
        }
        repo.build();
        let file = risk(&repo, "m0.py");
        assert_eq!(column(&file["owners"], "name"), ["Author One"], "{files} files, {message}");
        assert_eq!((&file["commits"], &file["co_changes"]), (&json!(4), &json!([])));
    }
}

#[test]
fn co_authors_own_files_and_coding_agents_do_not() {
    let repo = Repo::new("--- .mailmap\nAuthor Two <two@example.org> <old@example.net>\n");
    let agent = "Claude <noreply@anthropic.com>";
    let commits = [
        ("Copilot <1+Copilot@users.noreply.github.com>", agent),
        ("merger[bot] <3+merger[bot]@users.noreply.github.com>", "Old Name <old@example.net>"),
        (agent, TWO),
        (ONE, agent),
        (TWO, TWO),
    ];
    for (version, (author, other)) in commits.into_iter().enumerate() {
        let message = format!("Edit\n\nCo-Authored-By: {other}");
        repo.write("a.py", module("a", version)).commit_as(author, version as i64 + 1, &message);
        repo.build();
    }
    assert!(repo.builds_cleanly_to(&repo.index_path()));
    let owners = &risk(&repo, "a.py")["owners"];
    assert_eq!(column(owners, "name"), ["Author Two", "Author One"]);
    assert_eq!(column(owners, "share"), ["0.75", "0.25"]);
}
