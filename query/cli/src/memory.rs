//! `almanac memory export|import|compact|prune|capture`

use std::io::{IsTerminal, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::phrase::counted;
use almanac_engine::session::{Context, Session};
use almanac_memory::{self as memory, MemoryId, Note, Pruning, Tier};
use almanac_tools::answer::{Answer, Format, answer, reply};
use almanac_tools::memory::one_line;
use anyhow::{Context as _, Result, bail, ensure};
use clap::{Arg, ArgMatches, value_parser};
use serde::Serialize;

use crate::command::{Command, Invocation, flag, print, switch};

pub(crate) const COMMAND: Command = Command { name: "memory", define, run };

/// Ten times a log of 100,000 memories.
const MAX_INPUT_BYTES: u64 = 512 << 20;
const PRUNED_CHARS: usize = 80;

fn define(command: clap::Command) -> clap::Command {
    let export = clap::Command::new("export")
        .about("Print the log's records as unencrypted JSON Lines")
        .arg(Arg::new("ids").value_name("ID").num_args(1..).help("Only these memories"))
        .arg(switch(
            "team",
            "Write to the team log instead: the named memories, or all lasting notes and decisions",
        ));
    let file = Arg::new("file").value_name("FILE").value_parser(value_parser!(PathBuf));
    let import = clap::Command::new("import")
        .about("Merge exported records into the log, by id")
        .arg(file.help("What export printed, or another log [default: stdin]"));
    let compact = clap::Command::new("compact")
        .about("Rewrite the log without its outdated and damaged records");
    let tier = flag("tier", "Prune every tier up to this one [default: working]")
        .value_name("TIER")
        .value_parser(Tier::NAMES.to_vec());
    let below = flag(
        "below",
        "The activation under which a memory has faded [default: the setting prune_below]",
    )
    .value_name("N")
    .value_parser(share);
    let prune = clap::Command::new("prune")
        .about("Drop faded sensory, working and softly forgotten memories")
        .arg(switch("dry-run", "Only list them"))
        .arg(tier)
        .arg(below);
    let source = flag("source", "The client, which is shown as their source")
        .value_name("NAME")
        .default_value("hook");
    let capture = clap::Command::new("capture")
        .about("File the client hook events on stdin as episodes")
        .arg(source);
    command
        .about("Export, import, compact and prune the memory log, or capture events in it")
        .subcommand_required(true)
        .subcommands([export, import, compact, prune, capture])
}

fn share(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("it must be a number from 0 to 1")
}

fn run(invocation: Invocation) -> Result<ExitCode> {
    let Some((name, arguments)) = invocation.arguments.subcommand() else {
        bail!(BadCall("name what to do with the memory log; see --help".into()));
    };
    let session = Session::new(invocation.options)?;
    let format = invocation.format;
    let ids =
        || arguments.get_many::<String>("ids").into_iter().flatten().cloned().collect::<Vec<_>>();
    if name == "export" && !arguments.get_flag("team") {
        let context = Context::new(&session);
        std::io::stdout().lock().write_all(&memory::export(&context, &ids())?)?;
        context.take_notes().0.iter().for_each(|warning| crate::command::complain(warning));
        return Ok(ExitCode::SUCCESS);
    }
    let reply = reply(&session, format, |context| match name {
        "export" => answer(memory::share(context, &ids())),
        "import" => answer(memory::import(context, &input(arguments.get_one("file"))?)),
        "compact" => answer(memory::compact(context)),
        "prune" => answer(prune(context, arguments)),
        _ => answer(capture(context, arguments)),
    })?;
    // Some clients add whatever a hook prints to the conversation.
    if name == "capture" && format != Format::Json { Ok(ExitCode::SUCCESS) } else { print(&reply) }
}

fn input(file: Option<&PathBuf>) -> Result<String> {
    let file = file.filter(|file| file.as_os_str() != "-");
    ensure!(
        file.is_some() || !std::io::stdin().is_terminal(),
        BadCall("pipe the input to this command".into())
    );
    let name = file.map_or_else(|| "stdin".to_owned(), |file| file.display().to_string());
    let read = || {
        let source: Box<dyn Read> = match file {
            Some(file) => Box::new(std::fs::File::open(file)?),
            None => Box::new(std::io::stdin()),
        };
        let mut bytes = Vec::new();
        source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= MAX_INPUT_BYTES, "{name} has over 512 MiB; split it");
    almanac_format::decode::decode_whole(&bytes).context(name)
}

#[derive(Serialize)]
struct Pruned {
    dry_run: bool,
    memories: Vec<Note>,
}

fn prune(context: &Context, arguments: &ArgMatches) -> Result<Pruned> {
    let up_to = arguments.get_one::<String>("tier").and_then(|name| Tier::from_name(name));
    let pruning = Pruning { up_to, below: arguments.get_one("below").copied() };
    let dry_run = arguments.get_flag("dry-run");
    Ok(Pruned { dry_run, memories: memory::prune(context, pruning, dry_run)? })
}

#[derive(Serialize)]
struct Captured {
    ids: Vec<MemoryId>,
}

fn capture(context: &Context, arguments: &ArgMatches) -> Result<Captured> {
    let source = arguments.get_one::<String>("source").map_or("", String::as_str);
    Ok(Captured { ids: memory::capture(context, &input(None)?, source)? })
}

impl Answer for Captured {
    fn render(&self, _: &mut Page) {}
}

impl Answer for Pruned {
    fn render(&self, page: &mut Page) {
        let verb = if self.dry_run { "Would drop" } else { "Dropped" };
        page.line(format_args!("{verb} {}.", counted(self.memories.len(), "memory")));
        for Note { id, tier, activation, content, .. } in &self.memories {
            page.dim(id.short())
                .line(format_args!(" {tier} {activation} \"{}\"", one_line(content, PRUNED_CHARS)));
        }
    }
}
