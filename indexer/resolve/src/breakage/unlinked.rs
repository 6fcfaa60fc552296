//! Finds the uses of a declaration whose definition a change has taken away.

use super::edits::{Edits, qualified, symbol_of};
use super::spelling::used;
use super::{Casualty, Fate, Use};
use crate::Evaluator;
use crate::facts::{DeclId, FileFacts, Flags};
use crate::project::ExprRef;
use crate::value::{Space, Value};

impl Evaluator<'_> {
    pub(super) fn unlinked(&mut self, edits: &Edits, Use { file, site }: Use) -> Option<Casualty> {
        let project = self.project;
        let linker = self.family.modules.linker()?;
        let at = ExprRef { file, expr: site.expr };
        let picked = Some(self.pick(at)).filter(|pick| !pick.is_misfit)?.functions;
        let named = match self.item(picked, 0) {
            Value::Function(function, _) => function,
            _ => self.meaning(at.at(used(project.facts(file), &site)), Space::Value).decl?,
        };
        let is_left = linker.meant(file, named).iter().map(|&(it, _)| it).eq([named]);
        let flags = project.decl(named).flags;
        if !is_left || !flags.has(Flags::ANNOUNCES) || flags.has(Flags::PURE) {
            return None;
        }
        let definitions = |facts: &FileFacts| -> Vec<DeclId> {
            let decls = (0..).map(DeclId).zip(&facts.decls);
            let alike = decls.filter(|(_, it)| {
                it.kind == project.decl(named).kind && facts.text(it.name) == project.name(named)
            });
            alike.filter(|(_, it)| !it.flags.has(Flags::ANNOUNCES)).map(|(decl, _)| decl).collect()
        };
        let edited = edits.files().filter(|it| self.rules.languages.contains(&it.edit.language));
        let casualties = edited.filter_map(|edited| {
            let path = edited.edit.path;
            let before = edited.edit.before?;
            let linkage = |facts: &FileFacts, decl| facts.text(facts.decl(decl).linkage).to_owned();
            let olds = definitions(before);
            let lost = *olds.iter().find(|&&it| {
                let is_shared = !before.decl(it).flags.has(Flags::INTERNAL);
                (is_shared || path == project.path(named.file))
                    && linker.may_define(&linkage(before, it), named)
            })?;
            let name = qualified(before, lost)?;
            let reshaped = || {
                let after = edited.edit.after?;
                let is_new = |&it: &DeclId| {
                    qualified(after, it).as_ref() == Some(&name)
                        && (after.decl(it).flags.has(Flags::INTERNAL)
                            || olds.iter().all(|&old| linkage(before, old) != linkage(after, it)))
                };
                let heir = definitions(after).into_iter().find(is_new)?;
                Some(Fate::Reshaped(after.text(symbol_of(after, heir)?.signature).to_owned()))
            };
            let fate = edits.casualty(path, &name).map(|it| it.fate).or_else(reshaped);
            Some(Casualty {
                path: path.to_owned(),
                qualified: name,
                fate: fate.unwrap_or(Fate::Removed),
            })
        });
        casualties.min()
    }
}
