//! Splits SQL into words, marks, strings and comments, whatever its dialect.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Word,
    /// A name in quotes or brackets.
    Quoted,
    /// A string, or rows of data.
    Text,
    Comment,
    Mark,
    /// The `$tag$` on either side of a routine's body.
    Dollars,
    /// Ends a statement even inside a body: `GO`, a lone `/`, or what `DELIMITER` has set.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub class: Class,
    pub text: &'t str,
    pub at: usize,
    pub line: u32,
}

impl<'t> Token<'t> {
    pub(super) fn bytes(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    pub(super) fn end_line(&self) -> u32 {
        self.line + self.text.matches('\n').count() as u32
    }

    pub(super) fn is_one_of(&self, words: &str) -> bool {
        self.class == Class::Word && words.split(' ').any(|it| it.eq_ignore_ascii_case(self.text))
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self.class, Class::Word | Class::Quoted)
            && self.name().starts_with(|first: char| !first.is_ascii_digit())
    }

    /// Without its quotes.
    pub(super) fn name(&self) -> &'t str {
        self.text.trim_matches(['"', '`', '[', ']'])
    }

    pub(super) fn nesting(&self) -> i32 {
        i32::from(self.text == "(") - i32::from(self.text == ")")
    }
}

struct Reader<'t> {
    text: &'t str,
    tokens: Vec<Token<'t>>,
    /// MySQL alone has `#` for comments and a backslash that escapes in every string.
    is_mysql: bool,
    delimiter: Option<&'t str>,
    /// The tag that closes the body which is being read, and where it stands.
    body: Option<(&'t str, usize)>,
    /// Whether rows follow the statement, as after `COPY … FROM stdin`.
    has_rows: bool,
    is_whole: bool,
}

/// Also whether all that was opened is closed.
pub(super) fn read(text: &str) -> (Vec<Token<'_>>, bool) {
    let seems_mysql = ["` (", "`(", "ENGINE=", "AUTO_INCREMENT", "\nDELIMITER ", "\n# "];
    let is_mysql = seems_mysql.iter().any(|sign| text.contains(sign)) || text.starts_with("# ");
    let first = read_as(text, is_mysql);
    if first.1 { first } else { Some(read_as(text, !is_mysql)).filter(|it| it.1).unwrap_or(first) }
}

