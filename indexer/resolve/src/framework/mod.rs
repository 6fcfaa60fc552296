//! The language in which a framework is described. The descriptions are the languages' own.
//!
//! A table's rows start with a pattern, `"get post"` or `"Router App: get post"`: the last name of
//! something that the framework's packages define, after the name before it if that matters. It is
//! matched against what a name resolves to, however it is spelled.

mod acts;
mod catalogue;
mod controllers;
mod conventions;
mod types;

pub use acts::{Act, Action, Arg, Injection, Method, Needs, Routing, RoutingKind};
pub(crate) use catalogue::{Catalogue, Entry, Table};
pub use controllers::{Controllers, Mark};
pub use conventions::{Convention, Folder, Settings};
pub use types::{Is, LibraryType};

pub type Rows<T> = &'static [(&'static str, T)];

/// A string of words is a list. Where it lists the repository's names, a `*` stands for any text.
pub struct Framework {
    /// As answers show it.
    pub name: &'static str,
    /// Each includes the modules below it.
    pub packages: &'static str,
    /// Whether its names may be used without an import.
    pub is_global: bool,
    /// Its routers' types, by which it is known in its own repository.
    pub own_types: &'static str,
    pub assumed: Assumed,
    pub calls: Rows<Act>,
    pub decorators: Rows<Act>,
    /// What deriving from its classes does.
    pub bases: Rows<Act>,
    /// What its calls give.
    pub results: Rows<Is>,
    pub fields: Rows<Is>,
    /// What its calls want for their callbacks.
    pub callbacks: Rows<Is>,
    pub types: Rows<LibraryType>,
    pub order: Order,
    /// Whether a router's `/` is served at the very path where it is mounted.
    pub has_bare_roots: bool,
    /// The method through which an object handles requests.
    pub handler_method: &'static str,
    /// The variable that holds a module's routes.
    pub module_router: &'static str,
    pub conventions: &'static [Convention],
    pub settings: Option<Settings>,
}

/// When a receiver of unknown type is taken for one of the framework's routers.
#[derive(Clone, Copy)]
pub enum Assumed {
    Never,
    /// In a file that imports the framework.
    Imported,
    Named(&'static str),
}

/// Which of a router's routes its middleware runs before.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    All,
    Later,
    Earlier,
}

impl Framework {
    /// What a description starts from.
    pub const NONE: Self = Self {
        name: "",
        packages: "",
        is_global: false,
        own_types: "",
        assumed: Assumed::Never,
        calls: &[],
        decorators: &[],
        bases: &[],
        results: &[],
        fields: &[],
        callbacks: &[],
        types: &[],
        order: Order::All,
        has_bare_roots: false,
        handler_method: "",
        module_router: "",
        conventions: &[],
        settings: None,
    };

    pub(crate) fn provides(&self, package: &str) -> bool {
        let is_below = |root| {
            let rest = package.strip_prefix(root);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
        };
        package.is_empty() && self.is_global || self.packages.split_whitespace().any(is_below)
    }

    fn acts(&self) -> impl Iterator<Item = &'static (&'static str, Act)> {
        self.calls.iter().chain(self.decorators)
    }

    /// The named arguments and the keys of options that it reads, which facts must keep.
    pub fn options(&self) -> impl Iterator<Item = &'static str> {
        self.acts().flat_map(|(_, act)| act.options())
    }

    /// The calls and decorators that do something.
    pub fn names(&self, does: fn(&Act) -> bool) -> impl Iterator<Item = &'static str> {
        let rows = self.acts().filter(move |(_, act)| does(act));
        rows.flat_map(|(pattern, _)| catalogue::parse(pattern).1.split_whitespace())
    }
}

/// Whether a list of words has a name, where `*` stands for any text and `[A-Z]` for any name in
/// capitals.
pub(crate) fn lists(words: &str, name: &str) -> bool {
    words.split_whitespace().any(|word| match word.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None if word == "[A-Z]" => !name.is_empty() && !name.contains(char::is_lowercase),
        None => word == name,
    })
}
