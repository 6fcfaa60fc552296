//! Which declarations a file can mean: those of its project, and of the projects that it refers to.

use almanac_format::graph::{FileId, Language};
use almanac_format::paths::{ancestors, file_name, join};
use almanac_format::table::Id;
use almanac_resolve::facts::{DeclKind, Key};
use almanac_resolve::sight::alone;
use almanac_resolve::{DeclRef, Located, Modules, Project, Stretch, prefer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::projects::{OPEN, is_project_file};

/// A position among the assemblies.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AssemblyId(usize);

/// The projects of one folder, which compile the same files.
#[derive(Default)]
struct Assembly {
    /// Its own project files, and those that the folders above it add.
    settings: Vec<FileId>,
    /// Itself, and all that it refers to at any distance.
    sees: FxHashSet<AssemblyId>,
    /// Whether it may see more.
    is_open: bool,
}

struct Solution<'a> {
    project: &'a Project<'a>,
    assemblies: Vec<Assembly>,
    /// By file.
    homes: Vec<Option<AssemblyId>>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let mut shared = FxHashMap::<_, Vec<_>>::default();
    let mut by_folder = FxHashMap::default();
    let mut by_name = FxHashMap::default();
    let mut assemblies: Vec<Assembly> = Vec::new();
    for file in project
        .written_in(&[Language::Text])
        .filter(|&it| is_project_file(file_name(project.path(it))))
    {
        let Some(name) = project.facts(file).package() else {
            shared.entry(project.folder(file)).or_default().push(file);
            continue;
        };
        let id = *by_folder.entry(project.folder(file)).or_insert(AssemblyId(assemblies.len()));
        assemblies.resize_with(assemblies.len().max(id.0 + 1), Assembly::default);
        assemblies[id.0].settings.push(file);
        by_name.entry(name).or_insert(id);
    }
    let mut direct = Vec::new();
    for assembly in &mut assemblies {
        let own = project.folder(assembly.settings[0]);
        assembly.settings.extend(ancestors(own).filter_map(|folder| shared.get(folder)).flatten());
        let mut referred = Vec::new();
        for facts in assembly.settings.iter().map(|&file| project.facts(file)) {
            assembly.is_open |= facts.settings(Key::Option).any(|(name, _)| name == OPEN);
            for (_, path) in facts.settings(Key::LocalDependency) {
                // A path may start with a property, which leaves the name to go by.
                let placed = join(own, path)
                    .and_then(|it| project.file(&it))
                    .and_then(|it| by_folder.get(project.folder(it)));
                let found =
                    placed.or_else(|| by_name.get(file_name(path).strip_suffix(".csproj")?));
                assembly.is_open |= found.is_none();
                referred.extend(found.copied());
            }
        }
        direct.push(referred);
    }
    for start in 0..assemblies.len() {
        let mut waiting = vec![AssemblyId(start)];
        while let Some(next) = waiting.pop() {
            if assemblies[start].sees.insert(next) {
                assemblies[start].is_open |= assemblies[next.0].is_open;
                waiting.extend(&direct[next.0]);
            }
        }
    }
    let mut homes = Vec::new();
    for file in project.written_in(&[Language::CSharp]) {
        homes.resize(file.index(), None);
        homes.push(
            ancestors(project.folder(file)).find_map(|folder| by_folder.get(folder)).copied(),
        );
    }
    Box::new(Solution { project, assemblies, homes })
}

impl Solution<'_> {
    fn home(&self, file: FileId) -> Option<AssemblyId> {
        self.homes.get(file.index()).copied().flatten()
    }

    fn kind(&self, decl: DeclRef) -> DeclKind {
        self.project.facts(decl.file).decl(decl.decl).kind
    }

    fn nearness(&self, one: FileId, other: FileId) -> usize {
        let folders = self.project.path(one).split('/').zip(self.project.path(other).split('/'));
        folders.take_while(|(theirs, ours)| theirs == ours).count()
    }
}

impl Modules for Solution<'_> {
    fn locate(&self, _from: FileId, _specifier: &str) -> Located<'_> {
        Located::Missing
    }

    fn digest(&self) -> Option<u64> {
        Some(0)
    }

    fn sight(&self, user: FileId, most: usize) -> Option<Vec<Stretch>> {
        let project = self.project;
        let own = Some(&self.assemblies[self.home(user)?.0]).filter(|it| it.sees.len() <= most)?;
        let folders = own.sees.iter().map(|id| project.folder(self.assemblies[id.0].settings[0]));
        let settings = own.settings.iter().copied().map(alone);
        Some(folders.map(|folder| project.stretch_below(folder)).chain(settings).collect())
    }

    fn keep_visible(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        let home = self.home(user);
        let assembly = home.map(|id| &self.assemblies[id.0]);
        if decls.first().is_some_and(|&first| self.kind(first) == DeclKind::Block) {
            // A `global using` holds in its own project alone.
            return decls.retain(|it| match self.project.language(it.file) {
                Language::CSharp => self.home(it.file) == home,
                _ => assembly.is_some_and(|assembly| assembly.settings.contains(&it.file)),
            });
        }
        if let Some(assembly) = assembly {
            let is_seen =
                |it: DeclRef| self.home(it.file).is_none_or(|id| assembly.sees.contains(&id));
            prefer(decls, is_seen);
            decls.retain(|&it| assembly.is_open || is_seen(it));
        }
        // Extensions of one name are overloads, and of several types the nearest is meant.
        if decls.len() > 1 && self.kind(decls[0]) != DeclKind::Function {
            prefer(decls, |it| self.home(it.file) == home);
            let nearest = decls.iter().map(|it| self.nearness(it.file, user)).max();
            decls.retain(|it| Some(self.nearness(it.file, user)) == nearest);
        }
    }
}
