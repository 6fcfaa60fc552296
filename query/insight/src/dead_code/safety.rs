//! The reasons why a private definition that nothing names may still be needed.

use almanac_format::graph::{EdgeKind, FileId, Language, SymbolId, SymbolKind, SymbolRow};
use almanac_format::terms::is_identifier_char;
use anyhow::Result;

use super::conventions::Conventions;
use super::{dotnet, jvm, wiring};
use crate::Evidence;
use crate::mentions::{Mentions, has_word};

/// With these, code can reach a definition of its own file by a name that it computes.
const REFLECTION: &[&str] = &[
    "globals()",
    "locals()",
    "vars()",
    "getmembers(",
    "sys.modules[__name__]",
    "this[",
    "dir(self",
    "dir(cls",
    "dir(type(",
    "vars(cls",
    "vars(type(",
    "cls.__dict__",
    "__class__.__dict__",
    "type(self).__dict__",
    "getOwnPropertyNames(",
    "Reflect.get(this",
    "Reflect.ownKeys(",
    "(this as any)[",
];
/// Beside `getattr`, these put an underscore before a name that is computed.
const MAKING_PRIVATE: &[&str] =
    &["\"_\" +", "'_' +", "\"_\"+", "'_'+", "\"_{", "'_{", "\"_%s", "'_%s"];
/// Comments that speak to Go's compiler or linters.
const DIRECTIVES: [&str; 4] = ["//export", "//go:", "//nolint", "//lint:"];
/// A shorter piece of a string would match names by chance.
const MIN_FRAGMENT: usize = 3;

/// The pieces of names in the strings of functions that call `getattr`, such as `_on_` in
/// `f"_on_{event}"`.
pub(super) fn getattr_fragments(evidence: &Evidence, mentions: &Mentions) -> Result<Vec<String>> {
    let mut fragments = Vec::new();
    for (symbol, _) in mentions.index.mentions("getattr")? {
        if evidence.graph.files.language.get(evidence.graph.symbols.file.get(symbol))
            == Language::Python
        {
            fragments.extend(mentions.definition(symbol)?.lines().flat_map(name_fragments));
        }
    }
    fragments.sort_unstable();
    fragments.dedup();
    Ok(fragments)
}

/// Judges the definitions of one file, which it reads once.
pub(super) struct Safety<'a> {
    evidence: &'a Evidence<'a>,
    fragments: &'a [String],
    language: Language,
    conventions: Conventions,
    lines: Vec<&'a str>,
    /// For each line: in Rust, whether the last `impl` has an attribute; in TypeScript, whether it
    /// is under `declare`.
    is_marked: Vec<bool>,
    reflects: bool,
    evaluates: bool,
    is_global_script: bool,
}

impl<'a> Safety<'a> {
    /// `fragments` are the repository's [`getattr_fragments`].
    pub(super) fn new(
        evidence: &'a Evidence<'a>,
        fragments: &'a [String],
        file: FileId,
        source: &'a str,
    ) -> Self {
        let language = evidence.graph.files.language.get(file);
        let lines = Vec::from_iter(source.lines());
        // With more arguments, `eval` is given other names than the file's.
        let evaluates =
            |line: &&str| line.contains("eval(") && has_word(line, "eval") && !line.contains(',');
        let has_any = |marks: &[&str]| marks.iter().any(|mark| source.contains(mark));
        Self {
            evidence,
            fragments,
            language,
            conventions: Conventions::of(language, source),
            is_marked: match language {
                Language::Rust => after_attributed_impl(&lines),
                Language::TypeScript => under_declare(&lines),
                _ => Vec::new(),
            },
            reflects: is_script(language)
                && (has_any(REFLECTION) || has_any(&["getattr("]) && has_any(MAKING_PRIVATE)),
            evaluates: is_script(language) && lines.iter().any(evaluates),
            is_global_script: is_global_script(language, source),
            lines,
        }
    }

