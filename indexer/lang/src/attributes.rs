//! Reads what `.gitattributes` tells GitHub's Linguist of a file's role.

use almanac_format::graph::Role;
use almanac_resolve::facts::{Builder, Key};

pub(crate) fn read(out: &mut Builder, text: &str) {
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let Some(pattern) = words.next() else { continue };
        let is_anchored = pattern.contains('/');
        for attribute in words {
            // Projects also disown a whole file type, only to change the statistics of languages.
            let role = match attribute.trim_end_matches("=true") {
                "linguist-generated" => Role::Generated,
                "linguist-vendored" if is_anchored => Role::Vendored,
                "-linguist-generated"
                | "linguist-generated=false"
                | "-linguist-vendored"
                | "linguist-vendored=false" => Role::Implementation,
                _ => continue,
            };
            let start = if is_anchored { "" } else { "**/" };
            out.setting(Key::Role, role.name(), &format!("{start}{pattern}"));
        }
    }
}
