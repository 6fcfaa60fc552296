"""Trees in which one thing is repeated N times, and N others depend on it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

GO = {"go.mod": "module x\n"}
RUST = {"Cargo.toml": '[package]\nname = "x"\n'}


@dataclass
class Shape:
    """In `each`, `$i` is a number from 0 and `$n` the next one, which wraps; `$p` is the one before, or 0.

    A path without `$i` gets its text once for each number, between what `head` and `tail` have for it.
    """

    each: dict[str, str]
    head: dict[str, str] = field(default_factory=dict)
    tail: dict[str, str] = field(default_factory=dict)

    def pieces(self, count: int) -> Iterable[tuple[str, str]]:
        yield from self.head.items()
        for number in range(count):
            for path, text in self.each.items():
                filled = text.replace("$n", str((number + 1) % count)).replace("$p", str(max(number - 1, 0)))
                yield path.replace("$i", str(number)), filled.replace("$i", str(number)) + "\n"
        yield from self.tail.items()


SHAPES = {
    "a barrel in TypeScript": Shape(
        {
            "index.ts": 'export * from "./m$i";',
            "m$i.ts": 'import {run$n} from "./index";\nexport function run$i() { run$n() }',
        }
    ),
    "interfaces in TypeScript": Shape(
        {"m$i.ts": "export interface I { run(): void }\nclass C { run() {} }\nexport function use(x: I) { x.run() }"}
    ),
    "npm packages": Shape(
        {
            "p/m$i/package.json": '{"name": "m$i", "main": "index.js"}',
            "p/m$i/index.js": 'import {run as next} from "m$n";\nexport function run() { next() }',
        },
        {"package.json": '{"workspaces": ["p/*"]}'},
    ),
    "star imports in Python": Shape(
        {
            "lib/__init__.py": "from .m$i import *",
            "lib/m$i.py": "def run$i(): pass",
            "app/u$i.py": "from lib import *\nrun$i()",
        }
    ),
    "a chain of classes in Python": Shape(
        {"a.py": "class C$i(C$p):\n    def m$i(self): self.run()"}, {"a.py": "class C0:\n    def run(self): pass\n"}
    ),
    "pytest fixtures": Shape(
        {"tests/conftest.py": "@pytest.fixture\ndef run$i(): pass", "tests/test_$i.py": "def test_it(run$i): pass"},
        {"tests/conftest.py": "import pytest\n"},
    ),
    "routes and their clients": Shape(
        {"api.py": '@app.get("/r$i/{id}")\ndef run$i(id): pass', "c$i.ts": "export const get = (id) => fetch(`/r$i/${id}`)"},
        {"api.py": "from fastapi import FastAPI\napp = FastAPI()\n"},
    ),
    "one package in Go": Shape(
        {
            "p/m$i.go": "package p\nfunc F$i() { F$n() }\nfunc (t *T) M$i() { t.M$n() }",
            "u$i/u.go": 'package u\nimport "x/p"\nfunc run() { p.F$i() }',
        },
        {**GO, "p/t.go": "package p\ntype T struct{}\n"},
    ),
    "interfaces in Go": Shape(
        {"p$i/m.go": "package p\ntype I interface { run() }\ntype T struct{}\nfunc (T) run() {}\nfunc U(i I) { i.run() }"},
        GO,
    ),
    "modules in Go": Shape(
        {"m$i/go.mod": "module x/m$i", "m$i/a.go": 'package m$i\nimport "x/m$n"\nfunc Run() { m$n.Run() }'}
    ),
    "globs in Rust": Shape(
        {"src/lib.rs": "mod m$i; pub use m$i::*;", "src/m$i.rs": "use super::*;\npub fn run$i() { run$n(); }"}, RUST
    ),
    "one trait in Rust": Shape(
        {
            "src/lib.rs": "mod m$i;",
            "src/m$i.rs": "struct S;\nimpl crate::T for S { fn run(&self) {} }\nfn go(t: &dyn crate::T) { t.run() }",
        },
        {**RUST, "src/lib.rs": "pub trait T { fn run(&self); }\n"},
    ),
    "conversions and extensions in Rust": Shape(
        {
            "src/lib.rs": "mod m$i;",
            "src/m$i.rs": "use crate::E;\nstruct S;\nimpl From<S> for E { fn from(_: S) -> E { E } }\n"
            "trait X { fn run$i(&self) {} }\nimpl X for String {}\nfn go(s: String) { E::from(S); s.run$i(); }",
        },
        {**RUST, "src/lib.rs": "pub struct E;\n"},
    ),
    "one package in Java": Shape(
        {
            "p/C$i.java": "package p;\npublic class C$i { void run(C$n next) { next.run(null); } }",
            "q/U$i.java": "package q;\nimport p.*;\nclass U$i { C$i made = new C$i(); }",
        }
    ),
    "a visitor in Java": Shape(
        {
            "V.java": "void run(N$i node);",
            "W.java": "public void run(N$i node) {}",
            "N$i.java": "class N$i { void accept(V visitor) { visitor.run(this); } }",
        },
        {"V.java": "interface V {\n", "W.java": "class W implements V {\n"},
        {"V.java": "}\n", "W.java": "}\n"},
    ),
    "Spring beans": Shape(
        {
            "S$i.java": "import org.springframework.stereotype.Service;\n"
            "@Service class S$i implements I { I other; S$i(I other) {} public void run() { other.run(); } }"
        },
        {"I.java": "interface I { void run(); }\n"},
    ),
    "extensions in Kotlin": Shape({"m$i.kt": "package p\nclass C$i\nfun C$i.run() {}\nfun go$i(c: C$i) { c.run() }"}),
    "extensions in C#": Shape(
        {"m$i.cs": "namespace N;\nclass C$i { void Go() { this.run(); } }\nstatic class E$i { public static void run(this C$i c) {} }"}
    ),
    "a partial class in C#": Shape({"m$i.cs": "namespace N;\npartial class P { void M$i() { M$n(); } }"}),
    "one header for all in C": Shape(
        {"all.h": '#include "h$i.h"', "h$i.h": "void run$i(void);", "c$i.c": '#include "all.h"\nvoid run$i(void) { run$n(); }'}
    ),
    "overloads in C++": Shape(
        {
            "a.h": "struct S$i {};\nvoid run(S$i s);",
            "c$i.cpp": '#include "a.h"\nvoid run(S$i s) {}\nvoid go$i(S$i s) { run(s); }',
        }
    ),
    "one function in many C programs": Shape(
        {"d$i/x.h": "void run(void);", "d$i/x.c": '#include "x.h"\nvoid run(void) {}\nint main() { run(); }'}
    ),
    "one class in many Maven modules": Shape(
        {
            "m$i/pom.xml": "<project><groupId>g</groupId><artifactId>m$i</artifactId></project>",
            "m$i/src/main/java/p/Util.java": "package p;\npublic class Util { static void run() { Util.run(); } }",
        }
    ),
    "one class in many folders of Java": Shape(
        {"d$i/Solution.java": "class Solution { Solution run() { return new Solution().run(); } }"}
    ),
    "projects in C#": Shape(
        {
            "p$i/p$i.csproj": '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>'
            "<ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>",
            "p$i/a.cs": "global using System.Text;\nclass Program { static void run() { Program.run(); Math.Abs(1); } }",
        }
    ),
    "programs in C++": Shape(
        {"p$i.cpp": "using namespace std;\nstruct Node {};\nvoid run(Node n) { puts(0); }\nint main() { run(Node()); }"}
    ),
    "one method in many Rust traits": Shape(
        {
            "src/lib.rs": "mod m$i;",
            "src/m$i.rs": "struct S;\ntrait X { fn run(&self) {} }\nimpl X for S {}\nimpl X for Vec<S> {}\n"
            "fn go(s: S, all: Vec<S>, text: String) { s.run(); all.run(); text.run(); }",
        },
        RUST,
    ),
    "unused functions in one file": Shape(
        {
            "a.py": "def _is_unused$i(): pass\ndef _other$i(): pass",
            "a.ts": "function unused$i() {}\nfunction other$i() {}",
            "src/lib.rs": "fn unused_$i(&self) {}\nfn other_$i(&self) {}",
        },
        {**RUST, "a.ts": "export {}\n", "src/lib.rs": "struct S;\nimpl S {\n"},
        {"src/lib.rs": "}\n"},
    ),
    "one global in many TypeScript files": Shape(
        {"m$i.d.ts": "interface Window { run$i(): void }", "u$i.ts": "export const go = () => window.run$i()"}
    ),
}
