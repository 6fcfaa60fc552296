//! Angular's bindings, blocks and pipes.

use super::markup::{Attribute, Markup, Syntax, Tag, Token};
use super::translation::{Translation, UNKNOWN, Use};
use super::{Registered, braces, is_name_letter, split_name};
use crate::word_set::WordSet;

/// The name under which a block stands among the open elements.
const BLOCK: &str = "@";
/// Attributes that select no directive of a repository's.
static PLAIN: WordSet = WordSet::new(
    "alt class d disabled fill for height hidden href i18n id name placeholder rel role src style \
     target title type value width",
);
/// What may stand before an expression in a block or a structural directive.
static KEYS: WordSet = WordSet::new("context else of then track trackBy when");

/// JavaScript's keywords that are names like any other in a template.
static RESERVED: WordSet = WordSet::new(
    "break case catch class continue default delete do export finally function import new return \
     switch throw try with",
);

/// A page without any of these has nothing to read.
pub(super) fn may_be_template(text: &str) -> bool {
    let marks = ["{{", "]=\"", ")=\"", "*ng", "@if", "@for", "<app-", "type=\"module\""];
    marks.iter().any(|mark| text.contains(mark))
}

pub(crate) fn translate(text: &str, first_line: u32) -> Translation<'_> {
    let mut out = Translation::new(text, first_line);
    for token in Markup::new(text, Syntax::Angular) {
        match token {
            Token::Open(tag) => element(&mut out, &tag),
            Token::Close(name) => out.close(name),
            Token::Code(code) => statement(&mut out, code),
            Token::Keyword("let", code) => {
                if let Some((name, value)) = code.split_once('=') {
                    define(&mut out, name, value);
                }
            }
            Token::Keyword("if" | "for" | "switch" | "case" | "defer", code) => {
                clauses(&mut out, code);
            }
            Token::Keyword("message", code) => {
                statement(&mut out, code);
                out.open(BLOCK);
            }
            Token::Keyword(..) => {}
            Token::BlockStart => out.open(BLOCK),
            Token::BlockEnd => out.close(BLOCK),
        }
    }
    out.finish()
}

fn element<'t>(out: &mut Translation<'t>, tag: &Tag<'t>) {
    let owner = tag.name.contains('-').then_some(Registered::Element(tag.name));
    if let Some(of) = owner {
        out.uses.push(Use { line: out.lines.of(tag.name), name: tag.name, of, member: None });
    } else if tag.name == "script" && tag.get("type") == Some("module") {
        out.source_of(tag);
    }
    for structural in tag.attributes.iter().filter(|it| it.name.starts_with('*')) {
        clauses(out, structural.value);
    }
    for &Attribute { name: written, value } in &tag.attributes {
        let name = written.trim_matches(['[', ']', '(', ')', '*']);
        let line = out.lines.of(written);
        if let Some(local) = name.strip_prefix('#').or(name.strip_prefix("let-")) {
            out.locals.push(local);
        } else if name.chars().all(is_name_letter) && !PLAIN.contains(name) {
            out.uses.push(Use { line, name, of: Registered::Attribute(name), member: None });
        }
        if written.starts_with(['[', '(']) {
            out.uses.extend(owner.map(|of| Use { line, name, of, member: Some(name) }));
            braces::parts(value, ";").for_each(|code| statement(out, code));
        } else if !written.starts_with('*') {
            let pieces = value.split("{{").skip(1).filter_map(|piece| piece.split_once("}}"));
            pieces.for_each(|(code, _)| statement(out, code));
        }
    }
    out.open_tag(tag);
}