fn read_as(text: &str, is_mysql: bool) -> (Vec<Token<'_>>, bool) {
    let mut reader = Reader {
        text,
        tokens: Vec::new(),
        is_mysql,
        delimiter: None,
        body: None,
        has_rows: false,
        is_whole: true,
    };
    let mut at = 0;
    let mut line = 1;
    while let Some(space) = text[at..].find(|letter: char| !letter.is_whitespace()) {
        let breaks = text[at..at + space].matches('\n').count() as u32;
        let starts_line = at == 0 || breaks > 0;
        at += space;
        let (class, length) = reader.next(at, starts_line);
        let token = Token { class, text: &text[at..at + length], at, line: line + breaks };
        line = token.end_line();
        at += length;
        reader.tokens.push(token);
    }
    (reader.tokens, reader.is_whole)
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'t> Reader<'t> {
    /// The class and the length of the token that starts at a byte.
    fn next(&mut self, at: usize, starts_line: bool) -> (Class, usize) {
        // Whatever a body holds, it ends at its tag.
        let rest = match self.body {
            Some((tag, end)) if at >= end => {
                self.body = None;
                return (Class::Dollars, tag.len());
            }
            Some((_, end)) => &self.text[at..end],
            None => &self.text[at..],
        };
        let last = self.tokens.last().copied();
        let follows = |words| last.is_some_and(|token| token.is_one_of(words));
        let touches = |words| follows(words) && last.is_some_and(|it| it.bytes().end == at);
        let line = || rest.split('\n').next().unwrap_or(rest).trim_end();
        self.has_rows |= follows("stdin") && rest.starts_with(';');
        if starts_line && let Some(found) = self.whole_line(rest, line()) {
            return found;
        }
        let first = rest.chars().next().unwrap_or_default();
        match first {
            _ if let Some(end) = self.delimiter.filter(|it| rest.starts_with(it)) => {
                (Class::End, end.len())
            }
            '-' if rest.starts_with("--") => (Class::Comment, line().len()),
            '#' if self.is_mysql => (Class::Comment, line().len()),
            // MySQL runs what such a comment holds.
            '/' if let Some(code) = rest.strip_prefix("/*!") => {
                let code = code.trim_start_matches(|it: char| it.is_ascii_digit());
                (Class::Comment, rest.len() - code.len())
            }
            '*' if rest.starts_with("*/") => (Class::Comment, 2),
            '/' if rest.starts_with("/*") => (Class::Comment, self.until(rest, 2, "*/")),
            '\'' if touches("q nq") => (Class::Text, self.oracle_string(rest)),
            '\'' => (Class::Text, self.quoted(rest, self.is_mysql || touches("e"))),
            '"' | '`' => (Class::Quoted, self.quoted(rest, self.is_mysql && first == '"')),
            '[' if let Some(length) = bracketed_name(rest) => (Class::Quoted, length),
            '$' if let Some(tag) = dollar_tag(rest) => {
                let length = self.until(rest, tag.len(), tag);
                if self.body.is_some()
                    || !follows("as do")
                    || !rest[tag.len()..length].ends_with(tag)
                {
                    return (Class::Text, length);
                }
                self.body = Some((tag, at + length - tag.len()));
                (Class::Dollars, tag.len())
            }
            _ if is_word_letter(first) => {
                (Class::Word, rest.find(|it| !is_word_letter(it)).unwrap_or(rest.len()))
            }
            _ => (Class::Mark, first.len_utf8()),
        }
    }

    /// What clients read by the line, and never send to the server as SQL.
    fn whole_line(&mut self, rest: &'t str, line: &'t str) -> Option<(Class, usize)> {
        if std::mem::take(&mut self.has_rows) {
            let end = if rest.starts_with("\\.") { 2 } else { self.until(rest, 0, "\n\\.") };
            return Some((Class::Text, end));
        }
        match line.split_once(' ') {
            Some((word, mark)) if word.eq_ignore_ascii_case("delimiter") && self.is_mysql => {
                self.delimiter = Some(mark.trim()).filter(|&mark| mark != ";");
            }
            _ if line == "/" || line.eq_ignore_ascii_case("go") => {}
            _ => return None,
        }
        Some((Class::End, line.len()))
    }

    /// The length up to and with the first `end` from `start` on.
    fn until(&mut self, rest: &str, start: usize, end: &str) -> usize {
        let found = rest.get(start..).and_then(|rest| rest.find(end));
        found.map_or_else(|| self.unclosed(rest), |at| start + at + end.len())
    }

    /// A body may be in any language, so what it leaves open is no fault.
    fn unclosed(&mut self, rest: &str) -> usize {
        self.is_whole &= self.body.is_some();
        rest.len()
    }

    fn quoted(&mut self, rest: &str, has_escapes: bool) -> usize {
        let bytes = rest.as_bytes();
        let mut at = 1;
        while at < bytes.len() {
            match bytes[at] {
                b'\\' if has_escapes => at += 2,
                quote if quote != bytes[0] => at += 1,
                _ if bytes.get(at + 1) == Some(&bytes[0]) => at += 2,
                _ => return at + 1,
            }
        }
        self.unclosed(rest)
    }

    /// `q'[it's]'`
    fn oracle_string(&mut self, rest: &str) -> usize {
        let open = rest[1..].chars().next().unwrap_or('\'');
        let close = "[{(<".find(open).map_or(open, |at| b"]})>"[at] as char);
        self.until(rest, 1 + open.len_utf8(), &format!("{close}'"))
    }
}

/// SQL Server's `[Order Lines]`, and no index of an array.
fn bracketed_name(rest: &str) -> Option<usize> {
    let after = rest[1..].trim_start_matches(|it| is_word_letter(it) || " -#$".contains(it));
    (after.starts_with(']') && rest[1..].starts_with(is_word_letter))
        .then(|| rest.len() - after.len() + 1)
}

fn dollar_tag(rest: &str) -> Option<&str> {
    let after = rest[1..].trim_start_matches(is_word_letter);
    let is_tag = after.starts_with('$') && !rest[1..].starts_with(|it: char| it.is_ascii_digit());
    is_tag.then(|| &rest[..rest.len() - after.len() + 1])
}
