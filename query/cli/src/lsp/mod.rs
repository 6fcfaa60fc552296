//! `almanac lsp`: the graph, for an editor. Only this folder knows the Language Server Protocol.
//!
//! | Module | Holds |
//! |---|---|
//! | `text` | lines, and the ways to count columns |
//! | `alignment` | which pieces of a file's indexed text are still there, and where |
//! | `spots` | the columns of the indexed names, which the artifact has by line only |
//! | `document` | one file's names, at their present positions |
//! | `editor` | the client's buffers, abilities and spelling of paths |
//! | `repositories` | which repository a file is in |
//! | `view` | one request's repositories and documents |
//! | `navigation`, `calls`, `symbols`, `hover` | the answers |
//! | `server` | the messages |

mod alignment;
mod calls;
mod document;
mod editor;
mod hover;
mod navigation;
mod repositories;
mod server;
mod spots;
mod symbols;
mod text;
mod view;

use std::process::ExitCode;

use almanac_engine::BadCall;
use almanac_engine::phrase::clip;
use anyhow::{Result, anyhow, ensure};
use lsp_server::Connection;

pub(crate) use self::repositories::Repositories;
pub(crate) use self::server::serve;
use crate::command::{Command, Invocation, switch};

/// The error for a malformed message quotes all of it.
const MAX_ERROR: usize = 300;

pub(crate) const COMMAND: Command = Command {
    name: "lsp",
    define: |command| {
        command
            .about("Serve an editor over the Language Server Protocol, on stdin and stdout")
            .arg(switch("watch", "Keep the index fresh by running `almanac-index watch`"))
            .arg(switch("stdio", "Changes nothing; many editors pass it").hide(true))
    },
    run,
};

fn run(Invocation { options, arguments, .. }: Invocation) -> Result<ExitCode> {
    let watch = arguments.get_flag("watch");
    ensure!(
        !(watch && options.index.is_some()),
        BadCall("--watch keeps the root's own index; drop --index".into())
    );
    let repositories = Repositories::new(options, watch)?;
    let (connection, threads) = Connection::stdio();
    let was_shut_down = serve(connection, repositories)?;
    let unreadable = |error: std::io::Error| {
        anyhow!("cannot talk to the editor: {}", clip(&error.to_string(), MAX_ERROR))
    };
    threads.join().map_err(unreadable)?;
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
