//! The files and symbols that a document names, and whether they still exist.

use almanac_engine::walk;
use almanac_format::graph::{FileId, Role, SymbolId};
use almanac_format::history::ChangeKind;
use almanac_format::paths::{ends_with_parts, file_name, prefix_of};
use almanac_format::terms::{self, is_identifier_char};
use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mentions::Mentions;
use crate::{Citation, Evidence};

/// Documents with one of these in their path record the past, and rightly name what is gone.
const RECORDS: [&str; 9] =
    ["change", "history", "news", "release", "whatsnew", "migrat", "upgrad", "deprecat", "porting"];

pub(crate) enum Link {
    To(FileId),
    /// With the evidence that it is gone.
    Gone(String),
    /// Nothing shows that the words are about this repository.
    Unknown,
}

pub(crate) fn is_record(path: &str) -> bool {
    let path = path.to_lowercase();
    RECORDS.iter().any(|word| path.contains(word))
}

/// What a document has between backticks, with its line. Fenced examples are left out.
pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let mut fenced = false;
    let prose = (1..).zip(text.lines()).filter(move |(_, line)| {
        let is_fence = almanac_format::markdown::fence(line).is_some();
        fenced ^= is_fence;
        !fenced && !is_fence
    });
    prose.flat_map(|(number, line)| {
        let inner = line.split('`').skip(1).take(line.matches('`').count().saturating_sub(1));
        let spans =
            inner.filter(|span| !span.is_empty()).step_by(2).filter(|span| !span.contains(' '));
        spans.map(move |span| (number, span.trim_start_matches('~')))
    })
}

pub(crate) struct Links<'e> {
    evidence: &'e Evidence<'e>,
    mentions: &'e Mentions<'e>,
    /// The newest change that took each path away.
    removals: FxHashMap<&'e str, almanac_format::history::ChangeId>,
    file_names: FxHashSet<&'e str>,
}

impl<'e> Links<'e> {
    pub(crate) fn new(evidence: &'e Evidence<'e>, mentions: &'e Mentions<'e>) -> Self {
        let removals = evidence.history.iter().flat_map(|history| {
            let changes = history.changes;
            changes.ids().rev().filter_map(move |change| match changes.kind.get(change) {
                ChangeKind::Deleted => Some((changes.path.get(change), change)),
                ChangeKind::Renamed | ChangeKind::Moved => Some((changes.from.get(change), change)),
                ChangeKind::Added | ChangeKind::Modified => None,
            })
        });
        let file_names = evidence.graph.files.path.iter().map(file_name).collect();
        Self { evidence, mentions, removals: removals.collect(), file_names }
    }

    pub(crate) fn follow(&self, span: &str) -> Result<Link> {
        let path = span.trim_start_matches("./");
        if let Some(file) = self.evidence.graph.file(path) {
            return Ok(Link::To(file));
        }
        if path.contains('/') || self.removals.contains_key(path) {
            return Ok(self.missing_path(path));
        }
        let (name, is_call) =
            span.split_once('(').map_or((span, false), |(name, _)| (name, span.ends_with(')')));
        let parts: Vec<_> = name.split(['.', ':']).filter(|part| !part.is_empty()).collect();
        if !parts.iter().all(|part| part.chars().all(is_identifier_char)) {
            return Ok(Link::Unknown);
        }
        match parts[..] {
            [.., owner, member] => self.member(owner, member),
            [name] => self.bare_name(name, is_call),
            [] => Ok(Link::Unknown),
        }
    }

    fn missing_path(&self, path: &str) -> Link {
        let graph = &self.evidence.graph;
        let folder = prefix_of(path);
        let name = file_name(path);
        // A path may be meant from another folder, such as that of an example.
        let exists_elsewhere = self.file_names.contains(name)
            && graph.files.path.iter().any(|other| ends_with_parts(other, path));
        if exists_elsewhere || !name.contains('.') {
            return Link::Unknown;
        }
        if let Some((history, &change)) =
            self.evidence.history.as_ref().zip(self.removals.get(path))
        {
            let change = history.changes.row(change);
            let Citation { commit, date, .. } = Citation::of(history, change.commit);
            let fate = if change.from.is_empty() {
                "deleted".to_owned()
            } else {
                format!("moved to {}", change.path)
            };
            return Link::Gone(format!(
                "{fate} by {} on {date}",
                almanac_engine::session::short_commit(&commit)
            ));
        }
        let has_extension = |other: &str| other.rsplit('.').next() == name.rsplit('.').next();
        let mut neighbours = graph.files_with_prefix(folder).map(|index| FileId(index as u32));
        let is_plain =
            name.chars().all(|letter| is_identifier_char(letter) || ".-".contains(letter));
        if is_plain
            && neighbours.any(|file| {
                self.evidence.is_product(file) && has_extension(self.evidence.path(file))
            })
        {
            return Link::Gone(format!("{folder} has no such file"));
        }
        Link::Unknown
    }

    fn member(&self, owner: &str, member: &str) -> Result<Link> {
        let graph = &self.evidence.graph;
        let Some(owner) =
            self.sole_definition(owner).filter(|&it| graph.symbols.kind.get(it).is_type())
        else {
            return Ok(self
                .sole_definition(member)
                .map_or(Link::Unknown, |it| Link::To(graph.symbols.file.get(it))));
        };
        Ok(if self.is_in_code(member)? || walk::has_outside_base(graph, owner) {
            Link::To(graph.symbols.file.get(owner))
        } else {
            Link::Gone(format!("{} has no such member", graph.public_id(owner)))
        })
    }

    /// Only `two_words()` is clearly a function of some program, where `word` may be anything.
    fn bare_name(&self, name: &str, is_call: bool) -> Result<Link> {
        if let Some(symbol) = self.sole_definition(name) {
            return Ok(Link::To(self.evidence.graph.symbols.file.get(symbol)));
        }
        let is_gone = is_call
            && !name.starts_with("__")
            && terms::words(name).len() > 1
            && !self.is_in_code(name)?;
        Ok(if is_gone { Link::Gone("no code has this name".to_owned()) } else { Link::Unknown })
    }

    fn sole_definition(&self, name: &str) -> Option<SymbolId> {
        let symbols = &self.evidence.graph.symbols;
        let mut found = self.evidence.graph.named(name).filter(|&symbol| {
            symbols.name.get(symbol) == name && self.evidence.is_product(symbols.file.get(symbol))
        });
        found.next().filter(|_| found.next().is_none())
    }

    fn is_in_code(&self, name: &str) -> Result<bool> {
        Ok(self.mentions.first(name, |file| self.evidence.role(file) != Role::Doc)?.is_some())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn spans_come_from_markdown_and_restructured_text() {
        let text = "Call `a()` or ``b.c``, not `d e`.\n- ```\n`f`\n  ```\n:meth:`~g.h` and `open";
        assert_eq!(
            super::code_spans(text).collect::<Vec<_>>(),
            [(1, "a()"), (1, "b.c"), (5, "g.h")]
        );
    }
}
