//! Python.

mod assignments;
mod definitions;
mod expressions;
mod functions;
mod imports;
mod modules;
mod notebook;
mod rendering;
mod roots;
mod rules;
mod standard;
mod statements;
mod strings;

use std::sync::LazyLock;

use almanac_format::graph::Usage;
use almanac_format::paths::extension;
use almanac_resolve::facts::{Builder, DeclId, ExprId, Name};
pub(crate) use notebook::is_in_python;
pub use rules::RULES;

use super::metrics::Flow;
use super::recovery;
use super::syntax::{Grammar, Node};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(tree_sitter_python::LANGUAGE);
    grammar.respell = without_long_comments;
    grammar
});

/// The grammar reads a run of comment lines again at each of them, so the cost is its square.
fn without_long_comments(text: &str) -> Option<String> {
    const KEPT_LINES: usize = 100;
    let mut run = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        match line.trim_start().chars().next() {
            Some('#') => run += 1,
            Some(_) => run = 0,
            None => {}
        }
        if run > KEPT_LINES { "\n" } else { line }
    });
    Some(lines.collect()).filter(|shorter: &String| shorter.len() < text.len())
}

pub(crate) fn extract(out: &mut Builder, path: &str, text: &str) {
    if extension(path) != "ipynb" {
        return lower(out, path, text, &[]);
    }
    match notebook::code(text) {
        Some((code, origins)) => lower(out, path, &code, &origins),
        None => out.report("malformed notebook"),
    }
}

fn lower(out: &mut Builder, path: &str, text: &str, origins: &[u32]) {
    recovery::parse_excerpt(out, &GRAMMAR, text, origins, |out, root| {
        let frame = Frame { owner: Some(DeclId::ROOT), ..Frame::default() };
        let is_package = path.ends_with("__init__.py") || path.ends_with("__init__.pyi");
        let view_prefix = rendering::start(out, path, text);
        let mut lower = Lower {
            out,
            frame,
            is_package,
            forwards: is_package || !root.children().any(|it| it.kind().ends_with("_definition")),
            view_prefix,
            in_annotation: false,
            loading: Usage::Eager,
        };
        lower.docstring(root);
        lower.block(root);
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    frame: Frame,
    /// Whether the file is a package's `__init__`, whose imports are its exports.
    is_package: bool,
    /// Whether what it imports by `*` is meant for others, and not only for its own definitions.
    forwards: bool,
    /// What templates write before the name of one of its views.
    view_prefix: String,
    /// Whether strings are forward references.
    in_annotation: bool,
    /// Whether the code runs as the module is imported.
    loading: Usage,
}

/// The module, class or function whose body is being lowered.
#[derive(Default)]
struct Frame {
    /// The module or class of which assignments make members; `None` in a function.
    owner: Option<DeclId>,
    /// The nearest class around the code.
    class: Option<DeclId>,
    function: Option<DeclId>,
    /// Whether a function encloses this frame, and may bind the names that are not bound in it.
    is_closure: bool,
    /// Whether the class is an enumeration.
    is_enum: bool,
    /// Names that `global` has handed to the module.
    globals: Vec<Name>,
    /// Locals with a declared type.
    declared: Vec<(Name, ExprId)>,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" | "for_statement" | "while_statement" => Flow::Branch,
        "try_statement" | "match_statement" => Flow::Nest,
        "elif_clause"
        | "except_clause"
        | "case_clause"
        | "conditional_expression"
        | "boolean_operator"
        | "for_in_clause"
        | "if_clause" => Flow::Fork,
        "function_definition" | "class_definition" => Flow::Apart,
        "string" | "integer" | "float" | "true" | "false" => Flow::Literal,
        _ => Flow::Plain,
    }
}

/// The last name of `a.b.c` or of `a.b.c(...)`.
fn last_name<'t>(node: Node<'t>) -> &'t str {
    match node.kind() {
        "decorator" | "type" => last_name(node.first()),
        "call" => last_name(node.field("function")),
        "attribute" => node.field("attribute").text(),
        "identifier" => node.text(),
        _ => "",
    }
}

/// What stands between a string's quotes.
fn string_content<'t>(node: Node<'t>) -> Option<&'t str> {
    let start = node.child("string_start");
    let end = node.child("string_end");
    node.source().get(start.bytes().end..end.bytes().start).filter(|_| node.is("string"))
}

/// The value of a call's keyword argument.
fn keyword<'t>(arguments: Node<'t>, name: &str) -> Node<'t> {
    let named =
        |argument: &Node| argument.is("keyword_argument") && argument.field("name").text() == name;
    arguments.children().find(named).map_or(arguments.absent(), |argument| argument.field("value"))
}
