//! `export`: whole tables as JSON Lines.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

use almanac_engine::session::{Context, Session};
use almanac_format::graph::{Confidence, EdgeKind, Graph, Language, Role, SymbolKind, Usage};
use almanac_insight::Evidence;
use almanac_insight::risk::Scores;
use anyhow::Result;
use clap::Arg;
use serde::Serialize;

use crate::command::{Command, Invocation};

pub(crate) const EXPORT: Command = Command {
    name: "export",
    define: |command| {
        let table = Arg::new("table").value_name("TABLE").required(true).value_parser([
            "calls",
            "symbols",
            "files",
            "references",
        ]);
        command.about("Print all calls, references, symbols or files as JSON Lines").arg(table)
    },
    run: export,
};

#[derive(Serialize)]
struct Use<'a> {
    path: &'a str,
    line: u32,
    name: &'a str,
    target_path: &'a str,
    target_line: u32,
    confidence: Confidence,
    reason: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Usage>,
}

#[derive(Serialize)]
struct Symbol<'a> {
    id: String,
    name: &'a str,
    kind: SymbolKind,
    path: &'a str,
    line: u32,
    end_line: u32,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    language: Language,
    lines: u32,
    role: Role,
    skipped: Option<&'a str>,
    risk: f64,
    signals: BTreeMap<&'static str, f64>,
}

fn export(invocation: Invocation) -> Result<ExitCode> {
    let context = Context::new(&Session::new(invocation.options)?);
    // Rows cannot be taken back, so damage must show before the first is printed.
    let verified = context.artifact()?.container().verify();
    context.intact()?;
    verified?;
    let graph = &context.graph()?;
    match invocation.arguments.get_one::<String>("table").map(String::as_str) {
        Some("calls") => print(&context, uses(graph, EdgeKind::Call)),
        Some("references") => print(&context, uses(graph, EdgeKind::Reference)),
        Some("symbols") => print(&context, symbols(graph)),
        _ => print(
            &context,
            files(graph, &*context.guarded(|| Scores::of(&Evidence::open_quietly(&context)?))?),
        ),
    }
}

fn print(context: &Context, rows: impl Iterator<Item = impl Serialize>) -> Result<ExitCode> {
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    for row in rows {
        context.intact()?;
        serde_json::to_writer(&mut out, &row).map_err(std::io::Error::from)?;
        out.write_all(b"\n")?;
    }
    context.intact()?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn uses<'a>(graph: &Graph<'a>, kind: EdgeKind) -> impl Iterator<Item = Use<'a>> {
    let edges = graph.edges.ids().filter(move |&edge| graph.edges.kind.get(edge) == kind);
    edges.map(|edge| graph.edges.row(edge)).filter_map(move |row| {
        let target = row.to?;
        Some(Use {
            path: graph.path_of(row.from),
            line: row.line,
            name: row.name,
            target_path: graph.path_of(target),
            target_line: graph.symbols.line.get(target),
            confidence: row.confidence,
            reason: row.reason,
            kind: (kind == EdgeKind::Reference).then_some(row.usage),
        })
    })
}

fn symbols<'a>(graph: &Graph<'a>) -> impl Iterator<Item = Symbol<'a>> {
    let symbols = &graph.symbols;
    symbols.ids().filter(|&symbol| symbols.kind.get(symbol) != SymbolKind::File).map(|symbol| {
        Symbol {
            id: graph.public_id(symbol),
            name: symbols.name.get(symbol),
            kind: symbols.kind.get(symbol),
            path: graph.path_of(symbol),
            line: symbols.line.get(symbol),
            end_line: symbols.end_line.get(symbol),
        }
    })
}

fn files<'a>(graph: &Graph<'a>, scores: &Scores) -> impl Iterator<Item = File<'a>> {
    graph.files.ids().map(|file| (file, graph.files.row(file))).map(|(file, row)| File {
        path: row.path,
        language: row.language,
        lines: row.lines,
        role: row.role,
        skipped: Some(row.skipped).filter(|reason| !reason.is_empty()),
        risk: scores.score(file),
        signals: scores.signals(file).values().collect(),
    })
}
