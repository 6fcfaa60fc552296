//! Just enough lexing to colour source. `almanac` links no parser, and a wrong guess only gives a
//! wrong colour.

use almanac_format::graph::Language;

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

/// Splits a text into pieces that add up to it.
pub(super) fn tokens(language: Language, mut text: &str) -> impl Iterator<Item = (Token, &str)> {
    let keywords: rustc_hash::FxHashSet<_> = KEYWORDS.split(' ').collect();
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let (token, length) = if language.is_code() {
            next(language, text, first)
        } else {
            (Token::Plain, text.len())
        };
        let piece;
        (piece, text) = text.split_at(length);
        Some((
            if token == Token::Name && keywords.contains(piece) { Token::Keyword } else { token },
            piece,
        ))
    })
}

fn next(language: Language, text: &str, first: char) -> (Token, usize) {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    let comments_by_hash = matches!(language, Language::Python | Language::Ruby);
    if text.starts_with(if comments_by_hash { "#" } else { "//" }) {
        (Token::Comment, text.find('\n').unwrap_or(text.len()))
    } else if !comments_by_hash && text.starts_with("/*") {
        (Token::Comment, text.find("*/").map_or(text.len(), |end| end + "*/".len()))
    } else if let Some(length) = string(language, text, first) {
        (Token::String, length)
    } else if is_word(first) {
        let token = if first.is_ascii_digit() { Token::Number } else { Token::Name };
        (token, text.find(|letter| !is_word(letter)).unwrap_or(text.len()))
    } else {
        (Token::Plain, first.len_utf8())
    }
}

/// The length of the string literal that the text starts with.
fn string(language: Language, text: &str, first: char) -> Option<usize> {
    let (quote, spans_lines) = match first {
        '"' | '\''
            if language == Language::Python
                && (text.starts_with("\"\"\"") || text.starts_with("'''")) =>
        {
            (&text[..3], true)
        }
        // Unless it closes at once, this starts a lifetime.
        '\'' if language == Language::Rust
            && !text.starts_with("'\\")
            && text.chars().nth(2) != Some('\'') =>
        {
            return None;
        }
        '"' => ("\"", language == Language::Rust),
        '\'' => ("'", false),
        '`' => ("`", true),
        _ => return None,
    };
    let has_escapes = !(language == Language::Go && first == '`');
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' if has_escapes => drop(letters.next()),
            '\n' if !spans_lines => return Some(at),
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    Some(text.len())
}

#[test]
fn strings_and_comments_end_where_the_language_says() {
    for (language, text, expected) in [
        (Language::Python, "x = '''a\n# b''' // 2 # c", &["'''a\n# b'''", "# c"][..]),
        (
            Language::Rust,
            r#"fn f<'a>(é: &'a str) { '"'; "\"" } // d"#,
            &["'\"'", r#""\"""#, "// d"],
        ),
        (Language::Go, "`\\` /* e\n*/ 'f\ng", &["`\\`", "/* e\n*/", "'f"]),
        (Language::Ruby, "a // 2 # it's", &["# it's"]),
        (Language::Markdown, "it's \"prose\"", &[]),
    ] {
        let marked = tokens(language, text)
            .filter(|(token, _)| matches!(token, Token::String | Token::Comment));
        assert_eq!(marked.map(|(_, piece)| piece).collect::<Vec<_>>(), expected);
        assert_eq!(tokens(language, text).map(|(_, piece)| piece).collect::<String>(), text);
    }
}
