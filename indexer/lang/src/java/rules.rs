//! The rules for resolving Java and Kotlin, which are one family.

use almanac_format::graph::Language;
use almanac_resolve::facts::Decl;
use almanac_resolve::{Policies, Policy, Rules};

use super::{conversions, library, modules};
use crate::word_set::WordSet;

pub static RULES: Rules = Rules {
    languages: &[Language::Java, Language::Kotlin],
    modules: modules::index,
    library_type: library::kind_of,
    is_built_in: |name| crate::built_ins::JAVA.contains(name),
    library_function: library::function,
    library_method: library::method,
    converts: conversions::converts,
    container_name: conversions::container_name,
    result_name: conversions::result_name,
    promoted: conversions::promoted,
    top_type: "Object",
    is_standard: |package| {
        matches!(package.split('.').next(), Some("java" | "javax" | "jdk" | "kotlin"))
    },
    policies: Policies::of(&[
        Policy::OneType,
        Policy::ClosedTypes,
        Policy::SeparateNamespaces,
        Policy::EnforcedPrivacy,
        Policy::IndexSyntax,
        Policy::DeclaredInterfaces,
        Policy::Namespaces,
        Policy::Overloading,
        Policy::VariadicsLast,
        Policy::ImplicitReceivers,
        Policy::Accessors,
        Policy::PlatformForms,
    ]),
    constructor: Decl::CONSTRUCTOR,
    iteration: &["iterator"],
    unfed_callbacks: &["computeIfAbsent", "compute", "computeIfPresent", "merge", "toArray"],
    comparing_callbacks: &["sort", "sorted", "min", "max", "reduce"],
    frameworks: crate::frameworks::JAVA,
    is_common_method: |name| COMMON_METHODS.contains(name),
    ..Rules::NONE
};

static COMMON_METHODS: WordSet = WordSet::new(
    "add addAll append apply build call clear clone close compare compareTo contains containsKey \
     equals filter flush forEach format get getClass getKey getMessage getName getType getValue \
     hasNext hashCode indexOf isEmpty iterator length map name next of put read remove replace \
     reset run set size stream toArray toString value valueOf values write",
);