    /// How a symbol may well be reached without its name, if there is a sign of that.
    pub(super) fn hidden_use(&self, symbol: SymbolId) -> Option<&'static str> {
        let graph = &self.evidence.graph;
        let row = graph.symbols.row(symbol);
        let fits =
            |fragment: &String| row.name.starts_with(fragment) || row.name.ends_with(fragment);
        let signs = [
            (self.reflects, "its file uses reflection"),
            (
                self.language == Language::Python && self.fragments.iter().any(fits),
                "getattr may build its name",
            ),
            (
                self.language == Language::Rust
                    && row.qualified.contains('.')
                    && self.is_marked(&row),
                "a macro on its impl may call it",
            ),
        ];
        let in_graph = || match self.language {
            Language::CSharp => dotnet::sign(graph, symbol),
            _ => wiring::sign(graph, symbol),
        };
        first_that_applies(signs).or_else(in_graph)
    }

    /// Why deleting a symbol is not known to be safe, if it is not.
    pub(super) fn doubt(&self, symbol: SymbolId) -> Option<&'static str> {
        let graph = &self.evidence.graph;
        let row = graph.symbols.row(symbol);
        let is_script = is_script(self.language);
        let doubts = [
            (
                !row.decorators.is_empty() || self.has_directive(&row),
                "it has a decorator, an attribute or a directive",
            ),
            (!graph.files.problem.get(row.file).is_empty(), "its file did not parse whole"),
            (self.evaluates, "its file uses eval"),
            (
                is_script && self.may_be_hook(symbol, &row),
                "a base class or a subclass may rely on it",
            ),
            (
                is_script && self.is_in_module(&row),
                "declarations in a namespace can merge with others",
            ),
            (
                self.language == Language::TypeScript && self.is_marked(&row),
                "it augments or declares what exists elsewhere",
            ),
            (
                self.is_global_script
                    && (self.language == Language::JavaScript || row.kind != SymbolKind::Function),
                "a page may use a script's globals, and the compiler merges their types",
            ),
            (is_script && self.is_open_method(&row), "a library that gets the object may call it"),
            (self.language == Language::Python && self.has_doctest(&row), "it holds a doctest"),
            (
                self.language == Language::Rust && self.is_in_attributed_module(&row),
                "a macro on its module may use it",
            ),
            (self.may_act(&row), "removing its declaration may have other effects"),
        ];
        let on_jvm = || jvm::doubt(&row).filter(|_| self.language.family() == Language::Java);
        first_that_applies(doubts)
            .or_else(on_jvm)
            .or_else(|| dotnet::doubt(&row).filter(|_| self.language == Language::CSharp))
            .or_else(|| self.conventions.doubt(&row))
    }

    fn between(&self, first: u32, last: u32) -> &[&'a str] {
        self.lines
            .get(first.saturating_sub(1) as usize..self.lines.len().min(last as usize))
            .unwrap_or_default()
    }

    fn has_directive(&self, row: &SymbolRow) -> bool {
        let is_directive =
            |line: &&str| DIRECTIVES.iter().any(|it| line.contains(it)) || has_word(line, "noqa");
        self.between(row.start_line, row.line).iter().any(is_directive)
    }

    fn is_marked(&self, row: &SymbolRow) -> bool {
        self.is_marked.get(row.line.saturating_sub(1) as usize) == Some(&true)
    }

    /// Whoever gets an object of a private class can call what the class does not mark as private.
    fn is_open_method(&self, row: &SymbolRow) -> bool {
        row.kind == SymbolKind::Method
            && !row.name.starts_with(['_', '#'])
            && !self.between(row.line, row.line).iter().any(|line| has_word(line, "private"))
    }

    fn has_doctest(&self, row: &SymbolRow) -> bool {
        let lines = self.between(row.line, row.end_line);
        lines.iter().any(|line| line.trim_start().starts_with(">>> "))
    }

    /// A macro on a module, such as `#[pymodule]`, reads all that is in it.
    fn is_in_attributed_module(&self, row: &SymbolRow) -> bool {
        let symbols = &self.evidence.graph.symbols;
        let mut around = row.parent.into_iter().flat_map(|it| self.evidence.graph.lineage(it));
        around.any(|outer| {
            let mut attributes = symbols.decorators.get(outer).lines();
            symbols.kind.get(outer) == SymbolKind::Module
                && attributes.any(|it| !has_word(it, "cfg") && !has_word(it, "allow"))
        })
    }

    /// A class with a base may register itself, and a method of one may be called by code that is
    /// not here.
    fn may_be_hook(&self, symbol: SymbolId, row: &SymbolRow) -> bool {
        let graph = &self.evidence.graph;
        match (row.kind, row.parent) {
            (SymbolKind::Method, Some(class))
                if !row.name.starts_with(['#']) && !row.name.starts_with("__") =>
            {
                !graph.symbols.bases.get(class).is_empty()
                    || !graph.symbols.decorators.get(class).is_empty()
                    || graph
                        .incoming(class)
                        .any(|edge| graph.edges.kind.get(edge) == EdgeKind::Inherit)
            }
            (SymbolKind::Class, _) => {
                !row.bases.is_empty()
                    || graph
                        .descendants(symbol)
                        .any(|it| !graph.symbols.decorators.get(it).is_empty())
            }
            _ => false,
        }
    }

    fn is_in_module(&self, row: &SymbolRow) -> bool {
        row.parent.is_some_and(|parent| {
            self.evidence.graph.symbols.kind.get(parent) == SymbolKind::Module
        })
    }

    /// Whether a variable's value comes from a call, which may be what the statement is for.
    pub(super) fn is_made_by_call(&self, symbol: SymbolId) -> bool {
        let row = self.evidence.graph.symbols.row(symbol);
        let graph = &self.evidence.graph;
        is_script(self.language)
            && matches!(row.kind, SymbolKind::Variable | SymbolKind::Constant)
            && graph.outgoing(symbol).any(|edge| graph.edges.kind.get(edge) == EdgeKind::Call)
    }

    /// A value may come from a call, share its statement with others, or number the constants after
    /// it.
    fn may_act(&self, row: &SymbolRow) -> bool {
        if !matches!(row.kind, SymbolKind::Variable | SymbolKind::Constant) {
            return false;
        }
        let text = self.between(row.line, row.end_line).join("\n");
        text.split_once('=').is_none_or(|(names, value)| {
            names.contains(',')
                || value.contains(['(', '=', '`'])
                || has_word(value, "iota")
                || has_word(value, "await")
        })
    }
}

