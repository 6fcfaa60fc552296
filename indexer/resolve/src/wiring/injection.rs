//! Hands the results of providers, such as a test's fixtures, to the parameters of their names.

use almanac_format::graph::FileId;
use almanac_format::graph::reason::AUTOMATIC;
use almanac_format::paths::{ancestors, join};
use rayon::prelude::*;

use crate::edges::FileResolver;
use crate::facts::{DeclId, DeclKind, Shape};
use crate::framework::{Act, Arg, Injection, lists};
use crate::project::Invocation;
use crate::value::{Space, Value};
use crate::world::{MAX_GUESSES, World};
use crate::{DeclRef, Evaluator};

struct Provider {
    function: DeclRef,
    name: String,
    is_automatic: bool,
    injection: &'static Injection,
}

impl World<'_> {
    pub fn with_providers(mut self) -> Self {
        let provides = |family: &&crate::world::Family| {
            let mut rows = family.rules.frameworks.iter().flat_map(|it| it.decorators);
            rows.any(|(_, act)| matches!(act, Act::Provides(_)))
        };
        let files: Vec<_> =
            self.families().iter().filter(provides).flat_map(|it| &it.files).copied().collect();
        let found: Vec<_> =
            files.par_iter().flat_map_iter(|&file| self.providers_in(file)).collect();
        for Provider { function, name, is_automatic, injection } in found {
            let Some(owner) = self.project.owner(function) else { continue };
            let providers = &mut self.providers;
            providers.injection = Some(injection);
            providers.all.insert(function);
            providers.by_scope.entry(owner).or_default().insert(name.clone(), function);
            if is_automatic {
                providers.automatic.entry(owner).or_default().push(function);
            }
            let is_plugin = owner.decl == DeclId::ROOT
                && !self.project.path(owner.file).ends_with(injection.shared)
                && !self
                    .project
                    .members(owner)
                    .any(|it| lists(injection.consumers, self.project.name(it)));
            if is_plugin {
                providers.of_plugins.entry(name).or_default().push(function);
            }
        }
        self
    }

    fn providers_in(&self, file: FileId) -> Vec<Provider> {
        let Some(mut evaluator) = Evaluator::new(self, file) else { return Vec::new() };
        let mut found = Vec::new();
        for decoration in self.project.decorations_in(file) {
            evaluator.refuel();
            for one in evaluator.acts(&evaluator.family.catalogue.decorators, decoration.call) {
                let (&Act::Provides(injection), Some(function)) =
                    (one.entry.rule, decoration.subject)
                else {
                    continue;
                };
                let name = evaluator.given_strings(decoration, injection.name).pop();
                let name = name.unwrap_or_else(|| self.project.name(function).to_owned());
                let is_automatic = evaluator.is_given_true(decoration, injection.automatic);
                found.push(Provider { function, name, is_automatic, injection });
            }
        }
        found
    }
}

impl<'a> Evaluator<'a> {
    /// The classes and modules whose providers a function sees, nearest first. There are none if it
    /// gets nothing injected.
    fn scopes(&mut self, function: DeclRef) -> Vec<DeclRef> {
        let project = self.project;
        let providers = &self.world.providers;
        let is_consumer = |it: &&Injection| {
            providers.all.contains(&function) || lists(it.consumers, project.name(function))
        };
        let (Some(injection), Some(owner)) =
            (providers.injection.filter(is_consumer), project.owner(function))
        else {
            return Vec::new();
        };
        let mut scopes = Vec::new();
        if owner.decl != DeclId::ROOT {
            let lineage = self.lineage(owner);
            scopes.extend(self.slice(lineage).iter().filter_map(|it| it.holder()));
        }
        let shared = ancestors(project.folder(function.file))
            .filter_map(|folder| project.file(&join(folder, injection.shared)?));
        let modules = std::iter::once(function.file).chain(shared);
        scopes.extend(modules.map(|file| DeclRef { file, decl: DeclId::ROOT }));
        scopes
    }

    fn provider(
        &mut self,
        consumer: DeclRef,
        scopes: &[DeclRef],
        name: &'a str,
    ) -> Option<DeclRef> {
        let providers = &self.world.providers;
        let in_scope = |&scope: &DeclRef| {
            let own = providers.by_scope.get(&scope).and_then(|named| named.get(name)).copied();
            let imported = || {
                let is_module = scope.decl == DeclId::ROOT;
                let found =
                    is_module.then(|| self.module_member(scope, name, Space::Value, scope.file));
                found?.decl.filter(|decl| providers.all.contains(decl))
            };
            // One that asks for its own name extends the one further out.
            own.or_else(imported).filter(|&found| found != consumer)
        };
        scopes.iter().find_map(in_scope)
    }

    pub(crate) fn provider_of(&mut self, function: DeclRef, name: &'a str) -> Option<DeclRef> {
        let scopes = self.scopes(function);
        self.provider(function, &scopes, name)
    }

    /// What a parameter without a type is handed.
    pub(crate) fn injected(&mut self, function: DeclRef, position: usize) -> Value<'a> {
        let name = self.project.facts(function.file).parameters(function.decl).nth(position);
        let provider = name.and_then(|name| self.provider_of(function, name));
        match provider.map(|provider| self.value_of(provider)) {
            Some(Value::Container(Shape::Stream, yielded)) => self.item(yielded, 0),
            result => result.unwrap_or(Value::Unknown),
        }
    }
}

impl<'a> FileResolver<'a> {
    /// Adds the edges from a function to the providers that run for it.
    pub(crate) fn inject(&mut self, function: DeclRef) {
        let project = self.evaluator.project;
        let providers = &self.evaluator.world.providers;
        let (Some(injection), Some(from)) = (providers.injection, project.symbol_of(function))
        else {
            return;
        };
        let line = project.symbol(from).line;
        let scopes = self.evaluator.scopes(function);
        for name in project.facts(self.file).parameters(function.decl) {
            self.need(function, &scopes, name);
        }
        if providers.all.contains(&function) {
            return self.out.dynamic.push((from, injection.kind.to_owned()));
        }
        for &provider in scopes.iter().filter_map(|scope| providers.automatic.get(scope)).flatten()
        {
            self.run(from, line, provider, AUTOMATIC);
        }
    }

    fn need(&mut self, function: DeclRef, scopes: &[DeclRef], name: &'a str) {
        let project = self.evaluator.project;
        let Some(from) = project.symbol_of(function).filter(|_| !scopes.is_empty()) else { return };
        let line = project.symbol(from).line;
        if let Some(provider) = self.evaluator.provider(function, scopes, name) {
            return self.run(from, line, provider, "injected by name");
        }
        let plugins = self.evaluator.world.providers.of_plugins.get(name);
        for &provider in plugins.filter(|it| it.len() <= MAX_GUESSES).into_iter().flatten() {
            self.may_run(from, line, provider, "injected by name, if its module is a plug-in");
        }
    }

    /// A decorator names providers for a function, or for each method of a class.
    pub(super) fn use_providers(&mut self, decoration: Invocation, names: Arg) {
        let project = self.evaluator.project;
        let Some(subject) = decoration.subject else { return };
        let all = std::iter::once(subject).chain(project.members(subject));
        let given = self.evaluator.given(decoration, names);
        for function in all.filter(|&it| project.decl(it).kind == DeclKind::Function) {
            let scopes = self.evaluator.scopes(function);
            for name in given.iter().filter_map(|&name| project.string(name)) {
                self.need(function, &scopes, name);
            }
        }
    }
}
