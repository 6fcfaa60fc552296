//! Opens and describes the definitions of a file.

use almanac_format::graph::SymbolKind;

use super::Builder;
use crate::facts::{Name, Symbol, SymbolIndex};

impl Builder {
    /// Starts a definition, which owns all sites and definitions until it is closed. `prefix` names
    /// the type of a method that is written outside it.
    pub fn open(&mut self, kind: SymbolKind, name: &str, prefix: &str, line: u32) -> SymbolIndex {
        let symbol = self.new_symbol(self.current, kind, name, prefix, line);
        self.current = SymbolIndex(self.facts.symbols.len() as u32);
        self.facts.symbols.push(symbol);
        self.tags.push(Name::EMPTY);
        self.current
    }

    pub(super) fn new_symbol(
        &mut self,
        within: SymbolIndex,
        kind: SymbolKind,
        name: &str,
        prefix: &str,
        line: u32,
    ) -> Symbol {
        let parent = self.facts.symbols.get(within.index()).copied();
        let outer = parent
            .filter(|_| kind != SymbolKind::Section)
            .map_or("", |parent| self.text(parent.qualified));
        let qualified = if outer.is_empty() && prefix.is_empty() {
            self.name(name)
        } else {
            let parts: Vec<_> =
                [outer, prefix, name].into_iter().filter(|part| !part.is_empty()).collect();
            self.name(&parts.join("."))
        };
        Symbol {
            parent: within,
            kind,
            name: self.name(name),
            qualified,
            line,
            start_line: line,
            signature_end_line: line,
            end_line: line,
            signature: Name::EMPTY,
            doc: Name::EMPTY,
            decorators: Name::EMPTY,
            bases: Name::EMPTY,
            exported: false,
            test: parent.is_some_and(|parent| parent.test),
            dynamic: Name::EMPTY,
            complexity: 0,
            nesting: 0,
            parameters: 0,
            shape: 0,
        }
    }

    pub fn close(&mut self) {
        self.current = self.facts.symbols[self.current.index()].parent;
    }

    pub fn current(&self) -> SymbolIndex {
        self.current
    }

    pub fn symbol(&mut self, index: SymbolIndex) -> &mut Symbol {
        &mut self.facts.symbols[index.index()]
    }

    /// The open definition.
    pub fn enclosing(&mut self) -> &mut Symbol {
        self.symbol(self.current)
    }

    /// Sets the suffix that the open definition's id gets if it has a namesake.
    pub fn tag(&mut self, tag: &str) {
        self.tags[self.current.index()] = self.name(tag);
    }

    /// Says how the open definition is reached without a call. The first reason stays.
    pub fn reached_by(&mut self, reason: &str) {
        if self.enclosing().dynamic == Name::EMPTY {
            self.enclosing().dynamic = self.name(reason);
        }
    }

    /// Documents the open definition, unless `text` is empty.
    pub fn set_doc(&mut self, text: &str) {
        if !text.is_empty() {
            self.enclosing().doc = self.name(text);
        }
    }

    /// Sets the open definition's bases, as written.
    pub fn set_bases(&mut self, bases: &[&str]) {
        let lines: Vec<_> = bases
            .iter()
            .map(|base| base.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect();
        self.enclosing().bases = self.name(&lines.join("\n"));
    }
}
