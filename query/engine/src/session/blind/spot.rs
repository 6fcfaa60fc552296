//! Judges whether one file or folder that was not read could change an answer.

use std::path::Path;

use almanac_format::graph::{Confidence, EdgeKind, FileId, FileRow, Graph, Language, Skip, Unread};
use almanac_format::paths::{file_name, prefix_of};
use almanac_format::table::Id;

use super::Reach;
use super::probe::{Probe, Words};
use super::subject::{Subject, module_name};
use crate::session::worktrees::is_sibling;

/// How manifests' names start, with the language whose imports they steer.
const MANIFESTS: &[(&str, Language)] = &[
    ("Directory.Build.", Language::CSharp),
    ("Cargo.toml", Language::Rust),
    ("build.gradle", Language::Java),
    ("go.mod", Language::Go),
    ("go.work", Language::Go),
    ("jsconfig", Language::JavaScript),
    ("package.json", Language::JavaScript),
    ("pom.xml", Language::Java),
    ("pyproject.toml", Language::Python),
    ("setup.cfg", Language::Python),
    ("tsconfig", Language::JavaScript),
];
/// Files that are indexed as text, and hold code of a language.
const HOSTS: &[(&str, Language)] = &[
    (".astro", Language::JavaScript),
    (".cshtml", Language::CSharp),
    (".ipynb", Language::Python),
    (".razor", Language::CSharp),
    (".svelte", Language::JavaScript),
    (".vue", Language::JavaScript),
];

/// In the order in which they are probed and named.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// With the language that it steers, if its name tells.
    Manifest(Option<Language>),
    Code(Language),
    Folder,
    Text,
}

struct Spot {
    file: FileId,
    kind: Kind,
    /// `None` if it is indexed, in part.
    skip: Option<Skip>,
    unread: Unread,
}

/// All of an artifact's.
pub(super) struct Spots(Vec<Spot>);

