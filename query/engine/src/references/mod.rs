//! Accounts for every line that uses a symbol or holds its name: by the graph where it has an edge,
//! and else by where in its file the name stands.

mod by_edge;
mod by_text;

use std::sync::Arc;

use almanac_format::graph::{FileId, SymbolId};
use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::grep::{Pattern, grep};
use crate::session::Context;

almanac_format::vocabulary! {
    /// The surest first.
    pub enum Certainty {
        Resolved = 0 as "resolved",
        Possible = 1 as "possible",
        /// The name is text here, and no code.
        Mention = 2 as "mention",
        /// A definition, or a use of something else that has the name.
        Other = 3 as "other",
    }
}

almanac_format::vocabulary! {
    /// What a line does with a name. Of several, the first stands for the line.
    pub enum Kind {
        Call = 0 as "call",
        Jsx = 1 as "jsx",
        Write = 2 as "write",
        Read = 3 as "read",
        Value = 4 as "value",
        Inheritance = 5 as "inheritance",
        Type = 6 as "type",
        Import = 7 as "import",
        /// A request whose URL matches a route that the symbol serves.
        Http = 8 as "http",
        /// A member that overrides or implements the symbol, or that the symbol does.
        Override = 9 as "override",
        Definition = 10 as "definition",
        /// Code of which no more is known.
        Code = 11 as "code",
        String = 12 as "string",
        Template = 13 as "template",
        Config = 14 as "config",
        Comment = 15 as "comment",
        Doc = 16 as "doc",
        /// Any other file that is not parsed.
        Text = 17 as "text",
    }
}

/// Sorts by place, and within a line the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub file: FileId,
    pub line: u32,
    pub certainty: Certainty,
    pub kind: Kind,
}

pub struct Wanted<'a> {
    pub name: &'a str,
    /// All that have the name and are meant; none if nothing defines it.
    pub symbols: &'a [SymbolId],
    pub kind: Option<Kind>,
    /// Whether to find every line that `git grep -w` does, which takes a pass over all files.
    pub is_exhaustive: bool,
}

pub struct References {
    /// One for each line, sorted by place.
    pub lines: Vec<Reference>,
    /// Of the files that hold the name.
    pub texts: FxHashMap<FileId, Arc<String>>,
}

pub fn find(context: &Context, wanted: &Wanted, files: &[FileId]) -> Result<References> {
    let graph = &context.graph()?;
    let mut lines = by_edge::find(graph, wanted.symbols);
    lines.retain(|reference| files.binary_search(&reference.file).is_ok());
    lines.sort_unstable();

    let pattern = match wanted.is_exhaustive {
        true => Pattern::GitWord(wanted.name),
        false => Pattern::Word(wanted.name),
    };
    let found = grep(context, &pattern, files.iter().copied())?;
    let judge = by_text::Judge::new(graph, wanted.symbols, context.expect_references()?);
    let written: Vec<_> = found.iter().flat_map(|matches| judge.lines(matches, &lines)).collect();
    lines.extend(written);
    lines.retain(|reference| wanted.kind.is_none_or(|kind| kind == reference.kind));
    lines.sort();
    lines.dedup_by_key(|reference| (reference.file, reference.line));
    let texts = found.into_iter().map(|matches| (matches.file, matches.text)).collect();
    Ok(References { lines, texts })
}