fn after_attributed_impl<'a>(lines: &[&'a str]) -> Vec<bool> {
    let (mut above, mut is_attributed) = ("", false);
    let next = |line: &&'a str| {
        if line.trim_start().starts_with("impl") {
            is_attributed = above.ends_with(']') && !above.starts_with("#[cfg(");
        }
        above = line.trim();
        is_attributed
    };
    lines.iter().map(next).collect()
}

/// What stands there says what exists elsewhere, or adds to a type that the compiler merges it with.
fn under_declare(lines: &[&str]) -> Vec<bool> {
    // The indentation of the open declaration, and its open braces.
    let mut open = None;
    let next = |line: &&str| {
        let indentation = line.len() - line.trim_start().len();
        if line.trim_start().trim_start_matches("export ").starts_with("declare ") {
            open = Some((indentation, 0));
        }
        let Some((outer, depth)) = &mut open else { return false };
        *depth += line.matches('{').count().cast_signed() - line.matches('}').count().cast_signed();
        // Strings may hold braces and a block may not be indented, so both must say that it ended.
        let is_end = line.contains(['}', ';']) || !has_word(line, "declare");
        if *depth <= 0 && indentation <= *outer && is_end {
            open = None;
        }
        true
    };
    lines.iter().map(next).collect()
}

fn first_that_applies<const N: usize>(reasons: [(bool, &'static str); N]) -> Option<&'static str> {
    reasons.into_iter().find(|&(applies, _)| applies).map(|(_, reason)| reason)
}

fn is_script(language: Language) -> bool {
    matches!(language, Language::Python | Language::JavaScript | Language::TypeScript)
}

fn is_global_script(language: Language, source: &str) -> bool {
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '*']);
    let has_word_of = |words: &[&str]| {
        let mut code = source.lines().filter(|line| !is_comment(line));
        code.any(|line| words.iter().any(|word| has_word(line, word)))
    };
    match language {
        Language::JavaScript => !has_word_of(&["import", "export", "exports", "require"]),
        Language::TypeScript => !has_word_of(&["import", "export"]),
        _ => false,
    }
}

/// The words in a line's strings that start or end a string, and that are joined to something else.
fn name_fragments(line: &str) -> Vec<String> {
    let strings = line.split(['"', '\'']).skip(1).step_by(2);
    let fragments = strings.flat_map(|string| {
        let head = string.split(|letter| !is_identifier_char(letter)).next().unwrap_or_default();
        let tail = string.rsplit(|letter| !is_identifier_char(letter)).next().unwrap_or_default();
        let is_template = string.contains(['{', '%']);
        let tail = if string.ends_with(&format!("%{tail}")) {
            tail.get(1..).unwrap_or_default()
        } else {
            tail
        };
        [head, tail]
            .into_iter()
            .filter(move |part| is_template || line.contains('+') || part.ends_with('_'))
    });
    fragments.filter(|part| part.len() >= MIN_FRAGMENT).map(str::to_owned).collect()
}
