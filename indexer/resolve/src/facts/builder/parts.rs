//! Fields, enum members and the other symbols that are no definitions.

use almanac_format::graph::SymbolKind;

use super::Builder;
use crate::facts::{Decl, DeclId, Flags, PartIndex, Symbol};

impl Builder {
    /// Makes a declaration a part of its owner, or else of the open definition. `prefix` names what
    /// lies between the two and is no symbol.
    pub fn part(
        &mut self,
        decl: DeclId,
        kind: SymbolKind,
        name: &str,
        prefix: &str,
        line: u32,
    ) -> &mut Symbol {
        let owner = self.facts.decl(decl).owner.and_then(|owner| self.facts.decl(owner).symbol);
        let part = self.new_symbol(owner.unwrap_or(self.current), kind, name, prefix, line);
        self.decl(decl).part = Some(PartIndex(self.facts.parts.len() as u32));
        self.facts.parts.push_mut(part)
    }

    /// Gives all declarations of one member the same part, and puts the parts in order.
    pub(super) fn merge_parts(&mut self) {
        let facts = &mut self.facts;
        let place = |decls: &[Decl], id: DeclId| (decls[id.index()].owner, decls[id.index()].name);
        let mut changes = Vec::new();
        let decls = &facts.decls;
        for namesakes in facts.members.chunk_by(|&a, &b| place(decls, a) == place(decls, b)) {
            let all = || namesakes.iter().map(|id| &decls[id.index()]);
            let declared =
                all().filter(|decl| !decl.flags.has(Flags::ASSIGNED)).find_map(|decl| decl.part);
            // An assignment to a property or a method makes no field.
            let is_defined = all().any(|decl| decl.symbol.is_some());
            let kept =
                declared.or_else(|| all().find_map(|decl| decl.part).filter(|_| !is_defined));
            let with_part = namesakes.iter().filter(|id| decls[id.index()].part.is_some());
            changes.extend(with_part.map(|&id| (id, kept)));
        }
        changes.into_iter().for_each(|(id, part)| facts.decls[id.index()].part = part);

        let mut order: Vec<_> = facts.decls.iter().filter_map(|decl| decl.part).collect();
        order.sort_by_key(|&part| {
            (facts.parts[part.index()].parent, facts.parts[part.index()].line, part)
        });
        order.dedup();
        let mut moved = vec![None; facts.parts.len()];
        for (position, part) in (0..).zip(&order) {
            moved[part.index()] = Some(PartIndex(position));
        }
        facts.parts = order.iter().map(|part| facts.parts[part.index()]).collect();
        for decl in &mut facts.decls {
            decl.part = decl.part.and_then(|part| moved[part.index()]);
        }
    }
}
