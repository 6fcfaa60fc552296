//! Makes the qualified names of a file's symbols unique.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::facts::Name;

impl Builder {
    /// Namesakes get `#` and their tag (a trait, `setter`), and a number if that is not enough. The
    /// number counts only those namesakes, so edits to anything else leave it alone.
    pub(super) fn make_ids_unique(&mut self) {
        let mut namesakes: FxHashMap<Name, u32> = FxHashMap::default();
        let mut alike: FxHashMap<(Name, Name), (u32, u32)> = FxHashMap::default();
        for (symbol, &tag) in self.facts.symbols.iter().zip(&self.tags).skip(1) {
            *namesakes.entry(symbol.qualified).or_default() += 1;
            alike.entry((symbol.qualified, tag)).or_default().0 += 1;
        }
        for index in 1..self.facts.symbols.len() {
            let qualified = self.facts.symbols[index].qualified;
            let tag = self.tags[index];
            if namesakes[&qualified] == 1 {
                continue;
            }
            let (count, seen) = alike.entry((qualified, tag)).or_default();
            *seen += 1;
            let suffix = match (self.text(tag), *count) {
                ("", 1) => continue,
                ("", _) => seen.to_string(),
                (tag, 1) => tag.to_owned(),
                (tag, _) => format!("{tag}-{seen}"),
            };
            let unique = format!("{}#{suffix}", self.text(qualified));
            self.facts.symbols[index].qualified = self.name(&unique);
        }
        // A part gives way, so that no definition's id depends on one.
        for index in 0..self.facts.parts.len() {
            let qualified = self.facts.parts[index].qualified;
            let taken = namesakes.entry(qualified).or_default();
            *taken += 1;
            if *taken > 1 {
                let unique = format!("{}#{taken}", self.text(qualified));
                self.facts.parts[index].qualified = self.name(&unique);
            }
        }
    }
}
