//! Writes what the engine measures of each query's candidates, for `benches/search/fit.py`.
//!
//! A set becomes two files. `NAME.f32` has, for each query, a row for each candidate file and then a
//! row for each of their definitions. `NAME.json` names the columns and says how many rows there are.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use almanac_engine::place::LineOwners;
use almanac_engine::search::Query;
use almanac_engine::search::report::{candidates, definition_measures, file_measures};
use almanac_engine::session::{self, Context, Session};
use almanac_format::graph::SymbolKind;
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{build, read_set};

const FILE_COLUMNS: [&str; 1] = ["is answer"];
const DEFINITION_COLUMNS: [&str; 5] = ["is answer", "file", "line", "end line", "is listed"];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// JSON files, each with repo and instances that have commit, query and lines
    #[arg(required = true)]
    sets: Vec<PathBuf>,
    /// A folder with a clone of each set's repository, under the repository's own name
    #[arg(long)]
    checkouts: PathBuf,
    /// Keeps artifacts here, and reuses those that it has
    #[arg(long)]
    keep: PathBuf,
    #[arg(long)]
    out: PathBuf,
}

#[derive(Deserialize)]
struct Set {
    repo: String,
    instances: Vec<Instance>,
}

#[derive(Deserialize)]
struct Instance {
    id: String,
    commit: String,
    query: String,
    /// Those that the fix changed, by file.
    lines: BTreeMap<String, Vec<u32>>,
    #[serde(default)]
    functions: Vec<Value>,
}

pub(crate) fn run(options: &Options) -> Result<()> {
    std::fs::create_dir_all(&options.keep)?;
    std::fs::create_dir_all(&options.out)?;
    for path in &options.sets {
        let set: Set = read_set(path)?;
        let name = set.repo.rsplit('/').next().unwrap_or_default();
        let out = options.out.join(path.file_name().unwrap_or_default());
        let mut rows = BufWriter::new(std::fs::File::create(out.with_extension("f32"))?);
        let mut queries = Vec::new();
        for instances in set.instances.chunk_by(|left, right| left.commit == right.commit) {
            let index = options.keep.join(&instances[0].commit).with_extension("alm");
            if !index.exists() {
                build(&options.checkouts.join(name), &instances[0].commit, &index)?;
            }
            let context = open(&index)?;
            for instance in instances {
                queries.push(write(&context, instance, &mut rows)?);
            }
        }
        rows.flush()?;
        let contents = json!({
            "repo": name,
            "file_columns": Vec::from_iter(FILE_COLUMNS.into_iter().chain(file_measures())),
            "definition_columns":
                Vec::from_iter(DEFINITION_COLUMNS.into_iter().chain(definition_measures())),
            "queries": queries,
        });
        std::fs::write(out, contents.to_string())?;
    }
    Ok(())
}

fn open(index: &Path) -> Result<Context> {
    let options = session::Options { index: Some(index.into()), alone: true, ..Default::default() };
    Ok(Context::new(&Session::new(options)?))
}

fn write(context: &Context, instance: &Instance, out: &mut impl Write) -> Result<Value> {
    let graph = context.graph()?;
    let candidates = candidates(context, &Query::report(&instance.query))?;
    let mut put = |labels: &[f32], values: &[f32]| {
        labels.iter().chain(values).try_for_each(|value| out.write_all(&value.to_le_bytes()))
    };
    let paths: Vec<_> = candidates.iter().map(|it| graph.files.path.get(it.file)).collect();
    for (candidate, &path) in candidates.iter().zip(&paths) {
        put(&[f32::from(instance.lines.contains_key(path))], &candidate.values)?;
    }
    let mut definitions = 0;
    for (place, candidate) in candidates.iter().enumerate() {
        let owners = LineOwners::of(&graph, candidate.file);
        let changed =
            instance.lines.get(paths[place]).into_iter().flatten().map(|&it| owners.get(it));
        let is_callable = |symbol| graph.symbols.kind.get(symbol).is_callable();
        // A function is changed with the functions inside it.
        let with_outer =
            |inner| graph.lineage(inner).filter(move |&it| it == inner || is_callable(it));
        let answers: Vec<_> = changed.flat_map(with_outer).collect();
        let rows = candidate.definitions.chunks(definition_measures().count());
        for (symbol, values) in graph.symbols_in(candidate.file).zip(rows) {
            let row = graph.symbols.row(symbol);
            let labels = [
                f32::from(answers.contains(&symbol)),
                place as f32,
                row.line as f32,
                row.end_line as f32,
                f32::from(matches!(row.kind, SymbolKind::Function | SymbolKind::Method)),
            ];
            put(&labels, values)?;
            definitions += 1;
        }
    }
    Ok(json!({
        "id": instance.id,
        "paths": paths,
        "definitions": definitions,
        "answer_files": instance.lines.len(),
        "answer_functions": instance.functions,
    }))
}
