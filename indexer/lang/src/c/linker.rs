//! Joins declarations to their definitions, of which each system and program may have its own.

use almanac_format::graph::{Confidence, FileId, SymbolKind};
use almanac_resolve::facts::{DeclId, DeclKind, Flags, SymbolIndex};
use almanac_resolve::sight::in_sight;
use almanac_resolve::{DeclRef, Linker, Project, prefer, unordered};
use rustc_hash::{FxHashMap, FxHashSet};

use super::includes::Reach;
use super::pasting::Pastings;
use super::visibility::Program;

/// A use gets an edge to no more definitions than this, the likeliest first.
const MAX_DEFINITIONS: usize = 24;
/// A name that more files declare belongs to many programs. To compare each of its definitions with
/// each declaration would cost the cube of their number, so one is joined only to those that it sees.
const MAX_UNSEEN_DECLARATIONS: usize = 64;
/// With more namesakes than this, a function is compared only with those of its own signature.
const FEW_OVERLOADS: usize = 64;

/// The file, if no other can link to it; the last name of its namespace or class; and its own.
type EntityKey<'a> = (Option<FileId>, &'a str, &'a str);

#[derive(Default)]
pub(super) struct Entities<'a> {
    named: FxHashMap<EntityKey<'a>, Vec<DeclRef>>,
    /// Where there are many, also by their signatures.
    overloads: FxHashMap<(EntityKey<'a>, &'a str), Vec<DeclRef>>,
    /// Those of `named` that are macros.
    macros: FxHashMap<EntityKey<'a>, Vec<DeclRef>>,
    of_symbols: FxHashMap<(FileId, SymbolIndex), DeclId>,
    /// The files that have a `main`.
    programs: FxHashSet<FileId>,
    /// Those that macros open.
    namespaces: FxHashSet<&'a str>,
    pastings: Pastings<'a>,
}

/// The parameters and qualifiers of a function that may be overloaded.
pub(super) fn signature(linkage: &str) -> Option<&str> {
    linkage.find('(').map(|start| &linkage[start..])
}

pub(super) fn symbol_kind(project: &Project, of: DeclRef) -> Option<SymbolKind> {
    let facts = project.facts(of.file);
    facts.decl(of.decl).symbol.map(|it| facts.symbols[it.index()].kind)
}

fn path(linkage: &str) -> &str {
    linkage.split('(').next().unwrap_or_default()
}

/// A definition may leave out the namespaces that its file uses.
fn are_in_one_place(one: &str, other: &str) -> bool {
    path(one).rsplit('.').zip(path(other).rsplit('.')).all(|(one, other)| one == other)
}

fn key<'a>(project: &Project<'a>, at: DeclRef) -> EntityKey<'a> {
    let facts = project.facts(at.file);
    let decl = facts.decl(at.decl);
    let owner = path(facts.text(decl.linkage)).rsplit('.').next().unwrap_or_default();
    (decl.flags.has(Flags::INTERNAL).then_some(at.file), owner, facts.text(decl.name))
}

impl<'a> Entities<'a> {
    pub fn new(project: &Project<'a>, files: &[FileId]) -> Self {
        let mut entities = Self { pastings: Pastings::new(project, files), ..Self::default() };
        for &file in files {
            let facts = project.facts(file);
            for (decl, declared) in (0..).map(DeclId).zip(&facts.decls).skip(1) {
                if declared.kind == DeclKind::Link && declared.flags.has(Flags::FALLBACK) {
                    entities.namespaces.insert(facts.text(declared.name));
                }
                let Some(symbol) = declared.symbol else { continue };
                let at = DeclRef { file, decl };
                entities.of_symbols.insert((file, symbol), decl);
                match key(project, at) {
                    (_, "", "main") => _ = entities.programs.insert(file),
                    // A function's own types.
                    _ if declared.owner.is_none() && declared.kind != DeclKind::Function => {}
                    key => {
                        entities.named.entry(key).or_default().push(at);
                        if symbol_kind(project, at) == Some(SymbolKind::Macro) {
                            entities.macros.entry(key).or_default().push(at);
                        }
                    }
                }
            }
        }
        for (&key, all) in entities.named.iter().filter(|(_, all)| all.len() > FEW_OVERLOADS) {
            let signed = all.iter().map(|&at| {
                let facts = project.facts(at.file);
                Some((signature(facts.text(facts.decl(at.decl).linkage))?, at))
            });
            // One in C has no signature, and may define any of them.
            for (signature, at) in signed.collect::<Option<Vec<_>>>().unwrap_or_default() {
                entities.overloads.entry((key, signature)).or_default().push(at);
            }
        }
        entities
    }

