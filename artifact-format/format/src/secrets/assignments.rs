//! The value that a config file, a script or some text gives to a key: `password: hunter2`,
//! `"apiKey": "..."`, `<token>...</token>`, `name="password" value="..."`.

use super::files::{Dialect, Syntax};
use super::keys::{Key, Value};
use super::values::{Proof, SCHEMES};
use super::{Scan, is_among, line_before, near, range_in};

/// Longer ones come first.
const SIGNS: &[&str] = &[":=", "?=", "=>", "=", ":"];
/// The words after which a space is enough between a key and its value.
const SETTERS: &str = "arg env fastcgi_param setenv setx -x -gx";
/// The fields that hold a setting's name, and those that then hold its value.
const NAME_FIELDS: &str = "key name parameterkey variable";
const VALUE_FIELDS: &[&str] = &["value", "Value", "default", "<string"];
const QUOTES: [char; 3] = ['"', '\'', '\\'];
/// No credential is longer. The bound keeps a huge line from costing quadratic time.
const MAX_VALUE_BYTES: usize = 8192;

/// A key's surroundings.
struct Place<'a> {
    text: &'a str,
    /// `None` in prose, and in the strings and comments of code.
    dialect: Option<Dialect>,
    /// The line up to the key.
    before: &'a str,
    proof: Proof,
}

pub(super) fn values<'a>(scan: &Scan<'a>, key: &Key) -> Vec<Value<'a>> {
    let text = &scan.text[..scan.end_of_text(key.range.start).max(key.range.end)];
    let before = line_before(text, key.range.start);
    let is_comment = before.trim_start().starts_with('#');
    let dialect = match scan.syntax {
        Syntax::Config(dialect) if !is_comment || before.trim() == "#" => Some(dialect),
        _ => None,
    };
    let place = Place { text, dialect, before, proof: key.proof };
    let after = &text[key.range.end..text.floor_char_boundary(key.range.end + MAX_VALUE_BYTES)];
    // What a string has in braces is code, unless it is JSON.
    let in_braces = scan.literal_at(key.range.start).is_some_and(|literal| {
        let own = &before[before.len().saturating_sub(key.range.start - literal.inside.start)..];
        !literal.is_comment && own.rfind('{') > own.rfind('}')
    });
    let value = place.assigned(key, after).or_else(|| place.paired(key, after));
    let is_quoted = |value: &Value| text[..range_in(text, value.text).start].ends_with(['"', '\'']);
    value.filter(|value| !in_braces || is_quoted(value)).into_iter().collect()
}

