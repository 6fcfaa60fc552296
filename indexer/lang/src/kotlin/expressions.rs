//! Names, members and literals, and the way to all other expressions.

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Expr, ExprId, Shape};

use super::{Kind, Lower, Owner, Shaped};
use crate::syntax::Node;

fn type_of_number(text: &str) -> &'static str {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    match text {
        _ if text.ends_with("uL") || text.ends_with("UL") => "ULong",
        _ if text.ends_with(['u', 'U']) => "UInt",
        _ if text.ends_with('L') => "long",
        _ if is_hexadecimal => "int",
        _ if text.ends_with(['f', 'F']) => "float",
        _ if text.contains(['.', 'e', 'E']) => "double",
        _ => "int",
    }
}

impl<'t> Lower<'_, 't> {
    pub(super) fn expression(&mut self, node: Node<'t>) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    /// `wanted` is the type that its place asks for, from which a lambda's parameters get theirs.
    pub(super) fn expecting(&mut self, node: Node<'t>, wanted: ExprId) -> ExprId {
        match node.shape() {
            Kind::Name | Kind::Member => self.variable(node, Usage::Read),
            Kind::Call => self.call(node),
            Kind::Infix => self.infix(node),
            Kind::Reference => self.reference(node, wanted),
            Kind::Lambda => self.lambda(node, wanted, ""),
            Kind::Function => self.anonymous_function(node),
            Kind::Class => self.class(node, &Owner::plain(self.place.scope, node)),
            Kind::String => self.string(node),
            Kind::Number => self.out.literal(type_of_number(node.text())),
            Kind::Character => self.out.literal("char"),
            Kind::This => self.this(node.the(Kind::Label).name()),
            Kind::Super => match (self.type_arguments(node).first(), self.place.class) {
                (Some(&base), _) => base,
                (None, class) => class.map_or(ExprId::UNKNOWN, |it| self.out.expr(Expr::Super(it))),
            },
            Kind::Collection => {
                let items: Vec<_> = node.children().map(|item| self.expression(item)).collect();
                self.out.container(Shape::List, &items)
            }
            Kind::Wrapped if node.last().shape() == Kind::Lambda => {
                self.annotations(node, None);
                self.lambda(node.last(), wanted, node.the(Kind::Label).name())
            }
            Kind::Wrapped | Kind::Value | Kind::Delegate | Kind::Guard => {
                self.annotations(node, None);
                self.expecting(node.last(), wanted)
            }
            Kind::Annotation => self.annotation(node),
            Kind::Unary => self.unary(node),
            Kind::Binary => self.binary(node, wanted),
            Kind::Index => self.index(node, None),
            Kind::Assignment => self.assignment(node),
            Kind::Is => {
                let tested = self.expression(node.first());
                self.test(node, tested)
            }
            Kind::As => self.cast(node),
            _ => self.control(node, wanted),
        }
    }

    /// The innermost receiver, or the one with a label.
    pub(super) fn this(&self, label: &str) -> ExprId {
        let mut all = self.receivers.iter().rev();
        all.find(|it| label.is_empty() || it.0 == label).map_or(ExprId::UNKNOWN, |it| it.1)
    }

    pub(super) fn variable(&mut self, node: Node<'t>, usage: Usage) -> ExprId {
        match (node.shape(), node.text()) {
            (Kind::Name, "null") => ExprId::NOTHING,
            (Kind::Name, "true" | "false") => self.out.literal("boolean"),
            (Kind::Name, _) => {
                let name = self.out.name(node.name());
                match self.out.bound(name).or_else(|| self.type_parameter(node.name())) {
                    // A property is bound while a test narrows it.
                    Some(narrowed) if matches!(self.out.get(narrowed), Expr::Intersection(_)) => {
                        self.out.mention_name(node.line(), node.name(), narrowed, usage)
                    }
                    Some(local) => local,
                    None => {
                        let named = self.named(None, node.name());
                        self.out.mention(node.line(), node.name(), named, usage)
                    }
                }
            }
            (Kind::Member, _) if node.last().shape() == Kind::Name => {
                let name = node.last();
                let receiver = self.expression(node.first());
                let member = self.named(Some(receiver), name.name());
                self.out.mention(name.line(), name.name(), member, usage);
                self.narrowed(node).unwrap_or(member)
            }
            (Kind::Member, _) => {
                self.expression(node.first());
                self.expression(node.last())
            }
            _ => self.expression(node),
        }
    }

    fn string(&mut self, node: Node<'t>) -> ExprId {
        let value = self.out.literal("String");
        let start = node.the(Kind::Text).text();
        let is_kept = self.keeps_strings || start.starts_with('/') || start.starts_with("http");
        let part = |part: Node<'t>| match part.shape() {
            Kind::Text if is_kept => self.out.string(value, part.text()),
            Kind::Text => value,
            _ => self.expression(part),
        };
        let parts: Vec<_> = node.children().map(part).collect();
        match parts[..] {
            _ if !is_kept => value,
            [] => self.out.string(value, ""),
            [only] if !start.is_empty() => only,
            _ => self.out.built(value, &parts),
        }
    }
}
