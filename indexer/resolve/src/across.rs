//! Connects what files have found apart: routers with their mounts, requests with routes, and
//! events with their listeners.

use almanac_format::graph::FileId;

use crate::edges::{Edge, Resolved};
use crate::pending::{Pending, Route};
use crate::world::World;
use crate::{http, wiring};

/// All routes, with those that are `loaded` by their place, and the further edges.
pub fn connect<'a>(
    world: &'a World<'a>,
    files: Resolved,
    mut pending: Pending,
    mut loaded: Vec<Route>,
    problems: &mut Vec<(FileId, &'static str)>,
) -> (Vec<Route>, Vec<Edge>) {
    let project = world.project;
    http::place_actions(&mut pending);
    http::hand_over(world, files, &mut pending, problems);
    let mut routes = http::assemble(project, &pending, problems);
    routes.append(&mut loaded);
    routes.sort_by_key(|route| (project.file_of(route.registered_in), route.line));
    let mut edges = http::link(world, files, &pending, &routes);
    edges.extend(wiring::deliver(project, &pending.messages, problems));
    (routes, edges)
}
