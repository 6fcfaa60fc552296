//! The global pass that turns every file's facts into the graph.
//!
//! Each file's sites are evaluated by an [`Evaluator`] of their own, which shares nothing that
//! changes with the others. So files are resolved in parallel, and no result depends on which
//! thread was first.

#![allow(unreachable_pub)]

mod accessors;
mod across;
mod asker;
mod barrels;
mod binder;
pub mod breakage;
mod by_name;
mod calls;
mod candidates;
mod constness;
mod containers;
mod conversion;
mod crowds;
mod dotted;
mod edges;
mod entry_points;
mod evaluate;
mod exports;
mod extensions;
pub mod facts;
mod file;
mod fit;
pub mod framework;
mod generics;
mod groups;
mod hierarchy;
mod http;
mod implied;
mod imports;
mod invocations;
mod linkage;
mod linker;
mod member_index;
mod members;
mod names;
mod namespaces;
mod numbering;
mod overloads;
mod pending;
mod picked;
mod picks;
mod policy;
mod project;
mod reads;
mod receivers;
mod references;
mod registry;
mod reified;
mod relink;
mod revisions;
mod rows;
mod rules;
mod satisfaction;
mod scopes;
pub mod sight;
mod signatures;
mod strings;
mod traits;
mod type_arguments;
mod value;
mod verdict;
mod wiring;
mod world;

use almanac_format::graph::{FileId, SymbolId};
use almanac_format::manifest::Resolution;
use almanac_format::table::Id;
use edges::{Edge, FileEdges, Packed, Resolved};
use evaluate::Evaluator;
pub use fit::{ARRAY, Fit, Given};
pub use framework::LibraryType;
pub use linker::Linker;
pub use names::prefer;
use pending::{Pending, Route};
pub use policy::{Policies, Policy};
pub use project::{DeclRef, Input, Project, Stretch};
use rayon::prelude::*;
pub use reified::TYPE_PARAMETER;
pub use relink::{Memory, Relinked, unordered};
pub use revisions::Revisions;
pub use rules::{Effect, Located, Modules, Rules};
use rustc_hash::FxHashMap;
use satisfaction::Interfaces;
use world::World;

/// The graph of a repository. Its rows need only the [outline](facts::FileFacts::outline) of each
/// file.
pub struct Linked {
    /// For each file.
    edges: Vec<Packed>,
    routes: Vec<Route>,
    offers: Vec<exports::Offer>,
    /// Symbols that other files show to be reached without a call, and how.
    dynamic: Vec<(SymbolId, String)>,
    /// The files in which a limit has dropped something, and what.
    problems: Vec<(FileId, &'static str)>,
    pub calls: Resolution,
    pub imports: Resolution,
}

/// `languages` has the rules of each family of languages.
pub fn link<'a>(project: &'a Project<'a>, languages: &[&'static Rules]) -> Linked {
    let world = World::of(project, languages);
    let files = project.files;
    let interfaces = Interfaces::new(&world);
    let namesakes = by_name::Namesakes::new(project);
    let resolve = |index| FileEdges::of(&world, &interfaces, &namesakes, FileId::at(index));
    let (mut resolved, (mut dynamic, mut loaded, (offers, mut problems))) = rayon::join(
        || (0..files.len()).into_par_iter().with_max_len(1).map(resolve).collect::<Vec<_>>(),
        || (entry_points::find(&world), wiring::load(&world), exports::find(&world)),
    );

    let (calls, imports) = edges::totals(&resolved);
    let mut strays = Vec::new();
    let mut pending = Pending::default();
    for file in &mut resolved {
        dynamic.append(&mut file.dynamic);
        strays.append(&mut file.strays);
        pending.append(std::mem::take(&mut file.pending));
    }
    dynamic.append(&mut loaded.symbols);
    let all = Resolved { files: &resolved, readers: None };
    let (routes, further) = across::connect(&world, all, pending, loaded.routes, &mut problems);
    strays.extend(further);
    let mut edges: Vec<_> = resolved.into_iter().map(|file| file.edges).collect();
    adopt(project, strays, &mut edges);
    Linked { edges, routes, offers, dynamic, problems, calls, imports }
}

/// Adds edges to the files that they leave.
fn adopt(project: &Project, strays: Vec<Edge>, edges: &mut [Packed]) {
    let mut by_file = FxHashMap::<_, Vec<_>>::default();
    for edge in &strays {
        by_file.entry(project.file_of(edge.from).index()).or_default().push(edge.view());
    }
    for (file, strays) in by_file {
        edges[file] = Packed::of(edges[file].iter().chain(strays));
    }
}
