//! Credentials that have no key of their own: those in a well-known command, and the data of a
//! Kubernetes secret.

use memchr::memmem;

use super::assignments::{block, word};
use super::files::{Dialect, Syntax};
use super::keys::push_lines;
use super::values::{self, Proof};
use super::{Scan, Secret, lines, near, range_in};

/// What follows a flag.
#[derive(Clone, Copy)]
enum Argument {
    Password,
    /// `user:password`
    Login,
}

/// A program, and what precedes a password in its command.
const COMMANDS: &[(&str, &[&str], Argument)] = &[
    ("curl ", &[" -u ", " --user "], Argument::Login),
    ("mysql", &[" -p"], Argument::Password),
    ("sshpass ", &[" -p ", " -p"], Argument::Password),
    ("redis-cli ", &[" -a "], Argument::Password),
    (" login ", &[" -p "], Argument::Password),
    ("IDENTIFIED ", &[" BY "], Argument::Password),
    ("identified by '", &[" by "], Argument::Password),
];

pub(super) fn find(scan: &Scan, secrets: &mut Vec<Secret>) {
    let text = scan.text;
    for &(program, flags, argument) in COMMANDS {
        for at in memmem::find_iter(text.as_bytes(), program) {
            let Some(password) = password(scan, at, flags, argument) else { continue };
            if values::is_credential(password, "password", Proof::None) {
                push_lines(text, password, secrets);
            }
        }
    }
    if scan.syntax == Syntax::Config(Dialect::Yaml) {
        for document in text.split("\n---") {
            for value in secret_data(document) {
                push_lines(text, value, secrets);
            }
        }
    }
}

fn password<'a>(scan: &Scan<'a>, at: usize, flags: &[&str], argument: Argument) -> Option<&'a str> {
    let rest = near(&scan.text[at..]);
    let line_end = rest.match_indices('\n').find(|&(at, _)| !rest[..at].ends_with('\\'));
    let line = &rest[..line_end.map_or(rest.len(), |(at, _)| at)];
    let command = line.split(['|', ';']).next()?.split("&&").next()?;
    let (_, after) = flags.iter().find_map(|flag| command.split_once(flag))?;
    let given = scan.text.get(range_in(scan.text, after).start..scan.end_of_text(at))?;
    let given = word(near(given)).filter(|_| !scan.is_code(at))?;
    match argument {
        Argument::Password => Some(values::narrowed(given)),
        Argument::Login => Some(values::narrowed(given.split_once(':')?.1)),
    }
}

/// Every value in a `Secret` is one, whatever its key.
fn secret_data(document: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !document.lines().any(|line| line.trim_end() == "kind: Secret") {
        return found;
    }
    let headings = lines(document).filter(|it| matches!(it.1.trim_end(), "data:" | "stringData:"));
    for (at, heading) in headings {
        let data = block(&document[at + heading.len()..], 0);
        let mut done = 0;
        for (at, line) in lines(data) {
            let Some((key, value)) = line.split_once(": ").filter(|_| at >= done) else { continue };
            let indent = key.len() - key.trim_start().len();
            let value = match value.trim() {
                sign if sign.starts_with(['|', '>']) => block(&data[at + line.len()..], indent),
                scalar => scalar.trim_matches(['"', '\'']),
            };
            done = range_in(data, value).end;
            if !key.trim_start().starts_with('#') && !values::is_placeholder(value) {
                found.push(value);
            }
        }
    }
    found
}
