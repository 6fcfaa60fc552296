//! Walks from the symbol, and sorts what it finds into the lists of an impact.

use std::collections::{BTreeMap, BTreeSet};

use almanac_engine::place::{Site, by_file};
use almanac_engine::references::{self, Certainty, Kind, Reference, Wanted};
use almanac_engine::session::{Context, Quoter};
use almanac_engine::walk::{self, Direction, Reach, Step, Via};
use almanac_format::graph::{EdgeId, EdgeKind, Graph, SymbolId};
use almanac_format::table::Id;
use almanac_memory as memory;
use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Affected, Impact, MAX_DEPTH, Request, Test, TestFile, Unresolved};
use crate::answer::Found;
use crate::memory::MAX_ASIDES;

/// Guesses, unresolved calls and test files get this share of the limit each.
const SIDE_SHARE: usize = 4;

/// Whoever runs a file's first few tests will run the file.
const TESTS_NAMED_PER_FILE: usize = 3;

pub(super) fn impact(context: &Context, request: &Request) -> Result<Found<Impact>> {
    let targets = context.targets()?;
    Found::new(context, targets.symbol(&request.symbol, None), |symbol| {
        let graph = &targets.graph;
        context.warn_of_guesses(graph, [graph.symbols.file.get(symbol)]);
        let seeds = walk::seeds(graph, symbol);
        let (reach, lines) = match request.direction {
            Direction::Callers => {
                context.expect_references()?;
                (Reach::of_change(graph, &seeds, MAX_DEPTH), walk::lines_of_use(graph, &seeds))
            }
            way => (Reach::of(graph, &seeds, way, MAX_DEPTH), BTreeMap::new()),
        };
        if reach.is_cut {
            context.warn("The walk stopped at its size limit, so the counts are lower bounds.");
            context.mark_truncated();
        }
        Survey { context, graph, request, symbol, seeds, reach, lines }.describe()
    })
}

struct Survey<'a> {
    context: &'a Context,
    graph: &'a Graph<'a>,
    request: &'a Request,
    symbol: SymbolId,
    seeds: Vec<SymbolId>,
    reach: Reach,
    /// Of each direct user.
    lines: BTreeMap<SymbolId, Vec<u32>>,
}

