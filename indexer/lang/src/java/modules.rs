//! Which of the types with one full name a file means, where several modules have one.

use almanac_format::graph::{FileId, Role};
use almanac_resolve::facts::DeclKind;
use almanac_resolve::{DeclRef, Located, Modules, Project, prefer};

struct Build<'a> {
    project: &'a Project<'a>,
}

pub fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    Box::new(Build { project })
}

impl Modules for Build<'_> {
    fn locate(&self, _from: FileId, _specifier: &str) -> Located<'_> {
        Located::Missing
    }

    fn digest(&self) -> Option<u64> {
        Some(0)
    }

    fn keep_visible(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        let project = self.project;
        if decls.iter().all(|decl| decl.file == decls[0].file) {
            return;
        }
        let is_test = |file| project.role(file) == Role::Test;
        prefer(decls, |decl| is_test(user) || !is_test(decl.file));
        // Functions of one name in several files are overloads.
        let is_type =
            |it: &DeclRef| project.facts(it.file).decl(it.decl).kind != DeclKind::Function;
        let nearness = |decl: &DeclRef| {
            let folders = project.path(decl.file).split('/').zip(project.path(user).split('/'));
            folders.take_while(|(theirs, ours)| theirs == ours).count()
        };
        let nearest = decls.iter().filter(|it| is_type(it)).map(nearness).max();
        decls.retain(|decl| !is_type(decl) || Some(nearness(decl)) == nearest);
    }
}
