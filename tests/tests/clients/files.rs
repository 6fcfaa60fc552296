//! What setup does to a file that the user already has.

use std::os::unix::fs::{PermissionsExt, symlink};

use almanac_tests::{Repo, assert_contains};
use serde_json::json;

use crate::{APP, almanac, read_json};

/// Setup must turn `before` into `after`, and `--remove` must undo that: by the receipt, and from
/// the file alone.
#[track_caller]
fn check(flags: &str, file: &str, before: &str, after: &str) {
    let repo = Repo::indexed(APP);
    for has_receipt in [true, false] {
        repo.write(file, before);
        almanac(&repo, &format!("setup --yes --no-watch {flags}")).text();
        assert_eq!(repo.read(file), after);
        if !has_receipt {
            std::fs::remove_dir_all(repo.home().join("cache/setup")).unwrap();
        }
        almanac(&repo, "setup --yes --remove").text();
        assert_eq!(repo.read(file), before, "with a receipt: {has_receipt}");
    }
}

#[test]
fn json_keeps_its_bom_line_ends_tabs_comments_and_trailing_commas() {
    let file = |entry: &str| {
        let other = "\t\t\"other\": { \"command\": \"x\" }, // ours\n";
        format!("\u{feff}// Top\n{{\n\t\"mcpServers\": {{\n{other}{entry}\t}},\n\t/* end */\n}}\n")
            .replace('\n', "\r\n")
    };
    let entry = "\t\t\"almanac\": {\n\t\t\t\"command\": \"almanac\",\n\t\t\t\"args\": \
                 [\"serve\"],\n\t\t\t\"env\": {\n\t\t\t\t\"ALMANAC_MEMORY_KEY\": \
                 \"${ALMANAC_MEMORY_KEY}\",\n\t\t\t\t\"ALMANAC_MEMORY_KEY_FILE\": \
                 \"${ALMANAC_MEMORY_KEY_FILE}\"\n\t\t\t}\n\t\t},\n";
    check("--client gemini", ".gemini/settings.json", &file(""), &file(entry));
}

#[test]
fn toml_keeps_its_bom_line_ends_and_comments() {
    let entry = "\n[mcp_servers.almanac]\ncommand = \"almanac\"\nargs = [\"serve\"]\nenv_vars = \
                 [\"ALMANAC_MEMORY_KEY\", \"ALMANAC_MEMORY_KEY_FILE\", \"ALMANAC_CONFIG_DIR\", \
                 \"XDG_CONFIG_HOME\", \"ALMANAC_MEMORY\", \"ALMANAC_BOOKKEEPING\", \
                 \"ALMANAC_READ_TEAM_LOG\"]\n";
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let before = "model = 'm'  # why\n\n# sandbox = true\n";
    check(
        "--client codex",
        ".codex/config.toml",
        &windows(before),
        &windows(&format!("{before}{entry}")),
    );
    let other = "[mcp_servers.other]\ncommand = 'x'\n";
    let rest = "\n# Mine\n[tui]\nbell = true\n";
    check(
        "--client codex",
        ".codex/config.toml",
        &format!("{other}{rest}"),
        &format!("{other}{entry}{rest}"),
    );
}

