//! The reasons why a private definition that nothing names may still be needed.

use almanac_format::graph::{EdgeKind, Language, SymbolId, SymbolKind, SymbolRow};
use almanac_format::terms::is_identifier_char;
use anyhow::Result;

use crate::answer::lines;
use crate::insight::Evidence;
use crate::insight::mentions::{Mentions, has_word};
use crate::path_parts::folder_of;
use crate::walk;

/// With these, code can reach a definition of its own file by a name that it computes.
const REFLECTION: [&str; 7] =
    ["globals()", "locals()", "vars()", "getmembers(", "sys.modules[__name__]", "this[", "dir(self"];
/// A shorter piece of a string would match names by chance.
const MIN_FRAGMENT: usize = 3;

pub struct Safety<'a> {
    evidence: &'a Evidence<'a>,
    mentions: &'a Mentions<'a>,
    /// The pieces of names in the strings of functions that call `getattr`, such as `_on_` in `f"_on_{event}"`.
    fragments: Vec<String>,
}

impl<'a> Safety<'a> {
    pub fn new(evidence: &'a Evidence<'a>, mentions: &'a Mentions<'a>) -> Result<Self> {
        let mut fragments = Vec::new();
        for (symbol, _) in mentions.index.mentions("getattr")? {
            if evidence.graph.files.language.get(evidence.graph.symbols.file.get(symbol)) == Language::Python {
                fragments.extend(mentions.definition(symbol)?.lines().flat_map(name_fragments));
            }
        }
        fragments.sort_unstable();
        fragments.dedup();
        Ok(Self { evidence, mentions, fragments })
    }

    /// How a symbol may well be reached without its name, if there is a sign of that.
    pub fn hidden_use(&self, symbol: SymbolId) -> Result<Option<&'static str>> {
        let graph = &self.evidence.graph;
        let row = graph.symbols.row(symbol);
        let (language, source) = (graph.files.language.get(row.file), self.mentions.source(row.file)?);
        let fits = |fragment: &String| row.name.starts_with(fragment) || row.name.ends_with(fragment);
        let class = row.parent.filter(|_| row.kind == SymbolKind::Method && !row.name.starts_with('#'));
        let signs = [
            (is_script(language) && REFLECTION.iter().any(|it| source.contains(it)), "its file uses reflection"),
            (language == Language::Python && self.fragments.iter().any(fits), "getattr may build its name"),
            (class.is_some_and(|it| walk::has_outside_base(graph, it)), "it may override a library's method"),
            (language == Language::Rust && is_in_attributed_impl(&source, &row), "a macro on its impl may call it"),
        ];
        Ok(first_that_applies(signs))
    }

    /// Why deleting a symbol is not known to be safe, if it is not.
    pub fn doubt(&self, symbol: SymbolId) -> Result<Option<&'static str>> {
        let graph = &self.evidence.graph;
        let row = graph.symbols.row(symbol);
        let (language, source) = (graph.files.language.get(row.file), self.mentions.source(row.file)?);
        let is_script = is_script(language);
        // With more arguments, `eval` is given other names than the file's.
        let evaluates =
            || source.lines().any(|line| line.contains("eval(") && has_word(line, "eval") && !line.contains(','));
        let has_directive = || {
            lines(&source, row.start_line, row.line).lines().any(|line| {
                ["//export", "//go:", "//nolint", "//lint:"].iter().any(|it| line.contains(it))
                    || has_word(line, "noqa")
            })
        };
        let doubts = [
            (!row.decorators.is_empty() || has_directive(), "it has a decorator, an attribute or a directive"),
            (!graph.files.problem.get(row.file).is_empty(), "its file did not parse whole"),
            (self.has_unread_neighbour(&row), "a source file beside it was not indexed"),
            (is_script && evaluates(), "its file uses eval"),
            (is_script && self.may_be_hook(symbol, &row), "a base class or a subclass may rely on it"),
            (is_script && self.is_in_module(&row), "declarations in a namespace can merge with others"),
            (language == Language::JavaScript && is_global_script(&source), "a page may use a script's globals"),
            (self.may_act(symbol, &row)?, "removing its declaration may have other effects"),
        ];
        Ok(first_that_applies(doubts))
    }

    fn has_unread_neighbour(&self, row: &SymbolRow) -> bool {
        let (files, path) = (&self.evidence.graph.files, self.evidence.path(row.file));
        let (folder, extension) = (folder_of(path), path.rsplit('.').next());
        let below = self.evidence.graph.files_with_prefix(folder);
        files.path.range(below.clone()).zip(files.skipped.range(below)).any(|(other, reason)| {
            !reason.is_empty() && folder_of(other) == folder && other.rsplit('.').next() == extension
        })
    }

    /// A class with a base may register itself, and a method of one may be called by code that is not here.
    fn may_be_hook(&self, symbol: SymbolId, row: &SymbolRow) -> bool {
        let graph = &self.evidence.graph;
        match (row.kind, row.parent) {
            (SymbolKind::Method, Some(class)) if !row.name.starts_with(['#']) && !row.name.starts_with("__") => {
                !graph.symbols.bases.get(class).is_empty()
                    || !graph.symbols.decorators.get(class).is_empty()
                    || graph.incoming(class).any(|edge| graph.edges.kind.get(edge) == EdgeKind::Inherit)
            }
            (SymbolKind::Class, _) => {
                !row.bases.is_empty()
                    || graph.descendants(symbol).any(|it| !graph.symbols.decorators.get(it).is_empty())
            }
            _ => false,
        }
    }

    fn is_in_module(&self, row: &SymbolRow) -> bool {
        row.parent.is_some_and(|parent| self.evidence.graph.symbols.kind.get(parent) == SymbolKind::Module)
    }

    /// A value may come from a call, share its statement with others, or number the constants after it.
    fn may_act(&self, symbol: SymbolId, row: &SymbolRow) -> Result<bool> {
        if !matches!(row.kind, SymbolKind::Variable | SymbolKind::Constant) {
            return Ok(false);
        }
        let text = self.mentions.definition(symbol)?;
        Ok(text.split_once('=').is_none_or(|(names, value)| {
            names.contains(',')
                || value.contains(['(', '=', '`'])
                || has_word(value, "iota")
                || has_word(value, "await")
        }))
    }
}

