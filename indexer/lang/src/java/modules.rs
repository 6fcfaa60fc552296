//! Which of the types with one full name a file means, where several modules of a build have one.

use std::cmp::Reverse;

use almanac_format::graph::{FileId, Role};
use almanac_format::paths::{ancestors, file_name};
use almanac_resolve::facts::{DeclKind, Flags, Key};
use almanac_resolve::{DeclRef, Located, Modules, Project, Stretch, prefer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::platforms::Platform;

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

struct Build<'a> {
    project: &'a Project<'a>,
    /// By folder: the folders of the modules that it depends on directly.
    needs: FxHashMap<&'a str, Vec<&'a str>>,
}

/// Gradle's accessors spell `shop-core` as `shopCore`.
fn normalised(name: &str) -> String {
    name.replace(['-', '_'], "").to_ascii_lowercase()
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let is_build = |&(file, _): &(FileId, _)| BUILD_FILES.contains(&file_name(project.path(file)));
    let builds: Vec<_> = project.indexed().filter(is_build).collect();
    let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &(file, facts) in &builds {
        let folder = project.folder(file);
        let name = facts.package().filter(|name| !name.is_empty()).unwrap_or(file_name(folder));
        named.entry(normalised(name)).or_default().push(folder);
    }
    let mut needs: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (file, facts) in builds {
        let folder = project.folder(file);
        let needed = facts.settings(Key::Dependency).filter_map(|(name, _)| {
            let namesakes = named.get(&normalised(name))?.iter().copied();
            namesakes.min_by_key(|other| Reverse(shared_folders(folder, other)))
        });
        needs.entry(folder).or_default().extend(needed);
    }
    Box::new(Build { project, needs })
}

fn shared_folders(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}

impl<'a> Build<'a> {
    fn module_of(&self, file: FileId) -> Option<&'a str> {
        ancestors(self.project.folder(file)).find(|folder| self.needs.contains_key(folder))
    }

    /// A module, and all that it depends on.
    fn seen_from(&self, module: &'a str) -> FxHashSet<&'a str> {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![module];
        while let Some(next) = waiting.pop() {
            if seen.insert(next) {
                waiting.extend(self.needs.get(next).into_iter().flatten());
            }
        }
        seen
    }
}

impl Modules for Build<'_> {
    fn locate(&self, _from: FileId, _specifier: &str) -> Located<'_> {
        Located::Missing
    }

    fn digest(&self) -> Option<u64> {
        Some(0)
    }

    fn shares_platform(&self, user: FileId, part: FileId) -> bool {
        let [user, part] = [user, part].map(|file| Platform::of(self.project.path(file)));
        user.sees(part)
    }

    fn sight(&self, user: FileId, most: usize) -> Option<Vec<Stretch>> {
        let seen = Some(self.seen_from(self.module_of(user)?)).filter(|it| it.len() <= most)?;
        Some(seen.into_iter().map(|folder| self.project.stretch_below(folder)).collect())
    }

    /// A build can make a module visible in more ways than are read, so a lone one always is.
    fn keep_visible(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        let project = self.project;
        if decls.iter().all(|decl| decl.file == decls[0].file) {
            return;
        }
        let is_test = |file| project.role(file) == Role::Test;
        prefer(decls, |decl| is_test(user) || !is_test(decl.file));
        prefer(decls, |decl| self.shares_platform(user, decl.file));
        // What is expected stands for the forms that it has on each platform.
        let is_form = |it: DeclRef| project.facts(it.file).decl(it.decl).flags.has(Flags::FALLBACK);
        prefer(decls, |decl| !is_form(decl));
        if let Some(own) = self.module_of(user) {
            let seen = self.seen_from(own);
            prefer(decls, |decl| self.module_of(decl.file).is_some_and(|it| seen.contains(it)));
        }
        // Functions of one name in several files are overloads.
        let is_type = |it: &DeclRef| {
            let declared = project.facts(it.file).decl(it.decl);
            declared.kind != DeclKind::Function && !declared.flags.has(Flags::EXTENDS)
        };
        let nearness = |decl: &DeclRef| shared_folders(project.path(decl.file), project.path(user));
        let nearest = decls.iter().filter(|it| is_type(it)).map(nearness).max();
        decls.retain(|decl| !is_type(decl) || Some(nearness(decl)) == nearest);
    }
}
