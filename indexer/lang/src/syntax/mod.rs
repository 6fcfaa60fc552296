//! A syntax tree, copied out of tree-sitter into one flat array.
//!
//! Stepping through tree-sitter's own tree is slow, so it is done once. The copy ends at a fixed
//! depth, which lets everything after it recurse freely.

mod own;

use std::ops::Range;

use crate::bounds;
pub use own::Finished;

/// Deeper nodes are left out. Code that people write stays under 100, and lowering this many fits a
/// 2 MB stack.
pub const MAX_DEPTH: usize = 200;

/// What the grammars call the text of a string, without what it interpolates.
const STRING_TEXT: &[&str] = &[
    "string_content",
    "string_fragment",
    "string_literal_content",
    "multiline_string_fragment",
    "interpreted_string_literal",
    "raw_string_literal",
    "verbatim_string_literal",
    "heredoc_content",
    "nowdoc_string",
    "regex_pattern",
    "jsx_text",
    "line_str_text",
    "multi_line_str_text",
    "raw_string",
];

/// A grammar, with its names in tables.
pub struct Grammar {
    reader: Reader,
    kinds: Vec<Kind>,
    fields: Vec<String>,

    /// Rewrites, line for line, sound code that the grammar is known to reject.
    pub respell: fn(&str) -> Option<String>,
    /// Whether its trees hold on to tree-sitter's own, which a query needs.
    pub is_queried: bool,
}

enum Reader {
    TreeSitter(tree_sitter::Language),
    Own(fn(&str) -> Vec<Finished>),
}

struct Kind {
    name: String,
    class: Class,
    /// Whether it is a comment or the text of a string.
    is_aside: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Named,
    Comment,
    /// A keyword or an operator.
    Token,
    /// Not copied.
    Punctuation,
}

impl Kind {
    fn new(name: &str, is_named: bool) -> Self {
        let class = match name {
            "comment"
            | "line_comment"
            | "block_comment"
            | "multiline_comment"
            | "documentation_comment" => Class::Comment,
            _ if is_named => Class::Named,
            "(" | ")" | "{" | "}" | "[" | "]" | "," | "." | ";" | ":" | "\"" | "'" | "\n" => {
                Class::Punctuation
            }
            _ => Class::Token,
        };
        let is_aside =
            class == Class::Comment || class == Class::Named && STRING_TEXT.contains(&name);
        Self { name: name.to_owned(), class, is_aside }
    }
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        bounds::share_allocator();
        let language = language.into();
        let kind = |id| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            Kind::new(name, language.node_kind_is_named(id))
        };
        let mut kinds: Vec<_> = (0..language.node_kind_count() as u16).map(kind).collect();
        kinds.push(Kind { name: "ERROR".to_owned(), class: Class::Named, is_aside: false });
        kinds[0] = Kind { name: String::new(), class: Class::Token, is_aside: false };
        let field = |id| language.field_name_for_id(id).unwrap_or_default().to_owned();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        Self {
            reader: Reader::TreeSitter(language),
            kinds,
            fields,
            respell: |_| None,
            is_queried: false,
        }
    }

    /// `None` if the parser is our own.
    pub fn language(&self) -> Option<&tree_sitter::Language> {
        if let Reader::TreeSitter(language) = &self.reader { Some(language) } else { None }
    }

    /// Keeps some kinds of node, and all that is in them, out of its trees.
    pub fn leave_out(&mut self, is_unwanted: fn(&str) -> bool) {
        let kinds = self.kinds.iter_mut().filter(|kind| is_unwanted(&kind.name));
        kinds.for_each(|kind| kind.class = Class::Punctuation);
    }

    /// Makes children of keywords that stand for values.
    pub fn count_as_named(&mut self, keywords: &[&str]) {
        let kinds = self.kinds.iter_mut().filter(|kind| keywords.contains(&&*kind.name));
        kinds.for_each(|kind| kind.class = Class::Named);
    }

    /// `None` if the parse takes too much work. `first_line` is the number of the text's first
    /// line.
    pub fn parse<'s>(&'s self, text: &'s str, first_line: u32) -> Option<Tree<'s>> {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
        let mut tree = Tree {
            grammar: self,
            text,
            first_line,
            line_ends,
            origins: &[],
            nodes: vec![Stored { after: 1, ..Stored::default() }],
            has_errors: false,
            cut: false,
            parsed: None,
        };
        match &self.reader {
            Reader::Own(parse) => tree.arrange(&parse(text)),
            Reader::TreeSitter(language) => {
                let parsed = bounds::parse(language, text)?;
                tree.has_errors = parsed.root().has_error();
                tree.copy(parsed.root());
                tree.parsed = self.is_queried.then_some(parsed);
            }
        }
        Some(tree)
    }
}

#[derive(Clone, Copy, Default)]
struct Stored {
    kind: u16,
    field: u16,
    start: u32,
    end: u32,
    /// The index after its last descendant.
    after: u32,
    /// The index of the sibling before it, or 0.
    previous: u32,
}

pub struct Tree<'s> {
    grammar: &'s Grammar,
    text: &'s str,
    first_line: u32,
    line_ends: Vec<u32>,
    /// If the text was made from another: the line there of each of its lines.
    pub origins: &'s [u32],
    /// In source order, parents first. Entry 0 is the absent node.
    nodes: Vec<Stored>,
    pub has_errors: bool,
    cut: bool,
    parsed: Option<bounds::Parsed>,
}

