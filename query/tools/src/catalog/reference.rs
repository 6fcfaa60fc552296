//! Generates `docs/tools.md` below its marker, and fails when that page is out of date.

use std::fmt::Write;

use super::REGISTRY;
use crate::registry::{Set, Tool};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test --release --workspace \
    --lib reference -->\n";

fn reference() -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    for set in Set::ALL {
        let mut tools = REGISTRY.tools().filter(|tool| tool.sets[0] == *set).peekable();
        if tools.peek().is_some() {
            writeln!(out, "\n## The {set} set")?;
        }
        tools.try_for_each(|tool| describe(tool, &mut out))?;
    }
    let usage =
        "`serve --tools aliases` lists them beside the core set, and `almanac call` takes them.";
    writeln!(
        out,
        "\n## Aliases\n\n{usage} `lookup_symbol` also accepts `name`.\n\n| Alias | Is |\n|---|---|"
    )?;
    for (listed, alias) in REGISTRY.aliases().iter().zip(super::aliases::ALIASES) {
        let parameters: Vec<_> = listed.parameters.iter().map(|parameter| parameter.name).collect();
        writeln!(out, "| `{}({})` | `{}` |", listed.name, parameters.join(", "), alias.meaning())?;
    }
    Ok(out)
}

fn describe(tool: &Tool, out: &mut String) -> std::fmt::Result {
    writeln!(out, "\n### {}\n\n`almanac {}`. {}", tool.name, tool.subcommand(), tool.description)?;
    for set in &tool.sets[1..] {
        writeln!(out, "Also in the {set} set.")?;
    }
    if !tool.parameters.is_empty() {
        writeln!(out, "\n| Parameter | Value | Default | Meaning |\n|---|---|---|---|")?;
    }
    for parameter in tool.parameters {
        let default = if parameter.is_required() {
            "required"
        } else {
            parameter.default.unwrap_or_default()
        };
        let meaning = parameter.description().replace('|', "\\|");
        writeln!(
            out,
            "| `{}` | {} | {default} | {meaning} |",
            parameter.name,
            parameter.expectation()
        )?;
    }
    writeln!(out, "\n{}", tool.returns.trim())
}

#[test]
fn the_reference_is_current() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARKER).expect("docs/tools.md has the marker");
    let current = format!("{introduction}{MARKER}{}", reference().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, current).unwrap();
    } else {
        assert!(page == current, "docs/tools.md is out of date; run this test with UPDATE_DOCS=1");
    }
}
