//! Strings that name code, as `"shop.tasks.send"` and `"shop.main:app"` do.

use almanac_format::graph::reason::IN_STRING;
use almanac_format::graph::{Confidence, EdgeKind, FileId, Usage};

use crate::edges::FileResolver;
use crate::facts::{Site, SymbolIndex};
use crate::value::{Meaning, Space, Value};
use crate::{Evaluator, Located};

impl<'a> Evaluator<'a> {
    /// What a path of a module and its members means.
    pub(crate) fn dotted(&mut self, file: FileId, path: &'a str) -> Meaning<'a> {
        let mut names = path.split(['.', ':']);
        let first = names.next().filter(|first| !first.is_empty());
        let located =
            first.map_or(Located::Missing, |first| self.family.modules.locate(file, first));
        if matches!(located, Located::External | Located::Missing) {
            return Value::Unknown.into();
        }
        let start = self.located(located, "", Space::Value);
        names.fold(start, |of, name| {
            let member = self.member(of.value, name, Space::Value);
            // A package may export a value under the name of one of its modules.
            let of_package = if let Value::Module(module) = of.value {
                Some(Located::Module(module))
            } else {
                None
            };
            let module = of_package
                .filter(|_| !path.ends_with(name))
                .and_then(|it| self.family.modules.submodule(it, name));
            module.map_or(member, |module| self.located(module, name, Space::Value))
        })
    }
}

impl<'a> FileResolver<'a> {
    pub(crate) fn named_in_string(&mut self, site: &Site, path: &'a str) {
        let project = self.evaluator.project;
        let meaning = self.evaluator.dotted(self.file, path);
        match meaning.value {
            // Elsewhere such a string is as likely to be the name of a logger.
            Value::Module(module) if self.evaluator.family.settings.contains(&self.file) => {
                let to = project.symbol_id(module.file, SymbolIndex::FILE);
                self.out.dynamic.push((to, "named in the settings".to_owned()));
            }
            Value::Module(_) => {}
            _ => {
                if let Some(to) = meaning.decl.and_then(|decl| project.target_of(decl)) {
                    let site = Site { usage: Usage::Value, ..*site };
                    self.add(&site, EdgeKind::Reference, Some(to), Confidence::Resolved, IN_STRING);
                }
            }
        }
    }
}
