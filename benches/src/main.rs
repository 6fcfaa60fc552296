//! Measures Almanac's speed beside a peer, and its retrieval beside a baseline. `benches/run` sets
//! up and runs this.

mod process;
mod retrieval;
mod speed;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(about = "Almanac's benchmarks. Results are Markdown tables.")]
enum Benchmark {
    /// Times builds and queries beside codegraph's
    Speed(speed::Options),
    /// Times builds and queries on ever larger trees
    Scale(speed::scale::Options),
    /// Times the way from a save to an answer that has it, under a watcher
    Saves(speed::saves::Options),
    /// Replays commits under a watcher, and compares its index with clean builds
    Replay(speed::replay::Options),
    /// Scores searches and packs on retrieval sets
    Retrieval(retrieval::Options),
    /// Writes the measures that the ranker of reports is fitted on
    Measures(retrieval::measures::Options),
    /// Times one server over many artifacts
    Workspace(workspace::Options),
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::Speed(options) => speed::run(&options),
        Benchmark::Scale(options) => speed::scale::run(&options),
        Benchmark::Saves(options) => speed::saves::run(&options),
        Benchmark::Replay(options) => speed::replay::run(&options),
        Benchmark::Retrieval(options) => retrieval::run(&options),
        Benchmark::Measures(options) => retrieval::measures::run(&options),
        Benchmark::Workspace(options) => workspace::run(&options),
    }
}
