//! Java.

mod annotations;
mod builds;
mod calls;
mod classes;
mod conversions;
mod expressions;
mod imports;
mod javadoc;
mod library;
mod lombok;
mod made;
mod members;
mod modules;
mod platforms;
mod respell;
mod rules;
mod statements;
mod types;

use std::sync::LazyLock;

use almanac_resolve::facts::{Builder, DeclId, ExprId, Name};
pub(crate) use builds::read as read_build;
pub use rules::RULES;
use rustc_hash::FxHashSet;

use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::syntax::{Grammar, Node};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(tree_sitter_java::LANGUAGE);
    grammar.respell = respell::without_newer_syntax;
    grammar
});

pub(crate) fn extract(out: &mut Builder, text: &str) {
    recovery::parse(out, &GRAMMAR, text, |out, root| {
        let mut lower = Lower {
            out,
            package: DeclId::ROOT,
            scope: DeclId::ROOT,
            classes: Vec::new(),
            results: Results::default(),
            local_types: FxHashSet::default(),
            keeps_strings: false,
            has_lombok: false,
        };
        lower.header(root);
        lower.each(root);
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    /// The owner of the file's outermost types.
    package: DeclId,
    /// Where a name that no local has is looked up from.
    scope: DeclId,
    /// Those around the code that is being lowered, the innermost last.
    classes: Vec<DeclId>,
    results: Results,
    /// The names of type parameters and local classes, which a variable may have too.
    local_types: FxHashSet<Name>,
    /// Whether a framework may read the text of any string here.
    keeps_strings: bool,
    has_lombok: bool,
}

/// Of the method, lambda or `switch` that is being lowered.
#[derive(Default)]
struct Results {
    wanted: ExprId,
    returned: Vec<ExprId>,
    yielded: Vec<ExprId>,
}

fn has_modifier(node: Node, word: &str) -> bool {
    node.child("modifiers").has(word)
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" => flow_of_if(node),
        "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => {
            Flow::Branch
        }
        "switch_expression" => Flow::Nest,
        "switch_label" | "catch_clause" | "ternary_expression" | "&&" | "||" => Flow::Fork,
        "class_body" => Flow::Apart,
        kind if kind.ends_with("_literal") => Flow::Literal,
        _ => Flow::Plain,
    }
}
