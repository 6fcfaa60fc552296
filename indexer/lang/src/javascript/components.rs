//! A component in one file. Its script is a module like any other, its markup is a function that
//! the module exports by default, and each style is a symbol too.

use std::ops::RangeInclusive;

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclId, DeclKind, Expr, ExprId};

use super::definitions::Place;
use super::markup::Names;
use super::{Lower, is_function, key, string_content, unwrapped};
use crate::syntax::Node;
use crate::templates::component::{Component, Kind};

/// The options of a Vue component whose entries are members of its instances.
const MEMBER_OPTIONS: [&str; 3] = ["methods", "computed", "props"];
/// Those whose results are.
const STATE_OPTIONS: [&str; 3] = ["setup", "data", "asyncData"];

impl Lower<'_> {
    pub(super) fn component(&mut self, component: &Component, root: Node) {
        component.problem.into_iter().for_each(|problem| self.out.report(problem));
        let instance = self.out.fresh(Expr::Unknown);
        let names = match component.kind {
            Kind::Svelte => Names::ScriptAndStores,
            _ if component.shares_scope => Names::Script,
            _ => Names::MembersOf(instance),
        };
        if component.kind == Kind::Svelte {
            self.bind_stores(root);
        }
        // Symbols are opened in the order of their lines.
        let markup =
            component.markup.clone().unwrap_or(component.script_line..=component.script_line);
        let mut blocks =
            vec![(*markup.start(), Block::Markup), (component.script_line, Block::Script)];
        blocks.extend(component.styles.iter().map(|lines| (*lines.start(), Block::Style(lines))));
        blocks.sort_by_key(|&(line, _)| line);
        for (_, block) in blocks {
            match block {
                Block::Markup => self.markup(component, &markup, names),
                Block::Script => self.script(component, root, instance),
                Block::Style(lines) => {
                    self.open_block(SymbolKind::Module, "style", lines);
                    self.out.close();
                }
            }
        }
    }

    /// The signature, which is a tag, tells readers that the block belongs with the whole file.
    fn open_block(&mut self, kind: SymbolKind, name: &str, lines: &RangeInclusive<u32>) {
        self.out.open(kind, name, "", *lines.start());
        let signature = self.out.name(&format!("<{name}>"));
        let symbol = self.out.enclosing();
        symbol.signature = signature;
        symbol.end_line = *lines.end();
    }

    fn markup(&mut self, component: &Component, lines: &RangeInclusive<u32>, names: Names) {
        self.open_block(SymbolKind::Function, &component.name, lines);
        self.out.enclosing().exported = true;
        let decl = self.out.declare_symbol(DeclKind::Function, None);
        let itself = self.out.refer_to(decl);
        self.out.declare(DeclKind::Link, Some(DeclId::ROOT), "default", itself);
        self.template(&component.template, names);
        self.out.close();
    }

    fn script(&mut self, component: &Component, root: Node, instance: ExprId) {
        for statement in root.children() {
            if !statement.is("export_statement") || !statement.has("default") {
                self.statement(statement);
                continue;
            }
            let value = unwrapped(statement.field("value").or(statement.field("declaration")));
            let options = unwrapped(value.field("arguments").first().or(value));
            let found = if options.is("object") {
                self.expression(value.field("function"));
                self.options(&component.name, options)
            } else if value.kind().contains("class") {
                let place =
                    Place { statement, exported: true, ..Place::new(value.absent(), value) };
                let class = self.define(place, value);
                self.out.instance(class)
            } else {
                self.expression(value)
            };
            self.out.fill(instance, Expr::Same(found));
        }
    }

    /// Gives an instance of the component that a Vue options object describes.
    fn options(&mut self, component: &str, options: Node) -> ExprId {
        let owner = self.out.declare_anonymous(DeclKind::Type);
        let this = self.out.instance(owner);
        let outer = std::mem::replace(&mut self.frame.this, this);
        let mut states = Vec::new();
        for option in options.children() {
            let name = key(option.field("name").or(option.field("key")));
            let value = unwrapped(option.field("value"));
            if MEMBER_OPTIONS.contains(&name) && (value.is("object") || value.is("array")) {
                value.children().for_each(|it| _ = self.option(component, owner, it, name));
            } else if name == "mixins" {
                states.extend(value.children().map(|mixin| self.expression(mixin)));
            } else if let Some(hook) = self.option(component, owner, option, "") {
                if let Some(symbol) = self.out.decl(hook).symbol {
                    self.out.symbol(symbol).dynamic = self.out.name("component option");
                }
                let hook = self.out.refer_to(hook);
                states.extend(STATE_OPTIONS.contains(&name).then(|| self.out.result_of(hook, &[])));
            }
        }
        self.frame.this = outer;
        self.out.set_inputs(owner, &states);
        this
    }

    /// An entry of the options, or of one `group` of them. Gives it if it is a function.
    fn option(&mut self, prefix: &str, owner: DeclId, node: Node, group: &str) -> Option<DeclId> {
        let name = node.field("name").or(node.field("key")).or(node);
        let value = node.field("value").or(node);
        let this = self.frame.this;
        let place =
            Place { prefix, owner: Some(owner), exported: true, this, ..Place::new(name, node) };
        if group == "props" && !node.is("spread_element") {
            self.expression(node.field("value"));
            let name = string_content(name).unwrap_or(name.text());
            let prop = self.out.declare_variable(Some(owner), name, ExprId::UNKNOWN, false);
            place.part(self.out, SymbolKind::Field, node.absent(), prop);
        } else if value.is("method_definition") || is_function(value) {
            let decl = self.define(place, value);
            if group == "computed" {
                // It is read like a field.
                self.out.decl(decl).kind = DeclKind::Variable;
            }
            return Some(decl);
        } else {
            let outer = std::mem::replace(&mut self.in_arguments, true);
            let value = self.expression(value);
            self.in_arguments = outer;
            self.out.declare(DeclKind::Link, Some(owner), key(name), value);
        }
        None
    }
}

enum Block<'c> {
    Markup,
    Script,
    Style(&'c RangeInclusive<u32>),
}
