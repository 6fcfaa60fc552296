//! Splits Kotlin into tokens, and pairs its brackets.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Word,
    Number,
    Character,
    Mark,
    /// What opens a string.
    Quote,
    /// A string's own text.
    Text,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub class: Class,
    /// That of a string or a comment is left out, so that it never passes for code.
    pub text: &'t str,
    pub start: u32,
    pub end: u32,
    /// Whether a line ends before it, where that may end a statement.
    pub starts_line: bool,
    /// For what opens a group: the position of the token after its contents. Otherwise 0.
    pub contents_end: u32,
    /// Whether that token is its closing bracket.
    pub is_closed: bool,
}

impl Token<'_> {
    pub(super) const END: Self = Self {
        class: Class::End,
        text: "",
        start: 0,
        end: 0,
        starts_line: true,
        contents_end: 0,
        is_closed: false,
    };
}

/// The marks of more than one letter, each before those that it starts with.
const LONG_MARKS: [&str; 21] = [
    "===", "!==", "..<", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=",
    "%=", "->", "::", "..", "?:", "?.",
];

#[derive(Clone, Copy, PartialEq)]
enum Group {
    /// With the bracket that closes it.
    Brackets(u8),
    Braces,
    /// `${…}`
    Template,
    /// With the number of dollar signs that start a template.
    String {
        is_raw: bool,
        dollars: usize,
    },
}

#[derive(Default)]
pub(super) struct Tokens<'t> {
    pub code: Vec<Token<'t>>,
    pub comments: Vec<Token<'t>>,
}

#[derive(Default)]
struct Reader<'t> {
    text: &'t str,
    at: usize,
    tokens: Tokens<'t>,
    /// Each with the position of its first token.
    open: Vec<(Group, usize)>,
    starts_line: bool,
}

pub(super) fn read(text: &str) -> Tokens<'_> {
    let mut reader = Reader { text, ..Reader::default() };
    while reader.at < text.len() {
        match reader.open.last() {
            Some(&(Group::String { is_raw, dollars }, _)) => reader.in_string(is_raw, dollars),
            _ => reader.in_code(),
        }
    }
    while !reader.open.is_empty() {
        reader.close(false);
    }
    reader.tokens
}

fn word_length(text: &str) -> usize {
    text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())
}

