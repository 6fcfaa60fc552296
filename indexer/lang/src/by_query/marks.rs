//! Runs a language's query, and files what it captures under the nodes of the syntax tree.

use almanac_format::graph::SymbolKind;
use rustc_hash::FxHashMap;
use tree_sitter::{Query, QueryCursor, QueryCursorOptions, StreamingIterator};

use crate::bounds::Allowance;
use crate::syntax::{self, Node};

/// Sound code keeps a few matches open for each level of nesting. With many more, each step
/// compares them all.
const MAX_OPEN_MATCHES: u32 = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Definition(SymbolKind),
    /// Adds members to a type that is defined elsewhere.
    Extension,
    Call,
    /// A call that makes an instance of the type which it names.
    New,
    /// A lone name, which is a call unless it is a local variable.
    Bare,
    /// A word that names a method of the type around it, as a callback's symbol does.
    Own,
    /// A word that names a method of any type.
    Any,
    Reference,
    Local,
    Base,
}

#[derive(Clone, Copy)]
pub struct Mark<'t> {
    pub meaning: Meaning,
    /// The name, or a path that ends in it.
    pub name: Node<'t>,
    pattern: usize,
}

#[derive(Default)]
pub struct Marks<'t> {
    by_node: FxHashMap<Node<'t>, Vec<Mark<'t>>>,
    /// Whether the query was stopped at its limit.
    pub is_cut: bool,
}

impl<'t> Marks<'t> {
    pub fn find(query: &Query, root: Node<'t>) -> Self {
        let Some(parsed) = root.parsed() else { return Self::default() };
        let labels = query.capture_names();
        let mut cursor = QueryCursor::new();
        cursor.set_match_limit(MAX_OPEN_MATCHES);
        cursor.set_max_start_depth(Some(syntax::MAX_DEPTH as u32));
        let mut allowance = Allowance::of(root.source());
        let mut count = |_: &_| allowance.spend();
        let options = QueryCursorOptions::new().progress_callback(&mut count);
        let mut matches =
            cursor.matches_with_options(query, parsed, root.source().as_bytes(), options);
        let mut marks = Self::default();
        while let Some(found) = matches.next() {
            let captures = found
                .captures()
                .iter()
                .map(|it| (labels[it.index as usize], root.copy_of(it.node)));
            let name = captures.clone().find(|&(label, _)| label == "name").map(|(_, name)| name);
            for (meaning, node) in
                captures.filter_map(|(label, node)| Some((Meaning::of(label)?, node)))
            {
                marks.add(
                    node,
                    Mark { meaning, name: name.unwrap_or(node), pattern: found.pattern_index },
                );
            }
        }
        drop(matches);
        marks.is_cut = allowance.is_spent() || cursor.did_exceed_match_limit();
        marks
    }

    pub fn of(&self, node: Node<'t>) -> &[Mark<'t>] {
        self.by_node.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Of the patterns that mark one node under one name, the first in the query counts.
    fn add(&mut self, node: Node<'t>, mark: Mark<'t>) {
        /// Matches arrive nearly in source order, so a rival is among the last, even of a thousand
        /// declarators.
        const RIVALS: usize = 8;
        if !node.exists() || !mark.name.exists() {
            return;
        }
        let marks = self.by_node.entry(node).or_default();
        match marks.iter_mut().rev().take(RIVALS).find(|old| old.name == mark.name) {
            Some(old) if old.pattern > mark.pattern => *old = mark,
            Some(_) => {}
            None => marks.push(mark),
        }
    }
}

impl Meaning {
    fn of(label: &str) -> Option<Self> {
        match label.split_once('.').unwrap_or((label, "")) {
            ("definition", kind) => SymbolKind::from_name(kind).map(Self::Definition),
            ("call", "") => Some(Self::Call),
            ("call", "new") => Some(Self::New),
            ("call", "bare") => Some(Self::Bare),
            ("call", "own") => Some(Self::Own),
            ("call", "any") => Some(Self::Any),
            ("reference", _) => Some(Self::Reference),
            ("extension", _) => Some(Self::Extension),
            ("local", _) => Some(Self::Local),
            ("base", _) => Some(Self::Base),
            _ => None,
        }
    }
}
