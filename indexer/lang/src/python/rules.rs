//! Python's rules for resolution, and what it knows of the standard library.

use almanac_format::graph::Language;
use almanac_resolve::facts::Shape;
use almanac_resolve::{Effect, LibraryType, Rules};

use super::modules;
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::Python],
    modules: modules::index,
    library_type,
    is_built_in: |name| crate::built_ins::PYTHON.contains(name),
    library_function,
    library_method,
    literal_type,
    is_standard: super::standard::is_standard,
    constructor: "__init__",
    call_operator: "__call__",
    missing_member: "__getattr__",
    index_operator: "__getitem__",
    iteration: &["__iter__", "__aiter__", "__next__", "__anext__"],
    maps_yield_keys: true,
    subclass_hook: "__init_subclass__",
    is_common_method: |name| COMMON_METHODS.contains(name),
    string_conversions: &["str", "format", "rstrip", "lstrip", "strip"],
    frameworks: crate::frameworks::PYTHON,
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "get set add append extend insert remove pop clear copy update keys values items index count \
     sort join split strip lstrip rstrip replace format encode decode lower upper startswith \
     endswith find read write close flush seek setdefault discard put send match search group \
     info debug warning error exception exists open",
);

fn literal_type(text: &str) -> Option<&'static str> {
    // An `int` may be passed for a `float`, so the two tell no overloads apart for certain.
    match text {
        "True" | "False" | "bool" => Some("bool"),
        "int" => Some("int"),
        "bytes" => Some("bytes"),
        _ => (text == "str" || text.starts_with('"')).then_some("str"),
    }
}

fn library_type(name: &str) -> Option<LibraryType> {
    Some(match name {
        "list" | "List" | "set" | "Set" | "frozenset" | "FrozenSet" | "Sequence"
        | "MutableSequence" | "Collection" | "AbstractSet" | "MutableSet" | "deque" | "Deque"
        | "Queue" | "WeakSet" => LibraryType::Of(Shape::List),
        "Iterable" | "Iterator" | "Generator" | "AsyncIterable" | "AsyncIterator"
        | "AsyncGenerator" => LibraryType::Of(Shape::Stream),
        "dict"
        | "Dict"
        | "Mapping"
        | "MutableMapping"
        | "defaultdict"
        | "DefaultDict"
        | "OrderedDict"
        | "WeakValueDictionary"
        | "WeakKeyDictionary" => LibraryType::Of(Shape::Map),
        "tuple" | "Tuple" => LibraryType::Of(Shape::Tuple),
        "type" | "Type" => LibraryType::Of(Shape::Class),
        "ContextManager"
        | "AbstractContextManager"
        | "AsyncContextManager"
        | "AbstractAsyncContextManager"
        | "ContextVar" => LibraryType::Of(Shape::Guard),
        "Callable" => LibraryType::Signature,
        "Optional" | "Union" | "Literal" => LibraryType::AnyOf,
        "Annotated" | "ClassVar" | "Final" | "Required" | "NotRequired" | "Awaitable" => {
            LibraryType::Argument(0)
        }
        "Coroutine" => LibraryType::Argument(2),
        "Any" => LibraryType::Anything,
        "object" | "Generic" | "Protocol" | "ABC" | "NoReturn" | "Never" => LibraryType::Empty,
        _ => return None,
    })
}

fn library_function(owner: &str, name: &str) -> Option<Effect> {
    Some(match (owner, name) {
        ("", "list" | "set" | "frozenset" | "tuple" | "sorted" | "reversed" | "iter")
        | ("collections", "deque") => Effect::Collect(Shape::List),
        ("", "next" | "min" | "max") | ("random", "choice") => Effect::Element,
        ("", "enumerate") => Effect::Enumerate,
        ("", "zip") => Effect::Zip,
        ("", "type") => Effect::Wrap(Shape::Class),
        ("", "getattr" | "eval" | "vars" | "map" | "filter") | ("pickle", "load" | "loads") => {
            Effect::Opaque
        }
        ("functools", "partial" | "reduce")
        | ("importlib", "import_module")
        | ("weakref", "ref") => Effect::Opaque,
        ("", "dict") | ("collections", "defaultdict" | "OrderedDict") => Effect::Empty(Shape::Map),
        ("copy", "copy" | "deepcopy")
        | ("dataclasses", "replace")
        | ("weakref", "proxy")
        | ("asyncio", "run" | "wait_for")
        | ("typing" | "typing_extensions", "cast") => Effect::Same,
        ("contextlib", "closing") => Effect::Wrap(Shape::Guard),
        _ => return None,
    })
}

fn library_method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    Some(match (shape, name) {
        (None, "__class__") => Effect::Wrap(Shape::Class),
        (Some(Shape::Map), "values") => Effect::Values(Shape::List),
        (Some(Shape::Map), "keys") => Effect::Keys,
        (Some(Shape::Map), "items") => Effect::Entries,
        (Some(_), "get" | "pop" | "popleft" | "setdefault" | "get_nowait") => Effect::Value,
        (Some(Shape::Guard), "__enter__" | "__aenter__") => Effect::Value,
        (Some(_), "copy" | "__add__" | "__or__" | "__sub__") => Effect::Same,
        _ => return None,
    })
}
