//! `almanac serve`: the tools over MCP. Only this folder knows the protocol.

mod calls;
mod connections;
mod guard;
mod handler;
mod http;
mod lines;
mod message;
mod metrics;
mod platform;
mod stdio;
#[cfg(test)]
mod survival;
mod watcher;

use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::session::workspace::Workspace;
use almanac_engine::session::{Options, Session};
use almanac_tools::REGISTRY;
use almanac_tools::registry::Selection;
use anyhow::{Result, ensure};
use clap::ArgAction;
use handler::Server;
pub(crate) use watcher::start as start_watcher;
#[cfg(feature = "ui")]
pub(crate) use {
    calls::Calls,
    connections::{Ends, listen, parse_address},
    guard::{Guard, admit},
};

use crate::command::{Command, Invocation, complain, flag, switch};

pub(crate) const COMMAND: Command = Command { name: "serve", define, run };

fn define(command: clap::Command) -> clap::Command {
    let tools = "Sets and tools to offer, such as core,graph or all; +NAME adds to the core set \
                 [default: core, and in a workspace its set too]";
    let http =
        "Serve HTTP at /mcp on PORT (loopback) or IP:PORT. Beyond loopback, set ALMANAC_HTTP_TOKEN";
    let host =
        "A name, besides localhost and IP addresses, under which clients reach the HTTP server";
    command
        .about("Serve the tools over MCP, on stdin and stdout or over HTTP")
        .arg(flag("tools", tools).value_name("LIST"))
        .arg(switch("watch", "Keep the index fresh by running `almanac-index watch`"))
        .arg(flag("http", http).value_name("ADDR").value_parser(connections::parse_address))
        .arg(
            flag("allow-host", host)
                .value_name("NAME")
                .action(ArgAction::Append)
                .value_delimiter(',')
                .requires("http"),
        )
        .arg(switch("read-only", "Offer no tool that writes, and write nothing"))
}

fn run(Invocation { options, arguments, .. }: Invocation) -> Result<ExitCode> {
    let address = arguments.get_one("http").copied();
    let watch = arguments.get_flag("watch");
    let read_only = arguments.get_flag("read-only");
    ensure!(
        !(watch && read_only),
        BadCall("--watch rewrites the index, so it cannot go with --read-only".into())
    );
    ensure!(
        !(watch && options.index.is_some()),
        BadCall("--watch keeps the root's own index; drop --index".into())
    );

    // Replicas behind a load balancer would each keep other memories, unless they are given a log
    // on purpose.
    let read_only = read_only || (address.is_some() && options.memory.is_none());
    // Whoever shares one repository over HTTP has not asked to share the others that its workspace
    // lists.
    let is_shared = address.is_some();
    let alone = options.alone || is_shared;
    let watcher = watch.then_some(watcher::start as _);
    let session = Session::new(Options { read_only, is_shared, alone, watcher, ..options })?;
    let workspace = match Workspace::of(&session) {
        Ok(workspace) => workspace.name().is_some().then_some(workspace),
        Err(error) if session.options().workspace.is_some() => return Err(error),
        Err(error) => {
            complain(&format!("serving this repository alone: {error:#}"));
            None
        }
    };
    let usual = if workspace.is_some() { "core,workspace" } else { "core" };
    let list = arguments.get_one::<String>("tools").map_or(usual, String::as_str);
    let selection = Selection::parse(&REGISTRY, list, read_only)?.enabled_in(&session);
    if list.contains("skill") && !selection.tools().iter().any(|tool| tool.is_opt_in()) {
        complain(
            "skills are not offered: they need `enabled = true` under [skills] in your own \
             settings, and a server that may write",
        );
    }
    watcher.map(|start| start(session.root())).transpose()?;
    let server = Server::new(session, selection, workspace);
    match address {
        Some(address) => http::serve(
            server,
            address,
            arguments.get_many("allow-host").into_iter().flatten().cloned(),
        ),
        None => stdio::serve(server),
    }?;
    Ok(ExitCode::SUCCESS)
}
