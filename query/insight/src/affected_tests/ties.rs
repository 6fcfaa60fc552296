//! The ways in which one symbol makes another run, and how likely each is to do so.

use std::sync::Arc;

use almanac_engine::walk::{self, Direction, Link, Users, Via, imports};
use almanac_format::graph::reason::{AUTOMATIC, IN_STRING};
use almanac_format::graph::{
    Confidence, EdgeId, EdgeKind, Graph, Language, SymbolId, SymbolKind, Usage,
};
use almanac_format::paths::{ancestors, file_name, folder_of, join, prefix_of};
use almanac_format::table::Id;
use anyhow::Result;
use rustc_hash::FxHashMap;

use super::cases::Suite;
use crate::Evidence;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    Call,
    Request,
    Inherits,
    /// A class, to its constructor.
    Constructs,
    Use,
    /// A function as a value, which may be called later or never.
    Passes,
    /// A string that spells the symbol's path.
    Names,
    /// A call of a declaration that the symbol implements.
    Dispatch,
    /// A function, to one that it defines.
    Encloses,
    /// A type, to a method that the language calls, such as `__eq__`.
    Special,
    /// A type, to a method that nothing here calls, and so a framework or reflection must.
    Hook,
    /// A type, to a method that a base from outside may call as well.
    MaybeHook,
    /// A type, to any other method: whoever holds a value may call it unseen.
    Member,
    /// A fixture that a test gets without asking, and so seldom looks into.
    Automatic,
    /// A call or use of the name whose target is not known.
    Namesake,
    /// A type in a declaration.
    Annotation,
    Import,
    /// A file's top level, to what nothing is seen to use.
    Holds,
    /// A file's top level, to what a decorator hands to a framework.
    Registers,
    /// A test, to the program of its package.
    Launches,
}

impl Tie {
    /// The chance that running one end runs the other, as a round figure.
    fn likelihood(self) -> f32 {
        match self {
            Self::Call | Self::Request => 0.95,
            Self::Inherits | Self::Constructs => 0.9,
            Self::Use | Self::Dispatch | Self::Import => 0.8,
            Self::Encloses => 0.7,
            Self::Passes => 0.6,
            Self::Special | Self::Namesake | Self::Names | Self::Launches => 0.5,
            Self::Hook => 0.4,
            Self::Automatic | Self::Annotation | Self::Holds => 0.3,
            Self::MaybeHook => 0.2,
            Self::Registers => 0.15,
            Self::Member => 0.12,
        }
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Call => "calls",
            Self::Request => "requests the route of",
            Self::Inherits => "inherits",
            Self::Use | Self::Passes | Self::Annotation => "uses",
            Self::Names => "names",
            Self::Dispatch | Self::Namesake => "may call",
            Self::Encloses | Self::Holds | Self::Registers => "defines",
            Self::Constructs | Self::Special | Self::Hook | Self::MaybeHook | Self::Member => "has",
            Self::Automatic => "runs with",
            Self::Import => "imports",
            Self::Launches => "may start",
        }
    }
}

/// The chance that a guessed edge is right, to be shared among the guesses of its site.
const GUESS: f32 = 0.7;
/// A module's top level mostly only names a function, and is imported far more often than that runs.
pub(super) const TOP_LEVEL: f32 = 0.3;

pub(super) struct User {
    pub symbol: SymbolId,
    pub tie: Tie,
    pub likelihood: f32,
}

/// The symbols with a use whose target is unknown, by the cell of the name that they use.
struct Unresolved(FxHashMap<u32, Vec<SymbolId>>);

impl Unresolved {
    fn of(graph: &Graph) -> Self {
        let edges = &graph.edges;
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for edge in edges.confidence.rows_with_cell(Confidence::Unknown as u32) {
            if matches!(edges.kind.get(edge), EdgeKind::Call | EdgeKind::Reference) {
                users.entry(edges.name.cell(edge)).or_default().push(edges.from.get(edge));
            }
        }
        users.values_mut().for_each(Vec::dedup);
        Self(users)
    }
}

/// It must be asked about the likeliest symbols first, since it gives shared users only once.
pub(super) struct Ties<'a> {
    graph: &'a Graph<'a>,
    suite: &'a Suite,
    users: Users<'a>,
    unresolved: Arc<Unresolved>,
}

