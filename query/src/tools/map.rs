//! `code_map`
use anyhow::Result;
use serde::Serialize;

use crate::answer::{Answer, Definition, Page, answer};
use crate::registry::{Effect, Set, Tool, parameters};
use crate::session::Context;
use crate::target::Found;

pub const TOOL: Tool = Tool {
    name: "code_map",
    command: Some("map"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Outline a folder or a file. Cheaper than reading it.",
    returns: "`definitions: [{id, name, kind, path, line, end_line, signature}]`",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(outline(context, &arguments.into())),
};

parameters! {
    struct Request {
        /// A folder or file
        path: String = ".",
        limit: usize [1..=1000] = 100,
    }
}

#[derive(Default, Serialize)]
struct Outline {
    definitions: Vec<Definition>,
}

fn outline(context: &Context, request: &Request) -> Result<Found<Outline>> {
    let targets = context.targets()?;
    let graph = &targets.graph;
    Found::new(context, targets.place(&request.path), |place| {
        let mut symbols: Vec<_> = place.files().flat_map(|file| graph.symbols_in(file)).collect();
        context.cut(&mut symbols, request.limit, "definitions", "raise limit");
        Ok(Outline { definitions: symbols.into_iter().map(|symbol| Definition::of(graph, symbol)).collect() })
    })
}

impl Answer for Outline {
    fn render(&self, page: &mut Page) {
        for definition in &self.definitions {
            page.location(&definition.path, definition.line).text(" ").line(definition.declaration());
        }
    }
}
