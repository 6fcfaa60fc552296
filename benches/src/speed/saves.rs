//! Times the way from saving a file to an answer that has it, as a client of `serve --watch` sees it.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use almanac_format::graph::Language;
use almanac_tests::McpClient;
use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::scale::multiply;
use super::scratch::{Scratch, Vendor, definition};
use super::{Unit, seconds};
use crate::process::{finish, median};

/// Between saves, as when somebody works.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A git checkout in Go, Python, Rust or JavaScript
    checkout: PathBuf,
    /// How many copies of it each tree has
    #[arg(long, value_delimiter = ',', default_value = "1,5")]
    copies: Vec<usize>,
    /// How many functions get each kind of edit
    #[arg(long, default_value_t = 25)]
    edits: usize,
    /// How often the clean build is repeated; the median is shown
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    Body,
    NewFunction,
    Signature,
}

/// A function with a body of several lines.
struct Function {
    id: String,
    path: String,
    name: String,
    language: Language,
    /// From 0.
    name_line: usize,
    body_line: usize,
    /// From 1, as answers give it.
    end_line: u32,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    println!("| Tree | Clean build | Edit in a body | New function | Changed signature |");
    println!("|---|---|---|---|---|");
    let mut functions = Vec::new();
    for &copies in &options.copies {
        let copy = Scratch::of(&options.checkout, Vendor::Removed)?;
        // Every tree gets the same edits.
        if functions.is_empty() {
            copy.warm_up()?;
            functions = choose(&copy, options.edits)?;
        }
        multiply(&copy.root, copies)?;
        let build = |_| finish(&mut copy.indexer(&["build", "--clean"])?);
        let builds: Vec<_> = (0..options.runs).map(build).collect::<Result<_>>()?;
        let mut cells = vec![Unit::Seconds.show(seconds(&builds))];
        for kind in [Kind::Body, Kind::NewFunction, Kind::Signature] {
            let times = measure(&copy, &functions, kind)?;
            let worst = Unit::Seconds.show(times.iter().copied().fold(0.0, f64::max));
            cells.push(format!("{} (at worst {worst})", Unit::Seconds.show(median(times))));
        }
        println!("| {copies} × {} | {} |", copy.title, cells.join(" | "));
    }
    Ok(())
}

/// An even sample, of different files.
fn choose(copy: &Scratch, count: usize) -> Result<Vec<Function>> {
    let artifact = copy.artifact()?;
    let graph = artifact.graph()?;
    let mut chosen: Vec<Function> = Vec::new();
    for id in copy.probes()?.ids {
        let (path, _) = id.split_once("::").context("an id has a path")?;
        let file = graph.file(path).context("an id has a file")?;
        let symbol = graph.symbols_in(file).find(|&it| graph.public_id(it) == id);
        let row = graph.symbols.row(symbol.context("an id has a symbol")?);
        let is_plain = row.signature.contains(&format!("{}(", row.name)) && !id.contains('#');
        let has_body = row.end_line > row.signature_end_line + 1;
        if is_plain && has_body && chosen.iter().all(|other| other.path != path) {
            chosen.push(Function {
                path: path.to_owned(),
                name: row.name.to_owned(),
                language: graph.files.language.get(file),
                name_line: row.line as usize - 1,
                body_line: row.signature_end_line as usize,
                end_line: row.end_line,
                id,
            });
        }
    }
    // The first only shows that the watcher is ready.
    ensure!(chosen.len() > count, "the checkout has too few functions; lower --edits");
    chosen.truncate(count + 1);
    Ok(chosen)
}

/// The edits add up, and are undone at the end.
fn measure(copy: &Scratch, functions: &[Function], kind: Kind) -> Result<Vec<f64>> {
    let mut client = McpClient::spawn(&mut copy.almanac(&["serve", "--watch"])?);
    client.initialize();
    let mut look_up = |symbol: &str| {
        client.call("lookup_symbol", json!({"symbol": symbol})).map_err(|error| anyhow!(error))
    };
    let mut originals = Vec::new();
    let mut times = Vec::new();
    for (number, function) in functions.iter().enumerate() {
        let path = copy.root.join(&function.path);
        let text = fs::read_to_string(&path)?;
        let added = format!("addedByBenchmark{number}");
        let edited = function.edit(&text, kind, &added);
        let (asked, expected) = match kind {
            Kind::Body => (&function.id, format!("-{} ", function.end_line + 1)),
            Kind::NewFunction => (&added, format!("{}:", function.path)),
            Kind::Signature => (&function.id, added.clone()),
        };
        // The watcher's start and its first edit may take a whole build.
        while number < 2 && look_up(&function.id)?.contains("The watcher is still building") {
            std::thread::sleep(PAUSE);
        }
        std::thread::sleep(PAUSE);
        let started = Instant::now();
        fs::write(&path, edited)?;
        let answer = look_up(asked)?;
        times.push(started.elapsed().as_secs_f64());
        ensure!(number == 0 || answer.contains(&expected), "this lacks {expected}: {answer}");
        originals.push((path, text));
    }
    drop(client);
    originals.into_iter().try_for_each(|(path, text)| fs::write(path, text))?;
    Ok(times.split_off(1))
}

impl Function {
    fn edit(&self, text: &str, kind: Kind, added: &str) -> String {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let name = &self.name;
        match kind {
            Kind::Body => {
                let first = &lines[self.body_line];
                let indentation = &first[..first.len() - first.trim_start().len()];
                lines.insert(self.body_line, format!("{indentation}{added}();"));
            }
            Kind::NewFunction => lines.push(definition(Some(self.language), added)),
            Kind::Signature => {
                let parameter = match self.language {
                    Language::Go => format!("{added} int"),
                    Language::Rust => format!("{added}: u8"),
                    _ => added.to_owned(),
                };
                let line = &mut lines[self.name_line];
                *line = line.replacen(&format!("{name}("), &format!("{name}({parameter}, "), 1);
            }
        }
        lines.join("\n") + "\n"
    }
}
