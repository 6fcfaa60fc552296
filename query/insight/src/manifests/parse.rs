//! Reads each kind of manifest. One that does not parse declares nothing.

use almanac_format::paths::{file_name, prefix_of};
use serde_json::Value;

use super::Ecosystem;

#[derive(Default)]
pub struct Declared {
    pub name: String,
    pub description: String,
    /// What the package needs to run, without what only its developers need.
    pub dependencies: Vec<String>,
    /// Each program's name, and the file or `module:function` that it runs.
    pub programs: Vec<(String, String)>,
}

type Parser = fn(&str) -> Declared;

pub(super) fn reader(path: &str) -> Option<(Ecosystem, Parser)> {
    Some(match (prefix_of(path), file_name(path)) {
        (_, "package.json") => (Ecosystem::Node, package_json),
        (_, "go.mod") => (Ecosystem::Go, go_mod),
        (_, "Cargo.toml") => (Ecosystem::Rust, cargo_toml),
        (_, "pyproject.toml") => (Ecosystem::Python, pyproject_toml),
        (_, "setup.py" | "setup.cfg") => (Ecosystem::Python, setuptools),
        (_, "requirements.txt") | ("requirements/", "default.txt" | "base.txt") => {
            (Ecosystem::Python, requirements)
        }
        _ => return None,
    })
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn entries(table: &Value) -> impl Iterator<Item = (String, String)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), text(value)))
}

fn package(about: &Value, dependencies: &Value) -> Declared {
    let dependencies = entries(dependencies).map(|(name, _)| name).collect();
    Declared {
        name: text(&about["name"]),
        description: text(&about["description"]),
        dependencies,
        programs: Vec::new(),
    }
}

fn package_json(source: &str) -> Declared {
    // With comments and trailing commas, as the indexer reads it.
    let json: Value =
        jsonc_parser::parse_to_serde_value(source, &Default::default()).unwrap_or_default();
    let sole = json["bin"].as_str().map(|path| (text(&json["name"]), path.to_owned()));
    Declared {
        programs: entries(&json["bin"]).chain(sole).collect(),
        ..package(&json, &json["dependencies"])
    }
}

fn cargo_toml(source: &str) -> Declared {
    let toml: Value = toml::from_str(source).unwrap_or_default();
    package(&toml["package"], &toml["dependencies"])
}

fn pyproject_toml(source: &str) -> Declared {
    let toml: Value = toml::from_str(source).unwrap_or_default();
    let about = toml.get("project").unwrap_or(&toml["tool"]["poetry"]);
    let mut declared = package(about, &about["dependencies"]);
    declared.dependencies.retain(|name| name != "python");
    let listed = about["dependencies"].as_array().into_iter().flatten();
    declared.dependencies.extend(listed.filter_map(|line| requirement(line.as_str()?)));
    Declared {
        programs: entries(&about["scripts"]).chain(entries(&about["gui-scripts"])).collect(),
        ..declared
    }
}

/// Only the `name = module:function` lines after `console_scripts`, since the rest of a `setup.py`
/// is a program.
fn setuptools(source: &str) -> Declared {
    let (_, scripts) = source.split_once("console_scripts").unwrap_or_default();
    let program = |line: &str| {
        let (name, target) =
            line.split(['\'', '"']).find(|part| part.contains('='))?.split_once('=')?;
        target.contains(':').then(|| (name.trim().to_owned(), target.trim().to_owned()))
    };
    let lines = scripts.split(']').next().unwrap_or_default().lines();
    Declared { programs: lines.filter_map(program).collect(), ..Declared::default() }
}

fn requirements(source: &str) -> Declared {
    Declared {
        dependencies: source.lines().filter_map(requirement).collect(),
        ..Declared::default()
    }
}

/// The name in `name[extra]>=1; marker`.
fn requirement(line: &str) -> Option<String> {
    let name = line
        .trim()
        .split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter))
        .next()?;
    (name.starts_with(char::is_alphanumeric) && !line.contains("://")).then(|| name.to_owned())
}

fn go_mod(source: &str) -> Declared {
    let mut declared = Declared::default();
    let mut in_block = false;
    for line in source.lines().filter(|line| !line.contains("// indirect")) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["module", name, ..] => name.clone_into(&mut declared.name),
            ["require", "(", ..] => in_block = true,
            [")", ..] => in_block = false,
            ["require", name, ..] => declared.dependencies.push(name.to_owned()),
            [name, _, ..] if in_block && !name.starts_with("//") => {
                declared.dependencies.push(name.to_owned())
            }
            _ => {}
        }
    }
    declared
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(path: &str, source: &str, dependencies: &[&str], programs: &[(&str, &str)]) {
        let declared = super::reader(path).unwrap().1(source);
        assert_eq!(declared.dependencies, dependencies);
        assert_eq!(
            declared.programs.iter().map(|(name, runs)| (&**name, &**runs)).collect::<Vec<_>>(),
            programs
        );
    }

    #[test]
    fn reads_each_kind() {
        let node = r#"{"name": "x", "bin": "cli.js", "dependencies": {"a": "1"}, "devDependencies": {"b": "1"}}"#;
        check("package.json", node, &["a"], &[("x", "cli.js")]);
        let python = "[project]\ndependencies = ['a[b]>=1; os_name == \"nt\"']\nscripts = {x = \
            'x.cli:main'}";
        check("pyproject.toml", python, &["a"], &[("x", "x.cli:main")]);
        check("pyproject.toml", "[tool.poetry.dependencies]\npython = '3'\na = '1'", &["a"], &[]);
        check(
            "setup.py",
            "{'console_scripts': [\n  'x = x.cli:main',\n]}",
            &[],
            &[("x", "x.cli:main")],
        );
        check("requirements.txt", "# note\n-r other.txt\na.b==1\n", &["a.b"], &[]);
        check(
            "go.mod",
            "module m\nrequire a v1\nrequire (\n\tb v1\n\tc v1 // indirect\n)\n",
            &["a", "b"],
            &[],
        );
        check(
            "Cargo.toml",
            "[dependencies]\na = { path = '..' }\n[dev-dependencies]\nb = '1'",
            &["a"],
            &[],
        );
        check("Cargo.toml", "not toml [", &[], &[]);
    }
}
