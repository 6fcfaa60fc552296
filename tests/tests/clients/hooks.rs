//! The hooks that setup writes, run as each client runs them.

use almanac_tests::{Output, Repo, assert_contains, parse};
use serde_json::{Value, json};

use crate::{APP, almanac, command, read_json};

/// Each client with its file, the place of the hook's command there, and that of the answer's text.
const CLIENTS: [(&str, &str, &str, &str); 5] = [
    ("claude", ".claude/settings.json", "/PostToolUse/1/hooks/0", CONTEXT),
    ("codex", ".codex/hooks.json", "/PostToolUse/0/hooks/0", CONTEXT),
    ("cursor", ".cursor/hooks.json", "/postToolUse/0", "/additional_context"),
    ("gemini", ".gemini/settings.json", "/AfterTool/0/hooks/0", CONTEXT),
    ("vscode", ".github/hooks/almanac.json", "/PostToolUse/0", CONTEXT),
];
const CONTEXT: &str = "/hookSpecificOutput/additionalContext";
const BROKEN: &str = "app.py::format_name was renamed to titled, with 1 use left\n  app.py:2";

fn event(tool: &str, input: Value) -> Value {
    json!({"tool_name": tool, "tool_input": input})
}

#[track_caller]
fn advice(repo: &Repo, event: &Value) -> String {
    let mut hook = repo.command("almanac");
    Output::of(hook.args(["hook", "opencode"]).stdin(repo.input(&event.to_string()))).text()
}

#[test]
fn each_client_hears_what_its_edit_broke() {
    let repo = Repo::new(APP);
    almanac(&repo, "setup --yes --hooks --client claude,codex,cursor,gemini,vscode").text();
    assert!(read_json(&repo, ".gemini/settings.json")["mcpServers"]["almanac"].is_object());
    repo.edit("app.py", "def format_name", "def titled");
    let path = repo.path("app.py");
    let events = [
        event(
            "Edit",
            json!({"file_path": path, "old_string": "def format_name", "new_string": "def titled"}),
        ),
        event("apply_patch", json!({"command": "*** Begin Patch\n*** Update File: app.py\n"})),
        event("Write", json!({"file_path": path})),
        event("write_file", json!({"file_path": "app.py"})),
        event("multi_replace_string_in_file", json!({"replacements": [{"filePath": path}]})),
    ];
    for ((client, file, hook, text), event) in CLIENTS.into_iter().zip(events) {
        let line = read_json(&repo, file)["hooks"].pointer(hook).unwrap()["command"].clone();
        let mut shell = repo.isolated("/bin/sh");
        shell.args(["-c", line.as_str().unwrap()]).stdin(repo.input(&event.to_string()));
        shell
            .envs(command(&repo, true).get_envs().filter_map(|(name, value)| Some((name, value?))));
        let answer = parse(&Output::of(&mut shell).text());
        assert_contains(answer.pointer(text).and_then(Value::as_str).expect(client), BROKEN);
    }
}

#[test]
fn only_the_edit_itself_is_judged_where_the_client_tells_it() {
    let repo = Repo::indexed(APP);
    repo.edit("app.py", "def format_name", "def titled").edit("app.py", "'you'", "'me'");
    let input = json!({"file_path": "app.py", "old_string": "'you'", "new_string": "'me'"});
    assert_eq!(advice(&repo, &event("Edit", input)), "");

    repo.write("new.py", "def run(): helper()\n");
    let mut deletion = event("Edit", json!({"file_path": "new.py"}));
    deletion["tool_response"] = json!({"originalFile": "def helper(): ...\ndef run(): helper()\n"});
    assert_contains(&advice(&repo, &deletion), "new.py::helper was removed, with 1 use left");
}

#[test]
fn a_grep_for_a_symbol_gets_its_definition_and_any_other_gets_nothing() {
    let repo = Repo::indexed(APP);
    for asked in [
        event("Grep", json!({"pattern": "format_name"})),
        event("grep_search", json!({"query": r"def format_name\("})),
        event("Bash", json!({"command": r"cd . && rg -n -t py '\bformat_name\b' ."})),
        event("Shell", json!({"command": "git grep -w -e format_name"})),
    ] {
        assert_contains(
            &advice(&repo, &asked),
            "app.py:4 defines `def format_name(name)`: 1 use in 1 file",
        );
    }
    for other in [
        event("Grep", json!({"pattern": "format.*name"})),
        event("Grep", json!({"pattern": "Greeting"})),
        event("Bash", json!({"command": "pytest | grep greet"})),
        event("Read", json!({"file_path": "app.py"})),
        event("Write", json!({"file_path": "/elsewhere/app.py"})),
        event("Write", json!({"file_path": "README.md"})),
        json!([]),
    ] {
        assert_eq!(advice(&repo, &other), "", "{other}");
    }
    let garbled =
        Output::of(repo.command("almanac").args(["hook", "claude"]).stdin(repo.input("{")));
    assert_eq!((garbled.code, garbled.stdout.as_str()), (Some(0), ""));
    for line in ["hook clod", "hook", "hook claude --unknown", "hook claude --repo nowhere"] {
        let output = almanac(&repo, line);
        assert!(output.code == Some(0) && !output.stderr.is_empty(), "{line}");
    }
}

#[test]
fn setup_offers_hooks_and_instructions() {
    let repo = Repo::new(APP);
    assert_contains(
        &almanac(&repo, "setup --yes --client gemini").text(),
        "setup --hooks --instructions",
    );
    let server_alone = repo.read(".gemini/settings.json");
    let mut setup = command(&repo, true);
    Output::of(setup.args(["setup", "--client", "gemini"]).stdin(repo.input("y\n"))).text();
    assert_contains(&repo.read(".gemini/settings.json"), "hook gemini");
    assert_contains(&repo.read("GEMINI.md"), "get_change_risk");

    almanac(&repo, "setup --yes --remove --hooks").text();
    assert_eq!(repo.read(".gemini/settings.json"), server_alone);
    almanac(&repo, "setup --yes --hooks --client gemini").text();
    almanac(&repo, "setup --yes --remove").text();
    assert!(!repo.path(".gemini/settings.json").exists());
}
