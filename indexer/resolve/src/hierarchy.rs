//! Edges between types, and between the methods that override each other.

use almanac_format::graph::{Confidence, EdgeKind, SymbolId, Usage};
use rustc_hash::FxHashSet;

use super::DeclRef;
use super::edges::{Edge, FileResolver, Label};
use super::policy::Policy;
use super::satisfaction::Interfaces;
use super::value::{Space, Value};
use crate::facts::{Decl, DeclId, DeclKind, Expr, Flags, Key};

impl<'a> FileResolver<'a> {
    pub fn hierarchy(&mut self, interfaces: &Interfaces<'a>) {
        let decls = &self.evaluator.project.facts(self.file).decls;
        for (index, declared) in (0..).zip(decls) {
            let decl = DeclRef { file: self.file, decl: DeclId(index) };
            self.evaluator.refuel();
            self.note_twin(decl);
            self.platform_form(decl);
            match (declared.kind, self.evaluator.project.symbol_of(decl)) {
                (DeclKind::Type | DeclKind::Interface, Some(symbol)) => {
                    self.inheritance(decl, symbol);
                    self.hooks(decl);
                    self.satisfaction(decl, symbol, interfaces);
                    if !self.evaluator.rules.has(Policy::Embedding) {
                        self.overrides(decl, decl);
                        self.overrides_among_bases(decl);
                    }
                }
                (DeclKind::Type, None) if self.evaluator.rules.has(Policy::Overloading) => {
                    self.overrides(decl, decl);
                }
                (DeclKind::Extension, _) => self.extension(decl),
                (DeclKind::Function, Some(_)) => self.inject(decl),
                (DeclKind::Variable, Some(_)) => self.registration(decl),
                _ => {}
            }
        }
    }

    /// A declaration that a default build passes over is still in use under its build tag.
    fn note_twin(&mut self, decl: DeclRef) {
        let project = self.evaluator.project;
        let modules = &self.evaluator.family.modules;
        let has_tag = |(_, systems): (_, &str)| systems.starts_with(char::is_uppercase);
        if project.decl(decl).owner == Some(DeclId::ROOT)
            && project.facts(self.file).settings(Key::Platforms).any(has_tag)
            && modules.has_twin(self.file, project.name(decl))
        {
            self.out
                .dynamic
                .extend(project.symbol_of(decl).map(|symbol| (symbol, "build tag".to_owned())));
        }
    }

    /// Callers mean the common declaration, so each platform's form implements that.
    fn platform_form(&mut self, decl: DeclRef) {
        let project = self.evaluator.project;
        let declared = project.decl(decl);
        if declared.flags.has(Flags::FALLBACK)
            && self.evaluator.rules.has(Policy::PlatformForms)
            && let Some(common) = self.evaluator.common_form(decl)
            && let Some((from, to)) = project.symbol_of(decl).zip(project.symbol_of(common))
        {
            let is_type = project.symbol(to).kind.is_type();
            let kind = if is_type { EdgeKind::Implement } else { EdgeKind::Override };
            self.relate(from, kind, to, Confidence::Resolved, "its form on one platform");
        }
    }

    /// Adds an edge at the line of the symbol that it leaves.
    pub fn relate(
        &mut self,
        from: SymbolId,
        kind: EdgeKind,
        to: SymbolId,
        confidence: Confidence,
        reason: &'static str,
    ) {
        self.relate_as(from, (kind, Usage::Unstated), to, confidence, reason);
    }

    pub fn relate_as(
        &mut self,
        from: SymbolId,
        (kind, usage): (EdgeKind, Usage),
        to: SymbolId,
        confidence: Confidence,
        reason: &'static str,
    ) {
        let project = self.evaluator.project;
        let edge = Edge {
            from,
            to: Some(to),
            kind,
            usage,
            confidence,
            line: project.symbol(from).line,
            label: Label::Target,
            reason,
            outside: Box::default(),
        };
        self.file_under_source(edge);
    }

    fn file_under_source(&mut self, edge: Edge) {
        let is_own = self.evaluator.project.file_of(edge.from) == self.file;
        if is_own { &mut self.out.edges } else { &mut self.out.strays }.push(edge);
    }

    /// Relates a symbol to a declaration, or to the library type of this name.
    fn relate_declared(&mut self, from: SymbolId, kind: EdgeKind, to: Value<'a>, name: &str) {
        let project = self.evaluator.project;
        let confidence = match to {
            Value::Instance(decl, _) | Value::Function(decl, _) => {
                return project
                    .target_of(decl)
                    .into_iter()
                    .for_each(|to| self.relate(from, kind, to, Confidence::Resolved, "declared"));
            }
            Value::External { .. } | Value::Container(..) => Confidence::External,
            Value::Nothing => return,
            _ => Confidence::Unknown,
        };
        let line = project.symbol(from).line;
        let label = Label::Text(name.into());
        let edge = Edge {
            from,
            to: None,
            kind,
            usage: Usage::Unstated,
            confidence,
            line,
            label,
            reason: "declared",
            outside: self.evaluator.outside(to),
        };
        self.file_under_source(edge);
    }

    /// Each of a declaration's `inputs`, with its last name as written.
    fn written_bases(&mut self, decl: DeclRef) -> Vec<(Value<'a>, &'a str)> {
        let project = self.evaluator.project;
        let facts = self.evaluator.project.facts(decl.file);
        let last_name = |mut id| loop {
            match facts.expr(id) {
                Expr::Typed(inner, _) | Expr::Apply(inner, _) | Expr::Same(inner) if inner < id => {
                    id = inner
                }
                Expr::Member(_, name) | Expr::Path(_, name) | Expr::Free(_, name) => {
                    return facts.text(name);
                }
                Expr::Decl(named) => return facts.text(facts.decl(named).name),
                _ => return "",
            }
        };
        project
            .list(decl.file, project.decl(decl).inputs)
            .map(|base| (self.evaluator.value(base), Decl::plain(last_name(base.expr))))
            .collect()
    }

