//! `code_map`: the outline of a folder or of a file.

mod file;
mod folder;

use almanac_engine::page::Page;
use almanac_engine::session::Context;
use almanac_engine::target::Place;
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Found, answer};
use crate::registry::{Effect, Set, Tool, parameters};

pub(crate) const TOOL: Tool = Tool {
    name: "code_map",
    command: Some("map"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Outline a folder, or a file's definitions, imports and exports. Use before \
        reading a file or listing a folder.",
    returns: "\
`status`; `path`; `kind`, which is `folder` or `file`; `lines`.

A folder has `files` and `entries: [{path, kind, depth, files, lines, language, skipped, definitions}]`, where
`definitions` names a file's most used ones and `skipped` is a reason or null.

A file has `language`, `role`, `skipped`, `doc`, `imports: [{name, line, path}]` (`path` is null outside the repository),
`exports` (names) and `definitions: [{id, name, kind, path, line, end_line, signature, depth, exported}]` in source order.
Each level of `depth` above 1 adds the definitions inside one more level of functions.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(outline(context, &arguments.into())),
};

parameters! {
    struct Request {
        path: String = ".",
        /// Levels of subfolders or nested functions
        depth: usize [1..=20] = 1,
        limit: usize [1..=100_000] = 200,
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Outline {
    Folder(folder::Folder),
    File(file::File),
}

fn outline(context: &Context, request: &Request) -> Result<Found<Option<Outline>>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, targets.place(&request.path), |place| {
        Ok(Some(match &place {
            Place::File(file) => Outline::File(file::outline(context, graph, *file, request)),
            Place::Folder { prefix, .. } => {
                Outline::Folder(folder::outline(context, graph, &place, prefix, request))
            }
        }))
    })
}

impl Answer for Option<Outline> {
    fn render(&self, page: &mut Page) {
        match self {
            Some(Outline::Folder(folder)) => folder.render(page),
            Some(Outline::File(file)) => file.render(page),
            None => {}
        }
    }
}
