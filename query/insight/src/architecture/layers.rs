//! Checks the dependencies between the layers that `almanac.toml` declares.

use almanac_format::graph::{EdgeKind, FileId};
use almanac_host::settings::LayerRule;
use anyhow::{Context as _, Result, bail};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Serialize;

use crate::Evidence;
use crate::dependencies::needed;

#[derive(Serialize)]
pub struct Violation {
    /// `layer:`, the file, `->` and the layer that it may not use.
    pub id: String,
    pub path: String,
    pub line: u32,
    pub from_layer: String,
    pub to_layer: String,
    /// The file that it uses.
    pub target: String,
}

/// One for each file and layer that it must not use. Tests may use anything, and so may a file in
/// no layer.
pub(super) fn violations(
    evidence: &Evidence,
    rules: &[LayerRule],
    files: &[FileId],
) -> Result<Vec<Violation>> {
    let graph = &evidence.graph;
    let layers = assign(evidence, rules)?;
    let layer_of = |file: FileId| layers.get(file.0 as usize).copied().flatten();
    let mut violations = Vec::new();
    for (file, from) in files.iter().filter_map(|&file| Some((file, layer_of(file)?))) {
        let edges = graph
            .edges_in(file)
            .filter(|&edge| !graph.symbols.test.get(graph.edges.from.get(edge)));
        let uses = edges.filter_map(|edge| {
            // An import breaks a rule even in Go, where it does not show which file is needed.
            let import =
                graph.edges.to.get(edge).filter(|_| graph.edges.kind.get(edge) == EdgeKind::Import);
            let target = graph.symbols.file.get(needed(graph, edge).or(import)?);
            Some((layer_of(target)?, graph.edges.line.get(edge), target))
        });
        let mut forbidden: Vec<_> = uses.filter(|&(to, ..)| !is_allowed(rules, from, to)).collect();
        forbidden.sort_unstable();
        forbidden.dedup_by_key(|(to, ..)| *to);
        violations.extend(forbidden.into_iter().map(|(to, line, target)| Violation {
            id: format!("layer:{}->{}", evidence.path(file), rules[to].name),
            path: evidence.path(file).to_owned(),
            line,
            from_layer: rules[from].name.clone(),
            to_layer: rules[to].name.clone(),
            target: evidence.path(target).to_owned(),
        }));
    }
    Ok(violations)
}

fn is_allowed(rules: &[LayerRule], from: usize, to: usize) -> bool {
    from == to
        || rules[from]
            .may_import
            .as_ref()
            .map_or(from < to, |names| names.contains(&rules[to].name))
}

/// For each file, the first layer whose paths match it. A rule that can never apply is an error, or
/// a check would pass for the wrong reason.
fn assign(evidence: &Evidence, rules: &[LayerRule]) -> Result<Vec<Option<usize>>> {
    let globs = rules.iter().map(globs).collect::<Result<Vec<_>>>()?;
    let paths = evidence.graph.files.path.iter();
    let layers: Vec<_> =
        paths.map(|path| globs.iter().position(|globs| globs.is_match(path))).collect();
    for (position, rule) in rules.iter().enumerate() {
        let name = &rule.name;
        if rules[..position].iter().any(|earlier| earlier.name == *name) {
            bail!("almanac.toml has two layers called `{name}`; rename or merge them");
        }
        if let Some(unknown) =
            rule.may_import.iter().flatten().find(|&it| rules.iter().all(|rule| rule.name != *it))
        {
            bail!(
                "in almanac.toml, layer `{name}` may import `{unknown}`, which is no layer; mend \
                 the name"
            );
        }
        if !layers.contains(&Some(position)) {
            bail!(
                "in almanac.toml, layer `{name}` has no indexed file; mend its paths, which start \
                 at the root"
            );
        }
    }
    Ok(layers)
}

fn globs(rule: &LayerRule) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for path in rule.paths.iter().map(|path| path.trim_start_matches("./").trim_matches('/')) {
        for pattern in [path.to_owned(), format!("{path}/**")] {
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            set.add(glob.with_context(|| {
                format!("in almanac.toml, layer `{}` has a bad path", rule.name)
            })?);
        }
    }
    Ok(set.build()?)
}
