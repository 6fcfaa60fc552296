//! Takes exact edges from the SCIP indexes of compilers.
//!
//! `read` keeps the little that is needed of each document, and `fit` checks it against the text
//! that is being built. `findings` turns what fits into rows that hold no id of the graph, and
//! `amend` applies such rows to the resolver's edges, in this build and in later ones.

mod amend;
mod findings;
mod fit;
mod outline;
mod read;
mod site;
mod symbols;
mod text;

use std::path::{Path, PathBuf};

use almanac_format::Artifact;
use almanac_format::container::ContainerWriter;
use almanac_format::frames::{self, FrameRow};
use almanac_format::graph::{EdgeRow, FileId, GraphRows};
use almanac_format::manifest::Manifest;
use almanac_format::scip::ScipRows;
use almanac_format::table::Id;
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use self::findings::Checked;
use self::read::Index;
pub(crate) use self::text::Text;
use crate::foreign_paths::{Tree, spellings};

/// Where a build's exact edges come from.
pub(crate) enum Source<'a> {
    Given(Vec<Checked>),
    /// With no index, a base's findings stay for the files that have not changed.
    Kept(Option<&'a Artifact>),
}

impl<'a> Source<'a> {
    /// `files` are those of the graph, in its order.
    pub(crate) fn choose<'t>(
        indexes: &[PathBuf],
        files: impl Iterator<Item = Text<'t>>,
        base: Option<&'a Artifact>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        if indexes.is_empty() {
            return Ok(Self::Kept(base));
        }
        let files: Vec<_> = files.collect();
        let tree = Tree::of(&Vec::from_iter(files.iter().map(|file| file.row)));
        let checked = indexes.iter().map(|path| {
            check(path, &tree, &files, warnings)
                .with_context(|| format!("cannot use the SCIP index {}", path.display()))
        });
        checked.collect::<Result<_>>().map(Self::Given)
    }

    /// Writes the section, and returns the edges that stand in for `edges`, if any do. `sources`
    /// has a row for each file of the graph.
    pub(crate) fn amend<'g>(
        &'g self,
        graph: &mut GraphRows<'g>,
        edges: impl Iterator<Item = EdgeRow<'g>>,
        sources: &[FrameRow<'g>],
        manifest: &mut Manifest,
        out: &mut ContainerWriter,
    ) -> Result<Option<Vec<EdgeRow<'g>>>> {
        let rows = match self {
            Self::Given(indexes) => Some(findings::of(indexes, graph, sources)),
            Self::Kept(Some(base)) => ScipRows::read(base.container())?,
            Self::Kept(None) => None,
        };
        let Some(rows) = rows else { return Ok(None) };
        rows.write(out)?;
        Ok(Some(amend::apply(&rows, graph, edges, sources, manifest)))
    }
}

fn check(path: &Path, tree: &Tree, files: &[Text], warnings: &mut Vec<String>) -> Result<Checked> {
    let Index { root, symbols, documents } = read::index(path)?;
    let total = documents.len();
    ensure!(total > 0, "it holds no document");
    let roots = [root];
    let written: Vec<_> = documents.iter().map(|it| spellings(&it.path, &roots)).collect();
    let located = documents.into_par_iter().zip(tree.locate(&written, None));
    let judged = located.map(|(document, ours)| {
        let position = |ours| files.binary_search_by_key(&ours, |file| file.row.path).ok();
        let Some(position) = ours.and_then(position) else { return Ok((document.path, None)) };
        let file = &files[position];
        let text = String::from_utf8(frames::decompress(file.source.frame)?)?;
        let fitted = fit::document(document, FileId::at(position), file, &text, &symbols);
        Ok((file.row.path.to_owned(), Some(fitted)))
    });
    let mut documents = Vec::new();
    let mut unknown = Vec::new();
    let mut outdated = Vec::new();
    for (path, outcome) in judged.collect::<Result<Vec<_>>>()? {
        match outcome {
            None => unknown.push(path),
            Some(None) => outdated.push(path),
            Some(Some(document)) => documents.push(document),
        }
    }
    let faults = [
        (&unknown, "match no indexed file"),
        (&outdated, "were compiled from other text than is being built, and give no edges"),
    ];
    for (paths, fault) in faults {
        let Some(example) = paths.first() else { continue };
        let doubt = format!("{} of its {total} files {fault}, such as {example}", paths.len());
        if unknown.len() == total {
            bail!(doubt);
        }
        warnings.push(format!("{}: {doubt}", path.display()));
    }
    Ok(Checked { symbols, documents })
}
