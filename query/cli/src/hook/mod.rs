//! `almanac hook`: tells an agent what it has not asked, after one of its own tools has run.
//!
//! `event` reads what the tool did, whichever client says so; `edit` and `grep` make the text.

mod edit;
mod event;
mod grep;

use std::io::{IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use almanac_engine::BadCall;
use almanac_engine::page::Page;
use almanac_engine::session::{Context, Options, Session};
use anyhow::{Result, ensure};
use clap::Arg;
use event::{Action, Event};
use serde_json::json;

use crate::command::{Command, Invocation, complain};

pub(crate) const COMMAND: Command = Command { name: "hook", define, run };

const CLIENTS: [&str; 6] = ["claude", "codex", "cursor", "gemini", "opencode", "vscode"];
/// The agent waits for a hook, so one that takes this long says nothing.
const PATIENCE: Duration = Duration::from_secs(2);
/// An event holds the edited file a few times over.
const MAX_EVENT_BYTES: u64 = 32 << 20;

fn define(command: clap::Command) -> clap::Command {
    let client = Arg::new("client").value_name("CLIENT").required(true).value_parser(CLIENTS);
    command
        .about("Answer the hook event on stdin: what an edit broke, or what a grep looked for")
        .arg(client.help("Whose form the answer takes"))
}

/// It never fails: to a client, a status other than 0 may mean that the agent must be stopped.
fn run(Invocation { options, arguments, .. }: Invocation) -> Result<ExitCode> {
    ensure!(!std::io::stdin().is_terminal(), BadCall("pipe a hook's event to this command".into()));
    let client = arguments.get_one::<String>("client").map_or("", String::as_str);
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || sender.send(advise(options)));
    match answer.recv_timeout(PATIENCE) {
        Ok(Ok(text)) if !text.is_empty() => {
            let _ = writeln!(std::io::stdout(), "{}", addressed(client, &text));
        }
        Ok(Err(error)) => complain(&format!("{error:#}")),
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// Empty if there is nothing to say.
fn advise(options: Options) -> Result<String> {
    let mut input = Vec::new();
    std::io::stdin().take(MAX_EVENT_BYTES).read_to_end(&mut input)?;
    let Event { folder, action } = Event::read(&input)?;
    let Some(action) = action else { return Ok(String::new()) };
    let home = Session::new(options)?;
    let folder = folder.unwrap_or_else(|| home.root().to_owned());
    let mut page = Page::new(false);
    match action {
        Action::Edit(mut files) => {
            files.iter_mut().for_each(|file| file.path = folder.join(&file.path));
            let context = Context::new(&session_of(home, &files[0].path)?);
            context.guarded(|| edit::write(&context, &files, &mut page))
        }
        Action::Grep(pattern) => {
            let context = Context::new(&session_of(home, &folder)?);
            context.guarded(|| grep::write(&context, &pattern, &mut page))
        }
    }?;
    let text = page.finish();
    Ok(if text.is_empty() { text } else { format!("Almanac:\n{}", text.trim_end()) })
}

fn session_of(home: Arc<Session>, path: &Path) -> Result<Arc<Session>> {
    let worktree = home.worktree_of(&path.to_string_lossy())?;
    Ok(worktree.map_or(home, |(session, _)| session))
}

/// In the form in which a client adds text to what its model sees of the tool's result.
fn addressed(client: &str, text: &str) -> String {
    let event = match client {
        "opencode" => return text.to_owned(),
        "cursor" => return json!({"additional_context": text}).to_string(),
        "gemini" => "AfterTool",
        _ => "PostToolUse",
    };
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}).to_string()
}
