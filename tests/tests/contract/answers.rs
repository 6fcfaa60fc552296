//! Asks every tool and command for its JSON, until each field has shown what it holds.

use std::process::Stdio;

use almanac_tests::contract::Promises;
use almanac_tests::provider::{self, Provider};
use almanac_tests::{Output, Repo, column};
use serde_json::{Value, json};

use crate::shapes::Shapes;
use crate::shop::{shop, till};

/// Its word table gives a build vectors without a model.
const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/v1.alm");
const SETTINGS: &str = "[skills]\nenabled = true\n[memory]\ncapacity = { sensory = 1 }\n";
const SKILL: &str = r#"(module (memory (export "memory") 1) (func (export "alloc") (param i32) (result i32) i32.const 0)
    (func (export "run") (param i32 i32) (result i64) i64.const 0))"#;

/// The commands that print no JSON, or only that of a tool.
const WITHOUT_OWN_JSON: &[&str] = &[
    "almanac call",
    "almanac completions",
    "almanac hook",
    "almanac lsp",
    "almanac serve",
    "almanac ui",
    "almanac-index broken",
    "almanac-index publish",
    "almanac-index watch",
];
/// Fields that hold nothing here, but do in a sibling that answers with the same type.
const NEVER_FILLED: &[&str] = &[
    "almanac workspace add removed",
    "almanac workspace remove added",
    "generate_refactoring_code plan.callers",
    "get_context targets[].health.files",
    "get_context targets[].health.plans",
    "get_context targets[].health.stale_docs",
    "log_episode about",
    "log_episode evicted",
    "lookup_symbol references[].via",
    "record_decision evicted",
    "record_error evicted",
    "record_error near_duplicates",
    "record_user_preference about",
    "record_user_preference evicted",
    "record_user_preference near_duplicates",
    "supersede_learning evicted",
    "supersede_learning near_duplicates",
];

/// Calls that change nothing that a later one depends on: a tool, then its arguments.
const QUESTIONS: &str = r#"
    context_pack {"query": "how are the prices of a cart added up"}
    context_pack {"query": "prices of a cart", "max_tokens": 100}
    context_pack {"query": "cart_totl"}
    search {"query": "prices of a cart"}
    search {"query": "round badly", "mode": "text"}
    search {"query": "cart_totl", "mode": "symbol"}
    lookup_symbol {"name": "cart_total", "body": true}
    lookup_symbol {"symbol": "Cart"}
    lookup_symbol {"symbol": "Gift"}
    lookup_symbol {"symbol": "Cart.add_item"}
    lookup_symbol {"symbol": "show_total"}
    lookup_symbol {"symbol": "price"}
    impact {"symbol": "cart_total", "depth": 4, "limit": 2}
    impact {"symbol": "Cart", "depth": 4}
    find_references {"symbol": "cart_total", "all": true}
    find_references {"symbol": "price"}
    impact {"symbol": "Cart.add_item", "direction": "callees"}
    impact {"symbol": "refill", "direction": "callees"}
    impact {"symbol": "postage"}
    impact {"symbol": "Cart.price"}
    impact {"symbol": "price"}
    code_map {"depth": 2}
    code_map {"path": "logo.png"}
    code_map {"path": "shop/cart.py"}
    code_map {"path": "vendor/other.py"}
    code_map {"path": "shop/crat.py"}
    get_overview {}
    get_risk {"targets": ["shop/cart.py", "shop/checkout.py", "shop/stock.py", "shop/export.py"]}
    get_why {"targets": ["cart_total"]}
    get_why {"query": "why are prices in cents", "targets": ["shop/cart.py"]}
    find_similar {"symbol": "count_stock"}
    find_similar {"symbol": "price"}
    subgraph {"entity": "cart_total", "format": "dot"}
    subgraph {"entity": "price"}
    dependency_graph {"module": "shop/cart.py"}
    dependency_graph {"module": "shop/crat.py"}
    find_symbol_path {"from_symbol": "run", "to_symbol": "postage"}
    find_symbol_path {"from_symbol": "price", "to_symbol": "postage"}
    get_execution_flows {}
    get_execution_flows {"entry": "price"}
    get_service_endpoints {}
    get_service_endpoints {"path": "shop/crat.py"}
    get_context {"targets": ["shop/cart.py", "cart_total", "shop/stock.py"], "compact": false}
    get_context {"targets": ["shop/cart.py", "shop"]}
    explain_change {"target": "cart_total", "since": "1y"}
    explain_change {"target": "cart_total", "since": "1d"}
    get_health {}
    get_dead_code {"group_by": "owner"}
    get_architecture {}
    generate_insights {}
    recall {"limit": 50}
    recall {"query": "round down"}
    episodic_search {"query": "deployed the cart"}
    check_precedent {"instruction": "keep prices in floats"}
    get_error_patterns {}
    get_user_profile {}
    get_last_context {"limit": 9}
    get_session_history {"limit": 50}
    list_repos {}
    "#;

