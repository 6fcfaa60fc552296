//! Where execution enters the product's code.

use almanac_format::graph::{Graph, Language, Role, RouteRow, SymbolId, SymbolKind};
use almanac_format::paths::{depth_of, file_name};
use rustc_hash::FxHashSet;

pub struct EntryPoint {
    pub symbol: SymbolId,
    /// `main`, a route's method and path, or how the symbol is reached dynamically.
    pub reason: String,
    pub is_program: bool,
}

impl EntryPoint {
    pub fn of_route(route: &RouteRow) -> Self {
        let role = if route.handler.is_none() { "holds the handler of " } else { "" };
        let reason = format!("{role}{} {}", route.method, route.path);
        Self { symbol: route.handler.unwrap_or(route.registered_in), reason, is_program: false }
    }
}

/// Whether a program starts there, or by custom in a scripting language.
pub fn is_main(graph: &Graph, symbol: SymbolId) -> bool {
    let symbols = &graph.symbols;
    let is_static = || symbols.signature.get(symbol).contains("static ");
    match (symbols.name.get(symbol), graph.files.language.get(symbols.file.get(symbol))) {
        ("main", Language::Java) | ("Main", Language::CSharp) => is_static(),
        ("main", _) => {
            let parent = graph.parent(symbol).map(|parent| symbols.kind.get(parent));
            // Cargo runs a build script, and no user does.
            parent == Some(SymbolKind::File)
                && symbols.kind.get(symbol) == SymbolKind::Function
                && file_name(graph.path_of(symbol)) != "build.rs"
        }
        _ => false,
    }
}

/// Sorts programs: the product's own lie in `cmd/` or near the root, and the helpers of its parts
/// lie deeper.
pub fn obscurity(path: &str) -> (bool, usize) {
    (!path.starts_with("cmd/"), depth_of(path))
}

/// Programs' `main` functions, then route handlers, then what is reached dynamically. Tests have
/// none.
pub fn entry_points(graph: &Graph) -> Vec<EntryPoint> {
    let symbols = &graph.symbols;
    let entry = |symbol, reason: String, is_program| EntryPoint { symbol, reason, is_program };
    let mains = graph.named("main").filter(|&symbol| is_main(graph, symbol));
    let mains = mains.chain(graph.named("__main__.py"));
    // With neither a known path nor a known handler, a function only passes on its caller's route.
    let routes = graph.routes.ids().map(|route| graph.routes.row(route));
    let routes = routes
        .filter(|it| it.handler.is_some() || it.path != "/{}")
        .map(|it| EntryPoint::of_route(&it));
    // A decorated method is nearly always wrapped, or a hook of its class, and not registered
    // anywhere.
    let is_dynamic = |symbol: &SymbolId| {
        symbols.dynamic.cell(*symbol) != 0
            && symbols.kind.get(*symbol) == SymbolKind::Function
            && !symbols.name.get(*symbol).starts_with("__")
    };
    let dynamic = symbols
        .ids()
        .filter(is_dynamic)
        .map(|it| entry(it, symbols.dynamic.get(it).to_owned(), false));

    let mut seen = FxHashSet::default();
    let is_product = |symbol| {
        let file = symbols.file.get(symbol);
        !symbols.test.get(symbol)
            && matches!(graph.files.role.get(file), Role::Implementation | Role::Example)
            && graph.files.language.get(file).is_code()
    };
    let all = mains.map(|symbol| entry(symbol, "main".into(), true)).chain(routes).chain(dynamic);
    all.filter(|entry| is_product(entry.symbol) && seen.insert(entry.symbol)).collect()
}
