//! Finds Rust's modules and crates.
//!
//! A specifier is `crate`, `super`, `::` and a crate's name, `mod` and a module's path, or `path`
//! and a file's.

use almanac_format::graph::FileId;
use almanac_format::paths::{file_name, join};
use almanac_resolve::facts::{DeclId, DeclKind, Expr};
use almanac_resolve::{DeclRef, Located, Modules, Project, unordered};
use rustc_hash::FxHashMap;

use super::libraries::Libraries;

/// Bounds the climb to a crate's root, since `#[path]` can make modules each other's parents.
const MAX_MODULE_DEPTH: usize = 64;

struct Crates<'a> {
    project: &'a Project<'a>,
    /// The module that declares each file.
    parents: FxHashMap<FileId, DeclRef>,
    libraries: Libraries<'a>,
    /// A `macro_rules!` is taken to be visible in its whole crate.
    macros: FxHashMap<(FileId, &'a str), DeclRef>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let (parents, macros) = Default::default();
    let mut crates = Crates { project, parents, libraries: Libraries::new(project), macros };
    let mut macros = Vec::new();
    for file in project.written_in(super::RULES.languages) {
        let facts = project.facts(file);
        for (decl, declared) in (0..).map(DeclId).zip(&facts.decls) {
            let Some(owner) = declared.owner else { continue };
            if let (DeclKind::Link, Expr::Import(specifier)) =
                (declared.kind, facts.expr(declared.value))
                && let Some(child) = crates.child(file, facts.text(specifier))
            {
                crates.parents.entry(child).or_insert(DeclRef { file, decl: owner });
            } else if facts.text(declared.name).ends_with('!')
                && facts.decl(owner).kind == DeclKind::Module
            {
                macros.push((facts.text(declared.name), DeclRef { file, decl }));
            }
        }
    }
    for (name, defined) in macros {
        crates.macros.entry((crates.root(defined.file), name)).or_insert(defined);
    }
    Box::new(crates)
}

impl<'a> Crates<'a> {
    /// The file of a `mod` item.
    fn child(&self, from: FileId, specifier: &str) -> Option<FileId> {
        let folder = self.project.folder(from);
        let (form, path) = specifier.split_once(' ')?;
        let at = |folder: &str, ending: &str| self.project.file(&(join(folder, path)? + ending));
        let own = self.project.path(from).trim_end_matches(".rs");
        if form == "path" {
            // Inside an inline module, the path starts in the file's own folder.
            return at(folder, "").or_else(|| at(own, ""));
        }
        // The children of a crate's root or a `mod.rs` are beside it; those of any other file are
        // in its folder.
        let own = Some(own).filter(|own| !matches!(file_name(own), "lib" | "main" | "mod"));
        (own.into_iter().chain([folder]))
            .find_map(|folder| at(folder, ".rs").or_else(|| at(folder, "/mod.rs")))
            .filter(|&child| child != from)
    }

    /// A file, the file that declares it, and so on.
    fn climb(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let parent = |file: &FileId| self.parents.get(file).map(|parent| parent.file);
        std::iter::successors(Some(file), parent).take(MAX_MODULE_DEPTH)
    }

    fn root(&self, file: FileId) -> FileId {
        self.climb(file).last().unwrap_or(file)
    }

    fn library(&self, from: FileId, name: &str) -> Option<Located<'a>> {
        self.libraries.find(from, name).map(Located::file)
    }

    fn macro_in(&self, file: FileId, name: &str) -> Option<Located<'a>> {
        self.macros.get(&(self.root(file), name)).map(|&defined| Located::Module(defined))
    }
}

impl Modules for Crates<'_> {
    fn digest(&self) -> Option<u64> {
        let parents = unordered(self.parents.iter().map(|(child, parent)| (child, parent.file)));
        let macros = unordered(self.macros.iter().map(|(key, defined)| (key, defined.file)));
        Some(parents ^ macros)
    }

    fn offered(&self) -> Vec<(String, FileId)> {
        self.libraries.all().collect()
    }

    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        match specifier {
            "crate" => Located::file(self.root(from)),
            "super" => {
                self.parents.get(&from).map_or(Located::Missing, |&parent| Located::Module(parent))
            }
            _ if let Some(name) = specifier.strip_prefix("::") => {
                self.library(from, name).unwrap_or(Located::External)
            }
            _ => self.child(from, specifier).map_or(Located::Missing, Located::file),
        }
    }

    fn implicit(&self, from: FileId, name: &str) -> Option<Located<'_>> {
        if name.ends_with('!') {
            return self.macro_in(from, name);
        }
        // What the root calls a crate or a module is visible everywhere in the 2015 edition, and
        // `extern crate` always.
        let root = self.root(from);
        let facts = self.project.facts(root);
        let is_2015 = self.libraries.is_2015(from);
        let is_module = |&&decl: &&DeclId| match facts.expr(facts.decl(decl).value) {
            Expr::Import(specifier) => is_2015 || !facts.text(specifier).contains(' '),
            _ => false,
        };
        let in_root = || {
            facts
                .members_named(DeclId::ROOT, name)
                .iter()
                .find(is_module)
                .map(|&decl| DeclRef { file: root, decl })
        };
        self.library(from, name).or_else(|| in_root().map(Located::Module))
    }

    fn submodule(&self, of: Located, name: &str) -> Option<Located<'_>> {
        match of {
            Located::Module(module) if name.ends_with('!') => self.macro_in(module.file, name),
            _ => None,
        }
    }

    fn is_inside(&self, file: FileId, module: FileId) -> bool {
        self.climb(file).any(|above| above == module)
    }
}
