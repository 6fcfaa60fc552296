//! The rules of C and C++ for resolution, and what they know of the standard library.

use almanac_format::graph::Language;
use almanac_resolve::facts::{Decl, Shape};
use almanac_resolve::{ARRAY, Effect, Fit, Given, LibraryType, Policies, Policy, Rules};

use super::{standard, visibility};
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::C, Language::Cpp],
    modules: visibility::index,
    library_type,
    is_built_in: |name| standard::NAMES.contains(name),
    library_function,
    library_method,
    library_field: |shape, name| match (shape, name) {
        (Shape::Tuple, "first") => Some(0),
        (Shape::Tuple, "second") => Some(1),
        _ => None,
    },
    converts,
    is_standard: |package| {
        package.starts_with("std") || standard::is_header(package.trim_start_matches(['<', '"']))
    },
    policies: Policies::of(&[
        Policy::OneType,
        Policy::ClosedTypes,
        Policy::SeparateNamespaces,
        Policy::IndexSyntax,
        Policy::DeclaredInterfaces,
        Policy::Namespaces,
        Policy::Overloading,
        Policy::NearestOverloads,
        Policy::ConvertingConstructors,
        Policy::ArgumentLookup,
    ]),
    constructor: Decl::CONSTRUCTOR,
    call_operator: "operator()",
    index_operator: "operator[]",
    iteration: &["operator->", "begin"],
    is_common_method: |name| COMMON_METHODS.contains(name),
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "append assign at back begin c_str clear close compare count data emplace emplace_back empty \
     end erase find first front get insert length load lock pop pop_back push push_back read \
     release reserve reset resize second size store str substr swap top unlock value what write",
);
static NUMBERS: WordSet = WordSet::new(
    "bool char short int long unsigned float double size_t ssize_t ptrdiff_t intptr_t uintptr_t \
     off_t time_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
);

fn converts(from: Given, to: &str) -> Fit {
    let is_number = |name| NUMBERS.contains(name);
    let is_pointer = |name| matches!(name, ARRAY | "char*" | "void*");
    let is_string = |name| matches!(name, "string" | "string_view");
    let is_stream = |name: &str| name.ends_with("stream");
    let is_known = |name| {
        is_number(name)
            || is_pointer(name)
            || is_string(name)
            || is_stream(name)
            || name == "va_list"
            || library_type(name).is_some()
    };
    match from {
        Given::Library(from) if is_number(from) && is_number(to) => Fit::Widened,
        Given::Library(from) if is_pointer(from) && matches!(to, "void*" | "bool") => Fit::Widened,
        Given::Library(from) if (from == "char*" || is_string(from)) && is_string(to) => {
            Fit::Converted
        }
        Given::Library(from) if is_stream(from) && is_stream(to) => Fit::Widened,
        // `0` is a pointer too, and these are made from what they hold.
        Given::Library("int") if is_pointer(to) => Fit::Perhaps,
        _ if matches!(to, "optional" | "function" | "span" | "shared_ptr" | "weak_ptr") => {
            Fit::Perhaps
        }
        Given::Library(from) if is_known(from) && is_known(to) => Fit::No,
        Given::Null if is_pointer(to) => Fit::Widened,
        Given::Null if is_number(to) => Fit::No,
        Given::Own if is_pointer(to) || to == "va_list" || library_type(to).is_some() => Fit::No,
        Given::Function if is_known(to) => Fit::No,
        _ => Fit::Perhaps,
    }
}

fn library_type(name: &str) -> Option<LibraryType> {
    Some(LibraryType::Of(match name {
        "vector" | "array" | "deque" | "list" | "forward_list" | "span" | "initializer_list"
        | "queue" | "stack" | "priority_queue" | "set" | "multiset" | "unordered_set"
        | "unordered_multiset" | "flat_hash_set" => Shape::List,
        "map" | "multimap" | "unordered_map" | "unordered_multimap" | "flat_hash_map" => Shape::Map,
        "unique_ptr" | "shared_ptr" | "weak_ptr" | "auto_ptr" | "atomic" | "reference_wrapper"
        | "future" => Shape::Guard,
        "optional" | "expected" | "StatusOr" => Shape::Optional,
        "pair" | "tuple" => Shape::Tuple,
        _ => return None,
    }))
}

fn library_function(owner: &str, name: &str) -> Option<Effect> {
    Some(match (owner, name) {
        (
            "std" | "",
            "move" | "forward" | "min" | "max" | "ref" | "cref" | "as_const" | "exchange",
        )
        | ("std" | "", "find" | "find_if" | "lower_bound" | "upper_bound" | "next" | "prev")
        | ("std" | "", "min_element" | "max_element") => Effect::Same,
        ("std", "begin" | "end") => Effect::Collect(Shape::Stream),
        ("std" | "", "to_string") | ("string", "substr" | "append" | "assign") => {
            Effect::Named("string")
        }
        ("ostringstream" | "stringstream", "str") => Effect::Named("string"),
        ("string" | "string_view", "c_str" | "data") => Effect::Named("char*"),
        ("string" | "string_view", "size" | "length" | "find") | ("std" | "", "strlen") => {
            Effect::Named("size_t")
        }
        _ => return None,
    })
}

fn library_method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    Some(match (shape?, name) {
        (
            Shape::List | Shape::Map,
            "begin" | "end" | "rbegin" | "rend" | "cbegin" | "cend" | "find",
        )
        | (Shape::List | Shape::Map, "lower_bound" | "upper_bound" | "erase" | "data")
        | (Shape::List | Shape::Map, "iterator" | "const_iterator" | "reverse_iterator") => {
            Effect::Collect(Shape::Stream)
        }
        (Shape::List, "front" | "back" | "top" | "emplace_back") => Effect::Element,
        (Shape::List | Shape::Map, "at") => Effect::Value,
        (Shape::List | Shape::Map, "size" | "count") => Effect::Named("size_t"),
        (Shape::Guard, "get" | "release") => Effect::Collect(Shape::List),
        (Shape::Guard, "lock") => Effect::Same,
        (Shape::Guard, "load" | "exchange") | (Shape::Optional, "value" | "value_or") => {
            Effect::Element
        }
        _ => return None,
    })
}