impl<'t> Reader<'t> {
    fn take(&mut self, class: Class, length: usize) -> Token<'t> {
        let start = self.at;
        self.at = self.text.ceil_char_boundary(start + length);
        let text = if class == Class::Text { "…" } else { &self.text[start..self.at] };
        Token { class, text, start: start as u32, end: self.at as u32, ..Token::END }
    }

    fn push(&mut self, class: Class, length: usize) {
        let has_statements = self.open.last().is_none_or(|open| open.0 == Group::Braces);
        let starts_line = std::mem::take(&mut self.starts_line) && has_statements;
        let token = Token { starts_line, ..self.take(class, length) };
        self.tokens.code.push(token);
    }

    fn open(&mut self, group: Group, class: Class, length: usize) {
        self.push(class, length);
        self.open.push((group, self.tokens.code.len() - 1));
    }

    fn close(&mut self, is_closed: bool) {
        let end = self.tokens.code.len() as u32;
        if let Some((_, first)) = self.open.pop() {
            self.tokens.code[first].contents_end = end;
            self.tokens.code[first].is_closed = is_closed;
        }
    }

    fn in_code(&mut self) {
        let rest = &self.text[self.at..];
        let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        match rest.as_bytes() {
            [b'\n', ..] => {
                self.starts_line = true;
                self.at += 1;
            }
            [space, ..] if space.is_ascii_whitespace() => self.at += 1,
            [b'/', b'/', ..] | [b'#', b'!', ..] => self.comment(line()),
            [b'/', b'*', ..] => self.block_comment(rest.as_bytes()),
            [b'(', ..] => self.open(Group::Brackets(b')'), Class::Mark, 1),
            [b'[', ..] => self.open(Group::Brackets(b']'), Class::Mark, 1),
            [b'{', ..] => self.open(Group::Braces, Class::Mark, 1),
            &[bracket @ (b')' | b']' | b'}'), ..] => self.closing(bracket),
            [b'"' | b'$', ..] => {
                let quotes = rest.trim_start_matches('$');
                let dollars = rest.len() - quotes.len();
                let is_raw = quotes.starts_with(r#"""""#);
                if quotes.starts_with('"') {
                    let group = Group::String { is_raw, dollars: dollars.max(1) };
                    self.open(group, Class::Quote, dollars + if is_raw { 3 } else { 1 });
                } else {
                    self.push(Class::Word, dollars + word_length(quotes));
                }
            }
            [b'\'', b'\\', b'\'', b'\'', ..] => self.push(Class::Character, 4),
            &[quote @ (b'\'' | b'`'), ..] => {
                let end = rest[1..].find([char::from(quote), '\n']).map_or(0, |at| at + 1);
                match (rest.as_bytes()[end] == quote && end > 0, quote) {
                    (true, b'`') => self.push(Class::Word, end + 1),
                    (true, _) => self.push(Class::Character, end + 1),
                    (false, _) => self.push(Class::Mark, 1),
                }
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.push(Class::Number, number_length(rest.as_bytes()));
            }
            [b'?', b':', b':', ..] => self.push(Class::Mark, 1),
            _ if let length @ 1.. = word_length(rest) => {
                let tail =
                    rest[length..].find(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
                self.push(Class::Word, tail.map_or(rest.len(), |tail| length + tail));
            }
            _ => {
                let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
                self.push(Class::Mark, long.map_or(1, |mark| mark.len()));
            }
        }
    }

    /// A brace also ends the brackets that were left open inside it.
    fn closing(&mut self, bracket: u8) {
        while bracket == b'}' && matches!(self.open.last(), Some((Group::Brackets(_), _))) {
            self.close(false);
        }
        match self.open.last() {
            Some(&(Group::Brackets(wanted), _)) if wanted == bracket => self.close(true),
            Some((Group::Braces | Group::Template, _)) if bracket == b'}' => self.close(true),
            _ => {}
        }
        self.push(Class::Mark, 1);
    }

    fn comment(&mut self, length: usize) {
        let comment = self.take(Class::Text, length);
        self.tokens.comments.push(comment);
    }

    /// They nest. One that never ends is left to the parser to reject.
    fn block_comment(&mut self, rest: &[u8]) {
        let mut depth = 0;
        let mut at = 0;
        while let Some(pair) = rest.get(at..at + 2) {
            let change = i32::from(pair == b"/*") - i32::from(pair == b"*/");
            depth += change;
            at += if change == 0 { 1 } else { 2 };
            if depth == 0 {
                return self.comment(at);
            }
        }
        self.push(Class::Mark, rest.len());
    }

    /// Reads up to the next template, or to the string's end.
    fn in_string(&mut self, is_raw: bool, dollars: usize) {
        let rest = &self.text[self.at..];
        let bytes = rest.as_bytes();
        let run = |at: usize| bytes[at..].iter().take_while(|&&it| it == bytes[at]).count();
        let quotes = if is_raw { 3 } else { 1 };
        let starts_template = |at: usize| {
            rest[at..].starts_with(|it: char| it.is_alphabetic() || matches!(it, '_' | '{'))
        };
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' if !is_raw => at += 2,
                b'\n' if !is_raw => break,
                b'"' if !is_raw || run(at) >= quotes => {
                    self.text_of_string(if is_raw { at + run(at) - quotes } else { at });
                    self.close(true);
                    return self.push(Class::Mark, quotes);
                }
                b'$' if run(at) >= dollars && starts_template(at + run(at)) => {
                    let name = &rest[at + run(at)..];
                    self.text_of_string(at + run(at) - dollars);
                    self.at += dollars;
                    return match word_length(name) {
                        0 => self.open(Group::Template, Class::Mark, 1),
                        length => self.push(Class::Word, length),
                    };
                }
                b'$' => at += run(at),
                _ => at += 1,
            }
        }
        self.text_of_string(at);
        self.close(false);
    }

    fn text_of_string(&mut self, length: usize) {
        if length > 0 {
            self.push(Class::Text, length);
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', ..]);
    let continues = |&at: &usize| match text[at] {
        b'.' => text.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => !is_hexadecimal && matches!(text[at - 1], b'e' | b'E'),
        letter => letter.is_ascii_alphanumeric() || letter == b'_',
    };
    (1..text.len()).find(|at| !continues(at)).unwrap_or(text.len())
}
