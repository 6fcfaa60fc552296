//! What a program printed, and assertions that show it in full when they fail.

use std::process::Command;

use serde_json::Value;

use crate::unindent;

#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended the program.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Stdout, after exit status 0.
    #[track_caller]
    pub fn text(self) -> String {
        self.expect(0).stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        parse(&self.text())
    }

    #[track_caller]
    pub fn json_lines(self) -> Vec<Value> {
        self.text().lines().map(parse).collect()
    }

    /// Stderr, after this exit status.
    #[track_caller]
    pub fn error(self, code: i32) -> String {
        self.expect(code).stderr
    }

    #[track_caller]
    fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        assert!(
            !self.stderr.contains("panicked") && !self.stderr.contains("internal error"),
            "{}",
            self.stderr
        );
        self
    }
}

#[track_caller]
pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("not JSON ({error}):\n{text}"))
}

/// One field of each object in an array, as text.
#[track_caller]
pub fn column(array: &Value, field: &str) -> Vec<String> {
    let rows = array.as_array().unwrap_or_else(|| panic!("not an array: {array}"));
    rows.iter()
        .map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), str::to_owned))
        .collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

/// Compares with an indented string literal.
#[track_caller]
pub fn assert_text(actual: &str, expected: &str) {
    let expected = unindent(expected);
    assert!(actual.trim_end() == expected.trim_end(), "expected:\n{expected}\nactual:\n{actual}");
}
