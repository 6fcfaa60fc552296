//! C and C++, which share their headers and so one lowering.
//!
//! `preprocess` makes a file fit for the grammar. Names are then found as a compiler finds them,
//! among the declarations that a file includes (`visibility`), and `linker` leads on from a
//! declaration to its definitions.

mod calls;
mod cases;
pub(crate) mod compile_commands;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod includes;
mod initialisers;
mod linker;
mod loose;
mod macros;
mod namespaces;
mod pasting;
mod preprocess;
mod records;
mod rules;
mod standard;
mod statements;
mod systems;
mod types;
mod visibility;

use std::sync::LazyLock;

use almanac_format::paths::extension;
use almanac_resolve::facts::{Builder, DeclId, ExprId, Name};
use preprocess::{Extract, Prepared, Taken};
pub use rules::RULES;
use rustc_hash::{FxHashMap, FxHashSet};

use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::syntax::{Grammar, Node};

static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
static CPP: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));

pub(crate) fn extract(out: &mut Builder, path: &str, text: &str) {
    // An error that spills out of a function costs all that follows it. So such functions are
    // read again from their tokens alone.
    let lost = lower(out, path, text, &[]);
    if !lost.is_empty() {
        lower(out, path, text, &lost);
    }
}

/// Lowers nothing, and gives where they start, if the parse loses bodies and none are `lost` yet.
fn lower(out: &mut Builder, path: &str, text: &str, lost: &[usize]) -> Vec<usize> {
    let prepared = Prepared::new(text, lost);
    let extension = extension(path);
    let is_cpp = extension != "c" && (extension != "h" || prepared.is_cpp);
    let mut newly_lost = Vec::new();
    recovery::parse(out, if is_cpp { &CPP } else { &C }, &prepared.text, |out, root| {
        if lost.is_empty() && root.has_errors() && root.source().len() == text.len() {
            newly_lost = lost_bodies(&prepared, root);
        }
        if !newly_lost.is_empty() {
            return;
        }
        let undefined = prepared.extracts.iter().filter(|it| it.what == Taken::Undefine);
        let mut lower = Lower {
            at: Place::top(out),
            out,
            path,
            text,
            is_cpp,
            is_header: is_header(path),
            prepared: &prepared,
            extracts: &prepared.extracts,
            comments: root.descendants().filter(|node| node.is_comment()).collect(),
            redefined: undefined.map(|it| (it.tokens[0].text, None)).collect(),
            generics: Vec::new(),
            has_local_tags: false,
            has_tests: false,
        };
        lower.each(root);
        lower.catch_up(u32::MAX);
    });
    newly_lost
}

/// Where those start that the grammar does not end at their own brace.
fn lost_bodies(prepared: &Prepared, root: Node) -> Vec<usize> {
    let blocks =
        root.descendants().filter(|it| it.is("compound_statement") || it.is("initializer_list"));
    let blocks: FxHashSet<_> = blocks.map(Node::bytes).collect();
    prepared.bodies.iter().filter(|body| !blocks.contains(body)).map(|body| body.start).collect()
}

/// Whether a file is written to be included.
fn is_header(path: &str) -> bool {
    !matches!(extension(path).as_str(), "c" | "cc" | "cpp" | "cxx" | "c++")
}

struct Lower<'b> {
    out: &'b mut Builder,
    path: &'b str,
    /// As it was before it was prepared.
    text: &'b str,
    is_cpp: bool,
    is_header: bool,
    prepared: &'b Prepared<'b>,
    /// Those that are not lowered yet.
    extracts: &'b [Extract<'b>],
    comments: Vec<Node<'b>>,
    /// The latest definition of each macro that the file undefines, and so may define again.
    redefined: FxHashMap<&'b str, Option<DeclId>>,
    at: Place,
    /// The parameters of the `template` whose class or function comes next.
    generics: Vec<ExprId>,
    has_local_tags: bool,
    has_tests: bool,
}

/// What is around the code that is being lowered.
#[derive(Clone, Copy)]
struct Place {
    /// The namespace or type that gets what is declared.
    owner: DeclId,
    /// Its dotted path.
    path: Name,
    /// The innermost namespace.
    namespace: DeclId,
    global: DeclId,
    scope: DeclId,
    this: Option<ExprId>,
    function: Option<DeclId>,
    /// In an anonymous namespace.
    is_internal: bool,
    /// Among private members, or inside a type that no other file can name.
    is_private: bool,
}

impl Place {
    fn top(out: &mut Builder) -> Self {
        let global = out.namespace("");
        let all = out.import("");
        Self {
            owner: global,
            path: Name::EMPTY,
            namespace: global,
            global,
            scope: out.scope(DeclId::ROOT, &[all]),
            this: None,
            function: None,
            is_internal: false,
            is_private: false,
        }
    }

    fn is_in_type(self) -> bool {
        self.function.is_none() && self.owner != self.namespace
    }
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" => flow_of_if(node),
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => Flow::Branch,
        "switch_statement" => Flow::Nest,
        "case" | "catch_clause" | "conditional_expression" | "&&" | "||" => Flow::Fork,
        "field_declaration_list" => Flow::Apart,
        "string_literal" | "raw_string_literal" | "char_literal" | "number_literal" | "true"
        | "false" => Flow::Literal,
        _ => Flow::Plain,
    }
}
