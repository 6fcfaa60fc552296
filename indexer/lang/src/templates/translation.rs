//! A template's code as TypeScript, in which each line knows where it came from.

use super::lines::Lines;
use super::markup::Tag;
use super::{Registered, is_name_letter};

/// An expression of which nothing is known.
pub(super) const UNKNOWN: &str = "(0,0)";
/// A closing tag ends no more elements than this, so that stray ones cost little.
const MAX_UNCLOSED: usize = 32;

pub(crate) struct Translation<'t> {
    pub code: String,
    /// For each line of the code, that of the template.
    pub origins: Vec<u32>,
    /// Names that the whole template sees.
    pub locals: Vec<&'t str>,
    pub uses: Vec<Use<'t>>,
    /// Scripts and styles that it loads, with their lines.
    pub imports: Vec<(u32, &'t str)>,
    pub(super) lines: Lines<'t>,
    /// The open elements, each with the number of scopes that end with it.
    open: Vec<(&'t str, usize)>,
    /// The scopes that belong to the next element.
    scopes: usize,
}

/// A use of something registered, or of a member of its instances.
pub(crate) struct Use<'t> {
    pub line: u32,
    pub name: &'t str,
    pub of: Registered<'t>,
    pub member: Option<&'t str>,
}

impl<'t> Translation<'t> {
    pub(super) fn new(text: &'t str, first_line: u32) -> Self {
        let (code, locals, uses, imports, open) = Default::default();
        let lines = Lines::new(text, first_line);
        Self { code, origins: vec![first_line], locals, uses, imports, lines, open, scopes: 0 }
    }

    /// Adds code that the template does not have.
    pub(super) fn add(&mut self, code: &str) -> &mut Self {
        self.code.push_str(code);
        self
    }

    /// Adds code, on a new line, that stands for a piece of the template and has as many lines.
    pub(super) fn put(&mut self, piece: &str, code: &str) -> &mut Self {
        let line = self.lines.of(piece);
        self.origins.extend((line..).take(1 + code.matches('\n').count()));
        self.add("\n").add(code)
    }

    pub(super) fn copy(&mut self, piece: &str) -> &mut Self {
        // A comment at its end would swallow what follows.
        self.put(piece, piece).put(&piece[piece.len()..], "")
    }

    pub(super) fn expression(&mut self, piece: &str) {
        let is_comment = piece.trim().starts_with("/*") && piece.trim().ends_with("*/");
        if !piece.trim().is_empty() && !is_comment {
            self.add("[").copy(piece).add("];");
        }
    }

    /// The use of a component.
    pub(super) fn element(&mut self, piece: &str, name: &str) {
        if name.starts_with(char::is_alphabetic)
            && name.chars().all(|it| is_name_letter(it) || it == '.')
        {
            self.add("[").put(piece, &format!("<{name}/>];"));
        }
    }

    /// Opens a scope that ends with the next element.
    pub(super) fn scope(&mut self) -> &mut Self {
        self.scopes += 1;
        self.add("{")
    }

    /// Declares names whose values are not known.
    pub(super) fn declare(&mut self, pattern: &str) {
        if !pattern.trim().is_empty() {
            self.add("const ").copy(pattern).add("=").add(UNKNOWN).add(";");
        }
    }

    /// Opens a scope in which a pattern is an item of what `source` writes.
    pub(super) fn each(&mut self, pattern: &str, source: impl FnOnce(&mut Self)) {
        self.add("for(const ").copy(pattern).add(" of (");
        source(self);
        self.add("))").scope();
    }

    pub(super) fn open(&mut self, name: &'t str) {
        self.open.push((name, std::mem::take(&mut self.scopes)));
    }

    pub(super) fn open_tag(&mut self, tag: &Tag<'t>) {
        self.open(tag.name);
        if tag.is_whole {
            self.close(tag.name);
        }
    }

    pub(super) fn close(&mut self, name: &str) {
        let mut latest = self.open.iter().rev().take(MAX_UNCLOSED);
        if let Some(depth) = latest.position(|&(open, _)| open == name) {
            self.close_from(self.open.len() - depth - 1);
        }
    }

    pub(super) fn finish(mut self) -> Self {
        self.open("");
        self.close_from(0);
        self
    }

    fn close_from(&mut self, position: usize) {
        let scopes = self.open.drain(position..).map(|(_, scopes)| scopes).sum();
        self.add(&"};".repeat(scopes));
    }

    /// Notes the file that a tag loads, if it is the repository's.
    pub(super) fn source_of(&mut self, tag: &Tag<'t>) {
        let is_own = |path: &&str| !path.contains([':', '{']) && !path.starts_with("//");
        let path = tag.get("src").filter(is_own);
        self.imports.extend(path.map(|path| (self.lines.of(path), path)));
    }
}
