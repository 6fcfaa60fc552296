//! `dependency_graph`: what a module imports, and what imports it.

use std::collections::BTreeSet;

use almanac_engine::page::Page;
use almanac_engine::phrase::clip;
use almanac_engine::place::by_file;
use almanac_engine::session::Context;
use almanac_engine::target::Place;
use almanac_engine::walk::Direction;
use almanac_engine::walk::imports::{self, Hop, module_of};
use almanac_format::graph::{FileId, Graph, Role};
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Found, Outcome, answer};
use crate::registry::{Effect, Set, Tool, choice, parameters};

pub(super) const TOOL: Tool = Tool {
    name: "dependency_graph",
    command: None,
    sets: &[Set::Graph],
    effect: Effect::Reads,
    description: "Show what a file, package or folder imports and what imports it, directly and \
        through others.",
    returns: "\
`status`; `module`; `imports`, `importers`, each null if not asked for, else `{modules: [{path, depth, through, test}],
total, beyond}`, where `through` is the module one hop nearer and `beyond` counts those deeper than `depth`; `external`,
the direct imports that lead to no indexed file, as written. A Go package is one module, named by its folder.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(dependencies(context, &arguments.into())),
};

const MAX_EXTERNAL_LINE: usize = 1_000;

almanac_format::vocabulary! {
    enum Side {
        Both = 0 as "both",
        Imports = 1 as "imports",
        Importers = 2 as "importers",
    }
}

choice!(Side);

parameters! {
    struct Request {
        /// A file, folder or dotted module name
        module: String,
        direction: Side = "both",
        depth: u32 [1..=20] = 2,
        /// For each direction
        limit: usize [1..=100_000] = 50,
    }
}

#[derive(Default, Serialize)]
struct Dependencies {
    module: String,
    imports: Option<Modules>,
    importers: Option<Modules>,
    external: BTreeSet<String>,
}

#[derive(Serialize)]
struct Modules {
    modules: Vec<Module>,
    total: usize,
    beyond: usize,
}

#[derive(Serialize)]
struct Module {
    path: String,
    depth: u32,
    through: String,
    test: bool,
}

fn dependencies(context: &Context, request: &Request) -> Result<Found<Dependencies>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, targets.place(&request.module), |place| {
        let is_code = |&file: &_| targets.graph.files.language.get(file).is_code();
        context.warn_of_outline(&targets.graph, place.files().filter(is_code));
        let files = product_files(graph, &place);
        let side = |unless, direction| {
            (request.direction != unless)
                .then(|| modules(context, graph, &files, direction, request))
        };
        let edges = files.iter().flat_map(|&file| imports::edges(graph, file));
        let external = edges.filter(|&edge| {
            request.direction != Side::Importers && graph.edges.to.get(edge).is_none()
        });
        Ok(Dependencies {
            module: place.path(graph).to_owned(),
            imports: side(Side::Importers, Direction::Callees),
            importers: side(Side::Imports, Direction::Callers),
            external: external.map(|edge| graph.edges.name.get(edge).to_owned()).collect(),
        })
    })
}

/// A folder's tests are not part of the module, unless they are all there is.
fn product_files(graph: &Graph, place: &Place) -> Vec<FileId> {
    let code = place.files().filter(|&file| graph.files.language.get(file).is_code());
    let (tests, product): (Vec<_>, Vec<_>) = code.partition(|&file| is_test(graph, file));
    if product.is_empty() { tests } else { product }
}

fn is_test(graph: &Graph, file: FileId) -> bool {
    graph.files.role.get(file) == Role::Test
}

fn modules(
    context: &Context,
    graph: &Graph,
    files: &[FileId],
    direction: Direction,
    request: &Request,
) -> Modules {
    let (mut hops, deeper): (Vec<_>, Vec<_>) = imports::reach(graph, files, direction)
        .into_iter()
        .partition(|hop| hop.depth <= request.depth);
    hops.sort_by_cached_key(|hop| (is_test(graph, hop.file), hop.depth, hop.previous, hop.file));
    if hops.len() > request.limit {
        context.mark_truncated();
    }
    let module = |hop: &Hop| Module {
        path: module_of(graph, hop.file).to_owned(),
        depth: hop.depth,
        through: module_of(graph, hop.previous).to_owned(),
        test: is_test(graph, hop.file),
    };
    Modules {
        modules: hops.iter().take(request.limit).map(module).collect(),
        total: hops.len(),
        beyond: deeper.len(),
    }
}

impl Answer for Dependencies {
    fn render(&self, page: &mut Page) {
        page.path(&self.module).end();
        self.imports.iter().for_each(|imports| imports.render(page, "Imports"));
        if !self.external.is_empty() {
            let names: Vec<_> = self.external.iter().map(String::as_str).collect();
            page.gap().strong("From outside");
            page.line(format_args!(
                " ({}): {}",
                names.len(),
                clip(&names.join(", "), MAX_EXTERNAL_LINE)
            ));
        }
        self.importers.iter().for_each(|importers| importers.render(page, "Imported by"));
    }

    fn outcome(&self) -> Outcome {
        let is_empty = self.imports.iter().chain(&self.importers).all(|side| side.total == 0);
        if is_empty && self.external.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}

impl Modules {
    fn render(&self, page: &mut Page, title: &str) {
        if !page.list(title, self.modules.len(), self.total) {
            return page.gap().strong(title).line(" nothing in the index.");
        }
        let (direct, further): (Vec<_>, Vec<_>) =
            self.modules.iter().partition(|module| module.depth == 1);
        direct.iter().for_each(|module| page.path(&module.path).end());
        for (through, modules) in by_file(further, |module| &module.through) {
            page.dim(format_args!("hop {}, through {through}:", modules[0].depth)).end();
            modules.iter().for_each(|module| page.text("  ").path(&module.path).end());
        }
        if self.beyond > 0 {
            page.line(format_args!("{} more beyond this depth.", self.beyond));
        }
    }
}
