//! Takes out the macros that their neighbours show to be attributes, wherever they stand, and the
//! few things that the grammar lacks.

use super::tokens::{Kind, Token};
use super::words::{Word, is_like_attribute, is_like_macro};
use super::{Draft, Taken};

const MAX_ATTRIBUTE_TOKENS: usize = 100;

/// The tokens that are left.
pub(super) fn take<'s>(draft: &mut Draft<'s>, code: &[Token<'s>]) -> Vec<Token<'s>> {
    let mut kept: Vec<Token> = Vec::with_capacity(code.len());
    let mut taken_until = 0;
    for (at, &token) in code.iter().enumerate() {
        if let Some(length) = misplaced(kept.last(), &code[at..]).filter(|_| at >= taken_until) {
            draft.take(Taken::Code, &code[at..at + length]);
            taken_until = at + length;
        }
        if at < taken_until {
            continue;
        }
        if matches!(token.text, "*" | "[" | "=" | "__int128") {
            respell(draft, &mut kept, token);
        }
        let next = |step: usize| code.get(at + step).copied().unwrap_or(Token::NONE);
        let last = |step| kept.len().checked_sub(step).map_or(Token::NONE, |at: usize| kept[at]);
        let may_be = token.is_word()
            && next(1).text != "("
            && (last(1).is_word() || next(1).is_word() || matches!(last(1).text, "(" | "]"))
            && is_like_macro(token.text);
        if may_be && is_attribute([last(2), last(1)], token, [1, 2, 3, 4].map(next)) {
            draft.take(Taken::Code, &[token]);
        } else {
            kept.push(token);
        }
    }
    kept
}

/// The length of what some code starts with, if the grammar does not take that after `last`: the
/// attribute of a variable, or the macro in `64 KB` and `if CONSTEXPR (`.
fn misplaced(last: Option<&Token>, code: &[Token]) -> Option<usize> {
    let (last, first) = last.zip(code.first().filter(|it| it.is_word()))?;
    if last.kind == Kind::Number {
        return (last.line == first.line && Word::of(first.text) == Word::Name).then_some(1);
    }
    if last.text == "if" {
        return is_like_macro(first.text).then_some(1);
    }
    let is_attribute = |text| matches!(text, "__attribute__" | "asm" | "__asm__");
    if !is_attribute(first.text) || code.get(1)?.text != "(" {
        return None;
    }
    let mut depth = 0;
    let closing = code.iter().take(MAX_ATTRIBUTE_TOKENS).position(|it| {
        depth += i32::from(it.text == "(") - i32::from(it.text == ")");
        depth == 0 && it.text == ")"
    })?;
    let next = code.get(closing + 1)?.text;
    let follows_name = last.text == "]" || last.is_word() && Word::of(last.text) == Word::Name;
    let is_last = matches!(next, ";" | "=" | "," | ")") || is_attribute(next);
    (follows_name && is_last || last.text == "typedef").then_some(closing + 1)
}

fn respell<'s>(draft: &mut Draft<'s>, kept: &mut Vec<Token<'s>>, token: Token) {
    let [.., earlier, last] = kept[..] else { return };
    match (last.text, token.text) {
        // A pointer to a member, and its use.
        ("::", "*") if earlier.is_word() => {
            let names = kept.rchunks_exact(2).take_while(|it| it[1].text == "::").count();
            let path = kept.split_off(kept.len() - 2 * names);
            draft.take(Taken::Code, &path);
        }
        ("->" | ".", "*") => draft.blank(&[last]),
        // `new Item*[count]`
        ("*", "[") => {
            let mut written =
                kept.iter().rev().take_while(|it| it.is_word() || matches!(it.text, "::" | "*"));
            if written.any(|it| it.text == "new") {
                draft.blank(&[last]);
            }
        }
        // A default for a parameter without a name.
        ("*" | "&", "=") if draft.bytes[token.start as usize - 1] == b' ' => {
            draft.bytes[token.start as usize - 1] = b'_';
        }
        ("unsigned", "__int128") => draft.blank(&[token]),
        _ => {}
    }
}

fn is_attribute([earlier, last]: [Token; 2], token: Token, next: [Token; 4]) -> bool {
    let is = |token: Token, word| token.is_word() && Word::of(token.text) == word;
    let is_name = |token: Token| is(token, Word::Name) && !is_like_macro(token.text);
    let ends_type =
        |token: Token| is(token, Word::BuiltIn) || is(token, Word::Name) || token.text == "*";
    let is_last = matches!(next[0].text, "," | ")" | ";" | "=");
    // `int count UNUSED`, `char *names[] UNUSED`
    is_last && (last.text == "]" && earlier.text != "]" || is_name(last) && ends_type(earlier))
        // `EXPORT int`
        || is(next[0], Word::BuiltIn) && !is(last, Word::Tag)
        // `char __user *name`
        || is(last, Word::BuiltIn) && (next[0].text == "*" || is_name(next[0]))
        || is_name(last) && is_like_attribute(token.text) && (next[0].text == "*" || is_name(next[0]) && next[1].text != "(")
        // `UNUSED size_t count`
        || (is_name(next[0]) || is_like_attribute(token.text) && is(next[0], Word::Name)) && !last.is_word()
            && (is_name(next[1]) || next[1].text == "*")
        // `(WINAPI *start)(`
        || last.text == "(" && [next[0], next[2], next[3]].map(|it| it.text) == ["*", ")", "("]
}
