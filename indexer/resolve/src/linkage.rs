//! Leads edges on from declarations to definitions, in a language that writes the two apart.

use almanac_format::graph::reason::ON_SUPER;
use almanac_format::graph::{Confidence, EdgeKind, SymbolId, SymbolKind, Usage};
use rustc_hash::FxHashMap;

use super::DeclRef;
use super::edges::{Edge, FileResolver, Label};
use super::linker::Linker;
use super::project::ExprRef;
use super::value::Space;
use crate::facts::{DeclId, DeclKind, Expr, Flags, Site, SymbolIndex};

const IN_OTHER_BUILDS: &str = "for another system, program or option";

impl FileResolver<'_> {
    /// Runs after all else that makes edges.
    pub(super) fn link(&mut self) {
        let Some(linker) = self.evaluator.family.modules.linker() else { return };
        let project = self.evaluator.project;
        let sites = project.facts(self.file).sites.iter();
        for site in sites.filter(|site| site.kind == EdgeKind::Call) {
            self.evaluator.refuel();
            self.paste(linker, site);
            self.alias_behind(site);
        }
        let mut known = FxHashMap::default();
        let mut edges = std::mem::take(&mut self.out.edges);
        edges.append(&mut self.out.strays);
        for edge in edges {
            match edge.to {
                Some(to) if edge.kind == EdgeKind::Override => {
                    self.link_override(linker, &edge, to)
                }
                Some(to) if edge.reason != ON_SUPER && self.is_pure(linker, to) => {
                    self.out.edges.push(edge);
                }
                Some(to) if edge.kind != EdgeKind::Import && !project.is_part(to) => {
                    let (meant, special) = known.entry(to).or_insert_with(|| {
                        (self.meant(linker, to), self.specialisations(linker, to))
                    });
                    let is_own = || {
                        project.file_of(to) == self.file
                            && project.symbol(to).parent == project.symbol(edge.from).parent
                    };
                    if special.len() > 1 && !is_own() {
                        let reason = "one of several specialisations";
                        self.link_use(
                            Edge { confidence: Confidence::Possible, reason, ..edge },
                            special,
                        );
                    } else {
                        self.link_use(edge, meant);
                    }
                }
                _ => self.out.edges.push(edge),
            }
        }
        for (decl, declared) in (0..).map(DeclId).zip(&project.facts(self.file).decls) {
            if decl != DeclId::ROOT && !declared.flags.has(Flags::ANNOUNCES) {
                self.join(linker, DeclRef { file: self.file, decl });
            }
        }
    }

    fn declaration_of(&self, linker: &dyn Linker, symbol: SymbolId) -> Option<DeclRef> {
        let project = self.evaluator.project;
        let file = Some(project.file_of(symbol)).filter(|_| !project.is_part(symbol))?;
        linker.declaration_of(
            file,
            SymbolIndex(symbol.0 - project.symbol_id(file, SymbolIndex::FILE).0),
        )
    }

    fn is_pure(&self, linker: &dyn Linker, symbol: SymbolId) -> bool {
        let project = self.evaluator.project;
        self.declaration_of(linker, symbol)
            .is_some_and(|it| project.decl(it).flags.has(Flags::PURE))
    }

    fn meant(&self, linker: &dyn Linker, symbol: SymbolId) -> Vec<(SymbolId, Confidence)> {
        let project = self.evaluator.project;
        let Some(named) = self.declaration_of(linker, symbol) else {
            return vec![(symbol, Confidence::Resolved)];
        };
        let meant = linker.meant(self.file, named).into_iter();
        meant
            .filter_map(|(decl, confidence)| Some((project.symbol_of(decl)?, confidence)))
            .collect()
    }

    fn specialisations(
        &self,
        linker: &dyn Linker,
        symbol: SymbolId,
    ) -> Vec<(SymbolId, Confidence)> {
        let all = self
            .declaration_of(linker, symbol)
            .into_iter()
            .flat_map(|it| linker.specialisations(it));
        all.filter_map(|it| Some((self.evaluator.project.symbol_of(it)?, Confidence::Resolved)))
            .collect()
    }

    fn link_use(&mut self, edge: Edge, meant: &[(SymbolId, Confidence)]) {
        if meant.is_empty() && edge.kind == EdgeKind::Call {
            let reason = "built in, or of a library";
            return self.out.edges.push(Edge {
                to: None,
                confidence: Confidence::External,
                reason,
                ..edge
            });
        }
        for &(to, confidence) in meant {
            let mut linked = Edge { to: Some(to), ..edge.clone() };
            if confidence != Confidence::Resolved {
                linked.confidence = confidence;
                linked.reason = IN_OTHER_BUILDS;
            }
            // Making an enum runs no code.
            if edge.kind == EdgeKind::Call
                && self.evaluator.project.symbol(to).kind == SymbolKind::Enum
            {
                linked.kind = EdgeKind::Reference;
                linked.usage = Usage::Type;
            }
            self.out.edges.push(linked);
        }
    }

    fn link_override(&mut self, linker: &dyn Linker, edge: &Edge, to: SymbolId) {
        let project = self.evaluator.project;
        let is_virtual = |decl: DeclRef| project.decl(decl).flags.has(Flags::VIRTUAL);
        // A method need not say again that it is virtual.
        let has_base =
            |decl| project.owner(decl).is_some_and(|it| !project.decl(it).inputs.is_empty());
        let dispatches = self.declaration_of(linker, edge.from).is_some_and(is_virtual)
            || self.declaration_of(linker, to).is_some_and(|it| is_virtual(it) || has_base(it));
        if !dispatches && edge.usage != Usage::Stored {
            return;
        }
        let [sources, targets] = [edge.from, to].map(|it| match self.is_pure(linker, it) {
            true => vec![(it, Confidence::Resolved)],
            false => self.meant(linker, it),
        });
        for (from, _) in sources {
            for &(to, _) in &targets {
                self.relate_as(from, (edge.kind, edge.usage), to, edge.confidence, edge.reason);
            }
        }
    }

    /// Relates a definition to its declarations, and to the class in which one stands.
    fn join(&mut self, linker: &dyn Linker, definition: DeclRef) {
        let project = self.evaluator.project;
        let Some(from) = project.symbol_of(definition) else { return };
        for declaration in linker.announcements(definition) {
            let class =
                project.owner(declaration).filter(|&it| project.decl(it).kind == DeclKind::Type);
            for (kind, to) in [(EdgeKind::Define, Some(declaration)), (EdgeKind::Member, class)] {
                if let Some(to) = to.and_then(|to| project.symbol_of(to)) {
                    self.relate(from, kind, to, Confidence::Resolved, "declared");
                }
            }
        }
    }

    /// To construct a type by another of its names is a use of that name.
    fn alias_behind(&mut self, site: &Site) {
        let project = self.evaluator.project;
        let call = ExprRef { file: self.file, expr: site.expr };
        if self
            .evaluator
            .pick(call)
            .callee
            .decl
            .is_some_and(|it| project.decl(it).kind != DeclKind::Type)
        {
            return;
        }
        let named =
            project.callee(call).and_then(|it| self.evaluator.meaning(it, Space::Type).decl);
        self.refer_to(site, named.filter(|&it| project.decl(it).kind == DeclKind::TypeAlias));
    }

    fn paste(&mut self, linker: &dyn Linker, site: &Site) {
        let project = self.evaluator.project;
        let call = ExprRef { file: self.file, expr: site.expr };
        let Some(called) = self.evaluator.pick(call).callee.decl else { return };
        if !project.decl(called).flags.has(Flags::PASTES) {
            return;
        }
        let name = |argument| match project.expr(argument) {
            Expr::Free(_, name) => Some(project.facts(self.file).text(name)),
            _ => None,
        };
        let names: Vec<_> = project.arguments(call).map(name).collect();
        let site = Site { usage: Usage::Value, ..*site };
        for named in linker.pasted(self.file, called, &names) {
            let Some(to) = project.symbol_of(named) else { continue };
            self.add(
                &site,
                EdgeKind::Reference,
                Some(to),
                Confidence::Possible,
                "a macro pastes its name",
            );
            self.out.edges.last_mut().into_iter().for_each(|edge| edge.label = Label::Target);
        }
    }
}
