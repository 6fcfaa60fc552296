//! One language's properties are the getters and setters of another in its family.

use almanac_format::graph::FileId;

use super::asker::{Asker, Purpose};
use super::policy::Policy;
use super::value::{Meaning, Space, Value};
use super::{DeclRef, Evaluator};
use crate::facts::{DeclKind, Shape};

fn with_first(name: &str, change: fn(&char) -> char) -> String {
    let mut letters = name.chars();
    letters.next().map(|first| change(&first)).into_iter().chain(letters).collect()
}

impl<'a> Evaluator<'a> {
    fn is_of_other_language(&self, decl: DeclRef, user: FileId) -> bool {
        self.project.language(decl.file) != self.project.language(user)
    }

    fn has_accessors(&self) -> bool {
        self.rules.has(Policy::Accessors) && self.family.is_mixed
    }

    /// A method of another language that takes so many arguments.
    fn accessor(
        &mut self,
        of: Value<'a>,
        name: &str,
        count: usize,
        user: FileId,
    ) -> Option<Meaning<'a>> {
        let name = self.family.members.known(name)?;
        let mut found = Vec::new();
        self.add_candidates(of, name, Asker { file: user, purpose: Purpose::Any }, &mut found);
        let method = found.into_iter().find(|it| {
            self.arity(it.decl) == Some(count) && self.is_of_other_language(it.decl, user)
        })?;
        Some(Meaning {
            value: self.result(method.decl, method.bound, &[]),
            decl: Some(method.decl),
        })
    }

    /// What reading a property runs, unless the member that was `found` is of the user's language.
    pub(super) fn getter(
        &mut self,
        (of, name): (Value<'a>, &str),
        found: Option<DeclRef>,
        user: FileId,
    ) -> Option<Meaning<'a>> {
        if !self.has_accessors() || found.is_some_and(|it| !self.is_of_other_language(it, user)) {
            return None;
        }
        let getter = match name.strip_prefix("is") {
            Some(rest) if rest.starts_with(char::is_uppercase) => name.to_owned(),
            _ if name.starts_with(char::is_uppercase) => return None,
            _ => format!("get{}", with_first(name, char::to_ascii_uppercase)),
        };
        self.accessor(of, &getter, 0, user)
    }

    /// The setter that goes with a getter.
    pub(super) fn setter(&mut self, getter: DeclRef, user: FileId) -> Option<DeclRef> {
        let name = self.project.name(getter);
        let property = name.strip_prefix("get").or(name.strip_prefix("is"))?;
        let owner = self.project.owner(getter).filter(|_| self.arity(getter).is_some())?;
        self.accessor(Value::This(owner), &format!("set{property}"), 1, user)?.decl
    }

    /// The property of another language for which a call's name is an accessor, as a function.
    pub(super) fn accessed(
        &mut self,
        of: Value<'a>,
        name: &'a str,
        user: FileId,
    ) -> Option<Meaning<'a>> {
        let rest = ["get", "set", "is"].iter().find_map(|start| name.strip_prefix(start));
        let rest = rest.filter(|_| self.has_accessors())?;
        let names =
            [with_first(rest, char::to_ascii_lowercase), format!("is{rest}"), rest.to_owned()];
        names.iter().find_map(|property| {
            let known = self.family.members.known(property);
            let found = match of {
                Value::Namespace(path) => {
                    let first = *self.family.namespaces.members(path, property).first()?;
                    self.declared(first, Space::Value)
                }
                _ => self.member(of, known?, Space::Value),
            };
            let decl = found.decl.filter(|&it| {
                self.project.decl(it).kind == DeclKind::Variable
                    && self.is_of_other_language(it, user)
            })?;
            Some(Meaning {
                value: self.container(Shape::Callable, &[found.value]),
                decl: Some(decl),
            })
        })
    }
}
