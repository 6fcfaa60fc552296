//! Tools as subcommands, and `call`. Both only gather arguments; the registry checks them.

use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::session::Session;
use almanac_engine::session::workspace::REPO;
use almanac_tools::REGISTRY;
use almanac_tools::registry::{Kind, Parameter, Tool};
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches};
use serde_json::{Map, Value};

use crate::command::{Command, Invocation, print};

/// The id of the positional form of a tool's first parameter, which is a flag too.
const WORDS: &str = "(words)";

pub(crate) const CALL: Command = Command {
    name: "call",
    define: |command| {
        command
            .about("Call any MCP tool by its name, with JSON arguments")
            .arg(Arg::new("tool").value_name("TOOL").required(true).help("Such as lookup_symbol"))
            .arg(
                Arg::new("arguments")
                    .value_name("JSON")
                    .default_value("{}")
                    .help(r#"Such as '{"symbol": "main"}'"#),
            )
    },
    run: |invocation| {
        let text = |name| invocation.arguments.get_one::<String>(name).map_or("", String::as_str);
        let tool = REGISTRY.named(text("tool"))?;
        let arguments = serde_json::from_str(text("arguments")).map_err(|error| {
            BadCall(format!(
                r#"the arguments must be one JSON object, such as '{{"name": "value"}}' ({error})"#
            ))
        })?;
        call(tool, arguments, invocation)
    },
};

pub(crate) fn run(tool: &Tool, invocation: Invocation) -> Result<ExitCode> {
    call(tool, gather(tool, invocation.arguments), invocation)
}

fn call(
    tool: &Tool,
    mut arguments: Map<String, Value>,
    invocation: Invocation,
) -> Result<ExitCode> {
    arguments.extend(
        invocation
            .arguments
            .get_one::<String>(REPO)
            .map(|alias| (REPO.into(), alias.as_str().into())),
    );
    print(&almanac_tools::call(
        &Session::new(invocation.options)?,
        tool,
        arguments,
        invocation.format,
    )?)
}

/// The end of `--help`, which names the tools that have no line of their own there.
pub(crate) fn unlisted() -> String {
    let tools = REGISTRY.tools().filter(|tool| tool.command.is_none() && !tool.is_opt_in());
    let names: Vec<_> = tools.map(Tool::subcommand).collect();
    let rows: Vec<_> = names.chunks(4).map(|row| format!("\n  {}", row.join(", "))).collect();
    if rows.is_empty() {
        String::new()
    } else {
        format!("Further commands, each with its own --help:{}", rows.concat())
    }
}

pub(crate) fn subcommand(tool: &Tool) -> clap::Command {
    let mut command =
        clap::Command::new(tool.subcommand()).about(tool.summary()).long_about(tool.description);
    command = command.after_long_help(format!("With --json:\n{}", tool.returns.trim()));
    command = command.hide(tool.command.is_none()).args(tool.parameters.iter().map(flag));
    if tool.subcommand() != tool.name {
        command = command.alias(tool.name);
    }
    let Some(first) = positional(tool) else { return command };
    let words = Arg::new(WORDS)
        .value_name(first.name.to_uppercase())
        .num_args(1..)
        .conflicts_with(first.name);
    command.mut_arg(first.name, |flag| flag.hide(true)).arg(words.help(help(first)))
}

fn positional(tool: &Tool) -> Option<&'static Parameter> {
    tool.parameters.first().filter(|first| first.kind != Kind::Switch)
}

fn flag(parameter: &Parameter) -> Arg {
    let flag =
        Arg::new(parameter.name).long(parameter.name.replace('_', "-")).help(help(parameter));
    match parameter.kind {
        // `--body NAME` must leave NAME to the positional, while `--compact false` is the only use
        // of that flag.
        Kind::Switch => {
            let flag = flag.value_name("BOOL").num_args(0..=1).default_missing_value("true");
            flag.require_equals(parameter.default != Some("true"))
        }
        Kind::List => flag.value_name("LIST").action(ArgAction::Append).value_delimiter(','),
        Kind::Count | Kind::Number => flag.value_name("N").allow_negative_numbers(true),
        Kind::Object => flag.value_name("JSON"),
        Kind::Text | Kind::Choice(_) => flag.value_name(parameter.name.to_uppercase()),
    }
}

fn help(parameter: &Parameter) -> String {
    let choices =
        matches!(parameter.kind, Kind::Choice(_)).then(|| format!("[{}]", parameter.expectation()));
    let default = parameter
        .default
        .filter(|&default| default != "false")
        .map(|it| format!("[default: {it}]"));
    let parts: Vec<_> =
        [parameter.description().to_owned()].into_iter().chain(choices).chain(default).collect();
    parts.join(" ").trim().to_owned()
}

pub(crate) fn gather(tool: &Tool, matches: &ArgMatches) -> Map<String, Value> {
    let flags = tool.parameters.iter().map(|parameter| (parameter, parameter.name));
    let given =
        flags.chain(positional(tool).map(|first| (first, WORDS))).filter_map(|(parameter, id)| {
            let words: Vec<_> = matches.get_many::<String>(id)?.map(String::as_str).collect();
            let value = match parameter.kind {
                Kind::List if words.len() > 1 => words.into(),
                _ => words.join(" ").into(),
            };
            Some((parameter.name.to_owned(), value))
        });
    given.collect()
}
