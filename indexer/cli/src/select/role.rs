//! What a file is for, judged from its path and text alone. `build::roles` may overrule it.

use almanac_format::graph::{Language, Role};
use almanac_format::paths::{ancestors, file_name, folder_of, split_extension};

use super::rules::is_vendor_folder;

const TEST_FOLDERS: &[&str] = &[
    "__mocks__",
    "__tests__",
    "e2e",
    "runtime-tests",
    "runtime_tests",
    "test",
    "test-utils",
    "test_utils",
    "testfixtures",
    "testhelpers",
    "tests",
    "testutil",
    "testutils",
];
const FIXTURE_FOLDERS: &[&str] =
    &["__fixtures__", "__snapshots__", "fixtures", "test-data", "test_data", "testdata"];
const EXAMPLE_FOLDERS: &[&str] = &[
    "_examples",
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "benchsuite",
    "demo",
    "demos",
    "example",
    "examples",
    "jmh",
    "samples",
];
const DOC_FOLDERS: &[&str] = &["doc", "docs", "docs_src", "documentation", "man"];

/// No product has a part with one of these names.
const PLAIN_FOLDERS: &[&str] =
    &["test-utils", "test_utils", "testdata", "testhelpers", "testutil", "testutils"];
const PAGES: &[&str] = &["layout.", "page.", "route."];

const TEST_STEMS: &[&str] = &["conftest", "tests"];
const TEST_STEM_ENDINGS: &[&str] =
    &["_test", "_tests", "_unittest", "_spec", ".test", ".spec", ".test-d", ".cy", ".e2e"];
const GENERATED_STEM_ENDINGS: &[&str] =
    &[".pb", ".pb.gw", "_pb2", "_pb2_grpc", ".gen", ".generated", ".designer"];
/// Code that only configures a tool. So does any `*.config.js`.
const CONFIG_SCRIPTS: &[&str] = &["gruntfile.js", "gulpfile.js", "noxfile.py", "package.swift"];
const CONFIG_STEMS: &[&str] = &[
    "build",
    "cmakelists",
    "codeowners",
    "constraints",
    "containerfile",
    "dockerfile",
    "gemfile",
    "jenkinsfile",
    "justfile",
    "makefile",
    "manifest",
    "pipfile",
    "procfile",
    "requirements",
    "vagrantfile",
];
const CONFIG_EXTENSIONS: &[&str] = &[
    "bazel",
    "cfg",
    "cmake",
    "cnf",
    "conf",
    "dockerfile",
    "gradle",
    "hcl",
    "in",
    "ini",
    "json",
    "json5",
    "jsonc",
    "mk",
    "mod",
    "nix",
    "properties",
    "service",
    "tf",
    "tfvars",
    "toml",
    "work",
    "xml",
    "yaml",
    "yml",
];
/// Source that is not parsed, and is searched as text.
const SOURCE_EXTENSIONS: &[&str] = &[
    "astro", "bat", "clj", "css", "cu", "dart", "ejs", "elm", "erl", "ex", "exs", "fish", "fs",
    "graphql", "groovy", "h", "hbs", "hs", "html", "j2", "jinja", "jl", "less", "lua", "m", "ml",
    "mm", "pl", "pm", "ps1", "psm1", "pxd", "pyx", "r", "s", "scss", "sol", "svelte", "tmpl",
    "vue", "zig", "zsh",
];
const DOC_STEMS: &[&str] =
    &["changelog", "changes", "contributing", "history", "install", "news", "readme", "todo"];
const CREDIT_STEMS: &[&str] =
    &["authors", "contributors", "copying", "licence", "license", "notice", "unlicense"];

/// Generators put their mark at the top, under a licence at most.
const HEADER_LINES: usize = 30;
/// Nobody maintains more settings than this by hand; it is a dump, a schema or a table.
const MAX_CONFIG_BYTES: usize = 128 << 10;

