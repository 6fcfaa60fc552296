//! The telling words of a question that the repository does not have. Without them, the best match
//! for the other words would pass for the answer.

use almanac_format::terms;
use almanac_format::text::Text;
use anyhow::Result;
use rustc_hash::FxHashSet;

use super::{Query, Shape};

/// What a word may have beside the form in which it is a common one.
const PREFIXES: &[&str] = &["", "re", "un", "de", "pre", "mis", "non", "auto", "sub", "over"];
const SUFFIXES: &[&str] = &[
    "", "s", "es", "ies", "ed", "ied", "ing", "ly", "ally", "er", "ers", "or", "ness", "ment",
    "able", "ion", "ions", "ation", "ise", "ised", "ize", "ized", "ization", "isation",
];
/// Names of products that are as common in text as ordinary words are.
const PRODUCTS: &[&str] = &[
    "android",
    "angular",
    "ansible",
    "apache",
    "aws",
    "azure",
    "celery",
    "django",
    "docker",
    "elasticsearch",
    "firebase",
    "flask",
    "github",
    "graphql",
    "grpc",
    "jwt",
    "kafka",
    "kubernetes",
    "ldap",
    "mongo",
    "mongodb",
    "mqtt",
    "mysql",
    "nginx",
    "numpy",
    "oauth",
    "pandas",
    "paypal",
    "postgres",
    "prometheus",
    "redis",
    "redux",
    "selenium",
    "sentry",
    "slack",
    "smtp",
    "sqlite",
    "stripe",
    "tensorflow",
    "vue",
    "webpack",
    "websocket",
];

/// As the question spells them, and in its order. `is_common` knows the words of ordinary English.
pub fn absent_words<'q>(
    query: &Query<'q>,
    texts: &[&Text],
    is_common: impl Fn(&str) -> bool,
) -> Result<Vec<&'q str>> {
    // A trace is full of other people's names, and a lone name or path gets an answer of its own.
    if !query.shape.is_prose() {
        return Ok(Vec::new());
    }
    // So is the body of a report.
    let text = if query.shape == Shape::Report { query.title() } else { query.text };
    let tokens = terms::tokens(text);
    // In a title, or in a shout, capitals say nothing.
    let has_case = tokens
        .iter()
        .any(|token| token.starts_with(char::is_lowercase) && !terms::is_stop_word(token))
        || tokens.iter().take(2).any(|token| token.starts_with(char::is_lowercase));
    let mut seen = FxHashSet::default();
    let mut absent = Vec::new();
    for token in tokens {
        let before = &text[..token.as_ptr().addr() - text.as_ptr().addr()];
        let is_marked = before.ends_with('`')
            || terms::words(token).len() > 1
            || has_case && token.starts_with(char::is_uppercase) && is_within_sentence(before);
        let word = token.to_lowercase();
        let is_telling = token.len() > 2
            && token.is_ascii()
            && !token.starts_with(|letter: char| letter.is_ascii_digit())
            && !terms::is_stop_word(&word)
            && (is_marked || !is_ordinary(&word, &is_common));
        let term = terms::whole_term(token);
        if is_telling && !term.is_empty() && !occurs(texts, &term)? && seen.insert(term) {
            absent.push(token);
        }
    }
    Ok(absent)
}

fn is_within_sentence(before: &str) -> bool {
    before.trim_end_matches(' ').ends_with(|letter: char| letter.is_alphanumeric() || letter == ',')
}

fn is_ordinary(word: &str, is_common: impl Fn(&str) -> bool) -> bool {
    let rests = PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
    let bases = rests.flat_map(|rest| SUFFIXES.iter().filter_map(|end| rest.strip_suffix(end)));
    let stem = terms::stem(word);
    let mut bases = bases.chain([stem.as_str()]).filter(|base| base.len() > 2);
    !PRODUCTS.contains(&word)
        && bases.any(|base| ["", "e", "y"].iter().any(|end| is_common(&format!("{base}{end}"))))
}

fn occurs(texts: &[&Text], term: &str) -> Result<bool> {
    texts.iter().try_fold(false, |occurs, text| Ok(occurs || text.has(term)?))
}
