//! The functions that a macro opens, most of which are tests.

use almanac_format::graph::{Role, SymbolKind, Usage};
use almanac_format::paths::file_name;
use almanac_resolve::facts::{DeclKind, ExprId, Key};

use super::declarations::Written;
use super::declarators::Declarator;
use super::preprocess::{Kind, Token};
use super::{Lower, flow};
use crate::excerpt::one_line;
use crate::metrics::measure;
use crate::symbol::Definition;

#[derive(Clone, Copy, PartialEq)]
enum Opens {
    /// A test, named by its suite and its own name.
    InSuite,
    /// The same, where the suite is a class from which the test derives.
    InFixture,
    /// A test with one name, or a title.
    Test,
    Function,
}

const OPENERS: &[(&str, Opens)] = &[
    ("TEST", Opens::InSuite),
    ("GTEST_TEST", Opens::InSuite),
    ("TEST_F", Opens::InFixture),
    ("GTEST_TEST_F", Opens::InFixture),
    ("TEST_P", Opens::InFixture),
    ("TYPED_TEST", Opens::InFixture),
    ("TYPED_TEST_P", Opens::InFixture),
    ("TEST_CASE", Opens::Test),
    ("SCENARIO", Opens::Test),
    ("BOOST_AUTO_TEST_CASE", Opens::Test),
];

impl Lower<'_> {
    /// Lowers a function if a macro stands for its head.
    pub(super) fn opened_by_macro(&mut self, written: Written, named: &Declarator) -> bool {
        let openers = &self.prepared.openers;
        let line = named.name.line();
        let on_line = openers[openers.partition_point(|it| it[0].line < line)..].first();
        let is_it =
            |it: &&Vec<Token>| it[0].line == line && written.node.field("type").text() == "T";
        let Some(tokens) = on_line.filter(is_it) else { return false };
        let opener = tokens[0];
        let mut arguments = tokens[1..].iter().filter(|it| it.kind != Kind::Mark).map(|it| it.text);
        let first = arguments.next().unwrap_or(opener.text).trim_matches('"');
        let known = OPENERS.iter().find(|(name, _)| *name == opener.text);
        let opens = known.map_or(Opens::Function, |&(_, opens)| opens);
        let (prefix, name) = match (opens, arguments.next()) {
            (Opens::InSuite | Opens::InFixture, Some(name)) => (first, name),
            _ => ("", first),
        };
        let kind = if opens == Opens::Function { SymbolKind::Function } else { SymbolKind::Test };
        Definition { name, prefix, exported: true, ..written.definition(kind, named.name) }
            .open(self.out);
        let head = &self.text[opener.start as usize..tokens[tokens.len() - 1].end()];
        self.out.enclosing().signature = self.out.name(&one_line(head));
        self.out.reached_by(&format!("defined by {}", opener.text));
        self.note_use(opener, Usage::Read);

        let outer = self.at;
        if kind == SymbolKind::Test {
            self.out.enclosing().test = true;
            self.note_test_file();
        }
        if opens == Opens::InFixture {
            let fixture = self.lone(prefix);
            self.out.mention(line, prefix, fixture, Usage::Inheritance);
            let this = self.out.typed(fixture, &[]);
            self.at.this = Some(this);
            self.at.scope = self.out.scope(outer.scope, &[this]);
        }
        let decl = self.out.declare(DeclKind::Function, None, "", ExprId::NOTHING);
        self.signature_and_body(decl, named.function, written.node);
        measure(self.out.enclosing(), written.node.field("body"), flow);
        self.at = outer;
        self.close();
        true
    }

    /// A source file with tests is a test, whatever its name.
    fn note_test_file(&mut self) {
        if !self.is_header && !std::mem::replace(&mut self.has_tests, true) {
            self.out.setting(Key::Role, Role::Test.name(), file_name(self.path));
        }
    }
}
