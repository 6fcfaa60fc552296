//! Which files and symbols a search may return, and how much each kind of them counts.

use std::ops::Range;

use almanac_format::graph::{FileId, Graph, Language, Role, SymbolId, SymbolKind};
use almanac_format::table::Id;

use super::corpus::Corpus;
use super::wish::Wish;
use crate::target::Selection;

// Tests, docs and examples repeat the product's words more often than the product does, and are
// seldom the answer.
const TEST_WEIGHT: f32 = 0.45;
const DOC_WEIGHT: f32 = 0.4;
const CONFIG_WEIGHT: f32 = 0.5;
const OTHER_WEIGHT: f32 = 0.45;
/// Product code that is not parsed, such as a shell script or a template.
const UNPARSED_WEIGHT: f32 = 0.6;
/// For all other files when the query certainly asks for one kind. Even code that is named for the
/// subject must yield.
const UNWANTED_WEIGHT: f32 = 0.25;
/// A test's title is a sentence, and so meets a question in words better than any name does.
const TITLE_SHARE: f32 = 0.7;

almanac_format::vocabulary! {
    pub enum Kind {
        Implementation = 0 as "implementation",
        Test = 1 as "test",
        Config = 2 as "config",
        Doc = 3 as "doc",
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Filter {
    pub files: Option<Selection>,
    pub kind: Option<Kind>,
    pub symbol_kind: Option<SymbolKind>,
    pub language: Option<Language>,
}

/// A weight of 0 means that the filter excludes it.
pub(super) struct Scope {
    /// Nothing outside these positions has a weight.
    pub files: Range<usize>,
    pub symbols: Range<usize>,
    /// For each file, the greatest weight of its symbols.
    pub file_weights: Vec<f32>,
    pub symbol_weights: Vec<f32>,
}

impl Scope {
    pub(super) fn new(graph: &Graph, corpus: &Corpus, filter: &Filter, wish: Option<Wish>) -> Self {
        let files = filter.files.as_ref().map_or(0..graph.files.len(), Selection::range);
        let mut scope = Self {
            files: files.clone(),
            symbols: 0..0,
            file_weights: vec![0.0; graph.files.len()],
            symbol_weights: vec![0.0; graph.definitions().len()],
        };
        let weight = |role, language| filter.weight(role, language, wish);
        for file in files.clone().map(FileId::at).filter(|&file| filter.selects(file)) {
            let members = corpus.members(file);
            let language = graph.files.language.get(file);
            let role = graph.files.role.get(file);
            let by_role = [
                weight(role, language),
                weight(if role == Role::Implementation { Role::Test } else { role }, language),
            ];
            let rows = graph
                .symbols
                .test
                .range(members.clone())
                .zip(graph.symbols.kind.range(members.clone()));
            let mut greatest = 0.0_f32;
            for (slot, (is_test, kind)) in scope.symbol_weights[members].iter_mut().zip(rows) {
                *slot = if filter.admits(kind) { by_role[usize::from(is_test)] } else { 0.0 };
                if matches!(kind, SymbolKind::Test | SymbolKind::Suite) && *slot < 1.0 {
                    *slot *= TITLE_SHARE;
                }
                greatest = greatest.max(*slot);
            }
            scope.file_weights[file.index()] = greatest;
        }
        if !files.is_empty() {
            let [first, last] =
                [files.start, files.end - 1].map(|file| corpus.members(FileId::at(file)));
            scope.symbols = first.start..last.end.max(first.start);
        }
        scope
    }

    pub(super) fn weight(&self, symbol: SymbolId) -> f32 {
        self.symbol_weights.get(symbol.index()).copied().unwrap_or(0.0)
    }

    pub(super) fn admits(&self, file: FileId) -> bool {
        self.file_weights[file.index()] > 0.0
    }

    pub(super) fn admitted_files(&self) -> impl Iterator<Item = FileId> + Clone {
        self.files.clone().map(FileId::at).filter(|&file| self.admits(file))
    }
}

impl Filter {
    /// A [`Scope`] weighs only definitions.
    pub(super) fn weight_of_part(&self, graph: &Graph, part: SymbolId) -> f32 {
        let file = graph.symbols.file.get(part);
        let is_admitted = self.admits(graph.symbols.kind.get(part)) && self.selects(file);
        let role =
            if graph.symbols.test.get(part) { Role::Test } else { graph.files.role.get(file) };
        f32::from(is_admitted) * self.weight(role, graph.files.language.get(file), None)
    }

    pub fn selects(&self, file: FileId) -> bool {
        self.files.as_ref().is_none_or(|files| files.contains(file))
    }

    fn admits(&self, kind: SymbolKind) -> bool {
        // Users do not always know whether the language calls it a function or a method, a class or
        // a struct.
        self.symbol_kind.is_none_or(|wanted| {
            wanted == kind
                || matches!(
                    (wanted, kind),
                    (SymbolKind::Function, SymbolKind::Method)
                        | (SymbolKind::Class, SymbolKind::Struct)
                )
                || (wanted == SymbolKind::Type && kind.is_type())
        })
    }

    fn weight(&self, role: Role, language: Language, wish: Option<Wish>) -> f32 {
        let usual = match role {
            Role::Implementation if language.is_code() => 1.0,
            Role::Implementation => UNPARSED_WEIGHT,
            Role::Test => TEST_WEIGHT,
            Role::Doc => DOC_WEIGHT,
            Role::Config => CONFIG_WEIGHT,
            Role::Example | Role::Generated | Role::Vendored | Role::Data => OTHER_WEIGHT,
        };
        match (self.kind, role, wish) {
            _ if self.language.is_some_and(|wanted| wanted != language) => 0.0,
            (Some(Kind::Test), Role::Test, _)
            | (Some(Kind::Config), Role::Config, _)
            | (Some(Kind::Doc), Role::Doc, _) => 1.0,
            (
                Some(Kind::Implementation),
                Role::Implementation | Role::Generated | Role::Vendored,
                _,
            ) => usual,
            (Some(_), ..) => 0.0,
            (None, _, Some(wish)) if wish.role == role => 1.0,
            (None, _, Some(Wish { certain: true, .. })) => usual * UNWANTED_WEIGHT,
            (None, ..) => usual,
        }
    }
}
