//! Looks members up in types, their extensions and their ancestors.

use std::collections::VecDeque;

use almanac_format::graph::FileId;

use super::names::prefer;
use super::policy::Policy;
use super::value::{MAX_ALTERNATIVES, Meaning, Space, Value, Values};
use super::{DeclRef, Effect, Evaluator, LibraryType, Located};
use crate::facts::{DeclKind, ExprId, Flags, Shape};

/// No real type has this many, and it ends cyclic inheritance.
const MAX_ANCESTORS: usize = 100;

impl<'a> Value<'a> {
    /// The declaration in whose lineage members are looked up.
    pub(super) fn holder(self) -> Option<DeclRef> {
        match self {
            Self::Type(decl, _)
            | Self::Instance(decl, _)
            | Self::This(decl)
            | Self::Super(decl)
            | Self::Placeholder(decl) => Some(decl),
            _ => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// As [`Self::member`], for code in the file `user`.
    pub(super) fn member_for(
        &mut self,
        user: FileId,
        of: Value<'a>,
        name: &'a str,
        space: Space,
    ) -> Meaning<'a> {
        match of {
            Value::Module(module) => self.module_member(module, name, space, user),
            Value::Namespace(path) => self.namespace_member(path, name, space, user),
            _ => {
                let found = self.member(of, name, space);
                // Several traits may bring it, of which the user has imported one.
                if found.decl.is_none()
                    && found.value == Value::Unknown
                    && of.is_known()
                    && let Some(imported) = self.foreign_extension(of, name, Some(user))
                {
                    return imported;
                }
                let may_be_read = space == Space::Value && !matches!(of, Value::Type(..));
                let getter = may_be_read.then(|| self.getter((of, name), found.decl, user));
                getter.flatten().unwrap_or(found)
            }
        }
    }

    pub(super) fn member(&mut self, of: Value<'a>, name: &'a str, space: Space) -> Meaning<'a> {
        self.step(Value::Unknown.into(), |this| match of {
            Value::Unknown | Value::Absent | Value::Nothing => of.derived().into(),
            Value::Module(module) => this.module_member(module, name, space, module.file),
            Value::Folder(folder) => {
                match this.family.modules.submodule(Located::Folder(folder), name) {
                    Some(located) => this.located(located, name, space),
                    None => Value::Absent.into(),
                }
            }
            Value::Namespace(path) => match this.family.namespaces.files(path).first() {
                Some(&file) => this.namespace_member(path, name, space, file),
                None => Value::Unknown.into(),
            },
            Value::Union(alternatives) => this.member_of_any(alternatives, name, space),
            Value::Intersection(parts) => this.member_of_first(parts, name, space),
            Value::Container(Shape::Class, items) => this.member(this.item(items, 0), name, space),
            Value::Type(..)
                if space == Space::Value
                    && let Some(companion) = this.companion(of)
                    && let found @ Meaning { decl: Some(_), .. } =
                        this.member(companion, name, space) =>
            {
                found
            }
            Value::External { .. } | Value::Container(..) | Value::Operation(..) => {
                this.library_member(of, name, space)
            }
            Value::Function(..)
                if this.rules.has(Policy::Prototypes) && matches!(name, "call" | "apply") =>
            {
                of.into()
            }
            Value::Function(decl, _) | Value::Type(decl, _)
                if this.rules.has(Policy::Prototypes) && name == "prototype" =>
            {
                Value::Instance(decl, Values::NONE).into()
            }
            Value::Function(..) if !this.rules.has(Policy::Prototypes) => {
                this.universal(of, name).unwrap_or(Value::Unknown).into()
            }
            Value::Function(decl, _) => this.inherited(of, decl, name, space),
            _ => of
                .holder()
                .map_or(Value::Unknown.into(), |decl| this.inherited(of, decl, name, space)),
        })
    }

