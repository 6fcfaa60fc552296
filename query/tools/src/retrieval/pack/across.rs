//! A pack of several repositories, which share one budget.

use almanac_engine::pack::tokens;
use almanac_engine::page::Page;
use almanac_engine::search::Query;
use almanac_engine::session::Context;
use almanac_engine::session::workspace::enumerated;
use almanac_memory::Note;
use anyhow::Result;

use super::{Packed, Request, fill};
use crate::answer::Answer;
use crate::retrieval::ranked::Ranked;

/// A repository whose best hit has less than this share of the best score only happens to have some
/// of the words.
const WEAKEST_SHARE: f32 = 0.6;
/// A smaller part holds no whole definition.
const SMALLEST_PART_TOKENS: usize = 450;
const MAX_PARTS: usize = 5;
/// Parts grow with this power of their scores, so that a clear best gets most of the budget.
const PART_POWER: i32 = 3;
/// The words around a member's alias in the notes under the answer.
const NOTE_TOKENS: usize = 6;

/// The parts, best first, and who else matches.
#[derive(Default)]
pub(super) struct Parts {
    packs: Vec<(String, Packed)>,
    others: String,
}

pub(super) fn assemble(
    context: &Context,
    request: &Request,
    query: &Query,
    all: &[Ranked],
) -> Result<Packed> {
    let matching = all
        .iter()
        .take_while(|it| it.best() > 0.0 && it.best() >= WEAKEST_SHARE * all[0].best())
        .count();
    if matching == 0 {
        return fill(request, query, all);
    }
    let room = (request.max_tokens / SMALLEST_PART_TOKENS).clamp(1, MAX_PARTS);
    let (chosen, others) = all[..matching].split_at(matching.min(room));
    let mut parts = Parts {
        packs: Vec::new(),
        others: enumerated(others.iter().filter_map(|other| other.alias)),
    };
    let frame = chosen
        .iter()
        .map(|it| 2 * tokens::count(it.alias.unwrap_or_default()) + NOTE_TOKENS)
        .sum::<usize>()
        + tokens::count(&context.members()?.problems().join("\n"))
        + tokens::count(&context.warnings().join("\n"))
        + tokens::count_written(|page| parts.write(page));
    let mut left = request.max_tokens.saturating_sub(frame).max(request.max_tokens / 2);

    // The best goes last, and so gets what the others have not used.
    let weight = |ranked: &Ranked| ranked.best().powi(PART_POWER);
    for (position, ranked) in chosen.iter().enumerate().rev() {
        let share = weight(ranked) / chosen[..=position].iter().map(weight).sum::<f32>();
        let request = Request { max_tokens: (left as f32 * share) as usize, ..request.clone() };
        let packed = fill(&request, query, std::slice::from_ref(ranked))?;
        left = left.saturating_sub(packed.tokens + packed.note_tokens);
        parts.packs.insert(0, (ranked.alias.unwrap_or_default().to_owned(), packed));
    }
    if !others.is_empty() {
        context.mark_truncated();
    }
    Ok(parts.joined())
}

impl Parts {
    pub(super) fn is_empty(&self) -> bool {
        self.packs.is_empty()
    }

    fn joined(mut self) -> Packed {
        let text = Page::plain(|page| self.write(page));
        let mut whole = Packed { confidence: self.packs[0].1.confidence, ..Packed::default() };
        for (alias, part) in &mut self.packs {
            let prefixed = |id| format!("{alias}:{id}");
            whole.spans.append(&mut part.spans);
            let notes =
                part.memories.iter().map(|note| Note { repo: Some(alias.clone()), ..note.clone() });
            whole.memories.extend(notes);
            whole.symbols.extend(part.symbols.iter().map(prefixed));
            whole.named.extend(part.named.iter().map(prefixed));
            whole.left_out.extend(part.left_out.iter().map(prefixed));
        }
        Packed { tokens: tokens::count(&text), text, parts: self, ..whole }
    }

    pub(super) fn write(&self, page: &mut Page) {
        for (alias, packed) in &self.packs {
            packed.render(page.gap().repo(Some(alias)));
        }
        if !self.others.is_empty() {
            page.gap()
                .dim(format_args!("Also matches in {}; ask with that repo.", self.others))
                .end();
        }
    }
}
