//! `almanac setup`: from a checkout to a working agent. It plans every change, shows the plan, and
//! only then writes.

mod change;
mod clients;
mod document;
mod hook_files;
mod hooks;
mod index;
mod instructions;
mod json;
mod launch;
mod plan;
mod receipt;
mod runner;
mod server;
mod toml;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use almanac_engine::session::{Context, Session};
use almanac_host::terminal::without_escapes;
use almanac_memory as memory;
use almanac_tools::REGISTRY;
use almanac_tools::answer::{Format, answer, reply};
use almanac_tools::registry::Selection;
use anyhow::{Result, ensure};
pub(crate) use change::Part;
use clap::{ArgAction, ArgMatches};
pub(crate) use clients::{CLIENTS, Client};
use clients::{Environment, Home};
pub(crate) use document::Document;
pub(crate) use index::Indexing;
pub(crate) use launch::{Launch, can_run};
use plan::{Plan, Snippet};
pub(crate) use server::{Entry, KEY_VARIABLES};

use crate::command::{self, Command, Invocation, flag, switch};

pub(crate) const COMMAND: Command = Command { name: "setup", define, run };

const OFFER: &str = "Agents seldom call a tool unprompted. Add these hooks and instructions too?";
const REMINDER: &str = "agents seldom call a tool unprompted: `almanac setup --hooks --instructions` \
    tells them when to, and what their edits broke";

/// What setup adds besides the server.
#[derive(Clone, Copy)]
struct Extras {
    hooks: bool,
    instructions: bool,
}

impl Extras {
    const ALL: Self = Self { hooks: true, instructions: true };

    fn parts(self, clients: &[&Client], root: &Path) -> Vec<Part> {
        let blocks = clients.iter().filter(|_| self.instructions);
        let hooks = clients.iter().filter(|_| self.hooks).filter_map(|client| Part::hooks(client));
        blocks.map(|client| Part::instructions(client, root)).chain(hooks).collect()
    }
}

fn define(command: clap::Command) -> clap::Command {
    let client = flag("client", "A client to set up; may be repeated [default: those found]")
        .value_name("NAME");
    let names: Vec<_> = CLIENTS.iter().map(|client| client.name).collect();
    command
        .about("Pull or build the index, and add the server to your coding agents")
        .arg(client.action(ArgAction::Append).value_delimiter(',').value_parser(names))
        .arg(switch(
            "instructions",
            "Also add a short block on when to call which tool to AGENTS.md or CLAUDE.md",
        ))
        .arg(switch(
            "hooks",
            "Also add hooks, which tell an agent what its edit broke and what it greps for",
        ))
        .arg(
            flag("tools", "The sets and tools to serve [default: core]")
                .value_name("LIST")
                .conflicts_with("remove"),
        )
        .arg(
            switch("no-watch", "Do not have the server keep the index fresh")
                .conflicts_with("remove"),
        )
        .arg(switch(
            "remove",
            "Undo all of it, or with --instructions or --hooks only that; the index and memories \
             stay",
        ))
        .arg(switch("yes", "Do not ask").short('y'))
}

fn run(Invocation { options, format, arguments }: Invocation) -> Result<ExitCode> {
    let session = Session::new(options)?;
    let mut warnings = Vec::new();
    let removes = arguments.get_flag("remove");
    let yes = arguments.get_flag("yes");
    let asked = Extras {
        hooks: arguments.get_flag("hooks"),
        instructions: arguments.get_flag("instructions"),
    };
    let mut plan = match removes {
        true => plan_removal(&session, arguments),
        false => plan_setup(&session, arguments, asked, &mut warnings)?,
    };
    if !agreed(&plan.preview(&session), "Go ahead?", yes, format)? {
        plan.report.errors().iter().for_each(|error| command::complain(error));
        anyhow::bail!("nothing was changed; answer y, or pass --yes");
    }
    if !removes && !asked.hooks && !asked.instructions {
        let offer = plan_extras(&session, arguments)?.preview(&session);
        if offer.is_empty() {
            // They are there already, or no client has them.
        } else if !yes && agreed(&offer, OFFER, false, format)? {
            plan = plan_setup(&session, arguments, Extras::ALL, &mut Vec::new())?;
        } else {
            plan.report.next_steps.push(REMINDER.to_owned());
        }
    }
    let report = plan.carry_out(&session);
    report.errors().iter().for_each(|error| command::complain(error));
    command::print(&reply(&session, format, |context| {
        warnings.into_iter().for_each(|warning| context.warn(warning));
        if !removes {
            // Whatever is wrong with the settings or the log is for `doctor` to say.
            let _ = memory::announce_key(&Context::new(&session));
        }
        answer(Ok(report))
    })?)
}

/// The hooks and instructions that the clients lack.
fn plan_extras(session: &Session, arguments: &ArgMatches) -> Result<Plan> {
    let root = session.root();
    let launch = Launch::new(session.options(), None, true)?;
    let mut parts = Extras::ALL.parts(&chosen(arguments, |client| client.is_in_use(root)), root);
    parts.retain(|part| !part.is_present(root));
    Ok(Plan::of(parts, |part| part.addition(root, &launch)))
}

