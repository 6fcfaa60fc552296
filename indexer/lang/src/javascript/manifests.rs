//! Reads `tsconfig.json` and `jsconfig.json`.

use almanac_packages::{json, strings};
use almanac_resolve::facts::{Builder, Key};
use serde_json::Value;

/// What decides which files a project has.
const FILE_LISTS: [&str; 3] = ["files", "include", "exclude"];
/// The options that decide where an import leads, and whether it is kept.
const OPTIONS: [&str; 10] = [
    "baseUrl",
    "customConditions",
    "importsNotUsedAsValues",
    "moduleResolution",
    "moduleSuffixes",
    "outDir",
    "preserveValueImports",
    "rootDir",
    "rootDirs",
    "verbatimModuleSyntax",
];

/// A configuration can extend a file of any name.
pub(crate) fn is_config(name: &str, text: &str) -> bool {
    name.ends_with(".json")
        && (name.starts_with("tsconfig")
            || name.starts_with("jsconfig")
            || text.contains("\"compilerOptions\""))
}

/// An option's value has a line for each item of a list.
pub(crate) fn read_config(out: &mut Builder, text: &str) -> Option<()> {
    let config = json(text)?;
    let options = &config["compilerOptions"];
    let lists = FILE_LISTS.map(|name| (name, config.get(name)));
    for (name, value) in OPTIONS.map(|name| (name, options.get(name))).into_iter().chain(lists) {
        match value {
            Some(Value::Bool(flag)) => out.setting(Key::Option, name, &flag.to_string()),
            Some(value) => {
                let lines: String = strings(value).flat_map(|item| [item, "\n"]).collect();
                out.setting(Key::Option, name, &lines);
            }
            None => {}
        }
    }
    if let Some(paths) = options.get("paths") {
        out.setting(Key::Option, "paths", "");
        for (pattern, targets) in paths.as_object().into_iter().flatten() {
            strings(targets).for_each(|target| out.setting(Key::Alias, pattern, target));
        }
    }
    strings(&config["extends"]).for_each(|base| out.setting(Key::Extends, "", base));
    for reference in config["references"].as_array().into_iter().flatten() {
        strings(&reference["path"]).for_each(|path| out.setting(Key::Member, "", path));
    }
    Some(())
}
