//! C#'s rules for resolution.

use almanac_format::graph::Language;
use almanac_resolve::facts::Decl;
use almanac_resolve::{Policies, Policy, Rules};

use super::expressions::INDEXER;
use super::{conversions, library, modules};
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::CSharp],
    modules: modules::index,
    library_type: library::kind_of,
    library_function: library::function,
    library_method: library::method,
    library_field: library::field,
    converts: conversions::converts,
    container_name: conversions::container_name,
    result_name: conversions::result_name,
    promoted: conversions::promoted,
    is_bare_interface: conversions::is_interface,
    is_standard: |package| package.split('.').next() == Some("System"),
    policies: Policies::of(&[
        Policy::OneType,
        Policy::ClosedTypes,
        Policy::SeparateNamespaces,
        Policy::EnforcedPrivacy,
        Policy::IndexSyntax,
        Policy::DeclaredInterfaces,
        Policy::Namespaces,
        Policy::Overloading,
        Policy::NearestOverloads,
        Policy::ReifiedGenerics,
        Policy::ConditionalTwins,
    ]),
    constructor: Decl::CONSTRUCTOR,
    index_operator: INDEXER,
    iteration: &["GetEnumerator", "GetAsyncEnumerator"],
    unfed_callbacks: library::HANDING_OUT,
    is_common_method: |name| COMMON_METHODS.contains(name),
    string_conversions: &["ToString"],
    frameworks: crate::frameworks::CSHARP,
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "this Add AddRange All Any Append Build Clear Close Concat Contains ContainsKey CopyTo Count \
     Create Dispose DisposeAsync EndsWith Equals First FirstOrDefault Flush ForEach Format Get \
     GetEnumerator GetHashCode GetType GetValue IndexOf Insert Invoke Join Key Last Length Max \
     Message Min MoveNext Name OrderBy Parse Read Remove Replace Reset Result Run Select SelectMany \
     Set Single Skip Split Start StartsWith Stop Sum Take ToArray ToDictionary ToList ToString Trim \
     TryAdd TryGetValue TryParse Type Value Values Where Write WriteLine",
);
