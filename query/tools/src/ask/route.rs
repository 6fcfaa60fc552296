//! Scores a question by its wording, and picks who answers it.

use std::fmt;

use almanac_format::terms;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::provider::Tier;
use crate::registry::Tool;

const PACK: &Tool = &crate::retrieval::pack::TOOL;
const LOOKUP: &Tool = &crate::lookup::TOOL;
const IMPACT: &Tool = &crate::impact::TOOL;

/// The words before and after a name that make a question one call of a tool.
const LOOKUPS: &[(&Tool, &[&str], &[&str])] = &[
    (
        LOOKUP,
        &["", "find", "show", "show me", "what is", "definition of", "callers of", "callees of"],
        &[""],
    ),
    (
        LOOKUP,
        &["who calls", "what calls", "who uses", "what uses", "who implements", "what implements"],
        &[""],
    ),
    (
        LOOKUP,
        &["where is", "where's"],
        &["", "defined", "declared", "implemented", "called", "used"],
    ),
    (LOOKUP, &["what does"], &["call"]),
    (
        IMPACT,
        &["impact of", "what depends on", "what breaks if i change", "which tests cover"],
        &[""],
    ),
    (IMPACT, &["what breaks if"], &["changes"]),
];
/// A question that starts so and asks for nothing more wants a place, which the pack gives.
const PLACE_WORDS: &[&str] = &["where", "find", "locate", "show", "list"];

/// Each kind of demand counts once. Explaining needs a model; a cause or a comparison needs a good
/// one; and one more demand on top of judging a design needs the best.
const SIGNALS: &[(&str, u32, &[&str])] = &[
    ("explanation", 1, &["how", "explain", "describe", "summarise", "summarize"]),
    ("cause", 3, &["why", "debug", "diagnose"]),
    (
        "comparison",
        3,
        &["compare", "difference", "differ", "versus", "vs", "tradeoff", "alternative"],
    ),
    (
        "design",
        4,
        &["design", "redesign", "architecture", "refactor", "migrate", "rewrite", "audit"],
    ),
    (
        "subtlety",
        2,
        &["race", "deadlock", "concurrency", "leak", "security", "vulnerability", "performance"],
    ),
    ("breadth", 2, &["across", "throughout", "entire", "whole", "interact"]),
];
/// More words than this describe a situation, and not one thing.
const LONG_QUESTION_WORDS: usize = 30;
const COMPLEX_SCORE: u32 = 3;
const EXPERT_SCORE: u32 = 6;

/// For a reader of the pack itself. A model gets twice as much with each tier.
pub(super) const PLAIN_PACK_TOKENS: u32 = 2000;

#[derive(Clone, Serialize)]
pub struct Route {
    pub tier: Tier,
    score: u32,
    /// What the score is made of.
    signals: Vec<&'static str>,
    /// The tool and the name, if the question is a lookup.
    #[serde(skip)]
    lookup: Option<(&'static Tool, String)>,
}

impl Route {
    pub fn of(question: &str, chosen: Option<Tier>, is_defined: impl Fn(&str) -> bool) -> Self {
        let may_be_local = chosen.is_none_or(|tier| tier == Tier::Local);
        if let Some(lookup) = as_lookup(question, is_defined).filter(|_| may_be_local) {
            return Self { tier: Tier::Local, score: 0, signals: Vec::new(), lookup: Some(lookup) };
        }
        let lower = question.to_lowercase();
        let words = terms::tokens(&lower);
        let stems: Vec<_> = words.iter().map(|word| terms::stem(word)).collect();
        let worded = SIGNALS
            .iter()
            .filter(|(.., cues)| cues.iter().any(|cue| stems.contains(&terms::stem(cue))));
        let mut found: Vec<_> = worded.map(|&(name, weight, _)| (name, weight)).collect();
        found.extend((words.len() > LONG_QUESTION_WORDS).then_some(("length", 1)));
        found.extend((question.matches('?').count() > 1).then_some(("several questions", 1)));

        let score = found.iter().map(|(_, weight)| weight).sum();
        let tier = match score {
            0 if words.first().is_some_and(|first| PLACE_WORDS.contains(first)) => Tier::Local,
            0..COMPLEX_SCORE => Tier::Standard,
            COMPLEX_SCORE..EXPERT_SCORE => Tier::Complex,
            _ => Tier::Expert,
        };
        let signals = found.into_iter().map(|(name, _)| name).collect();
        Self { tier: chosen.unwrap_or(tier), score, signals, lookup: None }
    }

    /// The tool that answers the question or gathers its code, with the arguments.
    pub fn call(
        &self,
        question: &str,
        max_tokens: Option<u32>,
    ) -> (&'static Tool, Map<String, Value>) {
        if let Some((tool, name)) = &self.lookup {
            return (tool, Map::from_iter([("symbol".to_owned(), name.as_str().into())]));
        }
        let budget = max_tokens.unwrap_or(PLAIN_PACK_TOKENS << self.tier as u32);
        (
            PACK,
            Map::from_iter([
                ("query".to_owned(), question.into()),
                ("max_tokens".to_owned(), budget.into()),
            ]),
        )
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tier, score, signals, lookup } = self;
        match lookup {
            Some((tool, name)) => write!(f, "tier {tier}: {} of {name}", tool.name),
            None if signals.is_empty() => write!(f, "tier {tier}: score {score}"),
            None => write!(f, "tier {tier}: score {score} ({})", signals.join(", ")),
        }
    }
}

fn as_lookup(question: &str, is_defined: impl Fn(&str) -> bool) -> Option<(&'static Tool, String)> {
    let words: Vec<_> = question.trim_end_matches(['?', '.', ' ']).split_whitespace().collect();
    let is_one_of = |words: &[&str], phrases: &[&str]| {
        phrases.contains(&words.join(" ").to_lowercase().as_str())
    };
    LOOKUPS.iter().find_map(|&(tool, openings, endings)| {
        // No ending has more than one word.
        let mut places = words.len().saturating_sub(2)..words.len();
        let at = places.find(|&at| {
            is_one_of(&words[..at], openings) && is_one_of(&words[at + 1..], endings)
        })?;
        let name = words[at].trim_matches(['`', '"', '\'']).trim_end_matches("()");
        // Whoever asks for the callers of a misspelt name is better served by its near names than
        // by a model.
        let is_meant =
            is_defined(name) || words[0].eq_ignore_ascii_case("who") || name.contains('_');
        is_meant.then(|| (tool, name.to_owned()))
    })
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn questions_find_their_tier() {
        for (question, expected) in [
            ("save", "tier local: lookup_symbol of save"),
            ("Where is `save()` defined?", "tier local: lookup_symbol of save"),
            ("who calls svae", "tier local: lookup_symbol of svae"),
            ("What breaks if I change save?", "tier local: impact of save"),
            ("where are cookies signed", "tier local: score 0"),
            ("what is idempotence", "tier standard: score 0"),
            ("what does save do", "tier standard: score 0"),
            ("show me how save works", "tier standard: score 1 (explanation)"),
            ("Why does save fail?", "tier complex: score 3 (cause)"),
            (
                "how would I refactor save to avoid races",
                "tier expert: score 7 (explanation, design, subtlety)",
            ),
            ("?", "tier standard: score 0"),
        ] {
            assert_eq!(
                Route::of(question, None, |name| name == "save").to_string(),
                expected,
                "{question}"
            );
        }
    }
}
