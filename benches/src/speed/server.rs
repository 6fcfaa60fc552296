//! Times `almanac serve` as an MCP client sees it, over stdio.

use std::time::Instant;

use almanac_tests::McpClient;
use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::scratch::{Probes, Scratch};
use super::{ONE_SHOT_RUNS, Unit, row};
use crate::process::median;

pub fn measure(copy: &Scratch, probes: &Probes) -> Result<()> {
    let start = || -> Result<(McpClient, f64)> {
        let started = Instant::now();
        let mut client = McpClient::spawn(&mut copy.almanac(&["serve"])?);
        client.initialize();
        client.call("lookup_symbol", json!({"symbol": probes.names[0]})).map_err(|error| anyhow!(error))?;
        Ok((client, started.elapsed().as_secs_f64()))
    };
    let starts = (0..ONE_SHOT_RUNS).map(|_| Ok(start()?.1)).collect::<Result<_>>()?;
    row("MCP, from spawn to first answer", Unit::Seconds, median(starts), None);

    let (mut client, _) = start()?;
    for (label, tool, parameter, values) in [
        ("warm lookup", "lookup_symbol", "symbol", &probes.names),
        ("warm search", "search", "query", &probes.questions),
        ("warm pack", "context_pack", "query", &probes.questions),
    ] {
        let time = |value: &String| {
            let started = Instant::now();
            client.call(tool, json!({parameter: value})).map_err(|error| anyhow!(error))?;
            Ok(started.elapsed().as_secs_f64())
        };
        row(label, Unit::Seconds, median(values.iter().map(time).collect::<Result<_>>()?), None);
    }
    row("server's private memory after those", Unit::Megabytes, private_megabytes(client.process_id())?, None);
    Ok(())
}

/// Pages of the mapped artifact are shared with every other server, and do not count.
fn private_megabytes(process: u32) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let field = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).context("no RssAnon")?;
    Ok(field.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
}
