//! The closed sets of words that the graph uses. Numbers and names are part of the format: add,
//! never reuse.

use crate::vocabulary;

vocabulary! {
    /// What a file is written in.
    pub enum Language {
        /// Any other text: searched as a whole file.
        Text = 0 as "text",
        Python = 1 as "python",
        Go = 2 as "go",
        JavaScript = 3 as "javascript",
        TypeScript = 4 as "typescript",
        Rust = 5 as "rust",
        Markdown = 6 as "markdown",
        ReStructuredText = 7 as "restructuredtext",
        AsciiDoc = 8 as "asciidoc",
        Java = 9 as "java",
        C = 10 as "c",
        Cpp = 11 as "cpp",
        CSharp = 12 as "csharp",
        Ruby = 13 as "ruby",
        Php = 14 as "php",
        Kotlin = 15 as "kotlin",
        Swift = 16 as "swift",
        Scala = 17 as "scala",
        Shell = 18 as "shell",
        Sql = 19 as "sql",
        Protobuf = 20 as "protobuf",
    }
}

vocabulary! {
    /// How much of a language is understood.
    pub enum Level {
        /// Searched, and split at its headings if it has any.
        Text = 0 as "text",
        /// Definitions and their comments. Calls are guessed from names, and imports are not read.
        Outline = 1 as "outline",
        /// Imports and calls are resolved too.
        Full = 2 as "full",
    }
}

/// Whether a symbol only announces a definition, as a prototype does, or adds to one. Only
/// prototypes keep the `;` in their signature.
pub fn is_declaration(language: Language, signature: &str) -> bool {
    match language.family() {
        Language::C => signature.ends_with(';'),
        Language::Swift => signature.split(' ').take(2).any(|word| word == "extension"),
        _ => false,
    }
}

impl Language {
    pub fn level(self) -> Level {
        match self {
            Self::Text | Self::Markdown | Self::ReStructuredText | Self::AsciiDoc => Level::Text,
            Self::Swift | Self::Scala | Self::Shell | Self::Sql | Self::Protobuf => Level::Outline,
            Self::Java | Self::Kotlin => Level::Full,
            Self::C | Self::Cpp | Self::CSharp => Level::Full,
            Self::Ruby | Self::Php => Level::Outline,
            Self::Python | Self::Go | Self::JavaScript | Self::TypeScript | Self::Rust => {
                Level::Full
            }
        }
    }

    /// The same for languages that call each other.
    pub fn family(self) -> Self {
        match self {
            Self::TypeScript => Self::JavaScript,
            Self::Cpp => Self::C,
            Self::Kotlin => Self::Java,
            language => language,
        }
    }

    /// Whether files are split into sections by their headings.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Markdown | Self::ReStructuredText | Self::AsciiDoc)
    }

    /// Whether files are parsed into definitions.
    pub fn has_definitions(self) -> bool {
        self.level() != Level::Text
    }

    /// Whether programs are written in it. Scripts and schemas stand beside a program, which knows
    /// them by their paths as it knows data.
    pub fn is_code(self) -> bool {
        self.has_definitions() && !matches!(self, Self::Shell | Self::Sql | Self::Protobuf)
    }
}

vocabulary! {
    /// What a file is for, judged from its path and bytes alone.
    pub enum Role {
        /// Fixtures, assets, lock files, licences.
        Data = 0 as "data",
        /// The product's own code.
        Implementation = 1 as "implementation",
        Test = 2 as "test",
        /// Settings, manifests, CI and build files.
        Config = 3 as "config",
        Doc = 4 as "doc",
        /// Examples, tutorials' code and benchmarks.
        Example = 5 as "example",
        Generated = 6 as "generated",
        /// Someone else's code that the settings asked to index.
        Vendored = 7 as "vendored",
    }
}

