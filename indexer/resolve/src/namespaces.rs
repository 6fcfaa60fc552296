//! The packages and namespaces that many files add to.

use almanac_format::graph::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::value::{Meaning, Space, Value};
use super::{DeclRef, Evaluator, Located, Project};
use crate::facts::{DeclId, DeclKind, Flags};

#[derive(Default)]
pub struct Namespaces<'a> {
    /// By dotted path. The global one has the empty path.
    all: FxHashMap<&'a str, Namespace<'a>>,
    /// The scopes that every file has around it.
    preludes: Vec<DeclRef>,
    /// The outermost ones that count as the global one, since not all files say that they add to them.
    transparent: FxHashSet<&'a str>,
}

#[derive(Default)]
struct Namespace<'a> {
    /// Empty for one that is only the start of longer paths.
    files: Vec<FileId>,
    members: FxHashMap<&'a str, Vec<DeclRef>>,
    /// The extensions that its types declare.
    extensions: FxHashMap<&'a str, Vec<DeclRef>>,
    /// The paths of those directly inside it.
    inner: FxHashMap<&'a str, &'a str>,
}

impl<'a> Namespaces<'a> {
    pub fn new(project: &Project<'a>, files: &[FileId]) -> Self {
        let mut index = Self::default();
        let decls = files
            .iter()
            .flat_map(|&file| project.facts(file).decls.iter().map(move |it| (file, it)));
        let links =
            decls.filter(|(_, it)| it.kind == DeclKind::Link && it.flags.has(Flags::FALLBACK));
        index.transparent.extend(links.map(|(file, link)| project.facts(file).text(link.name)));
        for &file in files {
            for (decl, declared) in (0..).map(DeclId).zip(&project.facts(file).decls) {
                match declared.kind {
                    DeclKind::Namespace => index.add(project, DeclRef { file, decl }),
                    DeclKind::Block if declared.flags.has(Flags::GLOBAL) => {
                        index.preludes.push(DeclRef { file, decl });
                    }
                    _ => {}
                }
            }
        }
        index
    }

    fn add(&mut self, project: &Project<'a>, decl: DeclRef) {
        let mut path = project.name(decl);
        let (outermost, rest) = path.split_once('.').unwrap_or((path, ""));
        if self.transparent.contains(outermost) {
            path = rest;
        }
        let namespace = self.all.entry(path).or_default();
        namespace.files.extend(Some(decl.file).filter(|it| namespace.files.last() != Some(it)));
        for member in project.members(decl) {
            namespace.members.entry(project.name(member)).or_default().push(member);
            let inside = project.members(member);
            for extension in inside.filter(|&it| project.decl(it).flags.has(Flags::EXTENDS)) {
                namespace.extensions.entry(project.name(extension)).or_default().push(extension);
            }
        }
        while !path.is_empty() {
            let (outer, name) = path.rsplit_once('.').unwrap_or(("", path));
            if self.all.entry(outer).or_default().inner.insert(name, path).is_some() {
                break;
            }
            path = outer;
        }
    }

    pub fn files(&self, path: &str) -> &[FileId] {
        self.all.get(path).map_or(&[], |namespace| &namespace.files)
    }

    pub fn members(&self, path: &str, name: &str) -> &[DeclRef] {
        self.all.get(path).and_then(|it| it.members.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn extensions(&self, path: &str, name: &str) -> &[DeclRef] {
        self.all.get(path).and_then(|it| it.extensions.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn inner(&self, path: &str, name: &str) -> Option<&'a str> {
        self.all.get(path)?.inner.get(name).copied()
    }

    pub fn preludes(&self) -> &[DeclRef] {
        &self.preludes
    }
}

impl<'a> Evaluator<'a> {
    /// What a namespace has under a name.
    pub(super) fn in_namespace(
        &mut self,
        path: &'a str,
        name: &'a str,
        space: Space,
        user: FileId,
    ) -> Option<Meaning<'a>> {
        let namespaces = &self.family.namespaces;
        let declared = self.family.visible(self.project, namespaces.members(path, name), user);
        self.choose(declared, space)
            .or_else(|| Some(Value::Namespace(namespaces.inner(path, name)?).into()))
    }

    /// Libraries share the namespaces in which the repository declares nothing.
    pub(super) fn namespace_member(
        &mut self,
        path: &'a str,
        name: &'a str,
        space: Space,
        user: FileId,
    ) -> Meaning<'a> {
        match self.in_namespace(path, name, space, user) {
            Some(found) => found,
            None if path.is_empty() || self.family.namespaces.files(path).is_empty() => {
                let library = self.located(Located::External, path, space).value;
                self.external(library, name, space).into()
            }
            None => Value::Absent.into(),
        }
    }

    /// The namespace or type with a dotted path.
    pub(super) fn at_path(&mut self, user: FileId, path: &'a str, space: Space) -> Meaning<'a> {
        let mut found = Meaning::from(Value::Namespace(""));
        for name in path.split_terminator('.') {
            found = match found.value {
                Value::Namespace(outer) => match self.in_namespace(outer, name, space, user) {
                    Some(inner) => inner,
                    None => return self.located(Located::External, path, space),
                },
                outer => self.member(outer, name, space),
            };
        }
        found
    }
}
