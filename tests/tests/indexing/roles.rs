use almanac_tests::{Repo, assert_text};

#[track_caller]
fn assert_roles(fixture: &str, expected: &str) {
    let files = Repo::indexed(fixture).almanac(&["export", "files"]).json_lines();
    let code = files.iter().filter(|file| file["language"] != "text");
    let lines: Vec<_> = code.map(|file| format!("{}: {}", file["path"], file["role"])).collect();
    assert_text(&lines.join("\n").replace('"', ""), expected);
}

#[test]
fn what_the_product_imports_is_the_product() {
    assert_roles(
        "
        --- app.ts
        import './quiz/test/card'
        --- quiz/test/card.ts
        import './face'
        --- quiz/test/face.ts
        --- quiz/test/unused.ts
        --- setup.ts
        import 'vitest'
        import './tests/helper'
        --- tests/helper.ts
        ",
        "
        app.ts: implementation
        quiz/test/card.ts: implementation
        quiz/test/face.ts: implementation
        quiz/test/unused.ts: test
        setup.ts: implementation
        tests/helper.ts: test
        ",
    );
}

#[test]
fn configuration_comes_before_names() {
    assert_roles(
        "
        --- .gitattributes
        client/** linguist-generated
        --- checks/helper.py
        --- checks/check_cart.py
        --- client/api.ts
        --- demo/cart.py
        --- demo/tests/helper.py
        --- pyproject.toml
        project.name = 'demo'
        [tool.pytest.ini_options]
        testpaths = ['checks', 'demo']
        python_files = 'check_*.py'
        --- web/start.ts
        --- web/vitest.config.ts
        export default { test: { setupFiles: ['./start.ts'] } }
        ",
        "
        checks/check_cart.py: test
        checks/helper.py: test
        client/api.ts: generated
        demo/cart.py: implementation
        demo/tests/helper.py: test
        web/start.ts: test
        web/vitest.config.ts: config
        ",
    );
}
