//! Splits source into the pieces that are coloured. The artifact says where comments and strings
//! are, and the rest is words and punctuation.

use almanac_format::graph::Aside;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Plain,
    Name,
    Keyword,
    Number,
    String,
    Comment,
}

/// One list serves all languages: few of these are names in any of them.
const KEYWORDS: &str = "False None True and as async await break case catch chan class const \
    continue def defer elif else enum except export extends false finally fn for from func \
    function go if impl implements import in interface is lambda let loop match mod mut new nil \
    not null or package pass private protected pub public raise range return select static struct \
    switch throw trait true try type typeof undefined unsafe use var void where while with yield";

/// Splits a file's text, or its start, into pieces that add up to it.
pub(super) fn tokens(
    text: &str,
    asides: impl Iterator<Item = Aside>,
) -> impl Iterator<Item = (Token, &str)> {
    let keywords: rustc_hash::FxHashSet<_> = KEYWORDS.split(' ').collect();
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    // An artifact is untrusted, so its offsets may be anywhere.
    let boundary = |at| text.floor_char_boundary(at);
    let mut asides = asides.peekable();
    let mut at = 0;
    std::iter::from_fn(move || {
        let first = text[at..].chars().next()?;
        while asides.next_if(|aside| boundary(aside.bytes.end) <= at).is_some() {}
        let code_end = asides.peek().map_or(text.len(), |aside| boundary(aside.bytes.start));
        let (token, piece) = if let Some(aside) = asides.next_if(|_| code_end <= at) {
            let token = if aside.is_comment { Token::Comment } else { Token::String };
            (token, &text[at..boundary(aside.bytes.end)])
        } else if is_word(first) {
            let word = text[at..code_end].split(|letter| !is_word(letter)).next()?;
            match word {
                _ if first.is_ascii_digit() => (Token::Number, word),
                _ if keywords.contains(word) => (Token::Keyword, word),
                _ => (Token::Name, word),
            }
        } else {
            (Token::Plain, &text[at..at + first.len_utf8()])
        };
        at += piece.len();
        Some((token, piece))
    })
}

#[test]
fn pieces_add_up_to_the_text_wherever_asides_are() {
    let text = "if 'é if' # 1";
    let aside = |bytes, is_comment| Aside { bytes, is_comment };
    let pieces = tokens(text, [aside(4..9, false), aside(11..99, true)].into_iter());
    assert_eq!(
        Vec::from_iter(pieces.filter(|&(token, _)| token != Token::Plain)),
        [(Token::Keyword, "if"), (Token::String, "é if"), (Token::Comment, "# 1")]
    );
    let forged = [aside(5..5, true), aside(1..5, false), aside(0..7, true), aside(50..60, true)];
    assert_eq!(tokens(text, forged.into_iter()).map(|it| it.1).collect::<String>(), text);
}
