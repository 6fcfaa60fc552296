//! The rules in `rules/`, which the build script has made into a table, applied as gitleaks does.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::{Regex, RegexBuilder};

/// Compiled when first used: a one-shot query can afford few.
type Pattern = LazyLock<Regex>;

pub(super) struct Rule {
    pub id: &'static str,
    /// Whether it may also match an identifier.
    pub fits_code: bool,
    pattern: &'static Pattern,
    /// The pattern is tried only near one of these.
    keywords: &'static [&'static str],
    /// Which group is the secret. With 0, the first that matched, or else the whole match.
    group: usize,
    /// A secret has more bits than this for each character.
    entropy: f32,
    allowlists: &'static [Allowlist],
}

struct Allowlist {
    target: Target,
    patterns: &'static [&'static Pattern],
    stopwords: &'static [&'static str],
}

enum Target {
    Secret,
    Match,
    Surroundings,
}

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// Finds every keyword, and gives the rule of each.
static KEYWORDS: LazyLock<(AhoCorasick, Vec<usize>)> = LazyLock::new(|| {
    let (keywords, rules): (Vec<&str>, Vec<usize>) = (RULES.iter().enumerate())
        .flat_map(|(at, rule)| rule.keywords.iter().map(move |&keyword| (keyword, at)))
        .unzip();
    // The quickest kind to build. It reads only the few windows that may hold a token.
    let finder = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(keywords);
    (finder.expect("the keywords are few"), rules)
});

/// Classes are ASCII, as they are in Go.
fn compile(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a test compiles every pattern")
}

/// The secrets in a short stretch of text, each with the rule that found it.
pub(super) fn matches(window: &[u8]) -> impl Iterator<Item = (&'static Rule, Range<usize>)> {
    let (finder, rule_of) = &*KEYWORDS;
    let mut is_named = vec![false; RULES.len()];
    for keyword in finder.find_overlapping_iter(window) {
        is_named[rule_of[keyword.pattern()]] = true;
    }
    let named = RULES.iter().zip(is_named).filter(|&(_, is_named)| is_named);
    named.flat_map(move |(rule, _)| rule.secrets(window).map(move |range| (rule, range)))
}

impl Rule {
    fn secrets(&self, window: &[u8]) -> impl Iterator<Item = Range<usize>> {
        self.pattern.captures_iter(window).filter_map(move |groups| {
            let whole = groups.get(0)?;
            let mut filled = groups.iter().skip(self.group.max(1)).flatten();
            // A repeated group is a mere part of the secret.
            let secret = filled.find(|it| !it.as_bytes().ends_with(b"-") || it.len() > 8);
            let secret = secret.unwrap_or(whole);
            let is_allowed = |list: &Allowlist| {
                let target = match list.target {
                    Target::Secret => secret.as_bytes(),
                    Target::Match => whole.as_bytes(),
                    Target::Surroundings => window,
                };
                let lower = String::from_utf8_lossy(secret.as_bytes()).to_ascii_lowercase();
                list.stopwords.iter().any(|word| lower.contains(word))
                    || list.patterns.iter().any(|pattern| pattern.is_match(target))
            };
            (entropy(secret.as_bytes()) > self.entropy && !self.allowlists.iter().any(is_allowed))
                .then(|| secret.range())
        })
    }
}

/// Shannon's, in bits for each byte.
fn entropy(bytes: &[u8]) -> f32 {
    let mut counts = [0_u32; 256];
    bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
    let shares = counts.iter().filter(|&&it| it > 0).map(|&it| it as f32 / bytes.len() as f32);
    shares.map(|share| -share * share.log2()).sum()
}

#[test]
fn every_pattern_compiles_and_has_a_keyword() {
    assert!(RULES.len() > 200);
    for rule in &RULES {
        assert!(!rule.keywords.is_empty() && !rule.pattern.is_match(b""), "{}", rule.id);
        for pattern in rule.allowlists.iter().flat_map(|list| list.patterns) {
            assert!(!pattern.is_match(b""), "{}", rule.id);
        }
    }
}
