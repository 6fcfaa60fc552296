//! Resolves one file: its sites, its imports and its types.

use almanac_format::graph::{EdgeKind, FileId};
use rustc_hash::FxHashSet;

use super::Evaluator;
use super::by_name::Namesakes;
use super::edges::{Draft, Edge, FileEdges, FileResolver, Packed};
use super::satisfaction::Interfaces;
use super::world::World;

impl FileEdges {
    pub fn of<'a>(
        world: &'a World<'a>,
        interfaces: &Interfaces<'a>,
        namesakes: &Namesakes,
        file: FileId,
    ) -> Self {
        let Draft { edges, strays, dynamic, pending, calls, imports } =
            namesakes.edges(file).unwrap_or_else(|| Draft::evaluated(world, interfaces, file));
        let edges = Packed::of(edges.iter().map(Edge::view));
        Self { edges, strays, dynamic, pending, calls, imports }
    }
}

impl Draft {
    fn evaluated<'a>(world: &'a World<'a>, interfaces: &Interfaces<'a>, file: FileId) -> Self {
        let Some(evaluator) =
            Evaluator::new(world, file).filter(|_| world.project.is_indexed(file))
        else {
            return Self::default();
        };
        let mut resolver =
            FileResolver { file, evaluator, out: Self::default(), tested: FxHashSet::default() };
        let sites = &world.project.facts(file).sites;
        resolver.evaluator.reserve(2 * sites.len());
        resolver.out.edges.reserve(sites.len());
        for site in sites {
            resolver.evaluator.refuel();
            match site.kind {
                EdgeKind::Call => resolver.call(site),
                EdgeKind::Reference => resolver.reference(site),
                EdgeKind::Override => resolver.stored(site),
                _ => {}
            }
            resolver.declaration_behind(site);
            if resolver.evaluator.is_spent() {
                tracing::debug!(path = world.project.path(file), line = site.line, "out of steps");
            }
        }
        for decoration in world.project.decorations_in(file) {
            resolver.evaluator.refuel();
            resolver.wire(decoration);
        }
        resolver.out.pending.returns.append(&mut resolver.evaluator.returns);
        resolver.imports();
        resolver.hierarchy(interfaces);
        resolver.link();
        resolver.out
    }
}
