//! Go.

mod definitions;
mod expressions;
mod imports;
mod module_files;
mod modules;
mod platforms;
mod respell;
mod rules;
mod statements;
mod types;

use std::sync::LazyLock;

use almanac_resolve::facts::{Builder, DeclId, Name};
pub use rules::RULES;
use rustc_hash::FxHashMap;

use super::metrics::{Flow, flow_of_if};
use super::recovery;
use super::syntax::{Grammar, Node};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(tree_sitter_go::LANGUAGE);
    grammar.respell = respell::without_generic_methods;
    grammar
});

pub(crate) fn extract(out: &mut Builder, path: &str, text: &str) {
    platforms::note(out, path, text);
    recovery::parse(out, &GRAMMAR, text, |out, root| {
        let is_test = path.ends_with("_test.go");
        Lower { out, is_test, function: None, extensions: FxHashMap::default() }.each(root);
    });
}

struct Lower<'b> {
    out: &'b mut Builder,
    is_test: bool,
    /// The function whose body is being lowered.
    function: Option<DeclId>,
    /// What holds this file's methods of each receiver type that is not generic.
    extensions: FxHashMap<Name, DeclId>,
}

fn flow(node: Node) -> Flow {
    match node.kind() {
        "if_statement" => flow_of_if(node),
        "for_statement" => Flow::Branch,
        "expression_switch_statement" | "type_switch_statement" | "select_statement" => Flow::Nest,
        "expression_case" | "type_case" | "communication_case" | "&&" | "||" => Flow::Fork,
        "interpreted_string_literal"
        | "raw_string_literal"
        | "int_literal"
        | "float_literal"
        | "true"
        | "false" => Flow::Literal,
        _ => Flow::Plain,
    }
}

fn string_content<'t>(node: Node<'t>) -> Option<&'t str> {
    node.kind().ends_with("string_literal").then(|| node.text().trim_matches(['"', '`']))
}
