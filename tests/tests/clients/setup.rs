//! What setup does for a checkout.

use almanac_tests::{McpClient, Output, Repo, assert_contains, column, parse, program};
use serde_json::json;

use crate::{APP, almanac, command, read_json};

const EVERYTHING: &str =
    "setup --yes --hooks --instructions --client claude,cursor,vscode,codex,gemini,opencode";

#[test]
fn each_client_gets_its_own_shape_and_no_path_of_this_machine() {
    let repo = Repo::new(APP);
    almanac(&repo, EVERYTHING).text();
    let args = json!(["serve", "--watch"]);
    let in_editor = json!(["serve", "--watch", "--root", "${workspaceFolder}"]);
    let env = |opening: &str| {
        json!({"ALMANAC_MEMORY_KEY": format!("{opening}ALMANAC_MEMORY_KEY}}"),
               "ALMANAC_MEMORY_KEY_FILE": format!("{opening}ALMANAC_MEMORY_KEY_FILE}}")})
    };
    for (file, key, entry) in [
        (
            ".mcp.json",
            "mcpServers",
            json!({"type": "stdio", "command": "almanac", "args": args, "alwaysLoad": true}),
        ),
        (
            ".cursor/mcp.json",
            "mcpServers",
            json!({"type": "stdio", "command": "almanac", "args": in_editor, "env": env("${env:")}),
        ),
        (
            ".vscode/mcp.json",
            "servers",
            json!({"type": "stdio", "command": "almanac", "args": in_editor}),
        ),
        (
            ".gemini/settings.json",
            "mcpServers",
            json!({"command": "almanac", "args": args, "env": env("${")}),
        ),
        (
            "opencode.json",
            "mcp",
            json!({"type": "local", "command": ["almanac", "serve", "--watch"]}),
        ),
    ] {
        let mut settings = read_json(&repo, file);
        settings.as_object_mut().unwrap().remove("hooks");
        assert_eq!(settings, json!({key: {"almanac": entry}}), "{file}");
    }
    let toml = "[mcp_servers.almanac]\ncommand = \"almanac\"\nargs = [\"serve\", \"--watch\"]\n";
    let passed = "env_vars = [\"ALMANAC_MEMORY_KEY\", \"ALMANAC_MEMORY_KEY_FILE\", ";
    assert_contains(&repo.read(".codex/config.toml"), &[toml, passed].concat());
    assert_eq!(repo.json(&["status"])["differing_files"], 0);
}

#[test]
fn a_second_run_changes_nothing_and_remove_leaves_nothing() {
    let repo = Repo::new(APP);
    std::fs::create_dir(repo.path(".cursor")).unwrap();
    assert_eq!(
        almanac(&repo, &format!("--json {EVERYTHING}")).json()["changes"].as_array().unwrap().len(),
        14
    );
    assert_eq!(almanac(&repo, EVERYTHING).text(), "Nothing was changed.\n");
    almanac(&repo, "setup --remove --yes").text();
    assert_eq!(repo.git(&["clean", "-nd"]), "Would remove .cursor/");
    assert_eq!(almanac(&repo, "setup --remove").text(), "Nothing was changed.\n");
}

#[test]
fn it_shows_the_change_and_asks() {
    let repo = Repo::new(APP);
    let answer = |text| {
        Output::of(
            command(&repo, true).args(["setup", "--client", "claude"]).stdin(repo.input(text)),
        )
    };
    for refusal in ["", "n\n", "\n"] {
        let output = answer(refusal);
        assert_contains(&output.stdout, "+++ .mcp.json");
        assert_contains(&output.error(1), "pass --yes");
        assert_eq!(repo.git(&["status", "--short", "--ignored"]), "");
    }
    assert_contains(&answer("y\n").text(), ".mcp.json: created");
    assert!(repo.index_path().exists());
}

#[test]
fn clients_are_found_by_their_traces() {
    let repo = Repo::new(APP);
    assert_contains(&almanac(&repo, "setup --yes").text(), "No client was found");
    repo.write(".vscode/settings.json", "{}")
        .write(repo.home().join(".codex/config.toml").to_str().unwrap(), "");
    repo.write(repo.outside("bin/gemini").to_str().unwrap(), "");
    assert_eq!(
        almanac(&repo, "--json setup --yes").json()["clients"],
        json!(["vscode", "codex", "gemini"])
    );
}

#[test]
fn a_snippet_starts_the_server_from_anywhere() {
    let repo = Repo::new(APP);
    let report = almanac(&repo, "--json setup --yes --no-watch --client claude-desktop").json();
    assert_eq!(repo.git(&["status", "--short"]), "");
    let snippet = parse(&column(&report["snippets"], "text")[0]);
    let entry = &snippet["mcpServers"]["almanac"];
    let arguments = entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let mut server = repo.isolated(entry["command"].as_str().unwrap());
    let mut client = McpClient::spawn(server.args(arguments).current_dir(repo.home()));
    client.initialize();
    assert_contains(&client.call("lookup_symbol", json!({"symbol": "greet"})).unwrap(), "app.py");
}

#[test]
fn a_full_path_is_used_only_until_the_program_is_on_path() {
    let repo = Repo::indexed(APP);
    let written = || read_json(&repo, ".mcp.json")["mcpServers"]["almanac"]["command"].clone();
    let off_path =
        || Output::of(command(&repo, false).args(["setup", "--yes", "--client", "claude"])).text();
    assert_contains(&off_path(), "do not commit");
    assert_eq!(written(), program("almanac").canonicalize().unwrap().to_str().unwrap());
    almanac(&repo, "setup --yes --client claude").text();
    assert_eq!(written(), "almanac");
    assert_contains(&off_path(), "Nothing was changed.");
}