fn plan_setup(
    session: &Arc<Session>,
    arguments: &ArgMatches,
    extras: Extras,
    warnings: &mut Vec<String>,
) -> Result<Plan> {
    let root = session.root();
    let is_home = std::env::home_dir()
        .and_then(|home| home.canonicalize().ok())
        .is_some_and(|home| home == root);
    ensure!(
        !is_home,
        "this is your home folder, where clients keep their own settings; run setup in a project"
    );
    let tools = arguments.get_one::<String>("tools").map(String::as_str);
    Selection::parse(&REGISTRY, tools.unwrap_or_default(), false)?;
    let launch = Launch::new(session.options(), tools, arguments.get_flag("no-watch"))?;
    let clients = chosen(arguments, |client| client.is_in_use(root));

    let mut parts: Vec<_> =
        clients.iter().filter_map(|client| Part::server(client, root)).collect();
    parts.extend(extras.parts(&clients, root));
    if extras.hooks && clients.iter().all(|client| Part::hooks(client).is_none()) {
        let others = CLIENTS.iter().filter(|client| Part::hooks(client).is_some());
        let names = Vec::from_iter(others.map(|client| client.name)).join(", ");
        warnings.push(format!("There are hooks only for {names}."));
    }
    let mut plan = Plan::of(parts, |part| part.addition(root, &launch));
    let is_own_index = session.options().index.is_none();
    plan.indexing = Indexing::needed(session)
        .or((plan.edits_files() && is_own_index).then_some(Indexing::Refresh));
    warnings.extend(launch.caveat().filter(|_| plan.edits_files()));
    if clients.is_empty() {
        warnings.push("No client was found; name yours with --client (see --help).".to_owned());
    }
    for client in clients {
        plan.report.clients.push(client.name);
        if client.environment == Environment::Absent && KEY_VARIABLES.iter().any(|it| is_set(it)) {
            plan.report.next_steps.push(format!(
                "{}: it will not pass on your memory key, so set memory.key_file in your own \
                 almanac.toml",
                client.name
            ));
        }
        if let Home::User(file) = client.home {
            let text = server::snippet(client, &launch, root)?;
            plan.report.snippets.push(Snippet { client: client.name, file, text });
        } else if client.file(root).is_some_and(|file| plan.touches(file)) {
            plan.report.next_steps.push(format!("{}: {}", client.name, client.last_step));
        }
    }
    Ok(plan)
}

pub(crate) fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn plan_removal(session: &Session, arguments: &ArgMatches) -> Plan {
    let root = session.root();
    let clients = chosen(arguments, |_| true);
    let instructions = arguments.get_flag("instructions");
    let hooks = arguments.get_flag("hooks");
    let everything = !instructions && !hooks;
    // Clients share `AGENTS.md`, so its block goes with the last of them.
    let is_still_read = |block: &Part| {
        let staying =
            CLIENTS.iter().filter(|other| clients.iter().all(|client| client.name != other.name));
        let readers = staying.filter(|other| Part::instructions(other, root).file == block.file);
        readers.filter_map(|other| Part::server(other, root)).any(|server| server.is_present(root))
    };
    let mut parts = Vec::new();
    for client in &clients {
        parts.extend(Part::server(client, root).filter(|_| everything));
        parts.extend(Part::hooks(client).filter(|_| everything || hooks));
        let block = Part::instructions(client, root);
        parts.extend((instructions || (everything && !is_still_read(&block))).then_some(block));
    }
    let mut plan = Plan::of(parts, |part| part.removal(root));
    for client in clients {
        plan.report.clients.push(client.name);
        if let (Home::User(file), true) =
            (&client.home, everything && arguments.contains_id("client"))
        {
            plan.report.next_steps.push(format!("{}: take `almanac` out of {file}", client.name));
        }
    }
    plan
}

fn chosen(arguments: &ArgMatches, by_default: impl Fn(&Client) -> bool) -> Vec<&'static Client> {
    let is_chosen = |client: &&Client| match arguments.get_many::<String>("client") {
        Some(mut names) => names.any(|name| name == client.name),
        None => by_default(client),
    };
    CLIENTS.iter().filter(is_chosen).collect()
}

fn agreed(preview: &str, question: &str, yes: bool, format: Format) -> Result<bool> {
    if preview.is_empty() {
        return Ok(true);
    }
    match format {
        Format::Text { .. } | Format::Mcp => {
            writeln!(std::io::stdout(), "{}", without_escapes(preview))?
        }
        Format::Json if !yes => writeln!(std::io::stderr(), "{}", without_escapes(preview))?,
        Format::Json => {}
    }
    if yes {
        return Ok(true);
    }
    write!(std::io::stderr(), "{question} [y/N] ")?;
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