impl Spots {
    pub(super) fn of(graph: &Graph, root: &Path) -> Self {
        let spot = |file| {
            let row = graph.files.row(file);
            let (unread, kind) = match row.skip() {
                Some(Skip::Symlink) => link_out_of(root, &row)?,
                // It holds every name, and only a question about a path in it is changed by that.
                Some(Skip::Submodule) if is_sibling(&root.join(row.path), root) => return None,
                _ => (Unread::of(&row)?, kind_of(&row)),
            };
            Some(Spot { file, kind, skip: row.skip(), unread })
        };
        let mut spots: Vec<_> = graph.files.not_whole().filter_map(spot).collect();
        spots.sort_by_key(|spot| spot.kind);
        Self(spots)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn bearing_on(
        &self,
        graph: &Graph,
        subject: &Subject,
        probe: &mut Probe,
    ) -> Vec<Unread> {
        let lost_imports = lost_imports(graph, subject);
        let judged = self.0.iter().filter_map(|spot| {
            let rank = match subject.reach {
                _ if spot.is_asked_about(subject) => Some(Bearing::Asked),
                Reach::Own => None,
                Reach::Words => spot.on_words(subject, probe),
                _ if lost_imports.contains(module_name(graph, spot.file)) => Some(Bearing::Known),
                _ => spot.on_code(graph, subject, probe),
            };
            Some((rank?, spot))
        });
        let mut bearing: Vec<_> = judged.collect();
        bearing.sort_by_key(|&(rank, _)| rank);
        bearing.into_iter().map(|(_, spot)| spot.unread.clone()).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    Asked,
    Known,
    /// Its bytes are not here, or are too many to look through.
    NotRuledOut,
}

fn kind_of(row: &FileRow) -> Kind {
    let name = file_name(row.path);
    let steered = MANIFESTS.iter().find(|(start, _)| name.starts_with(start)).map(|it| it.1);
    let hosted = HOSTS.iter().find(|(ending, _)| name.ends_with(ending)).map(|it| it.1);
    let is_skipped = row.skip().is_some_and(|skip| skip != Skip::Excluded);
    if name.ends_with('/') {
        Kind::Folder
    } else if row.language.is_code() {
        Kind::Code(row.language.family())
    } else if row.problem.contains("manifest") || (is_skipped && steered.is_some()) {
        Kind::Manifest(steered)
    } else {
        hosted.map_or(Kind::Text, Kind::Code)
    }
}

/// A link within the root hides nothing, since its target has a row of its own.
fn link_out_of(root: &Path, row: &FileRow) -> Option<(Unread, Kind)> {
    let target = root.join(row.path).canonicalize().ok().filter(|it| !it.starts_with(root))?;
    let kind = match target.is_dir() {
        true => Kind::Folder,
        false => row.language.is_code().then(|| kind_of(row))?,
    };
    Some((
        Unread { path: row.path.to_owned(), reason: row.skipped.to_owned(), partial: false },
        kind,
    ))
}

/// The words of the imports that lead nowhere from the subject's files: what they call may be
/// defined in an unread module.
fn lost_imports(graph: &Graph, subject: &Subject) -> Words {
    let mut words = Words::default();
    let files = subject.files.iter().filter(|_| subject.reach == Reach::Chain);
    for edge in files.filter_map(|&file| graph.file_symbol(file)).flat_map(|it| graph.outgoing(it))
    {
        let row = graph.edges.row(edge);
        if row.kind == EdgeKind::Import && row.confidence == Confidence::Unknown {
            words.extend(row.name.split(['.', '/', ':']));
        }
    }
    words
}

impl Spot {
    fn path(&self) -> &str {
        &self.unread.path
    }

    /// Whether it was left out on purpose, and so is worth a line only on good grounds.
    fn is_unwanted(&self) -> bool {
        matches!(self.skip, Some(Skip::Vendored | Skip::Excluded | Skip::Symlink))
    }

    fn is_asked_about(&self, subject: &Subject) -> bool {
        let holds = |path: &String| {
            let rest = path.strip_prefix(self.path().trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        subject.files.contains(&self.file)
            || subject.asked.iter().chain(&subject.folders).any(holds)
    }

    fn on_words(&self, subject: &Subject, probe: &mut Probe) -> Option<Bearing> {
        if !self.path().starts_with(&subject.scope) {
            return None;
        }
        let is_code = matches!(self.kind, Kind::Code(_) | Kind::Folder);
        if self.skip.is_none() {
            // Its text is searched all the same. Only its letters or its definitions can be wrong.
            return if self.unread.reason.contains("encoding") {
                (subject.is_beyond_ascii || subject.shows(self.path())).then_some(Bearing::Known)
            } else if is_code && !subject.is_defined {
                self.holding(&subject.names, subject.is_missed, probe)
            } else {
                None
            };
        }
        if self.skip == Some(Skip::Vendored) && !subject.is_missed {
            return None;
        }
        let is_source = is_code && !self.is_unwanted() && self.skip != Some(Skip::Minified);
        let counts_unseen = is_source || subject.is_missed;
        if subject.prose.is_empty() {
            return self.holding(&subject.names, counts_unseen, probe);
        }
        // A bundle or a dump has most words of any sentence.
        let needed = if is_source { subject.prose.len().div_ceil(2) } else { subject.prose.len() };
        match counts_unseen.then(|| probe.text_of(self.file))? {
            Some(text) => {
                let found = subject.prose.iter().filter(|word| word.occur_in(&text)).count();
                (found >= needed).then_some(Bearing::Known)
            }
            None => Some(Bearing::NotRuledOut),
        }
    }

    fn on_code(&self, graph: &Graph, subject: &Subject, probe: &mut Probe) -> Option<Bearing> {
        let is_listed = subject.shown.is_some() && subject.shows(self.path());
        let is_of_family = match self.kind {
            Kind::Manifest(family) => {
                return self.steers(graph, family, subject).then_some(Bearing::Known);
            }
            Kind::Code(family) => subject.families.is_empty() || subject.families.contains(&family),
            Kind::Folder => true,
            Kind::Text if self.skip.is_none() => return is_listed.then_some(Bearing::Known),
            // A heading is a definition too.
            Kind::Text if subject.is_missed && !self.is_unwanted() => {
                return self.holding(&subject.names, false, probe);
            }
            Kind::Text => return None,
        };
        let is_source = !self.is_unwanted() && self.skip != Some(Skip::Minified);
        let is_inside = subject.folders.iter().any(|folder| self.path().starts_with(folder));
        if is_source && (is_inside || is_listed) {
            return Some(Bearing::Known);
        }
        // Other people's code may define what is missed, but does not use the repository's.
        if !is_of_family
            || subject.reach == Reach::Place && !subject.is_missed
            || self.skip == Some(Skip::Vendored) && !subject.is_missed
        {
            return None;
        }
        let counts_unseen = !self.is_unwanted() || subject.is_missed;
        self.holding(&subject.names, counts_unseen, probe).or_else(|| {
            let is_near = is_source && self.kind != Kind::Folder;
            is_near.then(|| self.holding(&subject.further_names, false, probe))?
        })
    }

    fn holding(&self, names: &Words, counts_unseen: bool, probe: &mut Probe) -> Option<Bearing> {
        match (!names.is_empty()).then(|| probe.text_of(self.file))? {
            Some(text) => names.occur_in(&text).then_some(Bearing::Known),
            None => counts_unseen.then_some(Bearing::NotRuledOut),
        }
    }

    /// Whether the subject is code under this manifest, or is named there by a use that has no
    /// certain target.
    fn steers(&self, graph: &Graph, family: Option<Language>, subject: &Subject) -> bool {
        let is_steered = |file: &FileId| {
            let language = graph.files.language.get(*file);
            family.map_or(language.is_code(), |family| family == language.family())
        };
        let folder = prefix_of(self.path());
        let range = graph.files_with_prefix(folder);
        let shown = subject.shown.iter().flat_map(|shown| &shown.paths);
        let mut about = subject.files.iter().copied().chain(shown.filter_map(|it| graph.file(it)));
        let mut steered = range.clone().map(FileId::at).filter(is_steered);
        let is_asked_for = |file| {
            subject.folders.iter().any(|folder| graph.files.path.get(file).starts_with(folder))
        };
        let may_use = |edge| {
            graph.edges.confidence.get(edge) != Confidence::Resolved
                && (graph.edges.name.get(edge).split(['.', '/', ':']))
                    .any(|part| subject.names.contains(part))
        };
        let is_of_family = family.is_none_or(|family| subject.families.contains(&family));
        !subject.is_missed
            && (about.any(|file| range.contains(&file.index()) && is_steered(&file))
                || steered.any(|file| {
                    is_asked_for(file) || (is_of_family && graph.edges_in(file).any(may_use))
                }))
    }
}