impl<'a> Place<'a> {
    fn assigned(&self, key: &Key, after: &'a str) -> Option<Value<'a>> {
        if self.before.ends_with("${") {
            let default = [":-", ":=", ":"].iter().find_map(|sign| after.strip_prefix(sign))?;
            let text = near(default).split_once('}')?.0.trim_matches(['"', '\'']);
            return (!text.starts_with(['?', '+']) && !text.contains('\n'))
                .then(|| self.value(text));
        }
        let unprefixed =
            self.before.trim_end_matches(|it: char| it.is_ascii_alphabetic() || it == ':');
        if unprefixed.ends_with('<') && after.starts_with(['>', ' ']) {
            let (attributes, _) = near(after).split_once('>')?;
            return self
                .element(&after[attributes.len() + 1..])
                .filter(|_| !attributes.ends_with('/'));
        }
        let is_quoted = self.before.ends_with(['"', '\'']);
        let unquoted = if is_quoted { after.trim_start_matches(QUOTES) } else { after };
        let spaced = unquoted.trim_start_matches(']').trim_start_matches([' ', '\t']);
        if let Some(rest) = SIGNS.iter().find_map(|sign| spaced.strip_prefix(sign)) {
            let is_setting = after.starts_with('=')
                && (self.before.ends_with([';', '?', '&'])
                    || !key.name.contains(char::is_lowercase));
            let is_inside = is_quoted && unquoted.len() == after.len();
            return (!rest.starts_with([':', '=']))
                .then(|| self.scalar(rest, is_setting, is_inside))
                .flatten();
        }
        if !after.starts_with([' ', '\t']) || spaced.starts_with('-') {
            return None;
        }
        let last_word = self.before.split_whitespace().next_back();
        let is_directive = self.dialect == Some(Dialect::Plain)
            && last_word.is_none()
            && !key.name.ends_with("_pass")
            && spaced.lines().next().is_some_and(|it| !it.trim_end().contains(' '));
        if is_directive || last_word.is_some_and(|word| is_among(word, SETTERS)) {
            return self.scalar(spaced, self.dialect.is_some(), false);
        }
        // A flag, or SQL's `WITH PASSWORD '...'`.
        let is_sql = key.name.eq_ignore_ascii_case("password") && spaced.starts_with('\'');
        let value = (key.name.starts_with('-') || is_sql).then(|| word(spaced)).flatten()?;
        let is_sure =
            key.name == "PASSWORD" || (self.dialect.is_some() && key.name.starts_with('-'));
        Some(if is_sure { self.value(value) } else { self.doubtful(value) })
    }

    /// Where one field has the name and another the value.
    fn paired(&self, key: &Key, after: &'a str) -> Option<Value<'a>> {
        let is_sign = |letter: char| " :=>\"'\\".contains(letter);
        let lead = self.before.trim_end_matches(is_sign);
        let field = lead.rsplit(|it: char| !it.is_ascii_alphabetic()).next()?;
        if !is_among(field, NAME_FIELDS) || lead.len() == self.before.len() {
            return None;
        }
        let rest = after.trim_start_matches(QUOTES);
        if let Some(content) = rest.strip_prefix('>').filter(|it| !it.trim_start().starts_with('<'))
        {
            return self.element(content);
        }
        let ends = ["/>", "}", "- ", "name:", "name=", "<key", "<name", "valueFrom"];
        let record = ends.iter().fold(near(rest), |it, end| it.split(end).next().unwrap_or(it));
        let is_attribute = self.before.contains('<') && !self.before.ends_with('>');
        let has_child = rest.starts_with('>');
        let record =
            record.split_once('>').filter(|_| is_attribute && !has_child).map_or(record, |it| it.0);
        let record =
            if has_child && !rest[1..].trim_start().starts_with("<value") { "" } else { record };
        let earlier = || {
            let line_start = key.range.start - self.before.len();
            let start = match self.before.rfind(['<', '{', '-']) {
                Some(at) => line_start + at,
                None => {
                    let above = line_before(self.text, line_start.checked_sub(1)?);
                    range_in(self.text, above.trim_start().strip_prefix("- ")?).start
                }
            };
            Some(&self.text[start..key.range.start])
        };
        let value_in = |record: &'a str| {
            let mut fields = VALUE_FIELDS.iter().flat_map(|field| record.match_indices(field));
            fields.find_map(|(_, field)| {
                let from = range_in(self.text, field).end;
                let rest = &self.text[from..self.text.floor_char_boundary(from + MAX_VALUE_BYTES)];
                match rest.strip_prefix('>') {
                    Some(content) => self.element(content),
                    None => {
                        let sign = rest.trim_start_matches(QUOTES).trim_start_matches(' ');
                        self.scalar(sign.strip_prefix([':', '='])?, false, false)
                    }
                }
            })
        };
        value_in(record).or_else(|| value_in(earlier()?))
    }

    fn element(&self, content: &'a str) -> Option<Value<'a>> {
        let text = match content.trim_start().strip_prefix("<![CDATA[") {
            Some(data) => data.split_once("]]>")?.0,
            None => content.split_once('<').filter(|it| it.1.starts_with('/'))?.0,
        };
        Some(if self.dialect.is_some() { self.value(text) } else { self.doubtful(text) })
    }

    /// What follows the sign, without its quotes or the comment after it. `is_setting` says that
    /// even in prose it is a value, and `is_inside` that the key began a string which goes on.
    fn scalar(&self, rest: &'a str, is_setting: bool, is_inside: bool) -> Option<Value<'a>> {
        let start = rest.trim_start_matches([' ', '\t']);
        let line = start.split('\n').next()?;
        let in_string = is_inside || {
            let outside = self.before.trim_end_matches(QUOTES);
            (outside.matches('"').count() - outside.matches("\\\"").count()) % 2 == 1
        };
        // There a bare quote ends the string that holds the key.
        if !(in_string && line.starts_with('"') && self.dialect.is_some())
            && let Some(text) = quoted(line)
        {
            let is_joint = text.starts_with([' ', '+', ',']);
            return (!is_joint).then(|| self.value(text));
        }
        let is_tight = start.len() == rest.len();
        let is_first = self.before.trim_start_matches([' ', '\t', '-', '#', '"', '\'']).is_empty();
        let whole = line.split(" #").next()?.trim_end();
        match self.dialect.filter(|_| !in_string) {
            Some(Dialect::Yaml) if matches!(whole, "|" | "|-" | "|+" | ">" | ">-") => {
                let indent = self.before.len();
                let below = &self.text[range_in(self.text, line).end..];
                Some(self.value(block(below, indent)))
            }
            Some(Dialect::Yaml) if whole.is_empty() && is_first => {
                let below = block(&self.text[range_in(self.text, line).end..], self.before.len());
                let scalar = near(below).trim();
                let is_collection = scalar.contains([':', '\n']) || scalar.starts_with(['-', '#']);
                (!is_collection).then(|| self.value(quoted(scalar).unwrap_or(scalar)))
            }
            // An alias, a tag, a collection or a comment.
            Some(Dialect::Yaml) if whole.starts_with(['*', '!', '{', '[', '#']) => None,
            Some(Dialect::Yaml) if whole.starts_with('&') => {
                let anchored = whole.split_once(' ')?.1;
                Some(self.value(quoted(anchored).unwrap_or(anchored)))
            }
            Some(Dialect::Yaml | Dialect::Plain)
                if is_first && !(is_tight && first_field(whole) != whole) =>
            {
                Some(self.value(whole.trim_end_matches([',', ';', '\\', ' '])))
            }
            Some(Dialect::Typed) => word(line)
                .filter(|it| it.bytes().all(|it| it.is_ascii_digit()))
                .map(|it| self.value(it)),
            Some(_) if is_tight || is_first || is_setting || self.before.contains('{') => {
                Some(self.value(word(line)?))
            }
            _ if is_setting && is_tight => Some(self.value(word(line)?)),
            _ => {
                let token = line.split_once(' ').filter(|it| is_among(it.0, SCHEMES));
                Some(self.doubtful(word(token.map_or(line, |it| it.1))?))
            }
        }
    }

    fn value(&self, text: &'a str) -> Value<'a> {
        Value { text, proof: self.proof }
    }

    fn doubtful(&self, text: &'a str) -> Value<'a> {
        Value { text, proof: self.proof.at_least(Proof::Mixed) }
    }
}

/// The inside of the string that a line starts with. Its quotes may themselves be escaped.
fn quoted(line: &str) -> Option<&str> {
    if let Some(inside) = line.strip_prefix("\\\"") {
        return Some(inside.split_once("\\\"")?.0.trim_end_matches('\\'));
    }
    let quote = line.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let mut escaped = false;
    let is_end = |byte: u8| {
        let is_end = !escaped && byte == quote;
        escaped = !escaped && byte == b'\\';
        is_end
    };
    Some(&line[1..1 + line.bytes().skip(1).position(is_end)?])
}

/// The first word, as a shell or a connection string would take it. `None` if it is a call.
pub(super) fn word(line: &str) -> Option<&str> {
    let line = line.split('\n').next()?;
    if let Some(text) = quoted(line) {
        return Some(text);
    }
    if line.starts_with("${") {
        return Some(&line[..=line.find('}')?]);
    }
    let is_end = |letter: char| letter.is_whitespace() || "\"'`\\".contains(letter);
    let word = first_field(line.split(is_end).next()?);
    let word = word.split("</").next()?.trim_end_matches([',', '.', ')', '}', ']']);
    (!word.contains(['(', '[', '{']) && !word.starts_with('<')).then_some(word)
}

/// A `;` or `&` may be part of a password, unless another field or nothing follows it.
fn first_field(text: &str) -> &str {
    let is_end = |&(at, _): &(usize, &str)| {
        let next = near(&text[at + 1..]);
        let rest = next.trim_start_matches(|it: char| it.is_ascii_alphabetic() || it == '_');
        next.is_empty()
            || rest.is_empty() && next.starts_with(char::is_uppercase)
            || rest.starts_with(['=', ';', '&', ' '])
    };
    &text[..text.match_indices([';', '&']).find(is_end).map_or(text.len(), |(at, _)| at)]
}

/// The lines of a YAML block, which are indented more than its key.
pub(super) fn block(below: &str, indent: usize) -> &str {
    let is_inside =
        |line: &&str| line.trim().is_empty() || line.len() - line.trim_start().len() > indent;
    &below[..below.split_inclusive('\n').take_while(is_inside).map(str::len).sum()]
}
