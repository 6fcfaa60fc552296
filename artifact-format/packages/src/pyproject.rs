//! `pyproject.toml`, with the tables of the usual build and test tools.

use almanac_format::paths::folder_of;
use serde_json::Value;

use crate::value::{at, entries, items, pairs, strings, text, toml};
use crate::{Package, requirements, setuptools};

/// The keys that name folders from which modules are imported.
const ROOTS: [&str; 11] = [
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.maturin.python-source",
    "tool.mypy.mypy_path",
    "tool.pdm.build.package-dir",
    "tool.pyright.extraPaths",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.ruff.src",
    "tool.setuptools.packages.find.where",
    "tool.uv.build-backend.module-root",
];
/// The keys that name the folders of packages.
const PACKAGES: [&str; 2] =
    ["tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages"];

pub(crate) fn manifest(source: &str) -> Option<Package> {
    let manifest = toml(source)?;
    let poetry = at(&manifest, "tool.poetry");
    let about = manifest.get("project").unwrap_or(poetry);
    let by_poetry = entries(&poetry["dependencies"]).map(|(name, _)| name);
    let listed = strings(&about["dependencies"]).chain(by_poetry.filter(|&name| name != "python"));
    let scripts = ["project.scripts", "project.gui-scripts", "tool.poetry.scripts"];
    let groups = entries(&about["entry-points"]).chain(entries(&poetry["plugins"]));
    let pytest = at(&manifest, "tool.pytest");
    let pytest = pytest.get("ini_options").unwrap_or(pytest);
    let words = |key| strings(&pytest[key]).flat_map(str::split_whitespace).collect::<Vec<_>>();
    Some(Package {
        name: text(&about["name"]),
        description: text(&about["description"]),
        is_private: poetry["package-mode"] == false || *at(&manifest, "tool.uv.package") == false,
        dependencies: requirements::needed(listed).collect(),
        programs: scripts.into_iter().flat_map(|keys| pairs(at(&manifest, keys))).collect(),
        plugins: groups.flat_map(|(_, group)| pairs(group)).collect(),
        roots: roots(&manifest),
        product: product(&manifest, &text(&about["name"])),
        tests: setuptools::pytest_files(&words("testpaths"), &words("python_files")),
        ..Package::default()
    })
}

/// Build tools take the package that has the project's name, unless they are told of others.
fn product(manifest: &Value, name: &str) -> Vec<String> {
    let module = name.to_lowercase().replace('-', "_");
    let usual = [format!("src/{module}"), module].into_iter().filter(|_| !name.is_empty());
    let listed = PACKAGES.into_iter().chain(["tool.setuptools.packages"]);
    let listed = listed.flat_map(|keys| strings(at(manifest, keys))).filter(|it| !it.contains('.'));
    listed.map(str::to_owned).chain(usual).map(|folder| folder + "/**").collect()
}

fn roots(manifest: &Value) -> Vec<(String, String)> {
    let all = |keys| strings(at(manifest, keys));
    let by_poetry = items(at(manifest, "tool.poetry.packages"));
    let folders = (ROOTS.into_iter().flat_map(all))
        .chain(PACKAGES.into_iter().flat_map(all).map(folder_of))
        .chain(by_poetry.filter_map(|package| package["from"].as_str()));
    let named = pairs(at(manifest, "tool.setuptools.package-dir"));
    folders.map(|folder| (String::new(), folder.to_owned())).chain(named).collect()
}
