//! Takes a `.vue`, `.svelte` or `.astro` file apart.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use almanac_format::graph::Language;
use almanac_format::paths::{extension, file_name, folder_of};
use regex::Regex;

use super::markup::{Markup, Syntax, Tag, Token};
use super::translation::Translation;
use super::{pascal_case, svelte, vue};

static TYPED_SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"<script\b[^\n]*?\blang=["']?(ts|typescript)|(?m)^\s+lang=["']ts"#)
        .expect("the pattern is valid")
});

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Vue,
    Svelte,
    Astro,
}

impl Kind {
    pub(crate) fn of(path: &str) -> Option<Self> {
        match &*extension(path) {
            "vue" => Some(Self::Vue),
            "svelte" => Some(Self::Svelte),
            "astro" => Some(Self::Astro),
            _ => None,
        }
    }

    /// That of a file's scripts.
    pub(crate) fn language(self, text: &str) -> Language {
        let is_typed = self == Self::Astro || TYPED_SCRIPT.is_match(text);
        if is_typed { Language::TypeScript } else { Language::JavaScript }
    }
}

pub(crate) struct Component<'t> {
    pub kind: Kind,
    pub name: String,
    /// The file, with all but its scripts blanked.
    pub script: String,
    /// The line on which the first script starts.
    pub script_line: u32,
    pub has_jsx: bool,
    /// Whether the template sees the script's names, and not those of an object that it exports.
    pub shares_scope: bool,
    pub template: Translation<'t>,
    pub markup: Option<RangeInclusive<u32>>,
    pub styles: Vec<RangeInclusive<u32>>,
    pub problem: Option<&'static str>,
    scripts: Vec<Range<usize>>,
}

impl<'t> Component<'t> {
    pub(crate) fn read(path: &str, text: &'t str) -> Option<Self> {
        let kind = Kind::of(path)?;
        let mut component = Self {
            kind,
            name: name_of(path),
            script: String::new(),
            script_line: 1,
            has_jsx: false,
            shares_scope: kind != Kind::Vue,
            template: Translation::new(text, 1),
            markup: None,
            styles: Vec::new(),
            problem: None,
            scripts: Vec::new(),
        };
        let fenced = text.trim_start().strip_prefix("---").and_then(|it| it.split_once("\n---"));
        match fenced.filter(|_| kind == Kind::Astro) {
            Some((script, rest)) => {
                component.add_script(script);
                component.read_markup(rest);
            }
            None => component.read_markup(text),
        }
        let first = component.scripts.first().map_or(0, |script| script.start);
        component.script_line = component.template.lines.at(first);
        component.script = blanked(text, &component.scripts);
        Some(Self { template: component.template.finish(), ..component })
    }

    fn read_markup(&mut self, text: &'t str) {
        let is_vue = self.kind == Kind::Vue;
        let mut markup = Markup::new(text, if is_vue { Syntax::Vue } else { Syntax::Braces });
        // In Vue, only what is in the outermost `template` is markup.
        let mut depth = usize::from(!is_vue);
        while let Some(token) = markup.next() {
            let lines = &self.template.lines;
            let lines = lines.of(markup.start)..=lines.of(markup.rest);
            let was_outside = depth == 0;
            match &token {
                Token::Open(tag) if matches!(tag.name, "script" | "style") => {
                    self.add_block(tag, lines);
                    continue;
                }
                Token::Open(tag) if tag.name == "template" && is_vue => {
                    if was_outside && tag.get("lang").is_some_and(|lang| lang != "html") {
                        self.problem = Some("its template is not in HTML, and is not read");
                    }
                    self.template.source_of(tag);
                    depth += usize::from(!tag.is_whole);
                }
                Token::Close("template") if is_vue => depth = depth.saturating_sub(1),
                _ if was_outside => continue,
                _ => {}
            }
            let first = self.markup.as_ref().map_or(lines.start(), RangeInclusive::start);
            self.markup = Some(*first..=*lines.end());
            match self.kind {
                Kind::Vue => vue::translate(&mut self.template, token),
                kind => svelte::translate(&mut self.template, token, kind),
            }
        }
    }

    fn add_block(&mut self, tag: &Tag<'t>, lines: RangeInclusive<u32>) {
        if tag.get("src").is_some_and(|path| path.starts_with('.') || self.kind == Kind::Vue) {
            self.template.source_of(tag);
        }
        if tag.name == "style" {
            self.styles.push(lines);
            if self.kind == Kind::Vue {
                vue::style(&mut self.template, tag.content);
            }
        } else if tag.get("type").is_none_or(|it| it == "module" || it.ends_with("script")) {
            self.shares_scope |= tag.get("setup").is_some();
            self.has_jsx |= tag.get("lang") == Some("tsx");
            self.add_script(tag.content);
        }
    }

    fn add_script(&mut self, script: &str) {
        let start = self.template.lines.offset(script);
        self.scripts.extend((!script.is_empty()).then_some(start..start + script.len()));
    }
}

/// A file with a name that every folder has is called after its folder too.
fn name_of(path: &str) -> String {
    let stem = file_name(path).split('.').next().unwrap_or_default();
    let folder = if stem == "index" { file_name(folder_of(path)) } else { "" };
    let mut names = [folder, stem, "Component"].into_iter().map(pascal_case);
    names.find(|name| name.starts_with(char::is_alphabetic)).unwrap_or_default()
}

/// Every byte stays in its place, so lines and comments are found as in any script.
fn blanked(text: &str, kept: &[Range<usize>]) -> String {
    let mut code = String::with_capacity(text.len());
    for range in kept {
        let gap = text.as_bytes()[code.len()..range.start].iter().enumerate();
        let is_after_script = !code.is_empty();
        code.extend(gap.map(|(position, &byte)| match byte {
            b'\n' => '\n',
            _ if position == 0 && is_after_script => ';',
            _ => ' ',
        }));
        code.push_str(&text[range.clone()]);
    }
    code
}
