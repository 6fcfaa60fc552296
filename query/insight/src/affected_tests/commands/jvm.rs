//! Maven and Gradle, which run classes and methods by their names.

use almanac_format::graph::{EdgeKind, Graph, SymbolId, SymbolKind};
use almanac_format::paths::{ancestors, file_name, folder_of};
use anyhow::Result;

use super::{Filter, Launch, Project, Run, from_folder};
use crate::affected_tests::cases::is_case;
use crate::mentions::has_word;

const POM: &str = "pom.xml";
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const GRADLE_BUILDS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
/// No more of an abstract test's heirs are looked at.
const MAX_HEIRS: usize = 256;

pub(super) fn run(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Option<Run>> {
    let graph = &project.evidence.graph;
    let method = case.filter(|&it| is_case(graph, it)).map(|it| graph.symbols.name.get(it));
    let classes = class_names(project, path, case)?;
    let Some(module) = project.home(path, &[&[POM][..], &GRADLE_BUILDS, &GRADLE_SETTINGS].concat())
    else {
        return Ok(None);
    };
    let named = |separator| {
        let method = method.map(|name| format!("{separator}{name}")).unwrap_or_default();
        classes.iter().map(move |class| format!("{class}{method}"))
    };
    Ok(match project.file(module, POM) {
        _ if classes.is_empty() => None,
        Some(_) => {
            let pattern = Some(named('#').collect::<Vec<_>>().join(","));
            Some(Run { launch: maven(project, module)?, target: Vec::new(), pattern })
        }
        None => {
            let target = named('.').flat_map(|name| ["--tests".to_owned(), name]).collect();
            Some(Run { launch: gradle(project, module, path)?, target, pattern: None })
        }
    })
}

/// The full names of the classes that run a case, a class or a file. An abstract one is run by its
/// heirs.
fn class_names(project: &Project, path: &str, case: Option<SymbolId>) -> Result<Vec<String>> {
    let graph = &project.evidence.graph;
    let symbols = &graph.symbols;
    let Some(top) = graph.file(path).and_then(|file| graph.file_symbol(file)) else {
        // A new file, whose class is named after it.
        return Ok(Vec::from_iter(file_name(path).split('.').next().map(str::to_owned)));
    };
    let is_class =
        |&it: &SymbolId| matches!(symbols.kind.get(it), SymbolKind::Class | SymbolKind::Interface);
    let is_main = |it| {
        graph.parent(it) == Some(top)
            && file_name(path).split('.').next() == Some(symbols.name.get(it))
    };
    let mut classes: Vec<_> = match case {
        Some(case) if is_case(graph, case) => graph.parent(case).into_iter().collect(),
        _ => {
            let within = case.unwrap_or(top);
            let all = std::iter::once(within).chain(graph.descendants(within)).filter(is_class);
            all.filter(|&it| is_main(it) || graph.children(it).any(|it| is_case(graph, it)))
                .collect()
        }
    };
    for position in 0..MAX_HEIRS {
        let Some(&class) = classes.get(position) else { break };
        let kinds = [EdgeKind::Inherit, EdgeKind::Implement];
        let heirs = graph.incoming(class).filter(|&it| kinds.contains(&graph.edges.kind.get(it)));
        let heirs = heirs.map(|edge| graph.edges.from.get(edge));
        let heirs: Vec<_> =
            heirs.filter(|it| is_abstract(graph, class) && !classes.contains(it)).collect();
        classes.extend(heirs);
    }
    let mut names = Vec::new();
    for class in classes.into_iter().filter(|&it| !is_abstract(graph, it)) {
        let source = project.text("", graph.path_of(class))?;
        let declared = source.lines().find_map(|line| line.trim_start().strip_prefix("package "));
        let package = declared.and_then(|it| it.split([';', ' ']).find(|it| !it.is_empty()));
        let nested = symbols.qualified.get(class).replace('.', "$");
        names.push(package.map_or(nested.clone(), |package| format!("{package}.{nested}")));
    }
    Ok(names)
}

fn is_abstract(graph: &Graph, class: SymbolId) -> bool {
    graph.symbols.kind.get(class) == SymbolKind::Interface
        || has_word(graph.symbols.signature.get(class), "abstract")
}

/// A module needs those beside it, so it is built from the outermost project that lists it.
fn maven(project: &Project, module: &str) -> Result<Launch> {
    let mut root = module;
    for outer in ancestors(module).skip(1) {
        let inner = from_folder(outer, root);
        let pom = project.text(outer, POM)?;
        if ["<", "/"].iter().any(|end| pom.contains(&format!("<module>{inner}{end}"))) {
            root = outer;
        }
    }
    let program = if project.file(root, "mvnw").is_some() { "./mvnw" } else { "mvn" };
    let mut launch = Launch::new(root, &format!("{program} test"), Filter::List("-Dtest"));
    if root != module {
        // The modules that it needs have none of the tests, which fails a build unless it is told.
        let lenient = ["-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false"];
        let words = ["-pl", &from_folder(root, module), "-am", lenient[0], lenient[1]];
        launch.words.extend(words.map(str::to_owned));
    }
    Ok(launch)
}

fn gradle(project: &Project, module: &str, path: &str) -> Result<Launch> {
    let root = project.home(path, &GRADLE_SETTINGS).unwrap_or(module);
    let read = |folder, names: [&str; 2]| -> Result<String> {
        Ok([project.text(folder, names[0])?, project.text(folder, names[1])?].concat())
    };
    // A module that the root's script sets up has no file of its own.
    let (folder, sources) = match folder_of(path).rsplit_once("src/") {
        Some((folder, sources)) if folder.len() > root.len() => {
            (folder.trim_end_matches('/'), sources)
        }
        other => (module, other.map_or("", |(_, sources)| sources)),
    };
    let script = read(folder, GRADLE_BUILDS)?;
    let is_android = ["com.android.", "plugins.android"].iter().any(|it| script.contains(it));
    let task = match sources.split('/').next().unwrap_or_default() {
        "test" if is_android => "testDebugUnitTest",
        "commonTest" => "jvmTest",
        set if set.ends_with("Test") => set,
        _ => "test",
    };
    let program = if project.file(root, "gradlew").is_some() { "./gradlew" } else { "gradle" };
    let mut launch = Launch::new(root, program, Filter::None);
    let inner = from_folder(root, folder);
    let name = inner.replace('/', ":");
    let settings = read(root, GRADLE_SETTINGS)?;
    let is_listed = settings.split(['"', '\'']).any(|it| it.trim_start_matches(':') == name);
    let is_renaming =
        settings.matches(".name").count() > settings.matches("rootProject.name").count();
    launch.words.extend(match inner.is_empty() {
        true => vec![format!(":{task}")],
        false if is_listed && !settings.contains("projectDir") && !is_renaming => {
            vec![format!(":{name}:{task}")]
        }
        // Its folder finds a module whatever the settings call it.
        false => vec!["-p".to_owned(), inner, task.to_owned()],
    });
    Ok(launch)
}
