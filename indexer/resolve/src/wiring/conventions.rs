//! The files that frameworks load by their place, and the routes that those places are.

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::paths::{ancestors, file_name};
use rustc_hash::FxHashSet;

use crate::facts::{DeclId, Key, SymbolIndex};
use crate::framework::{Convention, Folder, Framework, lists};
use crate::pending::Route;
use crate::value::Space;
use crate::world::{Family, World};
use crate::{DeclRef, Evaluator};

#[derive(Default)]
pub struct Loaded {
    /// A file is among them by its own symbol.
    pub symbols: Vec<(SymbolId, String)>,
    pub routes: Vec<Route>,
}

pub fn load<'a>(world: &'a World<'a>) -> Loaded {
    let mut loaded = Loaded::default();
    for family in world.families() {
        let mut evaluator = Evaluator::of(world, family);
        for &framework in family.rules.frameworks.iter().filter(|it| !it.conventions.is_empty()) {
            let roots = roots(world, family, framework);
            for &file in family.files.iter().filter(|_| !roots.is_empty()) {
                let folder = world.project.folder(file);
                let Some(root) = ancestors(folder).find(|above| roots.contains(above)) else {
                    continue;
                };
                let inside = folder[root.len()..].trim_start_matches('/');
                let name = file_name(world.project.path(file));
                let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
                let named = framework
                    .conventions
                    .iter()
                    .filter(|it| lists(it.files, stem) || lists(it.files, name));
                let mut placed = named.filter_map(|it| Some((it, below(it.folder, inside)?)));
                if let Some((convention, rest)) = placed.next() {
                    let path = route(convention, rest, stem);
                    evaluator.load(file, framework, convention, path, &mut loaded);
                }
            }
            for &file in family.settings.iter().filter(|_| framework.settings.is_some()) {
                let constants = Convention::new(Folder::Any, "", "[A-Z]");
                evaluator.load(file, framework, &constants, None, &mut loaded);
            }
        }
    }
    loaded
}

/// The folders of the packages that use a framework; the root, where no manifest says so.
fn roots<'a>(world: &World<'a>, family: &Family, framework: &Framework) -> FxHashSet<&'a str> {
    let project = world.project;
    let depends = |file: &FileId| {
        project.facts(*file).settings(Key::Dependency).any(|(name, _)| framework.provides(name))
    };
    let mut roots: FxHashSet<_> =
        world.manifests.iter().copied().filter(depends).map(|file| project.folder(file)).collect();
    if roots.is_empty() {
        let users = family.files.iter().filter(|&&file| world.imports(file, framework));
        roots.extend(users.map(|&file| world.package_of(file).map_or("", |it| project.folder(it))));
    }
    roots
}

/// What is left of a folder's path below the wanted one, if it is in that.
fn below(wanted: Folder, inside: &str) -> Option<&str> {
    match wanted {
        Folder::Any => Some(""),
        Folder::Named(ends) => {
            let is_end = |end| {
                inside.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            };
            ends.split(' ').any(is_end).then_some("")
        }
        Folder::In(folders) => {
            lists(folders, if inside.is_empty() { "." } else { inside }).then_some("")
        }
        Folder::Below(folders) => folders.split(' ').find_map(|folder| {
            inside.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
        }),
    }
}

/// The path at which a file is served. Groups and slots are no part of it, and an underscore keeps
/// a folder or a file out of the routes.
fn route(convention: &Convention, folders: &str, stem: &str) -> Option<String> {
    let name = Some(stem).filter(|&stem| convention.is_named_route && stem != "index");
    let is_shown = |part: &&str| {
        !(part.is_empty() || part.starts_with('@') || part.starts_with('(') && part.ends_with(')'))
    };
    let all = convention.prefix.split('/').chain(folders.split('/')).chain(name);
    let parts: Vec<_> = all.filter(is_shown).collect();
    (!parts.iter().any(|part| part.starts_with('_'))).then(|| format!("/{}", parts.join("/")))
}

impl<'a> Evaluator<'a> {
    fn load(
        &mut self,
        file: FileId,
        framework: &Framework,
        convention: &Convention,
        path: Option<String>,
        loaded: &mut Loaded,
    ) {
        let project = self.project;
        let itself = project.symbol_id(file, SymbolIndex::FILE);
        let module = DeclRef { file, decl: DeclId::ROOT };
        let reason = format!("loaded by {}", framework.name);
        loaded.symbols.push((itself, reason.clone()));
        let mut exports = vec![("", Some(itself))];
        for name in self.names_in(module, None) {
            let is_route = convention.routes.iter().any(|&(export, _)| export == name);
            if is_route || lists(convention.exports, name) {
                self.refuel();
                let meaning = self.module_member(module, name, Space::Value, file);
                let symbol = self.whole(meaning).decl.and_then(|decl| project.symbol_of(decl));
                loaded.symbols.extend(symbol.map(|symbol| (symbol, reason.clone())));
                exports.push((name, symbol));
            }
        }
        let Some(path) = path else { return };
        for &(export, method) in convention.routes {
            let Some(&(_, handler)) = exports.iter().find(|&&(name, _)| name == export) else {
                continue;
            };
            let is_own = |handler: &SymbolId| project.file_of(*handler) == file;
            loaded.routes.push(Route {
                method: method.to_owned(),
                path: path.clone(),
                framework: framework.name,
                registered_in: itself,
                line: handler.filter(is_own).map_or(1, |handler| project.symbol(handler).line),
                handler,
                middleware: String::new(),
            });
        }
    }
}
