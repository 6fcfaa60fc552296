//! Where execution starts: programs that manifests declare, `main` functions, and a library's front
//! file.

use almanac_engine::walk;
use almanac_format::graph::{FileId, Language, SymbolId};
use almanac_format::paths::{depth_of, ends_with_parts, file_name, prefix_of};
use almanac_format::table::Id;
use serde::Serialize;

use crate::Evidence;
use crate::manifests::Manifest;

/// Where a library's public names are gathered.
const LIBRARY_FRONTS: [&str; 5] = ["__init__.py", "index.ts", "index.js", "index.tsx", "lib.rs"];

#[derive(Serialize)]
pub struct EntryPoint {
    pub path: String,
    pub line: u32,
    /// The program's name, `main` or `library`.
    pub name: String,
}

/// Among these sorted files: declared programs, then the others, those nearest the root first.
pub(crate) fn find(
    evidence: &Evidence,
    files: &[FileId],
    manifests: &[Manifest],
) -> Vec<EntryPoint> {
    let graph = &evidence.graph;
    let declared = manifests.iter().flat_map(|manifest| {
        let programs = manifest.declared.programs.iter();
        programs.filter_map(|(name, target)| {
            Some((program(evidence, files, manifest, target)?, name.as_str()))
        })
    });

    let mut mains: Vec<_> =
        files.iter().filter_map(|&file| Some((main_of(evidence, file)?, "main"))).collect();
    mains.sort_by_key(|&(symbol, _)| walk::obscurity(graph.path_of(symbol)));
    let front = library_front(evidence, files);

    let mut found: Vec<EntryPoint> = Vec::new();
    for (symbol, name) in declared
        .chain(mains)
        .chain(front.and_then(|file| Some((graph.file_symbol(file)?, "library"))))
    {
        let path = graph.path_of(symbol);
        if found.iter().all(|known| known.path != path) {
            found.push(EntryPoint {
                path: path.to_owned(),
                line: graph.symbols.line.get(symbol),
                name: name.to_owned(),
            });
        }
    }
    found
}

/// The outermost front file, if most of these files are behind it.
pub(super) fn library_front(evidence: &Evidence, files: &[FileId]) -> Option<FileId> {
    let fronts = files
        .iter()
        .copied()
        .filter(|&file| LIBRARY_FRONTS.contains(&file_name(evidence.path(file))));
    let behind = |front: FileId| evidence.graph.files_with_prefix(prefix_of(evidence.path(front)));
    let fronts_most = |&front: &FileId| {
        let range = behind(front);
        let before = |end: usize| files.partition_point(|file| file.index() < end);
        evidence.graph.files.lines.get(front) > 0
            && 2 * (before(range.end) - before(range.start)) >= files.len()
    };
    fronts.filter(fronts_most).min_by_key(|&file| depth_of(evidence.path(file)))
}

/// What `bin/cli.js` or `package.module:function` names.
fn program(
    evidence: &Evidence,
    files: &[FileId],
    manifest: &Manifest,
    target: &str,
) -> Option<SymbolId> {
    let graph = &evidence.graph;
    let Some((module, function)) = target.split_once(':') else {
        let folder = prefix_of(evidence.path(manifest.file));
        let file = graph.file(&format!("{folder}{}", target.trim_start_matches("./")))?;
        return graph.file_symbol(file).filter(|_| files.binary_search(&file).is_ok());
    };
    let module = module.replace('.', "/");
    let endings = [format!("{module}.py"), format!("{module}/__init__.py")];
    let &file = files
        .iter()
        .find(|&&file| endings.iter().any(|ending| ends_with_parts(evidence.path(file), ending)))?;
    graph
        .symbols_in(file)
        .find(|&symbol| graph.symbols.qualified.get(symbol) == function)
        .or(graph.file_symbol(file))
}

fn main_of(evidence: &Evidence, file: FileId) -> Option<SymbolId> {
    let graph = &evidence.graph;
    let name = file_name(evidence.path(file));
    let main = || graph.symbols_in(file).find(|&symbol| walk::is_main(graph, symbol));
    match graph.files.language.get(file).family() {
        Language::Go | Language::C | Language::Java | Language::CSharp | Language::Rust => main(),
        // Scripting languages give `main` no meaning, so the file's name has to.
        _ => {
            let is_main = matches!(
                name.split('.').next(),
                Some("__main__" | "main" | "manage" | "wsgi" | "asgi")
            );
            is_main.then(|| main().or(graph.file_symbol(file)))?
        }
    }
}