    /// Alternatives that lack the member must have been ruled out by a test.
    fn member_of_any(&mut self, alternatives: Values, name: &'a str, space: Space) -> Meaning<'a> {
        let alternatives = self.slice(alternatives).to_vec();
        let mut found: Vec<_> =
            alternatives.into_iter().map(|one| self.member(one, name, space)).collect();
        prefer(&mut found, |meaning| meaning.value != Value::Absent);
        if !self.rules.is_common(name) && found.iter().any(|meaning| meaning.decl.is_some()) {
            prefer(&mut found, |meaning| !meaning.value.is_external());
        }
        let values: Vec<_> = found.iter().map(|meaning| meaning.value).collect();
        Meaning { value: self.union(&values), decl: found.iter().find_map(|meaning| meaning.decl) }
    }

    fn member_of_first(&mut self, parts: Values, name: &'a str, space: Space) -> Meaning<'a> {
        let mut best = Meaning::from(Value::Absent);
        for part in self.slice(parts).to_vec() {
            let found = self.member(part, name, space);
            if best.decl.is_some() {
                // An empty list or a null says less than a type that another part declares.
                if found.decl.is_some() && self.detail(found.value) > self.detail(best.value) {
                    return Meaning { value: found.value, ..best };
                }
                continue;
            }
            if found.decl.is_some() && (!best.value.is_external() || !self.rules.is_common(name)) {
                let is_vague = match found.value {
                    Value::Container(_, items) => self.slice(items) == [Value::Unknown],
                    other => other == Value::Nothing,
                };
                if !is_vague {
                    return found;
                }
                best = found;
                continue;
            }
            if !best.value.is_known() && found.value != Value::Absent {
                best = found;
            }
        }
        best
    }

    fn library_member(&mut self, of: Value<'a>, name: &'a str, space: Space) -> Meaning<'a> {
        if let Some(found) = self.foreign_extension(of, name, None) {
            return found;
        }
        // A framework's wrapper may dereference to what it holds.
        if self.rules.has(Policy::Dereferencing) && self.held(of).is_known() {
            let wrapper = self.external(of, self.rules.dereference, Space::Value);
            if let Some(target) = self.typed_by(&self.family.catalogue.results, wrapper, &[])
                && let found @ Meaning { decl: Some(_), .. } = self.member(target, name, space)
            {
                return found;
            }
        }
        match of {
            Value::Container(Shape::Tuple, items)
                if let Some(Ok(position)) = name.strip_prefix('.').map(str::parse) =>
            {
                self.item(items, position)
            }
            Value::Container(shape, items)
                if let Some(position) = (self.rules.library_field)(shape, name) =>
            {
                self.item(items, position)
            }
            Value::Container(shape, _) => match (self.rules.library_method)(Some(shape), name) {
                // A type inside a library's, such as its iterator.
                Some(effect) if space == Space::Type && self.rules.has(Policy::Overloading) => {
                    let receiver = self.store(&[of]);
                    self.operate(effect, receiver, &[])
                }
                Some(effect) => self.operation(effect, &[of], name),
                None if shape == Shape::Map
                    && self.rules.has(Policy::Prototypes)
                    && !self.rules.is_common(name) =>
                {
                    self.index(of)
                }
                None => self.universal(of, name).unwrap_or(Value::Operation(
                    Effect::Plain,
                    self.store(&[of]),
                    name,
                )),
            },
            Value::External { name: owner, .. } => {
                match (self.external(of, name, space), (self.rules.library_type)(owner)) {
                    (Value::External { .. }, Some(LibraryType::Of(shape)))
                        if self.rules.has(Policy::TypedResults) =>
                    {
                        Value::Operation(Effect::Empty(shape), Values::NONE, name)
                    }
                    (member, _) => member,
                }
            }
            _ => Value::PRIMITIVE,
        }
        .into()
    }

    /// A method that every value has.
    pub(super) fn universal(&mut self, of: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let effect = (self.rules.library_method)(None, name)?;
        let subject = if self.rules.has(Policy::OneType) { self.instance_of(of) } else { of };
        // `__class__` is read, where the others are called.
        Some(if let Effect::Wrap(shape) = effect {
            self.container(shape, &[subject])
        } else {
            self.operation(effect, &[subject], name)
        })
    }

    /// A member of `receiver`, whose type is `decl`, from the nearest ancestor that has it.
    fn inherited(
        &mut self,
        receiver: Value<'a>,
        decl: DeclRef,
        name: &'a str,
        space: Space,
    ) -> Meaning<'a> {
        let is_super = matches!(receiver, Value::Super(_));
        let mut outcome = Meaning::from(Value::Absent);
        // A type's bases may name its own members, which are thus found without them.
        if self.rules.has(Policy::Namespaces)
            && matches!(receiver, Value::Type(..) | Value::This(_))
            && space == Space::Type
            && let Some(own) = self.choose(self.project.members_named(decl, name).collect(), space)
        {
            return own;
        }
        let lineage = self.lineage(decl);
        for position in usize::from(is_super)..lineage.len as usize {
            let ancestor = self.item(lineage, position);
            let found = match ancestor {
                Value::Instance(owner, _) => {
                    let candidates = self.candidates(owner, name, receiver);
                    if candidates.is_empty() {
                        continue;
                    }
                    let ancestor = self.seen_from(receiver, ancestor);
                    self.bound_member(
                        candidates,
                        ancestor,
                        if is_super { Value::This(decl) } else { receiver },
                        space,
                    )
                }
                _ if outcome.decl.is_some() || self.held(outcome.value).is_known() => continue,
                Value::External { .. }
                    if self.is_frameworks(ancestor) && self.family.catalogue.gives(name) =>
                {
                    let ancestor = self.seen_from(receiver, ancestor);
                    let heir = self.instance_of(receiver);
                    Some(self.inherited_external(ancestor, name, space, heir).into())
                }
                _ => {
                    let ancestor = self.seen_from(receiver, ancestor);
                    Some(self.member(ancestor, name, space))
                }
            };
            match found {
                // What a subclass assigns may be untyped where its base declares a type.
                Some(found)
                    if found.decl.is_some()
                        && !found.value.is_known()
                        && !self.rules.has(Policy::ClosedTypes) =>
                {
                    outcome = Meaning { value: Value::Unknown, decl: outcome.decl.or(found.decl) };
                }
                // A method hides no field of a base.
                Some(found) if self.rules.has(Policy::Overloading) && self.is_function(found) => {
                    outcome = if outcome.decl.is_some() { outcome } else { found };
                }
                Some(found) if found.decl.is_some() => return found,
                // A library base that comes first very likely has a method with such a name.
                Some(found)
                    if found.value.is_external()
                        && !self.rules.has(Policy::ClosedTypes)
                        && self.rules.is_common(name) =>
                {
                    return found;
                }
                Some(found)
                    if found.value != Value::Absent
                        && !matches!(outcome.value, Value::Operation(..)) =>
                {
                    outcome = found
                }
                _ => {}
            }
        }
        if outcome.decl.is_some()
            || matches!(outcome.value, Value::Operation(..)) && !self.rules.has(Policy::Traits)
        {
            return outcome;
        }
        self.last_resort(receiver, name, space).unwrap_or(outcome)
    }

