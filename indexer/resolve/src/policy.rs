//! The ways in which languages differ for the evaluator. A language lists those that hold for it.

#[derive(Clone, Copy)]
pub enum Policy {
    /// Every expression has one type, so the first of several values speaks for all.
    OneType,
    /// A type has only the members that are declared for it, and a value is never a module.
    ClosedTypes,
    /// Arguments have just the types of their parameters, and a type argument that is not inferred
    /// is not its bound.
    ExactSignatures,
    /// A function may leave out the parameters that it does not need.
    OptionalParameters,
    /// Types and modules have names apart from those of values.
    SeparateNamespaces,
    /// No other package can name what is not exported.
    EnforcedPrivacy,
    /// Calling a type converts a value or makes a variant, and runs no code.
    CallsConvert,
    /// Calling something of a library may convert to a type of that name.
    ConversionsKeepNames,
    /// A signature without a result differs from every one that has a result.
    StrictNothing,
    /// Members are looked for breadth first, and not with a shared base after all its heirs.
    NearestBaseFirst,
    /// The members of a base are promoted: none overrides them, and their receiver stays the base.
    Embedding,
    /// A type can say which interfaces it implements, so one that only fits may do so by chance.
    DeclaredInterfaces,
    /// Extensions implement interfaces, also for the types of libraries, and a call means one of
    /// them.
    Traits,
    /// A library's type may stand for its type argument.
    Dereferencing,
    /// The type arguments or the type in front of a library's function say what it gives.
    TypedResults,
    /// A library function takes its callback last, and gives it what its receiver holds.
    CallbacksLast,
    /// Indexing is an expression of its own, so square brackets on a value hold type arguments.
    IndexSyntax,
    /// Any object or function can be given members, and any function can construct.
    Prototypes,
    /// A module's names are not its exports, and it may stand for one value.
    DefaultExports,
    /// A module may be reachable only as a member of another.
    InnerModules,
    /// A path may start with a package that nothing has imported.
    ImplicitPackages,
    /// The files of a folder share one scope, and are imported together.
    SharedPackages,
    /// Files say which namespace they add to, and names are looked up through scopes that see
    /// namespaces, types and receivers.
    Namespaces,
    /// Functions may share a name with each other and with a field. A call means the one that fits
    /// its arguments best.
    Overloading,
    /// An overload that needs no variable list of arguments beats one that does, whatever the types.
    VariadicsLast,
    /// The nearest type that has a fitting overload hides those of its bases.
    NearestOverloads,
    /// Type arguments tell overloads apart, and so does what a lambda gives.
    ReifiedGenerics,
    /// A function's twin for another build is what a call may mean too.
    ConditionalTwins,
    /// A lone name may be an extension of any value that a scope around it sees, and a type's name
    /// stands for its companion.
    ImplicitReceivers,
    /// A value may be passed as any type that has a constructor for it.
    ConvertingConstructors,
    /// A function is also looked for in the namespaces of its arguments' types.
    ArgumentLookup,
    /// A property is the getter and the setter of its name to the family's other language.
    Accessors,
    /// A [`crate::facts::Flags::FALLBACK`] is one platform's form of the declaration that lacks
    /// the flag.
    PlatformForms,
}

/// A set of them.
#[derive(Clone, Copy)]
pub struct Policies(u64);

impl Policies {
    pub const fn of(policies: &[Policy]) -> Self {
        match policies {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub(crate) fn has(self, policy: Policy) -> bool {
        self.0 & 1 << policy as u32 != 0
    }
}
