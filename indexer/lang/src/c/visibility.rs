//! Which of the declarations of a name a file means. One stands for each thing that the name can
//! be, and the linker leads on from it.

use almanac_format::graph::{FileId, Language, Role, SymbolKind};
use almanac_resolve::facts::{Decl, DeclKind, Flags};
use almanac_resolve::sight::alone;
use almanac_resolve::{DeclRef, Linker, Located, Modules, Project, Stretch, prefer, unordered};

use super::includes::{Includes, Reach};
use super::linker::{Entities, signature, symbol_kind};
use super::{is_header, standard};

pub(super) struct Program<'a> {
    pub project: &'a Project<'a>,
    pub includes: Includes<'a>,
    pub entities: Entities<'a>,
}

pub(super) fn index<'a>(project: &'a Project<'a>) -> Box<dyn Modules + 'a> {
    let files: Vec<_> = project.written_in(&[Language::C, Language::Cpp]).collect();
    let includes = Includes::new(project, &files);
    Box::new(Program { project, includes, entities: Entities::new(project, &files) })
}

impl Modules for Program<'_> {
    fn locate(&self, from: FileId, specifier: &str) -> Located<'_> {
        self.includes
            .find(from, specifier)
            .first()
            .map_or(Located::External, |&it| Located::file(it))
    }

    fn alternatives(&self, from: FileId, specifier: &str, _: FileId) -> Vec<FileId> {
        self.includes.find(from, specifier).into_iter().skip(1).collect()
    }

    fn keep_visible(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        let is_seen = |it: &DeclRef| self.includes.reach(user, it.file) != Reach::Not;
        if self.decl(decls[0]).kind == DeclKind::Block {
            return decls.retain(is_seen);
        }
        let mut seen: Vec<_> = decls.iter().copied().filter(is_seen).collect();
        if seen.is_empty() {
            seen = self.unseen(user, decls);
        }
        if let [only] = seen[..]
            && !self.is_opaque(only)
        {
            return *decls = seen;
        }
        let (mut types, mut values): (Vec<_>, Vec<_>) =
            seen.into_iter().partition(|&it| self.is_type(it));
        if types.iter().all(|&it| self.is_opaque(it)) {
            let completes = |it: &&DeclRef| {
                self.is_type(**it)
                    && !self.is_opaque(**it)
                    && (is_header(self.project.path(it.file))
                        || types
                            .iter()
                            .any(|first| self.includes.reach(it.file, first.file) != Reach::Not))
            };
            let complete: Vec<_> =
                decls.iter().filter(|_| !types.is_empty()).filter(completes).copied().collect();
            types.extend(complete);
        }
        prefer(&mut types, |it| !self.is_opaque(it));
        prefer(&mut types, |it| !self.has(it, Flags::FALLBACK));
        self.keep_likeliest(user, &mut types);
        self.keep_likeliest(user, &mut values);
        types.truncate(1);
        self.keep_one_of_each(user, &mut values);
        *decls = [types, values].concat();
    }

    fn sight(&self, user: FileId, most: usize) -> Option<Vec<Stretch>> {
        Some(self.includes.reached(user, most)?.map(alone).collect())
    }

    fn digest(&self) -> Option<u64> {
        Some(unordered([(0, self.includes.digest()), (1, self.entities.digest())].into_iter()))
    }

    fn linker(&self) -> Option<&dyn Linker> {
        Some(self)
    }
}

impl<'a> Program<'a> {
    pub fn decl(&self, at: DeclRef) -> &'a Decl {
        self.project.facts(at.file).decl(at.decl)
    }

    pub fn name(&self, of: DeclRef) -> &'a str {
        self.project.facts(of.file).text(self.decl(of).name)
    }

    pub fn linkage(&self, of: DeclRef) -> &'a str {
        self.project.facts(of.file).text(self.decl(of).linkage)
    }

    pub fn has(&self, decl: DeclRef, flag: Flags) -> bool {
        self.decl(decl).flags.has(flag)
    }

    pub fn is_type(&self, decl: DeclRef) -> bool {
        matches!(self.decl(decl).kind, DeclKind::Type | DeclKind::TypeAlias)
    }

    fn is_opaque(&self, decl: DeclRef) -> bool {
        self.is_type(decl) && self.has(decl, Flags::ANNOUNCES)
    }

    pub fn is_macro(&self, decl: DeclRef) -> bool {
        symbol_kind(self.project, decl) == Some(SymbolKind::Macro)
    }

    pub fn is_standard(&self, decl: DeclRef) -> bool {
        standard::NAMES.contains(self.name(decl))
            && self.linkage(decl).split('(').next() == Some("")
    }

    /// Whether the user's build lacks it.
    pub fn is_foreign(&self, user: FileId, decl: DeclRef) -> bool {
        let [own, other] = [user, decl.file].map(|file| self.includes.systems(file));
        !own.meets(other)
            || !own.is_foreign()
                && (other.is_foreign()
                    || self.has(decl, Flags::FOREIGN)
                    || self.includes.reach(user, decl.file) == Reach::Elsewhere)
    }

    pub fn is_product(&self, file: FileId) -> bool {
        !matches!(self.project.role(file), Role::Test | Role::Example)
    }

    /// A header may rely on what its includer has, and a prototype may be made by a macro or lie in
    /// a file that the build makes. So what a file does not see may still be meant.
    fn unseen(&self, user: FileId, decls: &[DeclRef]) -> Vec<DeclRef> {
        let may_be_meant = |&it: &DeclRef| {
            let declared = self.decl(it);
            let is_variable = declared.kind == DeclKind::Variable && !self.is_macro(it);
            let is_linked = declared.symbol.is_some()
                && !self.is_type(it)
                && !self.is_macro(it)
                && !self.has(it, Flags::INTERNAL);
            // The variables that a macro names are mostly the locals around its uses.
            let is_around = || !is_variable && self.includes.reach(it.file, user) != Reach::Not;
            !self.is_standard(it)
                && (self.is_product(it.file)
                    || self.project.role(it.file) == self.project.role(user))
                && (is_header(self.project.path(it.file)) || is_linked || is_around())
        };
        decls.iter().copied().filter(may_be_meant).collect()
    }

    fn keep_likeliest(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        prefer(decls, |it| !self.is_foreign(user, it));
        // A macro beside a function wraps it, or stands in where it is left out.
        prefer(decls, |it| !self.is_macro(it));
        if decls.len() > 1 {
            decls.sort_by_cached_key(|it| {
                let nearness = std::cmp::Reverse(self.includes.nearness(user, it.file));
                (self.includes.reach(user, it.file), nearness)
            });
        }
    }

    /// Leaves one for each overload: a prototype if there is one, since that has the default arguments.
    fn keep_one_of_each(&self, user: FileId, decls: &mut Vec<DeclRef>) {
        let is_overload = |&it: &DeclRef| {
            signature(self.linkage(it)).is_some() || self.decl(it).kind == DeclKind::Link
        };
        let is_c = self.project.path(user).ends_with(".c");
        if is_c || !decls.iter().any(is_overload) {
            return decls.truncate(1);
        }
        decls.retain(is_overload);
        decls.sort_by_key(|&it| !self.has(it, Flags::ANNOUNCES));
        let mut seen = rustc_hash::FxHashSet::default();
        decls.retain(|&it| self.decl(it).kind == DeclKind::Link || seen.insert(self.linkage(it)));
    }
}
