//! Python's requirements, and the files that list them.

use crate::{Dependency, Package, Purpose, Source};

pub(crate) fn list(source: &str) -> Option<Package> {
    Some(Package { dependencies: needed(source.lines()).collect(), ..Package::default() })
}

/// What each `name[extra]>=1; marker` names.
pub(crate) fn needed<'t>(lines: impl Iterator<Item = &'t str>) -> impl Iterator<Item = Dependency> {
    lines.filter(|line| !line.contains("://")).filter_map(|line| {
        let is_outside = |letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter);
        let name = line.trim().split(is_outside).next()?;
        name.starts_with(char::is_alphanumeric)
            .then(|| Dependency::new(name, Purpose::Runtime, Source::Registry))
    })
}
