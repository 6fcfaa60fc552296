//! Reads `pyproject.toml` and `setup.cfg`.

use crate::toml_path::toml_at;
use almanac_format::paths::folder_of;
use almanac_resolve::facts::{Builder, Key};

pub fn read_pyproject(out: &mut Builder, text: &str) -> Option<()> {
    let manifest: toml::Table = text.parse().ok()?;
    out.setting(Key::SourceRoot, "", ".");
    let at = |keys: &str| toml_at(&manifest, keys);
    let items = |keys| at(keys).and_then(toml::Value::as_array).into_iter().flatten();
    let values = |keys| at(keys).and_then(toml::Value::as_table).into_iter().flatten();

    let roots = (items("tool.setuptools.packages.find.where")
        .chain(items("tool.pytest.ini_options.pythonpath")))
    .chain(items("tool.poetry.packages").filter_map(|package| package.get("from")))
    .chain(at("tool.setuptools.package-dir").and_then(|folders| folders.get("")))
    .chain(at("tool.maturin.python-source"))
    .filter_map(toml::Value::as_str);
    let packages = items("tool.hatch.build.targets.wheel.packages")
        .filter_map(toml::Value::as_str)
        .map(folder_of);
    roots.chain(packages).for_each(|root| out.setting(Key::SourceRoot, "", root));

    let groups = values("project.entry-points").chain(values("tool.poetry.plugins"));
    let plugins = groups.filter_map(|(_, group)| group.as_table()).flatten();
    let scripts = ["project.scripts", "project.gui-scripts", "tool.poetry.scripts"]
        .into_iter()
        .flat_map(values);
    for (name, target) in scripts.chain(plugins) {
        out.setting(Key::EntryPoint, name, target.as_str().unwrap_or_default());
    }
    Some(())
}

pub fn read_setup_cfg(out: &mut Builder, text: &str) -> Option<()> {
    out.setting(Key::SourceRoot, "", ".");
    let mut section = "";
    for line in text.lines().map(str::trim) {
        if line.starts_with('[') {
            section = line;
        }
        let Some((key, value)) =
            line.rsplit_once('=').map(|(key, value)| (key.trim(), value.trim()))
        else {
            continue;
        };
        match (section, key.trim_end_matches(['=', ' '])) {
            (_, _) if value.is_empty() => {}
            ("[options]", "" | "package_dir") | ("[options.packages.find]", "where") => {
                out.setting(Key::SourceRoot, "", value)
            }
            ("[options.entry_points]", name) => out.setting(Key::EntryPoint, name, value),
            _ => {}
        }
    }
    Some(())
}
