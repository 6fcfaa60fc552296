//! Shell, SQL and Protocol Buffers have outlines, and are still what they were as plain text.

use almanac_tests::{Repo, assert_contains, column};

const SHOP: &str = "
    --- schema.sql
    CREATE TABLE orders (id int);
    CREATE USER clerk WITH PASSWORD 'zq9Xk2pLm';
    INSERT INTO orders VALUES ('wombat');
    --- deploy.sh
    DB_PASSWORD=k3jH8sLq92mZ
    release() { python -c 'import app; app._migrate()'; }
    release
    --- app.py
    def _migrate(): ...
    def load(): return open('schema.sql')
    --- test_app.py
    from app import load
    def test_load(): load()
    ";

#[test]
fn their_text_is_searched_and_redacted() {
    let repo = Repo::indexed(SHOP);
    assert_eq!(repo.json(&["lookup", "orders"])["symbol"]["path"], "schema.sql");
    assert_contains(&repo.text(&["search", "wombat"]), "schema.sql");
    let shown =
        repo.text(&["search", "PASSWORD", "--mode", "text"]) + &repo.text(&["map", "deploy.sh"]);
    assert_eq!(shown.matches("REDACTED").count(), 2, "{shown}");
    assert!(!shown.contains("zq9Xk2pLm") && !shown.contains("k3jH8sLq92mZ"), "{shown}");
}

#[test]
fn what_they_name_is_in_use_and_who_names_them_is_affected() {
    let repo = Repo::indexed(SHOP);
    let dead = repo.json(&["dead-code", "--safe-only"]);
    assert_eq!(column(&dead["findings"], "id"), [""; 0]);
    assert!(!dead["meta"].to_string().contains("outline"), "{dead}");
    repo.edit("schema.sql", "id int", "id bigint");
    assert_eq!(column(&repo.json(&["affected-tests"])["tests"], "path"), ["test_app.py"]);
}
