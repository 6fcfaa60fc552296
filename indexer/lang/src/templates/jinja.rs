//! The names that Django's and Jinja's templates use.

use std::sync::LazyLock;

use almanac_format::graph::Usage;
use almanac_resolve::facts::{Builder, Expr, ExprId, ScopeKind};
use regex::Regex;

use super::Registered;
use super::lines::Lines;
use crate::word_set::WordSet;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?s)\{#.*?(?:#\}|\z)",
        r"|\{%-?\s*(?:comment|raw|verbatim)\b.*?(?:\{%-?\s*end(?:comment|raw|verbatim)|\z)",
        r"|\{\{(?<value>.*?)(?:\}\}|\z)|\{%(?<statement>.*?)(?:%\}|\z)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|'[^']*'|\w+|[=!<>]=|[|.=(]"#).expect("the pattern is valid")
});
static KEYWORDS: WordSet = WordSet::new(
    "and as else false False forloop from if import in is loop none None not only or recursive \
     reversed super true True with",
);
/// Deeper loops share a scope.
const MAX_DEPTH: usize = 64;

struct Lower<'b> {
    out: &'b mut Builder,
    template: &'b str,
    lines: Lines<'b>,
    depth: usize,
}

/// `template` is the name under which it is rendered.
pub(super) fn lower(out: &mut Builder, template: &str, text: &str) {
    let mut lower = Lower { out, template, lines: Lines::new(text, 1), depth: 0 };
    for tag in TAG.captures_iter(text) {
        let Some(code) = tag.name("value").or(tag.name("statement")) else { continue };
        let words: Vec<_> = WORD.find_iter(code.as_str()).map(|word| word.as_str()).collect();
        if tag.name("value").is_some() {
            lower.expression(&words);
        } else {
            lower.statement(&words);
        }
    }
}

fn unquoted(word: &str) -> Option<&str> {
    word.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

impl Lower<'_> {
    fn statement(&mut self, words: &[&str]) {
        match *words {
            ["for", ref rest @ ..] => {
                let split = rest.iter().position(|&word| word == "in").unwrap_or(rest.len());
                let source = self.expression(&rest[split..]);
                let item = self.out.expr(Expr::Element(source));
                self.depth += 1;
                if self.depth <= MAX_DEPTH {
                    self.out.enter(ScopeKind::Block);
                }
                let value = if split == 1 { item } else { ExprId::UNKNOWN };
                rest[..split].iter().for_each(|name| self.out.bind_text(name, value));
            }
            ["endfor", ..] if self.depth > 0 => {
                if self.depth <= MAX_DEPTH {
                    self.out.leave();
                }
                self.depth -= 1;
            }
            ["set" | "with", name, "=", ref rest @ ..] => {
                let value = self.expression(rest);
                self.out.bind_text(name, value);
            }
            ["macro", ref names @ ..] => {
                names.iter().for_each(|name| self.out.bind_text(name, ExprId::UNKNOWN));
            }
            ["load", ref names @ ..] => {
                let last = names.iter().rposition(|&word| word == "from").map_or(0, |at| at + 1);
                names[last..].iter().for_each(|name| self.import(name, Registered::Library(name)));
            }
            ["extends" | "include" | "import" | "from", name, ref rest @ ..]
                if let Some(name) = unquoted(name) =>
            {
                self.import(name, Registered::Template(name));
                self.expression(rest);
            }
            ["url", name, ref rest @ ..] if let Some(name) = unquoted(name) => {
                self.mention(name, Registered::View(name));
                self.expression(rest);
            }
            ["block" | "endblock", ..] | [] => {}
            [tag, ref rest @ ..] => {
                self.mention(tag, Registered::Extension(tag));
                self.expression(rest);
            }
        }
    }

    /// Gives the value of the first path.
    fn expression(&mut self, words: &[&str]) -> ExprId {
        let mut first = None;
        let mut value = ExprId::UNKNOWN;
        let mut is_first_path = true;
        for (position, &word) in words.iter().enumerate() {
            let before = position.checked_sub(1).map_or("", |before| words[before]);
            let line = self.lines.of(word);
            let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
            match (before, &words[position + 1..]) {
                _ if word == "(" => value = self.out.result_of(value, &[]),
                _ if !is_name => {}
                (".", _) => {
                    let member = self.out.member(value, word);
                    value = self.out.mention(line, word, member, Usage::Read);
                }
                ("|" | "is", _) => {
                    self.mention(word, Registered::Extension(word));
                    value = ExprId::UNKNOWN;
                }
                ("as", _) => self.out.bind_text(word, ExprId::UNKNOWN),
                (_, ["=", ..]) => {}
                _ if KEYWORDS.contains(word) => {}
                (_, after) => {
                    if let ("url_for", ["(", view, ..]) = (word, after)
                        && let Some(view) = unquoted(view)
                    {
                        self.mention(view, Registered::View(view));
                    }
                    is_first_path = first.is_none();
                    value = self.variable(word);
                    first.get_or_insert(value);
                }
            }
            first = first.map(|first| if is_first_path { value } else { first });
        }
        first.unwrap_or_default()
    }

    fn variable(&mut self, word: &str) -> ExprId {
        let name = self.out.name(word);
        self.out.bound(name).unwrap_or_else(|| {
            self.mention(word, Registered::Extension(word));
            let key = Registered::Variable(self.template, word).to_string();
            self.out.registered(&key, ExprId::UNKNOWN)
        })
    }

    fn mention(&mut self, word: &str, registered: Registered) {
        let value = registered.find(self.out);
        self.out.mention(self.lines.of(word), word, value, Usage::Read);
    }

    fn import(&mut self, word: &str, registered: Registered) {
        let module = registered.find(self.out);
        self.out.import_site(false, Usage::Deferred, self.lines.of(word), word, module);
    }
}
