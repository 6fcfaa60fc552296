//! Finds where a use stops leading anywhere: the scope in which its name is missing.

use almanac_format::graph::{EdgeKind, FileId, Usage};
use rustc_hash::FxHashSet;

use super::Use;
use super::spelling::{MAX_ALIASES, bare, used};
use crate::facts::{Decl, DeclId, DeclKind, Expr, ExprId, Name, Shape, Site};
use crate::project::ExprRef;
use crate::value::{Space, Value};
use crate::world::World;
use crate::{DeclRef, Evaluator, Located, Policy};

pub(super) struct Gap<'a> {
    pub start: Start<'a>,
    /// The name that is missing there, and the members that are taken of it.
    pub trail: Vec<&'a str>,
    pub space: Space,
    /// Whether something outside the repository may have the name.
    pub is_open: bool,
    /// Whether the use may well be meant for something else, so that only a function's renaming counts.
    pub is_faint: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    /// The scopes from this one outwards.
    Scope(DeclRef),
    Module(DeclRef),
    Folder(&'a str),
    /// As the file sees it.
    Namespace(FileId, &'a str),
    Type(DeclRef),
    /// An import that leads to no file of the repository.
    Import(FileId, &'a str),
    /// What is offered to a function's parameters by their names, as a test's fixtures are.
    Injection(DeclRef),
}

/// The parameters of these names to which nothing is handed.
pub(super) fn unprovided<'a>(world: &'a World<'a>, names: &FxHashSet<&str>) -> Vec<(Gap<'a>, Use)> {
    let mut found = Vec::new();
    for (file, facts) in world.project.indexed().filter(|_| !names.is_empty()) {
        let Some(mut evaluator) = Evaluator::new(world, file) else { continue };
        for function in world.decls_of_kind(file, DeclKind::Function) {
            let Some(from) = facts.decl(function.decl).symbol else { continue };
            for name in facts.parameters(function.decl).filter(|&name| names.contains(name)) {
                evaluator.refuel();
                if evaluator.provider_of(function, name).is_some() {
                    continue;
                }
                let site = Site {
                    from,
                    kind: EdgeKind::Call,
                    usage: Usage::Unstated,
                    line: facts.symbols[from.index()].line,
                    name: Name::EMPTY,
                    expr: ExprId::UNKNOWN,
                };
                let start = Start::Injection(function);
                let trail = vec![name];
                let gap = Gap { start, trail, space: Space::Value, is_open: true, is_faint: true };
                found.push((gap, Use { file, site }));
            }
        }
    }
    found
}

impl<'a> Evaluator<'a> {
    pub(super) fn gap_of(&mut self, Use { file, site }: Use) -> Option<Gap<'a>> {
        let at = ExprRef { file, expr: used(self.project.facts(file), &site) };
        let is_type = matches!(site.usage, Usage::Type | Usage::Inheritance | Usage::Receiver);
        let spaces =
            if is_type { [Space::Type, Space::Value] } else { [Space::Value, Space::Type] };
        // A call may find an extension or an overload where a lone name finds nothing.
        if self.rules.has(Policy::Overloading)
            && !self.pick(ExprRef { file, expr: site.expr }).functions.is_empty()
        {
            return None;
        }
        // Setting a member makes it, unless types are closed.
        if site.usage == Usage::Write && !self.rules.has(Policy::ClosedTypes) {
            return None;
        }
        let gap = self.gap(at, spaces[0], MAX_ALIASES)?;
        let may_be_either = is_type || site.usage == Usage::Import;
        if may_be_either {
            self.gap(at, spaces[1], MAX_ALIASES)?;
        }
        (!self.is_spent()).then_some(gap)
    }

    fn gap(&mut self, at: ExprRef, space: Space, depth: usize) -> Option<Gap<'a>> {
        let depth = depth.checked_sub(1)?;
        let facts = self.project.facts(at.file);
        if let Expr::Either(value, as_type) = facts.expr(at.expr) {
            return self.gap(
                at.at(if space == Space::Type { as_type } else { value }),
                space,
                depth,
            );
        }
        let at = at.at(bare(facts, at.expr));
        let from = |start, name, is_open| Gap {
            start,
            trail: vec![name],
            space,
            is_open,
            is_faint: false,
        };
        match facts.expr(at.expr) {
            Expr::Import(specifier) => {
                let specifier = facts.text(specifier);
                let is_found = match self.value(at) {
                    Value::Namespace(_) | Value::Type(..) => self.rules.has(Policy::Namespaces),
                    _ => false,
                };
                let located = self.family.modules.locate(at.file, specifier);
                let start = Start::Import(at.file, specifier);
                (!is_found && matches!(located, Located::Missing | Located::External)).then(|| {
                    Gap { start, trail: Vec::new(), space, is_open: false, is_faint: false }
                })
            }
            Expr::Decl(decl) => self.behind(at.decl(decl), space, depth),
            Expr::Free(scope, name) => {
                let name = facts.text(name);
                let scope = at.decl(scope);
                let meaning = self.meaning(at, space);
                let own = from(Start::Scope(scope), name, false);
                match meaning.decl {
                    _ if self.is_no_value(meaning.value, space) => Some(own),
                    Some(decl) => self.behind(decl, space, depth),
                    None if self.family.modules.implicit(at.file, name).is_some() => None,
                    None if self.rules.has(Policy::DefaultExports) => Some(own),
                    None => self.through_links(scope, name, space, depth, own),
                }
            }
            expr @ (Expr::Member(of, name) | Expr::Path(of, name)) => {
                let name = facts.text(name);
                let of_space = if let Expr::Path(..) = expr { Space::Type } else { Space::Value };
                let receiver = self.meaning(at.at(of), of_space).value;
                let meaning = self.meaning(at, space);
                let is_open = meaning.value != Value::Absent;
                match (receiver, meaning.decl) {
                    (Value::Instance(holder, _) | Value::This(holder), Some(decl))
                        if self.is_unimplemented(holder, decl) =>
                    {
                        Some(from(Start::Type(holder), name, false))
                    }
                    (Value::Module(module), _) if self.is_no_value(meaning.value, space) => {
                        Some(from(Start::Module(module), name, false))
                    }
                    // A module without a default export stands for one itself.
                    (Value::Module(module), Some(decl)) if decl == module => {
                        let mut whole = self.project.members_named(module, Decl::WHOLE_MODULE);
                        whole.next().is_none().then(|| from(Start::Module(module), name, false))
                    }
                    (Value::Union(_), _) if let Some(holder) = self.one_without(receiver, name) => {
                        let is_faint = meaning.decl.is_some() || is_open;
                        Some(Gap { is_faint, ..from(Start::Type(holder), name, is_open) })
                    }
                    (_, Some(decl)) => self.behind(decl, space, depth),
                    _ if matches!(
                        meaning.value,
                        Value::Module(_) | Value::Folder(_) | Value::Namespace(_)
                    ) =>
                    {
                        None
                    }
                    (Value::Namespace(path), _) => {
                        Some(from(Start::Namespace(at.file, path), name, false))
                    }
                    (Value::Module(module), _) => {
                        let own = from(Start::Module(module), name, is_open);
                        self.through_links(module, name, space, depth, own)
                    }
                    (Value::Folder(folder), _) => Some(from(Start::Folder(folder), name, false)),
                    _ if let Some(holder) = self.sole_holder(receiver) => {
                        Some(from(Start::Type(holder), name, is_open))
                    }
                    _ => {
                        let mut outer = self.gap(at.at(of), of_space, depth)?;
                        outer.trail.push(name);
                        Some(Gap { space, ..outer })
                    }
                }
            }
            _ => None,
        }
    }

    /// The first of a union's types that lacks a member.
    fn one_without(&mut self, union: Value<'a>, name: &'a str) -> Option<DeclRef> {
        self.alternatives(union).into_iter().find_map(|one| {
            one.holder().filter(|_| self.member(one, name, Space::Value).decl.is_none())
        })
    }

    /// Whether a name that must be a value is only a module's.
    fn is_no_value(&self, found: Value, space: Space) -> bool {
        self.rules.has(Policy::SeparateNamespaces)
            && space == Space::Value
            && matches!(found, Value::Module(_))
    }

    /// The gap of what an import, an export or a variable is another name for.
    fn behind(&mut self, decl: DeclRef, space: Space, depth: usize) -> Option<Gap<'a>> {
        let declared = self.project.decl(decl);
        let is_alias = matches!(declared.kind, DeclKind::Link | DeclKind::Variable);
        is_alias.then(|| self.gap(decl.at(declared.value), space, depth))?
    }

    /// A name that a scope imports is missing where it is imported from, if anywhere.
    fn through_links(
        &mut self,
        scope: DeclRef,
        name: &str,
        space: Space,
        depth: usize,
        own: Gap<'a>,
    ) -> Option<Gap<'a>> {
        let project = self.project;
        let links = project.members_named(scope, name);
        let links = Vec::from_iter(links.filter(|&it| project.decl(it).kind == DeclKind::Link));
        let gaps = links.into_iter().map(|link| self.behind(link, space, depth));
        gaps.collect::<Option<Vec<_>>>()?.into_iter().next().or(Some(own))
    }

    /// The type in which members of a value are looked for, if it can be no other.
    fn sole_holder(&mut self, value: Value<'a>) -> Option<DeclRef> {
        match value {
            Value::Container(Shape::Class, items) => self.item(items, 0).holder(),
            Value::Function(decl, _) if self.rules.has(Policy::Prototypes) => Some(decl),
            _ => value.holder(),
        }
    }

    /// Whether all that a type has of a method is its interface's demand for one.
    fn is_unimplemented(&self, holder: DeclRef, member: DeclRef) -> bool {
        let project = self.project;
        let is_interface = |decl| project.decl(decl).kind == DeclKind::Interface;
        let has_body = project.symbol_of(member).is_none_or(|it| project.symbol(it).complexity > 0);
        !self.rules.has(Policy::Embedding)
            && project.decl(member).kind == DeclKind::Function
            && !has_body
            && !is_interface(holder)
            && project.owner(member).is_some_and(|it| it.decl != DeclId::ROOT && is_interface(it))
    }
}
