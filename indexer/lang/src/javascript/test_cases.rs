//! The suites and cases of Jest, Vitest, Mocha, Jasmine, Playwright and `node:test`, as symbols.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclKind, ExprId};

use super::{Lower, is_function, string_content, unwrapped};
use crate::symbol::Definition;
use crate::syntax::Node;
use crate::word_set::WordSet;

static SUITES: WordSet = WordSet::new("describe context suite fdescribe xdescribe");
static CASES: WordSet = WordSet::new("it test specify fit xit xtest");
static MODIFIERS: WordSet = WordSet::new(
    "only skip todo each for concurrent sequential serial parallel shuffle skipIf runIf failing \
     fails fixme",
);

/// What a callee such as `it`, `describe.each(rows)` or `test.describe` makes, and its first name.
fn made_by<'t>(callee: Node<'t>) -> Option<(SymbolKind, &'t str)> {
    let property = callee.field("property").text();
    match callee.kind() {
        "identifier" if SUITES.contains(callee.text()) => Some((SymbolKind::Suite, callee.text())),
        "identifier" if CASES.contains(callee.text()) => Some((SymbolKind::Test, callee.text())),
        "member_expression" if MODIFIERS.contains(property) => made_by(callee.field("object")),
        "member_expression" if property == "describe" => {
            made_by(callee.field("object")).map(|(_, name)| (SymbolKind::Suite, name))
        }
        "call_expression" if callee.field("function").is("member_expression") => {
            made_by(callee.field("function"))
        }
        _ => None,
    }
}

/// A title that is computed is kept as code, with `${` as its sign.
fn title(node: Node) -> String {
    let quoted = node.text().get(1..node.text().len().saturating_sub(1)).unwrap_or_default();
    let title = match string_content(node) {
        Some(text) => text.replace("\\'", "'").replace("\\\"", "\""),
        None if node.is("template_string") => quoted.to_owned(),
        None => format!("${{{}}}", node.text()),
    };
    title.replace(char::is_control, " ")
}

impl Lower<'_> {
    /// Lowers a call, inside a symbol of its own if it makes a test.
    pub(super) fn test_or_call(&mut self, node: Node) -> ExprId {
        let Some((kind, callback)) = self.test_made_by(node) else { return self.call(node) };
        let title = title(node.field("arguments").first());
        let outer = *self.out.enclosing();
        let definition = Definition::named(kind, node.absent(), node);
        Definition { name: &title, body: callback, ..definition }.open(self.out);
        let own = *self.out.enclosing();
        let titles = [outer.qualified, own.name].map(|name| self.out.text(name));
        let qualified =
            titles.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" > ");
        let heading = self.out.text(own.signature).trim_end_matches([',', ' ']).to_owned();
        self.out.enclosing().qualified = self.out.name(&qualified);
        self.out.enclosing().signature = self.out.name(&format!("{heading})"));
        self.out.enclosing().test = true;
        let value = self.call(node);
        self.out.close();
        value
    }

    /// Inside a function, or where the file defines it, `test` is the program's own word.
    fn test_made_by<'t>(&mut self, call: Node<'t>) -> Option<(SymbolKind, Node<'t>)> {
        let (kind, name) = made_by(call.field("function"))?;
        let callback =
            call.field("arguments").children().skip(1).find(|it| is_function(unwrapped(*it)))?;
        let name = self.out.name(name);
        let declared = self.out.referent(self.out.bound(name));
        let is_own = declared.is_some_and(|decl| self.out.decl(decl).kind == DeclKind::Function);
        let around = self.out.enclosing().kind;
        let is_in_place = matches!(around, SymbolKind::File | SymbolKind::Suite | SymbolKind::Test);
        (is_in_place && !is_own).then_some((kind, callback))
    }
}
