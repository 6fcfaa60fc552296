//! Links what one repository takes from a package to the definition in the repository that offers
//! the package.

use almanac_engine::target::member_named;
use almanac_format::graph::{EdgeId, EdgeKind, Graph, Language, SymbolId, SymbolKind};
use rustc_hash::FxHashMap;

use super::{Crossing, MAX_GUESSES, Network, Node, RepoId};

/// The name of a JavaScript module's default export.
const DEFAULT: &str = "default";

/// Who offers each module.
pub(super) struct Modules<'n, 'a> {
    network: &'n Network<'a>,
    /// Each module's own file, by the language that can import it and its specifier.
    offered: FxHashMap<(Language, &'a str), Vec<Node>>,
}

impl<'n, 'a> Modules<'n, 'a> {
    pub(super) fn of(network: &'n Network<'a>) -> Self {
        let mut offered = FxHashMap::<_, Vec<_>>::default();
        for repo in network.ids() {
            let graph = network.graph(repo);
            for (specifier, symbol) in graph.modules() {
                offered
                    .entry((family(graph, symbol), specifier))
                    .or_default()
                    .push(Node { repo, symbol });
            }
        }
        Self { network, offered }
    }

    pub(super) fn crossings(&self, repo: RepoId) -> Vec<Crossing> {
        let graph = self.network.graph(repo);
        let edges = &graph.edges;
        let mut known = FxHashMap::default();
        let mut crossings = Vec::new();
        for edge in edges.ids().filter(|&edge| edges.outside.cell(edge) != 0) {
            let from = Node { repo, symbol: edges.from.get(edge) };
            let language = family(graph, from.symbol);
            let kind = edges.kind.get(edge);
            let targets = known.entry((language, edges.outside.cell(edge), kind == EdgeKind::Call));
            let targets = targets.or_insert_with(|| self.targets(repo, language, edge));
            let is_import = matches!(kind, EdgeKind::Import | EdgeKind::ReExport);
            crossings.extend(targets.iter().map(|&(to, is_guess)| {
                let theirs = self.network.graph(to.repo);
                let file =
                    theirs.file_symbol(theirs.symbols.file.get(to.symbol)).filter(|_| is_import);
                Crossing {
                    from,
                    to: Node { symbol: file.unwrap_or(to.symbol), ..to },
                    edge,
                    kind,
                    is_guess,
                }
            }));
        }
        crossings
    }

    /// What an edge's outside name stands for, each with whether that is a guess.
    fn targets(&self, user: RepoId, language: Language, edge: EdgeId) -> Vec<(Node, bool)> {
        let edges = &self.network.graph(user).edges;
        let outside = edges.outside.get(edge);
        let is_called = edges.kind.get(edge) == EdgeKind::Call;
        let (specifier, members) = outside.split_once(' ').unwrap_or((outside, ""));
        let Some(offers) = self.offered.get(&(language, specifier)) else { return Vec::new() };
        let members: Vec<_> = members.split('.').filter(|member| !member.is_empty()).collect();

        let mut offers: Vec<_> = offers.iter().filter(|offer| offer.repo != user).collect();
        let is_stated = self.network.stated.narrow(user, &mut offers, |offer| offer.repo);
        let mut targets = Vec::new();
        for offer in offers.iter().take(MAX_GUESSES) {
            let graph = self.network.graph(offer.repo);
            // Any repository may have a `config.py` at its top, while a package's name is chosen to
            // be its own.
            let is_loose =
                language == Language::Python && is_loose_file(graph, specifier, offer.symbol);
            let is_doubtful = offers.len() > 1 || (is_loose && !is_stated);
            let (symbols, is_guess) = follow(graph, specifier, offer.symbol, &members, is_called);
            targets.extend(
                symbols
                    .into_iter()
                    .map(|symbol| (Node { symbol, ..**offer }, is_guess || is_doubtful)),
            );
        }
        targets
    }
}

/// Languages that import each other count as one.
fn family(graph: &Graph, symbol: SymbolId) -> Language {
    match graph.files.language.get(graph.symbols.file.get(symbol)) {
        Language::TypeScript => Language::JavaScript,
        language => language,
    }
}

fn is_loose_file(graph: &Graph, specifier: &str, module: SymbolId) -> bool {
    !specifier.contains('.') && !graph.symbols.name.get(module).starts_with("__init__.")
}

/// The definitions that a path of members leads to from a module, and whether they are guesses.
fn follow(
    graph: &Graph,
    specifier: &str,
    module: SymbolId,
    members: &[&str],
    is_called: bool,
) -> (Vec<SymbolId>, bool) {
    let mut specifier = specifier.to_owned();
    let mut members = match members {
        // A CommonJS module is its own default export, and calling the module calls that.
        [DEFAULT, name, ..] if graph.export(&specifier, name).is_some() => &members[1..],
        [] if is_called => &[DEFAULT],
        _ => members,
    };
    let mut symbol = module;
    let mut value_type = None;
    let mut in_module = true;
    while let Some((name, rest)) = members.split_first() {
        let next = if in_module {
            let export = graph.export(&specifier, name);
            specifier.extend([".", name]);
            let inner =
                graph.export(&specifier, "").filter(|_| export.is_none() || !rest.is_empty());
            in_module = inner.is_some();
            inner.or(export).map(|export| (export.symbol, export.value_type))
        } else if let Some(owner) =
            value_type.or(graph.symbols.kind.get(symbol).is_type().then_some(symbol))
        {
            member_named(graph, owner, name)
                .map(|member| (member, returns(graph, member, owner).then_some(owner)))
        } else {
            // The rest are members of a value whose type the artifact does not hold.
            return (methods_named(graph, rest.last().unwrap_or(name)), true);
        };
        let Some(next) = next else { return (Vec::new(), false) };
        ((symbol, value_type), members) = (next, rest);
    }
    (vec![symbol], false)
}

/// Whether a method's signature says that it gives its own type, as constructors and builders do.
fn returns(graph: &Graph, method: SymbolId, owner: SymbolId) -> bool {
    let result =
        graph.symbols.signature.get(method).rsplit_once(')').map_or("", |(_, result)| result);
    let mut words = result
        .split([' ', '-', '>', ':', '&', '*', '"'])
        .filter(|word| !matches!(*word, "" | "mut"));
    let first = words.next().and_then(|word| word.split('<').next());
    first.is_some_and(|name| {
        matches!(name, "Self" | "this") || name == graph.symbols.name.get(owner)
    })
}

fn methods_named(graph: &Graph, name: &str) -> Vec<SymbolId> {
    let symbols = &graph.symbols;
    let is_candidate = |&symbol: &SymbolId| {
        symbols.kind.get(symbol) == SymbolKind::Method
            && symbols.name.get(symbol) == name
            && !symbols.test.get(symbol)
    };
    let methods: Vec<_> = graph.named(name).filter(is_candidate).take(MAX_GUESSES + 1).collect();
    if methods.len() > MAX_GUESSES { Vec::new() } else { methods }
}