impl Survey<'_> {
    fn describe(&self) -> Result<Impact> {
        let graph = self.graph;
        let &Request { depth, direction, limit, .. } = self.request;
        let steps = self.in_order(self.reach.steps.iter());
        let guesses = self.in_order(self.guesses());
        let tests =
            if direction == Direction::Callers { self.reach.tests(graph) } else { Vec::new() };
        let unresolved = self.unresolved_calls();
        let test_files = self.test_files(&tests);
        let side_limit = limit.div_ceil(SIDE_SHARE);
        if steps.len().max(tests.len()) > limit
            || guesses.len().max(unresolved.len()).max(test_files.len()) > side_limit
        {
            self.context.mark_truncated();
        }
        let quoter = &mut Quoter::new(self.context);
        Ok(Impact {
            symbol: Some(Site::of(graph, self.symbol)),
            direction: Some(direction),
            depth,
            affected: steps
                .iter()
                .take(limit)
                .map(|step| self.affected(step, quoter))
                .collect::<Result<_>>()?,
            total: steps.len(),
            product_total: steps
                .iter()
                .filter(|step| !graph.symbols.test.get(step.link.symbol))
                .count(),
            beyond: self.reach.steps.len() - steps.len(),
            possible: guesses
                .iter()
                .take(side_limit)
                .map(|step| self.affected(step, quoter))
                .collect::<Result<_>>()?,
            possible_total: guesses.len(),
            unresolved: unresolved
                .iter()
                .take(side_limit)
                .map(|&it| self.unresolved(it, quoter))
                .collect::<Result<_>>()?,
            unresolved_total: unresolved.len(),
            tests: tests
                .iter()
                .take(limit)
                .map(|step| Test { site: self.site(step), depth: step.depth })
                .collect(),
            tests_total: tests.len(),
            test_files_total: test_files.len(),
            test_files: test_files.into_iter().take(side_limit).collect(),
            routes: self.routes(&steps),
            implements: self.implements(),
            other_uses: self.other_uses(),
            memories: memory::concerning(self.context, &[self.symbol], MAX_ASIDES),
            has_other_ways: steps
                .iter()
                .any(|it| [Via::Reference, Via::Override].contains(&it.link.via)),
            namings: self.namings(&steps)?,
            is_cut: self.reach.is_cut,
            may_go_on: direction == Direction::Callers
                && (self.guesses().next().is_some() || !unresolved.is_empty())
                || self.reach.steps.last().is_some_and(|step| step.depth == MAX_DEPTH),
            dynamic: graph.symbols.dynamic.get(self.symbol).to_owned(),
        })
    }

    /// Those within the depth: product code first, then the nearest.
    fn in_order<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<&'s Step> {
        let mut steps: Vec<_> = steps.filter(|step| step.depth <= self.request.depth).collect();
        steps.sort_by_cached_key(|step| {
            (
                walk::remoteness(self.graph, step.link.symbol),
                step.depth,
                step.link.via,
                step.link.symbol,
            )
        });
        steps
    }

    /// Each once, and none that is known to be affected anyway.
    fn guesses(&self) -> impl Iterator<Item = &Step> {
        let mut seen = FxHashSet::default();
        let is_listed = |symbol| {
            self.reach.step_to(symbol).is_some_and(|step| step.depth <= self.request.depth)
        };
        self.reach
            .guesses
            .iter()
            .filter(move |step| !is_listed(step.link.symbol) && seen.insert(step.link.symbol))
    }

    fn site(&self, step: &Step) -> Site {
        match self.request.direction {
            Direction::Callers if step.link.via != Via::Override => {
                Site::at(self.graph, step.link.symbol, self.graph.edges.line.get(step.link.edge))
            }
            _ => Site::of(self.graph, step.link.symbol),
        }
    }

    fn affected(&self, step: &Step, quoter: &mut Quoter) -> Result<Affected> {
        let symbols = &self.graph.symbols;
        let site = self.site(step);
        let is_direct_caller = step.depth == 1 && self.request.direction == Direction::Callers;
        Ok(Affected {
            code: is_direct_caller
                .then(|| quoter.line(symbols.file.get(step.link.symbol), site.line))
                .transpose()?,
            lines: self.lines_of(step, &site),
            site,
            depth: step.depth,
            via: step.link.via,
            through: self.graph.public_id(step.previous),
            test: symbols.test.get(step.link.symbol),
        })
    }

    fn lines_of(&self, step: &Step, site: &Site) -> Vec<u32> {
        let mut lines = self.lines.get(&step.link.symbol).cloned().unwrap_or_default();
        if let Err(position) = lines.binary_search(&site.line) {
            lines.insert(position, site.line);
        }
        lines
    }

    fn namings(&self, steps: &[&Step]) -> Result<Vec<String>> {
        let graph = self.graph;
        let is_used = steps.iter().any(|step| !graph.symbols.test.get(step.link.symbol));
        if is_used || self.request.direction == Direction::Callees {
            return Ok(Vec::new());
        }
        let name = graph.symbols.name.get(self.symbol);
        let wanted = Wanted { name, symbols: &[self.symbol], kind: None, is_exhaustive: false };
        let found = references::find(self.context, &wanted, &Vec::from_iter(graph.files.ids()))?;
        let may_use = |line: &Reference| {
            line.certainty != Certainty::Other
                && matches!(line.kind, Kind::Code | Kind::String | Kind::Template | Kind::Config)
        };
        let place = |line: Reference| format!("{}:{}", graph.files.path.get(line.file), line.line);
        Ok(found.lines.into_iter().filter(may_use).map(place).collect())
    }

    fn implements(&self) -> Vec<Site> {
        let declarations =
            walk::overridden(self.graph, self.symbol, Direction::Callees).into_iter();
        let declarations = declarations.filter(|_| self.request.direction == Direction::Callers);
        declarations.map(|(symbol, _)| Site::of(self.graph, symbol)).collect()
    }

    fn unresolved_calls(&self) -> Vec<EdgeId> {
        // The names of a type's or a file's members are too common to say anything.
        let mut calls = match self.request.direction {
            Direction::Callers => walk::unresolved_uses(self.graph, self.symbol),
            way => Vec::from_iter(
                self.seeds.iter().flat_map(|&it| walk::unresolved_calls(self.graph, it, way)),
            ),
        };
        let edges = &self.graph.edges;
        // Each caller's first call of a name comes before anyone's repeats.
        let mut seen = FxHashSet::default();
        calls.sort_by_cached_key(|&edge| {
            let from = edges.from.get(edge);
            (!seen.insert((from, edges.name.cell(edge))), walk::remoteness(self.graph, from))
        });
        calls
    }

    fn unresolved(&self, edge: EdgeId, quoter: &mut Quoter) -> Result<Unresolved> {
        let row = self.graph.edges.row(edge);
        let code = quoter.line(self.graph.symbols.file.get(row.from), row.line)?;
        Ok(Unresolved {
            site: Site::at(self.graph, row.from, row.line),
            name: row.name.to_owned(),
            code,
        })
    }

    fn routes(&self, steps: &[&Step]) -> Vec<String> {
        if self.request.direction == Direction::Callees {
            return Vec::new();
        }
        let affected: FxHashSet<_> =
            steps.iter().map(|step| step.link.symbol).chain(self.seeds.iter().copied()).collect();
        let routes = &self.graph.routes;
        let is_affected =
            |handler| affected.contains(&handler) && !self.graph.symbols.test.get(handler);
        let routes =
            routes.ids().filter(|&route| routes.handler.get(route).is_some_and(is_affected));
        routes
            .map(|route| self.graph.routes.row(route))
            .map(|row| format!("{} {}", row.method, row.path))
            .collect()
    }

    fn other_uses(&self) -> usize {
        if self.request.direction == Direction::Callees {
            return 0;
        }
        let kinds = [EdgeKind::Inherit, EdgeKind::Implement, EdgeKind::Override, EdgeKind::Import];
        let dependents = walk::related(self.graph, self.symbol, &kinds, Direction::Callers);
        dependents.len() + walk::other_uses(self.graph, self.symbol).len()
    }

    fn test_files(&self, tests: &[Step]) -> Vec<TestFile> {
        let files = by_file(tests, |step| self.graph.path_of(step.link.symbol));
        let describe = |(path, steps): (&str, Vec<&Step>)| {
            let nearest: Vec<_> =
                steps.iter().take(TESTS_NAMED_PER_FILE).map(|step| self.site(step)).collect();
            let symbols =
                self.graph.symbol_range(self.graph.symbols.file.get(steps[0].link.symbol));
            let users = self.lines.range(SymbolId::at(symbols.start)..SymbolId::at(symbols.end));
            let lines = users.flat_map(|(_, lines)| lines).copied();
            let further = lines.filter(|&line| nearest.iter().all(|site| site.line != line));
            TestFile {
                path: path.to_owned(),
                depth: steps[0].depth,
                count: steps.len(),
                further_lines: Vec::from_iter(BTreeSet::from_iter(further)),
                nearest,
            }
        };
        files.into_iter().map(describe).collect()
    }
}
