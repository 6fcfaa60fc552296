//! The languages at outline level: one driver, and for each language a grammar and a query that
//! marks its definitions and calls. `docs/languages.md` lists the captures.

mod describe;
mod lower;
mod marks;
mod names;
mod respell;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use almanac_format::graph::Language;
use almanac_resolve::facts::Builder;
use tree_sitter::Query;

use super::recovery;
use super::syntax::Grammar;

struct Dialect {
    language: Language,
    grammar: fn() -> Grammar,
    query: &'static str,
    /// Compiling a query takes long enough to matter, so a repository pays only for the languages
    /// that it has.
    compiled: OnceLock<(Grammar, Query)>,
}

static DIALECTS: [Dialect; 6] = [
    Dialect::new(
        Language::Ruby,
        || Grammar::new(tree_sitter_ruby::LANGUAGE),
        concat!(include_str!("queries/rails.scm"), include_str!("queries/ruby.scm")),
    ),
    Dialect::new(
        Language::Php,
        || Grammar::new(tree_sitter_php::LANGUAGE_PHP),
        include_str!("queries/php.scm"),
    ),
    Dialect::new(Language::Swift, respell::swift, include_str!("queries/swift.scm")),
    Dialect::new(
        Language::Scala,
        || Grammar::new(tree_sitter_scala::LANGUAGE),
        include_str!("queries/scala.scm"),
    ),
    Dialect::new(Language::Shell, respell::shell, include_str!("queries/shell.scm")),
    Dialect::new(
        Language::Protobuf,
        || Grammar::new(tree_sitter_proto::LANGUAGE),
        include_str!("queries/protobuf.scm"),
    ),
];

impl Dialect {
    const fn new(language: Language, grammar: fn() -> Grammar, query: &'static str) -> Self {
        Self { language, grammar, query, compiled: OnceLock::new() }
    }

    fn compiled(&self) -> &(Grammar, Query) {
        self.compiled.get_or_init(|| {
            let mut grammar = (self.grammar)();
            grammar.is_queried = true;
            let query = Query::new(grammar.language().expect("it is tree-sitter's"), self.query);
            (
                grammar,
                query.unwrap_or_else(|error| {
                    panic!("the query for {} is wrong: {error}", self.language)
                }),
            )
        })
    }
}

pub fn extract(out: &mut Builder, language: Language, text: &str) {
    let Some(dialect) = DIALECTS.iter().find(|dialect| dialect.language == language) else {
        return;
    };
    let (grammar, query) = dialect.compiled();
    recovery::parse(out, grammar, text, |out, root| {
        let marks = marks::Marks::find(query, root);
        if marks.is_cut {
            out.report("too costly to outline");
        }
        lower::file(out, &marks, root);
    });
}
