//! Patterns of paths, as configuration files write them.

use std::sync::LazyLock;

use almanac_format::paths::join;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use regex::{Captures, Regex};

/// `?(a|b)`, `@(a|b)`, `+(a|b)` and `*(a|b)`, which JavaScript's tools take from the shell.
static GROUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([?@+*])\(([^()]*)\)").expect("the pattern is valid"));

#[derive(Default)]
pub struct Globs(GlobSet);

impl Globs {
    /// The patterns start in `folder`. One that is malformed matches nothing.
    pub fn new(folder: &str, patterns: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let folder = globset::escape(folder);
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = GROUP.replace_all(pattern.as_ref(), |group: &Captures| {
                let or_nothing = if matches!(&group[1], "?" | "*") { "," } else { "" };
                format!("{{{}{or_nothing}}}", group[2].replace('|', ","))
            });
            let Some(pattern) = join(&folder, &pattern) else { continue };
            let mut glob = GlobBuilder::new(&pattern);
            if let Ok(glob) = glob.literal_separator(true).empty_alternates(true).build() {
                set.add(glob);
            }
        }
        Self(set.build().unwrap_or_default())
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

/// The folder in which all matches of a pattern lie.
pub fn fixed_folder(pattern: &str) -> &str {
    let start = pattern.split(['*', '?', '{', '[', '(']).next().unwrap_or_default();
    almanac_format::paths::folder_of(start)
}

/// Whether a path is a folder or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    let is_boundary = |rest: &str| rest.is_empty() || rest.starts_with('/');
    folder.is_empty() || path.strip_prefix(folder).is_some_and(is_boundary)
}
