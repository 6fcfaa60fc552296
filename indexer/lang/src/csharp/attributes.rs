//! Attributes, which are constructions that frameworks read.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{Decl, DeclId};

use super::types::type_name;
use super::{Lower, spelling};
use crate::frameworks;
use crate::syntax::Node;

const SUFFIX: &str = "Attribute";
/// Those of NUnit and MSTest. The ones of xUnit, and those derived from them, end alike.
const TESTS: &[&str] = &["Test", "TestCase", "TestCaseSource"];
const TEST_ENDINGS: &[&str] = &["Fact", "Theory", "TestMethod"];

fn written(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|it| it.is("attribute_list"))
}

/// Whether a test runner takes a member for a case.
pub(super) fn is_test(member: Node) -> bool {
    let mut names = written(member)
        .flat_map(Node::children)
        .map(|it| type_name(it.field("name")).text().trim_end_matches(SUFFIX));
    member.is("method_declaration")
        && names
            .any(|name| TESTS.contains(&name) || TEST_ENDINGS.iter().any(|it| name.ends_with(it)))
}

impl Lower<'_> {
    /// Those among the children of `node`.
    pub(super) fn attributes(&mut self, node: Node, subject: Option<DeclId>) {
        written(node).for_each(|list| self.attribute_list(list, subject));
    }

    pub(super) fn attribute_list(&mut self, list: Node, subject: Option<DeclId>) {
        let kept = std::mem::replace(&mut self.keeps_strings, true);
        for attribute in list.children().filter(|it| it.is("attribute")) {
            self.attribute(attribute, subject);
        }
        self.keeps_strings = kept;
    }

    fn attribute(&mut self, node: Node, subject: Option<DeclId>) {
        let written = node.field("name");
        let simple = written.field("name").or(written);
        let name = type_name(written);
        let whole = format!("{}{SUFFIX}", spelling(name).trim_end_matches(SUFFIX));
        let count = simple.child("type_argument_list").children().count();
        let head = self.head_called(written, &Decl::generic(&whole, count));
        let class = self.applied(head, simple);
        let mut listed = Vec::new();
        let mut named = Vec::new();
        for argument in node.child("attribute_argument_list").children() {
            let pair = if argument.first().is("assignment_expression") {
                argument.first()
            } else {
                argument
            };
            let value = self.expression(pair.last());
            let key = pair.field("name").or(pair.field("left"));
            if pair.has("=") {
                let property = self.out.member(class, spelling(key));
                self.out.mention(key.line(), spelling(key), property, Usage::Write);
            } else if key.exists() {
                named.push((spelling(key), value));
            } else {
                listed.push(value);
            }
        }
        let call = self.out.result_of(class, &listed);
        for (key, value) in named {
            self.out.pass_named(call, key, value);
            if frameworks::reads(key) {
                self.out.named_argument(call, key, value);
            }
        }
        self.out.site(EdgeKind::Call, name.line(), spelling(name), call);
        subject.into_iter().for_each(|subject| self.out.decorate(subject, name.line(), call));
    }
}
