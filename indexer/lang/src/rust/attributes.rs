//! What the attributes above an item say of it.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclId, ExprId};

use super::Lower;
use crate::frameworks;
use crate::preamble::preamble;
use crate::syntax::Node;
use crate::word_set::WordSet;

/// Attributes that hand a function to nobody.
static INERT_ATTRIBUTES: WordSet = WordSet::new(
    "allow cfg cfg_attr cold deny deprecated doc expect forbid ignore inline instrument must_use \
     should_panic skip target_feature track_caller warn",
);

/// The keys of serde, schemars, validator and the like whose string is a path.
static PATH_KEYS: WordSet = WordSet::new(
    "default with serialize_with deserialize_with skip_serializing_if getter from try_from into \
     remote schema_with example function custom format_with parse_with map",
);

/// Each attribute above an item, without `#[` and `]`.
pub(super) fn attributes(node: Node) -> impl Iterator<Item = Node> {
    preamble(node).decorators.into_iter().map(Node::first)
}

/// Whether an item's `cfg` rules out Linux. Of namesakes for several systems, calls resolve to the
/// one for Linux.
pub(super) fn is_for_another_system(node: Node) -> bool {
    attributes(node).any(|it| it.first().text() == "cfg" && rules_out_linux(it.text()))
}

/// `attribute` is a `cfg`, or the start of a `cfg_attr`.
fn rules_out_linux(attribute: &str) -> bool {
    let condition = attribute.split_once('(').unwrap_or_default().1.replace(' ', "");
    let is_linux = ["unix", "linux"].iter().any(|tag| condition.contains(tag));
    let is_other = ["windows", "wasm", "macos", "wasi"].iter().any(|tag| condition.contains(tag));
    if condition.starts_with("not(") {
        is_linux
    } else {
        is_other && !is_linux && !condition.contains("not(")
    }
}

/// The file that `path` or `cfg_attr` gives to a module, and whether that is for another system.
pub(super) fn module_path<'t>(attribute: Node<'t>) -> Option<(&'t str, bool)> {
    let path = match attribute.first().text() {
        "path" => attribute.field("value"),
        "cfg_attr" => attribute.field("arguments").children().find(|token| {
            token.is("string_literal") && token.preceding().nth(1).map(Node::text) == Some("path")
        })?,
        _ => return None,
    };
    let before = attribute.source().get(attribute.bytes().start..path.bytes().start)?;
    Some((path.text().trim_matches('"'), rules_out_linux(before)))
}

pub(super) fn is_only_for_tests(node: Node) -> bool {
    attributes(node).any(|attribute| {
        ["cfg(test)", "cfg(all(test,"].iter().any(|it| attribute.text().starts_with(it))
    })
}

impl Lower<'_> {
    /// Notes what the attributes above an item, a field or a variant name, as a path or in a
    /// string.
    pub(super) fn names_in_attributes(&mut self, node: Node) {
        for attribute in
            attributes(node).filter(|it| !matches!(it.first().text(), "cfg" | "doc" | "allow"))
        {
            let arguments = attribute.field("arguments");
            self.mentions_in_tokens(arguments);
            for string in arguments.descendants().filter(|token| token.is("string_literal")) {
                let key = string.preceding().nth(1).map_or("", Node::text);
                if PATH_KEYS.contains(key) {
                    self.path_in_string(string, key);
                }
            }
        }
    }

    fn path_in_string(&mut self, string: Node, key: &str) {
        let mut segments = string.text().trim_matches('"').split("::");
        let mut name = segments.next().unwrap_or_default();
        let bound = self.out.name(name);
        let mut path = self.out.bound(bound).unwrap_or_else(|| self.first_segment(name));
        for segment in segments {
            path = self.segment(path, segment);
            name = segment;
        }
        self.out.mention(string.line(), name, path, Usage::Read);
        // This names a module, of which serde calls two functions.
        for function in ["serialize", "deserialize"].into_iter().filter(|_| key == "with") {
            let function_path = self.segment(path, function);
            self.out.mention(string.line(), function, function_path, Usage::Read);
        }
    }

    /// Notes the attributes that have arguments as calls with their strings, which is how a
    /// framework's macros read them.
    pub(super) fn decorations(&mut self, node: Node, function: DeclId) {
        for attribute in
            attributes(node).filter(|it| it.field("arguments").first().is("string_literal"))
        {
            let (callee, _) = self.path(attribute.first());
            let tokens = attribute.field("arguments");
            let path = self.with_text(tokens.first(), ExprId::PRIMITIVE);
            let call = self.out.result_of(callee, &[path]);
            let mut named: Vec<(&str, Vec<ExprId>)> = Vec::new();
            for string in tokens.children().filter(|token| token.is("string_literal")) {
                let key = string.preceding().nth(1).map_or("", Node::text);
                let value = self.with_text(string, ExprId::PRIMITIVE);
                match named.last_mut() {
                    Some((last, values)) if *last == key => values.push(value),
                    _ => named.push((key, vec![value])),
                }
            }
            for (key, values) in named.into_iter().filter(|(key, _)| frameworks::reads(key)) {
                let value = self.out.union(&values);
                self.out.named_argument(call, key, value);
            }
            self.out.decorate(function, attribute.line(), call);
        }
    }

    pub(super) fn read_attributes(&mut self, node: Node, kind: SymbolKind) {
        self.out.enclosing().test |= is_only_for_tests(node);
        self.names_in_attributes(node);
        for attribute in attributes(node) {
            let name = attribute.first().field("name").or(attribute.first()).text();
            self.out.enclosing().test |= name.ends_with("test") || name == "bench";
            self.out.enclosing().exported |= name == "macro_export";
            if matches!(kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Variable)
                && !INERT_ATTRIBUTES.contains(name)
            {
                self.out.reached_by(&format!("attribute #[{}]", attribute.first().text()));
            }
        }
    }
}
