//! Turns what a manifest declares into settings.

use almanac_format::graph::Role;
use almanac_format::paths::file_name;
use almanac_packages::{Format, Mapping, Package, Purpose, Source};
use almanac_resolve::facts::{Builder, Key};

use super::{attributes, c, csharp, java, javascript};

pub(crate) fn extract(out: &mut Builder, path: &str, text: &str) {
    let understood = match (Format::of(path), file_name(path)) {
        (Some(format), _) => (format.read)(text).map(|package| add(out, &package)),
        (None, "compile_commands.json") => c::compile_commands::read(out, text),
        (None, name @ ("pom.xml" | "build.gradle" | "build.gradle.kts")) => {
            java::read_build(out, name, text)
        }
        (None, ".gitattributes") => return attributes::read(out, text),
        (None, name) if javascript::is_config(name, text) => javascript::read_config(out, text),
        (None, name) if csharp::projects::is_project_file(name) => {
            csharp::projects::read(out, path, text)
        }
        (None, _) => return,
    };
    if understood.is_none() {
        out.report("malformed manifest: imports that depend on it stay unresolved");
    }
}

fn add(out: &mut Builder, package: &Package) {
    out.setting(Key::Package, &package.name, "");
    for dependency in &package.dependencies {
        let (key, value) = match (&dependency.source, dependency.purpose) {
            (Source::Folder(folder), Purpose::Redirection) => (Key::Redirection, folder),
            (_, Purpose::Redirection) => continue,
            (Source::Folder(folder), _) => (Key::LocalDependency, folder),
            (Source::Workspace, _) => (Key::SharedDependency, &dependency.package),
            (Source::Registry, _) => (Key::Dependency, &dependency.package),
        };
        out.setting(key, &dependency.name, value);
    }
    for (name, target) in package.programs.iter().chain(&package.plugins) {
        out.setting(Key::EntryPoint, name, target);
    }
    package.members.iter().for_each(|pattern| out.setting(Key::Member, "", pattern));
    package.roots.iter().for_each(|(module, folder)| out.setting(Key::SourceRoot, module, folder));
    for (key, mappings) in [(Key::Export, &package.exports), (Key::Alias, &package.imports)] {
        for Mapping { specifier, conditions, target } in mappings {
            let lines: Vec<_> = [target].into_iter().chain(conditions).cloned().collect();
            out.setting(key, specifier, &lines.join("\n"));
        }
    }
    for (role, patterns) in [
        (Role::Implementation, &package.product),
        (Role::Test, &package.tests),
        (Role::Example, &package.examples),
    ] {
        patterns.iter().for_each(|pattern| out.setting(Key::Role, role.name(), pattern));
    }
}
