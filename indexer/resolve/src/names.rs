//! Looks names up in modules, and chooses among namesakes.

use almanac_format::graph::FileId;

use super::policy::Policy;
use super::value::{MAX_ALTERNATIVES, Meaning, Space, Step, Trail, Value};
use super::{DeclRef, Evaluator, Located};
use crate::facts::{Decl, DeclId, DeclKind, Expr, Flags};

impl<'a> Evaluator<'a> {
    pub(super) fn located(
        &mut self,
        located: Located<'a>,
        specifier: &'a str,
        space: Space,
    ) -> Meaning<'a> {
        match located {
            Located::Module(module) => self.declared(module, space),
            Located::Folder(folder) => Value::Folder(folder).into(),
            Located::Missing => Value::Unknown.into(),
            Located::External => {
                let name = specifier.rsplit(['/', '.', ':']).next().unwrap_or(specifier);
                Value::External {
                    package: specifier.trim_start_matches(':'),
                    name,
                    trail: Trail::START,
                    is_loose: false,
                }
                .into()
            }
        }
    }

    /// A module, or one of those that an import may load.
    pub(crate) fn imported(
        &mut self,
        from: FileId,
        specifier: &'a str,
        space: Space,
    ) -> Meaning<'a> {
        if self.rules.has(Policy::Namespaces) && !specifier.starts_with(['"', '<']) {
            return self.at_path(from, specifier, space);
        }
        let located = self.family.modules.locate(from, specifier);
        let meaning = self.located(located, specifier, space);
        let Located::Module(found) = located else { return meaning };
        let others = self.family.modules.alternatives(from, specifier, found.file);
        if others.is_empty() {
            return meaning;
        }
        let others = others.into_iter().map(|file| Value::Module(DeclRef { file, ..found }));
        let all: Vec<_> = [meaning.value].into_iter().chain(others).collect();
        Meaning { value: Value::Union(self.store(&all)), ..meaning }
    }

    /// A name that no local has, from `scope` outwards.
    pub(super) fn free_name(
        &mut self,
        mut scope: DeclRef,
        name: &'a str,
        space: Space,
    ) -> Meaning<'a> {
        if self.rules.has(Policy::Namespaces) {
            let found = self.in_scopes(scope, name, space);
            let may_be_hidden = space == Space::Value && matches!(found.value, Value::Type(..));
            let hider = may_be_hidden.then(|| self.library_property(scope, name)).flatten();
            return hider.map_or(found, Meaning::from);
        }
        while !self.rules.has(Policy::DefaultExports) {
            if let Some(found) = self.in_module(scope, name, space, scope.file, &mut Vec::new()) {
                return found;
            }
            let declared = self.project.decl(scope);
            match self.project.expr(scope.at(declared.value)) {
                Expr::Decl(outer) if declared.kind == DeclKind::Block && outer < scope.decl => {
                    scope.decl = outer
                }
                _ => break,
            }
        }
        if let Some(global) = self.global(name, space) {
            return global;
        }
        match self.family.modules.implicit(scope.file, name) {
            Some(located) => self.located(located, name, space),
            // A path may start with a crate that nothing has imported.
            None if self.rules.has(Policy::ImplicitPackages)
                && space == Space::Type
                && name.starts_with(char::is_lowercase) =>
            {
                self.located(Located::External, name, space)
            }
            None => self.external(Value::PRIMITIVE, name, space).into(),
        }
    }

    /// What the repository declares for all its files, or adds to a built-in object.
    fn global(&mut self, name: &'a str, space: Space) -> Option<Meaning<'a>> {
        let object = self.rules.global_objects.iter().find(|&&(object, _)| object == name);
        let declared = self.family.globals.get(object.map_or(name, |&(_, interface)| interface))?;
        if self.known_type(Value::built_in(name)).is_some() {
            return None;
        }
        if declared.len() > MAX_ALTERNATIVES {
            return Some(Value::Unknown.into());
        }
        let space = if object.is_some() { Space::Type } else { space };
        let mut meanings: Vec<_> =
            declared.iter().map(|&decl| self.declared(decl, space)).collect();
        // An interface alone is no value, and may only add to a built-in one.
        let is_interface = |it: &Meaning| {
            it.decl.is_some_and(|decl| self.project.decl(decl).kind == DeclKind::Interface)
        };
        meanings.retain(|meaning| space == Space::Type || !is_interface(meaning));
        let first = *meanings.first()?;
        if !is_interface(&first) {
            return Some(first);
        }
        let mut parts: Vec<_> = meanings.into_iter().map(|it| self.instance_of(it.value)).collect();
        parts.push(self.external(Value::PRIMITIVE, name, space));
        Some(Meaning {
            value: self.intersection(&parts),
            decl: first.decl.filter(|_| object.is_none()),
        })
    }

    /// A member of something external.
    pub(super) fn external(&mut self, of: Value<'a>, name: &'a str, space: Space) -> Value<'a> {
        self.inherited_external(of, name, space, Value::Unknown)
    }

    /// A member that a value of the type `heir` has from a library's class.
    pub(super) fn inherited_external(
        &mut self,
        of: Value<'a>,
        name: &'a str,
        space: Space,
        heir: Value<'a>,
    ) -> Value<'a> {
        let Value::External { package, name: owner, mut trail, is_loose } = of else {
            return Value::Unknown;
        };
        let name = Decl::plain(name);
        if let Some(effect) =
            (self.rules.library_function)(owner, name).filter(|_| space == Space::Value)
        {
            return self.operation(effect, &[], name);
        }
        if !package.is_empty() {
            trail = self.walk(Step { before: trail, name, held: heir });
        }
        let member = Value::External { package, name, trail, is_loose };
        self.typed_by(&self.family.catalogue.fields, member, &[]).unwrap_or(member)
    }

    /// What [`almanac_format::graph::EdgeRow::outside`] says of a value.
    pub(super) fn outside(&self, value: Value<'a>) -> Box<str> {
        /// A longer trail is a chain of calls, whose start no longer says what its end is.
        const MAX_STEPS: usize = 6;
        let Value::External { package, trail, .. } = value else { return Box::default() };
        if package.is_empty() || (self.rules.is_standard)(package) {
            return Box::default();
        }
        let steps = std::iter::successors(self.trail(trail), |step| self.trail(step.before));
        let mut parts = Vec::with_capacity(2 * MAX_STEPS + 3);
        parts.extend(
            steps.take(MAX_STEPS + 1).flat_map(|step| [step.name.trim_start_matches('.'), "."]),
        );
        if parts.len() > 2 * MAX_STEPS {
            return Box::default();
        }
        if let Some(after_package) = parts.last_mut() {
            *after_package = " ";
        }
        parts.push(package);
        parts.reverse();
        parts.concat().into()
    }

    /// A member of a module, as the file `user` sees it.
    pub(super) fn module_member(
        &mut self,
        module: DeclRef,
        name: &'a str,
        space: Space,
        user: FileId,
    ) -> Meaning<'a> {
        if let Some(found) = self.in_module(module, name, space, user, &mut Vec::new()) {
            return found;
        }
        if let Some(located) = self.family.modules.submodule(Located::Module(module), name) {
            return self.located(located, name, space);
        }
        let itself = Meaning { value: Value::Module(module), decl: Some(module) };
        match self.whole(itself) {
            _ if self.rules.has(Policy::DefaultExports) && name == "default" => itself,
            whole if whole.value != itself.value => self.member(whole.value, name, space),
            // What `import()` gives is a promise too.
            _ if self.rules.has(Policy::DefaultExports)
                && let Some(method) = self.universal(itself.value, name) =>
            {
                method.into()
            }
            _ => self
                .external_glob(module)
                .map_or(Value::Absent, |library| self.external(library, name, space))
                .into(),
        }
    }

    /// What a module stands for when it is used as a value.
    pub(super) fn whole(&mut self, meaning: Meaning<'a>) -> Meaning<'a> {
        let (Value::Module(module), true) = (meaning.value, self.rules.has(Policy::DefaultExports))
        else {
            return meaning;
        };
        let Some(whole) = self.project.members_named(module, Decl::WHOLE_MODULE).last() else {
            return meaning;
        };
        self.step(meaning, |this| {
            let inner = this.declared(whole, Space::Value);
            if inner.value == meaning.value { meaning } else { this.whole(inner) }
        })
    }

    /// A library all of whose names a module imports.
    pub(super) fn external_glob(&mut self, module: DeclRef) -> Option<Value<'a>> {
        self.world.globs(module, None).into_iter().find_map(|glob| {
            match self.declared(glob, Space::Type).value {
                library @ Value::External { .. } => Some(library),
                _ => None,
            }
        })
    }

    /// What a module declares under a name, or else gets from a glob. `seen` ends cycles of globs.
    fn in_module(
        &mut self,
        module: DeclRef,
        name: &'a str,
        space: Space,
        user: FileId,
        seen: &mut Vec<DeclRef>,
    ) -> Option<Meaning<'a>> {
        let project = self.project;
        let modules = &self.family.modules;
        let is_visible = |decl: &DeclRef| {
            !project.decl(*decl).flags.has(Flags::PRIVATE) || modules.is_inside(user, decl.file)
        };
        let in_package = modules
            .package_members(module.file, name, user)
            .filter(|_| module.decl == DeclId::ROOT);
        let own = in_package
            .unwrap_or_else(|| project.members_named(module, name).filter(is_visible).collect());
        if let Some(found) = self.choose(own, space) {
            return Some(found);
        }
        let mut globs =
            self.world.globs(module, Some(name)).into_iter().filter(is_visible).peekable();
        globs.peek()?;
        seen.push(module);
        globs.find_map(|glob| match self.declared(glob, Space::Type).value {
            Value::Module(source)
                if !seen.contains(&source) && modules.glob_passes(source.file, name) =>
            {
                self.step(None, |this| this.in_module(source, name, space, user, seen))
            }
            // A module for each platform.
            union @ Value::Union(_) if name != "default" => {
                let found = self.member(union, name, space);
                found.decl.map(|_| found)
            }
            // An enum's variants.
            Value::Type(source, _) => {
                self.choose(project.members_named(source, name).collect(), space)
            }
            _ => None,
        })
    }

    /// The meaning of a name that has these declarations in one scope; `None` if none of them
    /// applies.
    pub(super) fn choose(&mut self, mut decls: Vec<DeclRef>, space: Space) -> Option<Meaning<'a>> {
        let project = self.project;
        if self.rules.has(Policy::SeparateNamespaces) && space == Space::Type {
            decls.retain(|&decl| {
                !matches!(project.decl(decl).kind, DeclKind::Function | DeclKind::Variable)
            });
        }
        if decls.len() > 1 {
            prefer(&mut decls, |decl| !project.decl(decl).flags.has(Flags::FALLBACK));
        }
        if decls.len() > 1 && self.rules.has(Policy::Overloading) {
            prefer(&mut decls, |decl| project.decl(decl).kind == DeclKind::Variable);
            prefer(&mut decls, |decl| project.decl(decl).kind != DeclKind::Function);
        }
        // An import of nothing, or of itself, hides nothing.
        let applies = |(decl, meaning): &(DeclRef, Meaning)| {
            project.decl(*decl).kind != DeclKind::Link
                || !matches!(meaning.value, Value::Absent | Value::Nothing)
        };
        let mut meanings =
            decls.iter().map(|&decl| (decl, self.declared(decl, space))).filter(applies);
        // Nearly every name has one declaration, which needs no list.
        if decls.len() <= 1 {
            return meanings.next().map(|(_, meaning)| meaning);
        }
        let mut meanings: Vec<_> = meanings.collect();
        if meanings.len() <= 1 {
            return meanings.pop().map(|(_, meaning)| meaning);
        }
        if self.rules.has(Policy::SeparateNamespaces) {
            prefer(&mut meanings, |(_, meaning)| {
                matches!(meaning.value, Value::Module(_)) == (space == Space::Type)
            });
            prefer(&mut meanings, |(_, meaning)| !meaning.value.is_external());
        } else {
            prefer(&mut meanings, |(decl, _)| {
                project.decl(decl).kind != DeclKind::Variable || project.decl(decl).symbol.is_some()
            });
            prefer(&mut meanings, |(decl, _)| project.decl(decl).flags.has(Flags::ANNOTATED));
        }
        let values: Vec<_> = meanings.iter().map(|(_, meaning)| meaning.value).collect();
        let decl = meanings
            .iter()
            .find(|(_, meaning)| !meaning.value.is_external())
            .unwrap_or(&meanings[0])
            .1
            .decl;
        Some(Meaning { value: self.union(&values), decl })
    }
}

/// Keeps only the items that pass a test, if any does.
pub fn prefer<T: Copy>(items: &mut Vec<T>, mut test: impl FnMut(T) -> bool) {
    if items.len() > 1 && items.iter().any(|&item| test(item)) {
        items.retain(|&item| test(item));
    }
}
