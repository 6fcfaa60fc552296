//! On which systems a file is compiled, which tells apart the namesakes of one package.

use almanac_format::paths::file_name;
use almanac_resolve::facts::{Builder, Key};

/// Each system's letter in the facts, and the build tags that hold on it.
const SYSTEMS: [(char, &[&str]); 4] = [
    ('l', &["linux", "unix"]),
    ('w', &["windows"]),
    ('d', &["darwin", "unix"]),
    ('f', &["freebsd", "unix"]),
];
pub(super) const ALL: &str = "lwdf";
const OTHER_SYSTEMS: [&str; 11] = [
    "aix",
    "android",
    "dragonfly",
    "illumos",
    "ios",
    "js",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
];
const DEFAULT_TAGS: [&str; 3] = ["amd64", "cgo", "gc"];
/// Longer constraints are generated; the limit also bounds the recursion.
const MAX_CONSTRAINT_BYTES: usize = 400;

pub(super) fn note(out: &mut Builder, path: &str, text: &str) {
    let header = text.lines().take_while(|line| !line.starts_with("package "));
    let constraint = header
        .filter_map(|line| line.strip_prefix("//go:build "))
        .find(|line| line.len() <= MAX_CONSTRAINT_BYTES);
    let suffix = system_in_name(path);
    if constraint.is_none() && suffix.is_none() {
        return;
    }
    let letters = |is_on: &dyn Fn(&str, &[&str]) -> Option<bool>| -> String {
        let holds = |tags: &[&str]| {
            suffix.is_none_or(|system| tags.contains(&system))
                && constraint.is_none_or(|mut constraint| {
                    any_of(&mut constraint, &|tag| is_on(tag, tags)) != Some(false)
                })
        };
        SYSTEMS.iter().filter(|(_, tags)| holds(tags)).map(|&(letter, _)| letter).collect()
    };
    let by_default = letters(&|tag, tags| {
        Some(tags.contains(&tag) || DEFAULT_TAGS.contains(&tag) || tag.starts_with("go1."))
    });
    let on_request =
        letters(&|tag, tags| (is_system(tag) || tag == "ignore").then(|| tags.contains(&tag)));
    out.setting(
        Key::Platforms,
        "",
        &if by_default.is_empty() { on_request.to_uppercase() } else { by_default },
    );
}

/// `linux` for `a_linux.go` and `a_linux_arm64_test.go`.
fn system_in_name(path: &str) -> Option<&str> {
    let (_, suffixes) =
        file_name(path).trim_end_matches(".go").trim_end_matches("_test").split_once('_')?;
    suffixes.rsplit('_').take(2).find(|part| is_system(part) && *part != "unix")
}

fn is_system(tag: &str) -> bool {
    OTHER_SYSTEMS.contains(&tag) || SYSTEMS.iter().any(|(_, tags)| tags.contains(&tag))
}

fn eat(rest: &mut &str, token: &str) -> bool {
    rest.trim_start().strip_prefix(token).map(|after| *rest = after).is_some()
}

/// Whether a tag is set; `None` if it may or may not be.
type Tags<'t> = &'t dyn Fn(&str) -> Option<bool>;

fn any_of(rest: &mut &str, tags: Tags) -> Option<bool> {
    let mut value = all_of(rest, tags);
    while eat(rest, "||") {
        let other = all_of(rest, tags);
        value = if [value, other].contains(&Some(true)) { Some(true) } else { value.and(other) };
    }
    value
}

fn all_of(rest: &mut &str, tags: Tags) -> Option<bool> {
    let mut value = term(rest, tags);
    while eat(rest, "&&") {
        let other = term(rest, tags);
        value = if [value, other].contains(&Some(false)) { Some(false) } else { value.and(other) };
    }
    value
}

fn term(rest: &mut &str, tags: Tags) -> Option<bool> {
    if eat(rest, "!") {
        return term(rest, tags).map(|value| !value);
    }
    if eat(rest, "(") {
        let value = any_of(rest, tags);
        eat(rest, ")");
        return value;
    }
    let trimmed = rest.trim_start();
    let (tag, after) =
        trimmed.split_at(trimmed.find([' ', '&', '|', ')']).unwrap_or(trimmed.len()));
    *rest = after;
    tags(tag)
}
