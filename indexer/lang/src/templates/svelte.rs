//! Svelte's blocks and directives, and Astro's markup, which has only expressions.

use super::component::Kind;
use super::markup::{Attribute, Token};
use super::translation::Translation;
use super::{braces, is_name_letter, split_name};

/// The name under which a block stands among the open elements.
const BLOCK: &str = "#";

pub(super) fn translate<'t>(out: &mut Translation<'t>, token: Token<'t>, kind: Kind) {
    match token {
        Token::Code(code) if kind == Kind::Svelte => block(out, code.trim()),
        Token::Code(code) => out.expression(code),
        Token::Close(name) => out.close(name),
        Token::Open(tag) => {
            if tag.name.starts_with(char::is_uppercase) || tag.name.contains('.') {
                out.element(tag.name, tag.name);
            }
            tag.attributes.iter().for_each(|it| attribute(out, it, kind));
            out.open_tag(&tag);
        }
        _ => {}
    }
}

fn attribute(out: &mut Translation, &Attribute { name, mut value }: &Attribute, kind: Kind) {
    if kind == Kind::Astro && !value.starts_with('{') {
        return;
    }
    let (directive, argument) = name.split_once(':').unwrap_or_default();
    let argument = argument.split('|').next().unwrap_or_default();
    let is_name = argument.chars().all(|letter| is_name_letter(letter) || letter == '.');
    match directive {
        "let" if value.starts_with('{') => return out.scope().declare(braces::enclosed(value).0),
        "let" => return out.scope().declare(argument),
        "use" | "transition" | "in" | "out" | "animate" if is_name && kind == Kind::Svelte => {
            out.copy(argument).add("();");
        }
        "bind" | "class" | "style" if is_name && value.is_empty() => out.expression(argument),
        _ => {}
    }
    while let Some(start) = value.find('{') {
        let (code, rest) = braces::enclosed(&value[start..]);
        out.expression(code.strip_prefix("@attach").unwrap_or(code));
        value = rest;
    }
}

fn block(out: &mut Translation, code: &str) {
    let (mark, after) = match code.split_at_checked(1) {
        Some((mark @ ("#" | ":" | "@" | "/"), after)) if after.starts_with(char::is_alphabetic) => {
            (mark, after)
        }
        _ => return out.expression(code),
    };
    let (word, rest) = split_name(after);
    let rest = rest.trim_start();
    match (mark, word) {
        ("/", _) => return out.close(BLOCK),
        ("#", "each") => repeat(out, rest),
        ("#", "await") => {
            let (promise, name) = braces::split(rest, &[" then", " catch"]).unwrap_or((rest, ""));
            out.expression(promise);
            out.scope().declare(name);
        }
        ("#", "snippet") => {
            let parameters = rest.find('(').map_or("", |at| braces::enclosed(&rest[at..]).0);
            out.add(";(").copy(parameters).add(")=>").scope();
        }
        (":", "then" | "catch") => out.declare(rest),
        (":", "else") => out.expression(rest.strip_prefix("if").unwrap_or(rest)),
        ("@", "const") => _ = out.add("const ").copy(rest).add(";"),
        _ => out.expression(rest),
    }
    if mark == "#" {
        out.open(BLOCK);
    }
}

/// `items as item, index (key)`.
fn repeat(out: &mut Translation, code: &str) {
    let mut source = code;
    let mut names = "";
    // The last `as` counts, since TypeScript has its own.
    let mut rest = code;
    while let Some((_, after)) = braces::split(rest, &[" as "]) {
        source = &code[..code.len() - after.len() - " as ".len()];
        names = after;
        rest = after;
    }
    if names.is_empty() {
        return out.expression(code);
    }
    let (names, key) = braces::split(names, &["("]).unwrap_or((names, ""));
    let mut names = braces::parts(names, ",");
    out.each(names.next().unwrap_or_default(), |out| _ = out.copy(source));
    names.for_each(|name| out.declare(name));
    out.expression(key.strip_suffix(')').unwrap_or(key));
}
