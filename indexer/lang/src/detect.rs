//! Which language a file is written in.

use almanac_format::graph::Language;
use almanac_format::paths::{extension, file_name};

use crate::python;
use crate::templates::component::Kind;

/// Judges by the extension in any letter case, and by the shebang if there is no extension.
pub fn detect(path: &str, text: &str) -> Language {
    match extension(path).as_str() {
        "py" | "pyi" | "pyw" => Language::Python,
        "go" => Language::Go,
        "js" | "jsx" | "mjs" | "cjs" => Language::JavaScript,
        "ts" | "tsx" | "mts" | "cts" => Language::TypeScript,
        _ if let Some(component) = Kind::of(path) => component.language(text),
        "ipynb" if python::is_in_python(text) => Language::Python,
        "rs" => Language::Rust,
        "java" => Language::Java,
        "kt" | "kts" => Language::Kotlin,
        "c" => Language::C,
        "h" => of_header(text),
        "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "ipp" | "tpp" => Language::Cpp,
        "h++" | "inl" | "tcc" => Language::Cpp,
        "cs" => Language::CSharp,
        "rb" | "rake" | "gemspec" | "ru" => Language::Ruby,
        "php" | "phtml" => Language::Php,
        "swift" => Language::Swift,
        "scala" | "sbt" => Language::Scala,
        "sh" | "bash" | "ksh" => Language::Shell,
        "sql" | "ddl" | "pgsql" | "psql" => Language::Sql,
        "proto" => Language::Protobuf,
        "md" | "markdown" | "mdx" => Language::Markdown,
        "rst" | "rest" => Language::ReStructuredText,
        "adoc" | "asciidoc" => Language::AsciiDoc,
        "" => by_shebang(text).unwrap_or(Language::Text),
        _ => Language::Text,
    }
}

/// C, C++ and Objective-C share the extension.
fn of_header(text: &str) -> Language {
    let starts_a_line = |words: &[&str]| {
        text.lines().any(|line| words.iter().any(|it| line.trim_start().starts_with(it)))
    };
    let derives = |line: &str| {
        let head = line.strip_prefix("struct ").and_then(|rest| rest.split_once(':'));
        head.is_some_and(|(name, _)| !name.contains(['{', '/', '(']))
    };
    if starts_a_line(&["@interface", "@protocol"]) {
        Language::Text
    } else if starts_a_line(&["class ", "namespace ", "template<", "template <", "public:"])
        || text.contains("std::")
        || text.lines().any(derives)
    {
        Language::Cpp
    } else {
        Language::C
    }
}

fn by_shebang(text: &str) -> Option<Language> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    command.split_whitespace().find_map(|word| {
        match file_name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "python" | "pypy" | "uv" => Some(Language::Python),
            "ruby" => Some(Language::Ruby),
            "php" => Some(Language::Php),
            "sh" | "bash" | "dash" | "ash" | "ksh" => Some(Language::Shell),
            "node" | "nodejs" => Some(Language::JavaScript),
            "deno" | "bun" | "tsx" | "ts-node" => Some(Language::TypeScript),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extension_in_any_case_then_shebang() {
        for (path, text, expected) in [
            ("a/Main.PY", "", Language::Python),
            ("a.d/run", "#!/usr/bin/env -S python3.12 -u\n", Language::Python),
            ("bin/www", "#!/usr/bin/node\n", Language::JavaScript),
            ("bin/run", "#!/bin/sh\nexec python\n", Language::Shell),
            ("notes.txt", "#!/usr/bin/python\n", Language::Text),
            ("a.h", "int f(void);\n", Language::C),
            ("a.h", "namespace a {}\n", Language::Cpp),
            ("a.h", "struct API Rack : Device {};\n", Language::Cpp),
            ("view.TSX", "", Language::TypeScript),
        ] {
            assert_eq!(detect(path, text), expected, "{path}");
        }
    }
}
