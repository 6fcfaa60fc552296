//! Reads a query. It is only ever text: no character or word in it is an operator.

use almanac_format::terms;
use rustc_hash::FxHashMap;

use super::trace::{self, Frame};
use super::wish::{self, Wish};

/// The words of `getUserName` say less than the identifier does.
const PART_WEIGHT: f32 = 0.9;
const WHOLE_WEIGHT: f32 = 1.5;
/// Two neighbouring words may be one identifier in the code: "request context", `RequestContext`.
const PAIR_WEIGHT: f32 = 0.25;
/// A word this far into the query counts half, since a task states its subject first and its
/// details later.
const HALF_WEIGHT_POSITION: f32 = 30.0;
/// "Fix" and "add" say what to do with the code, not which code.
const EDIT_VERB_WEIGHT: f32 = 0.5;
/// How much a word gains from each repeat.
const REPEAT_GAIN: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One name, perhaps qualified.
    Identifier,
    Path,
    /// Has lines that name a file and a line in it.
    Trace,
    Prose,
}

#[derive(Debug)]
pub(super) struct Term {
    pub text: String,
    pub weight: f32,
    /// Made up from two words, so its absence from the repository says nothing.
    pub is_pair: bool,
}

pub struct Query<'q> {
    pub text: &'q str,
    /// White space counts in a regular expression.
    pub(super) untrimmed: &'q str,
    pub shape: Shape,
    pub(super) terms: Vec<Term>,
    /// Of each term among those.
    positions: FxHashMap<String, usize>,
    /// Unstemmed, for the word table, each with its weight and the position of its term.
    pub(super) words: Vec<(String, f32, usize)>,
    pub(super) frames: Vec<Frame<'q>>,
    pub(super) wish: Option<Wish>,
}

impl<'q> Query<'q> {
    pub fn parse(untrimmed: &'q str) -> Self {
        let text = untrimmed.trim();
        let frames = trace::frames(text);
        let shape = if frames.is_empty() { shape_of(text) } else { Shape::Trace };
        let mut tokens: Vec<_> = terms::tokens(text).into_iter().map(terms::words).collect();
        let wish = if shape == Shape::Prose { wish::take(text, &mut tokens) } else { None };
        let mut query = Self {
            text,
            untrimmed,
            shape,
            terms: Vec::new(),
            positions: FxHashMap::default(),
            words: Vec::new(),
            frames,
            wish,
        };
        query.weigh(&tokens);
        query
    }

