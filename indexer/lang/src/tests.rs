//! Outlines, measures and bad input. Each language's `suite.md` covers its edges.

use almanac_format::graph::EdgeKind;
use almanac_resolve::facts::FileFacts;

use super::suite::with_graph;

/// Checks a file's symbols, each as `start-end kind id | signature | doc`, and returns its problem.
fn check_outline(path: &str, text: &str, expected: &[&str]) -> String {
    with_graph(&[(path, text.to_owned())], |graph, _| {
        let outline = graph.symbols[1..].iter().map(|s| {
            let line = format!(
                "{}-{} {} {} | {} | {}",
                s.start_line, s.end_line, s.kind, s.qualified, s.signature, s.doc
            );
            line.trim_end_matches([' ', '|']).to_owned()
        });
        assert_eq!(outline.collect::<Vec<_>>(), expected, "{path}");
        graph.files[0].problem.to_owned()
    })
}

#[test]
fn definitions_have_their_lines_signatures_and_docs() {
    let python = "LIMIT = 3\n@cache\ndef f(\n    a: int,\n) -> str:\n    \"\"\"Says hello.\"\"\"\n";
    check_outline(
        "a.py",
        python,
        &["1-1 constant LIMIT | LIMIT = 3", "2-6 function f | def f(a: int) -> str | Says hello."],
    );
    let go = "package a\n\n// T holds.\ntype T struct {\n\tx int\n}\nfunc (t *T) M() {}\n";
    check_outline(
        "a.go",
        go,
        &["3-6 struct T | type T struct | T holds.", "7-7 method T.M | func (t *T) M()"],
    );
    let typescript = "/** Adds. */\nexport const add = (a: number) => {\n  return a\n}\n";
    check_outline("a.ts", typescript, &["1-4 function add | const add = (a: number) => | Adds."]);
    let rust = "/// Runs.\n#[inline]\npub fn run() {\n}\n";
    check_outline("a.rs", rust, &["1-4 function run | pub fn run() | Runs."]);
}

#[test]
fn documents_are_split_by_heading() {
    let expected = ["1-9 section One | One | Text.", "8-9 section Two | Two | More."];
    check_outline("a.md", "# One\nText.\n\n```\n# code\n```\n\n## Two\nMore.\n", &expected);
    check_outline("a.adoc", "= One\nText.\n\n----\n= code\n----\n\n== Two\nMore.\n", &expected);
    let expected = ["1-9 section One | One | Text.", "6-9 section Two | Two | More."];
    check_outline("a.rst", "===\nOne\n===\nText.\n\nTwo\n---\n\nMore.\n", &expected);
}

#[test]
fn markdown_has_the_headings_that_a_reader_sees() {
    let fence_in_list = "# One\n- ```sh\n  # code\n  ```\n## Two\n";
    check_outline("a.md", fence_in_list, &["1-5 section One | One", "5-5 section Two | Two"]);
    let others = "---\na: b\n---\n*One*\n===\n> # Quoted\n<!--\n# Hidden\n-->\n  ## Two\n";
    check_outline("a.md", others, &["4-10 section *One* | *One*", "10-10 section Two | Two"]);
}

#[test]
fn a_heading_may_look_like_a_comment() {
    check_outline("a.md", "# //  notes\n", &["1-1 section // notes | // notes"]);
}

#[test]
fn the_members_of_an_impl_for_tests_are_test_code() {
    let text = "struct S;\n#[cfg(test)]\nimpl S { fn fake() {} }\nimpl S { fn real() {} }\n";
    with_graph(&[("a.rs", text.to_owned())], |graph, _| {
        let tests: Vec<_> =
            graph.symbols.iter().filter(|symbol| symbol.test).map(|symbol| symbol.name).collect();
        assert_eq!(tests, ["fake"]);
    });
}

#[test]
fn only_a_declaration_file_exports_without_saying_so() {
    for (path, expected) in [("a.d.ts", true), ("conf.d.old/a.ts", false)] {
        let files = [(path, "declare function f(): void\n".to_owned())];
        assert_eq!(with_graph(&files, |graph, _| graph.symbols[1].exported), expected, "{path}");
    }
}

