//! Resolution among more namesakes than are gone through one by one.

use almanac_format::graph::{Confidence, EdgeKind};
use almanac_format::table::Id;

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
    assert_eq!(targets(&files, EdgeKind::Define, "S7 defined"), ["void run(S7 declared);"]);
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

/// More programs than are gone through one by one, each with these files. `§` is its number.
fn programs(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let filled = |text: &str, number: usize| text.replace('§', &number.to_string());
    let program = |it| files.iter().map(move |(path, text)| (filled(path, it), filled(text, it)));
    (0..300).flat_map(program).collect()
}

/// The files to which the resolved edges of a kind lead from one.
fn reached(files: &[(String, String)], kind: EdgeKind, from: &str) -> Vec<String> {
    let files = Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.clone())));
    with_graph(&files, |graph, edges| {
        let path = |symbol| graph.files[graph.symbol(symbol).file.index()].path;
        let leaving = edges.iter().filter(|it| path(it.from) == from);
        let sure = leaving.filter(|it| it.kind == kind && it.confidence == Confidence::Resolved);
        sure.filter_map(|it| Some(path(it.to?).to_owned())).collect()
    })
}

#[test]
fn each_program_in_c_calls_its_own_function() {
    let files = programs(&[
        ("d§/x.h", "void run(void);"),
        ("d§/x.c", "#include \"x.h\"\nvoid run(void) {}"),
        ("d§/main.c", "#include \"x.h\"\nint main() { run(); }"),
    ]);
    assert_eq!(reached(&files, EdgeKind::Call, "d150/main.c"), ["d150/x.c"]);
    assert_eq!(reached(&files, EdgeKind::Define, "d150/x.c"), ["d150/x.h"]);
}

#[test]
fn each_board_defines_what_one_header_declares() {
    let mut files = programs(&[("boards/b§/x.c", "#include \"hal.h\"\nvoid run(void) {}")]);
    files.push(("include/hal.h".into(), "void run(void);".into()));
    assert_eq!(reached(&files, EdgeKind::Define, "boards/b150/x.c"), ["include/hal.h"]);
}

#[test]
fn a_class_in_java_is_that_of_the_needed_module_or_else_the_nearest() {
    let util = ("m§/Util.java", "class Util { static void run() {} }");
    let user =
        |folder| (format!("{folder}/U.java"), "class U { void go() { Util.run(); } }".into());
    let mut files = programs(&[util]);
    files.push(user("m150/inner"));
    assert_eq!(reached(&files, EdgeKind::Call, "m150/inner/U.java"), ["m150/Util.java"]);

    let mut files = programs(&[util, ("m§/build.gradle", "")]);
    files.extend([user("app"), ("app/build.gradle".into(), "api project(':m77')".into())]);
    assert_eq!(reached(&files, EdgeKind::Call, "app/U.java"), ["m77/Util.java"]);
}

#[test]
fn a_project_in_csharp_has_its_own_global_usings_and_references() {
    let mut files = programs(&[
        ("p§/p§.csproj", "<Project></Project>"),
        ("p§/a.cs", "global using N;\nnamespace N { class Util { public static void Run() {} } }"),
    ]);
    let reference = r#"<ItemGroup><ProjectReference Include="../p77/p77.csproj"/></ItemGroup>"#;
    files.extend([
        ("app/app.csproj".into(), format!("<Project>{reference}</Project>")),
        ("app/usings.cs".into(), "global using N;".into()),
        ("app/u.cs".into(), "class U { void Go() { Util.Run(); } }".into()),
    ]);
    assert_eq!(reached(&files, EdgeKind::Call, "app/u.cs"), ["p77/a.cs"]);
}
