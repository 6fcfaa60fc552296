//! What package manifests declare: a name, dependencies and programs. One that does not parse declares nothing.

use almanac_format::graph::{FileId, Role};
use anyhow::Result;
use serde_json::Value;

use super::{Evidence, split_path, tally};
use crate::walk::imports;

/// A manifest in one of these folders describes something other than the product.
const SIDE_FOLDERS: [&str; 16] = [
    "test",
    "tests",
    "t",
    "testdata",
    "fixtures",
    "example",
    "examples",
    "doc",
    "docs",
    "bench",
    "benches",
    "benchmarks",
    "fuzz",
    "hack",
    "tools",
    "man",
];

almanac_format::vocabulary! {
    pub enum Ecosystem {
        Python = 0 as "python",
        Node = 1 as "node",
        Go = 2 as "go",
        Rust = 3 as "rust",
    }
}

impl Ecosystem {
    /// The name under which a package is imported, as far as its own name tells.
    pub fn module_of(self, package: &str) -> String {
        match self {
            Self::Python => package.to_lowercase().trim_start_matches("python-").replace('-', "_"),
            Self::Rust => package.replace('-', "_"),
            Self::Node | Self::Go => package.to_owned(),
        }
    }

    /// How many of [`external_imports`] are of this package.
    pub fn count_imports(self, package: &str, imports: &[(&str, usize)]) -> usize {
        let module = self.module_of(package);
        // PyYAML and PyJWT are imported as yaml and jwt.
        let short = module.strip_prefix("py").filter(|_| self == Self::Python).unwrap_or(&module);
        let is_under = |import: &str, module: &str| {
            import.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', ':']))
        };
        let matching = imports.iter().filter(|(import, _)| is_under(import, &module) || is_under(import, short));
        matching.map(|(_, count)| count).sum()
    }
}

/// The modules from outside the repository that these files import, as written, and how often.
pub fn external_imports<'a>(evidence: &Evidence<'a>, files: impl Iterator<Item = FileId>) -> Vec<(&'a str, usize)> {
    let edges = &evidence.graph.edges;
    let all = files.flat_map(|file| imports::edges(&evidence.graph, file));
    tally(all.filter(|&edge| edges.to.get(edge).is_none()).map(|edge| edges.name.get(edge)))
}

pub struct Manifest {
    pub file: FileId,
    pub ecosystem: Ecosystem,
    pub declared: Declared,
}

#[derive(Debug, Default, PartialEq)]
pub struct Declared {
    pub name: String,
    pub description: String,
    /// What the package needs to run, without what only its developers need.
    pub dependencies: Vec<String>,
    /// Each program's name, and the file or `module:function` that it runs.
    pub programs: Vec<(String, String)>,
}

/// The product's manifests, those nearest the root first.
pub fn all(evidence: &Evidence) -> Result<Vec<Manifest>> {
    let mut manifests = Vec::new();
    for (file, path) in evidence.graph.files.ids().zip(evidence.graph.files.path.iter()) {
        let Some((ecosystem, parse)) = reader(path) else { continue };
        let is_aside = split_path(path).0.split('/').any(|name| SIDE_FOLDERS.contains(&name) || name.starts_with('.'));
        if !is_aside && !matches!(evidence.role(file), Role::Test | Role::Example | Role::Vendored) {
            manifests.push(Manifest { file, ecosystem, declared: parse(&evidence.context.source(file)?) });
        }
    }
    manifests.sort_by_key(|manifest| evidence.path(manifest.file).matches('/').count());
    Ok(manifests)
}

pub fn is_manifest(path: &str) -> bool {
    reader(path).is_some()
}

type Parser = fn(&str) -> Declared;

fn reader(path: &str) -> Option<(Ecosystem, Parser)> {
    Some(match split_path(path) {
        (_, "package.json") => (Ecosystem::Node, package_json),
        (_, "go.mod") => (Ecosystem::Go, go_mod),
        (_, "Cargo.toml") => (Ecosystem::Rust, cargo_toml),
        (_, "pyproject.toml") => (Ecosystem::Python, pyproject_toml),
        (_, "setup.py" | "setup.cfg") => (Ecosystem::Python, setuptools),
        (_, "requirements.txt") | ("requirements/", "default.txt" | "base.txt") => (Ecosystem::Python, requirements),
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
    let json: Value = serde_json::from_str(source).unwrap_or_default();
    let sole = json["bin"].as_str().map(|path| (text(&json["name"]), path.to_owned()));
    Declared { programs: entries(&json["bin"]).chain(sole).collect(), ..package(&json, &json["dependencies"]) }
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
    Declared { programs: entries(&about["scripts"]).chain(entries(&about["gui-scripts"])).collect(), ..declared }
}

/// Only the `name = module:function` lines after `console_scripts`, since the rest of a `setup.py` is a program.
fn setuptools(source: &str) -> Declared {
    let (_, scripts) = source.split_once("console_scripts").unwrap_or_default();
    let program = |line: &str| {
        let (name, target) = line.split(['\'', '"']).find(|part| part.contains('='))?.split_once('=')?;
        target.contains(':').then(|| (name.trim().to_owned(), target.trim().to_owned()))
    };
    let lines = scripts.split(']').next().unwrap_or_default().lines();
    Declared { programs: lines.filter_map(program).collect(), ..Declared::default() }
}

fn requirements(source: &str) -> Declared {
    Declared { dependencies: source.lines().filter_map(requirement).collect(), ..Declared::default() }
}

/// The name in `name[extra]>=1; marker`.
fn requirement(line: &str) -> Option<String> {
    let name = line.trim().split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter)).next()?;
    (name.starts_with(char::is_alphanumeric) && !line.contains("://")).then(|| name.to_owned())
}

fn go_mod(source: &str) -> Declared {
    let (mut declared, mut in_block) = (Declared::default(), false);
    for line in source.lines().filter(|line| !line.contains("// indirect")) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["module", name, ..] => name.clone_into(&mut declared.name),
            ["require", "(", ..] => in_block = true,
            [")", ..] => in_block = false,
            ["require", name, ..] => declared.dependencies.push(name.to_owned()),
            [name, _, ..] if in_block && !name.starts_with("//") => declared.dependencies.push(name.to_owned()),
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
        assert_eq!(declared.programs.iter().map(|(name, runs)| (&**name, &**runs)).collect::<Vec<_>>(), programs);
    }

    #[test]
    fn reads_each_kind() {
        let node = r#"{"name": "x", "bin": "cli.js", "dependencies": {"a": "1"}, "devDependencies": {"b": "1"}}"#;
        check("package.json", node, &["a"], &[("x", "cli.js")]);
        let python = "[project]\ndependencies = ['a[b]>=1; os_name == \"nt\"']\nscripts = {x = 'x.cli:main'}";
        check("pyproject.toml", python, &["a"], &[("x", "x.cli:main")]);
        check("pyproject.toml", "[tool.poetry.dependencies]\npython = '3'\na = '1'", &["a"], &[]);
        check("setup.py", "{'console_scripts': [\n  'x = x.cli:main',\n]}", &[], &[("x", "x.cli:main")]);
        check("requirements.txt", "# note\n-r other.txt\na.b==1\n", &["a.b"], &[]);
        check("go.mod", "module m\nrequire a v1\nrequire (\n\tb v1\n\tc v1 // indirect\n)\n", &["a", "b"], &[]);
        check("Cargo.toml", "[dependencies]\na = { path = '..' }\n[dev-dependencies]\nb = '1'", &["a"], &[]);
        check("Cargo.toml", "not toml [", &[], &[]);
    }
}
