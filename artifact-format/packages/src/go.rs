//! `go.mod` and `go.work`.

use crate::{Dependency, Package, Purpose, Source};

pub(crate) fn module(source: &str) -> Option<Package> {
    let mut package = Package::default();
    let mut block = None;
    for line in source.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words = code.split([' ', '\t', '(']).filter(|word| !word.is_empty());
        let words = words.map(|word| word.trim_matches(['"', '`']));
        let words: Vec<_> = block.into_iter().chain(words).collect();
        match words[..] {
            [verb] if code.contains('(') => block = Some(verb),
            [.., ")"] => block = None,
            ["module", name] => name.clone_into(&mut package.name),
            ["use", folder] => package.members.push(folder.to_owned()),
            ["require", name, _] => {
                let is_indirect = comment.trim_start().starts_with("indirect");
                let purpose = if is_indirect { Purpose::Other } else { Purpose::Runtime };
                package.dependencies.push(Dependency::new(name, purpose, Source::Registry));
            }
            ["replace", name, .., "=>", folder] if folder.starts_with('.') => {
                let source = Source::Folder(folder.to_owned());
                package.dependencies.push(Dependency::new(name, Purpose::Redirection, source));
            }
            _ => {}
        }
    }
    Some(package)
}
