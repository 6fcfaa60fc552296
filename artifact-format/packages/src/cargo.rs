//! `Cargo.toml`.

use serde_json::Value;

use crate::value::{at, entries, items, text, toml};
use crate::{Dependency, Mapping, Package, Purpose, Source};

const DEPENDENCIES: [(&str, Purpose); 3] = [
    ("dependencies", Purpose::Runtime),
    ("dev-dependencies", Purpose::Other),
    ("build-dependencies", Purpose::Other),
];

pub(crate) fn manifest(source: &str) -> Option<Package> {
    let manifest = toml(source)?;
    let about = &manifest["package"];
    let paths = |kind: &str| {
        let paths = items(&manifest[kind]).filter_map(|target| target["path"].as_str());
        paths.map(str::to_owned).collect::<Vec<_>>()
    };
    let mut package = Package {
        name: text(&about["name"]),
        description: text(&about["description"]),
        is_private: about["publish"] == false,
        dependencies: dependencies(&manifest),
        product: paths("bin"),
        tests: paths("test"),
        examples: [paths("example"), paths("bench")].concat(),
        ..Package::default()
    };
    if !package.name.is_empty() {
        let library = at(&manifest, "lib.name").as_str().unwrap_or(&package.name);
        let root = at(&manifest, "lib.path").as_str().unwrap_or("src/lib.rs").to_owned();
        package.product.push(root.clone());
        let specifier = library.replace('-', "_");
        package.exports.push(Mapping { specifier, conditions: Vec::new(), target: root });
        // In the 2015 edition, which is the default, paths in `use` start at the crate's root.
        if about["edition"].is_null() || about["edition"] == "2015" {
            package.roots.push((String::new(), "src".to_owned()));
        }
    }
    Some(package)
}

fn dependencies(manifest: &Value) -> Vec<Dependency> {
    let platforms = entries(&manifest["target"]).map(|(_, tables)| tables);
    let own = [manifest].into_iter().chain(platforms).flat_map(|tables| {
        DEPENDENCIES.into_iter().map(move |(key, purpose)| (&tables[key], purpose))
    });
    let patches = entries(&manifest["patch"]).map(|(_, table)| table);
    let shared = patches.chain([at(manifest, "workspace.dependencies")]);
    let tables = own.chain(shared.map(|table| (table, Purpose::Redirection)));
    let all = tables.flat_map(|(table, purpose)| {
        entries(table).map(move |(name, entry)| {
            let source = match entry["path"].as_str() {
                Some(folder) => Source::Folder(folder.to_owned()),
                None if entry["workspace"] == true => Source::Workspace,
                None => Source::Registry,
            };
            let package = entry["package"].as_str().unwrap_or(name).to_owned();
            Dependency { package, ..Dependency::new(name, purpose, source) }
        })
    });
    all.collect()
}
