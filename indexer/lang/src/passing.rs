//! Reads how each language's functions take their arguments, and how its calls pass them.

use almanac_resolve::facts::{Builder, ExprId, Parameter, Passes, Takes};
use rustc_hash::FxHashSet;

use crate::syntax::Node;

const RECEIVER: Parameter = Parameter { takes: Takes::Receiver, ..Parameter::PLAIN };
const OPTIONAL: Parameter = Parameter { is_optional: true, ..Parameter::PLAIN };
const REST: Parameter = Parameter { takes: Takes::OtherPositions, ..OPTIONAL };

/// The kinds of argument that are more than the next in line, in any of the grammars.
const ARGUMENTS: &[(&str, Passes)] = &[
    ("keyword_argument", Passes::Name),
    ("list_splat", Passes::Positions),
    ("dictionary_splat", Passes::Names),
    ("spread_element", Passes::Positions),
    ("variadic_argument", Passes::Positions),
    ("attribute_item", Passes::Positions),
];

pub fn note_arguments(out: &mut Builder, call: ExprId, list: Node) {
    for argument in list.children() {
        if let Some(&(_, passes)) = ARGUMENTS.iter().find(|(kind, _)| argument.is(kind)) {
            out.actual(call, passes, argument.field("name").text());
        }
    }
}

/// A method that `takes_class` is never passed it by hand.
pub fn of_python(function: Node<'_>, has_receiver: bool, takes_class: bool) -> Vec<Parameter<'_>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let mut takes = Takes::PositionOrName;
    for written in function.field("parameters").children() {
        let typed = if written.is("typed_parameter") { written.first() } else { written };
        let pattern = written.field("name").or(typed);
        match pattern.kind() {
            "positional_separator" => {
                let before = parameters.iter_mut().filter(|it| it.takes != Takes::Receiver);
                before.for_each(|it| *it = Parameter { name: "", takes: Takes::Position, ..*it });
            }
            "keyword_separator" | "list_splat_pattern" => {
                parameters.extend(pattern.is("list_splat_pattern").then_some(REST));
                takes = Takes::Name;
            }
            "dictionary_splat_pattern" => {
                parameters.push(Parameter { takes: Takes::OtherNames, ..OPTIONAL });
            }
            _ if has_receiver && parameters.is_empty() => parameters.push(RECEIVER),
            _ => {
                let is_optional = written.field("value").exists();
                parameters.push(Parameter { name: pattern.text(), takes, is_optional });
            }
        }
    }
    parameters.retain(|it| !takes_class || it.takes != Takes::Receiver);
    parameters
}

pub fn of_go(function: Node<'_>) -> Vec<Parameter<'_>> {
    let group = |group: Node| match group.is("variadic_parameter_declaration") {
        true => vec![REST],
        false => vec![Parameter::PLAIN; group.fields("name").count().max(1)],
    };
    let receiver = function.kind().starts_with("method").then_some(RECEIVER);
    receiver.into_iter().chain(function.field("parameters").children().flat_map(group)).collect()
}

pub fn of_rust(function: Node<'_>) -> Vec<Parameter<'_>> {
    let parameter = |written: Node| match written.kind() {
        "self_parameter" => Some(RECEIVER),
        "parameter" if written.field("pattern").is("self") => Some(RECEIVER),
        "parameter" if written.preceding().next().is_some_and(|it| it.is("attribute_item")) => {
            Some(OPTIONAL)
        }
        "parameter" => Some(Parameter::PLAIN),
        "variadic_parameter" => Some(REST),
        _ => None,
    };
    function.field("parameters").children().filter_map(parameter).collect()
}

/// A call is refused for the number of its arguments only if the function `is_typed` by its own
/// parameters. Else a parameter is needed if the body cannot do without it.
pub fn of_javascript(function: Node<'_>, is_typed: bool) -> Vec<Parameter<'_>> {
    let needed = if is_typed { FxHashSet::default() } else { needed_names(function.field("body")) };
    let parameter = |written: Node| {
        let pattern = written.field("pattern").or(written.field("left")).or(written);
        let is_optional = written.is("optional_parameter")
            || written.field("value").or(written.field("right")).exists()
            || written.field("type").text().ends_with("void") && !written.text().contains("=>")
            || !is_typed && pattern.is("identifier") && !needed.contains(pattern.text());
        match pattern.kind() {
            "this" => None,
            "rest_pattern" => Some(REST),
            _ => Some(Parameter { is_optional, ..Parameter::PLAIN }),
        }
    };
    let written = function.field("parameters").children().chain(function.fields("parameter"));
    written.filter_map(parameter).chain((!is_typed).then_some(REST)).collect()
}

/// The names that are called, looked into or computed with, and never tested or set.
fn needed_names(body: Node<'_>) -> FxHashSet<&str> {
    let mut used = FxHashSet::<&str>::default();
    let mut tested = FxHashSet::<&str>::default();
    for node in [body].into_iter().chain(body.descendants()) {
        let operands = node.children().filter(|it| it.is("identifier")).map(Node::text);
        match node.kind() {
            "identifier" if node.text() == "arguments" => return FxHashSet::default(),
            "member_expression" | "subscript_expression" | "call_expression" => {
                let names = if node.has("optional_chain") { &mut tested } else { &mut used };
                names.extend(operands.take(1).filter(|_| node.first().is("identifier")));
            }
            "binary_expression" if ["+", "-", "*", "/", "%"].iter().any(|it| node.has(it)) => {
                used.extend(operands);
            }
            "binary_expression" | "unary_expression" | "parenthesized_expression" => {
                tested.extend(operands);
            }
            "ternary_expression" | "assignment_expression" | "augmented_assignment_expression" => {
                tested.extend(operands.take(1).filter(|_| node.first().is("identifier")));
            }
            _ => {}
        }
    }
    &used - &tested
}
