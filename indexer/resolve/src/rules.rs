//! What a language tells the shared resolver about itself.

use almanac_format::graph::{FileId, Language};

use super::conversion::{Fit, Given};
use super::policy::{Policies, Policy};
use super::{DeclRef, Linker, Project, Stretch};
use crate::facts::{DeclId, FileFacts, Shape};
use crate::framework::{Framework, LibraryType};

pub struct Rules {
    pub languages: &'static [Language],
    pub modules: for<'a> fn(&'a Project<'a>) -> Box<dyn Modules + 'a>,
    pub library_type: fn(name: &str) -> Option<LibraryType>,
    /// Whether a name means something that nothing has declared or imported.
    pub is_built_in: fn(name: &str) -> bool,
    /// `owner` is the last name of the module or type that has the function; empty for a built-in.
    pub library_function: fn(owner: &str, name: &str) -> Option<Effect>,
    /// With no shape: a method that any value has unless its type defines it.
    pub library_method: fn(Option<Shape>, name: &str) -> Option<Effect>,
    /// Which of a container's items a field of it holds.
    pub library_field: fn(Shape, name: &str) -> Option<usize>,
    /// The built-in type of a literal as written, or of such a type's name.
    pub literal_type: fn(text: &str) -> Option<&'static str>,
    /// Whether something may be passed as the library's type with this name, which is not its own.
    pub converts: fn(from: Given, to: &str) -> Fit,
    /// What `converts` is told of a container whose type is not written anywhere.
    pub container_name: fn(Shape) -> &'static str,
    /// The type of the container that a library's function of this name gives, if that is always
    /// the same.
    pub result_name: fn(function: &str) -> Option<&'static str>,
    /// The type of a sum of two built-in types; empty if that is not known.
    pub promoted: fn(left: &str, right: &str) -> &'static str,
    /// The type that a type parameter without a bound counts as; empty if it takes any exactly.
    pub top_type: &'static str,
    /// Whether a library's type with this name gives no members to the classes that derive from it.
    pub is_bare_interface: fn(name: &str) -> bool,
    /// Whether an import names the standard library, which no other repository provides.
    pub is_standard: fn(package: &str) -> bool,
    pub policies: Policies,
    /// The methods with a meaning of their own; empty where the language has none.
    pub constructor: &'static str,
    pub call_operator: &'static str,
    pub missing_member: &'static str,
    pub index_operator: &'static str,
    pub dereference: &'static str,
    pub subclass_hook: &'static str,
    /// Methods that lead from a type towards what a loop over it yields.
    pub iteration: &'static [&'static str],
    pub maps_yield_keys: bool,
    /// Methods of containers whose callback does not get an item first.
    pub unfed_callbacks: &'static [&'static str],
    /// Those whose callback gets two items.
    pub comparing_callbacks: &'static [&'static str],
    /// Library functions whose result may be of any type of the repository.
    pub opaque_results: &'static [&'static str],
    /// Whether library types use a name so much that it alone is no reason for a guess.
    pub is_common_method: fn(name: &str) -> bool,
    /// Library functions and methods that leave the text of a string as it is.
    pub string_conversions: &'static [&'static str],
    pub frameworks: &'static [&'static Framework],
    /// Built-in values, each with the global interface to which a repository can add members.
    pub global_objects: &'static [(&'static str, &'static str)],
}

impl Rules {
    /// What a language starts from.
    pub const NONE: Self = Self {
        languages: &[],
        modules: |_| Box::new(NoModules),
        library_type: |_| None,
        is_built_in: |_| false,
        library_function: |_, _| None,
        library_method: |_, _| None,
        library_field: |_, _| None,
        literal_type: |_| None,
        converts: |_, _| Fit::Perhaps,
        container_name: |_| "",
        result_name: |_| None,
        promoted: |_, _| "",
        top_type: "",
        is_bare_interface: |_| false,
        is_standard: |_| false,
        policies: Policies::of(&[]),
        constructor: "",
        call_operator: "",
        missing_member: "",
        index_operator: "",
        dereference: "",
        subclass_hook: "",
        iteration: &[],
        maps_yield_keys: false,
        unfed_callbacks: &[],
        comparing_callbacks: &[],
        opaque_results: &[],
        is_common_method: |_| false,
        string_conversions: &[],
        frameworks: &[],
        global_objects: &[],
    };

    pub(super) fn has(&self, policy: Policy) -> bool {
        self.policies.has(policy)
    }

    pub(super) fn is_common(&self, method: &str) -> bool {
        method.starts_with("__") && method.ends_with("__") || (self.is_common_method)(method)
    }
}

/// Where an import leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Located<'a> {
    Module(DeclRef),
    /// A package that is only a folder.
    Folder(&'a str),
    External,
    /// It should be in the repository, and is not.
    Missing,
}