const WORKSPACE_QUESTIONS: &str = r#"
    link_repos {"src_repo": "till", "dst_repo": "shop"}
    link_repos {"src_repo": "shop", "dst_repo": "till", "remove": true}
    list_repos {}
    org_dependencies {}
    get_blast_radius {"targets": ["shop/cart.py"], "direction": "both"}
    get_blast_radius {"targets": ["price"]}
    find_symbol_path {"from_symbol": "till:print_receipt", "to_symbol": "postage"}
    find_symbol_path {"from_symbol": "till:print_receipt", "to_symbol": "audit"}
    search {"query": "prices of a cart", "repo": "all"}
    search {"query": "cart_totl", "mode": "symbol", "repo": "all"}
    context_pack {"query": "prices of a cart", "repo": "all"}
    recall {"query": "round down", "repo": "all"}
    "#;

struct Tour {
    repo: Repo,
    shapes: Shapes,
}

impl Tour {
    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let answer = self.repo.call(tool, arguments);
        self.shapes.add(tool, &answer);
        answer
    }

    fn call_each(&mut self, calls: &str) {
        for (tool, arguments) in calls.lines().filter_map(|line| line.trim().split_once(' ')) {
            self.call(tool, serde_json::from_str(arguments).unwrap());
        }
    }

    /// The exit status is not looked at, since some fields are filled only on a failure.
    #[track_caller]
    fn run_with_input(&mut self, command: &str, arguments: &[&str], input: Stdio) -> Value {
        let mut words = command.split(' ');
        let mut program = self.repo.command(words.next().unwrap());
        let output = Output::of(program.args(words).args(arguments).arg("--json").stdin(input));
        let answers: Vec<Value> =
            output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        answers.iter().for_each(|answer| self.shapes.add(command, answer));
        answers
            .into_iter()
            .next()
            .unwrap_or_else(|| panic!("`{command}` printed nothing: {}", output.stderr))
    }

    #[track_caller]
    fn run(&mut self, command: &str, arguments: &[&str]) -> Value {
        self.run_with_input(command, arguments, Stdio::null())
    }

    fn outside(&self, name: &str) -> String {
        self.repo.outside(name).display().to_string()
    }

    fn build(&mut self) {
        let shard = self.outside("shard.alm");
        self.run(
            "almanac-index build",
            &["--shard", "1/2", "--model", "none", "--history", "9", "--out", &shard],
        );
        self.repo.user_settings("[index]\nunknown = 1\n");
        self.run("almanac-index build", &["--base", GOLDEN]);
        self.repo.user_settings(SETTINGS);
    }

    fn store_memories(&mut self) {
        let about = ["cart_total", "shop/cart.py"];
        let note = json!({"content": "Prices in cents round down", "about": about, "source": "review", "importance": 1});
        let first = self.call("remember", note.clone())["id"].take();
        self.call("remember", note);
        let other = self.call(
            "remember",
            json!({"content": "The bank closes at noon", "associations": [first]}),
        );
        self.call("associate", json!({"from": first, "to": other["id"]}));
        let doubtful =
            self.call("remember", json!({"content": "Tea is heavy", "about": ["Cart.price"]}));
        self.call("forget", json!({"memory_id": doubtful["id"]}));
        for content in ["Saw a typo", "Saw another typo"] {
            self.call("remember", json!({"content": content, "tier": "sensory", "importance": 0}));
        }
        for _ in 0..3 {
            self.call(
                "log_episode",
                json!({"event": "built, then deployed the cart", "metadata": {"session": "a"}}),
            );
            let error = json!({"error_type": "KeyError", "message": "no price", "file_path": "shop/cart.py",
                "query_context": "paying", "hint": "Load the rows first"});
            self.call("record_error", error);
            let decision = json!({"summary": "Keep prices in cents", "rationale": "Floats", "affected_files": about});
            self.call("record_decision", decision);
        }
        self.call(
            "record_user_preference",
            json!({"preference_key": "tests", "preference_value": "a", "context": "b"}),
        );
        let old = self.call("remember", json!({"content": "The port is 80", "about": about}))["id"]
            .take();
        self.call("supersede_learning", json!({"old_id": old, "new_text": "The port is 8080"}));
        self.call("recall", json!({"query": old}));
        for id in [
            "shop/cart.py::_forgotten",
            "group:shop/cart.py::_forgotten",
            "doc:README.md::Cart.drop_item()",
        ] {
            self.call(
                "set_finding_status",
                json!({"id": id, "status": "acknowledged", "note": "Later"}),
            );
        }
        self.repo.write(".almanac/skill.wasm", wat::parse_str(SKILL).unwrap());
        self.call("register_skill", json!({"name": "nothing", "module": ".almanac/skill.wasm"}));
        self.call("run_skill", json!({"name": "nothing"}));
    }

    fn ask(&mut self) {
        let answers = ["See [shop/cart.py:20-22].", "See [shop/cart.py:20-22].", "[2, 1]"];
        let providers = [
            Provider::playing([provider::status(400, "", "{}")]),
            Provider::playing(answers.map(|answer| provider::openai(&[answer], "stop"))),
        ];
        self.repo.user_settings(&format!(
            "{SETTINGS}{}{}",
            providers[0].entry("openai"),
            providers[1].entry("openai")
        ));
        self.run("almanac ask", &["why does cart_total add postage", "--tier", "standard"]);
        self.run("almanac ask", &["who calls postage"]);
        self.call("ask", json!({"question": "why does cart_total add postage"}));
        self.call("recall", json!({"query": "keep prices in cents", "rerank": true}));
        self.run("almanac sessions", &[]);
        self.repo.user_settings(SETTINGS);
    }

    fn derive(&mut self) {
        let plan = json!({"plan_id": "group:shop/cart.py::_forgotten"});
        self.call("generate_refactoring_code", plan.clone());
        self.call("dream", json!({}));
        self.call("dream", json!({"undo": true}));
        let patch = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@\n\
            -def _forgotten(a, b, c, d, e, f, g): ...\n+def _forgotten(options): ...";
        let answers = [patch, "cart_total has users [1]"];
        let provider = Provider::playing(answers.map(|answer| provider::openai(&[answer], "stop")));
        self.repo.user_settings(&format!("{SETTINGS}{}", provider.entry("openai")));
        self.call("generate_refactoring_code", plan);
        self.call("imagine", json!({"scenario": "what if cart_total goes"}));
        self.repo.user_settings(SETTINGS);
        let wiki = self.outside("wiki");
        let module = "def f(): ...\n".repeat(60);
        let earlier = Repo::indexed(&format!("--- one/a.py\n{module}--- two/b.py\n{module}"));
        earlier.text(&["wiki", "--out", &wiki]);
        self.run("almanac wiki", &["--out", &wiki]);
    }

    fn tidy_memories(&mut self) {
        let event = self.outside("event.json");
        self.repo.write(&event, json!({"event": "Stop", "prompt": "Mend the cart"}).to_string());
        self.run_with_input(
            "almanac memory capture",
            &[],
            std::fs::File::open(event).unwrap().into(),
        );
        self.run("almanac memory prune", &["--dry-run", "--below", "1", "--tier", "procedural"]);
        self.run("almanac memory export", &["--team"]);
        self.run("almanac memory import", &["notes/team.log"]);
        self.call("log_episode", json!({"event": "The cart was deployed without its prices"}));
        let merged = self.call("reflect", json!({"intensity": "full"}))["consolidated"][0].take();
        self.call("recall", json!({"query": merged["id"]}));
        self.run("almanac memory export", &[]);
        self.call("forget", json!({"memory_id": merged["id"], "hard_delete": true}));
        self.run("almanac memory export", &[]);
        self.run("almanac memory compact", &[]);
    }

    fn inspect(&mut self) {
        ["calls", "references", "symbols", "files"]
            .iter()
            .for_each(|it| drop(self.run(&format!("almanac export {it}"), &[])));
        self.run("almanac verify", &[]);
        self.run("almanac bench", &["3"]);
        self.repo.indexer(&["publish", "--to", &self.outside("store")]).text();
    }

    fn edit_the_checkout(&mut self) {
        let cart = std::fs::read_to_string(self.repo.path("shop/cart.py")).unwrap();
        let never_run: String =
            (1..=cart.lines().count()).map(|line| format!("DA:{line},0\n")).collect();
        let report = self.outside("lcov.info");
        std::fs::write(&report, format!("SF:shop/cart.py\n{never_run}end_of_record\n")).unwrap();
        self.run("almanac-index build", &["--coverage", &report]);
        self.repo
            .write("shop/cart.py", cart.replace("sum(prices)", "max(prices)"))
            .write("NEWS.txt", "New\n");
        self.call("get_change_risk", json!({"exclude_patterns": ["*.txt"]}));
        self.repo.edit("shop/cart.py", "def postage", "def shipping");
        self.repo.edit("shop/cart.py", "from shop.rows import load", "");
        self.call("get_change_risk", json!({"baseline": 0}));
        self.repo.write("shop/cart.py", cart.replace("sum(prices)", "max(prices)"));
        self.call("get_affected_tests", json!({}));
        self.call("lookup_symbol", json!({"symbol": "cart_total"}));
        self.run("almanac status", &[]);
        self.run("almanac doctor", &[]);
        self.run("almanac doctor", &["--fix"]);
        self.run("almanac pull", &["--from", &self.outside("store")]);
        self.repo.write(".cursor/mcp.json", "{");
        self.run("almanac setup", &["--yes", "--client", "claude,cursor,cline"]);
    }

    fn join_a_workspace(&mut self) {
        let till = till();
        self.run("almanac workspace add", &[".", "--alias", "shop"]);
        self.run("almanac workspace add", &[till.root().to_str().unwrap(), "--alias", "till"]);
        std::fs::copy(GOLDEN, self.outside("lost.alm")).unwrap();
        self.run("almanac workspace add", &[&self.outside("lost.alm")]);
        self.repo.remove(&self.outside("lost.alm"));
        self.call_each(WORKSPACE_QUESTIONS);
        self.shapes.add(
            "(any other tool with repo=all)",
            &self.repo.call("get_last_context", json!({"repo": "all"})),
        );
        self.run("almanac workspace list", &[]);
        self.run("almanac pull", &["--from", &self.outside("store")]);
        self.run("almanac workspace remove", &["lost"]);
    }

    /// The tools and commands that have given no answer. An alias has its tool's.
    fn left_out(&self) -> Vec<String> {
        let mut tools = self.repo.serve(&["--tools", "all"]).tools();
        tools
            .as_array_mut()
            .unwrap()
            .retain(|tool| !tool["description"].to_string().contains("The same as"));
        let mut subjects = column(&tools, "name");
        for program in ["almanac", "almanac-index"].map(Promises::recorded) {
            let is_tool = |command: &str| {
                program.lines().any(|line| line.starts_with(&format!("{command} runs: ")))
            };
            let commands = program.lines().filter_map(|line| line.strip_suffix(": command"));
            subjects.extend(
                commands.filter(|it| !is_tool(it) && *it != "almanac export").map(str::to_owned),
            );
            let tables =
                program.lines().filter_map(|line| line.strip_prefix("almanac export <1> accepts "));
            subjects.extend(tables.map(|table| format!("almanac export {table}")));
        }
        subjects.retain(|subject| {
            !self.shapes.has(subject) && !WITHOUT_OWN_JSON.contains(&subject.as_str())
        });
        subjects
    }
}

#[test]
fn the_json_keeps_its_contract() {
    let mut tour = Tour { repo: shop(), shapes: Shapes::default() };
    tour.build();
    tour.inspect();
    tour.store_memories();
    tour.ask();
    tour.call_each(QUESTIONS);
    tour.derive();
    tour.tidy_memories();
    tour.edit_the_checkout();
    tour.join_a_workspace();

    tour.shapes.promises().check("json");
    assert_eq!(
        tour.left_out(),
        [""; 0],
        "the JSON of these is not in the snapshot; add a call of each to this file"
    );
    assert_eq!(
        tour.shapes.unfilled(),
        NEVER_FILLED,
        "these fields held nothing; add to the fixture or the calls"
    );
}
