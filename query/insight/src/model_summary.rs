//! What a model has written about a module for the wiki. It is kept beside the artifact, and counts
//! only while the code is as the model saw it.

use std::fmt::Write;
use std::path::PathBuf;

use almanac_engine::pack::Span;
use almanac_engine::session::Context;
use almanac_engine::target::Place;
use almanac_format::decode::ContentHash;
use almanac_format::paths::extension;
use almanac_format::whole_file;
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Evidence;

/// A thousand summaries take a tenth of this.
const MAX_FILE_BYTES: u64 = 16 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// As [`Place::path`] gives it.
    pub path: String,
    pub text: String,
    /// The model and its provider.
    pub by: String,
    pub citations: Vec<Span>,
    /// See [`fingerprint`].
    pub code: String,
}

/// A summary in an answer.
#[derive(Serialize)]
pub struct Shown {
    pub text: String,
    pub by: String,
}

impl Summary {
    pub fn is_of(&self, evidence: &Evidence, place: &Place) -> Result<bool> {
        Ok(self.path == place.path(&evidence.graph)
            && self.code == fingerprint(evidence, place, &self.citations)?)
    }
}

/// Changes with the place's code, and with any other file that is cited.
pub fn fingerprint(evidence: &Evidence, place: &Place, citations: &[Span]) -> Result<String> {
    let hashes = evidence.context.artifact()?.sources()?.table.hash;
    let cited = citations.iter().filter_map(|span| evidence.graph.file(&span.path));
    let mut listing = String::new();
    for file in evidence.main_files(place).into_iter().chain(cited) {
        writeln!(listing, "{:?} {:?}", evidence.path(file), hashes.get(file))?;
    }
    Ok(ContentHash::of(&listing).to_string())
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Summaries(pub Vec<Summary>);

impl Summaries {
    /// None if they cannot be read, since the next wiki writes them again.
    pub fn kept(context: &Context) -> Self {
        let path = path(context);
        let is_fit =
            path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_FILE_BYTES);
        let bytes = is_fit.then(|| std::fs::read(path).ok()).flatten();
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn keep(&self, context: &Context) -> Result<()> {
        Ok(whole_file::replace_file(&path(context), &serde_json::to_vec(self)?)?)
    }

    pub fn of(&self, evidence: &Evidence, place: &Place) -> Result<Option<&Summary>> {
        let known = self.0.iter().find(|it| it.path == place.path(&evidence.graph));
        Ok(match known {
            Some(summary) if summary.is_of(evidence, place)? => Some(summary),
            _ => None,
        })
    }

    /// Not if the code has been edited since the build, either.
    pub(crate) fn shown(&self, evidence: &Evidence, place: &Place) -> Result<Option<Shown>> {
        let Some(summary) = self.of(evidence, place)? else { return Ok(None) };
        let files = evidence.main_files(place);
        let outdates = |path: &String| match (evidence.graph.file(path), place) {
            (Some(file), _) => {
                files.binary_search(&file).is_ok()
                    || summary.citations.iter().any(|it| it.path == *path)
            }
            (None, Place::Folder { prefix, .. }) => {
                path.starts_with(prefix)
                    && files.iter().any(|&file| extension(evidence.path(file)) == extension(path))
            }
            (None, Place::File(_)) => false,
        };
        let is_fresh = !evidence.context.edited()?.iter().any(outdates);
        Ok(is_fresh.then(|| Shown { text: summary.text.clone(), by: summary.by.clone() }))
    }
}

fn path(context: &Context) -> PathBuf {
    context.session().index_path().with_extension("summaries.json")
}
