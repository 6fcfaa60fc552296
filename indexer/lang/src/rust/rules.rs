//! Rust's rules for resolution, and what it knows of the standard library.

use almanac_format::graph::Language;
use almanac_resolve::facts::Shape;
use almanac_resolve::{Effect, LibraryType, Policies, Policy, Rules};

use super::modules;
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::Rust],
    modules: modules::index,
    library_type,
    is_built_in: |name| crate::built_ins::RUST.contains(name),
    library_function,
    library_method,
    is_standard: |package| {
        let is_number = package
            .strip_prefix(['i', 'u', 'f'])
            .is_some_and(|bits| bits == "size" || bits.parse::<u8>().is_ok());
        is_number || matches!(package, "std" | "core" | "alloc" | "str" | "char" | "bool")
    },
    policies: Policies::of(&[
        Policy::OneType,
        Policy::ClosedTypes,
        Policy::ExactSignatures,
        Policy::SeparateNamespaces,
        Policy::EnforcedPrivacy,
        Policy::CallsConvert,
        Policy::NearestBaseFirst,
        Policy::Traits,
        Policy::Dereferencing,
        Policy::TypedResults,
        Policy::CallbacksLast,
        Policy::IndexSyntax,
        Policy::InnerModules,
        Policy::ImplicitPackages,
    ]),
    index_operator: "index",
    iteration: &["into_iter", "next"],
    dereference: "deref",
    unfed_callbacks: &[
        "map_err",
        "or_else",
        "unwrap_or_else",
        "ok_or_else",
        "fold",
        "try_fold",
        "scan",
        "inspect_err",
    ],
    opaque_results: &[
        "into",
        "try_into",
        "parse",
        "collect",
        "map",
        "and_then",
        "filter_map",
        "from_str",
        "from_slice",
        "spawn",
        "with",
    ],
    is_common_method: |name| COMMON_METHODS.contains(name),
    frameworks: crate::frameworks::RUST,
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "new default clone from into fmt len is_empty iter iter_mut into_iter next get get_mut insert \
     remove push pop clear contains extend map filter collect unwrap as_ref as_str as_bytes \
     to_string read write flush eq cmp hash drop take find is_none is_some is_ok is_err parse \
     join split",
);

fn library_type(name: &str) -> Option<LibraryType> {
    Some(match name {
        "Vec" | "VecDeque" | "HashSet" | "BTreeSet" | "BinaryHeap" | "LinkedList" | "SmallVec"
        | "IndexSet" | "FxHashSet" => LibraryType::Of(Shape::List),
        "Iterator"
        | "IntoIterator"
        | "DoubleEndedIterator"
        | "ExactSizeIterator"
        | "Iter"
        | "IterMut"
        | "IntoIter"
        | "Drain"
        | "Receiver" => LibraryType::Of(Shape::Stream),
        "HashMap" | "BTreeMap" | "IndexMap" | "FxHashMap" => LibraryType::Of(Shape::Map),
        "Option" | "Result" => LibraryType::Of(Shape::Optional),
        "Mutex" | "RwLock" | "RefCell" | "Cell" | "OnceCell" | "OnceLock" | "AsRef" | "AsMut"
        | "Into" | "Borrow" | "Weak" => LibraryType::Of(Shape::Guard),
        "Box" | "Rc" | "Arc" | "Cow" | "Pin" | "Ref" | "RefMut" | "MutexGuard"
        | "RwLockReadGuard" | "RwLockWriteGuard" | "LazyLock" | "Lazy" | "ManuallyDrop"
        | "Future" | "BoxFuture" | "Deref" => LibraryType::Argument(0),
        "Send" | "Sync" | "Sized" | "Copy" | "Unpin" => LibraryType::Empty,
        _ => return None,
    })
}

