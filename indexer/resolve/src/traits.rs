//! Finds the methods that the repository's traits add to a library's type, or to every type.

use almanac_format::graph::FileId;

use super::policy::Policy;
use super::value::{MAX_ALTERNATIVES, Meaning, Space, Value};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclId, DeclKind};

/// A method that an implementation of a trait brings.
struct Offer {
    implemented: DeclRef,
    extension: DeclRef,
    method: DeclRef,
}

impl<'a> Evaluator<'a> {
    /// Where several traits bring it, it is unknown unless `user` has just one of them in scope.
    pub(super) fn foreign_extension(
        &mut self,
        of: Value<'a>,
        name: &'a str,
        user: Option<FileId>,
    ) -> Option<Meaning<'a>> {
        if !self.rules.has(Policy::Traits)
            || self.rules.is_common(name)
            || self.family.members.get(name).is_none_or(|named| named.methods.is_empty())
        {
            return None;
        }
        let extensions = self.foreign_extensions_with(name).into_iter();
        let offers = extensions.filter_map(|extension| self.offer(extension, name));
        let mut offers = Vec::from_iter(offers.take(MAX_ALTERNATIVES));
        if offers.is_empty() {
            return None;
        }
        offers.retain(|offer| self.applies(offer, of));
        if offers.is_empty() {
            return of.holder().is_none().then(|| Value::Unknown.into());
        }
        if let Some(user) = user {
            let imported = self.imported_types(user);
            offers.retain(|it| {
                imported.contains(&it.implemented) || self.names(user, it.implemented)
            });
        }
        Some(match &offers[..] {
            [first, others @ ..] if others.iter().all(|it| it.implemented == first.implemented) => {
                let bindings = self.bindings_of(first.extension, of, Some(of));
                Meaning { value: Value::Function(first.method, bindings), decl: Some(first.method) }
            }
            _ => Value::Unknown.into(),
        })
    }

    fn offer(&mut self, extension: DeclRef, name: &str) -> Option<Offer> {
        let project = self.project;
        let traits = self.values(extension.file, project.decl(extension).inputs, Space::Value);
        let &Value::Instance(implemented, _) = traits.first()? else { return None };
        let declared = project.members_named(implemented, name).next()?;
        let method = project.members_named(extension, name).next().unwrap_or(declared);
        Some(Offer { implemented, extension, method })
    }

    fn applies(&mut self, offer: &Offer, of: Value<'a>) -> bool {
        match (self.value_of(offer.extension), of) {
            // `impl<T: Trait> Trait for &T` only forwards.
            (Value::Placeholder(parameter), _) => {
                let bounds = self.lineage(parameter);
                !self.slice(bounds).iter().any(|bound| bound.holder() == Some(offer.implemented))
            }
            (Value::External { name: target, .. }, Value::External { name, .. }) => target == name,
            (Value::Container(target, _), Value::Container(shape, _)) => target == shape,
            _ => false,
        }
    }

    /// Those that a file imports one by one, under any name or none.
    fn imported_types(&mut self, file: FileId) -> Vec<DeclRef> {
        let links = self.world.decls_of_kind(file, DeclKind::Link);
        links.filter_map(|link| self.declared(link, Space::Type).decl).collect()
    }

    /// Whether a file declares this type, or has it by its own name.
    fn names(&mut self, file: FileId, decl: DeclRef) -> bool {
        let (module, name) = (DeclRef { file, decl: DeclId::ROOT }, self.project.name(decl));
        decl.file == file || self.module_member(module, name, Space::Type, file).decl == Some(decl)
    }
}
