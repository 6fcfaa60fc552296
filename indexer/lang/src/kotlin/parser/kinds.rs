//! The kinds of node, each with its children. `?` marks what may be missing, and `*` what repeats.

use crate::syntax::Node;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal,)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Kind {
            $($(#[$doc])* $kind,)+
        }

        impl Kind {
            const ALL: &[Self] = &[$(Self::$kind),+];
            /// Code that all languages share knows some of them by these names.
            pub(super) const NAMES: &[&str] = &[$($name),+];
        }
    };
}

kinds! {
    Absent "",
    /// A keyword or an operator that says something of its parent.
    Token "",
    Else "else",
    Error "ERROR",
    Comment "comment",
    File "file",
    /// `Name*`
    Package "package",
    /// `Name*`, then `Star` or `Label`
    Import "import",
    Name "name",
    Star "star",
    /// `Name`
    Label "label",

    /// `Token` and `Annotation`
    Modifiers "modifiers",
    /// `Token? Type Arguments?`, where the token says what it is for
    Annotation "annotation",
    /// Also an interface or an object.
    /// `Modifiers? Token Name? TypeParameters? Constructor? Base* Constraint* Body?`
    Class "class",
    /// `Type Arguments? Delegate?`
    Base "base",
    /// `Entry*`, then declarations and a `Block` for each `init`
    Body "body",
    /// `Modifiers? Name Arguments? Body?`
    Entry "entry",
    /// `Modifiers? Parameters Call? Block?`
    Constructor "constructor",
    /// `Modifiers? TypeParameters? Receiver? Name? Parameters Result? Constraint*`, then `Block` or
    /// `Value`
    Function "function",
    /// `Modifiers? Token TypeParameters? Receiver?`, `Name` or `Parameters`, `Result? Constraint*`,
    /// `Value` or `Delegate`, `Accessor*`
    Property "property",
    /// As a `Function`.
    Accessor "accessor",
    /// `Modifiers? Name TypeParameters? Result`
    Alias "alias",
    Parameters "parameters",
    /// `Modifiers? Token?`, `Name` or `Parameters`, `Result? Value?`
    Parameter "parameter",
    /// `Constraint*`
    TypeParameters "type_parameters",
    /// `Modifiers? Name Result?`
    Constraint "constraint",
    /// These hold a type.
    Receiver "receiver",
    Result "result",
    /// These hold an expression.
    Value "value",
    Delegate "delegate",
    Guard "guard",

    /// `Type? Name TypeArguments?`
    Type "type",
    TypeArguments "type_arguments",
    /// `Receiver? TypeArguments Result`
    FunctionType "function_type",
    /// Annotations, a label or round brackets, with the type or the expression last.
    Wrapped "wrapped",

    Block "block",
    /// `Parameters?` and statements
    Lambda "lambda",
    /// The callee, `TypeArguments? Arguments?` and a lambda
    Call "call",
    Arguments "arguments",
    /// `Name` and a value
    Named "named",
    /// A value and `Name`
    Member "member",
    /// `a::b`, where the first may be missing
    Reference "reference",
    /// A value and `Arguments`
    Index "index",
    /// `Token` and a value, in either order
    Unary "unary",
    /// Two values with a `Token` between them. In a `when`, the first is missing.
    Binary "binary",
    /// Two values with a `Name` between them
    Infix "infix",
    Assignment "assignment",
    /// A value unless in a `when`, `Token? Result`
    Is "is",
    /// A value, `Token? Result`
    As "as",
    /// A condition, a branch, and perhaps `Else` and another
    If "if",
    /// `Value? Arm*`
    When "when",
    /// Conditions, `Guard? Value`
    Arm "arm",
    /// `Block Catch* Block?`
    Try "try",
    /// `Parameters Block`
    Catch "catch",
    /// `Parameter Value` and a body
    For "for",
    /// `Value` and a body, in either order
    While "while",
    /// `Token Label?` and perhaps a value
    Jump "jump",
    /// `Label?`
    This "this",
    /// `TypeArguments? Label?`
    Super "super",
    /// `Text` and values
    String "string",
    Text "string_content",
    Number "number",
    Character "character",
    /// Values in square brackets
    Collection "collection",
}

/// A node's kind and children, without comparing names.
pub(crate) trait Shaped<'t>: Copy {
    fn shape(self) -> Kind;
    fn all(self, kind: Kind) -> impl Iterator<Item = Node<'t>> + Clone;
    /// The first child of a kind.
    fn the(self, kind: Kind) -> Node<'t>;
    /// The text of its first `Token`.
    fn token(self) -> &'t str;
    /// Its own text if it is a `Name`, or else that of its `Name`, without backticks.
    fn name(self) -> &'t str;
    fn has_modifier(self, word: &str) -> bool;
}

impl<'t> Shaped<'t> for Node<'t> {
    fn shape(self) -> Kind {
        Kind::ALL[usize::from(self.kind_id())]
    }

    fn all(self, kind: Kind) -> impl Iterator<Item = Node<'t>> + Clone {
        self.parts().filter(move |part| part.kind_id() == kind as u16)
    }

    fn the(self, kind: Kind) -> Node<'t> {
        self.all(kind).next().unwrap_or(self.absent())
    }

    fn token(self) -> &'t str {
        self.the(Kind::Token).text()
    }

    fn name(self) -> &'t str {
        let name = if self.shape() == Kind::Name { self } else { self.the(Kind::Name) };
        name.text().trim_matches('`')
    }

    fn has_modifier(self, word: &str) -> bool {
        self.the(Kind::Modifiers).all(Kind::Token).any(|token| token.text() == word)
    }
}
