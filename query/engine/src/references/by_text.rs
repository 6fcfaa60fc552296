//! Judges an occurrence of a name for which the graph has no edge, by where it stands.

use almanac_format::graph::{Aside, FileId, Graph, Language, Level, Role, SymbolId};
use almanac_format::terms::is_identifier_char;

use super::by_edge::is_member;
use super::{Certainty, Kind, Reference};
use crate::grep::{Match, Matches};
use crate::walk::family_of;

const TEMPLATE_ENDINGS: &[&str] = &[
    ".html",
    ".htm",
    ".jinja",
    ".jinja2",
    ".j2",
    ".tmpl",
    ".tpl",
    ".gohtml",
    ".hbs",
    ".ejs",
    ".erb",
    ".njk",
    ".twig",
    ".liquid",
    ".mustache",
    ".pug",
    ".jsp",
    ".cshtml",
    ".razor",
];

pub(super) struct Judge<'a> {
    graph: &'a Graph<'a>,
    /// The languages that can name the symbols; none if nothing defines the name.
    families: Vec<Language>,
    has_members: bool,
    has_references: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, symbols: &[SymbolId], has_references: bool) -> Self {
        let mut families: Vec<_> = symbols.iter().map(|&symbol| family_of(graph, symbol)).collect();
        families.dedup();
        let has_members = symbols.iter().any(|&symbol| is_member(graph, symbol));
        Self { graph, families, has_members, has_references }
    }

    /// `known` is what the graph says, sorted.
    pub(super) fn lines(&self, matches: &Matches, known: &[Reference]) -> Vec<Reference> {
        let file = matches.file;
        let language = self.graph.files.language.get(file);
        let asides: Vec<_> = self.graph.asides(file).collect();
        let is_known =
            |line| known.binary_search_by_key(&(file, line), |it| (it.file, it.line)).is_ok();
        let judge = |&Match { line, at }: &Match| {
            let (certainty, kind) = match aside_at(&asides, at) {
                _ if !language.has_definitions() => (Certainty::Mention, self.kind_of_text(file)),
                Some(aside) if aside.is_comment => (Certainty::Mention, Kind::Comment),
                Some(_) => (Certainty::Mention, Kind::String),
                None if is_known(line) => return None,
                None => (self.of_code(file, &matches.text, at), Kind::Code),
            };
            Some(Reference { file, line, certainty, kind })
        };
        matches.places.iter().filter_map(judge).collect()
    }

    /// Where every use has an edge, a name without one is a local, a key or a label. After a dot, or
    /// as `name=`, it is a member of something that is taken to be a library's, which only a
    /// compiler would prove.
    fn of_code(&self, file: FileId, text: &str, at: usize) -> Certainty {
        let language = self.graph.files.language.get(file);
        let is_understood = self.has_references
            && language.level() == Level::Full
            && self.graph.files.problem.get(file).is_empty();
        // The dots in the name of a package lead to no member.
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let is_checked = matches!(language, Language::Go | Language::Rust)
            || language.family() == Language::Java
                && (line.starts_with("import ") || line.starts_with("package "));
        let after = text[at..].trim_start_matches(is_identifier_char);
        let is_keyword = after.strip_prefix('=').is_some_and(|it| !it.starts_with(['=', '>']));
        let may_be_member = self.has_members
            && !is_checked
            && (text[..at].ends_with('.') || text[..at].ends_with("->") || is_keyword);
        match self.families.contains(&language.family()) {
            _ if self.families.is_empty() => Certainty::Possible,
            true if !is_understood || may_be_member => Certainty::Possible,
            false if !is_understood => Certainty::Mention,
            _ => Certainty::Other,
        }
    }

    fn kind_of_text(&self, file: FileId) -> Kind {
        let row = self.graph.files.row(file);
        match row.role {
            _ if row.language.is_prose() => Kind::Doc,
            _ if TEMPLATE_ENDINGS.iter().any(|ending| row.path.ends_with(ending)) => Kind::Template,
            Role::Doc => Kind::Doc,
            Role::Config => Kind::Config,
            _ => Kind::Text,
        }
    }
}

fn aside_at(asides: &[Aside], at: usize) -> Option<&Aside> {
    let next = asides.partition_point(|aside| aside.bytes.end <= at);
    asides.get(next).filter(|aside| aside.bytes.contains(&at))
}
