//! What the running programs promise, against the snapshots in `tests/contract/`. The command lines
//! and the settings are compared by unit tests beside their definitions.

mod answers;
mod shapes;
mod shop;

use std::collections::BTreeSet;
use std::path::Path;

use almanac_tests::contract::Promises;
use almanac_tests::{HttpServer, Output, Repo, column};
use serde_json::Value;

const SETS: &[&str] = &["core", "graph", "review", "memory", "workspace", "skills", "aliases"];

/// In a workspace and with skills, a server lists all that it can.
fn with_every_tool() -> Repo {
    let repo = Repo::indexed("--- app.py\ndef main(): ...\n");
    repo.user_settings("[skills]\nenabled = true\n");
    repo.text(&["workspace", "add", "."]);
    repo
}

/// The string literals in the programs' source that follow a marker, without their quotes.
fn literals_after(marker: &str) -> BTreeSet<String> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut pending = Vec::from(["artifact-format", "indexer", "query"].map(|it| project.join(it)));
    let mut literals = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if let Ok(entries) = path.read_dir() {
            pending.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = std::fs::read_to_string(path).unwrap();
            literals.extend(
                source
                    .split(marker)
                    .skip(1)
                    .filter_map(|rest| Some(rest.split_once('"')?.0.to_owned())),
            );
        }
    }
    literals
}

fn add_tool(promises: &mut Promises, tool: &Value) {
    let name = tool["name"].as_str().unwrap();
    let schema = &tool["inputSchema"];
    let texts =
        |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap_or_default();
    promises.add_requirements(name, texts(&schema["required"]));
    let hints =
        tool["annotations"].as_object().unwrap().iter().filter(|(_, holds)| **holds == true);
    promises.add(format!("{name} hints: {:?}", Vec::from_iter(hints.map(|(hint, _)| hint))));
    if let Some((_, meaning)) = tool["description"].as_str().unwrap().split_once("The same as ") {
        promises.add(format!("{name} means: {}", meaning.trim_end_matches('.')));
    }
    for (parameter, property) in schema["properties"].as_object().unwrap() {
        let mut property = property.as_object().unwrap().clone();
        property.remove("description");
        for choice in texts(&property.remove("enum").unwrap_or_default()) {
            promises.add(format!("{name} {parameter} accepts {choice}"));
        }
        promises.add(format!("{name} {parameter}: {}", Value::from(property)));
    }
}

#[test]
fn the_tools_keep_their_contract() {
    let repo = with_every_tool();
    let mut promises = Promises::default();
    repo.serve(&["--tools", "all"])
        .tools()
        .as_array()
        .unwrap()
        .iter()
        .for_each(|tool| add_tool(&mut promises, tool));
    for set in SETS {
        let tools = column(&repo.serve(&["--tools", set]).tools(), "name");
        tools.iter().for_each(|tool| promises.add(format!("{tool} is listed by --tools {set}")));
    }
    let templates = repo.serve(&[]).result("resources/templates/list", serde_json::json!({}));
    column(&templates["resourceTemplates"], "uriTemplate")
        .iter()
        .for_each(|it| promises.add(format!("resource {it}")));
    promises.check("tools");
}

#[test]
fn the_variables_keep_their_contract() {
    let mut promises = Promises::default();
    let is_name = |rest: &String| {
        rest.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
    };
    literals_after("\"ALMANAC_")
        .into_iter()
        .filter(is_name)
        .for_each(|rest| promises.add(format!("ALMANAC_{rest}")));
    promises.check("variables");
}

#[test]
fn the_routes_and_metrics_keep_their_contract() {
    let repo = with_every_tool();
    let mut promises = Promises::default();
    Output::of(repo.command("almanac").args(["remember", "Prices are in cents"])).text();
    let routes =
        [".route(\"", ".route_service(\"", "route: \""].into_iter().flat_map(literals_after);
    let routes: BTreeSet<_> = routes.filter(|route| route.starts_with('/')).collect();
    let [server, dashboard] =
        ["serve", "ui"].map(|command| HttpServer::spawn(repo.command("almanac").arg(command)));
    for (command, server) in [("serve", &server), ("ui", &dashboard)] {
        for route in &routes {
            let response = server
                .get(&format!("{route}{}", if route == "/code" { "?id=main" } else { "" }), &[]);
            let content_type =
                response.head.lines().find_map(|line| line.strip_prefix("content-type: "));
            if let Some(content_type) = content_type.filter(|_| response.status == 200) {
                promises.add(format!("{command} GET {route}: {content_type}"));
            }
        }
    }

    let response = server.post("tools/call", serde_json::json!({"name": "recall"}), &[]);
    promises.add(format!("serve POST /mcp: {}", response.status));
    server.get("/metrics", &["Host: other.example.com"]);
    for line in server.get("/metrics", &[]).body.lines() {
        if let Some((name, kind)) =
            line.strip_prefix("# TYPE ").and_then(|rest| rest.split_once(' '))
        {
            promises.add(format!("metric {name}: {kind}"));
        } else if let Some((name, labels)) = line.split_once('{') {
            let labels = labels.split(',').filter_map(|label| label.split_once('='));
            labels.for_each(|(label, _)| {
                promises.add(format!("metric {name} has the label {label}"))
            });
        }
    }
    promises.check("http");
}
