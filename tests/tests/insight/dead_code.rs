use almanac_tests::{Repo, assert_contains, column};

/// The names that are safe to delete must be exactly `safe`, and those of `doubted` must be
/// reported without that.
#[track_caller]
fn check(fixture: &str, safe: &[&str], doubted: &[&str]) {
    let answer = Repo::indexed(fixture).json(&["dead-code", "--min-confidence", "0"]);
    let names = |is_safe: bool| {
        let findings = answer["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["safe_to_delete"] == is_safe);
        findings
            .map(|it| it["id"].as_str().unwrap().rsplit("::").next().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(true), safe, "{answer:#}");
    assert!(doubted.iter().all(|name| names(false).contains(name)), "{answer:#}");
}

#[test]
fn python() {
    check(
        r#"
        --- app.py
        import library

        _LIMIT = 3
        _REGISTERED = library.register()

        def _unused(): ...
        def _recursive():
            return _recursive()
        def _called(): ...
        def _passed(): ...
        def _in_string(): ...
        def _in_config(): ...
        def _on_start(): ...
        @library.route("/")
        def _decorated(): ...
        def public(): return _called(), library.later(_passed), library.load("app._in_string")

        class Plain:
            def __repr__(self): ...
            def _idle(self): ...
        class Handler(library.Base):
            def _hook(self): ...
        class _Plugin(library.Base): ...
        library.use(Plain, Handler)
        --- events.py
        import app
        def fire(event): getattr(app, f"_on_{event}")()
        --- jobs.yaml
        run: app._in_config
        "#,
        &["_LIMIT", "_unused", "_recursive", "Plain._idle"],
        &["public", "_REGISTERED", "_on_start", "Handler._hook", "_Plugin", "events.py"],
    );
}

#[test]
fn go() {
    check(
        "
        --- go.mod
        module example.org/m

        require example.org/spare v1.0.0
        --- m.go
        package m

        const (
            first = iota
            Second
        )

        type closer interface{ close() }
        type File struct{}

        func (File) close()         {}
        func (File) String() string { return \"\" }
        func (File) idle()          {}
        func init()                 {}
        func unused()               {}
        func tested()               {}
        func Public(c closer)       {}

        //export callback
        func callback() {}
        --- m_test.go
        package m

        func helper() { tested() }
        ",
        &["File.idle", "unused"],
        &["Public", "first", "example.org/spare"],
    );
}

#[test]
fn typescript() {
    check(
        r#"
        --- package.json
        {"dependencies": {"used": "1", "spare": "1"}}
        --- index.ts
        import 'used/register'
        function unused() {}
        function listed() {}
        const Button = () => null
        export function api() { return <Props>{ listed, Button } }
        type Props = {}
        export class Queue {
          #idle() {}
          push() {}
        }
        new Queue()
        --- orphan.ts
        export const x = 1
        "#,
        &["unused", "Queue.#idle"],
        &["api", "Queue.push", "orphan.ts", "spare"],
    );
}

#[test]
fn rust() {
    check(
        r#"
        --- Cargo.toml
        [package]
        name = "m"
        --- src/lib.rs
        pub struct Id;
        impl std::ops::Neg for Id {
            type Output = Id;
            fn neg(self) -> Id { self }
        }
        fn unused() {}
        #[bindings::methods]
        impl Id {
            fn bound(&self) {}
        }
        #[unsafe(no_mangle)]
        extern "C" fn hook() {}
        fn in_macro() {}
        pub fn api() { println!("{:?}", in_macro()); }
        #[cfg(test)]
        mod tests {
            #[test]
            fn works() {}
        }
        "#,
        &["unused"],
        &["api"],
    );
}

#[test]
fn findings_can_be_narrowed_and_warn_of_newer_code() {
    let repo = Repo::indexed(
        "--- a/main.py\ndef _idle(): ...\ndef spare(): ...\n--- b/main.py\ndef _dull(): ...\n",
    );
    let ids = |options: &[&str]| {
        column(&repo.json(&[&["dead-code"], options].concat())["findings"], "id")
    };
    assert_eq!(ids(&["--safe-only", "--directory", "a"]), ["a/main.py::_idle"]);
    assert_eq!(ids(&["unused_export"]), ["a/main.py::spare"]);
    assert_eq!(ids(&["--tier", "high"]), ["a/main.py::_idle", "b/main.py::_dull"]);
    assert_eq!(
        column(&repo.json(&["dead-code", "--group-by", "directory"])["groups"], "findings"),
        ["2", "1"]
    );
    repo.write("c.py", "from a.main import _idle\n");
    assert_contains(&repo.text(&["dead-code"]), "moved on");
}

#[test]
fn what_the_compiler_merges_or_a_runtime_calls_is_not_safe() {
    check(
        r#"
        --- index.ts
        declare global {
          interface WindowEventMap { done: Event }
        }
        declare module "library" {
        interface Options { loud: boolean }
        }
        function spare() {}
        const React = window.framework
        class Sink {
          write() {}
          private toJSON() {}
          private idle() {}
        }
        export const sink = [new Sink(), "<br/>"]
        --- globals.ts
        // Nothing to import here.
        interface Navigator { brand: string }
        "#,
        &["spare", "Sink.idle"],
        &["Navigator", "React"],
    );
}

#[test]
fn derived_and_built_names_are_uses() {
    check(
        r#"
        --- go.mod
        module example.org/m
        --- m.go
        package m

        const width = 8
        const spare = 1
        type point struct{ x int }
        --- m_amd64.s
        MOVQ $const_width, point_x(AX)
        --- rules.py
        def _check_size(): ...
        def _csv_reader(): ...
        def _idle(): ...
        def _idle_too(): ...
        class Vault:
            def __open(self): ...
            def _asdict(self): ...
        --- steps.py
        def _first(): ...
        --- main.py
        import rules, steps
        PREFIX = "_check_"
        def load(kind): return find(rules, f"_{kind}_reader"), vars(steps)
        rules.Vault()._Vault__open()
        "#,
        &["spare", "_idle", "_idle_too"],
        &["width", "point", "_check_size", "_csv_reader", "Vault._asdict", "_first"],
    );
}

const LIBRARY: &str = "--- lib/main.py\ndef _wanted(): ...\ndef _spare(): ...\n";

fn safe(repo: &Repo) -> Vec<String> {
    column(&repo.json(&["dead-code", "--safe-only"])["findings"], "id")
}

#[test]
fn text_that_is_not_indexed_is_searched_too() {
    let notebook = format!(r#"{{"source": "x\n_wanted()", "plot": "{}"}}"#, "A".repeat(300_000));
    for (path, text) in [
        ("plot.ipynb", notebook.as_str()),
        ("vendor/tool/use.py", "_wanted()"),
        ("bundle.min.js", "call('_wanted')"),
    ] {
        let repo = Repo::new(LIBRARY);
        repo.write(path, text).commit("Use it");
        repo.build();
        assert_eq!(safe(&repo), ["lib/main.py::_spare"], "{path}");
    }
    for repo in [Repo::new(LIBRARY), Repo::without_git(LIBRARY)] {
        repo.build();
        repo.write("later.py", "_wanted()\n");
        assert_eq!(safe(&repo), ["lib/main.py::_spare"]);
        repo.edit("lib/main.py", "_spare(): ...", "_spare(): return 1");
        assert_eq!(safe(&repo), [""; 0]);
    }
}

#[test]
fn what_cannot_be_searched_leaves_nothing_safe() {
    let repo = Repo::new(LIBRARY);
    let link = format!("160000,{},plugin", repo.git(&["rev-parse", "HEAD"]));
    repo.git(&["update-index", "--add", "--cacheinfo", &link]);
    std::fs::create_dir(repo.path("plugin")).unwrap();
    repo.build();
    assert_eq!(safe(&repo), [""; 0]);
    assert_contains(&repo.text(&["dead-code"]), "plugin/ could not be searched");

    repo.git(&["init", "-q", "plugin"]);
    repo.write("plugin/use.py", "_wanted()\n");
    assert_eq!(safe(&repo), ["lib/main.py::_spare"]);
}

#[test]
fn what_an_application_reaches_without_a_name_is_not_nominated() {
    let repo = Repo::indexed(
        r#"
        --- package.json
        {"private": true, "dependencies": {
          "host": "1",
          "peer": "1",
          "palette": "1",
          "leftover": "1"}}
        --- pnpm-lock.yaml
        packages:
          host@1:
            peerDependencies:
              'peer': ^1
          leftover@1:
            engines: {}
        --- main.ts
        import 'host'
        import './look.css'
        import.meta.glob('./parts/*.ts')
        self.onmessage = () => {}
        export function forsaken() {}
        --- look.css
        @import "palette";
        --- parts/clock.ts
        export function tickTock() {}
        --- scripts/publish.js
        console.log(1)
        --- pyproject.toml
        [project]
        dependencies = [
          "Pillow",
          "llama-index-core"]
        --- app.py
        import PIL, llama_index.core
        from library import View
        class Mixin:
            def rows_to_show(self): pass
        class Page(Mixin, View): pass
        class Plugin:
            def __init_subclass__(cls): pass
        class Resizer(Plugin): pass
        print(Page)
        "#,
    );
    let findings = &repo.json(&["dead-code"])["findings"];
    assert_eq!(column(findings, "id"), ["main.ts::forsaken", "package.json::leftover"]);
    assert_eq!(findings[0]["confidence"], 0.7);
}

#[test]
fn java() {
    let fixture = "
        --- Shop.java
        import org.springframework.stereotype.Service;
        import org.springframework.scheduling.annotation.Scheduled;
        @Service
        class Shop {
            private Shop() {}
            private void unused() {}
            private void passed() {}
            private Object readResolve() { return null; }
            @Scheduled private void nightly() { run(this::passed); }
            int getWeight() { return 1; }
            private native void flush();
        }
        --- Start.java
        class Start { public static void main(String[] words) {} }
        ";
    check(fixture, &["Shop.unused"], &["Shop.getWeight", "Shop.flush"]);
    let dead = Repo::indexed(fixture).json(&["dead-code", "--min-confidence", "0"]);
    assert_eq!(dead["findings"].as_array().unwrap().len(), 3, "{dead:#}");
}

#[test]
fn kotlin() {
    let fixture = "
        --- Shop.kt
        class Shop : Runnable {
            override fun run() { listOf(1).forEach(::passed) }
            private fun passed(count: Int) = \"$NAME $count\"
            private fun unused() {}
            private operator fun invoke() {}
            internal fun weigh() {}
        }
        private const val NAME = 1
        private fun String.forgotten() {}
        fun main() { Shop() }
        ";
    check(fixture, &["Shop.unused", "String.forgotten"], &["Shop.weigh"]);
    let dead = Repo::indexed(fixture).json(&["dead-code", "--min-confidence", "0"]);
    assert_eq!(dead["findings"].as_array().unwrap().len(), 3, "{dead:#}");
}

#[test]
fn a_private_package_of_node_says_nothing_of_java() {
    let findings = |more: &str| {
        let fixture =
            "--- src/Spare.java\npublic class Spare {}\n--- src/Other.java\nclass Other {}\n";
        let repo = Repo::indexed(&format!("{fixture}{more}"));
        repo.text(&["dead-code", "--min-confidence", "0"])
    };
    assert_contains(&findings(""), "Spare");
    assert_eq!(findings("--- package.json\n{\"private\": true}\n"), findings(""));
}

#[test]
fn a_file_with_many_unused_functions_is_judged_like_a_small_one() {
    let unused: String = (0..80).map(|it| format!("def _spare_{it}(): pass\n")).collect();
    let repo = Repo::indexed(&format!("--- a.py\n{unused}# see _spare_79\n"));
    let dead = repo.json(&["dead-code", "--min-confidence", "0"]);
    let findings = dead["findings"].as_array().unwrap();
    let functions = findings.iter().filter(|it| it["kind"] == "unused_internal");
    let (safe, doubted): (Vec<_>, Vec<_>) = functions.partition(|it| it["safe_to_delete"] == true);
    assert_eq!((safe.len(), doubted.len()), (79, 1));
    assert_eq!(doubted[0]["reason"], "no proven use, but the name occurs at a.py:81");
}
