use super::{GRAMMAR, Kind, Shaped};
use crate::syntax::Node;

fn spelt(node: Node) -> String {
    let parts: Vec<_> = node.parts().map(spelt).collect();
    match node.shape() {
        Kind::Name | Kind::Token | Kind::Else | Kind::Number | Kind::Text => node.text().to_owned(),
        Kind::File => parts.join(" "),
        _ => format!("{}({})", node.kind(), parts.join(" ")),
    }
}

#[test]
fn what_is_ambiguous_is_read_as_the_compiler_reads_it() {
    for (code, expected) in [
        ("f<A>(x)", "call(f type_arguments(type(A)) arguments(x))"),
        ("f(a < b, c > d)", "call(f arguments(binary(a < b) binary(c > d)))"),
        ("!a.b()", "unary(! call(member(a b) arguments()))"),
        (r#"f("=", "(")"#, "call(f arguments(string(=) string(()))"),
        ("a to b + 1 ?: c", "binary(infix(a to binary(b + 1)) ?: c)"),
        ("a\n(b)\n-c\n.d", "a wrapped(b) unary(- member(c d))"),
        ("@A(1) class B", "class(modifiers(annotation(type(A) arguments(1))) class B)"),
        ("val a = 1\nget(2)", "property(val a value(1)) call(get arguments(2))"),
        ("val a\nget() = 2", "property(val a accessor(get parameters() value(2)))"),
        ("class A : B by c { }", "class(class A base(type(B) delegate(c)) body())"),
        ("open.data = value", "assignment(member(open data) = value)"),
        ("fun A.B?.f()", "function(receiver(type(type(A) B)) f parameters())"),
        ("when { a -> if (b) c\nelse -> d }", "when(arm(a value(if(b c))) arm(value(d)))"),
        (r#""$a.${"$b"}\$c""#, r"string(a . string(b) \$c)"),
        (r#"$$"""$a"$$b"""""#, r#"string($a" b ")"#),
        ("/* /* */ */ '\"'", "comment() character()"),
    ] {
        assert_eq!(spelt(GRAMMAR.parse(code, 1).unwrap().root()), expected, "{code}");
    }
}

#[test]
fn a_mistake_costs_no_more_than_its_group() {
    let tree = GRAMMAR.parse("class A {\nfun f() { g(1, ] \" }\n}\nfun h() = #\nfun i() {}\n}", 1);
    let tree = tree.unwrap();
    let functions = tree.root().descendants().filter(|node| node.shape() == Kind::Function);
    assert_eq!(functions.map(Shaped::name).collect::<Vec<_>>(), ["f", "h", "i"]);
    assert_eq!(tree.problem().unwrap(), "syntax error at line 2");
}

#[test]
fn code_that_is_cut_or_nested_without_end_is_lowered() {
    let extract = |text: &str| crate::extract(crate::detect("a.kt", ""), "a.kt", text);
    for block in include_str!("../suite.md").split("```kotlin").skip(1) {
        for (at, _) in block.match_indices(|it: char| it.is_ascii_punctuation()).step_by(3) {
            for part in <[_; 2]>::from(block.split_at(at)) {
                let facts = extract(part);
                assert!(facts.symbols.iter().all(|it| it.start_line <= it.end_line), "{part}");
            }
        }
    }
    for piece in ["(", "{", "-", "\"${", "if (a) ", "a.", "a<", "@A ", "class A {", "a + ", "x@"] {
        let facts = extract(&format!("fun first() {{}}\nval x = {}", piece.repeat(20_000)));
        assert_eq!(facts.text(facts.symbols[1].name), "first");
        assert!(!facts.text(facts.problem).is_empty(), "{piece}");
    }
}
