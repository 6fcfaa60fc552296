//! The small language of declarations and expressions into which every source language is lowered.
//!
//! It keeps only what decides the target of a name. Locals have no entry: a use of one is the
//! expression that it was bound to. A type is written as an expression for a value of that type.

use std::borrow::Cow;

use super::ids::{DeclId, ExprId, List, Name, PartIndex, SymbolIndex};
use super::wire::{Reader, Wire, Writer, record, tags, variants};

tags! {
    /// Says what a [`Decl`]'s `value` and `inputs` hold.
    pub enum DeclKind {
        Module,
        /// A block with items of its own, which also sees those of its `outer` scope: `value`, and
        /// the members of its `inputs`.
        Block,
        /// What one file adds to the package or namespace whose dotted path is its name.
        Namespace,
        /// A class, struct, enum, variant or object literal. `inputs` are its bases; `value` is its
        /// underlying type.
        Type,
        /// An interface or trait. `inputs` are its bases.
        Interface,
        /// Members that are added to the type `value` from outside. `inputs` holds the trait that
        /// they implement.
        Extension,
        /// `inputs` are the types of its parameters, without the receiver; `value` is its result.
        Function,
        Variable,
        /// Another name for `value`, which is no definition itself: an import or an export.
        Link,
        /// Makes all members of `value` visible in its owner, under [`Decl::GLOB`].
        Glob,
        TypeAlias,
        /// `inputs` are its bounds.
        TypeParameter,
        /// Offers `value` to every file, as [`Expr::Registered`].
        Registration,
    }
}

/// Properties of a [`Decl`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub(super) u32);

impl Wire for Flags {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
    }

    #[inline]
    fn read(from: &mut Reader) -> Option<Self> {
        u32::read(from).map(Self)
    }
}

impl Flags {
    /// A variable whose type is written out, which outranks whatever is assigned to it.
    pub const ANNOTATED: Self = Self(1);
    /// A function whose last input takes all further arguments.
    pub const VARIADIC: Self = Self(2);
    /// Used only if no namesake lacks the flag: an overload's signature, or code for another
    /// platform.
    pub const FALLBACK: Self = Self(4);
    /// A member of the class and not of its instances, in a language that keeps the two apart.
    pub const STATIC: Self = Self(8);
    /// A type whose `inputs` end in interfaces that it implements without inheriting from them,
    /// or a member that implements one and has no name of its own.
    pub const IMPLEMENTS: Self = Self(16);
    /// An import that a glob of its module does not pass on, except to the module's descendants;
    /// or a method that no other file can call.
    pub const PRIVATE: Self = Self(32);
    /// An interface that a type implements by having its members, without saying so.
    pub const STRUCTURAL: Self = Self(64);
    /// A member of an interface that a type may lack.
    pub const OPTIONAL: Self = Self(128);
    /// A member that is known from an assignment to it, and not from a declaration.
    pub const ASSIGNED: Self = Self(256);
    /// A name that every file sees without importing it.
    pub const GLOBAL: Self = Self(512);
    /// A function that may fill a router before it returns it.
    pub const ROUTES: Self = Self(1 << 10);
    /// A function that stores an argument where it outlives the call.
    pub const KEEPS: Self = Self(1 << 11);
    /// One of several declarations that together make a type.
    pub const PARTIAL: Self = Self(1 << 12);
    /// A function or property that is used as a member of its first input.
    pub const EXTENDS: Self = Self(1 << 13);
    /// The method of an interface that a lambda implements.
    pub const FUNCTIONAL: Self = Self(1 << 14);
    /// It only announces a definition, as a prototype does.
    pub const ANNOUNCES: Self = Self(1 << 20);
    /// Some builds leave it out.
    pub const CONDITIONAL: Self = Self(1 << 21);
    /// Only a build for another system has it.
    pub const FOREIGN: Self = Self(1 << 22);
    /// A file can use it only by including it.
    pub const INTERNAL: Self = Self(1 << 23);
    /// A method that says that it can be overridden, in a language where others cannot.
    pub const VIRTUAL: Self = Self(1 << 24);
    /// A constructor that converts nothing unasked.
    pub const EXPLICIT: Self = Self(1 << 25);
    /// A macro that makes names of its arguments, or passes them on to what may.
    pub const PASTES: Self = Self(1 << 26);
    /// A method that can be called on a constant, or the scope of its body.
    pub const CONSTANT: Self = Self(1 << 27);
    /// A method whose definition, if it has one, runs only when a call names its class.
    pub const PURE: Self = Self(1 << 19);

    /// A scope that sees the types of its namespaces, and not the namespaces inside them.
    pub const SHALLOW: Self = Self(1 << 27);
    /// A member that a subtype's namesake hides, and does not override.
    pub const FINAL: Self = Self(1 << 28);
    /// A lambda whose body cannot be that of a function without a result.
    pub const GIVES: Self = Self(1 << 29);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn set(&mut self, flag: Self, on: bool) {
        self.0 = if on { self.0 | flag.0 } else { self.0 & !flag.0 };
    }
}

record! {
    /// Something that a name can mean, or that has members.
    pub struct Decl {
        kind: DeclKind,
        name: Name,
        /// Whose member it is; `None` if only the code around it can name it.
        owner: Option<DeclId>,
        symbol: Option<SymbolIndex>,
        /// What stands for it in the graph if it is no definition.
        part: Option<PartIndex>,
        flags: Flags,
        value: ExprId,
        inputs: List,
        /// Its type parameters.
        generics: List,
        /// The signatures by which callers see a function, if it has several.
        overloads: List,
        /// The names of a function's `inputs`, with a space between them.
        parameters: Name,
        /// What tells a [`crate::Linker`] which of its namesakes are the same thing.
        linkage: Name,
    }
}

