//! What an answer is about: names, files, folders and languages.

use std::collections::BTreeSet;
use std::path::Path;

use almanac_format::graph::{FileId, Graph, Language};
use almanac_format::paths::{file_name, prefix_of};

use super::probe::{Words, is_word_letter};
use super::{Question, Reach, Shown};
use crate::target::{Place, Target, Targets};

/// Files that are imported by their folder's name.
const FOLDER_MODULES: &[&str] = &["__init__", "index", "mod"];
/// Shorter words of a sentence are in any text.
const MIN_WORD_LETTERS: usize = 4;
/// Each word costs a pass over the unread bytes, and a long query has said what it is about by
/// then.
const MAX_QUERY_WORDS: usize = 16;

pub(super) struct Subject<'a> {
    pub reach: Reach,
    pub shown: Option<&'a Shown<'a>>,
    /// The paths as they were asked for, which the index may not have.
    pub asked: Vec<String>,
    /// The files that were asked about, or that define what was.
    pub files: BTreeSet<FileId>,
    /// The folders that were asked about, each with its closing `/`; empty for the root.
    pub folders: Vec<String>,
    /// The file or folder to which a search is narrowed; empty for the root.
    pub scope: String,
    /// Empty if any will do.
    pub families: BTreeSet<Language>,
    pub names: Words,
    /// Of the other symbols along a chain.
    pub further_names: Words,
    /// The words of a query that has no name in it.
    pub prose: Vec<Words>,
    /// Whether something was asked for and not found.
    pub is_missed: bool,
    /// Whether a query has letters that a wrong encoding would garble.
    pub is_beyond_ascii: bool,
    /// Whether the index has a definition of each name in a query.
    pub is_defined: bool,
}

impl<'a> Subject<'a> {
    pub(super) fn of(targets: &Targets, question: &Question, shown: Option<&'a Shown<'a>>) -> Self {
        let mut subject = Self {
            reach: question.reach,
            shown,
            asked: Vec::new(),
            files: BTreeSet::new(),
            folders: Vec::new(),
            scope: String::new(),
            families: BTreeSet::new(),
            names: Words::default(),
            further_names: Words::default(),
            prose: Vec::new(),
            is_missed: false,
            is_beyond_ascii: false,
            is_defined: false,
        };
        let within = question.within.as_deref();
        subject.asked.extend(within.map(|text| path_in(targets.root, text)));
        match question.reach {
            Reach::Words => subject.take_query(targets, &question.targets.join(" "), within),
            Reach::Place if question.targets.is_empty() => {
                subject.take_target(targets, within.unwrap_or("."));
            }
            Reach::Findings => within.into_iter().for_each(|it| subject.take_target(targets, it)),
            _ => question.targets.iter().for_each(|text| subject.take_target(targets, text)),
        }
        if !subject.is_missed {
            let ids = shown.iter().flat_map(|shown| &shown.ids);
            ids.for_each(|id| subject.take_listed(&targets.graph, id));
        }
        if subject.is_missed {
            subject.families.clear();
        }
        subject
    }

    fn take_target(&mut self, targets: &Targets, text: &str) {
        let graph = &targets.graph;
        let meant = targets.all_meant(text);
        if meant.is_empty() {
            self.is_missed = true;
            self.asked.push(path_in(targets.root, text));
            let name = text.rsplit(|letter| !is_word_letter(letter)).find(|word| !word.is_empty());
            self.names.extend(name.filter(|_| text.contains(':') || !text.contains('/')));
        }
        for target in meant {
            let (file, name) = match target {
                Target::Symbol(symbol) => {
                    (graph.symbols.file.get(symbol), graph.symbols.name.get(symbol))
                }
                Target::Place(Place::File(file)) => (file, module_name(graph, file)),
                Target::Place(Place::Folder { prefix, .. }) => {
                    self.names.extend([file_name(&prefix).trim_end_matches('/')]);
                    self.folders.push(prefix);
                    continue;
                }
            };
            self.files.insert(file);
            self.families.insert(graph.files.language.get(file).family());
            self.names.extend([name]);
        }
    }

    fn take_listed(&mut self, graph: &Graph, id: &str) {
        let names = match self.reach {
            Reach::Chain => &mut self.further_names,
            Reach::Findings => &mut self.names,
            _ => return,
        };
        let (path, qualified) = id.split_once("::").unwrap_or((id, ""));
        let Some(file) = graph.file(path) else { return };
        let name = qualified.rsplit('.').next().and_then(|name| name.split('#').next());
        names.extend([name.filter(|name| !name.is_empty()).unwrap_or(module_name(graph, file))]);
        self.families.insert(graph.files.language.get(file).family());
    }

    fn take_query(&mut self, targets: &Targets, query: &str, within: Option<&str>) {
        self.is_missed = self.shown.is_some_and(|shown| shown.is_empty);
        if let [Target::Place(place)] =
            &within.map_or_else(Vec::new, |it| targets.all_meant(it))[..]
        {
            self.scope = match place {
                Place::Folder { prefix, .. } => prefix.clone(),
                Place::File(_) => place.path(&targets.graph).to_owned(),
            };
        }
        let words = query.split(|letter| !is_word_letter(letter)).filter(|word| !word.is_empty());
        let words: Vec<_> = words.collect();
        let is_name = |word: &&str| {
            word.contains('_')
                || word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase)
        };
        let mut names = words.iter().filter(|word| words.len() == 1 || is_name(word));
        self.is_defined = names.all(|name| targets.graph.named(name).len() > 0);
        if let [word] = words[..] {
            self.names = Words::spellings_of(word);
        } else if words.iter().any(is_name) {
            self.names.extend(words.into_iter().filter(is_name));
        } else {
            let telling = words.iter().filter(|word| word.len() >= MIN_WORD_LETTERS);
            self.prose = telling.take(MAX_QUERY_WORDS).map(|it| Words::spellings_of(it)).collect();
        }
        self.is_beyond_ascii = !query.is_ascii();
    }

    pub(super) fn shows(&self, path: &str) -> bool {
        self.shown.is_none_or(|shown| shown.paths.contains(path))
    }
}

/// The name by which other files import one.
pub(super) fn module_name<'g>(graph: &Graph<'g>, file: FileId) -> &'g str {
    let path = graph.files.path.get(file);
    let stem = file_name(path).split(['.', '/']).next().unwrap_or_default();
    if FOLDER_MODULES.contains(&stem) {
        file_name(prefix_of(path)).trim_end_matches('/')
    } else {
        stem
    }
}

/// The path that an argument starts with, from the root.
fn path_in(root: &Path, text: &str) -> String {
    let text = text.trim();
    let inside = Path::new(text).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(text);
    inside.split(':').next().unwrap_or_default().trim_start_matches("./").replace('\\', "/")
}
