//! The runners of JavaScript and TypeScript.

use almanac_engine::walk::imports;
use almanac_format::graph::SymbolId;
use almanac_format::paths::{ancestors, folder_of, join};
use anyhow::Result;
use serde_json::Value;

use super::{Filter, Launch, Project, Run, from_folder};

struct Runner {
    /// Its package, which is also its word in a script.
    package: &'static str,
    /// What a test imports that only this runner has.
    module: &'static str,
    /// How the names of its settings begin.
    settings: &'static [&'static str],
    /// `--no-install`, so that a missing runner is never fetched.
    words: &'static str,
    filter: &'static str,
    /// Whether a project's script often holds options without which its tests fail.
    borrows_options: bool,
}

const RUNNERS: &[Runner] = &[
    Runner {
        package: "vitest",
        module: "vitest",
        settings: &["vitest.config.", "vitest.workspace."],
        words: "npx --no-install vitest run",
        filter: "--testNamePattern",
        borrows_options: false,
    },
    Runner {
        package: "react-scripts",
        module: "",
        settings: &[],
        words: "npx --no-install react-scripts test --watchAll=false --runTestsByPath",
        filter: "--testNamePattern",
        borrows_options: false,
    },
    Runner {
        package: "jest",
        module: "@jest/globals",
        settings: &["jest.config."],
        words: "npx --no-install jest --runTestsByPath",
        filter: "--testNamePattern",
        borrows_options: true,
    },
    Runner {
        package: "mocha",
        module: "mocha",
        settings: &[".mocharc"],
        words: "npx --no-install mocha",
        filter: "--grep",
        borrows_options: true,
    },
    Runner {
        package: "--test",
        module: "node:test",
        settings: &[],
        words: "node --test",
        filter: "--test-name-pattern",
        borrows_options: true,
    },
    Runner {
        package: "",
        module: "@playwright/test",
        settings: &[],
        words: "npx --no-install playwright test",
        filter: "--grep",
        borrows_options: false,
    },
    Runner {
        package: "",
        module: "bun:test",
        settings: &[],
        words: "bun test",
        filter: "--test-name-pattern",
        borrows_options: false,
    },
];
/// The options of a script that say how tests are loaded, and whether each takes a value.
const OPTIONS: &[(&str, bool)] = &[
    ("--require", true),
    ("-r", true),
    ("--import", true),
    ("--loader", true),
    ("--config", true),
    ("--ui", true),
    ("--timeout", true),
    ("--exit", false),
    ("--experimental-strip-types", false),
];
/// The variables of a script that say how tests are loaded or what they expect.
const VARIABLES: &[&str] = &["NODE_OPTIONS=", "NODE_ENV=", "TZ="];

pub(super) fn run(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let graph = &project.evidence.graph;
    let edges = graph.file(path).map(|file| imports::edges(graph, file)).unwrap_or_default();
    let imported = RUNNERS.iter().find(|it| {
        !it.module.is_empty() && edges.iter().any(|&edge| graph.edges.name.get(edge) == it.module)
    });
    let candidates = imported.map_or(RUNNERS, std::slice::from_ref);
    let nearest = project.home(path, &["package.json"]).unwrap_or_default();
    let found =
        find(project, path, candidates)?.or(imported.map(|runner| (runner, nearest, Vec::new())));
    Ok(found.map(|(runner, folder, script)| {
        let mut launch = Launch::new(folder, runner.words, Filter::Expression(runner.filter));
        let step = runner_step(&script);
        launch.words.extend(options(step).into_iter().filter(|_| runner.borrows_options));
        let variables = variables(step);
        if !variables.is_empty() {
            launch.words = [vec!["env".to_owned()], variables, launch.words].concat();
        }
        let pattern = case.and_then(|case| pattern(graph.symbols.name.get(case)));
        Run { launch, target: vec![from_folder(folder, path)], pattern }
    }))
}

/// The runner, its folder and its script. A package that only depends on a runner may leave the
/// running to a folder further up, so dependencies count last.
fn find<'p>(
    project: &Project,
    path: &'p str,
    candidates: &'static [Runner],
) -> Result<Option<(&'static Runner, &'p str, Vec<String>)>> {
    let graph = &project.evidence.graph;
    let mut by_dependency = None;
    for folder in ancestors(folder_of(path)) {
        let text = project.text(folder, "package.json")?;
        let json: Value =
            jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default();
        let scripts = json["scripts"].as_object().into_iter().flatten();
        let mut scripts: Vec<_> = scripts.filter(|(name, _)| name.starts_with("test")).collect();
        scripts.sort_by_key(|(name, _)| name.len());
        for words in scripts.iter().filter_map(|(_, script)| shlex::split(script.as_str()?)) {
            if let Some(runner) =
                candidates.iter().find(|it| words.iter().any(|word| word == it.package))
            {
                return Ok(Some((runner, folder, words)));
            }
        }
        let has = |start: &&str| {
            join(folder, start).is_some_and(|it| !graph.files_with_prefix(&it).is_empty())
        };
        let is_set_up = |it: &&Runner| it.settings.iter().any(has) || json[it.package].is_object();
        if let Some(runner) = candidates.iter().find(is_set_up) {
            return Ok(Some((runner, folder, Vec::new())));
        }
        let is_needed = |it: &&Runner| {
            ["devDependencies", "dependencies"]
                .iter()
                .any(|list| json[list][it.package].is_string())
        };
        by_dependency =
            by_dependency.or(candidates.iter().find(is_needed).map(|it| (it, folder, Vec::new())));
    }
    Ok(by_dependency)
}

fn runner_step(script: &[String]) -> &[String] {
    let step = script
        .split(|word| word == "&&")
        .find(|step| RUNNERS.iter().any(|it| step.iter().any(|word| word == it.package)));
    step.unwrap_or_default()
}

/// A value that the shell would have to expand is left out.
fn variables(step: &[String]) -> Vec<String> {
    let is_kept =
        |word: &&String| VARIABLES.iter().any(|&it| word.starts_with(it)) && !word.contains('$');
    step.iter().filter(is_kept).cloned().collect()
}

fn options(step: &[String]) -> Vec<String> {
    let mut words = step.iter();
    let mut kept = Vec::new();
    // `tsx --test` is Node's runner with a loader.
    if step.first().is_some_and(|word| word == "tsx") && step.iter().any(|word| word == "--test") {
        kept.extend(["--import".to_owned(), "tsx".to_owned()]);
    }
    while let Some(word) = words.next() {
        let name = word.split('=').next().unwrap_or_default();
        if let Some(&(_, has_value)) = OPTIONS.iter().find(|(option, _)| *option == name) {
            kept.push(word.clone());
            kept.extend(words.by_ref().take(usize::from(has_value && name == word)).cloned());
        }
    }
    kept
}

/// `None` for a title that is only known when the test runs, or that has escapes.
fn pattern(title: &str) -> Option<String> {
    (!title.contains(['$', '%', '\\']) && !title.starts_with('/')).then(|| {
        let escaped = |letter: char| {
            r".*+?^()[]{}|".contains(letter).then_some('\\').into_iter().chain([letter])
        };
        title.chars().flat_map(escaped).collect()
    })
}
