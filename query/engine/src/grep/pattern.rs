//! What is searched for, and where it matches in one text.

use almanac_format::terms::{is_identifier_char, is_unspaced};
use memchr::memmem;
use regex::{Regex, RegexBuilder};

use super::narrow::Need;
use crate::BadCall;

/// The letters of `\n`, `\t` and their like, which stand between words though they touch one.
pub(super) const ESCAPES: [char; 7] = ['n', 't', 'r', 'b', 'f', 'v', '0'];

pub enum Pattern<'a> {
    /// A name in its own letter case, as a whole word.
    Word(&'a str),
    /// The same as `git grep -w` sees it, for which only ASCII letters continue a word.
    GitWord(&'a str),
    /// Whole words in any ASCII letter case.
    Phrase(&'a str),
    /// Matches within one line.
    Regex(Regex),
}

impl Pattern<'_> {
    pub fn regex(text: &str) -> Result<Self, BadCall> {
        let regex = RegexBuilder::new(text).multi_line(true).build();
        regex.map(Self::Regex).map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            BadCall(format!(
                "`query` is no regular expression: {cause}; mode text takes it as it is"
            ))
        })
    }

    pub(super) fn need(&self) -> Need {
        match self {
            Self::Word(word) => Need::of_literal(&format!(" {word} ")),
            Self::GitWord(_) => Need::Nothing,
            Self::Phrase(phrase) => Need::of_phrase(phrase),
            Self::Regex(regex) => Need::of_regex(regex.as_str()),
        }
    }

    pub(super) fn starts(&self, text: &str) -> Vec<usize> {
        match self {
            Self::Word(word) => word_positions(text, word).collect(),
            Self::GitWord(word) => {
                whole(text, word, |it| it.is_ascii_alphanumeric() || it == '_').collect()
            }
            Self::Phrase("") => Vec::new(),
            Self::Phrase(phrase) => {
                let folded = text.to_ascii_lowercase();
                let phrase = phrase.to_ascii_lowercase();
                let is_after_escape = |at: usize| {
                    text[..at].strip_suffix(ESCAPES).is_some_and(|it| it.ends_with('\\'))
                };
                let is_whole = |&at: &usize| {
                    (is_edge(text, at, continues_word) || is_after_escape(at))
                        && is_edge(text, at + phrase.len(), continues_word)
                };
                memmem::find_iter(folded.as_bytes(), &phrase).filter(is_whole).collect()
            }
            Self::Regex(regex) => first_on_each_line(regex, text),
        }
    }
}

/// Where a text holds a word that is not part of a longer one.
pub fn word_positions<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    whole(text, word, continues_word)
}

/// Each word of a text that [`word_positions`] would find.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !continues_word(letter)).filter(|word| !word.is_empty())
}

fn whole<'t>(
    text: &'t str,
    word: &'t str,
    continues: fn(char) -> bool,
) -> impl Iterator<Item = usize> + 't {
    memmem::find_iter(text.as_bytes(), word).filter(move |&at| {
        !word.is_empty()
            && is_edge(text, at, continues)
            && is_edge(text, at + word.len(), continues)
    })
}

fn continues_word(letter: char) -> bool {
    is_identifier_char(letter) && !is_unspaced(letter)
}

/// Whether no word runs across this position.
fn is_edge(text: &str, at: usize, continues: fn(char) -> bool) -> bool {
    !(text[..at].ends_with(continues) && text[at..].starts_with(continues))
}

/// A search of the whole text is the faster, and serves until a match crosses a line end.
fn first_on_each_line(regex: &Regex, text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut next = 0;
    // These mean the edges of a line here, as they do to grep.
    let mut is_by_line = [r"\A", r"\z", "-m"].iter().any(|it| regex.as_str().contains(it));
    while next < text.len() {
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at);
        if is_by_line {
            let end = line_end(next);
            starts.extend(regex.find(&text[next..end]).map(|found| next + found.start()));
            next = end + 1;
            continue;
        }
        let Some(found) = regex.find_at(text, next) else { break };
        is_by_line = found.as_str().contains('\n');
        if !is_by_line {
            let is_past_last_line = found.start() == text.len() && text.ends_with('\n');
            starts.extend((!is_past_last_line).then_some(found.start()));
            next = line_end(found.end()) + 1;
        }
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::Pattern;
    use crate::grep::on_lines;

    fn lines(pattern: &Pattern, text: &str) -> Vec<u32> {
        on_lines(text, pattern.starts(text)).iter().map(|place| place.line).collect()
    }

    #[test]
    fn a_regex_matches_within_lines() {
        let text = "a b\na\nb\n\nab a b\n";
        for (regex, expected) in [
            (r"a\s+b", &[1, 5][..]),
            ("^$", &[4]),
            (r"\Ab", &[3]),
            ("[^x]*", &[1, 2, 3, 4, 5]),
            ("b$", &[1, 3, 5]),
        ] {
            assert_eq!(lines(&Pattern::regex(regex).unwrap(), text), expected, "{regex}");
        }
    }

    #[test]
    fn words_end_where_each_pattern_says() {
        let text = "cost\ncosts\n\\ncost\nécost\n名cost\nCOST\n";
        assert_eq!(lines(&Pattern::Word("cost"), text), [1, 5]);
        assert_eq!(lines(&Pattern::GitWord("cost"), text), [1, 4, 5]);
        assert_eq!(lines(&Pattern::Phrase("cost"), text), [1, 3, 5, 6]);
    }
}