    fn last_resort(
        &mut self,
        receiver: Value<'a>,
        name: &'a str,
        space: Space,
    ) -> Option<Meaning<'a>> {
        if name == self.rules.dereference {
            return None;
        }
        if let Some(extended) = self.foreign_extension(receiver, name, None) {
            return Some(extended);
        }
        // A placeholder's bounds may give such a name another meaning.
        if (!matches!(receiver, Value::Placeholder(_)) || name == "clone")
            && let Some(universal) = self.universal(receiver, name)
        {
            return Some(universal.into());
        }
        if !self.rules.has(Policy::Dereferencing) || matches!(receiver, Value::Type(..)) {
            return None;
        }
        if let Some(target) = self.result_of_method(receiver, self.rules.dereference) {
            return Some(self.member(target, name, space));
        }
        // What implements `Iterator` has all the adapters.
        let is_adapter = name != "next"
            && (self.rules.library_method)(Some(Shape::Stream), name)
                .is_some_and(|effect| effect != Effect::Opaque);
        let item = if is_adapter { self.result_of_method(receiver, "next") } else { None };
        item.map(|item| {
            let item = self.element(item);
            let stream = self.container(Shape::Stream, &[item]);
            self.member(stream, name, space)
        })
    }

    /// What a method of the repository gives, if the value has it.
    pub(super) fn result_of_method(&mut self, of: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        if name.is_empty() || !self.family.members.contains_key(name) {
            return None;
        }
        let method = self.member(of, name, Space::Value);
        method.decl.map(|_| self.call(method.value, &[]))
    }

    /// The declarations of a name in a type itself, or else in its extensions.
    fn candidates(&mut self, owner: DeclRef, name: &'a str, receiver: Value<'a>) -> Vec<DeclRef> {
        let project = self.project;
        // So many overloads make the name's value unknown. A call picks among all of them itself.
        let most =
            if self.rules.has(Policy::Overloading) { MAX_ALTERNATIVES + 1 } else { usize::MAX };
        let mut found: Vec<_> = project.members_named(owner, name).take(most).collect();
        if found.is_empty()
            || self.rules.has(Policy::Prototypes)
            || self.rules.has(Policy::Overloading)
        {
            let added = self.world.added_members(owner, name);
            // So many, as one `from` for each of hundreds of errors, make the member unknown.
            if added.len() > MAX_ALTERNATIVES && self.rules.has(Policy::Traits) {
                return added[..=MAX_ALTERNATIVES].to_vec();
            }
            found.extend(added.iter().take(most));
        }
        if found.len() > 1 && !self.rules.has(Policy::Overloading) {
            let extension = |member| project.owner(member).unwrap_or(member);
            prefer(&mut found, |member| {
                project.decl(member).flags.has(Flags::STATIC) == matches!(receiver, Value::Type(..))
            });
            if self.rules.has(Policy::Traits) {
                prefer(&mut found, |member| {
                    !project.decl(extension(member)).flags.has(Flags::FALLBACK)
                });
                prefer(&mut found, |member| project.decl(extension(member)).inputs.is_empty());
                prefer(&mut found, |member| {
                    let target = self.value_of(extension(member));
                    self.may_match(target, receiver)
                });
            } else {
                prefer(&mut found, |member| {
                    extension(member) == owner && project.decl(member).symbol.is_some()
                });
            }
        }
        found
    }

    /// A member with the placeholders of its owner and of `this` filled in.
    fn bound_member(
        &mut self,
        candidates: Vec<DeclRef>,
        ancestor: Value<'a>,
        receiver: Value<'a>,
        space: Space,
    ) -> Option<Meaning<'a>> {
        let owner = self.project.owner(*candidates.first()?)?;
        let found = self.choose(candidates, space)?;
        let this = (!self.rules.has(Policy::Embedding)).then(|| self.instance_of(receiver));
        let bindings = self.bindings_of(owner, ancestor, this);
        Some(Meaning { value: self.substitute(found.value, bindings), ..found })
    }

    /// A type's direct bases, in terms of its own placeholders.
    pub(super) fn bases(&mut self, decl: DeclRef) -> Vec<Value<'a>> {
        let declared = self.project.decl(decl);
        let mut bases = Vec::new();
        if declared.kind != DeclKind::Function {
            bases = self.values(decl.file, declared.inputs, Space::Value);
        }
        if declared.kind == DeclKind::Type && declared.value != ExprId::UNKNOWN {
            bases.push(self.value_of(decl));
        }
        for extension in self.extensions_with_bases(decl) {
            let implemented =
                self.values(extension.file, self.project.decl(extension).inputs, Space::Value);
            let is_part = self.project.decl(extension).flags.has(Flags::PARTIAL);
            bases.extend(implemented.into_iter().filter(|base| is_part || base.holder().is_some()));
        }
        if declared.kind == DeclKind::Type {
            bases.retain(|base| !matches!(base, Value::External { name, .. } if (self.rules.is_bare_interface)(name)));
        }
        let parts = |base| match base {
            Value::Union(parts) | Value::Intersection(parts) => self.slice(parts).to_vec(),
            _ => vec![base],
        };
        let bases: Vec<_> =
            bases.into_iter().flat_map(parts).filter(|&base| base != Value::Nothing).collect();
        let as_instance = |base| match base {
            Value::This(decl) | Value::Function(decl, _) => Value::Instance(decl, Values::NONE),
            _ => self.instance_of(base),
        };
        bases.into_iter().map(as_instance).collect()
    }

    /// A type and its ancestors in the order in which they are searched, in terms of its own
    /// placeholders.
    pub(super) fn lineage(&mut self, decl: DeclRef) -> Values {
        if let Some(&known) = self.lineages.get(&decl) {
            return known;
        }
        let (lineage, is_settled) = self.settled(|this| {
            let order = this.linearise(decl);
            this.store(&order)
        });
        if is_settled {
            self.lineages.insert(decl, lineage);
        }
        lineage
    }

    /// Nearest first in a static language. Otherwise depth first, with a shared base after all that
    /// inherit from it.
    fn linearise(&mut self, decl: DeclRef) -> Vec<Value<'a>> {
        let generics = self.generics(decl);
        let mut waiting = VecDeque::from([Value::Instance(decl, self.store(&generics))]);
        let mut order: Vec<Value> = Vec::new();
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = waiting.pop_front() else { break };
            let Some(holder) = next.holder() else {
                order.push(next);
                continue;
            };
            if let Some(position) =
                order.iter().position(|earlier| earlier.holder() == Some(holder))
            {
                if self.rules.has(Policy::NearestBaseFirst) || position == 0 {
                    continue;
                }
                order.remove(position);
            }
            order.extend(matches!(next, Value::Instance(..)).then_some(next));
            let bases: Vec<_> =
                self.bases(holder).into_iter().map(|base| self.seen_from(next, base)).collect();
            if self.rules.has(Policy::NearestBaseFirst) {
                waiting.extend(bases);
            } else {
                bases.into_iter().rev().for_each(|base| waiting.push_front(base));
            }
        }
        order
    }

    /// The container, such as a list or a function type, that a value is or derives from.
    pub(super) fn underlying(&mut self, value: Value<'a>) -> Option<Value<'a>> {
        let lineage = self.lineage(value.holder()?);
        let container = *self
            .slice(lineage)
            .iter()
            .find(|ancestor| matches!(ancestor, Value::Container(..)))?;
        Some(self.seen_from(value, container))
    }
}
