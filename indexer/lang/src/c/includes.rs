//! Finds the file that an `#include` means, and all that a file gets through those.

use std::sync::OnceLock;

use almanac_format::graph::{EdgeKind, FileId, Language, Role, Usage};
use almanac_format::paths::{ancestors, ends_with_parts, file_name, join};
use almanac_format::table::Id;
use almanac_resolve::facts::{Expr, Key, SymbolIndex};
use almanac_resolve::{Project, prefer, unordered};
use rustc_hash::{FxHashMap, FxHashSet};

use super::compile_commands::tails;
use super::standard;
use super::systems::Systems;

/// Of the files that one header brings, the nearest this many count. That keeps the cost in step
/// with the repository, and is several times what the largest real headers bring.
const MAX_BROUGHT: usize = 4096;
/// With more files that an include may equally mean, it is taken to mean none.
const MAX_ALTERNATIVES: usize = 8;
/// Compilers are pointed at folders with these names.
const SEARCHED: [&str; 4] = ["", "include", "inc", "src"];

/// How a file gets another, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Reach {
    Itself,
    Included,
    /// Only when it is compiled for another system.
    Elsewhere,
    Not,
}

/// Sorted.
type Reached = Vec<(FileId, Reach)>;

pub(super) struct Includes<'a> {
    project: &'a Project<'a>,
    by_name: FxHashMap<&'a str, Vec<FileId>>,
    /// From `compile_commands.json`: a line for each folder, relative to the source's.
    searches: FxHashMap<FileId, &'a str>,
    /// All of those folders, for the headers, which have no command.
    searched: FxHashSet<String>,
    /// By file, as are the next.
    systems: Vec<Systems>,
    direct: Vec<Reached>,
    /// Only those that are included have it, once it is needed.
    brought: Vec<Option<OnceLock<Reached>>>,
}

impl<'a> Includes<'a> {
    pub fn new(project: &'a Project<'a>, files: &[FileId]) -> Self {
        let mut includes = Self {
            project,
            by_name: FxHashMap::default(),
            searches: FxHashMap::default(),
            searched: FxHashSet::default(),
            systems: Vec::new(),
            direct: Vec::new(),
            brought: Vec::new(),
        };
        if files.is_empty() {
            return includes;
        }
        let paths: Vec<_> = project.below("").collect();
        includes.systems = paths.iter().map(|path| Systems::of(path)).collect();
        includes.direct.resize(paths.len(), Vec::new());
        includes.brought.resize(paths.len(), None);
        for (file, _) in project.indexed() {
            includes.by_name.entry(file_name(project.path(file))).or_default().push(file);
        }
        includes.read_searches();
        for &file in files {
            let direct = includes.written_in(file);
            direct
                .iter()
                .for_each(|(header, _)| includes.brought[header.index()] = Some(OnceLock::new()));
            includes.direct[file.index()] = direct;
        }
        includes
    }

    fn read_searches(&mut self) {
        let project = self.project;
        let texts = project.written_in(&[Language::Text]);
        for (source, folders) in texts.flat_map(|file| project.facts(file).settings(Key::Search)) {
            let Some(file) = tails(source).find_map(|path| project.file(path)) else { continue };
            self.searches.insert(file, folders);
            self.searched.extend(folders.lines().filter_map(|it| join(project.folder(file), it)));
        }
    }

    fn written_in(&self, file: FileId) -> Reached {
        let facts = self.project.facts(file);
        let sites = facts.sites.iter().take_while(|site| site.from == SymbolIndex::FILE);
        let mut direct = Vec::new();
        for site in sites.filter(|site| site.kind == EdgeKind::Import) {
            let Expr::Import(specifier) = facts.expr(site.expr) else { continue };
            let reach =
                if site.usage == Usage::Deferred { Reach::Elsewhere } else { Reach::Included };
            direct.extend(self.find(file, facts.text(specifier)).into_iter().map(|it| (it, reach)));
        }
        direct.sort_unstable();
        direct.dedup_by_key(|&mut (header, _)| header);
        direct
    }

