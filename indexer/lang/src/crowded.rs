//! Resolution among more namesakes than are gone through one by one.

use almanac_format::graph::{Confidence, EdgeKind};

use crate::suite::with_graph;

const COUNT: usize = 70;

/// Each line once for each number, which stands for `#`.
fn repeated(line: &str) -> String {
    (0..COUNT).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

/// The signatures to which the resolved edges of a kind lead from a definition.
fn targets(files: &[(&str, String)], kind: EdgeKind, from: &str) -> Vec<String> {
    with_graph(files, |graph, edges| {
        let leaving = edges.iter().filter(|it| graph.symbol(it.from).signature.contains(from));
        let sure = leaving.filter(|it| it.kind == kind && it.confidence == Confidence::Resolved);
        sure.filter_map(|it| Some(graph.symbol(it.to?).signature.to_owned())).collect()
    })
}

#[test]
fn java_takes_the_overload_for_the_class_or_else_any_that_fits() {
    let overloads = repeated("void run(N# n);");
    let text = format!(
        "{}class Leaf extends N9 {{}}
        interface V {{ {overloads} void run(Object o, int i); }}
        class W implements V {{ public void run(N5 mine) {{}} }}
        class User {{ void go(V v, N7 n, Leaf leaf) {{
            v.run(n);
            v.run(leaf);
            v.run(n, 1);
        }} }}",
        repeated("class N# {}")
    );
    let files = [("V.java", text)];
    assert_eq!(
        targets(&files, EdgeKind::Call, "go("),
        ["void run(N7 n)", "void run(N9 n)", "void run(Object o, int i)"]
    );
    assert_eq!(targets(&files, EdgeKind::Override, "mine"), ["void run(N5 n)"]);
}

#[test]
fn an_extension_is_found_by_its_receiver() {
    let kotlin = repeated("class C#\nfun C#.act() {}") + "fun go(c: C7) { c.act() }\n";
    assert_eq!(targets(&[("a.kt", kotlin)], EdgeKind::Call, "go("), ["fun C7.act()"]);
    let csharp = repeated("class C# {}\nstatic class E# { public static void Act(this C# c) {} }")
        + "class User { void Go(C7 c) { c.Act(); } }\n";
    assert_eq!(
        targets(&[("a.cs", csharp)], EdgeKind::Call, "Go("),
        ["public static void Act(this C7 c)"]
    );
}

#[test]
fn an_overload_in_cpp_is_joined_to_its_own_definition() {
    let files = [
        ("a.h", repeated("struct S# {};\nvoid run(S# declared);")),
        ("a.cpp", "#include \"a.h\"\n".to_owned() + &repeated("void run(S# defined) {}")),
        ("b.cpp", "#include \"a.h\"\nvoid go(S7 s) { run(s); }\n".to_owned()),
    ];
    assert_eq!(targets(&files, EdgeKind::Call, "go("), ["void run(S7 defined)"]);
    assert_eq!(targets(&files, EdgeKind::Define, "S7 defined"), ["void run(S7 declared)"]);
}

#[test]
fn rust_finds_the_trait_among_many_implementations() {
    let text = repeated(
        "struct S#;
        impl From<S#> for E { fn from(_: S#) -> E { E } }
        trait X# { fn act#(&self) {} }
        impl X# for String {}",
    ) + "struct E;
        trait Own { fn own(&self) {} }
        impl Own for E {}
        fn go(e: E, text: String) {
            e.own();
            text.act7();
        }";
    assert_eq!(
        targets(&[("src/lib.rs", text)], EdgeKind::Call, "go("),
        ["fn own(&self)", "fn act7(&self)"]
    );
}
