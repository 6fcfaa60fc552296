//! What an agent is told after an edit.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_format::decode::decode;
use almanac_host::breakage::{Changed, Question};
use almanac_host::platform::open_without_links;
use almanac_insight::change;
use almanac_tools::memory::{MAX_ASIDES, write_notes};
use anyhow::Result;

use super::event::EditedFile;

/// No larger file is indexed.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file of the repository, by its path from the root, and its text before the edit if it had one.
type Edits = BTreeMap<String, Option<String>>;

/// Writes its own lines, or none.
type Section = fn(&Context, &Edits, &mut Page) -> Result<()>;

const SECTIONS: &[Section] = &[what_broke, notes];

pub(super) fn write(context: &Context, files: &[EditedFile], page: &mut Page) -> Result<()> {
    let mut edits = Edits::new();
    for file in files {
        if let Some(path) = from_root(context.root(), &file.path) {
            edits.entry(path).or_insert_with_key(|path| text_before(context, path, file));
        }
    }
    SECTIONS.iter().filter(|_| !edits.is_empty()).try_for_each(|write| write(context, &edits, page))
}

fn what_broke(context: &Context, edits: &Edits, page: &mut Page) -> Result<()> {
    let changed = |(path, before): (&String, &Option<String>)| Changed {
        path: path.clone(),
        before: before.clone(),
    };
    let files = edits.iter().map(changed).collect();
    // There is no time to read the whole tree.
    let differing = context.edited().ok().map(<[_]>::to_vec);
    let broken = change::broken(context, Question { differing, files, ..Question::default() })?;
    almanac_tools::write_broken(page, &broken);
    Ok(())
}

fn notes(context: &Context, edits: &Edits, page: &mut Page) -> Result<()> {
    almanac_memory::note_edit(context, edits.keys().cloned());
    let files: Vec<_> =
        edits.iter().map(|(path, before)| (path.as_str(), before.as_deref())).collect();
    write_notes(page, &almanac_memory::concerning_edit(context, &files, MAX_ASIDES));
    Ok(())
}

/// The file, and its folder, may be gone.
fn from_root(root: &Path, path: &Path) -> Option<String> {
    let (known, real) =
        path.ancestors().skip(1).find_map(|it| Some((it, it.canonicalize().ok()?)))?;
    let parts = real.strip_prefix(root).ok()?.iter().chain(path.strip_prefix(known).ok()?);
    let parts = parts.map(|part| part.to_str().filter(|&part| part != ".."));
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// As the client tells it, so that only this edit is judged. Else as it was committed or indexed.
fn text_before(context: &Context, path: &str, file: &EditedFile) -> Option<String> {
    let undone = || {
        let (old, new) = file.replacement.as_ref()?;
        let mut bytes = Vec::new();
        let opened = open_without_links(context.root(), path).ok()?;
        opened.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        let text = decode(bytes)?;
        (!new.is_empty() && text.matches(new).count() == 1).then(|| text.replace(new, old))
    };
    let committed = || context.git().run("cat-file", &["blob", &format!("HEAD:./{path}")]).ok();
    let indexed = || context.source(context.graph().ok()?.file(path)?).ok();
    file.original.clone().or_else(undone).or_else(committed).or_else(indexed)
}
