//! Runs one call, the same way for the command line and for MCP.

mod each;
mod worktree;

use std::sync::Arc;
use std::time::Instant;

use almanac_engine::session::workspace::{LateDamage, REPO, Scope};
use almanac_engine::session::{Context, Session};
use anyhow::Result;
use each::ask_each;
use serde_json::{Map, Value};

use crate::answer::{DEFAULT_BUDGET, Format, Reply, answer, largest_budget, respond};
use crate::catalog::REGISTRY;
use crate::registry::{Arguments, Effect, Tool, question};
use crate::workspace::spans_repos;

/// Checks the arguments and runs the tool.
pub fn call(
    session: &Arc<Session>,
    tool: &Tool,
    arguments: Map<String, Value>,
    format: Format,
) -> Result<Reply> {
    let started = Instant::now();
    let reply = run(session, tool, arguments, format);
    // Neither arguments nor errors, which may quote a secret.
    let bytes = reply.as_ref().ok().map(|reply| reply.text.len());
    tracing::info!(ok = reply.is_ok(), bytes, took = ?started.elapsed(), "{}", tool.name);
    reply
}

fn run(
    session: &Arc<Session>,
    tool: &Tool,
    arguments: Map<String, Value>,
    format: Format,
) -> Result<Reply> {
    let (tool, mut arguments) = REGISTRY.resolve(tool, arguments)?;
    let worktree = worktree::enter(session, &mut arguments)?;
    let session = worktree.as_ref().unwrap_or(session);
    let scope = Scope::of(session, arguments.remove(REPO).as_ref())?;
    let arguments = Arguments::check(tool, arguments)?;
    if tool.takes_repo() && tool.effect != Effect::Reads {
        scope.admit_writer(tool.name)?;
    }
    let budget = if arguments.is_sized() { largest_budget(format) } else { DEFAULT_BUDGET };
    let remedy = match tool.parameters.iter().any(|parameter| parameter.name == "limit") {
        true if !arguments.is_sized() => "pass a larger limit for the rest",
        _ if tool.parameters.iter().any(|parameter| parameter.name == "body") => {
            "look up one member, read the file from the last line shown, or use `almanac --json`"
        }
        _ => "narrow the question, or get the rest with `almanac --json`",
    };
    let attempt = || {
        respond(
            Context::within(scope.clone()).asking(question::of(tool, &arguments)),
            format,
            budget,
            remedy,
            |context| {
                let is_for_each = context.is_about_all() && !spans_repos(tool);
                if is_for_each {
                    answer(ask_each(context, tool, &arguments))
                } else {
                    (tool.run)(context, &arguments)
                }
            },
        )
    };
    attempt().or_else(|error| if error.is::<LateDamage>() { attempt() } else { Err(error) })
}
