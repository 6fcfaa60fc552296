//! On which systems a file is compiled, which tells apart the namesakes of one package.

use almanac_format::paths::file_name;
use almanac_resolve::facts::{Builder, Key};

use crate::word_set::WordSet;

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
static PROCESSORS: WordSet = WordSet::new(
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm",
);
const DEFAULT_TAGS: [&str; 3] = ["amd64", "cgo", "gc"];
/// Longer constraints are generated; the limit also bounds the recursion.
const MAX_CONSTRAINT_BYTES: usize = 400;

pub(super) fn note(out: &mut Builder, path: &str, text: &str) {
    let constraint = constraint(path, text);
    let constraint = constraint.as_deref().filter(|it| it.len() <= MAX_CONSTRAINT_BYTES);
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

/// All that a file's name and header demand but for the system in the name, as `//go:build` would
/// say it.
fn constraint(path: &str, text: &str) -> Option<String> {
    if file_name(path).starts_with(['_', '.']) {
        return Some("ignore".to_owned());
    }
    let header = || text.lines().take_while(|line| !line.starts_with("package "));
    let mut demands = Vec::from_iter(
        header().find_map(|line| line.strip_prefix("//go:build ")).map(str::to_owned),
    );
    if demands.is_empty() {
        // In the older form a space means "or", and a comma or another line "and".
        let lines = header().filter_map(|it| it.strip_prefix("//")?.trim().strip_prefix("+build "));
        let options = |line: &str| line.split_whitespace().collect::<Vec<_>>().join("||");
        demands.extend(lines.map(|line| options(line).replace(',', "&&")));
    }
    demands.extend(suffixes(path).next().filter(|it| PROCESSORS.contains(it)).map(str::to_owned));
    (!demands.is_empty()).then(|| format!("({})", demands.join(")&&(")))
}

/// `arm64`, then `linux`, for `a_linux_arm64_test.go`.
fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    let stem = file_name(path).trim_end_matches(".go").trim_end_matches("_test");
    stem.split_once('_').into_iter().flat_map(|(_, suffixes)| suffixes.rsplit('_'))
}

fn system_in_name(path: &str) -> Option<&str> {
    let mut suffixes = suffixes(path).peekable();
    suffixes.next_if(|last| PROCESSORS.contains(last));
    suffixes.next().filter(|&part| is_system(part) && part != "unix")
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
