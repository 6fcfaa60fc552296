//! Gathers all that a name may mean in a value or in a scope, before a call picks among them.

use almanac_format::graph::FileId;

use super::asker::Asker;
use super::binder::Arguments;
use super::overloads::Candidate;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, DeclId, DeclKind, Expr, Flags};

impl<'a> Evaluator<'a> {
    /// Adds the functions and variables that a value has under a name, nearest first.
    pub(super) fn add_candidates(
        &mut self,
        of: Value<'a>,
        name: &'a str,
        asker: Asker,
        found: &mut Vec<Candidate>,
    ) {
        let user = asker.file;
        self.step((), |this| match of {
            Value::Namespace(path) => {
                let all = this.family.namespaces.members(path, name).iter().copied();
                for decl in this.family.visible(this.project, &this.likely(all, asker), user) {
                    this.add_declared(decl, asker, found);
                }
            }
            Value::Module(module) => {
                let member = this.module_member(module, name, Space::Value, user);
                this.add_functions(member.value, found);
            }
            Value::Intersection(parts) => {
                for part in this.slice(parts).to_vec() {
                    this.add_candidates(part, name, asker, found);
                }
            }
            _ => {
                let before = found.len();
                if let Some(companion) = this.companion(of) {
                    this.add_inherited(companion, name, asker, found);
                }
                if found.len() == before {
                    this.add_inherited(of, name, asker, found);
                }
            }
        });
    }

    fn add_inherited(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        asker: Asker,
        found: &mut Vec<Candidate>,
    ) {
        let project = self.project;
        let user = asker.file;
        let Some(class) = receiver.holder().filter(|_| self.family.members.contains_key(name))
        else {
            return;
        };
        let lineage = self.lineage(class);
        let first = usize::from(matches!(receiver, Value::Super(_)));
        let end = if name == Decl::CONSTRUCTOR { first + 1 } else { lineage.len as usize };
        let nearer = found.last().map_or(0, |it| it.distance + 1);
        for position in first..end {
            let ancestor = self.item(lineage, position);
            let Value::Instance(owner, _) = ancestor else { continue };
            let mut added =
                self.likely(self.world.added_members(owner, name).iter().copied(), asker);
            added.retain(|it| self.sees_part(user, owner, it.file));
            let own = self.likely(project.members_named(owner, name), asker);
            for decl in own.into_iter().chain(added) {
                let declared = project.decl(decl);
                let is_hidden = declared.flags.has(Flags::PRIVATE)
                    && decl.file != user
                    && self.world.extensions(owner).iter().all(|part| part.file != user)
                    && owner.file != user;
                // What only implements an interface is reached through that alone.
                let is_hidden = is_hidden || declared.flags.has(Flags::IMPLEMENTS);
                if is_hidden || !matches!(declared.kind, DeclKind::Function | DeclKind::Variable) {
                    continue;
                }
                let ancestor = self.seen_from(receiver, ancestor);
                let this = self.instance_of(receiver);
                let holder = project.owner(decl).unwrap_or(owner);
                let bound = self.bindings_of(holder, ancestor, Some(this));
                found.push(Candidate { decl, bound, distance: nearer + position });
            }
        }
    }

    /// A file that has its own form of a type sees no other platform's.
    fn sees_part(&self, user: FileId, class: DeclRef, part: FileId) -> bool {
        part == user
            || !self.rules.has(Policy::PlatformForms)
            || self.family.modules.shares_platform(user, part)
                && self.world.extensions(class).iter().all(|it| it.file != user)
    }

    /// Adds a declaration, or all that it imports.
    fn add_declared(&mut self, decl: DeclRef, asker: Asker, found: &mut Vec<Candidate>) {
        let declared = self.project.decl(decl);
        match (declared.kind, self.project.expr(decl.at(declared.value))) {
            (DeclKind::Function | DeclKind::Variable, _) => {
                found.push(Candidate { decl, bound: Values::NONE, distance: 0 });
            }
            (DeclKind::Link, Expr::Member(of, name) | Expr::Path(of, name)) => {
                let of = self.meaning(decl.at(of), Space::Type).value;
                self.add_candidates(of, self.project.facts(decl.file).text(name), asker, found);
            }
            (DeclKind::Link, _) => {
                let imported = self.declared(decl, Space::Value).value;
                self.add_functions(imported, found);
            }
            _ => {}
        }
    }

    fn add_functions(&self, value: Value<'a>, found: &mut Vec<Candidate>) {
        found.extend(self.alternatives(value).into_iter().filter_map(|it| match it {
            Value::Function(decl, bound) => Some(Candidate { decl, bound, distance: 0 }),
            _ => None,
        }));
    }

