//! Finds where each statement ends, and what it creates.

use almanac_format::graph::SymbolKind;

use super::tokens::{Class, Token};

/// What can be created, by the word before its name.
const OBJECTS: &[(&str, SymbolKind)] = &[
    ("table view", SymbolKind::Struct),
    ("function procedure proc trigger", SymbolKind::Function),
    ("package", SymbolKind::Module),
    ("type domain", SymbolKind::Type),
    ("index sequence", SymbolKind::Constant),
];
/// Between `CREATE` and that word stand options, of which MySQL's are the longest.
const MAX_OPTIONS: usize = 20;
/// These show that something else is created, as in `CREATE PUBLICATION p FOR TABLE t`.
const AFTER_NAMES: &str = "for on as with from to";

pub(super) struct Statement<'a, 't> {
    /// At least one.
    pub tokens: &'a [Token<'t>],
    pub created: Option<Created<'t>>,
}

pub(super) struct Created<'t> {
    pub kind: SymbolKind,
    pub is_table: bool,
    pub schema: &'t str,
    /// The position of the token after its name.
    pub after: usize,
}

pub(super) fn split<'a, 't>(mut rest: &'a [Token<'t>]) -> impl Iterator<Item = Statement<'a, 't>> {
    let has_batches = rest.iter().any(|token| token.class == Class::End);
    std::iter::from_fn(move || {
        let created = created(rest);
        let is_routine = created.as_ref().is_some_and(Created::is_routine);
        let named = created.as_ref().map_or(1, |it| it.after);
        let length = length(rest, is_routine, has_batches).max(named);
        let (tokens, later) = rest.split_at_checked(length)?;
        rest = later;
        Some(Statement { tokens, created })
    })
}

impl Created<'_> {
    fn is_routine(&self) -> bool {
        matches!(self.kind, SymbolKind::Function | SymbolKind::Module)
    }
}

fn created<'t>(tokens: &[Token<'t>]) -> Option<Created<'t>> {
    tokens.first().filter(|first| first.is_one_of("create"))?;
    let options = tokens.iter().take(MAX_OPTIONS);
    let options = options.take_while(|token| !token.is_one_of(AFTER_NAMES) && token.text != ";");
    let (object, kind) = options.enumerate().find_map(|(at, token)| {
        Some((at, OBJECTS.iter().find(|(words, _)| token.is_one_of(words))?.1))
    })?;
    let skipped = tokens[object + 1..].iter();
    let skipped = skipped.take_while(|token| token.is_one_of("if not exists concurrently body"));
    let mut name = object + 1 + skipped.count();
    let mut schema = "";
    while tokens.get(name + 1).is_some_and(|token| token.text == ".") {
        schema = tokens[name].name();
        name += 2;
    }
    tokens.get(name).filter(|token| token.is_name() && !token.is_one_of("on"))?;
    Some(Created { kind, is_table: tokens[object].is_one_of("table"), schema, after: name + 1 })
}

/// Semicolons inside a routine's body end nothing. Where the file has batches, they tell its end.
fn length(tokens: &[Token], is_routine: bool, has_batches: bool) -> usize {
    let mut blocks = 0;
    let mut is_in_dollars = false;
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let next_is = |words| tokens.get(at + 1).is_some_and(|next| next.is_one_of(words));
        let before = tokens[at - 1];
        let is_in_body = is_routine && (has_batches || blocks > 0);
        let begins_another = || {
            let created = created(&tokens[at..]);
            before.line < token.line && created.is_some_and(|it| !is_in_body || it.is_routine())
        };
        match token.class {
            _ if tokens[0].class == Class::End || tokens[0].text == ";" => return 1,
            Class::Dollars => is_in_dollars = !is_in_dollars,
            _ if is_in_dollars => {}
            Class::End => return at,
            Class::Mark if token.text == ";" && !is_in_body => return at + 1,
            Class::Word if begins_another() => return at,
            Class::Word if is_routine => {
                let opens = token.is_one_of("begin case") && !before.is_one_of("end");
                blocks += i32::from(opens && !next_is("tran transaction"));
                blocks -= i32::from(token.is_one_of("end") && !next_is("if loop while repeat"));
            }
            _ => {}
        }
    }
    tokens.len()
}
