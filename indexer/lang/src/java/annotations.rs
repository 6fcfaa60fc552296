//! Annotations, which frameworks read as calls.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, ExprId, Shape};

use super::Lower;
use super::types::type_name;
use crate::frameworks;
use crate::symbol::is_annotation;
use crate::syntax::Node;

/// The annotation with this last name on a declaration.
pub(super) fn annotation<'t>(node: Node<'t>, name: &str) -> Node<'t> {
    let mut all = node.child("modifiers").children();
    all.find(|it| type_name(it.field("name")).text() == name).unwrap_or(node.absent())
}

/// What an annotation gives for a key.
pub(super) fn option<'t>(annotation: Node<'t>, key: &str) -> Node<'t> {
    let given = |argument: Node<'t>| match argument.kind() {
        "element_value_pair" => (argument.field("key").text() == key).then(|| argument.last()),
        _ => (key == "value").then_some(argument),
    };
    annotation.field("arguments").children().find_map(given).unwrap_or(annotation.absent())
}

impl Lower<'_> {
    /// Those among the modifiers of `node`, or else among its children.
    pub(super) fn annotations(&mut self, node: Node, subject: Option<DeclId>) {
        for written in node.child("modifiers").or(node).children().filter(|it| is_annotation(*it)) {
            let call = self.annotation(written);
            subject.into_iter().for_each(|it| self.out.decorate(it, written.line(), call));
        }
    }

    /// Its `value` is the one argument without a name.
    pub(super) fn annotation(&mut self, node: Node) -> ExprId {
        let head = self.type_head(node.field("name"));
        let name = type_name(node.field("name"));
        self.out.mention(name.line(), name.text(), head, Usage::Type);
        let kept = std::mem::replace(&mut self.keeps_strings, true);
        let mut listed = Vec::new();
        let mut named = Vec::new();
        for argument in node.field("arguments").children() {
            let key = argument.field("key");
            let value =
                self.annotation_value(if key.exists() { argument.last() } else { argument });
            if key.exists() {
                let element = self.out.path(head, key.text());
                self.out.mention(key.line(), key.text(), element, Usage::Write);
            }
            match key.text() {
                "" | "value" => listed.push(value),
                key if frameworks::reads(key) => named.push((key, value)),
                _ => {}
            }
        }
        self.keeps_strings = kept;
        let call = self.out.result_of(head, &listed);
        named.into_iter().for_each(|(key, value)| self.out.named_argument(call, key, value));
        call
    }

    fn annotation_value(&mut self, node: Node) -> ExprId {
        if !node.is("element_value_array_initializer") {
            return self.expression(node);
        }
        let items: Vec<_> = node.children().map(|item| self.annotation_value(item)).collect();
        self.out.container(Shape::List, &items)
    }
}