    /// Those of a name that may be one thing with a declaration of this linkage.
    fn like(&self, key: EntityKey<'a>, linkage: &'a str) -> &[DeclRef] {
        let overloads = signature(linkage).and_then(|it| self.overloads.get(&(key, it)));
        overloads.or_else(|| self.named.get(&key)).map_or(&[], Vec::as_slice)
    }

    /// A file that uses a definition need not hold its name, which a macro may paste together.
    pub fn digest(&self) -> u64 {
        let [named, macros] = [&self.named, &self.macros].map(|table| {
            let shared = table.iter().filter(|((file, ..), _)| file.is_none());
            unordered(shared.flat_map(|(key, all)| all.iter().map(move |it| (key, it.file))))
        });
        let overloads = self.overloads.iter();
        let overloads = overloads.flat_map(|(key, all)| all.iter().map(move |it| (key, it.file)));
        let parts = [
            named,
            macros,
            unordered(overloads),
            unordered(self.programs.iter()),
            unordered(self.namespaces.iter()),
            self.pastings.digest(),
        ];
        unordered(parts.iter().enumerate())
    }
}

impl Linker for Program<'_> {
    fn declaration_of(&self, file: FileId, symbol: SymbolIndex) -> Option<DeclRef> {
        self.entities.of_symbols.get(&(file, symbol)).map(|&decl| DeclRef { file, decl })
    }

    fn meant(&self, user: FileId, named: DeclRef) -> Vec<(DeclRef, Confidence)> {
        let mut definitions = self.definitions(user, named, user);
        let is_standard = self.is_standard(named);
        if definitions.is_empty() && !is_standard {
            definitions.push(named);
        }
        let mut likeliest = definitions.clone();
        prefer(&mut likeliest, |it| !self.is_foreign(user, it));
        prefer(&mut likeliest, |it| self.includes.reach(user, it.file) != Reach::Not);
        prefer(&mut likeliest, |it| self.is_product(it.file) || it.file == user);
        let nearest = likeliest.iter().map(|it| self.includes.nearness(user, it.file)).max();
        likeliest.retain(|it| Some(self.includes.nearness(user, it.file)) == nearest);
        // The system has its own, unless this one is there in any case.
        let stands_in = |it| {
            self.has(it, Flags::CONDITIONAL) && !self.includes.systems(user).is_foreign()
                || self.is_foreign(user, it)
        };
        likeliest.retain(|&it| !(is_standard && (stands_in(it) || stands_in(named))));
        definitions.retain(|it| !likeliest.contains(it));
        if self.has(named, Flags::CONDITIONAL) || self.is_macro(named) || !self.is_type(named) {
            definitions.extend(self.rivals(user, named));
        }
        let sure = likeliest.into_iter().map(|it| (it, Confidence::Resolved));
        sure.chain(definitions.into_iter().map(|it| (it, Confidence::Possible)))
            .take(MAX_DEFINITIONS)
            .collect()
    }

    fn specialisations(&self, member: DeclRef) -> Vec<DeclRef> {
        let class = self.decl(member).owner.map(|decl| DeclRef { decl, ..member });
        let is_specialised = |class| {
            self.namesakes(class).any(|it| self.is_type(it) && self.has(it, Flags::FALLBACK))
        };
        if !self.has(member, Flags::STATIC) || !class.is_some_and(is_specialised) {
            return Vec::new();
        }
        self.namesakes(member)
            .filter(|&it| !self.has(it, Flags::ANNOUNCES))
            .take(MAX_DEFINITIONS)
            .collect()
    }

    fn announcements(&self, definition: DeclRef) -> Vec<DeclRef> {
        let (file, owner, name) = key(self.project, definition);
        let keys = [
            Some((Some(definition.file), owner, name)),
            file.is_none().then_some((None, owner, name)),
        ];
        let namesakes =
            keys.into_iter().flatten().map(|key| self.entities.like(key, self.linkage(definition)));
        let own = definition.file;
        let mut declared = Vec::from_iter(namesakes.flat_map(|all| in_sight(all, self, own, &[])));
        declared.retain(|&it| self.has(it, Flags::ANNOUNCES));
        if declared.len() > MAX_UNSEEN_DECLARATIONS {
            declared.retain(|it| self.includes.reach(own, it.file) != Reach::Not);
        }
        declared.retain(|&it| self.definitions(it.file, it, own).contains(&definition));
        declared
    }

    fn may_define(&self, linkage: &str, declaration: DeclRef) -> bool {
        let declared = self.linkage(declaration);
        let signatures = signature(linkage).zip(signature(declared));
        are_in_one_place(linkage, declared) && signatures.is_none_or(|(one, other)| one == other)
    }

    fn pasted(&self, user: FileId, called: DeclRef, arguments: &[Option<&str>]) -> Vec<DeclRef> {
        let macros = |name| {
            let all = self.entities.macros.get(&(None, "", name)).map_or(&[][..], Vec::as_slice);
            let mut seen = in_sight(all, self, user, &[]);
            seen.retain(|it| self.includes.reach(user, it.file) != Reach::Not);
            seen
        };
        let used = (called.file, self.name(called));
        let mut found = Vec::new();
        for name in self.entities.pastings.names(used, arguments, macros) {
            let named = |file| self.entities.named.get(&(file, "", &*name));
            let first = named(Some(user)).into_iter().chain(named(None)).flatten();
            let is_meant = |it: &&DeclRef| {
                self.is_linked(**it) || self.includes.reach(user, it.file) != Reach::Not
            };
            found
                .extend(first.filter(is_meant).min_by_key(|it| self.includes.reach(user, it.file)));
        }
        found
    }
}

