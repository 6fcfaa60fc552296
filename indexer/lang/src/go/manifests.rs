//! Reads `go.mod` and `go.work`.

use almanac_resolve::facts::{Builder, Key};

/// Every module of the repository is visible to all others, so `use` adds nothing.
pub fn read_module_file(out: &mut Builder, text: &str) -> Option<()> {
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line);
        let words: Vec<_> = code.split_whitespace().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            ["module", path] => out.setting(Key::Package, path, ""),
            ["replace", old, .., "=>", folder] | [old, .., "=>", folder]
                if folder.starts_with('.') =>
            {
                out.setting(Key::Alias, old, folder);
            }
            _ => {}
        }
    }
    Some(())
}