    fn inheritance(&mut self, decl: DeclRef, symbol: SymbolId) {
        let implements = self.evaluator.project.decl(decl).flags.has(Flags::IMPLEMENTS);
        for (position, (base, name)) in self.written_bases(decl).into_iter().enumerate() {
            let is_interface = |it| self.evaluator.project.decl(it).kind == DeclKind::Interface;
            let is_implemented = implements
                && (position > 0
                    || self.evaluator.rules.has(Policy::Overloading)
                        && base.holder().is_some_and(is_interface));
            let kind = if is_implemented { EdgeKind::Implement } else { EdgeKind::Inherit };
            self.evaluator
                .alternatives(base)
                .into_iter()
                .for_each(|base| self.relate_declared(symbol, kind, base, name));
        }
        let hook = self.evaluator.rules.subclass_hook;
        if !hook.is_empty()
            && self.evaluator.member(Value::Super(decl), hook, Space::Value).decl.is_some()
        {
            self.out.dynamic.push((symbol, format!("registered by {hook}")));
        }
    }

    /// Relates each method of `owner` to the nearest of its namesakes along each line of `decl`'s
    /// ancestors.
    fn overrides(&mut self, owner: DeclRef, decl: DeclRef) {
        let project = self.evaluator.project;
        let bases = if owner == decl || !self.evaluator.rules.has(Policy::Traits) {
            self.evaluator.bases(self.evaluator.world.first_part(decl))
        } else {
            self.written_bases(owner).into_iter().map(|(base, _)| base).collect()
        };
        let mut seen = FxHashSet::default();
        for method in project.members(owner).filter(|_| !bases.is_empty()) {
            let (Some(symbol), name) = (project.target_of(method), project.name(method)) else {
                continue;
            };
            if project.decl(method).kind == DeclKind::Type
                || !seen.insert(symbol)
                || name == self.evaluator.rules.constructor
            {
                continue;
            }
            self.evaluator.refuel();
            for &base in &bases {
                match self.namesake_in(base, method) {
                    Some(overridden) if overridden != method => {
                        self.relate_declared(
                            symbol,
                            EdgeKind::Override,
                            Value::Function(overridden, Default::default()),
                            name,
                        );
                    }
                    // All that a trait's `impl` holds is the trait's.
                    None if owner != decl && self.evaluator.rules.has(Policy::Traits) => {
                        self.relate_declared(symbol, EdgeKind::Override, Value::PRIMITIVE, name);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The member of a type that `member` would override.
    fn namesake_in(&mut self, of: Value<'a>, member: DeclRef) -> Option<DeclRef> {
        if self.evaluator.rules.has(Policy::Overloading) {
            return self.evaluator.overridden(of, member);
        }
        self.evaluator.member(of, self.evaluator.project.name(member), Space::Value).decl
    }

    /// What a type inherits from one base overrides the namesakes in its later ones.
    fn overrides_among_bases(&mut self, decl: DeclRef) {
        let project = self.evaluator.project;
        if self.evaluator.rules.has(Policy::Traits) || project.decl(decl).kind != DeclKind::Type {
            return;
        }
        let bases = self.evaluator.bases(decl).into_iter().skip(1).filter_map(Value::holder);
        for base in bases {
            let lineage = self.evaluator.lineage(base);
            let owners: Vec<_> =
                self.evaluator.slice(lineage).iter().filter_map(|it| it.holder()).collect();
            for hidden in owners.into_iter().flat_map(|owner| project.members(owner)) {
                let name = project.name(hidden);
                if project.decl(hidden).kind != DeclKind::Function
                    || name == self.evaluator.rules.constructor
                {
                    continue;
                }
                self.evaluator.refuel();
                let mut member_of =
                    |class| self.namesake_in(Value::Instance(class, Default::default()), hidden);
                let (Some(winner), true) = (member_of(decl), member_of(base) == Some(hidden))
                else {
                    continue;
                };
                let Some(holder) = project.owner(winner).filter(|&holder| holder != decl) else {
                    continue;
                };
                let lineage = self.evaluator.lineage(holder);
                let is_related = self
                    .evaluator
                    .slice(lineage)
                    .iter()
                    .any(|it| it.holder() == project.owner(hidden));
                if let Some((from, to)) =
                    project.symbol_of(winner).zip(project.symbol_of(hidden)).filter(|_| !is_related)
                {
                    self.relate(
                        from,
                        EdgeKind::Override,
                        to,
                        Confidence::Resolved,
                        "in a type that has both",
                    );
                }
            }
        }
    }

    fn extension(&mut self, extension: DeclRef) {
        let project = self.evaluator.project;
        let targets = self.evaluator.extended_by(extension);
        for symbol in targets.iter().filter_map(|&target| project.symbol_of(target)) {
            for member in project.members(extension).filter_map(|member| project.symbol_of(member))
            {
                self.relate(member, EdgeKind::Member, symbol, Confidence::Resolved, "receiver");
            }
            let kind = if self.evaluator.rules.has(Policy::Traits) {
                EdgeKind::Implement
            } else {
                EdgeKind::Inherit
            };
            self.written_bases(extension)
                .into_iter()
                .for_each(|(base, name)| self.relate_declared(symbol, kind, base, name));
        }
        match targets.first() {
            _ if self.evaluator.rules.has(Policy::Embedding) => {}
            Some(&target) => self.overrides(extension, target),
            None if self.evaluator.rules.has(Policy::Traits) => {
                self.overrides(extension, extension.sibling(DeclId::ROOT))
            }
            None => {}
        }
    }
}
