//! JavaScript and TypeScript, with JSX.

mod classes;
mod definitions;
mod expressions;
mod functions;
mod imports;
mod jsdoc;
mod jsx;
mod manifests;
mod modules;
mod narrowing;
mod objects;
mod patterns;
mod respell;
mod routes;
mod rules;
mod statements;
mod test_cases;
mod types;
mod variables;
mod wrappers;

use std::cell::OnceCell;
use std::sync::LazyLock;

use almanac_format::graph::Language;
pub use manifests::{is_config, read_config, read_package};
pub use rules::RULES;
use rustc_hash::FxHashSet;

use super::detect::extension;
use super::excerpt::cut;
use super::metrics::{Flow, flow_of_if};
use super::preamble::comment_text;
use super::recovery;
use super::syntax::{Grammar, Node};
use almanac_format::paths::file_name;
use almanac_resolve::facts::{Builder, DeclId, ExprId, Name};

/// `@flow` stands in the first comment, perhaps below a licence.
const MAX_PRAGMA_OFFSET: usize = 1_000;

static JAVASCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_javascript::LANGUAGE));
static TYPESCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| typed(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()));
static TSX: LazyLock<Grammar> =
    LazyLock::new(|| typed(tree_sitter_typescript::LANGUAGE_TSX.into()));

fn typed(language: tree_sitter::Language) -> Grammar {
    let mut grammar = Grammar::new(language);
    grammar.respell = respell::typescript;
    grammar
}

pub fn extract(out: &mut Builder, language: Language, path: &str, text: &str) {
    let is_typescript = language == Language::TypeScript;
    let has_flow_types = || cut(text, MAX_PRAGMA_OFFSET).contains("@flow");
    let grammar = match extension(path).as_str() {
        "tsx" => &TSX,
        _ if is_typescript => &TYPESCRIPT,
        _ if has_flow_types() => &TSX,
        _ => &JAVASCRIPT,
    };
    recovery::parse(out, grammar, text, |out, root| {
        out.set_doc(&comment_text(&file_comment(root)));
        let mut lower = Lower {
            out,
            is_typescript,
            is_ambient: file_name(path).contains(".d.") && is_typescript,
            frame: Frame::default(),
            module: DeclId::ROOT,
            in_arguments: false,
            published: Vec::new(),

            root,
            prefix: String::new(),
            proofs: Vec::new(),
            called: OnceCell::new(),
        };
        lower.typedefs(root);
        let is_module = root.has("import_statement") || root.has("export_statement");
        if lower.is_ambient && !is_module {
            lower.globals(root);
        } else {
            lower.statements(root);
        }
        lower.mark_published();
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    is_typescript: bool,
    /// Whether declarations are exported without saying so, as in a `.d.ts` file.
    is_ambient: bool,
    frame: Frame,
    /// The file or namespace that `export` adds to.
    module: DeclId,
    /// Whether the code is an argument, where a function in an object is a callback and no
    /// definition.
    in_arguments: bool,
    /// Names that are exported away from their declaration.
    published: Vec<Name>,

    /// The names that the file calls.
    called: OnceCell<FxHashSet<&'b str>>,
    root: Node<'b>,
    /// The properties that lead from the open definition to the type that is being lowered.
    prefix: String,
    /// What tests have proved of names, latest last; `None` where that no longer holds.
    proofs: Vec<(Name, Option<ExprId>)>,
}

/// The function whose body is being lowered.
#[derive(Default)]
struct Frame {
    function: Option<DeclId>,
    this: ExprId,
    /// The class whose base `super` means.
    class: Option<DeclId>,
    /// The type that `return` statements must give.
    expected: ExprId,
    returns: Vec<ExprId>,
}

/// The comment at the top, unless it is a licence or belongs to the first declaration.
fn file_comment(root: Node) -> Vec<Node> {
    let mut parts = root.parts().skip_while(|part| part.is("hash_bang_line"));
    let mut comments: Vec<Node> = Vec::new();
    let next = parts.find(|&part| {
        let continues = part.is_comment()
            && comments.last().is_none_or(|last| last.end_line() + 1 == part.line());
        comments.extend(continues.then_some(part));
        !continues
    });
    let stands_apart = comments.last().zip(next).is_none_or(|(last, next)| {
        last.end_line() + 1 < next.line()
            || next.is("import_statement")
            || last.text().contains("@module")
    });
    let is_licence = comments.iter().any(|comment| {
        ["Copyright", "@license", "SPDX"].iter().any(|word| comment.text().contains(word))
    });
    if stands_apart && !is_licence { comments } else { Vec::new() }
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" => flow_of_if(node),
        "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => Flow::Branch,
        "switch_statement" | "try_statement" => Flow::Nest,
        "switch_case" | "catch_clause" | "ternary_expression" | "&&" | "||" | "??" => Flow::Fork,
        "function_declaration" | "class_declaration" | "method_definition" => Flow::Apart,
        "variable_declarator" if is_function(node.field("value")) => Flow::Apart,
        "string" | "number" | "regex" | "true" | "false" => Flow::Literal,
        _ => Flow::Plain,
    }
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// An expression without the parentheses and type assertions around it.
fn unwrapped(node: Node) -> Node {
    match node.kind() {
        "parenthesized_expression"
        | "as_expression"
        | "satisfies_expression"
        | "non_null_expression" => unwrapped(node.first()),
        _ => node,
    }
}

fn string_content<'t>(node: Node<'t>) -> Option<&'t str> {
    let is_plain =
        node.is("string") || node.is("template_string") && !node.has("template_substitution");
    node.text().get(1..node.text().len().saturating_sub(1)).filter(|_| is_plain)
}

/// The name of a property, which may be written as a string.
fn key<'t>(node: Node<'t>) -> &'t str {
    string_content(node).unwrap_or(node.text())
}
