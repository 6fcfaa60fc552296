//! Which of .NET's types may be passed as which.

use std::sync::LazyLock;

use almanac_resolve::facts::Shape;
use almanac_resolve::{ARRAY, Fit, Given, TYPE_PARAMETER};

use crate::library::Hierarchy;

/// The type of an `int` that is written out, which fits any number that can hold it.
pub(super) const NUMERAL: &str = "0";
/// The type of `[a, b]`, which becomes the collection that is wanted.
pub(super) const COLLECTION: &str = "[..]";
/// An array of several dimensions.
pub(super) const MATRIX: &str = "[,]";
/// What an `async` lambda gives.
pub(super) const AWAITABLE: &str = "async";
/// A collection whose type is not known.
const SOME_SEQUENCE: &str = "[?]";

/// Each keyword, its type, and the types that it widens to. The widest come first.
const PRIMITIVES: &[(&str, &str, &str)] = &[
    ("decimal", "Decimal", ""),
    ("double", "Double", ""),
    ("float", "Single", "Double"),
    ("ulong", "UInt64", "Single Double Decimal"),
    ("long", "Int64", "Single Double Decimal"),
    ("uint", "UInt32", "Int64 UInt64 UIntPtr Single Double Decimal"),
    ("int", "Int32", "Int64 IntPtr Single Double Decimal Index"),
    ("ushort", "UInt16", "Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("short", "Int16", "Int32 Int64 Single Double Decimal"),
    ("byte", "Byte", "Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("sbyte", "SByte", "Int16 Int32 Int64 Single Double Decimal"),
    ("char", "Char", "UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    ("nint", "IntPtr", "Int64"),
    ("nuint", "UIntPtr", "UInt64"),
    ("bool", "Boolean", ""),
];
/// The position of `int`, which anything narrower becomes in a sum, and that of the last number.
const INT: usize = 6;
const CHAR: usize = 11;

/// The types whose bases are all known, and their direct ones.
const SUPERTYPES: &[(&str, &str)] = &[
    (
        "Decimal Double Single UInt64 Int64 UInt32 Int32 UInt16 Int16 Byte SByte Char IntPtr UIntPtr Boolean DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Guid Enum",
        "ValueType IComparable IConvertible IEquatable IFormattable ISpanFormattable",
    ),
    (
        "CancellationToken KeyValuePair ValueTuple ValueTask Span ReadOnlySpan Memory ReadOnlyMemory",
        "ValueType",
    ),
    ("String", "IEnumerable IComparable IConvertible IEquatable ICloneable"),
    (
        "Object StringBuilder Uri Regex Version Encoding Assembly Lazy Tuple Random Stopwatch TimeProvider",
        "",
    ),
    ("Type MethodInfo PropertyInfo FieldInfo", "MemberInfo"),
    ("CultureInfo", "IFormatProvider ICloneable"),
    ("Task", "IAsyncResult IDisposable"),
    ("CancellationTokenSource HttpClient HttpRequestMessage HttpResponseMessage", "IDisposable"),
    ("Stream TextWriter TextReader", "IDisposable IAsyncDisposable"),
    ("MemoryStream FileStream", "Stream"),
    ("StringWriter StreamWriter", "TextWriter"),
    ("StringReader StreamReader", "TextReader"),
    ("Exception", "ISerializable"),
    ("Action Func Predicate Comparison MulticastDelegate", "Delegate"),
    ("Expression", "LambdaExpression"),
    ("ICollection IReadOnlyCollection IQueryable IOrderedEnumerable IGrouping", "IEnumerable"),
    ("IOrderedQueryable DbSet", "IQueryable"),
    ("IList ISet IDictionary", "ICollection"),
    (
        "IReadOnlyList IReadOnlySet IReadOnlyDictionary Queue Stack ConcurrentQueue ConcurrentBag",
        "IReadOnlyCollection",
    ),
    ("List Collection ReadOnlyCollection ImmutableArray ImmutableList", "IList IReadOnlyList"),
    ("ObservableCollection", "Collection"),
    ("[]", "Array IList IReadOnlyList ICloneable"),
    (MATRIX, "Array IEnumerable"),
    ("HashSet SortedSet", "ISet IReadOnlySet"),
    (
        "Dictionary SortedDictionary ConcurrentDictionary ReadOnlyDictionary",
        "IDictionary IReadOnlyDictionary",
    ),
    ("IEnumerator", "IDisposable"),
    (
        "IAsyncEnumerable IServiceProvider IComparer IEqualityComparer IServiceCollection IConfiguration",
        "",
    ),
];
/// The conversions that libraries define.
const IMPLICIT: &[(&str, &str)] = &[
    ("String", "ReadOnlySpan StringValues PathString FormattableString XName"),
    ("[]", "Span ReadOnlySpan Memory ReadOnlyMemory"),
    ("Span", "ReadOnlySpan"),
    ("Memory", "ReadOnlyMemory"),
    ("DateTime", "DateTimeOffset"),
];
/// The listed types that other libraries derive from, besides interfaces.
const OPEN: &[&str] = &[
    "Array",
    "Collection",
    "Delegate",
    "Dictionary",
    "Encoding",
    "Enum",
    "Exception",
    "Expression",
    "LambdaExpression",
    "List",
    "MemberInfo",
    "Stream",
    "TextReader",
    "TextWriter",
    "TimeProvider",
    "Type",
    "ValueType",
];

pub(super) fn of_keyword(keyword: &str) -> &'static str {
    let primitive = PRIMITIVES.iter().find(|it| it.0 == keyword).map(|it| it.1);
    primitive.unwrap_or(if keyword == "string" { "String" } else { "Object" })
}

static HIERARCHY: LazyLock<Hierarchy> = LazyLock::new(|| Hierarchy::new(SUPERTYPES));

fn is_final(name: &str) -> bool {
    HIERARCHY.lists(name) && !is_interface(name) && !OPEN.contains(&name)
}

fn has(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

fn if_so(holds: bool, fit: Fit) -> Fit {
    if holds { fit } else { Fit::No }
}

pub(super) fn converts(from: Given, to: &str) -> Fit {
    match from {
        Given::Library(from) if to == TYPE_PARAMETER => {
            if_so(!matches!(from, COLLECTION | "Span" | "ReadOnlySpan"), Fit::Exact)
        }
        // Inside another type, a container has lost its name.
        Given::Library("Task" | "ValueTask") if to == AWAITABLE => Fit::Exact,
        _ if to == AWAITABLE => converts(from, "Task"),
        _ if to == SOME_SEQUENCE => converts(from, "IEnumerable").min(Fit::Perhaps),
        Given::Library(from) if from == to => Fit::Exact,
        Given::Library(from) => between(from, to),
        Given::Function if matches!(to, "Object" | "Delegate") => Fit::Converted,
        Given::Function if is_interface(to) => Fit::No,
        Given::Function => if_so(!HIERARCHY.lists(to) || to.ends_with("Expression"), Fit::Perhaps),
        // The `?` of a struct is not kept.
        Given::Null if to != "Object" && HIERARCHY.derives(to, "ValueType") => Fit::Perhaps,
        Given::Null => Fit::Widened,
        _ if to == "Object" => Fit::Widened,
        // An enum, a struct or a delegate has these without saying so.
        Given::Own => if_so(
            matches!(
                to,
                "Enum" | "ValueType" | "Delegate" | "IFormattable" | "IComparable" | "IConvertible"
            ),
            Fit::Perhaps,
        ),
        Given::Unknown => Fit::Perhaps,
    }
}

fn between(from: &str, to: &str) -> Fit {
    let is_sequence =
        || HIERARCHY.derives(to, "IEnumerable") && to != "String" || to.ends_with("Span");
    let wider = PRIMITIVES.iter().find(|it| it.1 == from).map_or("", |it| it.2);
    match from {
        "Span" | "ReadOnlySpan" if to == "Object" => Fit::No,
        NUMERAL if to == "Int32" => Fit::Exact,
        NUMERAL if has("Byte SByte Int16 UInt16 UInt32 UInt64", to) => Fit::Converted,
        NUMERAL => between("Int32", to),
        AWAITABLE if matches!(to, "Task" | "ValueTask") => Fit::Exact,
        COLLECTION if is_sequence() => Fit::Widened,
        COLLECTION | AWAITABLE if to == "Object" => Fit::Widened,
        COLLECTION | AWAITABLE => if_so(!HIERARCHY.lists(to), Fit::Perhaps),
        _ if HIERARCHY.derives(from, to) || has(wider, to) => Fit::Widened,
        _ if IMPLICIT.iter().any(|it| it.0 == from && has(it.1, to)) => Fit::Converted,
        SOME_SEQUENCE if to == "IEnumerable" => Fit::Widened,
        SOME_SEQUENCE => if_so(is_sequence() || !HIERARCHY.lists(to), Fit::Perhaps),
        // Where only names are left, a member called `Type` or `Object` passes for that type.
        _ if HIERARCHY.lists(from) => Fit::No,
        _ if from.ends_with("Exception") && to == "Exception" => Fit::Widened,
        _ if from.ends_with("Exception") => if_so(to.ends_with("Exception"), Fit::Perhaps),
        _ if is_interface(from) => if_so(!is_final(to), Fit::Perhaps),
        _ => Fit::Perhaps,
    }
}

/// Only its name can tell of a library's type.
pub(super) fn is_interface(name: &str) -> bool {
    matches!(name.as_bytes(), [b'I', second, third, ..] if second.is_ascii_uppercase() && !third.is_ascii_uppercase())
}

pub(super) fn container_name(shape: Shape) -> &'static str {
    match shape {
        Shape::List | Shape::Stream => SOME_SEQUENCE,
        Shape::Map => "Dictionary",
        Shape::Optional => AWAITABLE,
        _ => "",
    }
}

pub(super) fn result_name(function: &str) -> Option<&'static str> {
    Some(match function {
        "ToArray" => ARRAY,
        "ToList" | "FindAll" | "GetRange" | "ConvertAll" => "List",
        "ToHashSet" => "HashSet",
        "AsSpan" => "Span",
        "AsEnumerable" | "Concat" | "Append" | "Prepend" | "Repeat" | "Range" => "IEnumerable",
        _ => return None,
    })
}

pub(super) fn promoted(left: &str, right: &str) -> &'static str {
    let position = |name| match name {
        NUMERAL => Some(INT),
        _ => PRIMITIVES[..=CHAR].iter().position(|it| it.1 == name),
    };
    match (left, right, position(left).zip(position(right))) {
        ("String", ..) | (_, "String", _) => "String",
        (_, _, Some((left, right))) => PRIMITIVES[left.min(right).min(INT)].1,
        ("Boolean", "Boolean", _) => "Boolean",
        ("TimeSpan", ..)
        | ("DateTime", "DateTime", _)
        | ("DateTimeOffset", "DateTimeOffset", _) => "TimeSpan",
        ("DateTime", "TimeSpan", _) => "DateTime",
        ("DateTimeOffset", "TimeSpan", _) => "DateTimeOffset",
        _ => "",
    }
}