#[test]
fn remove_restores_even_what_an_edit_cannot_tell() {
    let repo = Repo::indexed(APP);
    let files = [
        (".mcp.json", r#"{"mcpServers":{}}"#),
        (".cursor/mcp.json", ""),
        ("opencode.jsonc", r#"{"mcp":{"a":{"type":"local"}}}"#),
        (".codex/config.toml", "mcp_servers = { a = { command = 'x' } }"),
        ("AGENTS.md", "# Mixed\r\nno line end\nhere"),
        (".claude/settings.json", r#"{"hooks":{"Stop":[]}}"#),
    ];
    for (file, text) in files {
        repo.write(file, text);
    }
    repo.commit("Add clients");
    almanac(&repo, "setup --yes --hooks --instructions").text();
    almanac(&repo, "setup --yes --tools core,graph").text();
    files.iter().for_each(|(file, _)| assert_contains(&repo.read(file), "almanac"));
    almanac(&repo, "setup --yes --remove").text();
    assert_eq!(repo.git(&["status", "--short"]), "");
}

#[test]
fn later_edits_survive_setup_and_removal() {
    let repo = Repo::indexed(APP);
    almanac(&repo, "setup --yes --hooks --instructions --client claude").text();
    let mut servers = read_json(&repo, ".mcp.json");
    servers["mcpServers"]["other"] = json!({"command": "x"});
    servers["mcpServers"]["almanac"] =
        json!({"command": "almanac", "args": ["serve"], "env": {"A": "b"}});
    let mut settings = read_json(&repo, ".claude/settings.json");
    settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().push(json!({"command": "bell"}));
    repo.write(".mcp.json", servers.to_string())
        .write(".claude/settings.json", settings.to_string());
    repo.write("CLAUDE.md", format!("Above\n\n{}Below\n", repo.read("CLAUDE.md")));

    almanac(&repo, "setup --yes --client claude").text();
    let entry = &read_json(&repo, ".mcp.json")["mcpServers"]["almanac"];
    assert_eq!(
        (&entry["args"], &entry["env"], &entry["alwaysLoad"]),
        (&json!(["serve"]), &json!({"A": "b"}), &json!(true))
    );
    almanac(&repo, "setup --yes --remove").text();
    assert_eq!(read_json(&repo, ".mcp.json"), json!({"mcpServers": {"other": {"command": "x"}}}));
    assert_eq!(
        read_json(&repo, ".claude/settings.json"),
        json!({"hooks": {"Stop": [{"hooks": [{"command": "bell"}]}]}})
    );
    assert_eq!(repo.read("CLAUDE.md"), "Above\nBelow\n");
}

#[test]
fn a_malformed_file_is_left_alone_and_the_others_are_done() {
    let cases: [(&str, &[u8], &str); 8] = [
        (".mcp.json", b"{\n\"a\": 1\n\"b\": 2}", "not valid JSON"),
        (".mcp.json", b"[]", "not hold a JSON object"),
        (".mcp.json", br#"{"mcpServers": []}"#, "`mcpServers` is not an object"),
        (".mcp.json", b"\xff\xfe{\0}\0", "not UTF-8"),
        (".codex/config.toml", b"a = 1\nb = \n", "on line 2"),
        (".codex/config.toml", b"mcp_servers = 3\n", "`mcp_servers` is not a table"),
        ("CLAUDE.md", b"<!-- almanac:start -->\nMine\n", "almanac:end"),
        (".opencode/plugins/almanac.js", b"// Mine\n", "did not write"),
    ];
    for (file, bytes, cause) in cases {
        let repo = Repo::indexed(APP);
        repo.write(file, bytes);
        let error =
            almanac(&repo, "setup --yes --hooks --instructions --client claude,codex,opencode")
                .error(1);
        assert_contains(&error, &format!("{file} is left alone"));
        assert_contains(&error, cause);
        assert_eq!(std::fs::read(repo.path(file)).unwrap(), bytes);
        assert!(repo.path("opencode.json").exists());
    }
}

#[test]
fn links_are_followed_only_inside_the_checkout() {
    let repo = Repo::indexed(APP);
    repo.write("AGENTS.md", "Mine\n");
    symlink("AGENTS.md", repo.path("CLAUDE.md")).unwrap();
    symlink(repo.home(), repo.path(".codex")).unwrap();
    let error = almanac(&repo, "setup --yes --instructions --client claude,codex").error(1);
    assert_contains(&error, "outside the checkout");
    assert!(!repo.home().join("config.toml").exists() && repo.path("CLAUDE.md").is_symlink());
    assert_eq!(repo.read("AGENTS.md").matches("almanac:start").count(), 1);
}

#[test]
fn a_private_file_stays_private_and_its_tokens_are_not_shown() {
    let repo = Repo::indexed(APP);
    let token = format!("ghp_{}", "aB3d".repeat(9));
    repo.write(
        ".mcp.json",
        format!(r#"{{"mcpServers": {{"a": {{"env": {{"TOKEN": "{token}"}}}}}}}}"#),
    );
    std::fs::set_permissions(repo.path(".mcp.json"), PermissionsExt::from_mode(0o600)).unwrap();
    let shown = almanac(&repo, "setup --yes --client claude").text();
    assert!(
        shown.contains("TOKEN")
            && !shown.contains(&token)
            && repo.read(".mcp.json").contains(&token)
    );
    assert_eq!(repo.path(".mcp.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
