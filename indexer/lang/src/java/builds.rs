//! What Maven's and Gradle's files say of a module: its name, the modules that it sees, and where
//! its sources are.

use std::sync::LazyLock;

use almanac_format::graph::Role;
use almanac_resolve::facts::{Builder, Key};
use quick_xml::Reader;
use quick_xml::events::Event;
use regex::Regex;

/// `None` if the file is malformed.
pub(crate) fn read(out: &mut Builder, name: &str, text: &str) -> Option<()> {
    if name == "pom.xml" { maven(out, text) } else { gradle(out, text) }
}

fn maven(out: &mut Builder, text: &str) -> Option<()> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<String> = Vec::new();
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => open.push(tag.local_name().into_inner().to_owned()),
            Event::End(_) => _ = open.pop(),
            Event::Text(value) if open.len() <= 4 => {
                let value = value.xml10_content();
                let value = value.trim();
                match &open.join("/")[..] {
                    _ if value.is_empty() => {}
                    "project/artifactId" => out.setting(Key::Package, value, ""),
                    "project/dependencies/dependency/artifactId" => {
                        out.setting(Key::Dependency, value, value);
                    }
                    "project/build/sourceDirectory" => sources(out, Role::Implementation, value),
                    "project/build/testSourceDirectory" => sources(out, Role::Test, value),
                    _ => {}
                }
            }
            Event::Eof => return open.is_empty().then_some(()),
            _ => {}
        }
    }
}

/// A folder that holds the whole module, or is only known to the build, says nothing.
fn sources(out: &mut Builder, role: Role, folder: &str) {
    let bases = ["${basedir}/", "${project.basedir}/", "./"];
    let folder = bases.iter().find_map(|base| folder.strip_prefix(base)).unwrap_or(folder);
    if !folder.contains('$') && !matches!(folder, "" | "." | "src") {
        out.setting(Key::Role, role.name(), &format!("{}/**", folder.trim_end_matches('/')));
    }
}

/// A script is code, of which only the usual ways to name another module are read. A module is
/// named after its folder.
fn gradle(out: &mut Builder, text: &str) -> Option<()> {
    static MODULE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r#"\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']([^"']+)["']|\bprojects\.([\w.]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    out.setting(Key::Package, "", "");
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for (_, [path]) in MODULE.captures_iter(line).map(|found| found.extract()) {
            let name = path.rsplit([':', '.']).next().unwrap_or(path);
            out.setting(Key::Dependency, name, name);
        }
    }
    Some(())
}
