//! Reads an answer in which each line cites numbered evidence, and measures how much of a line that
//! evidence bears out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use almanac_format::terms;
use regex::Regex;

static CITATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\s+\[[0-9]+(?:, ?[0-9]+)*\](?:,? ?\[[0-9]+\])*)+")
        .expect("the pattern is valid")
});
static BULLET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?:[-*•]|[0-9]+[.)])\s+").expect("the pattern is valid"));

pub(crate) struct Claim {
    pub text: String,
    /// Positions in the evidence, sorted.
    pub sources: Vec<usize>,
}

/// `[1] first`, and so on, one to a line.
pub(crate) fn numbered(evidence: &[String]) -> String {
    evidence.iter().zip(1..).map(|(text, number)| format!("[{number}] {text}\n")).collect()
}

/// The lines that cite any of `count` pieces of evidence, and nothing else.
pub(crate) fn read(answer: &str, count: usize) -> Vec<Claim> {
    let claim = |line: &str| {
        let citations = CITATION.find_iter(line).map(|it| it.as_str());
        let numbers = citations.flat_map(|it| it.split(|letter: char| !letter.is_ascii_digit()));
        let position = |it: &str| it.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < count);
        let sources: BTreeSet<_> =
            numbers.filter(|it| !it.is_empty()).map(position).collect::<Option<_>>()?;
        let text = BULLET.replace(&CITATION.replace_all(line, ""), "").trim().to_owned();
        (!sources.is_empty()).then(|| Claim { text, sources: sources.into_iter().collect() })
    };
    answer.lines().filter_map(claim).collect()
}

impl Claim {
    /// The share of its words that its sources have. It is 0 if it has a number or a name from code
    /// that is nowhere in `known`.
    pub(crate) fn support(&self, evidence: &[String], known: &str) -> f32 {
        let known = terms::tokens(known);
        let is_exact = |token: &&str| {
            token.contains(|it: char| it.is_ascii_digit()) || terms::words(token).len() > 1
        };
        if terms::tokens(&self.text).into_iter().filter(is_exact).any(|it| !known.contains(&it)) {
            return 0.0;
        }
        let cited: BTreeSet<_> = self.sources.iter().flat_map(|&at| stems(&evidence[at])).collect();
        let own = stems(&self.text);
        own.intersection(&cited).count() as f32 / own.len().max(1) as f32
    }
}

fn stems(text: &str) -> BTreeSet<String> {
    let words = terms::tokens(text).into_iter().flat_map(terms::words);
    words.filter(|word| !terms::is_stop_word(word)).map(|word| terms::stem(&word)).collect()
}

#[test]
fn a_claim_cites_evidence_that_bears_it_out() {
    let evidence = ["Prices are in cents".to_owned(), "The port is 80".to_owned()];
    let answer =
        "Sure:\n- Prices use cents [1].\n2. Port 81 [2]\nSee x[1]\nCents [3]\nport, cents [1][2]";
    let claims = read(answer, 2);
    let found = claims.iter().map(|it| {
        (it.text.as_str(), &it.sources[..], it.support(&evidence, &evidence.join(" ")) > 0.5)
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            ("Prices use cents.", &[0][..], true),
            ("Port 81", &[1], false),
            ("port, cents", &[0, 1], true)
        ]
    );
}
