//! Edges from a file to the files that it imports.

use almanac_format::graph::{Confidence, EdgeKind, FileId};
use rustc_hash::FxHashSet;

use super::edges::{FileResolver, count};
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Space, Value};
use crate::facts::{Expr, SymbolIndex};

impl<'a> FileResolver<'a> {
    /// Runs after the file's other sites, which show what it uses of each package.
    pub fn imports(&mut self) {
        let project = self.evaluator.project;
        let certain = self.out.edges.iter().filter(|edge| {
            edge.confidence == Confidence::Resolved
                && self.evaluator.rules.has(Policy::SharedPackages)
        });
        let used: FxHashSet<_> =
            certain.filter_map(|edge| Some(project.file_of(edge.to?))).collect();
        let mut seen = FxHashSet::default();
        let sites =
            project.facts(self.file).sites.iter().take_while(|site| site.from == SymbolIndex::FILE);
        for site in sites.filter(|site| matches!(site.kind, EdgeKind::Import | EdgeKind::ReExport))
        {
            self.evaluator.refuel();
            let module = self.imported_module(ExprRef { file: self.file, expr: site.expr });
            let file = if let Value::Module(module) = module { Some(module.file) } else { None };
            if !seen.insert((site.name, site.kind, site.usage, file)) {
                continue;
            }
            let (confidence, reason) = match module {
                Value::Module(_) | Value::Folder(_) => (Confidence::Resolved, "module path"),
                Value::External { .. } => (Confidence::External, "not in the repository"),
                _ => (Confidence::Unknown, "no such module"),
            };
            count(&mut self.out.imports, confidence);
            if confidence != Confidence::Resolved {
                self.add_open(site, module, confidence, reason);
            }
            for target in file.map(|file| self.files_used(file, &used)).unwrap_or_default() {
                self.add(
                    site,
                    site.kind,
                    Some(project.symbol_id(target, SymbolIndex::FILE)),
                    confidence,
                    reason,
                );
            }
        }
    }

    /// The last module on an import's path.
    fn imported_module(&mut self, mut at: ExprRef) -> Value<'a> {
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