fn library_function(owner: &str, name: &str) -> Option<Effect> {
    Some(match (owner, name) {
        ("" | "Option" | "Result", "Some" | "Ok") => Effect::Wrap(Shape::Optional),
        ("" | "Result", "Err") => Effect::Empty(Shape::Optional),
        (
            "Box" | "Rc" | "Arc" | "Pin" | "Cow",
            "new" | "clone" | "pin" | "from" | "make_mut" | "Borrowed" | "Owned",
        )
        | ("mem", "take" | "replace")
        | ("cmp", "min" | "max") => Effect::Same,
        ("Mutex" | "RwLock" | "RefCell" | "Cell", "new") => Effect::Wrap(Shape::Guard),
        ("iter", "once" | "repeat") => Effect::Wrap(Shape::Stream),
        ("Default" | "Into" | "From" | "mem", _) => Effect::Opaque,
        _ => return None,
    })
}

fn library_method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    let Some(shape) = shape else {
        return match name {
            "clone" | "to_owned" | "into_owned" | "default" | "parse" | "parse_from" | "as_ref"
            | "as_mut" | "borrow" | "borrow_mut" | "by_ref" | "deref" | "deref_mut" => {
                Some(Effect::Same)
            }
            _ => None,
        };
    };
    Some(match (shape, name) {
        (
            Shape::Guard,
            "lock" | "read" | "write" | "try_lock" | "try_borrow" | "upgrade" | "get",
        ) => Effect::Values(Shape::Optional),
        (
            Shape::Guard,
            "borrow" | "borrow_mut" | "get_mut" | "into_inner" | "take" | "get_or_init" | "as_ref"
            | "as_mut" | "into",
        )
        | (Shape::Guard, "or_insert" | "or_insert_with" | "or_default") => Effect::Value,
        (Shape::Map, "entry") => Effect::Values(Shape::Guard),
        (Shape::Map, "keys" | "into_keys") => Effect::Keys,
        (Shape::Map, "values" | "values_mut" | "into_values") => Effect::Values(Shape::Stream),
        (Shape::Map, "remove" | "insert") | (_, "get" | "get_mut") => {
            Effect::Values(Shape::Optional)
        }
        (
            Shape::Optional,
            "unwrap" | "expect" | "unwrap_or" | "unwrap_or_else" | "unwrap_or_default"
            | "get_or_insert_with" | "insert",
        )
        | (Shape::List, "remove" | "swap_remove") => Effect::Element,
        (Shape::Optional, "and_then" | "map_or" | "map_or_else") => Effect::Then,
        (Shape::Optional, "map_err" | "ok_or" | "ok_or_else" | "context" | "with_context") => {
            Effect::Collect(Shape::Optional)
        }
        (Shape::Optional, "unwrap_err" | "expect_err") => Effect::Second,
        (_, "iter" | "iter_mut" | "into_iter" | "drain" | "par_iter" | "into_par_iter") => {
            Effect::Collect(Shape::Stream)
        }
        (_, "collect" | "to_vec" | "collect_vec") => Effect::Collect(Shape::List),
        (
            _,
            "next" | "next_back" | "peek" | "nth" | "first" | "first_mut" | "last" | "last_mut"
            | "pop" | "pop_front" | "pop_back" | "front" | "back" | "find" | "min" | "max"
            | "min_by_key" | "max_by_key" | "min_by" | "max_by" | "recv",
        ) => Effect::Collect(Shape::Optional),
        (_, "map") => Effect::Map,
        (_, "filter_map" | "flat_map" | "map_while") => Effect::FlatMap,
        (_, "find_map") => Effect::Then,
        (_, "flatten") => Effect::Flatten,
        (_, "enumerate") => Effect::Enumerate,
        (_, "zip") => Effect::Zip,
        (_, "windows" | "chunks") => Effect::Wrap(Shape::Stream),
        (
            _,
            "new" | "with_capacity" | "default" | "clone" | "cloned" | "copied" | "as_ref"
            | "as_mut" | "as_deref" | "as_deref_mut" | "as_slice" | "take" | "ok" | "or"
            | "or_else" | "filter" | "rev" | "skip" | "skip_while" | "take_while" | "step_by"
            | "chain" | "peekable" | "by_ref" | "inspect" | "fuse" | "transpose" | "to_owned"
            | "sorted" | "unique",
        ) => Effect::Same,
        (
            _,
            "len" | "is_empty" | "count" | "is_some" | "is_none" | "is_ok" | "is_err" | "contains"
            | "join",
        ) => {
            return None;
        }
        _ => Effect::Opaque,
    })
}
