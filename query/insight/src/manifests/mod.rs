//! What package manifests declare: a name, dependencies and programs.

mod parse;

use almanac_engine::walk::imports;
use almanac_format::graph::{FileId, Role};
use almanac_format::paths::{depth_of, prefix_of};
use anyhow::Result;

use self::parse::{Declared, reader};
use crate::{Evidence, tally};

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
            import
                .strip_prefix(module)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.', ':']))
        };
        let matching = imports
            .iter()
            .filter(|(import, _)| is_under(import, &module) || is_under(import, short));
        matching.map(|(_, count)| count).sum()
    }
}

/// The modules from outside the repository that these files import, as written, and how often.
pub fn external_imports<'a>(
    evidence: &Evidence<'a>,
    files: impl Iterator<Item = FileId>,
) -> Vec<(&'a str, usize)> {
    let edges = &evidence.graph.edges;
    let all = files.flat_map(|file| imports::edges(&evidence.graph, file));
    tally(all.filter(|&edge| edges.to.get(edge).is_none()).map(|edge| edges.name.get(edge)))
}

pub struct Manifest {
    pub file: FileId,
    pub ecosystem: Ecosystem,
    pub declared: Declared,
}

/// The product's manifests, those nearest the root first.
pub fn all(evidence: &Evidence) -> Result<Vec<Manifest>> {
    let mut manifests = Vec::new();
    for (file, path) in evidence.graph.files.ids().zip(evidence.graph.files.path.iter()) {
        let Some((ecosystem, parse)) = reader(path) else { continue };
        let is_aside = prefix_of(path)
            .split('/')
            .any(|name| SIDE_FOLDERS.contains(&name) || name.starts_with('.'));
        if !is_aside && !matches!(evidence.role(file), Role::Test | Role::Example | Role::Vendored)
        {
            manifests.push(Manifest {
                file,
                ecosystem,
                declared: parse(&evidence.context.source(file)?),
            });
        }
    }
    manifests.sort_by_key(|manifest| depth_of(evidence.path(manifest.file)));
    Ok(manifests)
}

pub fn is_manifest(path: &str) -> bool {
    reader(path).is_some()
}