pub(crate) fn judge(path: &str, language: Language, text: &str) -> Role {
    // These have conventions of their own, in which such a name says nothing.
    let is_named_freely = language.is_code()
        && !matches!(
            language.family(),
            Language::Python | Language::Go | Language::JavaScript | Language::Rust
        );
    // Before the letter case is lost, since `Latest.java` is no test.
    // A build's main sources are its product's, as a statistical `TTest.java` is.
    let outside_main = path.split_once("src/main/").map_or(path, |(module, _)| module);
    let is_test_class =
        is_named_freely && outside_main.split('/').any(names_a_test_class_or_project);
    let path = path.to_ascii_lowercase();
    let name = file_name(&path);
    let folders = without_package(folder_of(&path), language, text);
    let folders = without_routes(folders, name, language);
    // Perl's name for the test folder, which others have taken up. Further down, a single letter is
    // an index or a route.
    let is_in_test_root = path.starts_with("t/");
    let is_under = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
    let (stem, extension) = split_extension(name);
    let stem_ends = |endings: &[&str]| endings.iter().any(|ending| stem.ends_with(ending));

    match by_name(name, stem, extension, language, text) {
        Role::Data if is_under(DOC_FOLDERS) && matches!(extension, "txt" | "1") => Role::Doc,
        Role::Data => Role::Data,
        _ if folders.split('/').any(is_vendor_folder) => Role::Vendored,
        _ if stem_ends(GENERATED_STEM_ENDINGS)
            || (!language.is_prose() && has_generated_mark(text)) =>
        {
            Role::Generated
        }
        Role::Implementation
            if is_in_test_root || is_under(TEST_FOLDERS) || is_under(FIXTURE_FOLDERS) =>
        {
            Role::Test
        }
        Role::Implementation if stem_ends(TEST_STEM_ENDINGS) || TEST_STEMS.contains(&stem) => {
            Role::Test
        }
        Role::Implementation if language == Language::Python && stem.starts_with("test_") => {
            Role::Test
        }
        Role::Implementation
            if is_test_class
                || is_named_freely && (stem == "test" || stem.starts_with("test_")) =>
        {
            Role::Test
        }
        Role::Implementation if language == Language::Ruby && is_under(&["spec"]) => Role::Test,
        Role::Implementation if is_under(DOC_FOLDERS) && name == "conf.py" => Role::Config,
        Role::Implementation if is_under(EXAMPLE_FOLDERS) || is_under(DOC_FOLDERS) => Role::Example,
        Role::Config | Role::Doc if is_under(FIXTURE_FOLDERS) => Role::Data,
        Role::Config if is_under(TEST_FOLDERS) => Role::Test,
        role => role,
    }
}

/// A package's folders spell its name, as in `org/acme/samples`, and say nothing of its role.
fn without_package<'p>(folders: &'p str, language: Language, text: &str) -> &'p str {
    let is_root = |folder: &&str| {
        matches!(file_name(folder), "java" | "kotlin" | "scala" | "groovy" | "resources")
            && file_name(folder_of(folder_of(folder))) == "src"
    };
    if let Some(root) = ancestors(folders).filter(is_root).last() {
        return root;
    }
    let declared = || text.lines().find_map(|line| line.strip_prefix("package "));
    let package = (language.family() == Language::Java).then(declared).flatten();
    // A package of one word, such as `test`, may well mean what it says.
    let spelled = package
        .filter(|it| it.contains('.'))
        .map(|package| package.trim_end_matches([';', ' ']).replace('.', "/").to_ascii_lowercase());
    spelled.and_then(|it| folders.strip_suffix(&it)).unwrap_or(folders)
}

/// A page's folders spell its address, as in `app/docs/page.tsx`, and say nothing of its role.
fn without_routes<'p>(folders: &'p str, name: &str, language: Language) -> &'p str {
    let is_page = name.starts_with('+') || PAGES.iter().any(|page| name.starts_with(page));
    let mut roots = ancestors(folders).filter(|folder| match file_name(folder) {
        "app" | "routes" => is_page,
        "pages" => !folders.split('/').any(|folder| TEST_FOLDERS.contains(&folder)),
        _ => false,
    });
    roots.find(|_| language.family() == Language::JavaScript).unwrap_or(folders)
}

/// Whether a file would be the product's but for a folder whose name a product may use too.
pub(crate) fn is_by_folder(path: &str, language: Language, role: Role) -> bool {
    let is_plain = |folder: &str| folder.starts_with("__") || PLAIN_FOLDERS.contains(&folder);
    matches!(role, Role::Test | Role::Example)
        && judge(file_name(path), language, "") == Role::Implementation
        && !path.split('/').rev().skip(1).any(is_plain)
}

