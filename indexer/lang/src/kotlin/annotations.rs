//! Annotations, which frameworks read as calls.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, ExprId};

use super::{Kind, Lower, Shaped};
use crate::frameworks;
use crate::syntax::Node;

/// The name by which Java knows a file or a function, if that is given.
pub(super) fn jvm_name(node: Node<'_>) -> Option<&str> {
    let mut annotations = node.the(Kind::Modifiers).or(node).all(Kind::Annotation);
    let given = annotations.find(|it| it.the(Kind::Type).name() == "JvmName")?;
    given.descendants().find(|it| it.shape() == Kind::Text).map(Node::text)
}

impl<'t> Lower<'_, 't> {
    /// Those among the modifiers of `node`, or else among its children.
    pub(super) fn annotations(&mut self, node: Node<'t>, subject: Option<DeclId>) {
        for written in node.the(Kind::Modifiers).or(node).all(Kind::Annotation) {
            let call = self.annotation(written);
            subject.into_iter().for_each(|it| self.out.decorate(it, written.line(), call));
        }
    }

    /// Its `value` counts as an argument without a name.
    pub(super) fn annotation(&mut self, node: Node<'t>) -> ExprId {
        let head = self.type_head(node.the(Kind::Type), Usage::Type);
        let kept = std::mem::replace(&mut self.keeps_strings, true);
        let mut listed = Vec::new();
        let mut named = Vec::new();
        for argument in node.the(Kind::Arguments).children() {
            if argument.shape() != Kind::Named {
                listed.push(self.expression(argument));
                continue;
            }
            let value = self.expression(argument.last());
            let element = self.out.member(head, argument.name());
            self.out.mention(argument.line(), argument.name(), element, Usage::Write);
            match argument.name() {
                "value" => listed.push(value),
                key if frameworks::reads(key) => named.push((key, value)),
                _ => {}
            }
        }
        self.keeps_strings = kept;
        let call = self.out.result_of(head, &listed);
        named.into_iter().for_each(|(key, value)| self.out.named_argument(call, key, value));
        call
    }
}
