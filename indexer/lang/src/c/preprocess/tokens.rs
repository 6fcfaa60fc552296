//! Splits a file into the tokens of its code and those of its directives.

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Text,
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub text: &'s str,
    pub start: u32,
    pub line: u32,
    pub kind: Kind,
}

impl Token<'_> {
    /// What stands before the first token and after the last.
    pub const NONE: Self = Self { text: "", start: 0, line: 0, kind: Kind::Mark };

    pub fn is_word(self) -> bool {
        self.kind == Kind::Word
    }

    pub fn end(self) -> usize {
        self.start as usize + self.text.len()
    }
}

pub struct Directive<'s> {
    /// From the `#` on, with the backslashes that join its lines.
    pub tokens: Vec<Token<'s>>,
    /// How many tokens of code stand before it.
    pub position: usize,
}

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "=======", "|||||||", ">>>>>>>"];
const MAX_RAW_DELIMITER_BYTES: usize = 16;

pub fn split(text: &str) -> (Vec<Token<'_>>, Vec<Directive<'_>>) {
    let mut code: Vec<Token> = Vec::with_capacity(text.len() / 6);
    let mut directives: Vec<Directive> = Vec::new();
    let mut is_in_directive = false;
    let mut starts_line = true;
    let mut line = 1;
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte <= b' ' {
            if byte == b'\n' {
                let last = directives.last().and_then(|it| it.tokens.last());
                is_in_directive &= last.is_some_and(|it| it.text == "\\" && it.line == line);
                starts_line = !is_in_directive;
                line += 1;
            }
            at += 1;
            continue;
        }
        let rest = &text[at..];
        let (kind, length) = measure(rest, starts_line);
        let token = Token { text: &rest[..length], start: at as u32, line, kind: Kind::Mark };
        if matches!(kind, None | Some(Kind::Text)) {
            line += memchr::memchr_iter(b'\n', token.text.as_bytes()).count() as u32;
        }
        at += length;
        let Some(kind) = kind else { continue };
        if starts_line && byte == b'#' {
            directives.push(Directive { tokens: Vec::new(), position: code.len() });
            is_in_directive = true;
        }
        starts_line = false;
        match directives.last_mut().filter(|_| is_in_directive) {
            Some(directive) => directive.tokens.push(Token { kind, ..token }),
            None if byte == b'\\' => {}
            None => code.push(Token { kind, ..token }),
        }
    }
    (code, directives)
}

/// The kind and length of what a text starts with. A comment has no kind.
fn measure(text: &str, starts_line: bool) -> (Option<Kind>, usize) {
    let bytes = text.as_bytes();
    let is_letter =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    match bytes {
        [b'0'..=b'9', ..] => {
            let digits = bytes.iter().take_while(|it| is_letter(it) || matches!(it, b'.' | b'\''));
            (Some(Kind::Number), digits.count())
        }
        [first, ..] if is_letter(first) => {
            let length = bytes.iter().take_while(|it| is_letter(it)).count();
            let rest = &text[length..];
            match &text[..length] {
                _ if !rest.starts_with(['"', '\'']) => (Some(Kind::Word), length),
                "R" | "LR" | "uR" | "UR" | "u8R" => (Some(Kind::Text), length + raw_length(rest)),
                "L" | "u" | "U" | "u8" => (Some(Kind::Text), length + quoted_length(rest)),
                _ => (Some(Kind::Word), length),
            }
        }
        [b'"' | b'\'', ..] => (Some(Kind::Text), quoted_length(text)),
        [b'/', b'*', rest @ ..] => {
            (None, memchr::memmem::find(rest, b"*/").map_or(text.len(), |end| end + 4))
        }
        [b'/', b'/', ..] => (None, line_length(text)),
        [b'<' | b'=' | b'|' | b'>', ..]
            if starts_line && CONFLICT_MARKERS.iter().any(|it| text.starts_with(it)) =>
        {
            (None, line_length(text))
        }
        [b':', b':', ..]
        | [b'-', b'>', ..]
        | [b'#', b'#', ..]
        | [b'=' | b'!' | b'<' | b'>', b'=', ..]
        | [b'&', b'&', ..]
        | [b'|', b'|', ..] => (Some(Kind::Mark), 2),
        _ => (Some(Kind::Mark), 1),
    }
}

/// Up to the first line end that no backslash joins to the next line.
fn line_length(text: &str) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', text.as_bytes());
    ends.find(|&end| !text[..end].trim_end_matches('\r').ends_with('\\')).unwrap_or(text.len())
}

/// A quote that is never closed, as in the prose of an `#error`, ends with its line.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' => return at,
            b'\\' if bytes.get(at + 1) == Some(&b'\r') => at += 3,
            b'\\' => at += 2,
            _ if byte == bytes[0] => return at + 1,
            _ => at += 1,
        }
    }
    text.len()
}

fn raw_length(text: &str) -> usize {
    let open = text.bytes().take(MAX_RAW_DELIMITER_BYTES + 2).position(|byte| byte == b'(');
    let Some(open) = open else { return quoted_length(text) };
    let closing = format!("){}\"", &text[1..open]);
    text.find(&closing).map_or(text.len(), |end| end + closing.len())
}
