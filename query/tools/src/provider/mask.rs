//! Makes a provider's text fit to print: it may hold terminal escapes, or quote the key that it was
//! sent.

use almanac_host::terminal::without_escapes;

const MASK: &str = "[key]";
/// Anything shorter is a local server's placeholder, such as `none`, and may be a word of the
/// answer.
const SHORTEST_KEY: usize = 8;

/// Cleans text that arrives in pieces, across which a key may be split.
pub(super) struct Mask<'a> {
    key: Option<&'a str>,
    held: String,
}

impl<'a> Mask<'a> {
    pub(super) fn new(key: Option<&'a str>) -> Self {
        Self { key: key.filter(|key| key.len() >= SHORTEST_KEY), held: String::new() }
    }

    /// What can be shown now. An end that could begin the key is held back.
    pub(super) fn push(&mut self, piece: &str) -> String {
        let text = std::mem::take(&mut self.held) + &*without_escapes(piece);
        let Some(key) = self.key else { return text };
        let mut text = text.replace(key, MASK);
        let mut starts = text.len().saturating_sub(key.len())..text.len();
        if let Some(start) =
            starts.find(|&start| text.get(start..).is_some_and(|end| key.starts_with(end)))
        {
            self.held = text.split_off(start);
        }
        text
    }

    /// The last piece, with whatever was held back.
    pub(super) fn finish(mut self, piece: &str) -> String {
        self.push(piece) + &self.held
    }
}

#[cfg(test)]
mod tests {
    use super::Mask;

    #[test]
    fn a_key_is_masked_wherever_the_text_is_split() {
        let text = "é made-up-key, made\x07-up-key and made-up";
        for (at, _) in text.char_indices() {
            let mut mask = Mask::new(Some("made-up-key"));
            assert_eq!(
                mask.push(&text[..at]) + &mask.finish(&text[at..]),
                "é [key], [key] and made-up"
            );
        }
    }
}
