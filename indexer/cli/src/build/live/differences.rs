//! Finds the rows in which the edited graph differs from the artifact's.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use almanac_format::Artifact;
use almanac_format::graph::{Amendment, ExportRow, FileId, FileRow, FileRows, Graph};
use almanac_format::table::Id;
use almanac_resolve::{Input, Relinked};
use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::saves::Edit;
use crate::build::roles;

pub(super) struct Comparison<'a> {
    pub artifact: &'a Artifact,
    pub stored: Graph<'a>,
    /// As the build had them.
    pub inputs: &'a [Input<'a>],
    pub edits: &'a BTreeMap<FileId, Arc<Edit>>,
    pub linked: &'a Relinked<'a>,
}

pub(super) struct Differences<'a> {
    /// It has the edited files.
    pub amendment: Amendment<'a>,
    pub files: Vec<FileRows<'a>>,
    pub modules: Vec<(&'a str, Vec<ExportRow<'a>>)>,
}

impl<'a> Comparison<'a> {
    pub(super) fn rows(&self, file: FileId) -> FileRows<'a> {
        let built = self.inputs[file.index()].row;
        let edit = self.edits.get(&file);
        let (lines, problem) =
            edit.map_or((built.lines, built.problem), |it| (it.lines, it.problem));
        let role = self.stored.files.role.get(file);
        self.linked.rows(file, FileRow { role, lines, problem, ..built })
    }

    /// Looks at the edited files, and at these others.
    pub(super) fn differences(
        &self,
        files: &BTreeSet<FileId>,
        modules: &'a BTreeSet<String>,
    ) -> Result<Differences<'a>> {
        let edited: Vec<_> = self.edits.keys().map(|&file| self.rows(file)).collect();
        let keeps_roles = edited.iter().all(|rows| self.keeps_roles(rows));
        let amendment = Amendment::new(self.artifact.container(), edited)?;
        let files = files.par_iter().map(|&file| self.rows(file));
        let files: Vec<_> = files.filter(|rows| amendment.is_outdated(rows)).collect();
        let keeps_roles = keeps_roles && files.iter().all(|rows| self.keeps_roles(rows));
        ensure!(keeps_roles, "an import may change a role");
        let mut modules = self.linked.exports(modules);
        modules.retain(|(module, rows)| amendment.is_module_outdated(module, rows));
        Ok(Differences { amendment, files, modules })
    }

    fn keeps_roles(&self, rows: &FileRows) -> bool {
        let stored = &self.stored;
        let imports =
            stored.edges_in(rows.id).filter(|&it| roles::is_import(stored.edges.kind.get(it)));
        let old = imports.map(|edge| stored.edges.row(edge));
        let new = rows.edges[0].iter().copied();
        roles::promotions(self.inputs, rows.id, old, |to| stored.symbols.file.get(to))
            == roles::promotions(self.inputs, rows.id, new, |to| self.linked.file_of(to))
    }
}