/// `ShopTest.java`, `ShopTests.cs`, or the folder `Shop.Tests`.
fn names_a_test_class_or_project(name: &str) -> bool {
    let (stem, _) = split_extension(name);
    [name, stem].iter().any(|it| it.ends_with("Test") || it.ends_with("Tests"))
}

/// The role that a file would have at the root.
fn by_name(name: &str, stem: &str, extension: &str, language: Language, text: &str) -> Role {
    let first_word = name.split(['.', '-', '_']).next().unwrap_or_default();
    if language.has_definitions()
        || SOURCE_EXTENSIONS.contains(&extension)
        || text.starts_with("#!/")
    {
        let configures_a_tool = name.starts_with('.')
            || CONFIG_SCRIPTS.contains(&name)
            || matches!(extension, "gemspec" | "sbt")
            || name.ends_with(".gradle.kts")
            || stem.ends_with(".config")
            || (name == "setup.py" && (text.contains("setuptools") || text.contains("distutils")));
        if configures_a_tool { Role::Config } else { Role::Implementation }
    } else if CREDIT_STEMS.contains(&first_word) && !CONFIG_EXTENSIONS.contains(&extension) {
        Role::Data
    } else if language.is_prose() || (DOC_STEMS.contains(&stem) && matches!(extension, "" | "txt"))
    {
        Role::Doc
    } else if name.starts_with('.')
        || CONFIG_EXTENSIONS.contains(&extension)
        || CONFIG_STEMS.contains(&first_word)
    {
        if text.len() > MAX_CONFIG_BYTES { Role::Data } else { Role::Config }
    } else {
        Role::Data
    }
}

fn has_generated_mark(text: &str) -> bool {
    let comments = text
        .lines()
        .take(HEADER_LINES)
        .filter(|line| line.trim_start().starts_with(['/', '#', '*', '<']));
    comments.filter(|line| line.contains("enerated") || line.contains("ENERATED")).any(|line| {
        let line = line.to_ascii_lowercase();
        [
            "@generated",
            "<auto-generated",
            "do not edit",
            "file was generated by",
            "file is generated by",
            "file is auto",
            "file was auto",
        ]
        .iter()
        .any(|mark| line.contains(mark))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_follow_conventions() {
        for (path, text, expected) in [
            ("src/flask/testing.py", "", Role::Implementation),
            ("modules/setup.py", "import os", Role::Implementation),
            ("src/com/example/App.java", "package com.example;", Role::Implementation),
            ("src/main/java/org/acme/samples/Vet.java", "", Role::Implementation),
            ("src/main/java/org/acme/TTest.java", "", Role::Implementation),
            ("samples/src/main/java/org/acme/Vet.java", "", Role::Example),
            ("app/src/integrationTest/java/org/acme/Steps.java", "", Role::Test),
            ("bin/deploy", "#!/bin/sh", Role::Implementation),
            ("app/docs/test/page.tsx", "", Role::Implementation),
            ("examples/app/page.tsx", "", Role::Example),
            ("license.go", "", Role::Implementation),
            ("pkg/tree_test.go", "", Role::Test),
            ("src/Latest.java", "", Role::Implementation),
            ("src/ShopTest.php", "", Role::Test),
            ("Shop.Tests/Support.cs", "", Role::Test),
            ("spec/support/shop.rb", "", Role::Test),
            ("base/shop_unittest.cc", "", Role::Test),
            ("src/App.Test.tsx", "", Role::Test),
            ("t/unit/test_app.py", "", Role::Test),
            ("tests/tasks/main.yml", "", Role::Test),
            ("testdata/input.json", "", Role::Data),
            ("LICENSE-MIT.md", "", Role::Data),
            ("examples/app/main.go", "", Role::Example),
            ("examples/README.md", "", Role::Doc),
            ("docs/intro.txt", "", Role::Doc),
            ("vite.config.ts", "", Role::Config),
            ("setup.py", "import setuptools", Role::Config),
            ("Dockerfile.windows", "", Role::Config),
            ("requirements-dev.txt", "", Role::Config),
            ("api/types.go", "// Code generated by a tool. DO NOT EDIT.", Role::Generated),
            ("vendor/lib/a.go", "", Role::Vendored),
        ] {
            assert_eq!(judge(path, almanac_lang::detect(path, text), text), expected, "{path}");
        }
    }
}
