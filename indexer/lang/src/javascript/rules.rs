//! The rules of JavaScript and TypeScript for resolution, and what they know of the standard
//! library.

use almanac_format::graph::Language;
use almanac_resolve::facts::Shape;
use almanac_resolve::{Effect, LibraryType, Policies, Policy, Rules};

use super::modules;
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::JavaScript, Language::TypeScript],
    modules: modules::index,
    library_type,
    is_built_in: |name| crate::built_ins::JAVASCRIPT.contains(name),
    library_function,
    library_method,
    library_field,
    literal_type,
    is_standard: |package| package.starts_with("node:"),
    constructor: "constructor",
    call_operator: "()",
    index_operator: "[]",
    policies: Policies::of(&[
        Policy::OptionalParameters,
        Policy::DeclaredInterfaces,
        Policy::IndexSyntax,
        Policy::Prototypes,
        Policy::DefaultExports,
        Policy::InnerModules,
    ]),
    unfed_callbacks: &["reduce", "reduceRight", "catch", "finally"],
    is_common_method: |name| COMMON_METHODS.contains(name),
    string_conversions: &["toString", "String", "URL", "encodeURI"],
    frameworks: crate::frameworks::JAVASCRIPT,
    global_objects: &[
        ("window", "Window"),
        ("self", "Window"),
        ("globalThis", "Window"),
        ("import.meta", "ImportMeta"),
    ],
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "get set add has delete clear push pop shift unshift slice splice concat join split map \
     filter find forEach some every reduce sort includes indexOf keys values entries replace \
     match test exec trim toString then catch finally call apply bind on once off emit write end \
     read close send json text next append log error warn",
);

fn library_type(name: &str) -> Option<LibraryType> {
    Some(match name {
        "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "WeakSet" | "ArrayLike" => {
            LibraryType::Of(Shape::List)
        }
        "Iterable"
        | "Iterator"
        | "IterableIterator"
        | "Generator"
        | "AsyncIterable"
        | "AsyncIterableIterator"
        | "AsyncGenerator" => LibraryType::Of(Shape::Stream),
        "Map" | "ReadonlyMap" | "WeakMap" | "Record" => LibraryType::Of(Shape::Map),
        "Promise" | "PromiseLike" | "Awaited" | "Partial" | "Required" | "Readonly"
        | "NonNullable" | "Pick" | "Omit" | "Exclude" | "Extract" | "InstanceType" | "NoInfer" => {
            LibraryType::Argument(0)
        }
        "ReturnType" => LibraryType::ResultOf,
        "Object" | "Function" | "Parameters" | "Proxy" => LibraryType::Anything,
        _ => return None,
    })
}

fn library_field(shape: Shape, name: &str) -> Option<usize> {
    ["props", "state"].iter().position(|&field| shape == Shape::Component && field == name)
}

fn literal_type(text: &str) -> Option<&'static str> {
    match text {
        "true" | "false" | "boolean" => Some("boolean"),
        "number" => Some("number"),
        _ => (text == "string" || text.starts_with('"')).then_some("string"),
    }
}

fn library_function(owner: &str, name: &str) -> Option<Effect> {
    Some(match (owner, name) {
        ("Object", "assign") => Effect::Merge,
        ("Object", "freeze" | "seal" | "defineProperty" | "defineProperties")
        | ("Promise", "resolve" | "all") => Effect::Same,
        ("Object", "values") => Effect::Values(Shape::List),
        ("Object", "entries") => Effect::Entries,
        ("Array", "from") => Effect::Collect(Shape::List),
        ("Object", "getPrototypeOf" | "fromEntries")
        | ("Reflect", _)
        | ("Promise", "race" | "any") => Effect::Opaque,
        _ => return None,
    })
}

fn library_method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    Some(match (shape, name) {
        // A promise counts as what it resolves to.
        (None, "then") => Effect::Then,
        (None, "catch" | "finally" | "bind") => Effect::Same,
        (Some(Shape::Component), "setState") => Effect::Update,
        (Some(Shape::Component), _) => return None,
        (Some(Shape::Map), "get" | "forEach") => Effect::Value,
        (Some(_), "values") => Effect::Values(Shape::List),
        (Some(Shape::Map), "keys") => Effect::Keys,
        (Some(_), "entries") => Effect::Entries,
        (Some(_), "find" | "findLast" | "at" | "pop" | "shift") => Effect::Element,
        (
            Some(_),
            "filter" | "slice" | "splice" | "concat" | "sort" | "toSorted" | "reverse"
            | "toReversed",
        ) => Effect::Same,
        (Some(_), "map") => Effect::Map,
        (Some(_), "flatMap") => Effect::FlatMap,
        (Some(_), "reduce" | "reduceRight" | "flat") => Effect::Opaque,
        _ => return None,
    })
}
