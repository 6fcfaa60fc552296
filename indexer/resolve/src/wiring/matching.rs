//! Finds the rows of a table that are about a call or a value.

use almanac_format::graph::{EdgeKind, FileId};

use crate::facts::{Expr, SymbolIndex};
use crate::framework::{Act, Assumed, Entry, Framework, Table, lists};
use crate::project::ExprRef;
use crate::value::Value;
use crate::{DeclRef, Evaluator};

#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub entry: &'a Entry<Act>,
    /// Whether nothing but its looks makes the receiver the framework's.
    pub is_assumed: bool,
}

impl<'a> Evaluator<'a> {
    /// The rows about a library's value.
    pub(crate) fn entries<T>(
        &self,
        table: &'a Table<T>,
        value: Value<'a>,
    ) -> impl Iterator<Item = &'a Entry<T>> + use<'a, T> {
        let (package, named) = match value {
            Value::External { package, name, .. } => (package, table.named(name)),
            _ => ("", &[][..]),
        };
        let owner = if named.is_empty() { "" } else { self.owner_name(value) };
        named.iter().filter(move |entry| {
            entry.framework.provides(package)
                && (entry.owners.is_empty() || lists(entry.owners, owner))
        })
    }

    /// The name before the last of a library's value.
    pub(crate) fn owner_name(&self, value: Value<'a>) -> &'a str {
        let Value::External { package, trail, .. } = value else { return "" };
        match self.trail(trail).and_then(|step| self.trail(step.before)) {
            Some(before) => before.name,
            None => package.rsplit(['/', '.']).next().unwrap_or(package),
        }
    }

    /// The rows about a call or a decorator.
    pub(crate) fn acts(&mut self, table: &'a Table<Act>, call: ExprRef) -> Vec<Match<'a>> {
        let Some(callee) = self.project.callee(call).filter(|_| !table.is_empty()) else {
            return Vec::new();
        };
        let certain = |entry| Match { entry, is_assumed: false };
        let value = match self.value(callee) {
            Value::Union(all) => self.item(all, 0),
            value => value,
        };
        match (value, self.project.expr(callee)) {
            (Value::External { .. }, _) => self.entries(table, value).map(certain).collect(),
            (Value::Type(class, _), _) => {
                self.of_ancestors(table, class).into_iter().map(certain).collect()
            }
            (_, Expr::Member(of, name)) => {
                let named = table.named(self.project.facts(call.file).text(name));
                let routing = named
                    .iter()
                    .filter(|it| it.owners.is_empty() && matches!(it.rule, Act::Routes(_)));
                routing.filter_map(|entry| self.on_receiver(entry, call.at(of))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The rows about the library classes from which a class derives.
    pub(crate) fn of_ancestors(
        &mut self,
        table: &'a Table<Act>,
        class: DeclRef,
    ) -> Vec<&'a Entry<Act>> {
        let mut found = Vec::new();
        let lineage = self.lineage(class);
        for &ancestor in self.slice(lineage) {
            found.extend(self.entries(table, ancestor));
            if let Some(name) = ancestor.holder().map(|own| self.project.name(own)) {
                found.extend(
                    table.named(name).iter().filter(|it| lists(it.framework.own_types, name)),
                );
            }
        }
        found
    }

    /// For a method that the repository defines, or that is unknown.
    fn on_receiver(&mut self, entry: &'a Entry<Act>, receiver: ExprRef) -> Option<Match<'a>> {
        let framework = entry.framework;
        let value = self.value(receiver);
        let mut types = self.alternatives(value);
        if let Some(decl) = types.iter().find_map(|value| value.holder()) {
            let lineage = self.lineage(decl);
            types.extend(self.slice(lineage));
        }
        let is_its = |value: &Value| match *value {
            Value::External { package, .. } => framework.provides(package),
            Value::Instance(decl, _) => lists(framework.own_types, self.project.name(decl)),
            _ => false,
        };
        if types.iter().any(is_its) {
            return Some(Match { entry, is_assumed: false });
        }
        let is_other = value.is_external()
            || value.holder().is_some()
            || matches!(value, Value::Container(..));
        let is_assumed = !is_other
            && match framework.assumed {
                Assumed::Never => false,
                Assumed::Imported => self.world.imports(receiver.file, framework),
                Assumed::Named(names) => lists(names, self.name_of(receiver)),
            };
        is_assumed.then_some(Match { entry, is_assumed })
    }

    /// The name of a variable or parameter; empty for any other expression.
    pub(crate) fn name_of(&self, mut at: ExprRef) -> &'a str {
        let facts = self.project.facts(at.file);
        if let Expr::Same(inner) = facts.expr(at.expr) {
            at.expr = inner;
        }
        match facts.expr(at.expr) {
            Expr::Decl(decl) => self.project.name(at.decl(decl)),
            Expr::Free(_, name) => facts.text(name),
            Expr::Parameter(function, position) => {
                facts.parameters(function).nth(position as usize).unwrap_or_default()
            }
            _ => "",
        }
    }
}

impl crate::world::World<'_> {
    pub(crate) fn imports(&self, file: FileId, framework: &Framework) -> bool {
        let facts = self.project.facts(file);
        let sites = facts.sites.iter().take_while(|site| site.from == SymbolIndex::FILE);
        let mut imports =
            sites.filter(|site| matches!(site.kind, EdgeKind::Import | EdgeKind::ReExport));
        imports.any(|site| framework.provides(facts.text(site.name)))
    }
}
