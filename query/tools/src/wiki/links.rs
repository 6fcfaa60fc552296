//! The pages' names, and the links to them and to the source.

use almanac_format::decode::ContentHash;
use almanac_format::graph::{Graph, SymbolId};
use almanac_insight::tally;
use almanac_insight::wiki::Wiki;

use crate::markdown::{address, code, link};

pub(super) const FRONT_PAGE: &str = "README.md";
pub(super) const DECISIONS_PAGE: &str = "decisions.md";
/// Keeps a module from having a name that means something to a system or a tool, as `aux.md` and
/// `agents.md` do.
const PREFIX: &str = "module-";
const MAX_NAME: usize = 100;
const HASH_DIGITS: usize = 12;

pub(super) struct Links<'a> {
    /// Each article's file.
    pub names: Vec<String>,
    /// What stands before a path in a link to the source.
    source: Option<&'a str>,
}

impl<'a> Links<'a> {
    pub(super) fn new(wiki: &Wiki, source: Option<&'a str>) -> Self {
        let paths: Vec<_> = wiki.articles[1..].iter().map(|it| it.entry.part.path).collect();
        let slugs: Vec<_> = paths.iter().map(|path| slug(path)).collect();
        let mut shared = tally(&slugs);
        shared.retain(|&(_, count)| count > 1);
        let name = |(slug, path): (&String, &&str)| {
            let is_own = slug.len() < MAX_NAME && shared.iter().all(|&(other, _)| other != slug);
            match is_own {
                true => format!("{PREFIX}{slug}.md"),
                false => format!(
                    "{PREFIX}{slug}~{}.md",
                    &ContentHash::of(path).to_string()[..HASH_DIGITS]
                ),
            }
        };
        let names = [FRONT_PAGE.to_owned()].into_iter().chain(slugs.iter().zip(&paths).map(name));
        Self { names: names.collect(), source }
    }

    pub(super) fn article(&self, label: &str, article: usize) -> String {
        link(label, &self.names[article])
    }

    /// Without an address for the source, only the label: a guessed link would break.
    pub(super) fn source(&self, label: &str, path: &str, line: Option<u32>) -> String {
        let Some(base) = self.source else { return code(label) };
        let anchor = line.map(|line| format!("#L{line}")).unwrap_or_default();
        link(&code(label), &format!("{}/{}{anchor}", base.trim_end_matches('/'), address(path)))
    }

    pub(super) fn file(&self, path: &str) -> String {
        self.source(path, path, None)
    }

    pub(super) fn line(&self, path: &str, line: u32) -> String {
        self.source(&format!("{path}:{line}"), path, Some(line))
    }

    pub(super) fn symbol(&self, graph: &Graph, symbol: SymbolId) -> String {
        self.line(graph.path_of(symbol), graph.symbols.line.get(symbol))
    }
}

/// The same on every file system, whatever it makes of letter case and of Unicode.
fn slug(path: &str) -> String {
    let letter = |it: char| match it.is_ascii_alphanumeric() || "_.".contains(it) {
        true => it.to_ascii_lowercase(),
        false => '-',
    };
    path.trim_end_matches('/').chars().map(letter).take(MAX_NAME).collect()
}
