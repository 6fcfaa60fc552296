//! Takes the directives out of a file, and with them each arm of a conditional that cannot be
//! parsed beside the others, as when both open a brace.

use std::ops::Range;

use super::conditions::holds;
use super::tokens::{Directive, Token};
use super::{Draft, Taken};

/// In which builds some code is compiled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Always,
    /// With some options.
    Perhaps,
    /// Only for another system or compiler.
    Elsewhere,
}

/// Conditionals that are nested deeper keep all their arms, so that no token is looked at more
/// often than this.
const MAX_DEPTH: usize = 32;

struct Arm {
    tokens: Range<usize>,
    /// Given the conditional's own.
    presence: Presence,
    is_disabled: bool,
}

struct Conditional {
    outer: Presence,
    /// Whether one of the arms so far is chosen; `None` if that is not known.
    is_settled: Option<bool>,
    arms: Vec<Arm>,
}

impl Conditional {
    fn add(&mut self, start: usize, holds: Option<bool>, is_disabled: bool) -> Presence {
        let presence = match (self.is_settled, holds) {
            (Some(true), _) | (_, Some(false)) => Presence::Elsewhere,
            (Some(false), Some(true)) => Presence::Always,
            _ => Presence::Perhaps,
        };
        self.is_settled = match (self.is_settled, holds) {
            (Some(true), _) | (_, Some(true)) => Some(true),
            (settled, holds) => settled.and(holds),
        };
        self.arms.push(Arm { tokens: start..start, presence, is_disabled });
        presence.max(self.outer)
    }
}

/// The tokens that are left, and each line from which on their presence is another.
pub(super) fn choose<'s>(
    draft: &mut Draft<'s>,
    code: Vec<Token<'s>>,
    mut directives: Vec<Directive<'s>>,
) -> (Vec<Token<'s>>, Vec<(u32, Presence)>) {
    for directive in &mut directives {
        draft.blank(&directive.tokens);
        directive.tokens.retain(|token| token.text != "\\");
    }
    let guard = guard(&directives);
    let mut code: Vec<_> = code.into_iter().map(Some).collect();
    let mut open: Vec<Conditional> = Vec::new();
    let mut presences = Vec::new();
    let mut presence = Presence::Always;
    let mut disabled = 0;
    for (index, Directive { tokens, position }) in directives.iter().enumerate() {
        let [hash, keyword, rest @ ..] = &tokens[..] else { continue };
        let is_guard = guard == Some(index);
        let what = match keyword.text {
            _ if is_guard || guard.is_some_and(|guard| guard + 1 == index) => None,
            "include" | "include_next" | "import" if disabled == 0 => Some(Taken::Include),
            "define" if disabled == 0 => Some(Taken::Define),
            "undef" if disabled == 0 => Some(Taken::Undefine),
            "pragma" | "error" | "warning" | "line" | "endif" | "else" | "include" => None,
            _ if disabled > 0 => Some(Taken::Disabled),
            _ => Some(Taken::Code),
        };
        what.into_iter().for_each(|what| draft.take(what, rest));
        let holds = match keyword.text {
            _ if is_guard => Some(true),
            "if" | "ifdef" | "elif" | "elifdef" => holds(rest),
            "ifndef" | "elifndef" => holds(rest).map(|holds| !holds),
            "else" | "endif" => Some(true),
            _ => continue,
        };
        if keyword.text.starts_with("if") {
            open.push(Conditional { outer: presence, is_settled: Some(false), arms: Vec::new() });
        }
        let Some(conditional) = open.last_mut() else { continue };
        if let Some(arm) = conditional.arms.last_mut() {
            arm.tokens.end = *position;
            disabled -= usize::from(arm.is_disabled);
        }
        if keyword.text != "endif" {
            let is_disabled = matches!(rest, [only] if only.text == "0");
            disabled += usize::from(is_disabled);
            presence = conditional.add(*position, holds, is_disabled);
        } else if let Some(conditional) = open.pop() {
            presence = conditional.outer;
            if open.len() < MAX_DEPTH {
                drop_rivals(draft, &mut code, &conditional.arms);
            }
        }
        presences.push((hash.line, presence));
    }
    (code.into_iter().flatten().collect(), presences)
}

/// The position of the `#ifndef` that keeps a header from being read twice.
fn guard(directives: &[Directive]) -> Option<usize> {
    let first = directives.iter().position(|it| it.tokens.iter().all(|it| it.text != "pragma"))?;
    let [test, definition, ..] = &directives[first..] else { return None };
    let [_, keyword, name, value @ ..] = &definition.tokens[..] else { return None };
    let is_tested = test.tokens.iter().any(|it| matches!(it.text, "ifndef" | "!"))
        && test.tokens.iter().any(|it| it.text == name.text);
    let is_flag = value.iter().all(|it| it.text == "1");
    (keyword.text == "define" && is_tested && is_flag && definition.position == 0).then_some(first)
}

fn drop_rivals<'s>(draft: &mut Draft<'s>, code: &mut [Option<Token<'s>>], arms: &[Arm]) {
    let live = || arms.iter().filter(|arm| !arm.is_disabled);
    let text = |at: Option<usize>| at.and_then(|at| *code.get(at)?).map_or("", |token| token.text);
    let before = text(arms.first().and_then(|arm| arm.tokens.start.checked_sub(1)));
    let after = text(arms.last().map(|arm| arm.tokens.end));
    let is_in_statement = matches!(before, "do" | "=") || after == "else";
    let are_apart = live().count() == 1
        || !is_in_statement && live().all(|it| stands_alone(&code[it.tokens.clone()]));
    let chosen = live().min_by_key(|arm| arm.presence);
    for arm in arms {
        if arm.is_disabled || !are_apart && chosen.is_some_and(|it| !std::ptr::eq(it, arm)) {
            let tokens: Vec<_> =
                code[arm.tokens.clone()].iter_mut().flat_map(Option::take).collect();
            draft.take(if arm.is_disabled { Taken::Disabled } else { Taken::Code }, &tokens);
        }
    }
}

/// Whether it is whole statements, declarations or items of a list.
fn stands_alone(arm: &[Option<Token>]) -> bool {
    let mut texts = arm.iter().flatten().map(|token| token.text);
    let depth = texts.clone().try_fold(0_usize, |depth, text| match text {
        "{" | "(" => Some(depth + 1),
        "}" | ")" => depth.checked_sub(1),
        _ => Some(depth),
    });
    // The arms of `table[] = #if A {..}; #else {..}; #endif` share what stands before them.
    let is_value = texts.clone().next() == Some("{") && texts.clone().rev().take(2).eq([";", "}"]);
    depth == Some(0)
        && !is_value
        && !matches!(texts.clone().next(), Some("else" | ":" | "," | "=" | "||" | "&&"))
        && texts.next_back().is_none_or(|last| matches!(last, ";" | "}" | "," | ":"))
}
