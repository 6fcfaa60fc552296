//! The symbols that manifests name, which are run from outside the repository.

use almanac_format::graph::{Language, SymbolId};

use super::value::Space;
use super::world::World;
use super::{Evaluator, Located};
use crate::facts::Key;

/// Each such symbol, with how it is reached.
pub fn find(world: &World) -> Vec<(SymbolId, String)> {
    let project = world.project;
    let mut found = Vec::new();
    for (file, facts) in
        project.indexed().filter(|&(file, _)| project.language(file) == Language::Text)
    {
        let is_npm = project.path(file).ends_with(".json");
        let language = if is_npm { Language::JavaScript } else { Language::Python };
        let Some(family) =
            world.families().iter().find(|family| family.rules.languages.contains(&language))
        else {
            continue;
        };
        for (name, target) in facts.settings(Key::EntryPoint) {
            // `package.module:Class.method [extra]`, or a path.
            let (module, attributes) = target.split_once(':').unwrap_or((target, ""));
            let specifier = if is_npm { format!("./{module}") } else { module.trim().to_owned() };
            let located @ Located::Module(_) = family.modules.locate(file, &specifier) else {
                continue;
            };
            let mut evaluator = Evaluator::of(world, family);
            let mut meaning = evaluator.located(located, "", Space::Value);
            for attribute in attributes.split_whitespace().take(1).flat_map(|path| path.split('.'))
            {
                meaning = evaluator.member(meaning.value, attribute, Space::Value);
            }
            found.extend(
                meaning
                    .decl
                    .and_then(|decl| project.symbol_of(decl))
                    .map(|symbol| (symbol, format!("entry point {name}"))),
            );
        }
    }
    found
}
