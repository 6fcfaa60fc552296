//! Edges from a file to the files that it imports.

use almanac_format::graph::{Confidence, EdgeKind, FileId, Usage};
use rustc_hash::FxHashSet;

use super::edges::{FileResolver, count};
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value};
use crate::facts::{DeclId, Expr, Site, SymbolIndex};

impl<'a> FileResolver<'a> {
    /// Runs after the file's other sites, which show what it uses of each package.
    pub fn imports(&mut self) {
        let project = self.evaluator.project;
        let certain = self.out.edges.iter().filter(|edge| {
            edge.confidence == Confidence::Resolved
                && [Policy::SharedPackages, Policy::Namespaces]
                    .iter()
                    .any(|&policy| self.evaluator.rules.has(policy))
        });
        let used: FxHashSet<_> =
            certain.filter_map(|edge| Some(project.file_of(edge.to?))).collect();
        let mut seen = FxHashSet::default();
        let sites =
            project.facts(self.file).sites.iter().take_while(|site| site.from == SymbolIndex::FILE);
        for site in sites.filter(|site| matches!(site.kind, EdgeKind::Import | EdgeKind::ReExport))
        {
            self.evaluator.refuel();
            let modules = self.imported_module(ExprRef { file: self.file, expr: site.expr });
            let modules = self.evaluator.alternatives(modules);
            let file_of =
                |it: &Value| if let Value::Module(it) = it { Some(it.file) } else { None };
            let usage = match site.usage {
                Usage::Type if self.evaluator.family.modules.keeps_unused_imports(self.file) => {
                    Usage::Eager
                }
                Usage::Type => Usage::Deferred,
                usage => usage,
            };
            let site = &Site { usage, ..*site };
            let module = modules[0];
            if !seen.insert((site.name, site.kind, site.usage, file_of(&module))) {
                continue;
            }
            let (confidence, reason) = match module {
                Value::Module(_) | Value::Folder(_) | Value::Namespace(_) => {
                    (Confidence::Resolved, "module path")
                }
                _ if module.is_external() => (Confidence::External, "not in the repository"),
                _ => (Confidence::Unknown, "no such module"),
            };
            count(&mut self.out.imports, confidence);
            if confidence != Confidence::Resolved {
                self.add_open(site, module, confidence, reason);
            }
            let files = modules.iter().filter_map(file_of);
            let mut targets: Vec<_> = files.flat_map(|file| self.files_used(file, &used)).collect();
            if let Value::Namespace(path) = module {
                let files = self.evaluator.family.namespaces.files(path).iter();
                targets.extend(files.filter(|&&file| file != self.file && used.contains(&file)));
            }
            for target in targets {
                let target = project.symbol_id(target, SymbolIndex::FILE);
                self.add(site, site.kind, Some(target), confidence, reason);
            }
        }
    }

    /// The last module on an import's path.
    fn imported_module(&mut self, mut at: ExprRef) -> Value<'a> {
        if self.evaluator.rules.has(Policy::Namespaces) {
            let Meaning { value, decl } = self.evaluator.meaning(at, Space::Value);
            // An include may mean one file on each system.
            let decl = decl.filter(|decl| decl.decl != DeclId::ROOT);
            return decl.map_or(value, |decl| Value::Module(decl.sibling(DeclId::ROOT)));
        }
        loop {
            let value = self.evaluator.meaning(at, Space::Type).value;
            let is_module = matches!(value, Value::Module(_) | Value::Folder(_));
            match self.evaluator.project.expr(at) {
                Expr::Member(of, _) | Expr::Path(of, _) if !is_module && of < at.expr => {
                    at = at.at(of)
                }
                // An enum's variants, in the importer's own scope.
                Expr::Free(scope, _) if matches!(value, Value::Type(..) | Value::Instance(..)) => {
                    return Value::Module(at.decl(scope));
                }
                _ => return value,
            }
        }
    }

    /// Of a package of several files, those whose symbols are used.
    fn files_used(&self, imported: FileId, used: &FxHashSet<FileId>) -> Vec<FileId> {
        let package = self.evaluator.family.modules.package_files(imported);
        let files: Vec<_> = package.iter().copied().filter(|file| used.contains(file)).collect();
        if files.is_empty() && imported != self.file { vec![imported] } else { files }
    }
}
