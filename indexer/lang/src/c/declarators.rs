//! Finds the name in a declarator, and spells what the linker knows a function by.

use std::borrow::Cow;

use crate::syntax::Node;

/// Enough for the types of a few parameters; a number tells apart what is still alike.
const MAX_TAG_BYTES: usize = 60;

pub(super) struct Declarator<'t> {
    /// Absent in a parameter without a name.
    pub name: Node<'t>,
    /// What stands before each `::` of the name, outermost first.
    pub qualifiers: Vec<Node<'t>>,
    /// What makes it a function and not a pointer to one; absent if it is none.
    pub function: Node<'t>,
    /// Its initialiser.
    pub value: Node<'t>,
    /// Whether it is a pointer, a reference or an array.
    pub is_indirect: bool,
}

impl<'t> Declarator<'t> {
    pub fn of(mut node: Node<'t>) -> Self {
        let value = node.field("value");
        let mut qualifiers = Vec::new();
        let mut function = node.absent();
        let mut is_indirect = false;
        loop {
            match node.kind().trim_start_matches("abstract_") {
                "function_declarator" => function = node,
                "pointer_declarator" | "reference_declarator" | "array_declarator" => {
                    function = node.absent();
                    is_indirect = true;
                }
                "qualified_identifier" => qualifiers.extend(node.fields("scope")),
                "operator_cast" => {
                    function = Self::of(node.field("declarator")).function;
                    break;
                }
                "identifier" | "field_identifier" | "type_identifier" | "primitive_type" | "" => {
                    break;
                }
                "operator_name" | "destructor_name" | "structured_binding_declarator" => break,
                _ => {}
            }
            node = inner(node);
        }
        Self { name: node, qualifiers, function, value, is_indirect }
    }

    /// With operators spelt in one way.
    pub fn text(&self) -> Cow<'t, str> {
        let text = self.name.text();
        let words = |text: &'t str| text.split_whitespace().collect::<Vec<_>>();
        match self.name.kind() {
            "operator_cast" => words(text.split('(').next().unwrap_or(text)).join(" ").into(),
            "operator_name" if !text.ends_with(char::is_alphabetic) => words(text).concat().into(),
            _ => text.into(),
        }
    }

    /// The qualifiers, with dots between them.
    pub fn prefix(&self) -> String {
        self.qualifiers.iter().map(|&it| last_name(it).text()).collect::<Vec<_>>().join(".")
    }

    pub fn parameters(&self) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        parameters(self.function)
    }

    /// `(const Slice&,int)const`: alike in all declarations of one function, if they are written alike.
    pub fn signature(&self) -> String {
        let types: Vec<_> = self.parameters().map(parameter_type).collect();
        let qualifiers = self.function.children();
        let qualifiers = qualifiers.filter(|it| it.is("type_qualifier") || it.is("ref_qualifier"));
        format!("({}){}", types.join(","), qualifiers.map(Node::text).collect::<String>())
    }

    /// What an overload's id ends in, which outlasts the renaming of a parameter.
    pub fn tag(&self) -> String {
        let word = |it: Node<'t>| last_name(it.field("type")).text().replace(' ', "");
        let words: Vec<_> =
            self.parameters().filter(|it| it.field("type").exists()).map(word).collect();
        let tag = if words.is_empty() { "void".to_owned() } else { words.join("-") };
        let is_plain = |letter: &char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
        tag.chars().filter(is_plain).take(MAX_TAG_BYTES).collect()
    }
}

/// The declarator inside another.
pub(super) fn inner(node: Node) -> Node {
    match node.kind().trim_start_matches("abstract_") {
        "qualified_identifier" | "template_function" | "template_method" | "template_type" => {
            node.fields("name").filter(|it| it.is_named()).last().unwrap_or(node.absent())
        }
        "attributed_declarator" => node.first(),
        "reference_declarator"
        | "parenthesized_declarator"
        | "variadic_declarator"
        | "dependent_name" => node.last(),
        _ => node.field("declarator"),
    }
}

/// `vector` of `std::vector<int>`, and `node` of `struct node`.
pub(super) fn last_name(mut node: Node) -> Node {
    loop {
        let next = match node.kind() {
            "dependent_type" | "dependent_name" => node.last(),
            _ => node.field("name"),
        };
        if !next.exists() {
            return node;
        }
        node = next;
    }
}

pub(super) fn parameters(function: Node) -> impl Iterator<Item = Node> + Clone {
    let list = function.field("parameters").children();
    list.filter(|it| it.text() != "void" && !it.is("variadic_parameter") && !it.is("ERROR"))
}

pub(super) fn has_word(node: Node, word: &str) -> bool {
    node.parts().any(|part| part.bytes().len() == word.len() && part.text() == word)
}

/// Without namespaces, and without a `const` that callers do not notice.
fn parameter_type(parameter: Node) -> String {
    let declarator = parameter.field("declarator");
    let is_const = Declarator::of(declarator).is_indirect && has_word(parameter, "const");
    let mut spelt = if is_const { "const ".to_owned() } else { String::new() };
    let written = parameter.field("type");
    let names = [written].into_iter().chain(written.descendants());
    let is_word = |it: &Node| {
        matches!(
            it.kind(),
            "type_identifier" | "primitive_type" | "unsigned" | "long" | "short" | "*"
        )
    };
    spelt.extend(names.filter(is_word).map(Node::text));
    let layers =
        std::iter::successors(Some(declarator), |&it| Some(inner(it)).filter(|it| it.exists()));
    spelt.extend(layers.map(|layer| match layer.kind().trim_start_matches("abstract_") {
        "pointer_declarator" | "array_declarator" => "*",
        "reference_declarator" if layer.has("&&") => "&&",
        "reference_declarator" => "&",
        _ => "",
    }));
    spelt
}
