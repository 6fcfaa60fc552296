//! Counts calls and refusals, and writes them in Prometheus's text format.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use almanac_engine::session::Context;
use almanac_memory as memory;

/// In seconds, from a warm lookup to a tool that reads a long history.
const BUCKETS: [f64; 8] = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 1.0, f64::INFINITY];

#[derive(Default)]
pub(crate) struct Metrics(Mutex<Counters>);

#[derive(Clone, Default)]
struct Counters {
    calls: BTreeMap<&'static str, Calls>,
    refusals: BTreeMap<&'static str, u64>,
}

#[derive(Clone, Default)]
struct Calls {
    answered: u64,
    failed: u64,
    seconds: f64,
    /// How many took at most each bucket's time.
    within: [u64; BUCKETS.len()],
}

impl Metrics {
    pub(crate) fn record_call(&self, tool: &'static str, answered: bool, took: Duration) {
        let mut counters = self.counters();
        let calls = counters.calls.entry(tool).or_default();
        *if answered { &mut calls.answered } else { &mut calls.failed } += 1;
        calls.seconds += took.as_secs_f64();
        for (count, bound) in calls.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(took.as_secs_f64() <= bound);
        }
    }

    pub(crate) fn record_refusal(&self, reason: &'static str) {
        tracing::info!(reason, "refused a request");
        *self.counters().refusals.entry(reason).or_default() += 1;
    }

    pub(crate) fn exposition(&self, context: &Context) -> String {
        let mut out = Exposition::default();
        let counters = self.counters().clone();
        counters.write(&mut out);
        write_artifact(context, &mut out);
        write_memory(context, &mut out);
        out.text
    }

    fn counters(&self) -> MutexGuard<'_, Counters> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Counters {
    fn write(&self, out: &mut Exposition) {
        out.family("tool_calls_total", "counter", "Tool calls by outcome.");
        for (tool, calls) in &self.calls {
            out.sample(format_args!(r#"{{tool="{tool}",outcome="ok"}}"#), calls.answered);
            out.sample(format_args!(r#"{{tool="{tool}",outcome="error"}}"#), calls.failed);
        }
        out.family("tool_call_seconds", "histogram", "The time that tools took.");
        for (tool, calls) in &self.calls {
            for (count, bound) in calls.within.iter().zip(BUCKETS) {
                let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".to_owned() };
                out.sample(format_args!(r#"_bucket{{tool="{tool}",le="{bound}"}}"#), count);
            }
            out.sample(format_args!(r#"_sum{{tool="{tool}"}}"#), calls.seconds);
            out.sample(format_args!(r#"_count{{tool="{tool}"}}"#), calls.answered + calls.failed);
        }
        out.family("http_refusals_total", "counter", "Requests that were not let in, by reason.");
        for (reason, count) in &self.refusals {
            out.sample(format_args!(r#"{{reason="{reason}"}}"#), count);
        }
    }
}

fn write_artifact(context: &Context, out: &mut Exposition) {
    let artifact = context.artifact();
    out.family("artifact_loads_total", "counter", "Artifacts opened.")
        .sample("", context.session().artifacts_opened());
    let Ok(artifact) = artifact else { return };
    let manifest = artifact.manifest();
    // The manifest is untrusted, and a label must not hold a quote or a line end.
    let commit: String =
        manifest.commit.iter().flat_map(|id| id.chars()).filter(char::is_ascii_hexdigit).collect();
    out.family("artifact_info", "gauge", "The indexed commit.")
        .sample(format_args!(r#"{{commit="{commit}"}}"#), 1);
    out.family("artifact_bytes", "gauge", "The artifact's size.")
        .sample("", artifact.container().size());
    out.family("artifact_files", "gauge", "Indexed files.").sample("", manifest.counts.files);
    out.family("artifact_symbols", "gauge", "Indexed symbols.").sample("", manifest.counts.symbols);
    if let Some(time) = manifest.commit_time {
        out.family("artifact_commit_time_seconds", "gauge", "When the indexed commit was made.")
            .sample("", time);
    }
}

fn write_memory(context: &Context, out: &mut Exposition) {
    let Ok(counts) = memory::counts(context) else { return };
    out.family("memories", "gauge", "Memories that can be recalled, by tier.");
    counts
        .tiers
        .iter()
        .for_each(|(tier, count)| out.sample(format_args!(r#"{{tier="{tier}"}}"#), count));
    out.family(
        "memory_operations_total",
        "counter",
        "Operations that all processes have noted beside the log.",
    );
    for (operation, count) in &counts.operations {
        out.sample(format_args!(r#"{{operation="{operation}"}}"#), count);
    }
    out.family("memory_log_bytes", "gauge", "The memory log's size.").sample("", counts.bytes);
    out.family("memory_damaged_records", "gauge", "Records that cannot be read.")
        .sample("", counts.damaged);
}

#[derive(Default)]
struct Exposition {
    text: String,
    family: &'static str,
}

impl Exposition {
    fn family(&mut self, name: &'static str, kind: &str, help: &str) -> &mut Self {
        self.family = name;
        let _ = writeln!(self.text, "# HELP almanac_{name} {help}\n# TYPE almanac_{name} {kind}");
        self
    }

    /// `rest` follows the family's name: a suffix, labels, or nothing.
    fn sample(&mut self, rest: impl Display, value: impl Display) {
        let _ = writeln!(self.text, "almanac_{}{rest} {value}", self.family);
    }
}