fn first_that_applies<const N: usize>(reasons: [(bool, &'static str); N]) -> Option<&'static str> {
    reasons.into_iter().find(|&(applies, _)| applies).map(|(_, reason)| reason)
}

fn is_script(language: Language) -> bool {
    matches!(language, Language::Python | Language::JavaScript | Language::TypeScript)
}

fn is_in_attributed_impl(source: &str, row: &SymbolRow) -> bool {
    let above: Vec<_> = source.lines().take(row.line as usize).map(str::trim).collect();
    let mut upwards = above.iter().rev().skip_while(|line| !line.starts_with("impl")).skip(1);
    row.qualified.contains('.') && upwards.next().is_some_and(|line| line.ends_with(']') && !line.starts_with("#[cfg("))
}

fn is_global_script(source: &str) -> bool {
    !["import", "export", "exports", "require"].iter().any(|word| has_word(source, word))
}

/// The words in a line's strings that start or end a string, and that are joined to something else.
fn name_fragments(line: &str) -> Vec<String> {
    let strings = line.split(['"', '\'']).skip(1).step_by(2);
    let fragments = strings.flat_map(|string| {
        let head = string.split(|letter| !is_identifier_char(letter)).next().unwrap_or_default();
        let tail = string.rsplit(|letter| !is_identifier_char(letter)).next().unwrap_or_default();
        let is_template = string.contains(['{', '%']);
        let tail = if string.ends_with(&format!("%{tail}")) { tail.get(1..).unwrap_or_default() } else { tail };
        [head, tail].into_iter().filter(move |part| is_template || line.contains('+') || part.ends_with('_'))
    });
    fragments.filter(|part| part.len() >= MIN_FRAGMENT).map(str::to_owned).collect()
}
