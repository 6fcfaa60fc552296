//! Follows routers into the functions that they are handed to.

use almanac_format::graph::{EdgeKind, FileId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::edges::{Edge, Label, Resolved};
use crate::facts::Site;
use crate::framework::RoutingKind;
use crate::pending::{Change, Origin, Pending};
use crate::project::{ExprRef, Invocation};
use crate::world::World;
use crate::{Evaluator, Project};

/// How many functions deep a router is followed.
const MAX_HAND_OVERS: usize = 32;

/// Each call of one of some functions, with the function, in the order of the files.
pub(super) fn calls_of<T>(
    project: &Project,
    edges: Resolved,
    wanted: &FxHashMap<SymbolId, T>,
) -> Vec<(SymbolId, Invocation)> {
    let call = |edge: Edge<&str>| {
        let to = edge.to.filter(|to| edge.kind == EdgeKind::Call && wanted.contains_key(to))?;
        let file = project.file_of(edge.from);
        let sites = &project.facts(file).sites;
        let place = |site: &Site| (project.symbol_id(file, site.from), site.line);
        let first = sites.partition_point(|site| place(site) < (edge.from, edge.line));
        let here = sites[first..].iter().take_while(|site| place(site) == (edge.from, edge.line));
        let named =
            here.filter(|it| it.kind == EdgeKind::Call && edge.label == Label::Written(it.name));
        let at = |site: &Site| {
            let call = ExprRef { file, expr: site.expr };
            (to, Invocation { call, from: edge.from, line: edge.line, subject: None })
        };
        Some(named.map(at).collect::<Vec<_>>())
    };
    edges
        .edges_into(wanted.keys().map(|&it| project.file_of(it)))
        .filter_map(call)
        .flatten()
        .collect()
}

/// A call that passes a router mounts the callee's parameter on it.
pub fn hand_over<'a>(
    world: &'a World<'a>,
    edges: Resolved,
    pending: &mut Pending,
    problems: &mut Vec<(FileId, &'static str)>,
) {
    let project = world.project;
    let Pending { changes, returns, .. } = pending;
    let mut followed = FxHashSet::default();
    let mut done = 0;
    for round in 0.. {
        let mut wanted: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for change in &changes[done..] {
            for &origin in &change.routers {
                if let Origin::Parameter(function, position) = origin
                    && let Some(symbol) = project.symbol_of(function)
                    && followed.insert(origin)
                {
                    wanted.entry(symbol).or_default().push((origin, position, change.framework));
                }
            }
        }
        done = changes.len();
        if wanted.is_empty() || round == MAX_HAND_OVERS {
            let files = wanted.keys().map(|&function| project.file_of(function));
            return problems.extend(
                files.map(|file| (file, "a router is handed on further than is followed")),
            );
        }
        for of_file in
            calls_of(project, edges, &wanted).chunk_by(|a, b| a.1.call.file == b.1.call.file)
        {
            let Some(mut evaluator) = Evaluator::new(world, of_file[0].1.call.file) else {
                continue;
            };
            for &(function, at) in of_file {
                for &(parameter, position, framework) in &wanted[&function] {
                    evaluator.refuel();
                    let passed = evaluator.argument_for(at.call, position);
                    changes.push(Change {
                        kind: RoutingKind::Mount,
                        routers: passed.map(|it| evaluator.origins(it)).unwrap_or_default(),
                        targets: vec![parameter],
                        ..Change::new(at, framework)
                    });
                }
            }
            returns.append(&mut evaluator.returns);
        }
    }
}
