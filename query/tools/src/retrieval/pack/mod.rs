//! `context_pack`

mod across;

use almanac_engine::pack::{self, Pack, Packer, Span, tokens};
use almanac_engine::page::Page;
use almanac_engine::search::{Confidence, Filter, Mode, Query};
use almanac_engine::session::Context;
use almanac_memory::{self as memory, Note};
use anyhow::Result;
use serde::Serialize;

use super::nothing::{Nothing, warn_of_absent_words};
use super::ranked::{self, Ranked};
use super::{NO_VECTORS, files_under, has_vectors};
use crate::answer::{Answer, Outcome, answer};
use crate::memory::write_notes;
use crate::registry::{Effect, Set, Tool, parameters};

pub(crate) const TOOL: Tool = Tool {
    name: "context_pack",
    command: Some("pack"),
    sets: &[Set::Core],
    effect: Effect::Reads,
    description: "Get the numbered source that answers a question, task or bug report, in \
        one call. Use it before grep or reading files.",
    returns: "`text` is the pack and `tokens` its size. `spans: [{path, line, end_line}]` are the \
              source lines that it shows, `symbols` the ids of their definitions, `named` those \
              of them that get only one line, and `left_out` the ids of matches that did not fit. `confidence` and `suggestions` are as for \
              `search`, and `memories` as for `recall`.",
    parameters: Request::PARAMETERS,
    run: |context, arguments| answer(assemble(context, &arguments.into())),
};

/// The words around the paths in the note on stale files.
const STALE_NOTE_TOKENS: usize = 24;
const MAX_MEMORIES: usize = 3;
/// Memories get at most one part in this many of the budget, since code is what was asked for.
const PARTS_PER_MEMORY_PART: usize = 3;

parameters! {
    #[derive(Clone)]
    struct Request {
        /// A question, name or whole bug report
        query: String,
        max_tokens: usize [100..=100_000] = 2000,
        /// Folder, file or glob
        path: Option<String>,
    }
}

#[derive(Default, Serialize)]
struct Packed {
    text: String,
    tokens: usize,
    spans: Vec<Span>,
    symbols: Vec<String>,
    named: Vec<String>,
    left_out: Vec<String>,
    confidence: Confidence,
    memories: Vec<Note>,
    #[serde(flatten)]
    nothing: Nothing,
    #[serde(skip)]
    pack: Option<Pack>,
    /// With `repo=all`, in place of `pack`.
    #[serde(skip)]
    parts: across::Parts,
    /// What the notes under the answer take.
    #[serde(skip)]
    note_tokens: usize,
}

fn assemble(context: &Context, request: &Request) -> Result<Packed> {
    let query = Query::parse(&request.query);
    let filter = |context: &Context| {
        Ok(Filter { files: files_under(context, request.path.as_deref())?, ..Filter::default() })
    };
    let mut all = ranked::rank(context, &query, Mode::Auto, pack::QUOTA, filter)?;
    warn_of_absent_words(context, &query, &mut all)?;
    if context.is_about_all() {
        across::assemble(context, request, &query, &all)
    } else {
        fill(request, &query, &all)
    }
}

/// The pack of the first ranking.
fn fill(request: &Request, query: &Query, all: &[Ranked]) -> Result<Packed> {
    let Ranked { alias, context, ranking, filter } = &all[0];
    let artifact = context.artifact()?;
    let graph = context.graph()?;
    if query.shape.is_prose() && !has_vectors(context)? {
        context.warn(NO_VECTORS);
    }
    let mut packed = Packed {
        nothing: Nothing::explain(query, Mode::Auto, all)?,
        confidence: ranking.confidence,
        ..Packed::default()
    };
    let mut packer = Packer::new(artifact, ranking, filter)?;
    packed.pack = packer.fit(request.max_tokens)?;
    packed.memories = memories(context, request, packed.pack.as_ref());
    packed.make_room(context, &mut packer, request.max_tokens)?;
    if let Some(pack) = &packed.pack {
        packed.spans = pack.spans(*alias);
        packed.symbols = pack.symbols.iter().map(|&symbol| graph.public_id(symbol)).collect();
        packed.named = pack.named.iter().map(|&symbol| graph.public_id(symbol)).collect();
        packed.left_out.clone_from(&pack.left_out);
    } else {
        packed.left_out = ranking.hits.iter().map(|hit| graph.public_id(hit.symbol)).collect();
    }
    if packed.pack.as_ref().map_or(!ranking.hits.is_empty(), Pack::is_partial) {
        context.mark_truncated();
    }
    memory::note_pack(
        context,
        &request.query,
        packed.symbols.iter().cloned(),
        request.max_tokens as u32,
    );
    Ok(packed)
}

/// As many of the memories that bear on the question or on the code shown as fit their part of the
/// budget.
fn memories(context: &Context, request: &Request, pack: Option<&Pack>) -> Vec<Note> {
    let symbols = pack.map_or(&[][..], |pack| &pack.symbols);
    let mut notes = memory::for_question(context, &request.query, symbols, MAX_MEMORIES);
    while tokens::count_written(|page| write_notes(page, &notes))
        > request.max_tokens / PARTS_PER_MEMORY_PART
    {
        notes.pop();
        context.mark_truncated();
    }
    notes
}

/// What the reply will add under the answer. It compares the files again, which by then costs one
/// `stat` for each.
fn note_tokens(context: &Context, pack: Option<&Pack>) -> Result<usize> {
    let paths = pack.iter().flat_map(|pack| &pack.files).map(|file| file.path.as_str());
    let stale = context.stale(paths)?.join(", ");
    let on_stale = if stale.is_empty() { 0 } else { STALE_NOTE_TOKENS + tokens::count(&stale) };
    Ok(tokens::count(&context.warnings().join("\n")) + on_stale)
}

impl Packed {
    /// Writes the text, with less code until the memories and the notes under the answer fit in the
    /// budget too.
    fn make_room(
        &mut self,
        context: &Context,
        packer: &mut Packer,
        max_tokens: usize,
    ) -> Result<()> {
        let mut budget = max_tokens;
        loop {
            self.text = Page::plain(|page| self.render(page));
            self.tokens = tokens::count(&self.text);
            self.note_tokens = note_tokens(context, self.pack.as_ref())?;
            let excess = (self.tokens + self.note_tokens).saturating_sub(max_tokens);
            if excess == 0 || self.pack.is_none() {
                return Ok(());
            }
            budget = budget.min(self.tokens).saturating_sub(excess);
            self.pack = packer.fit(budget)?;
        }
    }
}

impl Answer for Packed {
    fn render(&self, page: &mut Page) {
        self.nothing.render(page);
        match &self.pack {
            Some(pack) => pack.write(page),
            None if !self.parts.is_empty() => self.parts.write(page),
            None if self.nothing.is_found() => {
                page.line("No line of the matches fits; raise max_tokens.")
            }
            None => {}
        }
        write_notes(page, &self.memories);
    }

    fn outcome(&self) -> Outcome {
        if self.nothing.is_found() { Outcome::Answered } else { Outcome::Empty }
    }
}
