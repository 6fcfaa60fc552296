use almanac_tests::{Repo, assert_contains, column};
use serde_json::json;

const LAYERS: &str = "
[[architecture.layers]]
name = 'web'
paths = ['web']

[[architecture.layers]]
name = 'db'
paths = ['db/*.py']
";

fn tangled() -> Repo {
    Repo::indexed(
        "
        --- web/views.py
        import db.rows
        --- db/rows.py
        import os
        import web.views
        --- db/lazy.py
        def load():
            import db.eager
        --- db/eager.py
        import db.lazy
        --- db/test_rows.py
        import web.views
        ",
    )
}

#[test]
fn only_imports_that_run_at_load_time_make_a_cycle() {
    let answer = tangled().json(&["architecture"]);
    assert_eq!(column(&answer["cycles"], "id"), ["cycle:db/rows.py"]);
    let example = json!([{"path": "db/rows.py", "line": 2}, {"path": "web/views.py", "line": 1}]);
    assert_eq!(answer["cycles"][0]["example"], example);
    assert_eq!(
        answer["modules"][0],
        json!({"path": "db/", "files": 3, "fan_in": 1, "fan_out": 1, "instability": 0.5})
    );
}

#[test]
fn the_check_fails_on_a_violation() {
    let repo = tangled();
    assert_contains(&repo.text(&["architecture", "--check"]), "Nothing was checked");
    repo.write("almanac.toml", LAYERS);
    assert_eq!(
        column(&repo.json(&["architecture"])["violations"], "id"),
        ["layer:db/rows.py->web"]
    );
    let output = repo.almanac(&["architecture", "--check"]);
    assert_eq!(output.code, Some(1));
    assert_contains(&output.stdout, "db/rows.py:2 db may not use web (web/views.py)");
    repo.write("almanac.toml", format!("{LAYERS}may_import = ['web']\n"));
    assert_contains(&repo.text(&["architecture", "--check"]), "2 layers, 0 violations");
}

#[test]
fn a_rule_that_cannot_apply_is_an_error() {
    let repo = tangled();
    for (settings, error) in [
        (format!("{LAYERS}may_import = ['wb']\n"), "`wb`, which is no layer"),
        (format!("{LAYERS}may_use = []\n"), "may_use"),
        (LAYERS.replace("db/*.py", "database"), "`db` has no indexed file"),
        (LAYERS.replace("db/*.py", "db/["), "`db` has a bad path"),
    ] {
        assert_contains(
            &repo.write("almanac.toml", settings).almanac(&["architecture", "--check"]).error(1),
            error,
        );
    }
}

#[test]
fn the_syntax_and_not_the_indentation_says_when_an_import_runs() {
    let repo = Repo::indexed(
        "
        --- hub.py
        import by_class, by_try, for_types, as_script
        --- by_try.py
        try:
            import hub
        except ImportError:
            pass
        --- by_class.py
        class A:
            import hub
        --- for_types.py
        if typing.TYPE_CHECKING:
            import hub
        --- as_script.py
        if __name__ == '__main__':
            import hub
        --- js/hub.ts
        import './block'; import './late'; import './types'
        --- js/block.ts
        if (ready) {
          require('./hub')
        }
        --- js/late.ts
        export const load = () => require('./hub')
        --- js/types.ts
        import { type Hub } from './hub'
        ",
    );
    let cycles = &repo.json(&["architecture"])["cycles"];
    assert_eq!(cycles[0]["files"], json!(["by_class.py", "by_try.py", "hub.py"]));
    assert_eq!(cycles[1]["files"], json!(["js/block.ts", "js/hub.ts"]));
}

#[test]
fn an_import_that_the_compiler_drops_closes_no_cycle() {
    let repo = Repo::indexed(
        "
        --- label.ts
        import { Order } from './order'
        export const label = (order: Order) => order.id
        --- order.ts
        import { label } from './label'
        export class Order { id = label(this) }
        ",
    );
    assert_eq!(repo.json(&["architecture"])["cycles"], json!([]));
    repo.write("tsconfig.json", r#"{"compilerOptions": {"verbatimModuleSyntax": true}}"#).build();
    assert_eq!(column(&repo.json(&["architecture"])["cycles"], "id"), ["cycle:label.ts"]);
}

#[test]
fn namespaces_that_use_each_other_make_no_cycle() {
    let repo = Repo::indexed(
        "
        --- A.cs
        using Two;
        namespace One { public class A { B b; } }
        --- B.cs
        using One;
        namespace Two { public class B { A a; } }
        ",
    );
    assert_eq!(repo.json(&["architecture"])["cycles"], serde_json::json!([]));
}
