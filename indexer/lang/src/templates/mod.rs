//! Code inside markup.
//!
//! What Vue, Svelte, Astro and Angular hold is translated to TypeScript, with each line's origin,
//! and lowered like any other. Django's, Jinja's and Go's templates are lowered from their words.
//! A template and the code that it uses meet through registered names, spelt by [`Registered`].

pub(crate) mod angular;
mod braces;
pub(crate) mod component;
mod go;
mod jinja;
pub(crate) mod lines;
mod markup;
mod svelte;
pub(crate) mod translation;
mod vue;

use std::fmt;
use std::sync::LazyLock;

use almanac_format::graph::Language;
use almanac_format::paths::extension;
use almanac_resolve::facts::{Builder, DeclId, ExprId, Key};
use regex::Regex;

static GO_ACTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"\{\{-?\s*((\w+ )?\.[A-Z]|(define|template|block) "|(range|if|with) [.$]|end\s*-?\}\})"#,
    )
    .expect("the pattern is valid")
});

/// What code offers to templates, and the other way round.
#[derive(Clone, Copy)]
pub(crate) enum Registered<'k> {
    /// The instance of the component whose template is at this path.
    Owner(&'k str),
    Element(&'k str),
    Attribute(&'k str),
    Pipe(&'k str),
    /// A template, by the name that loaders know it by.
    Template(&'k str),
    /// A template's name, and one that it is rendered with.
    Variable(&'k str, &'k str),
    /// A filter, a tag or a global.
    Extension(&'k str),
    /// A module of Django's tags.
    Library(&'k str),
    View(&'k str),
    GoFunction(&'k str),
}

impl fmt::Display for Registered<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Owner(path) => write!(out, "owner {path}"),
            Self::Element(name) => write!(out, "element {name}"),
            Self::Attribute(name) => write!(out, "attribute {name}"),
            Self::Pipe(name) => write!(out, "pipe {name}"),
            Self::Template(name) => write!(out, "template {name}"),
            Self::Variable(template, name) => write!(out, "variable {template} {name}"),
            Self::Extension(name) => write!(out, "extension {name}"),
            Self::Library(name) => write!(out, "library {name}"),
            Self::View(name) => write!(out, "view {}", name.replace('.', ":")),
            Self::GoFunction(name) => write!(out, "go {name}"),
        }
    }
}

impl Registered<'_> {
    pub(crate) fn offer(self, out: &mut Builder, value: ExprId) {
        out.register(&self.to_string(), value);
    }

    /// What the repository does not register is taken for a library's.
    pub(crate) fn find(self, out: &mut Builder) -> ExprId {
        out.registered(&self.to_string(), ExprId::PRIMITIVE)
    }
}

/// Reads a file of text if it is a template. Angular's hold TypeScript, which `lower_angular` reads.
pub(crate) fn extract(
    out: &mut Builder,
    path: &str,
    text: &str,
    lower_angular: fn(&mut Builder, &str, &str),
) {
    let extension = extension(path);
    let is_page = matches!(&*extension, "html" | "htm");
    let below_templates = format!("/{path}").rsplit_once("/templates/").map(|it| it.1.to_owned());
    let language = match &*extension {
        "gohtml" | "gotmpl" => Language::Go,
        "j2" | "jinja" | "jinja2" | "djhtml" => Language::Python,
        "html" | "htm" | "tmpl" if GO_ACTION.is_match(text) => Language::Go,
        _ if path.ends_with(".component.html") => Language::TypeScript,
        "html" | "htm" | "txt" | "xml" | "svg" | "tmpl" if below_templates.is_some() => {
            Language::Python
        }
        _ if is_page && text.contains("{%") => Language::Python,
        _ if is_page && angular::may_be_template(text) => Language::TypeScript,
        _ => return,
    };
    out.setting(Key::Embeds, language.name(), "");
    match language {
        Language::Go => go::lower(out, text),
        Language::Python => {
            let name = below_templates.as_deref().unwrap_or(almanac_format::paths::file_name(path));
            let itself = out.refer_to(DeclId::ROOT);
            Registered::Template(name).offer(out, itself);
            jinja::lower(out, name, text);
        }
        _ => lower_angular(out, path, text),
    }
}

/// `UserCard` for `user-card`.
pub(crate) fn pascal_case(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let letters = words.flat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    letters.collect()
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

/// The name that a text starts with, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_name_letter(letter)).unwrap_or(text.len()))
}
