//! Times `almanac serve` as an MCP client sees it, over stdio.

use std::time::Instant;

use almanac_tests::McpClient;
use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::scratch::{Probes, Scratch};
use super::{ONE_SHOT_RUNS, Unit, row};
use crate::process::median;

/// One server's lookups are over in a twentieth of a second, which one busy moment of the machine
/// can spoil. Each round has a new server, so that no call finds what an earlier round has left.
const SERVERS: usize = 5;
/// Each row's label, tool and parameter.
const WARM_CALLS: [(&str, &str, &str); 4] = [
    ("warm lookup", "lookup_symbol", "symbol"),
    ("warm refs", "find_references", "symbol"),
    ("warm search", "search", "query"),
    ("warm pack", "context_pack", "query"),
];

pub(super) fn measure(copy: &Scratch, probes: &Probes) -> Result<()> {
    let start = || -> Result<(McpClient, f64)> {
        let started = Instant::now();
        let mut client = McpClient::spawn(&mut copy.almanac(&["serve"])?);
        client.initialize();
        client
            .call("lookup_symbol", json!({"symbol": probes.names[0]}))
            .map_err(|error| anyhow!(error))?;
        Ok((client, started.elapsed().as_secs_f64()))
    };
    let starts = (0..ONE_SHOT_RUNS).map(|_| Ok(start()?.1)).collect::<Result<_>>()?;
    row("MCP, from spawn to first answer", Unit::Seconds, median(starts), None);

    let mut times = WARM_CALLS.map(|_| Vec::new());
    let mut private = 0.0_f64;
    for _ in 0..SERVERS {
        let (mut client, _) = start()?;
        for ((_, tool, parameter), times) in WARM_CALLS.into_iter().zip(&mut times) {
            let values = if parameter == "symbol" { &probes.names } else { &probes.questions };
            times.extend(time_calls(&mut client, tool, parameter, values)?);
        }
        private = private.max(private_megabytes(client.process_id())?);
    }
    for ((label, ..), times) in WARM_CALLS.into_iter().zip(times) {
        row(label, Unit::Seconds, median(times), None);
    }
    row("server's private memory after those", Unit::Megabytes, private, None);
    Ok(())
}

/// The seconds of a call with each value.
pub(super) fn time_calls(
    client: &mut McpClient,
    tool: &str,
    parameter: &str,
    values: &[String],
) -> Result<Vec<f64>> {
    let time = |value| {
        let started = Instant::now();
        client.call(tool, json!({parameter: value})).map_err(|error| anyhow!(error))?;
        Ok(started.elapsed().as_secs_f64())
    };
    values.iter().map(time).collect()
}

/// Pages of the mapped artifact are shared with every other server, and do not count.
fn private_megabytes(process: u32) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let field =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:")).context("no RssAnon")?;
    Ok(field.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}
