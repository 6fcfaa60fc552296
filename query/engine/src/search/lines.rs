//! Scores single lines against a query, without the cost of stemming them.

/// A stem this short starts too many other words, so it must be the whole word.
const SHORT_STEM: usize = 3;

/// A bit for each term of a [`Group`].
type Terms = u64;

pub struct LineMatcher<'a>(Vec<Group<'a>>);

struct Group<'a> {
    /// Each with its term's weight.
    stems: Vec<(&'a [u8], f32)>,
    /// The terms that may start with a byte, and that may go on with one. Few places in a line pass
    /// both.
    by_first: [Terms; 256],
    by_second: [Terms; 256],
}

impl<'a> LineMatcher<'a> {
    pub fn new(terms: &'a [(String, f32)]) -> Self {
        Self(terms.chunks(Terms::BITS as usize).map(Group::new).collect())
    }

    /// The summed weight of the terms with which a word of the line starts.
    pub fn score(&self, line: impl AsRef<[u8]>) -> f32 {
        self.0.iter().map(|group| group.score(line.as_ref())).sum()
    }

    /// The first of the numbered lines that score highest, if any matches.
    pub fn best<'l>(&self, lines: impl Iterator<Item = (u32, &'l str)>) -> Option<(u32, &'l str)> {
        let scored = lines.map(|line| (self.score(line.1), line)).filter(|(score, _)| *score > 0.0);
        scored.min_by(|left, right| right.0.total_cmp(&left.0)).map(|(_, line)| line)
    }
}

impl<'a> Group<'a> {
    fn new(terms: &'a [(String, f32)]) -> Self {
        let mut matcher = Self { stems: Vec::new(), by_first: [0; 256], by_second: [0; 256] };
        for (position, (term, weight)) in (0..Terms::BITS).zip(terms) {
            // The stemmer turns a closing `y` into `i`.
            let stem = term
                .strip_suffix('i')
                .filter(|stem| stem.len() >= SHORT_STEM)
                .unwrap_or(term)
                .as_bytes();
            let mark = |table: &mut [Terms; 256], letter: u8| {
                table[usize::from(letter)] |= 1 << position;
                table[usize::from(letter.to_ascii_uppercase())] |= 1 << position;
            };
            stem.first().into_iter().for_each(|&first| mark(&mut matcher.by_first, first));
            let seconds = stem.get(1).map_or(0..=u8::MAX, |&second| second..=second);
            seconds.chain([b'_']).for_each(|second| mark(&mut matcher.by_second, second));
            matcher.stems.push((stem, *weight));
        }
        matcher
    }

    fn score(&self, bytes: &[u8]) -> f32 {
        let mut found: Terms = 0;
        for (at, &byte) in bytes.iter().enumerate() {
            let next = bytes.get(at + 1).copied().unwrap_or(b' ');
            let possible = self.by_first[usize::from(byte)] & self.by_second[usize::from(next)];
            if possible != 0 && starts_word(bytes, at) {
                let matching = positions(possible)
                    .filter(|&term| starts_with(&bytes[at..], self.stems[term].0));
                matching.for_each(|term| found |= 1 << term);
            }
        }
        positions(found).map(|term| self.stems[term].1).sum()
    }
}

fn positions(mut terms: Terms) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (terms != 0).then(|| terms.trailing_zeros())?;
        terms ^= 1 << lowest;
        Some(lowest as usize)
    })
}

fn starts_word(text: &[u8], at: usize) -> bool {
    let before = at.checked_sub(1).map_or(b' ', |before| text[before]);
    !before.is_ascii_alphanumeric()
        || (text[at].is_ascii_uppercase() && !before.is_ascii_uppercase())
}

fn starts_with(text: &[u8], stem: &[u8]) -> bool {
    let mut letters = text.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase);
    let ends_word = || {
        let ending =
            text[stem.len()..].iter().take_while(|byte| byte.is_ascii_lowercase()).copied();
        ["", "s", "y", "e", "es", "ed", "ing", "ies"]
            .iter()
            .any(|known| known.bytes().eq(ending.clone()))
    };
    stem.iter().all(|&byte| letters.next() == Some(byte))
        && (stem.len() > SHORT_STEM || ends_word())
}

#[cfg(test)]
mod tests {
    #[test]
    fn terms_match_at_the_starts_of_words() {
        let terms = [("ip", 1.0), ("retri", 2.0), ("maxag", 4.0), ("用户", 8.0)]
            .map(|(term, weight)| (term.to_owned(), weight));
        let matcher = super::LineMatcher::new(&terms);
        for (line, score) in [
            ("strip(iptables)", 0.0),
            ("hostIP, ips", 1.0),
            ("should_retry(max_age)", 6.0),
            ("# 创建用户", 8.0),
            ("RETRY retry", 2.0),
            ("i", 0.0),
        ] {
            assert_eq!(matcher.score(line), score, "{line}");
        }
    }
}
