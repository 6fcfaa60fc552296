//! JSX elements, whose attributes set the props of a component.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId};

use super::Lower;
use super::expressions::word;
use crate::syntax::Node;

impl Lower<'_> {
    pub(super) fn element(&mut self, node: Node) {
        let tag = node.field("name");
        // A name in lower case is an HTML tag.
        let is_html = tag.is("identifier") && tag.text().starts_with(char::is_lowercase)
            || tag.is("jsx_namespace_name");
        let mut props = None;
        if tag.exists() && !is_html {
            let mut component = self.expression(tag);
            self.qualify(tag, Usage::Jsx);
            if node.field("type_arguments").exists() {
                let arguments = self.type_arguments(node);
                component = self.out.apply(component, &arguments);
            }
            let call = self.out.result_of(component, &[ExprId::UNKNOWN]);
            props = Some(self.out.expr(Expr::Expected(call, 0)));
        }
        for attribute in node.fields("attribute").filter(|it| it.is("jsx_attribute")) {
            if let Some((of, word)) = props.zip(word(attribute.nth(1))) {
                props = Some(self.tagged(of, attribute.first().text(), &word));
            }
        }
        for attribute in node.fields("attribute") {
            let name = attribute.first();
            let written = attribute.nth(1);
            let written = if written.is("jsx_expression") { written.first() } else { written };
            match props {
                _ if !attribute.is("jsx_attribute") => self.each(attribute),
                Some(props) => {
                    let prop = self.out.member(props, name.text());
                    self.out.mention(name.line(), name.text(), prop, Usage::Write);
                    let value = self.expecting(written, prop);
                    self.out.stored(name.line(), prop, value);
                }
                None => _ = self.expression(written),
            }
        }
    }

    pub(super) fn closing_element(&mut self, node: Node) {
        let tag = node.field("name");
        if !tag.text().starts_with(char::is_lowercase) || tag.is("member_expression") {
            self.expression(tag);
            self.qualify(tag, Usage::Jsx);
        }
    }
}