/// `let item of items; trackBy: key`, or `user$ | async as user; else waiting`.
fn clauses<'t>(out: &mut Translation<'t>, code: &'t str) {
    let mut previous = &code[..0];
    for clause in braces::parts(code, ";") {
        let (word, rest) = split_name(clause);
        let declared = if word == "let" { rest } else { clause };
        let is_key = KEYS.contains(word) && rest.starts_with([' ', ':']) || rest.starts_with(':');
        let clause = if is_key { rest.trim_start_matches([' ', ':']) } else { clause };
        if let Some((name, source)) = braces::split(declared, &[" of "]) {
            let (source, alias) = braces::split(source, &[" as "]).unwrap_or((source, ""));
            let (source, more) = braces::split(source, &[",", " let "]).unwrap_or((source, ""));
            out.each(name, |out| expression(out, source));
            out.locals.extend([alias.trim()]);
            locals(out, more);
        } else if word == "let" {
            locals(out, rest);
        } else if word == "as" {
            define(out.scope(), rest, previous);
        } else if let Some((value, name)) = braces::split(clause, &[" as "]) {
            define(out.scope(), name, value);
        } else if !matches!(word, "on" | "prefetch" | "hydrate") || !rest.starts_with(' ') {
            let value = braces::split(clause, &[" else ", " then "]).map_or(clause, |it| it.0);
            statement(out, value);
            previous = value;
        }
    }
}

/// `i = index, let last = last`.
fn locals<'t>(out: &mut Translation<'t>, code: &'t str) {
    let declared = code.split(',').map(|it| it.trim_start().trim_start_matches("let "));
    out.locals.extend(declared.map(|it| split_name(it).0));
}

fn define<'t>(out: &mut Translation<'t>, name: &str, value: &'t str) {
    out.add("const ").copy(name).add("=(");
    expression(out, value);
    out.add(");");
}

fn statement<'t>(out: &mut Translation<'t>, code: &'t str) {
    if !code.trim().is_empty() {
        expression(out.add("["), code);
        out.add("];");
    }
}

/// A pipe gives anything, and `a | pipe: b` becomes `a && anything || b`.
fn expression<'t>(out: &mut Translation<'t>, code: &'t str) {
    let mut written = String::new();
    let mut copied = 0;
    // For each pipe that may take more arguments: its depth, and the `?` that wait for their `:`.
    let mut pipes: Vec<(i32, u32)> = Vec::new();
    for (at, byte, depth) in braces::code_bytes(code) {
        pipes.truncate(pipes.partition_point(|it| it.0 < depth + i32::from(byte != b',')));
        let pipe = pipes.last_mut().filter(|it| it.0 == depth);
        let is_beside =
            |marks: &[char]| code[..at].ends_with(marks) || code[at + 1..].starts_with(marks);
        match (byte, pipe) {
            (b'|', _) if !is_beside(&['|']) => {
                let after = code[at + 1..].trim_start();
                let (name, rest) = split_name(after);
                let line = out.lines.of(name);
                let of = Registered::Pipe(name);
                out.uses.extend([None, Some("transform")].map(|member| Use {
                    line,
                    name,
                    of,
                    member,
                }));
                let space = &code[at + 1..code.len() - after.len()];
                written.extend([&code[copied..at], "&&", space, UNKNOWN]);
                copied = code.len() - rest.len();
                pipes.push((depth, 0));
            }
            (b'?', Some((_, waiting))) if !is_beside(&['?', '.']) => *waiting += 1,
            (b':', Some((_, waiting @ 1..))) => *waiting -= 1,
            (b':', Some(_)) => {
                written.extend([&code[copied..at], "||"]);
                copied = at + 1;
            }
            (b'a'..=b'z', _) if at >= copied && is_reserved(code, at) => {
                written.extend([&code[copied..at], "this."]);
                copied = at;
            }
            _ => {}
        }
    }
    written.push_str(&code[copied..]);
    out.put(code, &written);
}

/// Whether a member's name starts at a position, and is a keyword of JavaScript's.
fn is_reserved(code: &str, at: usize) -> bool {
    !code[..at].ends_with(|before| is_name_letter(before) || before == '.') && {
        let (word, rest) = split_name(&code[at..]);
        RESERVED.contains(word) && !rest.starts_with(':')
    }
}
