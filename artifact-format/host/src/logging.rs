//! `ALMANAC_LOG` switches on a log of what a program does and why, on stderr.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::terminal::warn;

const VARIABLE: &str = "ALMANAC_LOG";

/// The variable holds a level, or levels for modules: `debug`, `info,almanac_resolve=trace`.
pub fn start() {
    let Some(filter) = std::env::var(VARIABLE).ok().filter(|it| !it.is_empty()) else { return };
    match filter.parse::<Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer()
                .with_timer(tracing_subscriber::fmt::time::uptime())
                .with_writer(std::io::stderr);
            tracing_subscriber::registry().with(lines).with(targets).init();
        }
        Err(error) => warn(format_args!("{VARIABLE} is ignored: {error}")),
    }
}
