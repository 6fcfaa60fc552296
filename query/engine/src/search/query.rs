//! Reads a query. It is only ever text: no character or word in it is an operator.

use almanac_format::graph::Role;
use almanac_format::terms;

use super::passages::{self, Part, Passage};
use super::trace::{self, Frame};
use super::vocabulary::{Vocabulary, split};
use super::wish::{self, Wish};
use super::wording::is_edit_verb;

/// A query of three lines is a report, and so is a single line of this many words.
const PARAGRAPH_WORDS: usize = 80;
/// For two lines.
const REPORT_WORDS: usize = 25;
/// With a stack trace, this many make it one.
const WORDS_BESIDE_TRACE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One name, perhaps qualified.
    Identifier,
    Path,
    /// Has lines that name a file and a line in it.
    Trace,
    Prose,
    /// Long enough to have parts, as a bug report has.
    Report,
}

impl Shape {
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Prose | Self::Report)
    }
}

pub struct Query<'q> {
    pub text: &'q str,
    /// White space counts in a regular expression.
    pub(super) untrimmed: &'q str,
    pub shape: Shape,
    pub(super) vocabulary: Vocabulary,
    pub(super) passages: Vec<Passage<'q>>,
    pub(super) frames: Vec<Frame<'q>>,
    pub(super) wish: Option<Wish>,
}

impl<'q> Query<'q> {
    pub fn parse(untrimmed: &'q str) -> Self {
        let mut query = Self::unweighed(untrimmed);
        let words = |is_counted: fn(Part) -> bool| {
            let counted = query.passages.iter().filter(|it| is_counted(it.part));
            counted.map(|it| it.text.split_whitespace().count()).sum::<usize>()
        };
        let is_long = match query.shape {
            Shape::Trace => {
                words(|it| matches!(it, Part::Title | Part::Prose)) >= WORDS_BESIDE_TRACE
            }
            _ => match query.text.lines().count() {
                0 | 1 => words(|_| true) >= PARAGRAPH_WORDS,
                2 => words(|_| true) >= REPORT_WORDS,
                _ => !query.passages.is_empty(),
            },
        };
        if is_long {
            // Further on in a report's title, "docs" or "config" is what the fault is about.
            let title = query.title();
            let opening = title.split(' ').next().unwrap_or_default();
            let wish_of =
                |text: &str| wish::take(text, &mut split(text)).filter(|wish| wish.certain);
            query.wish = wish_of(title).filter(|&wish| wish_of(opening) == Some(wish));
            return query.into_report();
        }
        let mut tokens = split(query.text);
        if query.shape == Shape::Prose {
            query.wish = wish::take(query.text, &mut tokens);
        }
        query.vocabulary = Vocabulary::of_sentence(&tokens);
        if query.wish.is_some_and(|wish| wish.role == Role::Doc) {
            query.vocabulary.add_halves();
        }
        query
    }

    /// As a report, however short it is.
    pub fn report(text: &'q str) -> Self {
        Self::unweighed(text).into_report()
    }

    fn into_report(self) -> Self {
        Self { shape: Shape::Report, vocabulary: Vocabulary::of_report(&self.passages), ..self }
    }

    fn unweighed(untrimmed: &'q str) -> Self {
        let text = untrimmed.trim();
        let frames = trace::frames(text);
        Self {
            text,
            untrimmed,
            shape: if frames.is_empty() { shape_of(text) } else { Shape::Trace },
            vocabulary: Vocabulary::default(),
            passages: passages::read(text),
            frames,
            wish: None,
        }
    }

    pub(super) fn title(&self) -> &'q str {
        self.passages.first().filter(|it| it.part == Part::Title).map_or("", |it| it.text)
    }

    /// Whether it asks about code that is there, as a task that brings new names does not.
    pub fn is_question(&self) -> bool {
        const OPENINGS: &[&str] =
            &["are", "do", "does", "how", "is", "what", "when", "where", "which", "who", "why"];
        let first = self.text.split(' ').next().unwrap_or_default().to_lowercase();
        self.shape == Shape::Prose
            && (OPENINGS.contains(&first.as_str()) || self.text.ends_with('?'))
            && !self.vocabulary.words.iter().any(|(word, ..)| is_edit_verb(word))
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