    /// The functions in the namespaces of the arguments' types.
    pub(super) fn beside_arguments(
        &mut self,
        user: FileId,
        arguments: &Arguments,
        name: &'a str,
    ) -> Vec<Candidate> {
        let project = self.project;
        let mut paths = Vec::new();
        for &expr in &arguments.values {
            let class = match self.value(ExprRef { file: user, expr }) {
                Value::Container(_, items) => self.item(items, 0).holder(),
                value => value.holder(),
            };
            let outermost = std::iter::successors(class, |&it| project.owner(it)).last();
            let namespace = outermost.filter(|&it| project.decl(it).kind == DeclKind::Namespace);
            paths.extend(
                namespace
                    .map(|it| project.name(it))
                    .filter(|it| !it.is_empty() && !paths.contains(it)),
            );
        }
        let mut found = Vec::new();
        for path in paths {
            let asker = Asker::calling(user, arguments);
            self.add_candidates(Value::Namespace(path), name, asker, &mut found);
        }
        found.retain(|it| project.decl(it.decl).kind == DeclKind::Function);
        found
    }

    /// What one scope declares, imports or sees under a name.
    pub(super) fn candidates_in(
        &mut self,
        scope: DeclRef,
        name: &'a str,
        asker: Asker,
    ) -> Vec<Candidate> {
        let mut found = Vec::new();
        for decl in self.likely(self.project.members_named(scope, name), asker) {
            self.add_declared(decl, asker, &mut found);
        }
        for seen in self.seen_by(scope) {
            let seen = self.value(seen);
            let mut more = Vec::new();
            self.add_candidates(seen, name, asker, &mut more);
            more.retain(|new| found.iter().all(|known| known.decl != new.decl));
            found.append(&mut more);
        }
        found
    }

    /// Whether a scope's file repeats an extension of a library under a name.
    pub(super) fn library_extends(&self, scope: DeclRef, name: &'a str) -> bool {
        let project = self.project;
        let is_block = |&it: &DeclRef| it.file == scope.file && it.decl != DeclId::ROOT;
        self.rules.has(Policy::ImplicitReceivers)
            && self.outwards(scope).filter(is_block).last().is_some_and(|outermost| {
                let mut repeated = project.members_named(outermost, name);
                repeated.any(|it| project.decl(it).flags.has(Flags::EXTENDS))
            })
    }

    pub(super) fn may_be_extension(&self, scope: DeclRef, name: &'a str) -> bool {
        self.family.members.get(name).is_some_and(|named| named.has_extension())
            || self.library_extends(scope, name)
    }

    /// The best of the nearest extensions that take these arguments, whose first is the receiver.
    /// Also says whether that is known to fit.
    pub(super) fn best_extensions(
        &mut self,
        from: DeclRef,
        (kind, name): (DeclKind, &'a str),
        arguments: &Arguments,
    ) -> Option<(Vec<Candidate>, bool)> {
        let project = self.project;
        if !self.may_be_extension(from, name) {
            return None;
        }
        let asker = Asker::calling(from.file, arguments);
        for scope in self.outwards(from) {
            let mut found = self.candidates_in(scope, name, asker);
            for seen in self.seen_by(scope) {
                // With implicit receivers, an extension in a type needs an instance of that.
                if let Value::Namespace(path) = self.value(seen)
                    && !self.rules.has(Policy::ImplicitReceivers)
                {
                    let in_types = self.family.namespaces.extensions(path, name).iter().copied();
                    for decl in
                        self.family.visible(project, &self.likely(in_types, asker), from.file)
                    {
                        if found.iter().all(|known| known.decl != decl) {
                            self.add_declared(decl, asker, &mut found);
                        }
                    }
                }
            }
            found.retain(|it| {
                project.decl(it.decl).kind == kind
                    && project.decl(it.decl).flags.has(Flags::EXTENDS)
            });
            let best = self.best(&found, from.file, arguments);
            if !best.candidates.is_empty() {
                return Some((best.candidates, best.takes_first));
            }
        }
        None
    }

    /// A member, or else an extension property that `scope` sees.
    pub(super) fn scoped(&mut self, member: ExprRef, scope: DeclRef, space: Space) -> Meaning<'a> {
        let own = self.meaning(member, space);
        let Expr::Member(of, name) = self.project.expr(member) else { return own };
        if own.decl.is_some() && !self.is_function(own) {
            return own;
        }
        let name = self.project.facts(member.file).text(name);
        self.extension_property(member.at(of), scope, name).unwrap_or(own)
    }

    pub(super) fn extension_property(
        &mut self,
        receiver: ExprRef,
        scope: DeclRef,
        name: &'a str,
    ) -> Option<Meaning<'a>> {
        let arguments = Arguments::default().after(Some(receiver.expr));
        let (found, fits) = self.best_extensions(scope, (DeclKind::Variable, name), &arguments)?;
        let &[Candidate { decl, bound, .. }] = &found[..] else { return None };
        if !fits && !matches!(self.value(receiver), Value::Container(..)) {
            return None;
        }
        Some(Meaning { value: self.result(decl, bound, &[receiver]), decl: Some(decl) })
    }
}