impl Decl {
    /// The name of every [`DeclKind::Glob`].
    pub const GLOB: &str = "*";
    /// The member that stands for a module as a whole, as `module.exports` does.
    pub const WHOLE_MODULE: &str = "export=";
    /// The name of a constructor that is written with the name of its class.
    pub const CONSTRUCTOR: &str = "<init>";

    /// The member of a type whose own members are reached through the type's name.
    pub const COMPANION: &str = "<companion>";
    /// The name of a function that turns its one input into its result unasked.
    pub const CONVERSION: &str = "<convert>";

    /// The name of a type, where namesakes with other numbers of parameters are other types.
    pub fn generic(name: &str, parameters: usize) -> Cow<'_, str> {
        if parameters == 0 { name.into() } else { format!("{name}`{parameters}").into() }
    }

    /// A name without what [`Self::generic`] has added.
    pub fn plain(name: &str) -> &str {
        let rest = name.trim_end_matches(|it: char| it.is_ascii_digit());
        rest.strip_suffix('`').filter(|_| rest != name).unwrap_or(name)
    }

    /// The name under which a class has the strings that its methods assign to a declared field.
    pub fn assigned(field: &str) -> String {
        format!("{field}=")
    }
}

tags! {
    /// The library types through which the repository's own types can be followed.
    pub enum Shape {
        /// Any collection of one item type.
        List,
        /// An iterator, generator or channel.
        Stream,
        /// Keys, then values.
        Map,
        /// Rust's `Option` and `Result`: the value, then the error.
        Optional,
        /// A lock or context manager, which hands out what it holds.
        Guard,
        Tuple,
        /// The result, then the parameters.
        Callable,
        /// After the parameters of a `Callable`: what `this` is in it.
        Receiver,
        /// The class of its one item.
        Class,
        /// The result of a test, which proves that its first argument has this type.
        Proof,
        /// The base of a UI component: its props, then its state.
        Component,
    }
}

variants! {
    pub enum Expr {
        Unknown,
        /// `None`, `null`, or code that does not return.
        Nothing,
        /// A string, number or other built-in value.
        Primitive,
        Same(expr: ExprId),
        /// A value that cannot be changed, which tells some overloads apart.
        Constant(value: ExprId),
        /// A built-in value of a kind that tells overloads apart: a type's name, or a literal as
        /// written. A short string is `"` and its text.
        Literal(text: Name),
        /// `value`, which is this string.
        Text(value: ExprId, text: Name),
        /// `value`, and what it is put together from: the pieces of a string, lists that are added
        /// up, or the one value that a declared type hides.
        Built(value: ExprId, parts: List),
        Decl(decl: DeclId),
        /// A name that is looked up from a module or block outwards, once all files are known.
        Free(scope: DeclId, name: Name),
        /// A module, by its specifier.
        Import(specifier: Name),
        /// A name that has one meaning as a value and another as a type.
        Either(value: ExprId, as_type: ExprId),
        Member(of: ExprId, name: Name),
        /// The key of a literal: the `field` of a struct, or the `value` that indexes a collection.
        Keyed(field: ExprId, value: ExprId),
        /// A named argument of a call, which is a field if the callee is a class made of its
        /// fields.
        Keyword(callee: ExprId, name: Name),
        /// As `Member`, with a type or module on the left.
        Path(of: ExprId, name: Name),
        Call(callee: ExprId, arguments: List),
        /// As `Call`, and even a plain function makes an instance.
        New(callee: ExprId, arguments: List),
        /// A value of a type.
        Typed(head: ExprId, arguments: List),
        /// Square brackets: type arguments or an index, whichever `of` takes.
        Apply(of: ExprId, arguments: List),
        Container(shape: Shape, items: List),
        /// What a loop over the value yields, or what an optional holds.
        Element(of: ExprId),
        Key(of: ExprId),
        Index(of: ExprId),
        Nth(of: ExprId, position: u32),
        /// The variant or struct `as_type`, with the type arguments of the value that a pattern has
        /// matched.
        Matched(value: ExprId, as_type: ExprId),
        /// Those alternatives of a value whose member `name` can be the [`Expr::Literal`] `word`.
        Tagged(of: ExprId, name: Name, word: Name),
        /// The type that a test has proved, if its result is a [`Shape::Proof`].
        Proved(test: ExprId),
        /// One of several values.
        Union(alternatives: List),
        /// A value that has all of these types.
        Intersection(parts: List),
        /// The receiver inside a type's methods, which may be of a subtype.
        This(of: DeclId),
        Super(of: DeclId),
        /// A function's parameter, as its body sees it.
        Parameter(function: DeclId, position: u32),
        /// The type that a call's callee wants for an argument.
        Expected(call: ExprId, position: u32),
        /// The type of a parameter of a function type.
        Input(of: ExprId, position: u32),
        /// The first parameter of a function type, or `outer` if it has none.
        SoleInput(of: ExprId, outer: ExprId),
        /// The [`Shape::Receiver`] of a function type, or `outer` if it has none.
        Receiver(of: ExprId, outer: ExprId),
        /// What the nearest [`DeclKind::Registration`]s of a name offer, if there are any.
        Registered(name: Name, otherwise: ExprId),
        /// A string that picks something out of a value, and so may be the name of a member.
        Entry(of: ExprId, name: Name),
        /// All the fields of a value, which a literal gives by position.
        Fields(of: ExprId),
        /// An [`Expr::Member`] that may also be an extension which `scope` sees.
        Scoped(member: ExprId, scope: DeclId),
        /// What arithmetic on two values of built-in types gives.
        Promoted(left: ExprId, right: ExprId),
    }
}
