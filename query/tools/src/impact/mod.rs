//! `impact`: what uses lead to a symbol, or what calls lead from it, with what is proved kept apart from what is
//! guessed.

mod survey;
mod text;

use almanac_engine::place::Site;
use almanac_engine::walk::{Direction, Via};
use almanac_memory::Note;
use serde::Serialize;

use crate::answer::answer;
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(crate) const TOOL: Tool = Tool {
    name: "impact",
    command: Some("impact"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Show what may break if a symbol changes. Its users, implementations and their \
        callers, across HTTP too, and the tests to run.",
    returns: "\
`status`; `symbol: {id, path, line}`; `direction`; `depth`. A type stands for its members too, and a file for all its
definitions.

`affected`, `possible: [{id, path, line, lines, depth, via, through, test, code}]`: product code first, then by depth. For a
user `line` is that of the use, and for a callee or an implementation that of its definition. `via` is `call`, `dispatch`,
`http`, `reference` or `override`; `through` is the id one hop nearer. A direct user has all its `lines`, and the first
one's `code`. Only a guess leads to what is `possible`, and the
walk does not go on from there. `total` and `possible_total` count before `limit`; `beyond` counts the symbols that lie
deeper than `depth`.

`unresolved: [{id, path, line, name, code}]` and `unresolved_total`: uses with no known target that have the symbol's
name, or for `callees` such calls that it makes. `tests: [{id, path, line, depth}]` and `tests_total`: test code that reaches the
symbol within 10 hops, nearest first, and `test_files: [{path, depth, count}]` and `test_files_total` for the same by file.
`routes`: the HTTP routes whose handlers are affected. `implements: [{id, path, line}]`: the declarations that it must
still fit. `other_uses` counts the direct uses that are no calls. `memories` are those about the symbol, as `recall` gives them.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(survey::impact(context, &arguments.into())),
};

/// The deepest walk. Tests are looked for this far whatever the depth, since few call deep code
/// directly.
const MAX_DEPTH: u32 = 10;

choice!(Direction);

parameters! {
    struct Request {
        /// A name, Class.method, file:name, id or file
        symbol: String,
        depth: u32 [1..=MAX_DEPTH] = 2,
        direction: Direction = "callers",
        limit: usize [1..=100_000] = 50,
    }
}

#[derive(Default, Serialize)]
struct Impact {
    symbol: Option<Site>,
    direction: Option<Direction>,
    depth: u32,
    affected: Vec<Affected>,
    total: usize,
    beyond: usize,
    possible: Vec<Affected>,
    possible_total: usize,
    unresolved: Vec<Unresolved>,
    unresolved_total: usize,
    tests: Vec<Test>,
    tests_total: usize,
    test_files: Vec<TestFile>,
    test_files_total: usize,
    routes: Vec<String>,
    implements: Vec<Site>,
    other_uses: usize,
    memories: Vec<Note>,
    /// Whether anything but a call leads to what is affected.
    #[serde(skip)]
    has_other_ways: bool,
    /// How many of `total` are not test code.
    #[serde(skip)]
    product_total: usize,
    #[serde(skip)]
    dynamic: String,
    /// Whether the walk stopped at its size limit.
    #[serde(skip)]
    is_cut: bool,
    /// Whether a guess, an unresolved use or the greatest depth may hide more.
    #[serde(skip)]
    may_go_on: bool,
    /// With no user in product code, the lines that name it as a framework or a template would.
    #[serde(skip)]
    namings: Vec<String>,
}

#[derive(Serialize)]
struct Affected {
    #[serde(flatten)]
    site: Site,
    lines: Vec<u32>,
    depth: u32,
    via: Via,
    through: String,
    test: bool,
    code: Option<String>,
}

#[derive(Serialize)]
struct Unresolved {
    #[serde(flatten)]
    site: Site,
    name: String,
    code: String,
}

#[derive(Serialize)]
struct Test {
    #[serde(flatten)]
    site: Site,
    depth: u32,
}

#[derive(Serialize)]
struct TestFile {
    path: String,
    depth: u32,
    count: usize,
    #[serde(skip)]
    nearest: Vec<Site>,
    /// Those of its direct uses that `nearest` does not show.
    #[serde(skip)]
    further_lines: Vec<u32>,
}