impl Tree<'_> {
    fn copy(&mut self, root: tree_sitter::Node) {
        self.nodes.reserve(root.descendant_count() + 1);
        let error_kind = self.grammar.kinds.len() as u16 - 1;
        let mut cursor = root.walk();
        let mut open: Vec<u32> = Vec::new();
        let mut previous = 0;
        loop {
            let node = cursor.node();
            let kind = node.kind_id().min(error_kind);
            let class = self.grammar.kinds[usize::from(kind)].class;
            if class != Class::Punctuation {
                let index = self.nodes.len() as u32;
                let field =
                    if class == Class::Named { cursor.field_id().map_or(0, u16::from) } else { 0 };
                let start = node.start_byte() as u32;
                let end = node.end_byte() as u32;
                self.nodes.push(Stored { kind, field, start, end, after: index + 1, previous });
                previous = index;
                self.cut |= open.len() == MAX_DEPTH;
                if class == Class::Named && open.len() < MAX_DEPTH && cursor.goto_first_child() {
                    open.push(index);
                    previous = 0;
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                cursor.goto_parent();
                self.nodes[parent as usize].after = self.nodes.len() as u32;
                previous = parent;
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 1 }
    }

    /// Why what is read from this tree may be incomplete.
    pub fn problem(&self) -> Option<String> {
        if self.cut {
            return Some(format!("nested more than {MAX_DEPTH} levels deep"));
        }
        self.has_errors.then(|| match self.root().descendants().find(|node| node.is("ERROR")) {
            Some(error) => format!("syntax error at line {}", error.line()),
            None => "syntax error".to_owned(),
        })
    }

    /// A measure of how much could not be parsed.
    pub fn damage(&self) -> usize {
        let errors = self.root().descendants().chain([self.root()]).filter(|node| node.is("ERROR"));
        usize::from(self.has_errors) + errors.map(|error| error.bytes().len()).sum::<usize>()
    }

    fn line_at(&self, byte: u32) -> u32 {
        let line = self.line_ends.partition_point(|&end| end < byte);
        self.origins
            .get(line)
            .or(self.origins.last())
            .copied()
            .unwrap_or(self.first_line + line as u32)
    }
}

/// A node, or the absent node: that has no kind, text or children, so lowering needs no case for
/// broken code.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// The way to a query and back.
impl<'t> Node<'t> {
    /// The root of tree-sitter's own tree, if the grammar is queried.
    pub fn parsed(self) -> Option<tree_sitter::Node<'t>> {
        self.tree.parsed.as_ref().map(bounds::Parsed::root)
    }

    /// The absent node if `original` was left out of the copy.
    pub fn copy_of(self, original: tree_sitter::Node) -> Self {
        let start = original.start_byte() as u32;
        let end = original.end_byte() as u32;
        let nodes = &self.tree.nodes[1..];
        let first = nodes.partition_point(|node| node.start < start);
        let mut alike = nodes[first..].iter().take_while(|node| node.start == start);
        let found = alike.position(|node| (node.end, node.kind) == (end, original.kind_id()));
        found.map_or(self.absent(), |offset| self.at((1 + first + offset) as u32))
    }
}

impl<'t> Node<'t> {
    fn stored(self) -> &'t Stored {
        &self.tree.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }

    fn class(self) -> Class {
        self.tree.grammar.kinds[usize::from(self.stored().kind)].class
    }

    pub fn absent(self) -> Self {
        self.at(0)
    }

    pub fn exists(self) -> bool {
        self.index != 0
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn kind(self) -> &'t str {
        &self.tree.grammar.kinds[usize::from(self.stored().kind)].name
    }

    pub fn kind_id(self) -> u16 {
        self.stored().kind
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn is_comment(self) -> bool {
        self.class() == Class::Comment
    }

    pub fn is_aside(self) -> bool {
        self.tree.grammar.kinds[usize::from(self.stored().kind)].is_aside
    }

    pub fn is_named(self) -> bool {
        self.class() == Class::Named
    }

    /// The field of its parent that it fills.
    pub fn role(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.stored().field)]
    }

    pub fn bytes(self) -> Range<usize> {
        self.stored().start as usize..self.stored().end as usize
    }

    /// Whether the tree that it is in has any.
    pub fn has_errors(self) -> bool {
        self.tree.has_errors
    }

    /// The whole text that was parsed.
    pub fn source(self) -> &'t str {
        self.tree.text
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.bytes()).unwrap_or_default()
    }

    pub fn line(self) -> u32 {
        self.tree.line_at(self.stored().start)
    }

    pub fn end_line(self) -> u32 {
        self.line_at((self.bytes().start + self.text().trim_end().len()).saturating_sub(1))
            .max(self.line())
    }

    pub fn line_at(self, byte: usize) -> u32 {
        self.tree.line_at(byte as u32)
    }

    /// Children of all kinds: comments, keywords and operators too.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let after = self.stored().after;
        let within = move |index| (index < after).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.stored().after))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.parts().filter(|child| child.is_named())
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.parts().filter(move |child| child.role() == role)
    }

    pub fn field(self, role: &'static str) -> Self {
        self.fields(role).next().unwrap_or(self.absent())
    }

    pub fn nth(self, position: usize) -> Self {
        self.children().nth(position).unwrap_or(self.absent())
    }

    pub fn first(self) -> Self {
        self.nth(0)
    }

    pub fn last(self) -> Self {
        self.children().last().unwrap_or(self.absent())
    }

    /// The first child of a kind, which may be a keyword or an operator.
    pub fn child(self, kind: &str) -> Self {
        self.parts().find(|child| child.is(kind)).unwrap_or(self.absent())
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).exists()
    }

    /// The siblings before it, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| Some(node.at(node.stored().previous)))
            .skip(1)
            .take_while(|node| node.exists())
    }

    /// Everything below it, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.stored().after).map(move |index| self.at(index))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.index..self.stored().after).contains(&other.index)
    }
}