#[test]
fn it_pulls_when_a_store_has_the_commit_and_builds_when_not() {
    let origin = Repo::new(APP);
    let store = origin.outside("store");
    std::fs::create_dir(&store).unwrap();
    origin.write("almanac.toml", format!("[store]\nurl = {store:?}\n")).commit("Name the store");
    assert_contains(&almanac(&origin, "setup --yes").error(0), "building the index instead");
    origin.indexer(&["publish", "--to", store.to_str().unwrap()]).text();
    assert_contains(&almanac(&origin.cloned(), "setup --yes").text(), "Pulled ");
}

#[test]
fn claude_s_hooks_capture_events_and_show_the_brief() {
    let repo = Repo::new(APP);
    almanac(&repo, "setup --yes --hooks --client claude").text();
    let hooks = read_json(&repo, ".claude/settings.json")["hooks"].take();
    let fire = |event: &str| {
        let input =
            json!({"hook_event_name": event, "session_id": "1", "prompt": "Rename the greeting"});
        let mut shell = repo.isolated("/bin/sh");
        shell
            .args(["-c", hooks[event][0]["hooks"][0]["command"].as_str().unwrap()])
            .current_dir(repo.home());
        shell
            .envs(command(&repo, true).get_envs().filter_map(|(name, value)| Some((name, value?))));
        Output::of(
            shell.env("CLAUDE_PROJECT_DIR", repo.root()).stdin(repo.input(&input.to_string())),
        )
        .text()
    };
    assert_eq!(fire("UserPromptSubmit"), "");
    assert_contains(&repo.text(&["recall", "greeting"]), "Rename the greeting");
    assert_eq!(fire("SessionStart"), repo.text(&["overview"]));
}

#[test]
fn the_block_names_only_tools_that_are_served_and_stays_while_a_client_reads_it() {
    let repo = Repo::new(APP);
    repo.write("CLAUDE.md", "@AGENTS.md\n");
    almanac(&repo, "setup --yes --instructions --client claude,codex").text();
    assert_eq!(repo.read("CLAUDE.md"), "@AGENTS.md\n");
    let block = repo.read("AGENTS.md");
    let served = column(&repo.serve(&[]).tools(), "name");
    for name in
        block.split('`').skip(1).step_by(2).filter(|name| !["almanac", "about"].contains(name))
    {
        assert!(served.iter().any(|tool| tool == name), "{name}");
    }
    almanac(&repo, "setup --yes --remove --client codex").text();
    assert_eq!(repo.read("AGENTS.md"), block);
    almanac(&repo, "setup --yes --remove --client claude").text();
    assert!(!repo.path("AGENTS.md").exists());
}

#[test]
fn wrong_usage_changes_nothing() {
    let repo = Repo::new(APP);
    assert_contains(&almanac(&repo, "setup --yes --client emacs").error(2), "opencode");
    assert_contains(
        &almanac(&repo, "setup --yes --client claude --tools nope").error(2),
        "no tool `nope`",
    );
    let at_home =
        Output::of(command(&repo, true).args(["setup", "--yes"]).current_dir(repo.home()));
    assert_contains(&at_home.error(1), "home folder");
    assert_eq!(repo.git(&["status", "--short", "--ignored"]), "");
}

#[test]
fn an_entry_that_withholds_the_memory_key_is_found_and_mended() {
    let repo = Repo::indexed(APP);
    let entry = "[mcp_servers.almanac]\ncommand = 'almanac'\nargs = ['serve']\nenv_vars = [{ name \
                 = 'MINE' }]\n";
    repo.write(".codex/config.toml", entry);
    let key = "ab".repeat(32);
    let run = |line: &str| {
        Output::of(command(&repo, true).env("ALMANAC_MEMORY_KEY", &key).args(line.split(' ')))
    };
    assert_contains(&run("setup --yes --client claude-desktop").text(), "memory.key_file");
    assert_contains(&almanac(&repo, "remember walnut").error(1), "meant to be encrypted");
    assert_contains(&run("doctor").stdout, "does not pass your memory key");
    run("doctor --fix").text();
    let mended = repo.read(".codex/config.toml");
    assert_contains(&mended, "{ name = 'MINE' }, \"ALMANAC_MEMORY_KEY\"");
    assert!(!mended.contains(&key));
}

#[test]
fn a_new_instructions_file_leads_on_to_the_one_that_it_would_hide() {
    for (own, client, new, lead) in [
        ("AGENTS.md", "claude", "CLAUDE.md", "\n@AGENTS.md\n"),
        ("CLAUDE.md", "opencode", "AGENTS.md", "Read CLAUDE.md"),
    ] {
        let repo = Repo::new(APP);
        repo.write(own, "Never push to main.\n");
        let setup = format!("setup --yes --instructions --client {client}");
        almanac(&repo, &setup).text();
        assert_contains(&repo.read(new), lead);
        assert_eq!(almanac(&repo, &setup).text(), "Nothing was changed.\n");
        almanac(&repo, "setup --yes --remove").text();
        assert!(!repo.path(new).exists() && repo.read(own) == "Never push to main.\n");
    }
}
