//! JavaScript and TypeScript, with JSX.

mod angular;
mod classes;
mod components;
mod definitions;
mod expressions;
mod functions;
mod imports;
mod jsdoc;
mod jsx;
mod loading;
mod manifests;
mod markup;
mod modules;
mod narrowing;
mod objects;
mod patterns;
mod registries;
mod respell;
mod rules;
mod statements;
mod strings;
mod test_cases;
mod tool_configs;
mod types;
mod variables;
mod wrappers;

use std::cell::OnceCell;
use std::sync::LazyLock;

use almanac_format::graph::Language;
use almanac_format::paths::{extension, file_name, folder_of};
use almanac_resolve::facts::{Builder, DeclId, ExprId, Key, Name};
pub(crate) use manifests::{is_config, read_config};
pub use rules::RULES;
use rustc_hash::FxHashSet;

use super::excerpt::cut;
use super::metrics::{Flow, flow_of_if};
use super::preamble::comment_text;
use super::recovery;
use super::syntax::{Grammar, Node};
use crate::templates::component::Component;
use crate::templates::{self, Registered};

/// `@flow` stands in the first comment, perhaps below a licence.
const MAX_PRAGMA_OFFSET: usize = 1_000;

static JAVASCRIPT: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(tree_sitter_javascript::LANGUAGE);
    grammar.respell = respell::javascript;
    grammar
});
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
    let component = Component::read(path, text);
    let text = component.as_ref().map_or(text, |component| &component.script);
    let grammar = match extension(path).as_str() {
        "tsx" => &TSX,
        _ if component.as_ref().is_some_and(|component| component.has_jsx) => &TSX,
        _ if is_typescript => &TYPESCRIPT,
        _ if has_flow_types() => &TSX,
        _ => &JAVASCRIPT,
    };
    recovery::parse(out, grammar, text, |out, root| {
        out.set_doc(&comment_text(&file_comment(root)));
        let is_module = root.has("import_statement") || root.has("export_statement");
        if !is_module && !is_typescript || extension(path) == "cts" {
            out.setting(Key::Option, "require", "");
        }
        if tool_configs::is_tool_config(file_name(path)) {
            tool_configs::read(out, root);
        }
        let mut lower = Lower::new(out, path, root, is_typescript);
        if is_typescript && component.is_none() {
            lower.value_names = Some(imports::value_names(root));
        }
        lower.typedefs(root);
        match &component {
            Some(component) => lower.component(component, root),
            None if lower.is_ambient && !is_module => lower.globals(root),
            None => lower.statements(root),
        }
        lower.mark_published();
    });
}

/// A file of markup, whose names are the members of the component that says it is its template.
pub(crate) fn extract_template(out: &mut Builder, path: &str, text: &str) {
    let owner = Registered::Owner(path).find(out);
    let Some(empty) = TSX.parse("", 1) else { return };
    let template = templates::angular::translate(text, 1);
    Lower::new(out, path, empty.root(), true).template(&template, markup::Names::MembersOf(owner));
}

impl<'b> Lower<'b> {
    fn new(out: &'b mut Builder, path: &str, root: Node<'b>, is_typescript: bool) -> Self {
        Self {
            out,
            is_typescript,
            is_ambient: file_name(path).contains(".d.") && is_typescript,
            frame: Frame::default(),
            module: DeclId::ROOT,
            in_arguments: false,
            published: Vec::new(),
            folder: folder_of(path).to_owned(),
            value_names: None,
            root,
            prefix: String::new(),
            proofs: Vec::new(),
            open_elements: Vec::new(),
            called: OnceCell::new(),
        }
    }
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

    folder: String,
    /// The names that are used as values, where the compiler drops the imports of all others.
    value_names: Option<FxHashSet<&'b str>>,
    /// The names that the file calls.
    called: OnceCell<FxHashSet<&'b str>>,
    root: Node<'b>,
    /// The properties that lead from the open definition to the type that is being lowered.
    prefix: String,
    /// What tests have proved of names, latest last; `None` where that no longer holds.
    proofs: Vec<(Name, Option<ExprId>)>,
    /// The JSX elements around the code; `None` for those that cannot be routes.
    open_elements: Vec<Option<jsx::Page>>,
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
