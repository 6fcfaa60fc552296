//! Scores single lines against a query, without the cost of stemming them.

/// A stem this short starts too many other words, so it must be the whole word.
const SHORT_STEM: usize = 3;

pub struct LineMatcher<'a> {
    /// By their first byte.
    stems: Vec<Vec<(usize, &'a [u8])>>,
    weights: Vec<f32>,
}

impl<'a> LineMatcher<'a> {
    pub fn new(terms: &'a [(String, f32)]) -> Self {
        let mut stems = vec![Vec::new(); 256];
        for (position, (term, _)) in terms.iter().enumerate() {
            // The stemmer turns a closing `y` into `i`.
            let stem = term.strip_suffix('i').filter(|stem| stem.len() >= SHORT_STEM).unwrap_or(term).as_bytes();
            stems[usize::from(stem.first().copied().unwrap_or(0))].push((position, stem));
        }
        Self { stems, weights: terms.iter().map(|(_, weight)| *weight).collect() }
    }

    /// The summed weight of the terms with which a word of the line starts.
    pub fn score(&self, line: &str) -> f32 {
        let bytes = line.as_bytes();
        let mut found = Vec::new();
        for (at, byte) in bytes.iter().enumerate() {
            let before = at.checked_sub(1).map_or(b' ', |before| bytes[before]);
            let starts_word =
                !before.is_ascii_alphanumeric() || (byte.is_ascii_uppercase() && !before.is_ascii_uppercase());
            if starts_word && *byte != b' ' {
                let stems = self.stems[usize::from(byte.to_ascii_lowercase())].iter();
                found.extend(stems.filter(|(_, stem)| starts_with(&bytes[at..], stem)).map(|(position, _)| *position));
            }
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|position| self.weights[position]).sum()
    }

    /// The first of the numbered lines that score highest, if any matches.
    pub fn best<'l>(&self, lines: impl Iterator<Item = (u32, &'l str)>) -> Option<(u32, &'l str)> {
        let scored = lines.map(|line| (self.score(line.1), line)).filter(|(score, _)| *score > 0.0);
        scored.min_by(|left, right| right.0.total_cmp(&left.0)).map(|(_, line)| line)
    }
}

fn starts_with(text: &[u8], stem: &[u8]) -> bool {
    let mut letters = text.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase);
    let ends_word = || {
        let ending = text[stem.len()..].iter().take_while(|byte| byte.is_ascii_lowercase()).copied();
        ["", "s", "y", "e", "es", "ed", "ing", "ies"].iter().any(|known| known.bytes().eq(ending.clone()))
    };
    stem.iter().all(|&byte| letters.next() == Some(byte)) && (stem.len() > SHORT_STEM || ends_word())
}

#[cfg(test)]
mod tests {
    #[test]
    fn terms_match_at_the_starts_of_words() {
        let terms = [("ip", 1.0), ("retri", 2.0), ("maxag", 4.0), ("用户", 8.0)]
            .map(|(term, weight)| (term.to_owned(), weight));
        let matcher = super::LineMatcher::new(&terms);
        for (line, score) in
            [("strip(iptables)", 0.0), ("hostIP, ips", 1.0), ("should_retry(max_age)", 6.0), ("# 创建用户", 8.0)]
        {
            assert_eq!(matcher.score(line), score, "{line}");
        }
    }
}
