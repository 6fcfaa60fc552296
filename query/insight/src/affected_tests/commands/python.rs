//! pytest, Django's runner and unittest.

use almanac_engine::walk::{self, Direction};
use almanac_format::graph::{EdgeKind, SymbolId, SymbolKind};
use almanac_format::paths::{ancestors, folder_of};
use anyhow::Result;

use super::{Filter, Launch, Project, Run, from_folder};
use crate::affected_tests::cases::is_case;

const SETTINGS: &[&str] =
    &["pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"];
const REQUIREMENTS: &[&str] =
    &["requirements.txt", "requirements-dev.txt", "requirements-test.txt"];

pub(super) fn run(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Run> {
    let graph = &project.evidence.graph;
    // A mixin's cases run under the names of its heirs, and pytest stops at a name that it lacks.
    let has_heirs = |class: SymbolId| {
        !walk::related(graph, class, &[EdgeKind::Inherit], Direction::Callers).is_empty()
    };
    let case = case.filter(|&it| !graph.lineage(it).any(has_heirs));
    let names =
        case.map(|it| graph.symbols.qualified.get(it).split('#').next().unwrap_or_default());
    let folder = project.home(path, SETTINGS).unwrap_or_default();
    let django = project.home(path, &["manage.py"]);
    let conftests =
        ancestors(folder_of(path)).filter(|it| project.file(it, "conftest.py").is_some());
    let realm = conftests.last();
    let (launch, target) = if realm.is_some() || needs_pytest(project, path, folder)? {
        let folder = project.home(path, SETTINGS).or(django).unwrap_or_default();
        let names = names.iter().flat_map(|it| it.split('.')).map(|name| format!("::{name}"));
        let launch = Launch::new(folder, "python -m pytest", Filter::None);
        // Each tree of tests loads its own plug-ins, and one that lacks them stops the whole run.
        let realm = realm.unwrap_or_default().to_owned();
        (Launch { realm, ..launch }, from_folder(folder, path) + &names.collect::<String>())
    } else {
        let words = if django.is_some() { "python manage.py test" } else { "python -m unittest" };
        let folder = django.unwrap_or(folder);
        let file = from_folder(folder, path);
        let module = file.trim_end_matches(".py").replace('/', ".");
        let label = std::iter::once(&*module).chain(names).collect::<Vec<_>>().join(".");
        (Launch::new(folder, words, Filter::None), label)
    };
    Ok(Run { launch, target: vec![target], pattern: None })
}

fn needs_pytest(project: &Project, path: &str, folder: &str) -> Result<bool> {
    for name in SETTINGS.iter().chain(REQUIREMENTS) {
        if project.text(folder, name)?.contains("pytest") {
            return Ok(true);
        }
    }
    let graph = &project.evidence.graph;
    // unittest finds only the methods of classes that have its base.
    let is_bare = |case: SymbolId| {
        graph.parent(case).is_some_and(|it| {
            graph.symbols.kind.get(it) == SymbolKind::File || graph.symbols.bases.get(it).is_empty()
        })
    };
    let mut symbols = graph.file(path).into_iter().flat_map(|file| graph.symbols_in(file));
    let is_unknown = graph.file(path).is_none() && project.home(path, &["manage.py"]).is_none();
    Ok(is_unknown || symbols.any(|it| is_case(graph, it) && is_bare(it)))
}