vocabulary! {
    pub enum SymbolKind {
        Variable = 0 as "variable",
        /// The first symbol of each indexed file. It owns the imports, and whatever no definition
        /// encloses.
        File = 1 as "file",
        Function = 2 as "function",
        Method = 3 as "method",
        Class = 4 as "class",
        Struct = 5 as "struct",
        Interface = 6 as "interface",
        Trait = 7 as "trait",
        Enum = 8 as "enum",
        /// An alias, or a named type that is none of the above.
        Type = 9 as "type",
        Constant = 10 as "constant",
        /// A module or namespace inside a file.
        Module = 11 as "module",
        Macro = 12 as "macro",
        /// A getter, a setter, or a method that is read like a field.
        Property = 13 as "property",
        /// A heading of a document and the text under it.
        Section = 14 as "section",
        /// A field, an attribute, a property of an object or a type, or a component's prop.
        Field = 15 as "field",
        EnumMember = 16 as "enum_member",
        /// A test that is a call with a title, as `it("adds", ...)` is.
        Test = 17 as "test",
        /// A group of those, as `describe` makes one.
        Suite = 18 as "suite",
    }
}

impl SymbolKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Property | Self::Macro)
    }

    /// Whether its name is a title in words, which no code can refer to.
    pub fn is_titled(self) -> bool {
        matches!(self, Self::Section | Self::Test | Self::Suite)
    }

    pub fn has_identifier(self) -> bool {
        self != Self::File && !self.is_titled()
    }

    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Struct | Self::Interface | Self::Trait | Self::Enum | Self::Type
        )
    }
}

vocabulary! {
    /// How one symbol depends on another.
    pub enum EdgeKind {
        /// Any other use of a name. Its [`Usage`] says which.
        Reference = 0 as "reference",
        Call = 1 as "call",
        /// From a file to a file; the edge's name is the module as written.
        Import = 2 as "import",
        /// An import that the file exports again.
        ReExport = 3 as "re-export",
        /// From a type to its base class, embedded type or supertrait.
        Inherit = 4 as "inherit",
        /// From a type to an interface or trait.
        Implement = 5 as "implement",
        /// From a member to the declaration that it overrides or implements.
        Override = 6 as "override",
        /// From a method that is defined outside its type (Go, Rust's `impl`, a prototype) to that
        /// type.
        Member = 7 as "member",
        /// From a request to the handler of a route that it matches; the edge's name is the method
        /// and URL.
        Http = 8 as "http",
        /// From a definition to a declaration that announces it, as a prototype does.
        Define = 9 as "define",
    }
}

vocabulary! {
    /// More about an edge than its kind says.
    pub enum Usage {
        /// Nothing more, or the artifact is from before this was stored.
        Unstated = 0 as "unstated",
        /// An import that runs as its file is loaded.
        Eager = 1 as "eager",
        /// An import that runs later or never: inside a function, or of types alone.
        Deferred = 2 as "deferred",
        /// A reference to a type.
        Type = 3 as "type",
        /// A reference that reads a field, a property, a variable or a constant.
        Read = 4 as "read",
        /// A reference that sets one: an assignment, a key of a literal or a JSX attribute.
        Write = 5 as "write",
        /// A reference to a function as a value.
        Value = 6 as "value",
        /// A name in an import or an export.
        Import = 7 as "import",
        /// A reference to a base type.
        Inheritance = 8 as "inheritance",
        /// The tag of a JSX element.
        Jsx = 9 as "jsx",
        /// The type that a Rust `impl` or a Go method is for, which is part of that type.
        Receiver = 10 as "receiver",
        /// A call on what a library returned, which may yet be a value of the repository's.
        OnResult = 11 as "on_result",
        /// An override that is a function stored in a field, whose callers may thus run it.
        Stored = 12 as "stored",
    }
}

vocabulary! {
    /// How much is known of an edge's target.
    pub enum Confidence {
        /// Nothing is known, and the edge has no target.
        Unknown = 0 as "unknown",
        /// Bindings and types prove the target.
        Resolved = 1 as "resolved",
        /// A guess. A site may have several.
        Possible = 2 as "possible",
        /// The target is outside the repository, and the edge has none.
        External = 3 as "external",
    }
}
