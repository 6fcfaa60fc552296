//! A what-if as text: the evidence first, and a model's guesses after it.

use almanac_engine::page::Page;
use almanac_engine::phrase::counted;

use super::{Effect, Imagined};
use crate::answer::{Answer, Outcome};
use crate::memory::{one_line, write_notes};

const MAX_SIGNATURE_CHARS: usize = 200;

impl Answer for Imagined {
    fn render(&self, page: &mut Page) {
        if self.sources.is_empty() {
            return page.line("No code and no memory bears on that; name a definition or a file.");
        }
        page.line("Derived from the index and stored notes; nothing was tried or stored.");
        match self.effects.first() {
            Some(effect) if effect.named => page.heading("It would touch"),
            Some(_) => page.heading("It names no definition, so these are the nearest by search"),
            None => page.line("It names no code that the index has."),
        }
        self.effects.iter().for_each(|effect| write_effect(page, effect));
        write_notes(page, &self.memories);
        if let Some(author) = &self.guessed_by {
            page.heading(format_args!("Guesses by {author} (derived, not facts)"));
        }
        for guess in &self.guesses {
            page.dim("> ").line(format_args!("{} [{}]", guess.text, guess.labels.join(", ")));
        }
    }

    fn outcome(&self) -> Outcome {
        if self.sources.is_empty() { Outcome::Empty } else { Outcome::Answered }
    }
}

pub(super) fn as_evidence(effect: &Effect) -> String {
    let signature = one_line(&effect.signature, MAX_SIGNATURE_CHARS);
    format!("`{signature}` at {}", Page::plain(|page| write_effect(page, effect)).trim_end())
}

fn write_effect(page: &mut Page, effect: &Effect) {
    effect.site.write(page).text(format_args!(": {} within 2 hops", counted(effect.total, "user")));
    if effect.possible_total > 0 {
        page.text(format_args!(", and {} by a guess", effect.possible_total));
    }
    page.line(if effect.total > effect.users.len() { "; `impact` lists all" } else { "" });
    for user in &effect.users {
        user.site.write(page.text("  "));
        match &user.code {
            Some(code) => page.text(": ").line(code),
            None => page.dim(format_args!(" (hop {})", user.depth)).end(),
        }
    }
    if !effect.routes.is_empty() {
        page.line(format_args!("  Routes such as {}", effect.routes.join(", ")));
    }
    match effect.tests_total {
        0 => page.line("  No test is known to reach it."),
        count => page.line(format_args!(
            "  Reached by {}, first in {}",
            counted(count, "test"),
            effect.test_files.join(", ")
        )),
    }
}