    /// The text as a name, without the brackets of a call.
    pub(super) fn name(&self) -> &'q str {
        self.text.trim_end_matches("()")
    }

    /// That name without its qualifiers.
    pub fn bare_name(&self) -> &'q str {
        self.name().rsplit(['.', ':']).next().unwrap_or_default()
    }

    /// The parts of the text that are spelt as names are: `a.b`, `a::b`, `snake_case`, `camelCase`,
    /// `call()`.
    pub(super) fn names(&self) -> impl Iterator<Item = &'q str> {
        let is_whole_query = self.shape == Shape::Identifier;
        self.spellings().filter(move |text| {
            is_whole_query || text.contains(['.', ':']) || terms::words(text).len() > 1
        })
    }

    /// The parts of the text that are spelt as paths are.
    pub(super) fn paths(&self) -> impl Iterator<Item = &'q str> {
        let parts =
            self.text.split(|letter| !terms::is_identifier_char(letter) && !"./-".contains(letter));
        parts.map(|part| part.trim_end_matches(['.', '/'])).filter(|part| part.contains(['.', '/']))
    }

    /// The parts of the repository that the text names, in a label before a colon or as a path.
    pub(super) fn areas(&self) -> impl Iterator<Item = &'q str> {
        let area = |label: &'q str| {
            label.split_once('(').map_or(label, |(_, area)| area.trim_end_matches([')', '!']))
        };
        label(self.text).map(area).into_iter().chain(self.paths().filter(|path| path.contains('/')))
    }

    fn spellings(&self) -> impl Iterator<Item = &'q str> + use<'q> {
        let parts =
            self.text.split(|letter| !terms::is_identifier_char(letter) && !".:$".contains(letter));
        parts.map(|part| part.trim_matches(['.', ':'])).filter(|part| !part.is_empty())
    }

    fn weigh(&mut self, tokens: &[Vec<String>]) {
        let is_stop = |words: &[String]| {
            words.is_empty() || matches!(words, [word] if terms::is_stop_word(word))
        };
        let only_stops = tokens.iter().all(|words| is_stop(words));
        for (position, words) in
            tokens.iter().enumerate().filter(|(_, words)| only_stops || !is_stop(words))
        {
            let weight = 1.0 / (1.0 + position as f32 / HALF_WEIGHT_POSITION);
            match words.as_slice() {
                [] => {}
                [word] if is_edit_verb(word) => self.add_word(word, weight * EDIT_VERB_WEIGHT),
                [word] => self.add_word(word, weight),
                parts => {
                    self.add_term(&parts.concat(), weight * WHOLE_WEIGHT, false);
                    let telling = parts.iter().filter(|part| !terms::is_stop_word(part));
                    telling.for_each(|part| self.add_word(part, weight * PART_WEIGHT));
                }
            }
            if let ([first], Some(next @ [second])) =
                (words.as_slice(), tokens.get(position + 1).map(Vec::as_slice))
                && !is_stop(next)
            {
                self.add_term(&format!("{first}{second}"), weight * PAIR_WEIGHT, true);
            }
        }
    }

    fn add_word(&mut self, word: &str, weight: f32) {
        let term = self.add_term(word, weight, false);
        self.words.push((word.to_owned(), weight, term));
    }

    /// Returns its position.
    fn add_term(&mut self, word: &str, weight: f32, is_pair: bool) -> usize {
        let text = terms::stem(word);
        let position = *self.positions.entry(text.clone()).or_insert(self.terms.len());
        if let Some(term) = self.terms.get_mut(position) {
            term.weight = term.weight.max(weight) + REPEAT_GAIN * term.weight.min(weight);
            term.is_pair &= is_pair;
        } else {
            self.terms.push(Term { text, weight, is_pair });
        }
        position
    }
}

fn shape_of(text: &str) -> Shape {
    const EXTENSIONS: &[&str] = &[
        "cfg", "cjs", "go", "ini", "js", "jsx", "md", "mjs", "py", "pyi", "rs", "rst", "sh",
        "toml", "ts", "tsx", "txt", "yaml", "yml", "json", "html", "css", "mod", "lock",
    ];
    let name = text.trim_end_matches("()");
    let has_extension = text
        .rsplit_once('.')
        .is_some_and(|(_, end)| EXTENSIONS.contains(&end.to_lowercase().as_str()));
    if text.contains(char::is_whitespace) || text.is_empty() {
        Shape::Prose
    } else if (text.contains(['/', '\\', '*']) || has_extension) && !text.contains("::") {
        Shape::Path
    } else if name
        .chars()
        .all(|letter| terms::is_identifier_char(letter) || ".:$/".contains(letter))
    {
        Shape::Identifier
    } else {
        Shape::Prose
    }
}

/// What stands before the colon in "router: fix the order" or "fix(router): the order".
pub(super) fn label(text: &str) -> Option<&str> {
    text.split_whitespace().next()?.strip_suffix(':')
}

pub(super) fn is_edit_verb(word: &str) -> bool {
    const STEMS: &[&str] = &[
        "add", "allow", "avoid", "chang", "correct", "fix", "improv", "remov", "replac", "updat",
        "write",
    ];
    STEMS.contains(&terms::stem(word).as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_told_apart() {
        for (text, shape) in [
            ("Engine.addRoute", Shape::Identifier),
            ("push()", Shape::Identifier),
            ("src/app.py::Flask.run", Shape::Identifier),
            ("src/flask/ctx", Shape::Path),
            ("README.MD", Shape::Path),
            ("*_test.go", Shape::Path),
            ("src/app.py:12", Shape::Trace),
            ("title:\"a\" AND (b", Shape::Prose),
            ("", Shape::Prose),
        ] {
            assert_eq!(Query::parse(text).shape, shape, "{text}");
        }
    }
}
