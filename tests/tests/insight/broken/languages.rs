//! Which edits break which uses, in each language.

use almanac_tests::Repo;

use super::broken;

/// A file, a piece of it and what takes that one's place, and what is broken then.
type Case<'a> = (&'a str, &'a str, &'a str, &'a [&'a str]);

#[track_caller]
fn check(fixture: &str, cases: &[Case]) {
    let repo = Repo::indexed(fixture);
    let mut faults = Vec::new();
    for &(path, old, new, expected) in cases {
        let text = repo.read(path);
        let found = broken(repo.edit(path, old, new), &[]);
        faults.extend((found != expected).then(|| format!("{old:?} to {new:?} gives {found:?}")));
        repo.write(path, text);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn python() {
    let fixture = "
        --- shop/__init__.py
        from .cart import price
        --- shop/cart.py
        import threading
        def price(item, count=1): ...
        def filter(items): ...
        class Base:
            def clear(self): ...
        class Cart(Base):
            def __init__(self, owner): ...
            def clear(self): return 1
            def add(self, item): ...
        class Job(threading.Thread):
            def start(self): super().start()
            def report(self): ...
        filter([])
        --- app.py
        from shop import price
        from shop.cart import Cart, Job
        price('tea')
        price('tea', count=2)
        price(*['tea'], **{})
        cart = Cart('me')
        cart.clear()
        cart.add('tea')
        Cart.add(cart, 'tea')
        Job().start()
        Job().report()
        ";
    let cart = "shop/cart.py";
    check(
        fixture,
        &[
            (cart, "count=1", "count=1, tax=0", &[]),
            (cart, "count=1", "*rest, **more", &[]),
            (cart, "count=1", "*, count=1", &[]),
            (cart, "count=1", "count", &["shop/cart.py::price signature app.py:3"]),
            (cart, "count=1", "number=1", &["shop/cart.py::price signature app.py:4"]),
            (cart, "count=1", "count=1, /", &["shop/cart.py::price signature app.py:4"]),
            (cart, "self, owner", "self", &["shop/cart.py::Cart.__init__ signature app.py:6"]),
            (
                cart,
                "add(self, item",
                "add(self, a, b, c",
                &["shop/cart.py::Cart.add signature app.py:8 app.py:9"],
            ),
            (cart, "def add", "def put", &["shop/cart.py::Cart.add renamed app.py:8 app.py:9"]),
            (cart, "def add(self, item)", "def __getattr__(self, name)", &[]),
            (cart, "    def clear(self): return 1\n", "", &[]),
            (cart, "    def start(self): super().start()\n", "", &[]),
            (
                cart,
                "    def report(self): ...\n",
                "",
                &["shop/cart.py::Job.report removed app.py:11"],
            ),
            (cart, "def filter(items): ...\n", "", &[]),
            (cart, "def price(item, count=1): ...", "from library import price", &[]),
            (
                cart,
                "class Job",
                "class Task",
                &["shop/cart.py::Job renamed app.py:2 app.py:10 app.py:11"],
            ),
            (
                "shop/__init__.py",
                "from .cart import price",
                "",
                &["shop/__init__.py::price removed app.py:1 app.py:3 app.py:4 app.py:5"],
            ),
        ],
    );
}

#[test]
fn go() {
    let fixture = "
        --- go.mod
        module shop
        --- cart/cart.go
        package cart
        type Cart struct{ Owner string }
        func (c Cart) Add(item string, count int) {}
        func min(a, b int) int { return a }
        func Pair() (string, int) { return \"\", 0 }
        --- cart/small.go
        package cart
        func small() { min(1, 2); Pair() }
        --- main.go
        package main
        import \"shop/cart\"
        func main() {
            c := cart.Cart{Owner: \"me\"}
            c.Add(\"tea\", 1)
            c.Add(cart.Pair())
        }
        ";
    let cart = "cart/cart.go";
    check(
        fixture,
        &[
            (cart, "count int)", "count int, more ...int)", &[]),
            (
                cart,
                "count int)",
                "count, size int)",
                &["cart/cart.go::Cart.Add signature main.go:5"],
            ),
            (cart, ") Add", ") Put", &["cart/cart.go::Cart.Add renamed main.go:5 main.go:6"]),
            (
                cart,
                "func Pair",
                "func Both",
                &["cart/cart.go::Pair renamed cart/small.go:2 main.go:6"],
            ),
            (cart, " Owner string ", "", &["cart/cart.go::Cart.Owner removed main.go:4"]),
            (cart, "func min(a, b int) int { return a }\n", "", &[]),
        ],
    );
}

#[test]
fn typescript_and_javascript() {
    let fixture = "
        --- fee.ts
        function round(n: number) { return n; }
        export function fee(grams: number) { return round(grams); }
        export default function post() {}
        export interface Parcel { weigh(): number }
        export class Box implements Parcel { weigh() { return 1; } }
        --- index.ts
        export { fee as cost } from './fee';
        --- app.ts
        import { cost } from './index';
        import send, { Box } from './fee';
        cost(1);
        send();
        new Box().weigh();
        --- old.js
        exports.label = function (name) { return name.trim(); };
        function stamp() {}
        exports.stamp = stamp;
        var res = Object.create(null);
        res.status = function () {};
        res.send = function () { this.status(); };
        --- use.js
        const old = require('./old');
        old.label('tea');
        old.stamp();
        ";
    let signature = ["fee.ts::fee signature app.ts:3"];
    check(
        fixture,
        &[
            ("fee.ts", "grams: number", "grams: number, fast?: boolean", &[]),
            ("fee.ts", "grams: number", "grams: number, fast: boolean", &signature),
            ("fee.ts", "grams: number", "", &signature),
            (
                "fee.ts",
                "export function fee(grams: number)",
                "export function fee(a: number): number;\nexport function fee(a: number, b: number): number;\nexport function fee(grams: number, b: any)",
                &[],
            ),
            ("fee.ts", "function round", "function whole", &["fee.ts::round renamed fee.ts:2"]),
            (
                "fee.ts",
                "function fee",
                "function toll",
                &["fee.ts::fee renamed app.ts:1 app.ts:3 index.ts:1"],
            ),
            (
                "fee.ts",
                "export function fee",
                "function fee",
                &["fee.ts::fee removed app.ts:1 app.ts:3 index.ts:1"],
            ),
            ("fee.ts", "function post", "function mail", &[]),
            ("fee.ts", "{ weigh() {", "{ scale() {", &["fee.ts::Box.weigh renamed app.ts:5"]),
            (
                "old.js",
                "function stamp",
                "function seal",
                &["old.js::stamp renamed old.js:3 use.js:3"],
            ),
            ("old.js", "res.status =", "res.code =", &["old.js::res.status renamed old.js:6"]),
            ("old.js", "exports.label", "exports.tag", &["old.js::label renamed use.js:2"]),
            ("old.js", "(name) {", "(name, options) { if (options) options.log();", &[]),
            (
                "old.js",
                "(name) {",
                "(name, options) { options.log();",
                &["old.js::label signature use.js:2"],
            ),
            ("old.js", "(name) { return name.trim(); }", "() {}", &[]),
        ],
    );
}

#[test]
fn rust() {
    let fixture = "
        --- Cargo.toml
        [package]
        name = \"shop\"
        --- src/lib.rs
        mod cart;
        use cart::{Cart, price};
        fn run() {
            let cart = Cart::default();
            cart.add(price());
            Cart::add(&cart, 1);
            cart::Line { count: 1 }.count();
        }
        fn cart() { cart(); }
        --- src/cart.rs
        pub struct Cart;
        impl Default for Cart { fn default() -> Self { Cart } }
        impl Cart { pub fn add(&self, n: u32) {} }
        pub fn price() -> u32 { 1 }
        pub struct Line { pub count: u32 }
        impl Line { pub fn count(&self) {} }
        ";
    let cart = "src/cart.rs";
    check(
        fixture,
        &[
            (
                cart,
                "n: u32",
                "n: u32, m: u32",
                &["src/cart.rs::Cart.add signature src/lib.rs:5 src/lib.rs:6"],
            ),
            (cart, "fn count", "fn size", &["src/cart.rs::Line.count renamed src/lib.rs:7"]),
            ("src/lib.rs", "fn cart", "fn basket", &["src/lib.rs::cart renamed src/lib.rs:9"]),
            (
                cart,
                "fn add",
                "fn put",
                &["src/cart.rs::Cart.add renamed src/lib.rs:5 src/lib.rs:6"],
            ),
            (
                cart,
                "fn price",
                "fn cost",
                &["src/cart.rs::price renamed src/lib.rs:2 src/lib.rs:5"],
            ),
            (
                cart,
                "pub struct Cart;\nimpl Default for Cart { fn default() -> Self { Cart } }",
                "#[derive(Default)]\npub struct Cart;",
                &[],
            ),
        ],
    );
}

#[test]
fn c_and_cpp() {
    let fixture = r#"
        --- tax.h
        int levy(int n);
        struct rate { int percent; };
        #define TWICE(x) ((x) * 2)
        --- tax.c
        #include "tax.h"
        static int spare(void);
        int levy(int n) { return spare(); }
        static int spare(void) { return 0; }
        --- bill.c
        #include "tax.h"
        int total(struct rate *it) { return TWICE(levy(it->percent)); }
        --- till.hpp
        namespace shop { struct Till { void ring(int sum); void shut() {} }; }
        --- till.cc
        #include "till.hpp"
        void shop::Till::ring(int sum) {}
        --- main.cc
        #include "till.hpp"
        void run(shop::Till till) { till.ring(1); till.shut(); }
        "#;
    check(
        fixture,
        &[
            ("tax.c", "levy", "charge", &["tax.c::levy renamed bill.c:2"]),
            (
                "tax.c",
                "static int spare(void) { return 0; }",
                "",
                &["tax.c::spare removed tax.c:3"],
            ),
            ("tax.c", "return 0", "return 1", &[]),
            ("tax.h", "int n", "int n, int rate", &["tax.h::levy signature bill.c:2"]),
            ("tax.h", "int percent;", "", &["tax.h::rate.percent removed bill.c:2"]),
            ("tax.h", "TWICE", "DOUBLE", &["tax.h::TWICE renamed bill.c:2"]),
            ("till.cc", "int sum", "int, int", &["till.cc::shop.Till.ring signature main.cc:2"]),
            ("till.cc", "int sum", "int total", &[]),
            ("till.hpp", "void shut() {}", "", &["till.hpp::shop.Till.shut removed main.cc:2"]),
        ],
    );
}

#[test]
fn a_language_at_outline_level() {
    let fixture = "
        --- tax.php
        <?php
        function levy($n) { return $n; }
        function spare() { return 0; }
        --- bill.php
        <?php function total($n) { return levy($n); }
        ";
    check(
        fixture,
        &[
            ("tax.php", "levy", "charge", &["tax.php::levy renamed bill.php:1"]),
            ("tax.php", "spare", "other", &[]),
        ],
    );
}

#[test]
fn a_use_that_is_less_certain_counts_only_for_a_renaming() {
    let fixture = "
        --- conftest.py
        import pytest
        @pytest.fixture
        def cart(): ...
        --- test_cart.py
        def test_cart(cart): ...
        --- stacks.py
        class Fast:
            def push(self): ...
        class Slow:
            size = 0
            def push(self): return 1
        stack = Fast() if input() else Slow()
        stack.push()
        ";
    check(
        fixture,
        &[
            ("conftest.py", "cart", "basket", &["conftest.py::cart renamed test_cart.py:1"]),
            ("conftest.py", "@pytest.fixture\ndef cart(): ...", "", &[]),
            (
                "stacks.py",
                "push(self): return",
                "add(self): return",
                &["stacks.py::Slow.push renamed stacks.py:7"],
            ),
            ("stacks.py", "    def push(self): return 1\n", "", &[]),
        ],
    );
}

#[test]
fn a_call_on_what_a_broken_one_gives_is_left_too() {
    let fixture = "
        --- go.mod
        module web
        --- group.go
        package web
        type Group struct{}
        func (g *Group) Below() *Group { return g }
        --- routes.go
        package web
        func routes(top *Group) {
            api := top.Below()
            api.Below()
        }
        ";
    let broken = ["group.go::Group.Below renamed routes.go:3 routes.go:4"];
    check(fixture, &[("group.go", "Below", "Under", &broken)]);
}

#[test]
fn java() {
    let fixture = "
        --- shop/Till.java
        package shop;
        public class Till extends Base {
            int total;
            public int total() { return total; }
            public void ring(int sum) {}
            public void ring(String item) {}
            @Override public String toString() { return null; }
            public void shut() {}
            void close() { shut(); }
        }
        --- shop/Base.java
        package shop;
        public class Base { public void ring(Base other) {} public void shut() {} }
        --- tax/Levy.java
        package tax;
        public class Levy { public static int due(int sum) { return sum; } }
        --- app/App.java
        package app;
        import shop.Till;
        import tax.Levy;
        class App {
            void run(Till till) {
                till.ring(Levy.due(1));
                till.ring(\"tea\");
                till.ring(new Till());
                till.total(); till.toString(); till.shut();
            }
        }
        ";
    let till = "shop/Till.java";
    let levy = "tax/Levy.java";
    check(
        fixture,
        &[
            (levy, "due", "owed", &["tax/Levy.java::Levy.due renamed app/App.java:6"]),
            (
                levy,
                "int sum)",
                "int sum, int rate)",
                &["tax/Levy.java::Levy.due signature app/App.java:6"],
            ),
            (levy, "int sum)", "long sum)", &[]),
            (
                levy,
                "class Levy",
                "class Duty",
                &["tax/Levy.java::Levy renamed app/App.java:3 app/App.java:6"],
            ),
            (
                till,
                "String item",
                "char item",
                &["shop/Till.java::Till.ring signature app/App.java:7"],
            ),
            (till, "String item", "Object item", &[]),
            (
                till,
                "public void ring(int sum) {}",
                "",
                &["shop/Till.java::Till.ring#int removed app/App.java:6"],
            ),
            (
                till,
                "public int total() { return total; }",
                "",
                &["shop/Till.java::Till.total removed app/App.java:9"],
            ),
            (
                till,
                "int total;",
                "int total; Till(int start) {}",
                &["shop/Till.java::Till signature app/App.java:8"],
            ),
            (till, "@Override public String toString() { return null; }", "", &[]),
            (till, "public void shut() {}", "", &[]),
            (
                "app/App.java",
                "import tax.Levy;",
                "",
                &["app/App.java::Levy removed app/App.java:6"],
            ),
        ],
    );
}

#[test]
fn kotlin() {
    let fixture = "
        --- shop/Till.kt
        package shop
        class Till(val total: Int) {
            fun ring(sum: Int, note: String = \"\") {}
            companion object { fun open() = Till(0) }
        }
        fun Till.shut() {}
        fun levy(sum: Int) = sum
        val String.coins get() = 1
        --- app/App.kt
        package app
        import shop.*
        fun run() = with(Till.open()) {
            ring(sum = levy(total))
            shut()
            this.shut(); \"a\".coins
        }
        --- app/Old.java
        package app;
        class Old { void run(shop.Till till) { till.ring(1, null); } }
        ";
    let till = "shop/Till.kt";
    let ring = "shop/Till.kt::Till.ring";
    check(
        fixture,
        &[
            (
                till,
                "fun ring",
                "fun sell",
                &[&format!("{ring} renamed app/App.kt:4 app/Old.java:2")],
            ),
            (till, "ring(sum", "ring(price", &[&format!("{ring} signature app/App.kt:4")]),
            (till, "String = \"\"", "String", &[&format!("{ring} signature app/App.kt:4")]),
            (till, "levy(sum: Int)", "levy(sum: Int, rate: Int = 1)", &[]),
            (till, "fun levy", "fun charge", &["shop/Till.kt::levy renamed app/App.kt:4"]),
            (
                till,
                "fun Till.shut() {}",
                "",
                &["shop/Till.kt::Till.shut removed app/App.kt:5 app/App.kt:6"],
            ),
            (till, ".coins", ".cents", &["shop/Till.kt::String.coins renamed app/App.kt:6"]),
            (till, "fun open", "fun start", &["shop/Till.kt::Till.open renamed app/App.kt:3"]),
            (till, "val total", "val sum", &["shop/Till.kt::Till.total renamed app/App.kt:4"]),
            (
                till,
                "Int) {\n",
                "Int, id: Int) {\n",
                &["shop/Till.kt::Till signature shop/Till.kt:4"],
            ),
        ],
    );
}
