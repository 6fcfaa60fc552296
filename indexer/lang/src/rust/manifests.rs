//! Reads `Cargo.toml`.

use crate::toml_path::toml_at;
use almanac_resolve::facts::{Builder, Key};

pub fn read_cargo_manifest(out: &mut Builder, text: &str) -> Option<()> {
    let manifest: toml::Table = text.parse().ok()?;
    let string = |keys| toml_at(&manifest, keys).and_then(toml::Value::as_str);
    if let Some(package) = string("package.name") {
        out.setting(Key::Package, &package.replace('-', "_"), "");
        // In the 2015 edition, which is the default, paths in `use` start at the crate's root.
        if toml_at(&manifest, "package.edition")
            .is_none_or(|edition| edition.as_str() == Some("2015"))
        {
            out.setting(Key::SourceRoot, "", "src");
        }
        let name = string("lib.name").unwrap_or(package).replace('-', "_");
        out.setting(Key::CrateRoot, &name, string("lib.path").unwrap_or("src/lib.rs"));
    }
    for keys in ["dependencies", "dev-dependencies", "build-dependencies", "workspace.dependencies"]
    {
        for (name, dependency) in
            toml_at(&manifest, keys).and_then(toml::Value::as_table).into_iter().flatten()
        {
            let is_local = ["path", "workspace"].iter().any(|key| dependency.get(key).is_some());
            let package = dependency.get("package").and_then(toml::Value::as_str);
            // An empty target says that the crate comes from a registry, whatever the workspace has
            // by that name.
            if let Some(target) = if is_local { package } else { Some("") } {
                out.setting(Key::Alias, &name.replace('-', "_"), &target.replace('-', "_"));
            }
        }
    }
    Some(())
}
