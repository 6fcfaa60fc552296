//! What a path alone decides: the defaults, then `exclude`, then `include`, then `.almanacignore`.

use almanac_format::decode::decode_whole;
use almanac_format::paths::file_name;
use almanac_format::secrets;
use almanac_host::layout;
use almanac_host::settings::IndexSettings;
use anyhow::{Context, Result};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Skip;

/// Patterns in gitignore's syntax, at the root.
pub(crate) const IGNORE_FILE: &str = ".almanacignore";
/// The most that is read of it, or of the settings.
pub(super) const MAX_RULES_BYTES: usize = 1 << 20;

const VENDOR_FOLDERS: &[&str] = &["vendor", "node_modules"];
/// With any name that ends in `.lock`. Each is thousands of lines of hashes that answer no question
/// about the code.
const LOCK_FILES: &[&str] = &[
    "go.sum",
    "go.work.sum",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "packages.lock.json",
    "pnpm-lock.yaml",
];
const MINIFIED_ENDINGS: &[&str] =
    &[".min.js", ".min.mjs", ".min.css", ".js.map", ".mjs.map", ".ts.map", ".css.map"];

#[derive(Clone)]
pub(super) struct Rules {
    patterns: Gitignore,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Read,
    /// A pattern asks for this very file, so it is read even if it is minified or large.
    Requested,
    Skip(Skip),
    /// It is skipped with the folder that this many bytes of its path name.
    SkipFolder(Skip, usize),
}

impl Rules {
    pub(super) fn new(settings: &IndexSettings, ignore_file: Vec<u8>) -> Result<Self> {
        let ignore_file = decode_whole(&ignore_file).context(IGNORE_FILE)?;
        let lines = (settings.exclude.iter().map(|pattern| ("`index.exclude`", pattern.clone())))
            .chain(
                settings.include.iter().map(|pattern| ("`index.include`", format!("!{pattern}"))),
            )
            .chain(ignore_file.lines().map(|line| (IGNORE_FILE, line.to_owned())));
        let mut patterns = GitignoreBuilder::new(".");
        for (source, line) in lines {
            patterns
                .add_line(None, &line)
                .with_context(|| format!("mend the pattern in {source}"))?;
        }
        Ok(Self { patterns: patterns.build()? })
    }

    /// Judges each folder of the path and then the file. The deepest that any rule speaks of
    /// decides.
    pub(super) fn judge(&self, path: &str) -> Verdict {
        let mut verdict = Verdict::Read;
        for (slash, _) in path.match_indices('/') {
            let folder = &path[..slash];
            let skip = match self.patterns.matched(folder, true) {
                _ if file_name(folder) == layout::FOLDER => {
                    return Verdict::SkipFolder(Skip::Excluded, slash + 1);
                }
                Match::Whitelist(_) => None,
                Match::Ignore(_) => Some(Skip::Excluded),
                Match::None if is_vendor_folder(file_name(folder)) => Some(Skip::Vendored),
                Match::None => continue,
            };
            verdict = match (skip, verdict) {
                (None, _) => Verdict::Read,
                (Some(skip), Verdict::Read) => Verdict::SkipFolder(skip, slash + 1),
                (Some(_), outer) => outer,
            };
        }
        match self.patterns.matched(path, false) {
            // No pattern lets a secret in, since a repository's patterns are not the user's.
            Match::Whitelist(_) if secrets::is_secret_file(path) => Verdict::Skip(Skip::Secret),
            Match::Whitelist(_) => Verdict::Requested,
            _ if verdict != Verdict::Read => verdict,
            Match::Ignore(_) => Verdict::Skip(Skip::Excluded),
            Match::None => skip_by_name(path).map_or(Verdict::Read, Verdict::Skip),
        }
    }

    pub(super) fn admit(&self, path: &str) -> bool {
        matches!(self.judge(path), Verdict::Read | Verdict::Requested)
    }

    /// Whether a skipped folder may hold files that are read all the same.
    pub(super) fn has_exceptions(&self) -> bool {
        self.patterns.num_whitelists() > 0
    }
}

pub(super) fn is_vendor_folder(name: &str) -> bool {
    VENDOR_FOLDERS.contains(&name)
}

fn skip_by_name(path: &str) -> Option<Skip> {
    let name = file_name(path).to_ascii_lowercase();
    if secrets::is_secret_file(path) {
        Some(Skip::Secret)
    } else if name.ends_with(".lock") || LOCK_FILES.contains(&name.as_str()) {
        Some(Skip::LockFile)
    } else {
        MINIFIED_ENDINGS.iter().any(|ending| name.ends_with(ending)).then_some(Skip::Minified)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deepest_rule_decides() {
        let settings = IndexSettings {
            include: ["src/", "vendor/ours/", "Cargo.lock", "conf/**"].map(String::from).into(),
            exclude: ["docs/", "*.snap"].map(String::from).into(),
            ..IndexSettings::default()
        };
        let rules = Rules::new(&settings, b"!docs/guide.md\r\n".to_vec()).unwrap();
        for (path, expected) in [
            ("dist/app.js", Verdict::Read),
            ("vendor/a/node_modules/b.js", Verdict::SkipFolder(Skip::Vendored, 7)),
            ("vendor/ours/a.go", Verdict::Read),
            ("src/vendor/a.go", Verdict::SkipFolder(Skip::Vendored, 11)),
            ("src/a.snap", Verdict::Skip(Skip::Excluded)),
            ("src/a.MIN.js", Verdict::Skip(Skip::Minified)),
            ("docs/api.md", Verdict::SkipFolder(Skip::Excluded, 5)),
            ("docs/guide.md", Verdict::Requested),
            ("Cargo.lock", Verdict::Requested),
            ("uv.lock", Verdict::Skip(Skip::LockFile)),
            ("conf/.env", Verdict::Skip(Skip::Secret)),
        ] {
            assert_eq!(rules.judge(path), expected, "{path}");
        }
    }
}
