//! A hash of the tables whose changes [`outline`](super::outline) cannot foresee. When an edit changes
//! it, every file is resolved again.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::satisfaction::Interfaces;
use crate::world::{Family, Providers, World};
use crate::{DeclRef, Project};

/// A new table must be named here. Hash it, unless it follows from paths and settings, or lists
/// declarations under their own names by no more than `outline` compares.
pub(super) fn of_world(world: &World) -> u64 {
    let World {
        project,
        families,
        barrels,
        providers: Providers { injection, all, by_scope, automatic, of_plugins },
        // `Memory` compares these itself.
        extensions: _,
        foreign_extensions: _,
        // Unused where reads are recorded.
        crowds: _,
        // By paths, settings or names.
        first_parts: _,
        registry: _,
        manifests: _,
    } = world;
    let id = |decl: &DeclRef| identity(project, *decl);
    let ids = |decls: &[DeclRef]| Vec::from_iter(decls.iter().map(id));
    let of_family = |family: &Family| {
        let Family {
            modules,
            settings,
            // By paths, settings or names.
            rules: _,
            files: _,
            is_mixed: _,
            members: _,
            globals: _,
            namespaces: _,
            catalogue: _,
        } = family;
        hash((modules.digest(), settings))
    };
    let scopes = by_scope.iter().flat_map(|(scope, named)| named.iter().map(move |it| (scope, it)));
    hash((
        Vec::from_iter(families.iter().map(of_family)),
        unordered(barrels.iter().map(|(module, barrel)| {
            (id(module), Vec::from_iter(barrel.sources.iter().map(|sources| ids(sources))))
        })),
        injection.map(|injection| injection.kind),
        unordered(all.iter().map(id)),
        unordered(scopes.map(|(scope, (name, provider))| (id(scope), name, id(provider)))),
        unordered(automatic.iter().map(|(scope, providers)| (id(scope), ids(providers)))),
        unordered(of_plugins.iter().map(|(name, providers)| (name, ids(providers)))),
    ))
}

pub(super) fn of_interfaces(project: &Project, interfaces: &Interfaces) -> u64 {
    let id = |decl: &DeclRef| identity(project, *decl);
    unordered(interfaces.layout().map(|(place, interface, methods, is_whole)| {
        let need = |method: &DeclRef| (id(method), project.decl(*method).flags);
        let (key, folder, stand_in) = place;
        let place = (key, folder, stand_in.as_ref().map(id));
        (place, id(&interface), unordered(methods.iter().map(|it| need(&it.1))), is_whole)
    }))
}

/// Unlike its id, it outlasts an edit of the declaration's file.
fn identity(project: &Project, decl: DeclRef) -> u64 {
    hash((decl.file, project.name(decl), project.owner(decl).map(|owner| project.name(owner))))
}

/// For a set whose order means nothing.
pub fn unordered(items: impl Iterator<Item = impl Hash>) -> u64 {
    items.map(hash).fold(0, u64::wrapping_add)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
