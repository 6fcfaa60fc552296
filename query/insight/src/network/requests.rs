//! Links the HTTP requests that match no route at home to the routes of other repositories.

use almanac_format::graph::{EdgeId, EdgeKind, Graph, RequestUrl, Role, RoutePattern, SymbolId};

use super::{Crossing, MAX_GUESSES, Network, Node, RepoId};

/// The routes that the members' products serve.
pub(super) struct Routes<'n, 'a> {
    network: &'n Network<'a>,
    served: Vec<(RoutePattern<'a>, Node)>,
}

impl<'n, 'a> Routes<'n, 'a> {
    pub(super) fn of(network: &'n Network<'a>) -> Self {
        let mut served = Vec::new();
        for repo in network.ids() {
            let graph = network.graph(repo);
            let routes = graph
                .routes
                .ids()
                .filter(|&id| is_product(graph, graph.routes.registered_in.get(id)));
            served.extend(routes.map(|id| graph.routes.row(id)).map(|route| {
                let handler = Node { repo, symbol: route.handler.unwrap_or(route.registered_in) };
                (RoutePattern::new(route.method, route.path), handler)
            }));
        }
        Self { network, served }
    }

    pub(super) fn crossings(&self, repo: RepoId) -> Vec<Crossing> {
        let edges = &self.network.graph(repo).edges;
        let requests =
            edges.ids().zip(edges.kind.iter()).filter(|&(_, kind)| kind == EdgeKind::Http);
        let unanswered =
            requests.map(|(edge, _)| edge).filter(|&edge| edges.to.get(edge).is_none());
        unanswered.flat_map(|edge| self.answers(repo, edge)).collect()
    }

    fn answers(&self, repo: RepoId, edge: EdgeId) -> Vec<Crossing> {
        let graph = self.network.graph(repo);
        let Some((method, url)) = graph.edges.name.get(edge).split_once(' ') else {
            return Vec::new();
        };
        let request = RequestUrl::new(method, url);
        let foreign = self.served.iter().filter(|(_, handler)| handler.repo != repo);
        let fitting =
            foreign.filter_map(|(pattern, handler)| Some((request.fit(pattern)?, *handler)));
        // Every server has a route for `/`.
        let mut found: Vec<_> = fitting.filter(|(fit, _)| fit.literals > 0).collect();
        let is_stated = self.network.stated.narrow(repo, &mut found, |(_, handler)| handler.repo);
        let best = found.iter().map(|&(fit, _)| fit).max();
        found.retain(|&(fit, _)| Some(fit) == best);
        found.dedup();

        let from = Node { repo, symbol: graph.edges.from.get(edge) };
        // A public host may be anyone's, and a test's request is most often for a server that the
        // test has made up.
        let is_doubtful = !is_stated && (request.is_remote || !is_product(graph, from.symbol));
        let is_guess =
            is_doubtful || found.iter().any(|(_, handler)| handler.repo != found[0].1.repo);
        let crossing =
            |&(_, to): &(_, Node)| Crossing { from, to, edge, kind: EdgeKind::Http, is_guess };
        found.iter().take(MAX_GUESSES).map(crossing).collect()
    }
}

fn is_product(graph: &Graph, symbol: SymbolId) -> bool {
    !graph.symbols.test.get(symbol)
        && graph.files.role.get(graph.symbols.file.get(symbol)) != Role::Example
}