fn user(symbol: SymbolId, tie: Tie) -> User {
    User { symbol, tie, likelihood: tie.likelihood() }
}

impl<'a> Ties<'a> {
    pub(super) fn new(evidence: &'a Evidence, suite: &'a Suite) -> Result<Self> {
        let graph = &evidence.graph;
        let unresolved = evidence.context.kept()?.get_or_make(|| Ok(Unresolved::of(graph)))?;
        Ok(Self { graph, suite, users: Users::new(graph), unresolved })
    }

    pub(super) fn users_of(&mut self, symbol: SymbolId) -> Vec<User> {
        let graph = self.graph;
        let is_file = |symbol| graph.symbols.kind.get(symbol) == SymbolKind::File;
        if is_file(symbol) {
            let requests = self.users.take(symbol).into_iter().filter(|link| link.via == Via::Http);
            return requests
                .map(|link| user(link.symbol, Tie::Request))
                .chain(self.loaders(symbol))
                .collect();
        }
        let mut users: Vec<_> =
            self.users.take(symbol).into_iter().filter_map(|link| self.along(link)).collect();
        users.extend(self.heirs(symbol));
        users.extend(self.by_name(symbol));
        for user in users.iter_mut().filter(|it| {
            is_file(it.symbol) && !self.suite.files.contains(&graph.symbols.file.get(it.symbol))
        }) {
            user.likelihood *= TOP_LEVEL;
        }
        let is_overriding =
            graph.outgoing(symbol).any(|it| graph.edges.kind.get(it) == EdgeKind::Override);
        users.extend(self.holder(symbol, is_overriding || !users.is_empty()));
        users.extend(self.launchers(symbol));
        users
    }

    fn along(&self, link: Link) -> Option<User> {
        let edges = &self.graph.edges;
        let tie = match (link.via, edges.usage.get(link.edge)) {
            (_, Usage::Import) => return None,
            _ if edges.reason.get(link.edge) == AUTOMATIC => Tie::Automatic,
            _ if edges.reason.get(link.edge) == IN_STRING => Tie::Names,
            (Via::Http, _) => Tie::Request,
            (Via::Dispatch, _) => Tie::Dispatch,
            (Via::Call, _) if link.is_guess => Tie::Dispatch,
            (Via::Call, _) | (_, Usage::Jsx) => Tie::Call,
            (_, Usage::Type) if !self.graph.symbols.test.get(link.symbol) => Tie::Annotation,
            (_, Usage::Value) if !self.graph.symbols.test.get(link.symbol) => Tie::Passes,
            _ => Tie::Use,
        };
        let share = if link.is_guess { GUESS / self.rivals(link.edge) as f32 } else { 1.0 };
        Some(User { symbol: link.symbol, tie, likelihood: share * tie.likelihood() })
    }

    /// How many targets an edge's site has. A site's edges lie together.
    fn rivals(&self, edge: EdgeId) -> usize {
        let edges = &self.graph.edges;
        let site = |edge| (edges.from.get(edge), edges.line.get(edge), edges.name.cell(edge));
        let is_rival = |at: &usize| site(EdgeId::at(*at)) == site(edge);
        let before = (0..edge.index()).rev().take_while(is_rival).count();
        before + (edge.index()..edges.from.len()).take_while(is_rival).count()
    }

    /// A test class's methods run again for each class that inherits them.
    fn heirs(&self, symbol: SymbolId) -> impl Iterator<Item = User> {
        let graph = self.graph;
        let is_inherited =
            graph.symbols.test.get(symbol) && graph.symbols.kind.get(symbol) == SymbolKind::Method;
        let base = graph.parent(symbol).filter(|_| is_inherited).unwrap_or(symbol);
        let heirs = walk::related(graph, base, &[EdgeKind::Inherit], Direction::Callers);
        heirs.into_iter().map(|(heir, _)| user(heir, Tie::Inherits))
    }

