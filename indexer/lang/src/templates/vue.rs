//! Vue's directives.

use super::markup::{Attribute, Token};
use super::translation::{Translation, UNKNOWN};
use super::{braces, is_name_letter, pascal_case};
use crate::word_set::WordSet;

/// The directives whose names mean nothing in the script.
static BUILT_IN: WordSet =
    WordSet::new("bind cloak else else-if html if memo model once pre show text");

pub(super) fn translate<'t>(out: &mut Translation<'t>, token: Token<'t>) {
    match token {
        Token::Code(code) => out.expression(code),
        Token::Close(name) => out.close(name),
        Token::Open(tag) => {
            if tag.name.contains('.') {
                out.element(tag.name, tag.name);
            } else if tag.name.contains(|letter: char| letter == '-' || letter.is_uppercase()) {
                out.element(tag.name, &pascal_case(tag.name));
            }
            // The other attributes see a loop's variables.
            tag.get("v-for").into_iter().for_each(|code| repeat(out, code));
            tag.attributes.iter().for_each(|it| attribute(out, it));
            out.open_tag(&tag);
        }
        _ => {}
    }
}

/// `color: v-bind(tint)`, or `v-bind('theme.tint')`.
pub(super) fn style(out: &mut Translation, sheet: &str) {
    for rest in sheet.split("v-bind(").skip(1).map(str::trim_start) {
        let code = match rest.chars().next() {
            Some(quote @ ('\'' | '"')) => rest[1..].split_once(quote),
            _ => rest.split_once(')'),
        };
        if let Some((code, _)) = code {
            out.expression(code);
        }
    }
}

/// `(item, index) in items`.
fn repeat(out: &mut Translation, code: &str) {
    let Some((names, source)) = braces::split(code, &[" in ", " of "]) else { return };
    let names = names.trim();
    let names = if names.starts_with('(') { braces::enclosed(names).0 } else { names };
    let mut names = braces::parts(names, ",");
    out.each(names.next().unwrap_or_default(), |out| _ = out.copy(source));
    names.for_each(|name| out.declare(name));
}

fn attribute(out: &mut Translation, &Attribute { name, value }: &Attribute) {
    let (directive, argument) = match name.split_at_checked(1) {
        Some((":" | ".", argument)) => ("bind", argument),
        Some(("@", argument)) => ("on", argument),
        Some(("#", argument)) => ("slot", argument),
        _ if name == "slot-scope" => ("slot", ""),
        _ if name == "ref" && value.chars().all(is_name_letter) => return out.expression(value),
        _ if let Some(rest) = name.strip_prefix("v-") => rest.split_once(':').unwrap_or((rest, "")),
        _ => return,
    };
    if argument.starts_with('[') && !argument.contains('`') {
        out.expression(braces::enclosed(argument).0);
    }
    match directive.split('.').next().unwrap_or_default() {
        "for" => {}
        "slot" => out.scope().declare(value),
        "on" if argument.is_empty() => out.expression(value),
        "on" => _ = out.add("{const $event=").add(UNKNOWN).add(";").copy(value).add("}"),
        "bind" if value.is_empty() => {
            let mut name = pascal_case(argument);
            name.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            out.put(argument, &name).add(";");
        }
        directive => {
            if !BUILT_IN.contains(directive) {
                out.put(name, &format!("v{};", pascal_case(directive)));
            }
            out.expression(value);
        }
    }
}
