//! Keeps track of the reports that show memories, so that a hard forget reaches into them. A report
//! has each memory between two comments, which no text can forge, since all text is escaped.

use std::fs;
use std::path::{Path, PathBuf};

use almanac_engine::session::Context;
use almanac_format::whole_file;
use almanac_host::layout;
use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use crate::log::line;
use crate::log::sealing::REPORTS;
use crate::record::{Kind, Memory, MemoryId};
use crate::store::{Library, Need, Store};

/// Where a report goes unless the user names a place, in the root's folder.
pub const REPORT_FILE: &str = "report.html";
/// In each report that has its memories between [`fences`].
pub const FENCED: &str = "<!--fenced-->";

#[derive(Serialize, Deserialize)]
struct Report {
    path: PathBuf,
}

/// What goes before and after a memory.
pub fn fences(id: MemoryId) -> [String; 2] {
    [format!("<!--memory {id}-->"), format!("<!--/memory {id}-->")]
}

pub fn note_report(context: &Context, path: &Path) -> Result<()> {
    Store::of(context)?.read(context, Need::Keys, |library| {
        let Some(file) = library.log().map(|log| log.companion(REPORTS)) else { return Ok(()) };
        let lock = file.lock()?;
        let mut paths = noted(library)?;
        paths.retain(|other| other != path && other.is_file());
        paths.push(path.to_owned());
        let lines = paths.into_iter().map(|path| line::encode(&Report { path }));
        file.replace(&lock, &line::join(lines.collect::<Result<Vec<_>>>()?, library.cipher())?)
    })
}

/// Takes memories out of every report that is still where it was written, and names those reports.
pub(crate) fn cut_out(
    context: &Context,
    library: &Library,
    memories: &[Memory],
) -> Result<Vec<String>> {
    let own = layout::checked_file(context.root(), REPORT_FILE).ok();
    let mut changed = Vec::new();
    let noted = noted(library).unwrap_or_else(|error| {
        context.warn(format!(
            "Earlier reports may still show it, since their list is lost: {error:#}. Delete them, \
             and that file."
        ));
        Vec::new()
    });
    for path in noted.into_iter().chain(own.clone()).filter(|path| path.is_file()) {
        let Ok(page) = fs::read_to_string(&path) else { continue };
        let rest = memories.iter().fold(page.clone(), |page, memory| without(page, memory.id));
        // A report shows an error without its id.
        let may_show = |it: &Memory| it.kind == Kind::Error || page.contains(&it.id.short());
        let is_unfenced = own.as_ref() == Some(&path) && !page.contains(FENCED);
        let done = match rest == page {
            false => whole_file::replace_file(&path, rest.as_bytes()),
            true if is_unfenced && memories.iter().any(may_show) => fs::remove_file(&path),
            true => continue,
        };
        done.with_context(|| {
            format!("cannot take the memory out of {}; delete that and try again", path.display())
        })?;
        changed.push(path.strip_prefix(context.root()).unwrap_or(&path).display().to_string());
    }
    Ok(changed)
}

fn without(mut page: String, id: MemoryId) -> String {
    let [opening, closing] = fences(id);
    while let Some(start) = page.find(&opening)
        && let Some(length) = page[start..].find(&closing)
    {
        page.replace_range(start..start + length + closing.len(), "");
    }
    page
}

/// Fails if the list was sealed with an earlier key.
fn noted(library: &Library) -> Result<Vec<PathBuf>> {
    let Some(log) = library.log() else { return Ok(Vec::new()) };
    let lines = log.companion(REPORTS).plain_lines(library.cipher())?;
    Ok(lines.iter().filter_map(|plain| Some(line::decode::<Report>(plain)?.path)).collect())
}
