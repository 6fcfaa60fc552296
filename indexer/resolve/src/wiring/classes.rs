//! The classes that a framework finds, the members that it calls, and values that register
//! themselves.

use crate::DeclRef;
use crate::edges::FileResolver;
use crate::facts::{Expr, Flags};
use crate::framework::{Act, lists};
use crate::value::Value;

impl FileResolver<'_> {
    pub(crate) fn hooks(&mut self, class: DeclRef) {
        let project = self.evaluator.project;
        let catalogue = &self.evaluator.family.catalogue;
        if catalogue.bases.is_empty() {
            return;
        }
        let mut entries = self.evaluator.of_ancestors(&catalogue.bases, class);
        for decoration in project.decorations(class) {
            let acts = self.evaluator.acts(&catalogue.decorators, decoration.call);
            entries.extend(acts.into_iter().map(|it| it.entry));
        }
        let lineage = self.evaluator.lineage(class);
        let controls = entries.iter().find_map(|it| {
            if let Act::Controls(rules) = *it.rule { Some((rules, it.framework)) } else { None }
        });
        if let Some((rules, framework)) =
            controls.filter(|_| self.evaluator.world.first_part(class) == class)
        {
            self.controller(class, rules, framework);
            self.construct_by_container(class);
        }
        for entry in entries {
            let name = entry.framework.name;
            match *entry.rule {
                Act::Loads => {
                    self.out.dynamic.extend(
                        project.symbol_of(class).map(|it| (it, format!("loaded by {name}"))),
                    );
                }
                // A mixin's methods are hooks too, though it knows nothing of the framework.
                Act::Hooks(names) => {
                    let owners = self.evaluator.slice(lineage).iter().filter_map(|it| it.holder());
                    let members = owners.flat_map(|owner| project.members(owner));
                    let hooks = members.filter_map(|it| {
                        project.symbol_of(it).filter(|_| lists(names, project.name(it)))
                    });
                    self.out.dynamic.extend(hooks.map(|hook| (hook, format!("called by {name}"))));
                }
                _ => {}
            }
        }
    }

    /// A variable that is made by a function which keeps what it is given is in use without being
    /// named.
    pub(crate) fn registration(&mut self, variable: DeclRef) {
        let project = self.evaluator.project;
        let mut made = variable.at(project.decl(variable).value);
        if let Expr::Built(_, parts) = project.expr(made) {
            made = project.list(made.file, parts).next().unwrap_or(made);
        }
        if let Some(callee) = project.callee(made)
            && let Value::Function(function, _) = self.evaluator.value(callee)
            && project.decl(function).flags.has(Flags::KEEPS)
        {
            let reason = format!("registered by {}", project.name(function));
            self.out.dynamic.extend(project.symbol_of(variable).map(|symbol| (symbol, reason)));
        }
    }
}
