//! JSX elements, whose attributes set the props of a component.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId, Shape};

use super::Lower;
use super::expressions::word;
use crate::syntax::Node;

/// An element with a path, which may be a route.
pub(super) struct Page {
    /// The object of its attributes.
    object: DeclId,
    children: Vec<ExprId>,
}

impl Lower<'_> {
    /// Returns its component.
    pub(super) fn element(&mut self, node: Node) -> ExprId {
        let tag = node.field("name");
        // A name in lower case is an HTML tag.
        let is_html = tag.is("identifier") && tag.text().starts_with(char::is_lowercase)
            || tag.is("jsx_namespace_name");
        let mut props = None;
        let mut component = ExprId::UNKNOWN;
        if tag.exists() && !is_html {
            component = self.expression(tag);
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
        let has = |name| node.fields("attribute").any(|it| it.first().text() == name);
        let is_page = props.is_some() && (has("path") || has("index") && has("element"));
        let object = is_page.then(|| self.out.declare_anonymous(DeclKind::Type));
        for attribute in node.fields("attribute") {
            let name = attribute.first();
            let written = attribute.nth(1);
            let written = if written.is("jsx_expression") { written.first() } else { written };
            match props {
                _ if !attribute.is("jsx_attribute") => self.each(attribute),
                Some(props) => {
                    let prop = self.out.member(props, name.text());
                    self.out.mention(name.line(), name.text(), prop, Usage::Write);
                    let value = self.constant(written, prop, None);
                    self.out.stored(name.line(), prop, value);
                    if is_page {
                        let value = self.with_text(written, value);
                        self.out.declare_variable(object, name.text(), value, false);
                    }
                }
                None => _ = self.expression(written),
            }
        }
        if let Some(object) = object {
            let page = self.out.instance(object);
            match self.open_elements.iter_mut().flatten().last() {
                Some(parent) => parent.children.push(page),
                None => self.out.element(node.line(), component, page),
            }
        }
        if node.is("jsx_opening_element") {
            self.open_elements.push(object.map(|object| Page { object, children: Vec::new() }));
        }
        component
    }

    pub(super) fn closing_element(&mut self, node: Node) {
        if let Some(Some(Page { object, children })) = self.open_elements.pop() {
            let children = self.out.container(Shape::Tuple, &children);
            self.out.declare_variable(Some(object), "children", children, false);
        }
        let tag = node.field("name");
        if !tag.text().starts_with(char::is_lowercase) || tag.is("member_expression") {
            self.expression(tag);
            self.qualify(tag, Usage::Jsx);
        }
    }
}
