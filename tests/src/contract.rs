//! The public interface as snapshots in `tests/contract/`, one promise to a line. A line may be
//! added, and never changed or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

const UPDATE: &str = "UPDATE_CONTRACT";

/// Lines of the form `subject` or `subject: detail`.
#[derive(Default)]
pub struct Promises(BTreeSet<String>);

impl Promises {
    /// Those of a snapshot; none if it does not exist yet.
    pub fn recorded(name: &str) -> Self {
        let text = std::fs::read_to_string(snapshot(name)).unwrap_or_default();
        Self(text.lines().map(str::to_owned).collect())
    }

    pub fn add(&mut self, line: impl Into<String>) {
        self.0.insert(line.into());
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Compares with a snapshot. With `UPDATE_CONTRACT` set, additions are written to it; a break
    /// still fails.
    #[track_caller]
    pub fn check(&self, name: &str) {
        match self.since(&Self::recorded(name)) {
            Change::None => {}
            Change::Broken(lines) => {
                panic!("this breaks users who rely on tests/contract/{name}.txt:\n{lines}")
            }
            Change::Added(_) if std::env::var_os(UPDATE).is_some() => {
                std::fs::write(
                    snapshot(name),
                    self.lines().flat_map(|line| [line, "\n"]).collect::<String>(),
                )
                .unwrap();
            }
            Change::Added(lines) => panic!(
                "tests/contract/{name}.txt lacks these; to promise them for good, run \
                 `{UPDATE}=1 cargo test --release --workspace contract`:\n{lines}"
            ),
        }
    }

    fn since(&self, recorded: &Self) -> Change {
        let added: Vec<_> = self.0.difference(&recorded.0).map(String::as_str).collect();
        let fate = |line: &String| {
            let subject = line.split_once(": ").map(|(subject, _)| format!("{subject}: "));
            match subject
                .and_then(|subject| added.iter().find_map(|new| new.strip_prefix(&subject)))
            {
                Some(detail) => format!("changed  {line}, now {detail}"),
                None => format!("gone     {line}"),
            }
        };
        let lost: Vec<_> = recorded.0.difference(&self.0).map(fate).collect();
        match (lost.is_empty(), added.is_empty()) {
            (false, _) => Change::Broken(lost.join("\n")),
            (true, false) => Change::Added(added.join("\n")),
            (true, true) => Change::None,
        }
    }

    /// Every command, alias, flag and positional argument of a program, hidden ones too.
    pub fn of_program(program: &clap::Command) -> Self {
        let mut promises = Self::default();
        promises.add_command(program.get_name(), program);
        promises
    }

    fn add_command(&mut self, name: &str, command: &clap::Command) {
        self.add(format!(
            "{name}: {}",
            if command.has_subcommands() { "group" } else { "command" }
        ));
        command.get_all_aliases().for_each(|alias| self.add(format!("{name} is also {alias}")));
        self.0.extend(command.get_version().map(|_| format!("{name} --version")));

        // Building settles how many values each argument takes. It also hands global flags down, so
        // the original recurses.
        let mut built = command.clone().disable_help_flag(true).disable_version_flag(true);
        built.build();
        let mut required = Vec::new();
        for argument in built.get_arguments() {
            let spelling = match argument.get_long() {
                Some(long) => format!("--{long}"),
                None => format!("<{}>", argument.get_index().unwrap()),
            };
            self.add_argument(&format!("{name} {spelling}"), argument);
            required.extend(argument.is_required_set().then_some(spelling));
        }
        self.add_requirements(name, required);
        for subcommand in command.get_subcommands() {
            self.add_command(&format!("{name} {}", subcommand.get_name()), subcommand);
        }
    }

    fn add_argument(&mut self, name: &str, argument: &clap::Arg) {
        let count = argument.get_num_args().unwrap_or_default();
        let default: Vec<_> =
            argument.get_default_values().iter().map(|it| it.to_string_lossy()).collect();
        let traits = [
            (
                true,
                if count.takes_values() { format!("{count} values") } else { "switch".to_owned() },
            ),
            (count.takes_values() && !default.is_empty(), format!("default {}", default.join(","))),
            (matches!(argument.get_action(), clap::ArgAction::Append), "repeatable".to_owned()),
            (argument.get_value_delimiter().is_some(), "split at commas".to_owned()),
            (argument.is_require_equals_set(), "after =".to_owned()),
            (argument.is_global_set(), "global".to_owned()),
        ];
        let traits: Vec<_> =
            traits.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
        self.add(format!("{name}: {}", traits.join(", ").replace("1 values", "1 value")));
        self.0.extend(argument.get_short().map(|short| format!("{name} is also -{short}")));
        self.0.extend(
            argument
                .get_all_aliases()
                .into_iter()
                .flatten()
                .map(|it| format!("{name} is also --{it}")),
        );
        self.0.extend(
            argument
                .get_possible_values()
                .iter()
                .map(|it| format!("{name} accepts {}", it.get_name())),
        );
    }

    /// All on one line, so that a further one is a break and no addition.
    pub fn add_requirements(&mut self, name: &str, mut required: Vec<String>) {
        required.sort();
        let required = if required.is_empty() { "nothing".to_owned() } else { required.join(", ") };
        self.add(format!("{name} requires: {required}"));
    }
}

#[derive(Debug, PartialEq)]
enum Change {
    None,
    Added(String),
    Broken(String),
}

fn snapshot(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("contract/{name}.txt"))
}

/// A value and all within it, each under a path such as `files[].owners[].name`.
pub fn fields<'a>(path: String, value: &'a Value, found: &mut BTreeMap<String, Vec<&'a Value>>) {
    match value {
        Value::Array(items) => {
            items.iter().for_each(|item| fields(format!("{path}[]"), item, found))
        }
        Value::Object(members) => {
            let dot = if path.is_empty() { "" } else { "." };
            members
                .iter()
                .for_each(|(name, member)| fields(format!("{path}{dot}{name}"), member, found));
        }
        _ => {}
    }
    if !path.is_empty() {
        found.entry(path).or_default().push(value);
    }
}

/// As JSON Schema names it.
pub fn json_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[cfg(test)]
mod tests {
    use clap::{Arg, Command};

    use super::{Change, Promises};

    fn find(arguments: impl IntoIterator<Item = Arg>) -> Promises {
        Promises::of_program(&Command::new("find").args(arguments))
    }

    #[test]
    fn a_break_is_told_from_an_addition() {
        let flag = |name: &'static str| Arg::new(name).long(name);
        let limit = || flag("limit").default_value("5");
        let broken = |lines: &str| Change::Broken(lines.to_owned());
        for (now, change) in [
            (find([limit()]), Change::None),
            (find([limit(), flag("path")]), Change::Added("find --path: 1 value".to_owned())),
            (find([]), broken("gone     find --limit: 1 value, default 5")),
            (find([limit().long("count")]), broken("gone     find --limit: 1 value, default 5")),
            (
                find([flag("limit")]),
                broken("changed  find --limit: 1 value, default 5, now 1 value"),
            ),
            (
                find([limit(), flag("path").required(true)]),
                broken("changed  find requires: nothing, now --path"),
            ),
        ] {
            assert_eq!(now.since(&find([limit()])), change);
        }
    }
}
