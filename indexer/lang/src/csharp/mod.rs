//! C#.

mod attributes;
mod calls;
mod classes;
mod conditions;
mod conversions;
mod creations;
mod expressions;
mod lambdas;
mod library;
mod literals;
mod methods;
mod modules;
mod parameters;
mod patterns;
pub(crate) mod projects;
mod properties;
mod queries;
mod rules;
mod statements;
mod types;
mod usings;

use std::sync::LazyLock;

use almanac_resolve::facts::{Builder, DeclId, ExprId, Name};
pub use rules::RULES;

use self::conditions::Arms;
use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::syntax::{Grammar, Node};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(tree_sitter_c_sharp::LANGUAGE);
    // A directive may stand between any two tokens.
    grammar.leave_out(|kind| {
        kind.starts_with("preproc_") || matches!(kind, "#" | "ignored_directive")
    });
    grammar.count_as_named(&["this", "base"]);
    grammar
});

pub(crate) fn extract(out: &mut Builder, text: &str) {
    let flattened = conditions::flattened(text);
    flattened.iter().for_each(|flattened| conditions::mention_dropped(out, text, flattened));
    recovery::parse(out, &GRAMMAR, flattened.as_deref().unwrap_or(text), |out, root| {
        let mut lower = Lower {
            out,
            arms: Arms::of(text),
            scope: DeclId::ROOT,
            class: None,
            type_parameters: Vec::new(),
            body: Body::default(),
            guarded: ExprId::UNKNOWN,
            keeps_strings: false,
        };
        lower.file(root);
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    arms: Arms,
    /// Where a name that no local has is looked up from.
    scope: DeclId,
    /// The innermost around the code that is being lowered.
    class: Option<DeclId>,
    /// Those in scope, the innermost last.
    type_parameters: Vec<(Name, ExprId)>,
    body: Body,
    /// What stands before the nearest `?.`.
    guarded: ExprId,
    /// Whether a framework may read the text of any string here.
    keeps_strings: bool,
}

/// Of the function or lambda that is being lowered.
#[derive(Default)]
struct Body {
    /// What a `return` is to give.
    wanted: ExprId,
    returned: Vec<ExprId>,
}

fn has_modifier(node: Node, word: &str) -> bool {
    node.children().any(|child| child.is("modifier") && child.text() == word)
}

/// `@` only lets a keyword be a name.
fn spelling<'t>(name: Node<'t>) -> &'t str {
    name.text().trim_start_matches('@')
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" => flow_of_if(node),
        "for_statement" | "foreach_statement" | "while_statement" | "do_statement" => Flow::Branch,
        "switch_statement" | "switch_expression" => Flow::Nest,
        "switch_section"
        | "switch_expression_arm"
        | "catch_clause"
        | "conditional_expression"
        | "&&"
        | "||"
        | "??" => Flow::Fork,
        "local_function_statement" => Flow::Apart,
        kind if kind.ends_with("_literal") => Flow::Literal,
        _ => Flow::Plain,
    }
}