#[test]
fn functions_are_measured() {
    let function = |name: &str, limit| {
        format!(
            "func {name}(a, b int) {{\nfor a > {limit} {{\nif a > 1 && b > 2 {{ a = a - b*2 }} \
             else if b > 0 {{ g(a, b) }}\n}}\n}}\n"
        )
    };
    let text =
        format!("package a\n{}{}func small() {{}}\n", function("f", 1), function("other", 22));
    with_graph(&[("a.go", text)], |graph, _| {
        let [_, f, other, small] = graph.symbols[..] else { panic!("three functions") };
        assert_eq!((f.complexity, f.nesting, f.parameters), (5, 2, 2));
        assert_eq!((f.shape, small.shape), (other.shape, 0));
        assert_ne!(f.shape, 0);
    });
}

#[test]
fn the_rest_of_a_broken_file_is_kept() {
    let both = ["2-2 function ours | def ours()", "4-4 function theirs | def theirs()"];
    let conflict = "<<<<<<< HEAD\ndef ours(): pass\n=======\ndef theirs(): pass\n>>>>>>> other\n";
    assert_eq!(check_outline("a.py", conflict, &both), "merge conflict markers");
    let both = ["1-1 function a | fn a()", "2-2 function b | fn b()"];
    assert_eq!(
        check_outline("a.rs", "fn a() { let = ; }\nfn b() {}\n", &both),
        "syntax error at line 1"
    );
    assert!(check_outline("package.json", "{", &[]).starts_with("malformed manifest"));
}

#[test]
fn deep_nesting_and_long_chains_fit_a_small_stack() {
    let nest = |open: &str, close: &str| [open.repeat(20_000), close.repeat(20_000)].concat();
    for (path, text) in [
        ("a.py", format!("def kept(): pass\nx = {}\n", nest("f(", ")"))),
        ("a.go", format!("package a\nfunc kept() {{}}\nfunc f() {}\n", nest("{", "}"))),
        ("a.js", format!("function kept() {{}}\nx{}\n", ".f()".repeat(20_000))),
        ("a.rs", format!("fn kept() {{}}\nfn f() {{ {} }}\n", nest("m!(f(", "))"))),
    ] {
        with_graph(&[(path, text)], |graph, _| {
            assert_eq!(
                (graph.symbols[1].name, graph.files[0].problem),
                ("kept", "nested more than 200 levels deep")
            );
        });
    }
    let chain: String = (0..5_000).map(|n| format!("def f{n}(): return f{}()\n", n + 1)).collect();
    with_graph(&[("a.py", format!("f0().x()\n{chain}"))], |_, edges| {
        assert_eq!(edges.len(), 5_002)
    });
}