    fn by_name(&self, symbol: SymbolId) -> Vec<User> {
        let graph = self.graph;
        let users = self.unresolved.0.get(&graph.symbols.name.cell(symbol));
        let is_wanted = !graph.symbols.test.get(symbol) && !walk::is_constructor(graph, symbol);
        let Some(users) = users.filter(|_| is_wanted) else { return Vec::new() };
        let family = |symbol| graph.files.language.get(graph.symbols.file.get(symbol)).family();
        let name = graph.symbols.name.get(symbol);
        let namesakes = graph.named(name).chain(graph.parts_named(name));
        let namesakes = namesakes.filter(|&it| !graph.symbols.test.get(it)).count().max(1);
        // A test may well run several of them.
        let likelihood = Tie::Namesake.likelihood() / (namesakes as f32).sqrt();
        let users = users.iter().filter(|&&it| family(it) == family(symbol));
        users.map(|&symbol| User { symbol, tie: Tie::Namesake, likelihood }).collect()
    }

    /// What holds a symbol may run it in ways that leave no edge.
    fn holder(&self, symbol: SymbolId, is_used: bool) -> Option<User> {
        let graph = self.graph;
        let symbols = &graph.symbols;
        let owners = walk::related(graph, symbol, &[EdgeKind::Member], Direction::Callees);
        let holder = owners.first().map(|&(owner, _)| owner).or(graph.parent(symbol))?;
        let name = symbols.name.get(symbol);
        let is_test = symbols.test.get(symbol);
        let is_registered = !symbols.dynamic.get(symbol).is_empty();
        let tie = match symbols.kind.get(holder) {
            kind if kind.is_callable() => Tie::Encloses,
            SymbolKind::File if is_test && (name == "TestMain" || name.starts_with("pytest_")) => {
                Tie::Encloses
            }
            SymbolKind::File | SymbolKind::Module if is_test || is_used && !is_registered => {
                return None;
            }
            SymbolKind::File | SymbolKind::Module if is_registered => Tie::Registers,
            SymbolKind::File | SymbolKind::Module => Tie::Holds,
            _ if graph.is_part(symbol) || is_test && is_part_of_suite(graph, holder) => {
                return None;
            }
            _ if walk::is_constructor(graph, symbol) => Tie::Constructs,
            _ if name.starts_with("__") && name.ends_with("__") => Tie::Special,
            _ if symbols.kind.get(symbol).is_type() => Tie::Encloses,
            _ if !is_used => Tie::Hook,
            _ if symbols.exported.get(symbol) && walk::has_outside_base(graph, holder) => {
                Tie::MaybeHook
            }
            _ => Tie::Member,
        };
        Some(user(holder, tie))
    }

    /// The files that load a file: by an import, or because their runner does.
    fn loaders(&self, symbol: SymbolId) -> Vec<User> {
        let graph = self.graph;
        let file = graph.symbols.file.get(symbol);
        let path = graph.files.path.get(file);
        let mut files: Vec<_> =
            imports::importers(graph, file).into_iter().map(|(it, _)| it).collect();
        let near = self.suite.below(graph, prefix_of(path));
        if graph.files.language.get(file) == Language::Go {
            files.extend(near.filter(|&it| folder_of(graph.files.path.get(it)) == folder_of(path)));
        } else if matches!(file_name(path), "conftest.py" | "__init__.py") {
            files.extend(near);
        }
        files
            .into_iter()
            .filter_map(|it| graph.file_symbol(it))
            .map(|it| user(it, Tie::Import))
            .collect()
    }

    /// Cargo builds a package's programs for the tests in its `tests` folder to start.
    fn launchers(&self, symbol: SymbolId) -> Vec<User> {
        let graph = self.graph;
        let file = graph.symbols.file.get(symbol);
        if graph.symbols.qualified.get(symbol) != "main"
            || graph.files.language.get(file) != Language::Rust
        {
            return Vec::new();
        }
        let has_manifest =
            |folder: &&str| join(folder, "Cargo.toml").is_some_and(|it| graph.file(&it).is_some());
        let package = ancestors(folder_of(graph.files.path.get(file))).find(has_manifest);
        let Some(tests) = package.and_then(|folder| join(folder, "tests")) else {
            return Vec::new();
        };
        let tests = format!("{tests}/");
        let files = self.suite.below(graph, &tests).filter_map(|it| graph.file_symbol(it));
        files.map(|it| user(it, Tie::Launches)).collect()
    }
}

/// A case does not run its neighbours.
fn is_part_of_suite(graph: &Graph, holder: SymbolId) -> bool {
    graph.symbols.kind.get(holder).is_titled()
        || graph.children(holder).any(|it| super::cases::is_case(graph, it))
}