impl Located<'_> {
    pub fn file(file: FileId) -> Self {
        Self::Module(DeclRef { file, decl: DeclId::ROOT })
    }
}

/// A language's way of finding modules in one repository.
pub trait Modules: Send + Sync {
    fn locate(&self, from: FileId, specifier: &str) -> Located<'_>;

    /// A hash of all that its tables hold, without any [`DeclId`]. It may leave out what follows
    /// from paths and settings, and lists of declarations under their own names. With `None`, each
    /// edit in the language has a watcher resolve every file again.
    fn digest(&self) -> Option<u64> {
        None
    }

    /// Brings its tables up to an edit that has left all settings alone, or returns false to be made
    /// anew.
    fn take_in(&mut self, _file: FileId, _before: &FileFacts) -> bool {
        false
    }

    /// The files besides the one `found` that an import may load: on another platform, or as a
    /// pattern.
    fn alternatives(&self, _from: FileId, _specifier: &str, _found: FileId) -> Vec<FileId> {
        Vec::new()
    }

    /// Whether an import of which only types are used, and whose usage is thus `Type`, still runs.
    fn keeps_unused_imports(&self, _file: FileId) -> bool {
        false
    }

    /// The specifier of a module among the [`Self::offered`], where every module is.
    fn specifier(&self, _module: FileId) -> Option<String> {
        None
    }

    /// The modules that another repository can import, by their specifiers.
    fn offered(&self) -> Vec<(String, FileId)> {
        Vec::new()
    }

    /// What a name means that no scope of the file declares.
    fn implicit(&self, _from: FileId, _name: &str) -> Option<Located<'_>> {
        None
    }

    /// A member of a module that the module does not declare.
    fn submodule(&self, _of: Located, _name: &str) -> Option<Located<'_>> {
        None
    }

    /// Whether importing everything from a file brings this name.
    fn glob_passes(&self, _from: FileId, _name: &str) -> bool {
        true
    }

    /// Whether a file may see the private names of a module's file.
    fn is_inside(&self, _file: FileId, _module: FileId) -> bool {
        true
    }

    /// Where several files share one scope: its declarations of a name, as the file `user` sees
    /// them.
    fn package_members(&self, _of: FileId, _name: &str, _user: FileId) -> Option<Vec<DeclRef>> {
        None
    }

    /// Where several files share one scope: whether another than this one declares a name, for any
    /// platform.
    fn has_twin(&self, _file: FileId, _name: &str) -> bool {
        false
    }

    /// Leaves those of a namespace's declarations of one name that the file `user` can mean.
    fn keep_visible(&self, _user: FileId, _decls: &mut Vec<DeclRef>) {}

    /// At least the files that `user` sees, if that is known and takes at most so many stretches.
    fn sight(&self, _user: FileId, _most: usize) -> Option<Vec<Stretch>> {
        None
    }

    /// Where declarations are written apart from their definitions.
    fn linker(&self) -> Option<&dyn Linker> {
        None
    }

    /// Whether a file is built for a platform that has the part of a type in the file `part`.
    fn shares_platform(&self, _user: FileId, _part: FileId) -> bool {
        true
    }

    fn package_files(&self, _of: FileId) -> &[FileId] {
        &[]
    }
}

struct NoModules;

impl Modules for NoModules {
    fn locate(&self, _: FileId, _: &str) -> Located<'_> {
        Located::Missing
    }

    fn digest(&self) -> Option<u64> {
        Some(0)
    }
}

/// What a library function makes of its subject: the receiver, or else the first argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Same,
    /// A value of the type that the subject names.
    Instantiate,
    /// One value with the members of all arguments.
    Merge,
    /// What a loop over the subject yields.
    Element,
    /// What indexing the subject gives.
    Value,
    /// The first of a pair.
    First,
    /// The subject's second type argument.
    Second,
    Wrap(Shape),
    Empty(Shape),
    /// A container of the arguments, or of the items of an array that is given instead.
    Gather(Shape),
    /// The argument. If that is an empty list, it gets the subject's items.
    Fill,
    /// A container of [`Effect::Element`].
    Collect(Shape),
    /// A container of [`Effect::Value`].
    Values(Shape),
    Keys,
    Entries,
    Enumerate,
    Zip,
    Flatten,
    /// A container of the callback's results.
    Map,
    FlatMap,
    /// The callback's result.
    Then,
    /// Nothing. It takes a value of the subject's second type argument, or a function that makes
    /// one.
    Update,
    /// A value of the library's type with this name.
    Named(&'static str),
    /// It is no function: reading it has this effect.
    Property(&'static Effect),
    /// No value at all.
    Nothing,
    /// Nothing of the repository's.
    Plain,
    /// It may be anything.
    Opaque,
}
