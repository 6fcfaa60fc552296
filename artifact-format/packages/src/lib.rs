//! Reads what a package's manifest declares. The indexer finds modules and roles by it, and the
//! server reads the same from the stored text, so that it needs nothing new of an old artifact.
//!
//! All paths and patterns are relative to the manifest's folder.

mod cargo;
mod go;
mod node;
mod pyproject;
mod requirements;
mod setuptools;
#[cfg(test)]
mod tests;
mod value;

use almanac_format::paths::{file_name, folder_of};
pub use value::{json, strings};

almanac_format::vocabulary! {
    pub enum Ecosystem {
        Python = 0 as "python",
        Node = 1 as "node",
        Go = 2 as "go",
        Rust = 3 as "rust",
    }
}

#[derive(Debug, Default)]
pub struct Package {
    pub name: String,
    pub description: String,
    /// Whether it says that it is not to be published.
    pub is_private: bool,
    pub dependencies: Vec<Dependency>,
    /// Each program's name, and the file or `module:function` that it runs.
    pub programs: Vec<(String, String)>,
    /// The same for what other programs load.
    pub plugins: Vec<(String, String)>,
    /// Patterns of the folders of a workspace's packages. One that starts with `!` excludes.
    pub members: Vec<String>,
    /// Folders below which modules are found, each after the module that it stands for, if any.
    pub roots: Vec<(String, String)>,
    /// What others get who import the package, in the order in which it is tried.
    pub exports: Vec<Mapping>,
    /// What its own files get.
    pub imports: Vec<Mapping>,
    /// Patterns of the files that it declares to be its product, its tests and its examples.
    pub product: Vec<String>,
    pub tests: Vec<String>,
    pub examples: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Dependency {
    /// What the package calls it.
    pub name: String,
    /// What it calls itself.
    pub package: String,
    pub purpose: Purpose,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// The package needs it to run.
    Runtime,
    /// Only its developers, its host or its other dependencies do.
    Other,
    /// It only says where the members of a workspace, or the other entries, get it.
    Redirection,
}

#[derive(Debug, PartialEq)]
pub enum Source {
    Registry,
    Folder(String),
    /// The workspace says where.
    Workspace,
}

#[derive(Debug, PartialEq)]
pub struct Mapping {
    /// It may hold one `*`.
    pub specifier: String,
    /// All of these must hold.
    pub conditions: Vec<String>,
    /// Empty if the specifier is refused.
    pub target: String,
}

impl Package {
    /// The names of what the package needs to run.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        let needed = self.dependencies.iter().filter(|it| it.purpose == Purpose::Runtime);
        needed.map(|dependency| dependency.name.as_str())
    }
}

impl Dependency {
    fn new(name: &str, purpose: Purpose, source: Source) -> Self {
        Self { name: name.to_owned(), package: name.to_owned(), purpose, source }
    }
}

/// A kind of manifest.
#[derive(Clone, Copy)]
pub struct Format {
    pub ecosystem: Ecosystem,
    /// Whether it describes a package, and does not only configure a workspace or a tool.
    pub is_package: bool,
    /// `None` if the text is malformed.
    pub read: fn(text: &str) -> Option<Package>,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        let package = |ecosystem, read| Self { ecosystem, is_package: true, read };
        let setup = |ecosystem, read| Self { ecosystem, is_package: false, read };
        Some(match (folder_of(path), file_name(path)) {
            (_, "package.json") => package(Ecosystem::Node, node::package),
            (_, "lerna.json") => setup(Ecosystem::Node, node::lerna),
            (_, "pnpm-workspace.yaml") => setup(Ecosystem::Node, node::pnpm_workspace),
            (_, "go.mod") => package(Ecosystem::Go, go::module),
            (_, "go.work") => setup(Ecosystem::Go, go::module),
            (_, "Cargo.toml") => package(Ecosystem::Rust, cargo::manifest),
            (_, "pyproject.toml") => package(Ecosystem::Python, pyproject::manifest),
            (_, "setup.py") => package(Ecosystem::Python, setuptools::script),
            (_, "setup.cfg") => package(Ecosystem::Python, setuptools::ini),
            (_, "pytest.ini" | "tox.ini") => setup(Ecosystem::Python, setuptools::ini),
            (_, "requirements.txt") | ("requirements", "default.txt" | "base.txt") => {
                package(Ecosystem::Python, requirements::list)
            }
            _ => return None,
        })
    }
}
