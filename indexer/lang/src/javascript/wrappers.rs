//! Functions that a wrapper makes, as in `const save = useCallback(() => {}, [])`.

use almanac_format::graph::SymbolKind;
use almanac_resolve::facts::{DeclId, DeclKind};

use super::definitions::Place;
use super::{Lower, flow, is_function, key, unwrapped};
use crate::metrics::measure;
use crate::syntax::Node;
use crate::word_set::WordSet;

/// These give a function for a function.
static WRAPPERS: WordSet = WordSet::new(
    "useCallback useEffectEvent useEvent memo forwardRef observer debounce throttle memoize once \
     curry",
);

/// The name of what a call calls, past any calls that make it.
fn callee_name<'t>(call: Node<'t>) -> &'t str {
    match call.field("function") {
        inner if inner.is("call_expression") => callee_name(inner),
        callee => callee.field("property").or(callee).text(),
    }
}

/// The function literal that a call, or a nest of calls, takes first.
fn wrapped(node: Node) -> Node {
    let argument = unwrapped(unwrapped(node).field("arguments").first());
    match unwrapped(node).kind() {
        "call_expression" if is_function(argument) => argument,
        "call_expression" if argument.exists() => wrapped(argument),
        _ => node.absent(),
    }
}

impl Lower<'_> {
    /// A call that takes a function may give anything, unless it is known or its result is called.
    pub(super) fn is_wrapped_function(&self, place: Place, value: Node) -> bool {
        let called = || {
            let callees = self.root.descendants().filter_map(|node| match node.kind() {
                "call_expression" => Some(callee_name(node)),
                "jsx_opening_element" | "jsx_self_closing_element" => {
                    Some(node.field("name").text())
                }
                _ => None,
            });
            callees.collect()
        };
        let value = unwrapped(value);
        let is_plain = !value.field("function").is("member_expression");
        wrapped(value).exists()
            && (WRAPPERS.contains(callee_name(value))
                || is_plain && place.owner.is_some()
                || is_plain && self.called.get_or_init(called).contains(key(place.name)))
    }

    pub(super) fn wrapped_function(&mut self, place: Place, value: Node) -> DeclId {
        let function = wrapped(value);
        let kind = if place.owner.is_some() { SymbolKind::Method } else { SymbolKind::Function };
        place.definition(kind, function.field("body")).open(self.out);
        let decl = self.out.declare_symbol(DeclKind::Variable, place.owner);
        let made = self.expecting(value, place.expected);
        self.out.decl(decl).value = if place.expected.is_trivial() {
            made
        } else {
            self.out.intersection(&[place.expected, made])
        };
        let parameters =
            function.field("parameters").children().chain(function.fields("parameter"));
        self.out.enclosing().parameters = parameters.count() as u32;
        measure(self.out.enclosing(), function.field("body"), flow);
        self.out.close();
        decl
    }
}
