//! Finds the name inside a path or a member access, which no query can do at any
//! depth.

use std::borrow::Cow;

use crate::syntax::Node;

/// The fields that lead towards the name.
const INNER_FIELDS: &[&str] = &["name", "field"];
/// The fields that hold what stands before a name: its scope, or the object that a method is called
/// on.
const QUALIFIER_FIELDS: &[&str] =
    &["scope", "qualifier", "object", "receiver", "expression", "argument", "condition"];

pub struct Name<'t> {
    pub node: Node<'t>,
    /// Outermost first.
    pub qualifiers: Vec<Node<'t>>,
}

impl<'t> Name<'t> {
    pub fn within(mut node: Node<'t>) -> Self {
        let mut qualifiers = Vec::new();
        while let Some(next) = inner(node) {
            qualifiers.extend(qualifier(node));
            node = next;
        }
        Self { node, qualifiers }
    }

    /// Without the `:` of a Ruby symbol, and with operators spelt in one way.
    pub fn text(&self) -> Cow<'t, str> {
        let text = self.node.text();
        if !self.node.is_named() && !text.starts_with(char::is_alphabetic) {
            return format!("operator{text}").into();
        }
        text.trim_start_matches(':').into()
    }

    /// Whether it is a word or an operator, and not some larger expression.
    pub fn is_plain(&self) -> bool {
        is_whole(self.node) || self.node.children().next().is_none()
    }
}

pub fn qualifier(node: Node) -> Option<Node> {
    match node.kind() {
        "navigation_expression" | "class_constant_access_expression" => Some(node.first()),
        "field_expression" if node.field("value").exists() => Some(node.first()),
        "user_type" => segments(node).take(segments(node).count().checked_sub(1)?).last(),
        _ => node.children().find(|child| QUALIFIER_FIELDS.contains(&child.role())),
    }
}

fn inner(node: Node) -> Option<Node> {
    let inner = match node.kind() {
        _ if is_whole(node) => return None,
        "generic_type" | "generic_name" | "generic_function" | "const_element"
        | "variable_name" => node.first(),
        "scoped_type_identifier"
        | "qualified_name"
        | "stable_type_identifier"
        | "navigation_expression"
        | "navigation_suffix"
        | "class_constant_access_expression"
        | "message_or_enum_type"
        | "full_ident"
        | "conditional_access_expression" => node.last(),
        "user_type" => segments(node).last()?,
        _ => node.children().find(|child| INNER_FIELDS.contains(&child.role()))?,
    };
    inner.exists().then_some(inner)
}

/// The names in Swift's `Outer<T>.Inner`.
fn segments(node: Node) -> impl Iterator<Item = Node> {
    node.children().filter(|child| child.is("type_identifier"))
}

fn is_whole(node: Node) -> bool {
    node.is("setter")
}
