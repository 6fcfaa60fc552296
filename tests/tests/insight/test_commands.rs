use almanac_tests::Repo;
use serde_json::json;

/// Changes `41` in a file, and compares the command for the cases and the one for their files.
#[track_caller]
fn check(fixture: &str, path: &str, [quick, whole]: [&str; 2]) {
    let repo = Repo::indexed(fixture);
    repo.edit(path, "41", "42");
    let answer = repo.json(&["affected-tests"]);
    assert_eq!(
        [&answer["quick_commands"], &answer["commands"]],
        [&json!([quick]), &json!([whole])]
    );
}

#[test]
fn python_has_pytest_django_or_unittest() {
    let with = |name: &str| {
        format!(
            "--- api/{name}\n--- api/setup.py\n--- api/shop/__init__.py\n--- api/shop/fee.py\n\
             def fee():\n    return 41\n--- api/shop/tests.py\nfrom unittest import TestCase\n\
             from shop.fee import fee\nclass Fees(TestCase):\n    def test_fee(self):\n        fee()\n"
        )
    };
    for (name, quick, whole) in [
        ("conftest.py", "-m pytest shop/tests.py::Fees::test_fee", "-m pytest shop/tests.py"),
        ("manage.py", "manage.py test shop.tests.Fees.test_fee", "manage.py test shop.tests"),
        ("other.py", "-m unittest shop.tests.Fees.test_fee", "-m unittest shop.tests"),
    ] {
        let commands = [quick, whole].map(|it| format!("(cd api && python {it})"));
        check(&with(name), "api/shop/fee.py", [&commands[0], &commands[1]]);
    }
}

#[test]
fn go_and_cargo_run_packages_and_targets() {
    let go = "
        --- api/go.mod
        module example.com/api
        --- api/fee/fee.go
        package fee
        func Fee() int { return 41 }
        --- api/fee/fee_test.go
        package fee
        func TestFee(t *testing.T) { Fee() }
        func TestOther(t *testing.T) {}
        ";
    check(
        go,
        "api/fee/fee.go",
        ["(cd api && go test '-run=^TestFee$' ./fee)", "(cd api && go test ./fee)"],
    );
    let rust = r#"
        --- Cargo.toml
        [package]
        name = "fee"
        --- src/lib.rs
        pub fn fee() -> u32 { 41 }
        --- tests/rates.rs
        #[test]
        fn is_low() { fee::fee(); }
        "#;
    check(rust, "src/lib.rs", ["cargo test --test rates -- is_low", "cargo test --test rates"]);
}

#[test]
fn a_script_runs_in_the_folder_that_sets_its_runner_up() {
    for (script, runner, flag) in [
        ("vitest", "npx --no-install vitest run", "--testNamePattern"),
        ("tsc && jest --ci", "npx --no-install jest --runTestsByPath", "--testNamePattern"),
        ("mocha -r ./env --exit test/", "npx --no-install mocha -r ./env --exit", "--grep"),
        ("tsx --test", "node --test --import tsx", "--test-name-pattern"),
        (
            "cross-env KEY=1 NODE_OPTIONS=--experimental-vm-modules jest",
            "env 'NODE_OPTIONS=--experimental-vm-modules' npx --no-install jest --runTestsByPath",
            "--testNamePattern",
        ),
        ("node --import tsx --test", "node --test --import tsx", "--test-name-pattern"),
    ] {
        let fixture = format!(
            r#"
            --- my web/package.json
            {{"scripts": {{"test": "{script}"}}}}
            --- my web/post/package.json
            {{"name": "post"}}
            --- my web/post/fee.js
            export function fee() {{ return 41 }}
            --- my web/post/$(fee).test.js
            import {{ fee }} from "./fee.js"
            it("is low; `true`", () => fee())
            "#
        );
        let file = "'post/$(fee).test.js'";
        let quick = format!("(cd 'my web' && {runner} '{flag}=is low; `true`' {file})");
        check(
            &fixture,
            "my web/post/fee.js",
            [&quick, &format!("(cd 'my web' && {runner} {file})")],
        );
    }
}

#[test]
fn a_case_of_a_mixin_runs_with_its_file() {
    let fixture = "
        --- fee.py
        def fee():
            return 41
        --- test_fee.py
        from fee import fee
        class Checks:
            def test_fee(self):
                fee()
        class TestFees(Checks):
            pass
        ";
    let repo = Repo::indexed(fixture);
    repo.edit("fee.py", "41", "42");
    let quick = repo.json(&["affected-tests"])["quick_commands"].to_string();
    assert!(quick.contains("pytest test_fee.py") && !quick.contains("Checks"), "{quick}");
}

#[test]
fn go_gets_the_tags_that_a_test_file_needs() {
    let fixture = "
        --- go.mod
        module example.com/api
        --- fee/fee.go
        package fee
        func Fee() int { return 41 }
        --- fee/fee_test.go
        //go:build integration && (linux || darwin) && !short && go1.21

        package fee
        func TestFee(t *testing.T) { Fee() }
        ";
    let quick = "go test -tags integration '-run=^TestFee$' ./fee";
    check(fixture, "fee/fee.go", [quick, "go test -tags integration ./fee"]);
}

#[test]
fn maven_and_gradle_run_classes_of_a_module() {
    let with = |builds: &str| {
        format!(
            "{builds}--- fee/src/main/java/shop/Fee.java\npackage shop;\n\
             class Fee {{\n  static int of() {{ return 41; }}\n}}\n\
             --- fee/src/test/java/shop/AnyFee.java\npackage shop;\n\
             abstract class AnyFee {{\n  @Test void adds() {{ Fee.of(); }}\n  @Test void other() {{}}\n}}\n\
             --- fee/src/test/java/shop/Cases.java\npackage shop;\nclass Cases extends AnyFee {{}}\n"
        )
    };
    let maven =
        "mvn test -pl fee -am '-DfailIfNoTests=false' '-Dsurefire.failIfNoSpecifiedTests=false'";
    for (builds, quick, whole) in [
        (
            "--- fee/pom.xml\n<project/>\n--- fee/mvnw\nx\n",
            "(cd fee && ./mvnw test '-Dtest=shop.Cases#adds')",
            "(cd fee && ./mvnw test '-Dtest=shop.Cases')",
        ),
        (
            "--- pom.xml\n<project><module>fee</module></project>\n--- fee/pom.xml\n<project/>\n",
            &format!("{maven} '-Dtest=shop.Cases#adds'"),
            &format!("{maven} '-Dtest=shop.Cases'"),
        ),
        (
            "--- gradlew\nx\n--- settings.gradle\ninclude 'fee'\n",
            "./gradlew :fee:test --tests shop.Cases.adds",
            "./gradlew :fee:test --tests shop.Cases",
        ),
    ] {
        check(&with(builds), "fee/src/main/java/shop/Fee.java", [quick, whole]);
    }
}

#[test]
fn gradle_runs_a_kotlin_test_by_its_words() {
    let fixture = "
        --- settings.gradle.kts
        include(\":fee\")
        --- fee/src/commonMain/kotlin/Fee.kt
        package shop
        fun fee() = 41
        --- fee/src/commonTest/kotlin/Fees.kt
        package shop
        class Fees {
          @Test fun `adds up`() { fee() }
          @Test fun other() {}
        }
        ";
    let commands = [
        "gradle :fee:jvmTest --tests 'shop.Fees.adds up'",
        "gradle :fee:jvmTest --tests shop.Fees",
    ];
    check(fixture, "fee/src/commonMain/kotlin/Fee.kt", commands);
}
