//! The code that a scenario is about, and what `impact` says of it.

use almanac_engine::place::Site;
use almanac_engine::search::Confidence;
use almanac_engine::session::{Audience, Context};
use almanac_engine::target::{Place, Target, Targets};
use almanac_format::graph::SymbolId;
use almanac_format::terms;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::delegate::delegate;

const MAX_SUBJECTS: usize = 3;
/// Among these, a definition whose name is a word of the scenario is taken to be meant.
const HITS_READ: usize = 10;
const MAX_USERS: usize = 6;
const MAX_TEST_FILES: usize = 3;
const MAX_ROUTES: usize = 5;

#[derive(Serialize)]
pub(super) struct Effect {
    #[serde(skip)]
    pub symbol: SymbolId,
    #[serde(flatten)]
    pub site: Site,
    /// Whether the scenario names it; else a search found it.
    pub named: bool,
    /// The nearest in product code.
    pub users: Vec<User>,
    /// All users within two hops.
    pub total: usize,
    pub possible_total: usize,
    pub routes: Vec<String>,
    pub test_files: Vec<String>,
    pub tests_total: usize,
    #[serde(skip)]
    pub direct_users: Vec<SymbolId>,
    #[serde(skip)]
    pub signature: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct User {
    #[serde(flatten)]
    pub site: Site,
    pub depth: u32,
    pub code: Option<String>,
    #[serde(skip_serializing)]
    test: bool,
}

/// As much of `impact`'s JSON as is needed.
#[derive(Deserialize)]
struct Impact {
    affected: Vec<User>,
    total: usize,
    possible_total: usize,
    routes: Vec<String>,
    test_files: Vec<TestFile>,
    tests_total: usize,
}

#[derive(Deserialize)]
struct TestFile {
    path: String,
}

pub(super) fn of(context: &Context, scenario: &str) -> Result<Vec<Effect>> {
    let targets = context.targets()?;
    let mut subjects = spelt_out(context, &targets, scenario);
    let mut named = true;
    if subjects.is_empty() {
        (subjects, named) = searched(context, &targets, scenario)?;
    }
    context.cut(&mut subjects, MAX_SUBJECTS, "definitions", "name fewer, or each as Class.method");
    subjects.into_iter().map(|symbol| effect(context, &targets, symbol, named)).collect()
}

/// What it names in backticks, or in words that no sentence has.
fn spelt_out(context: &Context, targets: &Targets, scenario: &str) -> Vec<SymbolId> {
    let graph = &targets.graph;
    let mut found = Vec::new();
    for word in scenario.split_whitespace() {
        let name = word.trim_end_matches("'s").trim_matches(|it| !terms::is_identifier_char(it));
        let is_marked = word.contains(['`', '_']) || word.contains("()");
        let is_compound = terms::words(name).len() > 1 && !name.contains('-');
        if name.is_empty() || !(is_marked || is_compound || name.contains(['.', '/'])) {
            continue;
        }
        let mut symbols = match targets.any(name) {
            Ok(Target::Symbol(symbol)) => vec![symbol],
            Ok(Target::Place(Place::File(file))) => Vec::from_iter(graph.file_symbol(file)),
            Ok(Target::Place(Place::Folder { .. })) => continue,
            Err(_) => targets.matches(name),
        };
        if symbols.is_empty() && is_marked {
            context.warn_first(format!("The index has no definition of `{name}`."));
        }
        if symbols.iter().any(|&it| !graph.symbols.test.get(it)) {
            symbols.retain(|&it| !graph.symbols.test.get(it));
        }
        symbols.retain(|symbol| !found.contains(symbol));
        found.extend(symbols);
    }
    found
}

/// The hits that it has the names of, and `true`; else the best, unless they are poor.
fn searched(context: &Context, targets: &Targets, scenario: &str) -> Result<(Vec<SymbolId>, bool)> {
    let arguments = arguments([
        ("query", scenario.into()),
        ("kind", "implementation".into()),
        ("limit", HITS_READ.into()),
    ]);
    let found =
        delegate(context, &crate::retrieval::search::TOOL, arguments, Audience::Owner)?.value;
    let ids = found["results"].as_array().into_iter().flatten().filter_map(|it| it["id"].as_str());
    let hits: Vec<_> = ids.filter_map(|id| targets.symbol(id, None).ok()).collect();
    let words = terms::tokens(scenario);
    let is_named = |hit: &&SymbolId| words.contains(&targets.graph.symbols.name.get(**hit));
    let named: Vec<_> = hits.iter().filter(is_named).take(MAX_SUBJECTS).copied().collect();
    if !named.is_empty() || found["confidence"] == Confidence::Low.name() {
        return Ok((named, true));
    }
    Ok((hits.into_iter().take(MAX_SUBJECTS).collect(), false))
}

fn effect(context: &Context, targets: &Targets, symbol: SymbolId, named: bool) -> Result<Effect> {
    let site = Site::of(&targets.graph, symbol);
    let arguments = arguments([("symbol", site.id.as_str().into())]);
    let part = delegate(context, &crate::impact::TOOL, arguments, Audience::Owner)?;
    part.pass_notes(context);
    let impact = Impact::deserialize(&part.value)?;
    let mut users = impact.affected;
    users.retain(|user| !user.test);
    let direct = users.iter().filter(|user| user.depth == 1);
    let direct_users = direct.filter_map(|it| targets.symbol(&it.site.id, None).ok()).collect();
    users.truncate(MAX_USERS);
    Ok(Effect {
        symbol,
        site,
        named,
        users,
        total: impact.total,
        possible_total: impact.possible_total,
        routes: impact.routes.into_iter().take(MAX_ROUTES).collect(),
        test_files: impact.test_files.into_iter().take(MAX_TEST_FILES).map(|it| it.path).collect(),
        tests_total: impact.tests_total,
        direct_users,
        signature: targets.graph.symbols.signature.get(symbol).to_owned(),
    })
}

fn arguments<const N: usize>(pairs: [(&str, Value); N]) -> Map<String, Value> {
    pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
