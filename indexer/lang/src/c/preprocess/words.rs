//! What a word is, as far as its spelling tells.

/// How the names of macros end that stand for attributes and calling conventions, not for types.
const ATTRIBUTE_ENDINGS: &[&str] = &[
    "API",
    "CALL",
    "CALLBACK",
    "CDECL",
    "CONSTEXPR",
    "DECL",
    "DECLS",
    "DEPRECATED",
    "DLL",
    "EXPORT",
    "EXTERN",
    "IMPORT",
    "INLINE",
    "NODISCARD",
    "NORETURN",
    "PACKED",
    "PRIVATE",
    "PUBLIC",
    "STATIC",
    "UNUSED",
];
/// Shorter words in capitals are mostly type parameters.
const MIN_MACRO_BYTES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    /// It may stand anywhere among the specifiers of a declaration.
    Qualifier,
    /// A qualifier that takes brackets.
    Attribute,
    BuiltIn,
    /// `struct` and its like.
    Tag,
    /// Any other keyword. Those of C++ that C code uses as names are left out.
    Keyword,
    Name,
}

impl Word {
    pub fn of(text: &str) -> Self {
        match text {
            "const" | "static" | "extern" | "inline" | "volatile" | "register" | "typedef"
            | "restrict" | "__restrict" | "__restrict__" | "__inline" | "__inline__"
            | "__forceinline" | "__extension__" | "__thread" | "thread_local" | "_Noreturn"
            | "_Atomic" | "virtual" | "friend" | "constexpr" | "consteval" | "constinit"
            | "mutable" | "typename" | "override" | "final" | "__volatile__" => Self::Qualifier,
            "__attribute__" | "__attribute" | "__declspec" | "alignas" | "_Alignas" | "asm"
            | "__asm" | "__asm__" | "noexcept" | "explicit" | "throw" => Self::Attribute,
            "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed"
            | "unsigned" | "auto" => Self::BuiltIn,
            "struct" | "union" | "enum" | "class" => Self::Tag,
            "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "return"
            | "goto" | "break" | "continue" | "sizeof" | "alignof" | "_Alignof" | "__alignof__"
            | "_Generic" | "decltype" | "try" | "catch" | "new" | "delete" | "operator"
            | "namespace" | "using" | "template" | "requires" | "concept" | "static_assert"
            | "co_await" | "co_return" | "co_yield" | "and" | "or" | "not" | "__try"
            | "__except" | "__finally" | "__leave" => Self::Keyword,
            _ => Self::Name,
        }
    }
}

/// `EXPORT`, `kiln_EXPORT`, `Py_BEGIN_THREADS` or `__init`.
pub fn is_like_macro(name: &str) -> bool {
    let is_capitals = |part: &str| {
        part.len() >= MIN_MACRO_BYTES
            && !part.bytes().any(|it| it.is_ascii_lowercase())
            && part.bytes().any(|it| it.is_ascii_uppercase())
    };
    let is_reserved = name.len() >= MIN_MACRO_BYTES
        && name.starts_with("__")
        && !name.ends_with(|it: char| it.is_ascii_digit());
    (is_capitals(name)
        || name.rsplit_once('_').is_some_and(|(_, last)| is_capitals(last))
        || is_annotation(name)
        || is_reserved && !name.ends_with("_t"))
        && Word::of(name) == Word::Name
}

pub fn is_like_attribute(name: &str) -> bool {
    name.starts_with("__")
        || is_annotation(name)
        || ATTRIBUTE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Those of Microsoft's compiler.
fn is_annotation(name: &str) -> bool {
    name.starts_with('_')
        && ["_In_", "_Out_", "_Inout_"].iter().any(|start| name.starts_with(start))
}
