//! What history is asked about: a file, a folder, the lines of a symbol or of `file:line`, or a
//! commit.

use std::ops::Range;

use almanac_engine::BadCall;
use almanac_engine::phrase::{clip, counted};
use almanac_engine::target::{Place, Target};
use almanac_format::graph::{FileId, SymbolId};
use anyhow::Result;

use crate::Evidence;
use crate::lines::{Excerpt, Versions, carry};
use crate::record::{self, Record};

#[derive(Clone, PartialEq)]
pub struct Subject {
    /// For some lines, the symbol around them.
    pub target: Target,
    pub name: String,
    /// Of the indexed text, counted from 0. Empty if they were written since the build.
    pub lines: Option<(FileId, Range<usize>)>,
}

/// What a list of arguments names.
#[derive(Default)]
pub struct Asked {
    pub subjects: Vec<Subject>,
    pub commits: Vec<Record>,
}

impl Asked {
    /// The root, if there are no names.
    pub fn named(evidence: &Evidence, names: &[String]) -> Result<Self> {
        let mut asked = Self::default();
        for name in &evidence.names(names)? {
            match Subject::named(evidence, name) {
                Ok(subject) if asked.subjects.contains(&subject) => {}
                Ok(subject) => asked.subjects.push(subject),
                Err(miss) if record::is_hash(name) => {
                    let why = format!("`{}` is the hash of no single commit here", clip(name, 80));
                    asked
                        .commits
                        .push(Record::by_hash(evidence, name).ok_or_else(|| miss.context(why))?);
                }
                Err(miss) if name.split(['~', '^']).next() == Some("HEAD") => {
                    let hash = evidence.context.git().commit(name)?;
                    asked.commits.push(Record::by_hash(evidence, &hash).ok_or(miss)?);
                }
                Err(miss) => return Err(miss),
            }
        }
        Ok(asked)
    }
}

impl Subject {
    pub fn of(evidence: &Evidence, target: Target) -> Self {
        let lines = match target {
            Target::Symbol(symbol) => {
                Some((evidence.graph.symbols.file.get(symbol), span(evidence, symbol)))
            }
            Target::Place(_) => None,
        };
        Self { name: evidence.name_of(&target), target, lines }
    }

    pub fn named(evidence: &Evidence, name: &str) -> Result<Self> {
        let targets = evidence.context.targets()?;
        let located =
            file_and_lines(name).and_then(|(path, first, last)| match targets.place(path) {
                Ok(Place::File(file)) if evidence.is_indexed(file) => Some((file, first, last)),
                _ => None,
            });
        match located {
            Some((file, first, last)) => Self::at(evidence, file, first, last),
            None => Ok(Self::of(evidence, targets.any(name)?)),
        }
    }

    /// The symbol, if these are all of its lines.
    pub fn symbol(&self, evidence: &Evidence) -> Option<SymbolId> {
        let Target::Symbol(symbol) = self.target else { return None };
        self.lines.as_ref().filter(|(_, lines)| *lines == span(evidence, symbol)).map(|_| symbol)
    }

    /// A single line that names a definition stands for all of it, as it does in every answer.
    fn at(evidence: &Evidence, file: FileId, first: usize, last: Option<usize>) -> Result<Self> {
        let graph = &evidence.graph;
        let path = evidence.path(file);
        let on_disk = edited_text(evidence, path)?;
        let count =
            on_disk.as_ref().map_or(graph.files.lines.get(file) as usize, |it| it.lines().count());
        if !(1..=count).contains(&first) || last.is_some_and(|last| last < first) {
            let lines = counted(count, "line");
            return Err(
                BadCall(format!("{path} has {lines}; name one of them, or first-last")).into()
            );
        }
        let name =
            last.map_or_else(|| format!("{path}:{first}"), |it| format!("{path}:{first}-{it}"));
        let mut lines = first - 1..last.unwrap_or(first).min(count);
        // The caller counts lines in the file that they see.
        if let Some(text) = on_disk {
            let mut versions = Versions::new(evidence)?;
            let indexed = versions.of_text(&evidence.context.source(file)?);
            let carried = carry(&Excerpt::new(versions.of_text(&text), lines), &indexed);
            lines = carried.excerpt.map_or(0..0, |excerpt| excerpt.range);
            evidence.context.warn_first(match (lines.is_empty(), carried.is_changed) {
                (true, _) => format!("{name} was written after the index was built."),
                (_, true) => {
                    format!("{name} was edited after the index was built; this is its past.")
                }
                _ => format!("{name} is line {} of the indexed file.", lines.start + 1),
            });
        }
        let line = lines.start as u32 + 1;
        let around = graph.symbol_at(file, line).filter(|_| !lines.is_empty());
        let around = around.filter(|&symbol| graph.parent(symbol).is_some());
        Ok(match around {
            Some(symbol) if last.is_none() && graph.symbols.line.get(symbol) == line => {
                Self::of(evidence, Target::Symbol(symbol))
            }
            _ => Self {
                target: around.map_or(Target::Place(Place::File(file)), Target::Symbol),
                name,
                lines: Some((file, lines)),
            },
        })
    }
}

fn span(evidence: &Evidence, symbol: SymbolId) -> Range<usize> {
    let symbols = &evidence.graph.symbols;
    (symbols.start_line.get(symbol) as usize).saturating_sub(1)
        ..symbols.end_line.get(symbol) as usize
}

/// Reads `path:12`, `path:12-20` and `path:12:5`, whose last number is a column.
fn file_and_lines(name: &str) -> Option<(&str, usize, Option<usize>)> {
    let (path, lines) = name.rsplit_once(':')?;
    let is_number = |text: &str| text.parse::<usize>().is_ok();
    let before_column =
        path.rsplit_once(':').filter(|(_, line)| is_number(line) && is_number(lines));
    let (path, lines) = before_column.unwrap_or((path, lines));
    match lines.split_once('-') {
        Some((first, last)) => Some((path, first.parse().ok()?, Some(last.parse().ok()?))),
        None => Some((path, lines.parse().ok()?, None)),
    }
}

/// A file's text on disk, if that is not the indexed one.
fn edited_text(evidence: &Evidence, path: &str) -> Result<Option<String>> {
    if evidence.context.stale([path])?.is_empty() {
        return Ok(None);
    }
    let files = evidence.context.comparison()?;
    let text = evidence.graph.file(path).and_then(|file| files.on_disk(file));
    Ok(text.map(|text| almanac_format::secrets::redact(path, &text).into_owned()))
}