#[test]
fn damaged_facts_are_refused_or_harmless() {
    let text = "import b\nclass A(b.B):\n    def f(self, x: list[A]): return x[0].f(self)\n";
    let language = super::detect("a.py", text);
    let bytes = super::extract(language, "a.py", text).to_bytes();
    assert_eq!(FileFacts::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    assert!((0..bytes.len()).all(|length| FileFacts::from_bytes(&bytes[..length]).is_err()));
    let folder = tempfile::tempdir().unwrap();
    let mut out =
        almanac_format::container::ContainerWriter::create(&folder.path().join("index.alm"))
            .unwrap();
    for (position, change) in
        (0..bytes.len()).flat_map(|position| [1, 2, 7, 0x80].map(|change| (position, change)))
    {
        let mut damaged = bytes.clone();
        damaged[position] ^= change;
        if let Ok(facts) = FileFacts::from_bytes(&damaged) {
            let role = almanac_format::graph::Role::Implementation;
            let row = almanac_format::graph::FileRow {
                path: "a.py",
                language,
                role,
                lines: 3,
                skipped: "",
                problem: "",
            };
            let inputs = [almanac_resolve::Input { row, facts: Some(&facts) }];
            let project = almanac_resolve::Project::new(&inputs);
            let linked = almanac_resolve::link(&project, &super::RULES);
            assert!(linked.rows(&project).write(linked.edges(&project), &mut out).is_ok());
        }
    }
}

#[test]
fn a_costly_parse_is_given_up_and_leaves_nothing_behind() {
    for (path, line) in
        [("a.ts", "a<b,\n"), ("a.h", "(a) => \n"), ("a.ts", "/* a\n"), ("a.go", "/* a\n")]
    {
        assert_eq!(check_outline(path, &line.repeat(12_000), &[]), "too costly to parse", "{line}");
        assert_eq!(check_outline("a.py", "def f(): pass\n", &["1-1 function f | def f()"]), "");
    }
}

#[test]
fn long_sound_files_are_parsed_whole() {
    let commented_out = "#     total = total + price_of(item) * count_of(item)\n".repeat(3_000);
    let text = format!("def f():\n    pass\n{commented_out}def g(): pass\n");
    with_graph(&[("a.py", text)], |graph, _| {
        assert_eq!((graph.symbols[2].line, graph.files[0].problem), (3_003, ""));
    });
    assert_eq!(check_outline("a.ts", &"f<A, B>('é€😀');\n".repeat(16_000), &[]), "");
}

#[test]
fn what_a_limit_drops_is_a_problem_of_its_file() {
    let text = format!("fn f() {{ {}g(){} }}\n", "m!(".repeat(8), ")".repeat(8));
    let problem = check_outline("a.rs", &text, &["1-1 function f | fn f()"]);
    assert_eq!(problem, "macros nested more than 6 deep");
    let mounts: String = (0..300).map(|n| format!("app.use('/{n}', router)\n")).collect();
    let text = format!(
        "const express = require('express')\nconst app = express(), router = express.Router()\n\
         router.get('/', () => {{}})\n{mounts}"
    );
    with_graph(&[("a.js", text)], |graph, _| {
        assert_eq!(graph.routes.len(), 256);
        assert_eq!(graph.files[0].problem, "a route is mounted in more ways than are followed");
    });
}

#[test]
fn every_item_of_a_list_and_every_value_of_a_variable_is_followed() {
    let each = |line: fn(usize) -> String| (0..100).map(line).collect::<String>();
    let classes = each(|n| format!("class C{n}:\n    def run(self): pass\n"));
    let python = format!("{classes}for it in [{}]: it.run()\n", each(|n| format!("C{n}(), ")));
    let javascript = each(|n| format!("function f{n}() {{}}\nrun = f{n}\n")) + "let run\nrun()\n";
    for file in [("a.py", python), ("a.js", javascript)] {
        with_graph(&[file], |_, edges| {
            let calls = edges.iter().filter(|edge| edge.kind == EdgeKind::Call);
            assert_eq!(calls.filter(|edge| edge.name == "run" && edge.to.is_some()).count(), 100);
        });
    }
}

#[test]
fn comments_and_the_text_of_strings_are_set_aside() {
    let cases = [
        ("a.py", "# one\n# two\nf(f'a {b} c')\n", &["# one\n# two", "a ", " c"][..]),
        ("a.go", "package a // one\nvar x = `raw`\n", &["// one", "`raw`"]),
        // This one is parsed in another spelling.
        ("a.ts", "type A<in out T> = T\nf(`t${x}`) /* c */\n", &["t", "/* c */"]),
    ];
    for (path, text, expected) in cases {
        with_graph(&[(path, text.to_owned())], |graph, _| {
            let found = graph.asides.iter().map(|(_, row)| &text[row.aside().bytes]);
            let found: Vec<_> = found.collect();
            assert_eq!(found, expected, "{path}");
        });
    }
}

#[test]
fn a_java_class_has_its_comment_signature_decorators_and_bases() {
    let text = "/** Sells each {@link Item}, <b>dear</b> or a {@code List<T>}.\n * @author A\n */\n\
        @Service\npublic class Shop extends Base implements Open {}";
    let facts = crate::extract(almanac_format::graph::Language::Java, "Shop.java", text);
    let class = facts.symbols[1];
    assert_eq!(
        [class.signature, class.doc, class.decorators, class.bases].map(|it| facts.text(it)),
        [
            "public class Shop extends Base implements Open",
            "Sells each Item, dear or a List<T>.",
            "@Service",
            "Base\nOpen"
        ]
    );
}

#[test]
fn newer_java_parses_whole() {
    let text = "import module java.base;\nclass A { void f(String @Nullable ... all) {\n\
        switch (all[0]) { case Shape.Line(var a, _) when a > 1 -> {} case null, default -> {} } } }";
    let facts = crate::extract(almanac_format::graph::Language::Java, "A.java", text);
    assert_eq!((facts.text(facts.problem), facts.symbols[2].parameters), ("", 1));
}
