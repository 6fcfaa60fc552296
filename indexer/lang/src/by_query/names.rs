//! Finds the name at the end of a path or a member access, which no query can do at any depth.

use std::borrow::Cow;

use crate::syntax::Node;

/// The fields that lead towards the name.
const INNER_FIELDS: &[&str] = &["name", "field"];
/// The fields that hold what stands before a name: its scope, or the object that a method is called
/// on.
const QUALIFIER_FIELDS: &[&str] = &["scope", "object", "receiver"];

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

    /// Without the `:` of a Ruby symbol. Swift's operators get a word before them.
    pub fn text(&self) -> Cow<'t, str> {
        let text = self.node.text();
        if self.node.is_named() || text.starts_with(char::is_alphabetic) {
            text.trim_start_matches(':').into()
        } else {
            format!("operator{text}").into()
        }
    }

    /// Whether it is a word or an operator, and not some larger expression.
    pub fn is_plain(&self) -> bool {
        self.node.is("setter") || self.node.children().next().is_none()
    }
}

pub fn qualifier(node: Node) -> Option<Node> {
    match node.kind() {
        "navigation_expression" | "class_constant_access_expression" | "field_expression" => {
            Some(node.first())
        }
        "user_type" => segments(node).take(segments(node).count().checked_sub(1)?).last(),
        _ => node.children().find(|child| QUALIFIER_FIELDS.contains(&child.role())),
    }
}

fn inner(node: Node) -> Option<Node> {
    let inner = match node.kind() {
        "setter" => return None,
        "generic_type" | "generic_function" | "const_element" | "variable_name" => node.first(),
        "qualified_name"
        | "stable_type_identifier"
        | "navigation_expression"
        | "navigation_suffix"
        | "class_constant_access_expression"
        | "message_or_enum_type"
        | "full_ident" => node.last(),
        "user_type" => segments(node).last()?,
        _ => node.children().find(|child| INNER_FIELDS.contains(&child.role()))?,
    };
    inner.exists().then_some(inner)
}

/// The names in Swift's `Outer<T>.Inner`.
fn segments(node: Node) -> impl Iterator<Item = Node> {
    node.children().filter(|child| child.is("type_identifier"))
}
