//! Go's rules for resolution, and what it knows of the standard library.

use almanac_format::graph::Language;
use almanac_resolve::facts::Shape;
use almanac_resolve::{Effect, LibraryType, Policies, Policy, Rules};

use super::modules;
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::Go],
    modules: modules::index,
    library_type,
    is_built_in: |name| crate::built_ins::GO.contains(name),
    library_function,
    library_method,
    is_standard: |package| !package.split('/').next().unwrap_or_default().contains('.'),
    policies: Policies::of(&[
        Policy::OneType,
        Policy::ClosedTypes,
        Policy::ExactSignatures,
        Policy::SeparateNamespaces,
        Policy::EnforcedPrivacy,
        Policy::CallsConvert,
        Policy::NearestBaseFirst,
        Policy::ConversionsKeepNames,
        Policy::StrictNothing,
        Policy::Embedding,
        Policy::SharedPackages,
    ]),
    is_common_method: |name| COMMON_METHODS.contains(name),
    frameworks: crate::frameworks::GO,
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "Error String Close Read Write Len Lock Unlock Get Set Add Done Wait Err Run Reset Bytes Name",
);

fn library_type(name: &str) -> Option<LibraryType> {
    Some(match name {
        "Seq" => LibraryType::Of(Shape::Stream),
        "Seq2" => LibraryType::Of(Shape::Map),
        "Pointer" => LibraryType::Of(Shape::Guard),
        "any" => LibraryType::Anything,
        _ => return None,
    })
}

fn library_function(owner: &str, name: &str) -> Option<Effect> {
    Some(match (owner, name) {
        ("", "make" | "new") => Effect::Instantiate,
        ("", "append" | "min" | "max")
        | ("maps" | "slices", "Clone")
        | ("cmp", "Or")
        | ("sync", "OnceValue" | "OnceValues") => Effect::Same,
        ("slices", "Delete" | "DeleteFunc" | "Insert" | "Compact" | "Concat") => Effect::Same,
        ("slices", "Collect" | "Sorted" | "SortedFunc" | "Backward") => {
            Effect::Collect(Shape::List)
        }
        ("maps" | "slices", "Values") => Effect::Values(Shape::Stream),
        ("maps", "Keys") => Effect::Keys,
        _ => return None,
    })
}

fn library_method(shape: Option<Shape>, name: &str) -> Option<Effect> {
    (shape == Some(Shape::Guard) && matches!(name, "Load" | "Swap")).then_some(Effect::Value)
}
