//! Walks a marked tree, and turns its marks into symbols and sites.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{Builder, DeclId, Expr, ExprId};
use rustc_hash::FxHashSet;

use super::describe::{Found, describe, describe_part};
use super::marks::{Mark, Marks, Meaning};
use super::names::{self, Name};
use crate::excerpt::cut;
use crate::symbol::kind_of_variable;
use crate::syntax::Node;

const SELVES: &[&str] = &["this", "self", "static"];
/// A longer word is no name of a type or a variable.
const MAX_RECEIVER_BYTES: usize = 100;

pub fn file<'t>(out: &mut Builder, marks: &Marks<'t>, root: Node<'t>) {
    let mut lower = Lower { out, marks, open: Open::default(), taken: FxHashSet::default() };
    root.children().for_each(|child| lower.visit(child, child));
}

struct Lower<'b, 't> {
    out: &'b mut Builder,
    marks: &'b Marks<'t>,
    open: Open<'t>,
    /// The names that are part of a definition or of a site, and so are no further reference.
    taken: FxHashSet<Node<'t>>,
}

/// What is gathered while the walk is inside a definition.
#[derive(Default)]
struct Open<'t> {
    locals: FxHashSet<&'t str>,
    bases: Vec<&'t str>,
}

impl<'t> Lower<'_, 't> {
    fn visit(&mut self, node: Node<'t>, statement: Node<'t>) {
        let mut definitions = Vec::new();
        for &mark in self.marks.of(node) {
            match mark.meaning {
                Meaning::Definition(kind @ (SymbolKind::Field | SymbolKind::EnumMember)) => {
                    describe_part(self.out, kind, mark.name, node);
                }
                Meaning::Extension => {
                    definitions.extend(self.found(SymbolKind::Type, mark, node, statement));
                }
                Meaning::Definition(kind) => {
                    definitions.extend(self.found(kind, mark, node, statement));
                }
                Meaning::Call | Meaning::New => self.call(mark, node),
                Meaning::Bare => self.bare(node),
                Meaning::Own | Meaning::Any => self.named_method(mark),
                Meaning::Reference => self.reference(mark.name, Usage::Read),
                Meaning::Local => _ = self.open.locals.insert(node.text()),
                Meaning::Base => {
                    self.open.bases.push(mark.name.text());
                    self.reference(mark.name, Usage::Inheritance);
                }
            }
        }
        // In `let a = 1, b = f()` the last name gets the calls.
        let Some(last) = definitions.pop() else { return self.descend(node, statement) };
        for found in definitions {
            describe(self.out, &found);
            self.out.close();
        }
        describe(self.out, &last);
        let outer = std::mem::take(&mut self.open);
        self.descend(node, node.absent());
        self.out.set_bases(&std::mem::replace(&mut self.open, outer).bases);
        self.out.close();
    }

    fn descend(&mut self, node: Node<'t>, statement: Node<'t>) {
        for child in node.children() {
            let is_wrapped = child.bytes().start == node.bytes().start;
            self.visit(child, if is_wrapped { statement.or(child) } else { child });
        }
    }

    /// `None` for a local variable.
    fn found(
        &mut self,
        kind: SymbolKind,
        mark: Mark<'t>,
        node: Node<'t>,
        statement: Node<'t>,
    ) -> Option<Found<'t>> {
        let name = Name::within(mark.name);
        let is_extension = mark.meaning == Meaning::Extension;
        self.taken.extend((!is_extension).then_some(name.node));
        let around = self.out.enclosing().kind;
        let is_member =
            around.is_type() || around == SymbolKind::Module || !name.qualifiers.is_empty();
        let is_value =
            matches!(kind, SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Property);
        let is_local =
            around.is_callable() || matches!(around, SymbolKind::Variable | SymbolKind::Constant);
        if name.text().is_empty() || is_value && is_local {
            return None;
        }
        let kind = match kind {
            SymbolKind::Function if is_member => SymbolKind::Method,
            SymbolKind::Method if around == SymbolKind::File => SymbolKind::Function,
            SymbolKind::Variable => kind_of_variable(&name.text()),
            kind => kind,
        };
        Some(Found { kind, name, node, statement, is_extension })
    }

    fn call(&mut self, mark: Mark<'t>, node: Node<'t>) {
        let name = Name::within(mark.name);
        if !name.is_plain() || name.text().is_empty() {
            return;
        }
        self.taken.insert(name.node);
        let suffix = node.child("call_suffix").or(node.child("constructor_suffix"));
        let arguments =
            node.field("arguments").or(node.child("arguments")).or(suffix.child("value_arguments"));
        let arguments = self.out.list(&vec![ExprId::UNKNOWN; arguments.children().count()]);
        let receiver = name.qualifiers.last().copied().or(names::qualifier(node));
        let callee = match receiver.map(|receiver| self.receiver(receiver)) {
            Some(receiver) => self.out.member(receiver, &name.text()),
            None => self.out.free(DeclId::ROOT, &name.text()),
        };
        let call =
            if mark.meaning == Meaning::New { Expr::New } else { Expr::Call }(callee, arguments);
        let call = self.out.expr(call);
        self.out.site(EdgeKind::Call, name.node.line(), &name.text(), call);
    }

    /// Its site has no [`Expr::Call`], which tells resolution to drop it unless it finds a method.
    fn bare(&mut self, node: Node<'t>) {
        if !matches!(node.role(), "name" | "method" | "alias")
            && !self.open.locals.contains(node.text())
        {
            let name = self.out.free(DeclId::ROOT, node.text());
            self.out.site(EdgeKind::Call, node.line(), node.text(), name);
        }
    }

    /// As a bare name, it is dropped unless it finds a method.
    fn named_method(&mut self, mark: Mark<'t>) {
        let name = Name::within(mark.name).text();
        let receiver = match mark.meaning {
            Meaning::Own => self.out.expr(Expr::This(DeclId::ROOT)),
            _ => ExprId::UNKNOWN,
        };
        let method = self.out.member(receiver, &name);
        self.out.site(EdgeKind::Call, mark.name.line(), &name, method);
    }

    fn reference(&mut self, node: Node<'t>, usage: Usage) {
        let name = Name::within(node);
        if !name.is_plain() || !self.taken.insert(name.node) {
            return;
        }
        let named = match name.qualifiers.last().map(|&receiver| self.receiver(receiver)) {
            Some(receiver) => self.out.member(receiver, &name.text()),
            None => self.out.free(DeclId::ROOT, &name.text()),
        };
        self.out.mention(name.node.line(), &name.text(), named, usage);
    }

    /// Only its last name is kept: `Till` in `Stores::Till.open`, `writer` in
    /// `self.writer.close()`.
    fn receiver(&mut self, node: Node<'t>) -> ExprId {
        let name = Name::within(node);
        match name.text() {
            text if SELVES.contains(&&*text) => self.out.expr(Expr::This(DeclId::ROOT)),
            text if name.is_plain() && !node.field("arguments").exists() => {
                self.out.free(DeclId::ROOT, cut(&text, MAX_RECEIVER_BYTES))
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