    /// Several if each system or program has its own. `specifier` starts with `"` or `<`.
    pub fn find(&self, from: FileId, specifier: &str) -> Vec<FileId> {
        let project = self.project;
        let written = &specifier.get(1..).unwrap_or_default().replace('\\', "/");
        let Some(named) = self.by_name.get(file_name(written)) else { return Vec::new() };
        let folder = project.folder(from);
        let below = |folder: &str| project.file(&join(folder, written)?).filter(|&it| it != from);
        let is_quoted = specifier.starts_with('"');
        let mut searched = self.searches.get(&from).into_iter().flat_map(|it| it.lines());
        let certain = (below(folder).filter(|_| is_quoted))
            .or_else(|| searched.find_map(|it| below(&join(folder, it)?)));
        if let Some(found) = certain {
            return vec![found];
        }
        let mut tail = written.as_str();
        while let Some(rest) = tail.strip_prefix("../").or(tail.strip_prefix("./")) {
            tail = rest;
        }
        let root = |file| {
            project.path(file)[..project.path(file).len() - tail.len()].trim_end_matches('/')
        };
        let is_around = |file, names: &[&str]| {
            ancestors(folder).any(|outer| {
                let rest = root(file).strip_prefix(outer).map(|it| it.trim_start_matches('/'));
                rest.is_some_and(|rest| names.contains(&rest))
            })
        };
        let mut found = named.clone();
        found.retain(|&it| it != from && ends_with_parts(project.path(it), tail));
        if standard::is_header(tail) {
            let names = if is_quoted { &SEARCHED[..] } else { &["include"] };
            found.retain(|&it| is_around(it, names) || self.searched.contains(root(it)));
        }
        prefer(&mut found, |it| self.searched.contains(root(it)));
        prefer(&mut found, |it| self.systems(it).meets(self.systems(from)));
        prefer(&mut found, |it| project.role(from) == Role::Test || project.role(it) != Role::Test);
        let nearest = found.iter().map(|&it| self.nearness(from, it)).max();
        found.retain(|&it| Some(self.nearness(from, it)) == nearest);
        prefer(&mut found, |it| is_around(it, &SEARCHED));
        found.sort_by_key(|&it| self.systems(it).is_foreign());
        if found.len() > MAX_ALTERNATIVES { Vec::new() } else { found }
    }

    pub fn digest(&self) -> u64 {
        unordered(self.direct.iter().enumerate())
    }

    /// How many folders two files have in common.
    pub fn nearness(&self, one: FileId, other: FileId) -> usize {
        let [one, other] = [one, other].map(|file| self.project.folder(file).split_terminator('/'));
        one.zip(other).take_while(|(one, other)| one == other).count()
    }

    pub fn systems(&self, file: FileId) -> Systems {
        self.systems[file.index()]
    }

    pub fn reach(&self, user: FileId, file: FileId) -> Reach {
        if user == file {
            return Reach::Itself;
        }
        if self.brought[file.index()].is_none() {
            return Reach::Not;
        }
        let mut best = Reach::Not;
        for &(header, first) in &self.direct[user.index()] {
            let brought = self.brought_by(header);
            if let Ok(at) = brought.binary_search_by_key(&file, |&(file, _)| file) {
                best = best.min(first.max(brought[at].1));
            }
            if best == Reach::Included {
                break;
            }
        }
        if best == Reach::Elsewhere && self.systems(user).is_foreign() {
            Reach::Included
        } else {
            best
        }
    }

    /// A file and all that it gets, with repeats; `None` if it gets more than `most`.
    pub fn reached(&self, user: FileId, most: usize) -> Option<impl Iterator<Item = FileId>> {
        let brought = self.direct[user.index()].iter().map(|&(header, _)| self.brought_by(header));
        let count: usize = brought.clone().map(<[_]>::len).sum();
        (count <= most).then(|| brought.flatten().map(|&(file, _)| file).chain([user]))
    }

    /// With itself.
    fn brought_by(&self, header: FileId) -> &[(FileId, Reach)] {
        let find = || {
            let mut all = vec![(header, Reach::Included)];
            let mut seen = FxHashSet::from_iter([header]);
            for worst in [Reach::Included, Reach::Elsewhere] {
                for next in 0..MAX_BROUGHT {
                    let Some(&(file, _)) = all.get(next).filter(|_| all.len() < MAX_BROUGHT) else {
                        break;
                    };
                    let direct = self.direct[file.index()].iter();
                    let new = direct.filter(|&&(file, reach)| reach <= worst && seen.insert(file));
                    all.extend(new.map(|&(file, _)| (file, worst)));
                }
            }
            all.sort_unstable();
            all
        };
        self.brought[header.index()].as_ref().map_or(&[], |cell| cell.get_or_init(find))
    }
}
