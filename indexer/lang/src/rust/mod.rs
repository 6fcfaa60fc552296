//! Rust.

mod attributes;
mod definitions;
mod expressions;
mod imports;
mod libraries;
mod macros;
mod modules;
mod paths;
mod patterns;
mod rules;
mod types;

use std::sync::LazyLock;

use almanac_resolve::facts::{Builder, DeclId, DeclKind};
pub use rules::RULES;

use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::syntax::{Grammar, Node};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

pub fn extract(out: &mut Builder, text: &str) {
    recovery::parse(out, &GRAMMAR, text, |out, root| {
        let parent = out.import("super");
        out.declare(DeclKind::Link, Some(DeclId::ROOT), "super", parent);
        let module = DeclId::ROOT;
        let scope = DeclId::ROOT;
        let mut lower =
            Lower { out, module, scope, folder: String::new(), depth: 0, macro_depth: 0 };
        lower.module_body(root);
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    module: DeclId,
    /// The module, or the block inside it, that owns the items here.
    scope: DeclId,
    /// The names of the inline modules around the code, each with a closing `/`.
    folder: String,
    /// How many expressions, and how many macro invocations, enclose the code.
    depth: usize,
    macro_depth: usize,
}

/// Fields and macros have namespaces of their own, which their spelling in the facts keeps apart.
fn field_name(name: &str) -> String {
    format!(".{name}")
}

fn macro_name(name: &str) -> String {
    format!("{name}!")
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_expression" => flow_of_if(node),
        "for_expression" | "while_expression" | "loop_expression" => Flow::Branch,
        "match_expression" => Flow::Nest,
        // A match with n arms adds n - 1 paths.
        "match_arm" if node.preceding().any(|before| before.is("match_arm")) => Flow::Fork,
        "&&" | "||" => Flow::Fork,
        "function_item" | "impl_item" | "closure_parameters" => Flow::Apart,
        "string_literal" | "raw_string_literal" | "integer_literal" | "float_literal"
        | "boolean_literal" => Flow::Literal,
        _ => Flow::Plain,
    }
}
