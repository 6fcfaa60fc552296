//! `setup.py`, and `setup.cfg` with the other files of its syntax.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Package, requirements};

static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"\n]*)"|'([^'\n]*)'"#));
/// The literals that matter. The rest of a `setup.py` is a program.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"\b(package_dir|install_requires|console_scripts|gui_scripts)['"]?\s*[=:]\s*"#,
        r#"[\[{(]((?:"[^"\n]*"|'[^'\n]*'|#.*|[^\]})"'\#])*)"#,
        r#"|\b(find_packages|find_namespace_packages)\(\s*(?:where\s*=\s*)?(['"][^'"]*['"])"#,
    ))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub(crate) fn script(source: &str) -> Option<Package> {
    let mut package = Package::default();
    for found in ARGUMENT.captures_iter(source) {
        let (_, [key, value]) = found.extract();
        let code = value.lines().filter(|line| !line.trim_start().starts_with('#'));
        let quoted = code.flat_map(|line| QUOTED.captures_iter(line));
        let strings: Vec<_> = quoted.map(|string| string.extract::<1>().1[0]).collect();
        match key {
            "install_requires" => {
                package.dependencies.extend(requirements::needed(strings.into_iter()));
            }
            "package_dir" => {
                let pairs = strings.as_chunks::<2>().0.iter();
                package
                    .roots
                    .extend(pairs.map(|&[name, folder]| (name.to_owned(), folder.to_owned())));
            }
            "console_scripts" | "gui_scripts" => {
                package.programs.extend(strings.into_iter().filter_map(assignment));
            }
            _ => package.roots.extend(strings.into_iter().map(root)),
        }
    }
    Some(package)
}

pub(crate) fn ini(source: &str) -> Option<Package> {
    let mut package = Package::default();
    let mut test_folders = Vec::new();
    let mut test_names = Vec::new();
    for (section, key, line) in values(source) {
        match (section, key) {
            ("metadata", "name") => line.clone_into(&mut package.name),
            ("options", "package_dir") => package.roots.extend(assignment(line)),
            ("options", "install_requires") => {
                package.dependencies.extend(requirements::needed([line].into_iter()));
            }
            ("options.packages.find", "where") => package.roots.push(root(line)),
            ("options.entry_points", "console_scripts" | "gui_scripts") => {
                package.programs.extend(assignment(line));
            }
            ("options.entry_points", _) => package.plugins.extend(assignment(line)),
            ("pytest" | "tool:pytest", "pythonpath") => {
                package.roots.extend(line.split_whitespace().map(root));
            }
            ("pytest" | "tool:pytest", "testpaths") => test_folders.extend(line.split_whitespace()),
            ("pytest" | "tool:pytest", "python_files") => {
                test_names.extend(line.split_whitespace());
            }
            _ => {}
        }
    }
    package.tests = pytest_files(&test_folders, &test_names);
    Some(package)
}

/// Each line of each value, after its section and key. An indented line continues a value.
fn values(source: &str) -> Vec<(&str, &str, &str)> {
    let mut values = Vec::new();
    let mut section = "";
    let mut key = "";
    for line in source.lines().filter(|line| !line.trim_start().starts_with(['#', ';'])) {
        let mut value = line;
        if line.starts_with('[') {
            section = line.trim_end().trim_matches(['[', ']']);
            continue;
        } else if !line.starts_with(char::is_whitespace) && !line.is_empty() {
            (key, value) = line.split_once(['=', ':']).unwrap_or_default();
        }
        values.extend((!value.trim().is_empty()).then(|| (section, key.trim(), value.trim())));
    }
    values
}

fn assignment(line: &str) -> Option<(String, String)> {
    line.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
}

fn root(folder: &str) -> (String, String) {
    (String::new(), folder.to_owned())
}

/// What pytest collects, and then the folders in which it looks.
pub(crate) fn pytest_files(folders: &[&str], names: &[&str]) -> Vec<String> {
    let whole = folders.iter().map(|folder| format!("{folder}/**"));
    let folders = if folders.is_empty() { &["."] } else { folders };
    // Projects list `*.py` to have their doctests run.
    let names = names.iter().filter(|&&name| name != "*.py");
    let named = names.flat_map(|name| folders.iter().map(move |it| format!("{it}/**/{name}")));
    named.chain(whole).collect()
}
