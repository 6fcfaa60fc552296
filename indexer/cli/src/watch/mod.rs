//! `almanac-index watch`: keeps the index up with the checkout.

mod burst;
mod changes;
mod keeper;
mod lock;
mod relevance;

use std::io;
use std::path::PathBuf;

use almanac_host::catch_up;
use almanac_host::terminal::tell;
use anyhow::{Result, ensure};
use changes::Changes;
use keeper::Keeper;
use lock::WatchLock;
use relevance::Weight;

use crate::allocator;
use crate::build::{self, Tuning};

#[derive(clap::Args)]
pub(crate) struct Request {
    /// The folder to watch
    #[arg(default_value = ".")]
    repo: PathBuf,
    #[command(flatten)]
    tuning: Tuning,
    /// Exit when standard input closes, so as to end with the program that started this one
    #[arg(long)]
    until_stdin_closes: bool,
}

pub(crate) fn run(request: Request) -> Result<()> {
    if request.until_stdin_closes {
        std::thread::spawn(exit_when_stdin_closes);
    }
    let root = build::root_of(&request.repo)?;
    let mut lock = WatchLock::wait_for(&root)?;
    let mut changes = Changes::watch(&root)?;
    tell(format_args!("Watching {}", root.display()));

    let mut keeper = Keeper::new(&root, request.tuning);
    let mut rewrite = false;
    loop {
        let waiting = catch_up::Request::all_open(&root);
        keeper.build(rewrite);
        waiting.into_iter().for_each(|request| request.answer(&keeper.answer));
        allocator::release_memory();
        // What was written to a new folder before it was watched has sent no event.
        rewrite = !changes.watch_new_folders() && changes.wait(&mut keeper) == Weight::Options;
        ensure!(root.is_dir(), "{} has been removed", root.display());
        if !lock.is_held() {
            lock = WatchLock::wait_for(&root)?;
        }
    }
}

/// The system closes the pipe however the parent dies. A build that this cuts short leaves the old
/// artifact whole.
fn exit_when_stdin_closes() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    std::process::exit(0);
}