impl Program<'_> {
    fn namesakes(&self, of: DeclRef) -> impl Iterator<Item = DeclRef> {
        self.entities.named.get(&key(self.project, of)).into_iter().flatten().copied()
    }

    /// Whether a file can use it without including it.
    fn is_linked(&self, decl: DeclRef) -> bool {
        symbol_kind(self.project, decl)
            .is_some_and(|kind| !kind.is_type() && kind != SymbolKind::Macro)
    }

    /// Those that a program with the file `user` may have of what a declaration declares. Of very
    /// many, only those count that `user` sees, or that lie next to it, to `named` or to `near`.
    fn definitions(&self, user: FileId, named: DeclRef, near: FileId) -> Vec<DeclRef> {
        let is_announced = self.has(named, Flags::ANNOUNCES);
        if !is_announced
            && !self.has(named, Flags::CONDITIONAL)
            && self.includes.reach(user, named.file) < Reach::Elsewhere
        {
            return vec![named];
        }
        let (file, owner, name) = key(self.project, named);
        // `static` need not be said again, and what one file includes may be defined in it.
        let others = [Some(user), Some(named.file), None].into_iter().filter(|&it| it != file);
        let all = self.entities.like((file, owner, name), self.linkage(named));
        let mut all = in_sight(all, self, user, &[user, named.file, near]);
        for other in others.filter(|_| is_announced && file.is_some()) {
            let more = self.entities.named.get(&(other, owner, name)).into_iter().flatten();
            all.extend(more.filter(|it| it.file == user || it.file == named.file));
        }
        all.sort_unstable();
        all.dedup();
        all.retain(|&it| self.is_same_kind(it, named));
        let (declared, mut found): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|&it| self.has(it, Flags::ANNOUNCES));
        self.keep_overload(named, &declared, &mut found);
        let sees = |from, it: DeclRef| self.includes.reach(from, it.file) != Reach::Not;
        let is_beside = |it: DeclRef| it.file == named.file || sees(user, it);
        // A member is defined where its class is known, and an opaque type where it is announced.
        let needs_sight = self.is_type(named)
            || self
                .decl(named)
                .owner
                .is_some_and(|owner| self.is_type(DeclRef { decl: owner, ..named }));
        found.retain(|&it| {
            is_beside(it)
                || is_announced && needs_sight && sees(it.file, named)
                || self.is_linked(it) && (is_announced || !sees(user, named))
        });
        prefer(&mut found, |it| is_beside(it) || sees(it.file, named) || !needs_sight);
        if found.iter().any(|&it| sees(user, it) && !self.has(it, Flags::CONDITIONAL)) {
            found.retain(|&it| sees(user, it));
        }
        let programs = &self.entities.programs;
        found.retain(|&it| {
            is_beside(it) || !programs.contains(&user) || !programs.contains(&it.file)
        });
        prefer(&mut found, |it| self.includes.systems(user).meets(self.includes.systems(it.file)));
        prefer(&mut found, |it| self.is_product(it.file) || !self.is_product(user));
        found
    }

    fn is_same_kind(&self, one: DeclRef, other: DeclRef) -> bool {
        self.is_macro(one) == self.is_macro(other)
            && (self.is_macro(one)
                || self.is_type(one) && self.is_type(other)
                || self.decl(one).kind == self.decl(other).kind)
            && are_in_one_place(self.linkage(one), self.linkage(other))
    }

    /// Leaves the definitions with the same parameters. Failing that, they may be spelt otherwise.
    fn keep_overload(&self, named: DeclRef, declared: &[DeclRef], found: &mut Vec<DeclRef>) {
        let of = |decl| signature(self.linkage(decl));
        let Some(wanted) = of(named) else { return };
        let is_it = |it: &DeclRef| of(*it).is_none_or(|signature| signature == wanted);
        if found.iter().any(is_it) {
            return found.retain(is_it);
        }
        let outline = |signature: &str| {
            (
                signature.starts_with("()"),
                signature.matches(',').count(),
                signature.ends_with("const"),
            )
        };
        found.retain(|&it| {
            of(it).map(outline) == Some(outline(wanted))
                && declared.iter().all(|&other| of(other) != of(it))
        });
        // Two that are spelt otherwise cannot be told apart.
        let is_unmatched = |&other: &DeclRef| {
            of(other) != Some(wanted) && of(other).map(outline) == Some(outline(wanted))
        };
        if found.iter().any(|&it| of(it) != of(found[0])) && declared.iter().any(is_unmatched) {
            found.clear();
        }
    }

    /// The macros that take a function's place in some builds, or the other way round.
    fn rivals(&self, user: FileId, named: DeclRef) -> Vec<DeclRef> {
        let (_, owner, name) = key(self.project, named);
        let keys = [None, Some(user)].map(|file| (file, "", name));
        let table = if self.is_macro(named) { &self.entities.named } else { &self.entities.macros };
        let all = keys
            .iter()
            .filter(|_| owner.is_empty())
            .flat_map(|key| table.get(key))
            .flat_map(|all| in_sight(all, self, user, &[]));
        let is_rival = |it: &DeclRef| {
            self.is_macro(*it) != self.is_macro(named)
                && (!self.is_type(*it) || self.is_macro(named))
                && self.includes.reach(user, it.file) != Reach::Not
        };
        let mut rivals: Vec<_> =
            all.filter(is_rival).flat_map(|it| self.definitions(user, it, user)).collect();
        rivals.sort_unstable();
        rivals.dedup();
        rivals
    }
}
