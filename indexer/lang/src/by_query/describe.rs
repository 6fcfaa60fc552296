//! Opens the symbol of a marked definition, with its signature, comment and measures.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{Builder, ExprId};

use super::names::Name;
use crate::excerpt::one_line;
use crate::metrics::{Flow, flow_of_if, measure};
use crate::symbol::{Definition, tag_overload};
use crate::syntax::Node;

pub struct Found<'t> {
    pub kind: SymbolKind,
    pub name: Name<'t>,
    pub node: Node<'t>,
    pub statement: Node<'t>,
    pub is_extension: bool,
}

pub fn describe(out: &mut Builder, found: &Found) {
    let &Found { kind, node, statement, .. } = found;
    let prefix: Vec<_> =
        found.name.qualifiers.iter().map(|&scope| Name::within(scope).text()).collect();
    let body = node.field("body").or(unnamed_body(node));
    let name = &found.name.text();
    let prefix = &prefix.join(".");
    let line = found.name.node.line();
    Definition { kind, name, line, prefix, node, statement, body, exported: !is_private(found) }
        .open(out);
    lift_annotations(out, node);

    if kind.is_callable() {
        let unlisted = node.children().filter(|child| child.is("parameter"));
        let types: Vec<_> =
            node.field("parameters").children().chain(unlisted).map(type_word).collect();
        tag_overload(out, &types.iter().map(String::as_str).collect::<Vec<_>>());
        measure(out.enclosing(), body, flow);
    } else if found.is_extension {
        out.tag("extension");
    } else if node.is("object_definition") {
        // Scala's companion has the name of its class.
        out.tag("object");
    }
}

/// A field or an enum's member, which encloses nothing.
pub fn describe_part(out: &mut Builder, kind: SymbolKind, name: Node, node: Node) {
    let decl = out.declare_variable(None, name.text(), ExprId::UNKNOWN, false);
    Definition { exported: true, ..Definition::named(kind, name, node) }.declare_part(out, decl);
}

/// A body for which the grammar has no field. That of a service is just its braces.
fn unnamed_body(node: Node) -> Node {
    let is_body = |child: &Node| {
        matches!(child.kind(), "message_body" | "enum_body" | "computed_property")
            || node.is("service") && !child.is("service_name")
    };
    node.children().find(is_body).unwrap_or(node.absent())
}

/// Whether no other file can name it.
fn is_private(found: &Found) -> bool {
    let modifiers = found.node.child("modifiers").or(found.node).parts();
    let mut words = modifiers
        .take_while(|part| part.bytes().start < found.name.node.bytes().start)
        .map(Node::text);
    words.any(|word| matches!(word, "private" | "fileprivate"))
}

/// `List` for `items: List[T]`, so that an overload's id outlasts the renaming of a
/// parameter.
fn type_word(parameter: Node) -> String {
    // Swift's grammar calls the type a name too.
    let written = parameter.fields("name").nth(1).unwrap_or(parameter.field("type"));
    let name = Name::within(written.or(parameter)).text();
    name.chars().filter(|&letter| letter.is_alphanumeric() || letter == '_').collect()
}

/// Some grammars put annotations among the modifiers, and so into the signature.
fn lift_annotations(out: &mut Builder, node: Node) {
    let parts = node.children().chain(node.child("modifiers").children());
    let parts = parts.filter(|it| matches!(it.kind(), "annotation" | "attribute"));
    let annotations: Vec<_> = parts.map(|annotation| one_line(annotation.text())).collect();
    if annotations.is_empty() {
        return;
    }
    let signature = out.enclosing().signature;
    let bare = annotations
        .iter()
        .fold(out.text(signature).to_owned(), |text, it| text.replacen(&format!("{it} "), "", 1));
    (out.enclosing().signature, out.enclosing().decorators) =
        (out.name(&bare), out.name(&annotations.join("\n")));
}

/// Grammars mostly agree on these names.
fn flow(node: Node) -> Flow {
    match node.kind().trim_end_matches("_statement").trim_end_matches("_expression") {
        "&&" | "||" | "and" | "or" | "??" => Flow::Fork,
        _ if !node.is_named() => Flow::Plain,
        "operator_identifier" if matches!(node.text(), "&&" | "||") => Flow::Fork,
        "guard" | "repeat_while" | "c_style_for" | "do_while" => Flow::Branch,
        "switch_entry" | "catch_block" | "case_clause" | "case_item" | "elif_clause" => Flow::Fork,
        "if" => flow_of_if(node),
        "for" | "foreach" | "while" | "until" | "unless" => Flow::Branch,
        "do" if node.is("do_statement") && node.has("while") => Flow::Branch,
        "case" if node.is("case_statement") && !node.has("esac") => Flow::Fork,
        "switch" | "match" | "case" | "case_match" => Flow::Nest,
        "match_conditional" | "when" | "in_clause" | "catch_clause" | "rescue" | "elsif"
        | "else_if_clause" | "ternary" | "conditional" | "if_modifier" | "unless_modifier"
        | "while_modifier" | "until_modifier" => Flow::Fork,
        "class_body" => Flow::Apart,
        kind if kind.ends_with("_literal") || matches!(kind, "string" | "integer" | "float") => {
            Flow::Literal
        }
        _ => Flow::Plain,
    }
}
