//! `ALMANAC_LOG` switches on a log of what a program does and why, on stderr.

use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::terminal::warn;

const VARIABLE: &str = "ALMANAC_LOG";
/// How the name of each of the project's crates starts.
const OWN_CRATES: &str = "almanac";

/// The variable holds a level, or levels for modules: `debug`, `info,almanac_resolve=trace`.
pub fn start() {
    let Some(filter) = std::env::var(VARIABLE).ok().filter(|it| !it.is_empty()) else { return };
    match filter.parse::<Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer()
                .with_timer(tracing_subscriber::fmt::time::uptime())
                .with_writer(std::io::stderr);
            tracing_subscriber::registry().with(lines).with(narrowed(&targets)).init();
        }
        Err(error) => warn(format_args!("{VARIABLE} is ignored: {error}")),
    }
}

/// A bare level leaves the libraries silent, since they log whole messages, secrets included.
fn narrowed(targets: &Targets) -> Targets {
    let own = targets.default_level().map(|level| (OWN_CRATES, level));
    own.into_iter().chain(targets.iter()).collect()
}
