//! Takes out the macros that their neighbours show to be attributes, wherever they stand.

use super::tokens::Token;
use super::words::{Word, is_like_attribute, is_like_macro};
use super::{Draft, Taken};

/// The tokens that are left.
pub(super) fn take<'s>(draft: &mut Draft<'s>, code: &[Token<'s>]) -> Vec<Token<'s>> {
    let mut kept: Vec<Token> = Vec::with_capacity(code.len());
    for (at, &token) in code.iter().enumerate() {
        // The grammar knows a pointer to a member only in some places.
        if token.text == "*"
            && matches!(kept[..], [.., class, colons] if colons.text == "::" && class.is_word())
        {
            let class = kept.len() - 2;
            let outer = kept[..class].rchunks_exact(2).take_while(|it| it[1].text == "::").count();
            let path = kept.split_off(class - 2 * outer);
            draft.take(Taken::Code, &path);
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
