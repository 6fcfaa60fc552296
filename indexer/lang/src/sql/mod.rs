//! Outlines SQL by its `CREATE` statements. No grammar covers the dialects, but they agree on how
//! these begin.

mod statements;
#[cfg(test)]
mod tests;
mod tokens;

use almanac_format::graph::{Aside, EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{Builder, DeclId, ExprId};
use statements::{Created, Statement};
use tokens::{Class, Token};

use crate::excerpt::{cut, doc_text, one_line};

const MAX_NAME_BYTES: usize = 200;
/// The words that the name of a table follows.
const BEFORE_TABLES: &str = "from join into update references table on";
/// What begins an item of a table that is no column.
const CONSTRAINTS: &str =
    "constraint primary foreign unique check index exclude like fulltext spatial";

pub(crate) fn extract(out: &mut Builder, text: &str) {
    let (all, is_whole) = tokens::read(text);
    if !is_whole {
        out.report("a quotation or a comment is not closed");
    }
    for token in all.iter().filter(|token| matches!(token.class, Class::Comment | Class::Text)) {
        out.aside(Aside { bytes: token.bytes(), is_comment: token.class == Class::Comment });
    }
    let (comments, code): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.class == Class::Comment);
    for Statement { tokens, created } in statements::split(&code) {
        let Some(created) = created else {
            uses(out, tokens);
            continue;
        };
        describe(out, text, tokens, &created);
        document(out, text, &comments[..comments.partition_point(|it| it.at < tokens[0].at)]);
        let rest = &tokens[created.after..];
        if created.is_table && rest.first().is_some_and(|token| token.text == "(") {
            columns(out, text, &rest[1..]);
        }
        uses(out, rest);
        out.close();
    }
}

fn describe(out: &mut Builder, text: &str, tokens: &[Token], created: &Created) {
    let name = tokens[created.after - 1];
    let prefix = cut(created.schema, MAX_NAME_BYTES);
    out.open(created.kind, cut(name.name(), MAX_NAME_BYTES), prefix, name.line);
    let starts_body = |token: &&Token| {
        token.is_one_of("as is begin declare")
            || token.class == Class::End
            || token.text == ";"
            || created.is_table && token.text == "("
    };
    let head = tokens[created.after..].iter().take_while(|token| !starts_body(token)).last();
    let head = head.unwrap_or(&name);
    let signature = out.name(&one_line(&text[tokens[0].at..head.bytes().end]));
    let symbol = out.enclosing();
    symbol.signature = signature;
    symbol.start_line = tokens[0].line;
    symbol.signature_end_line = head.line;
    symbol.end_line = tokens[tokens.len() - 1].end_line();
    symbol.exported = true;
}

/// Takes the comments that stand right above the open definition.
fn document(out: &mut Builder, text: &str, before: &[Token]) {
    let symbol = out.enclosing();
    let mut first = before.len();
    for comment in before.iter().rev() {
        let ahead = text[..comment.at].trim_end_matches([' ', '\t']);
        let starts_its_line = ahead.is_empty() || ahead.ends_with('\n');
        if !starts_its_line || comment.end_line() + 1 != symbol.start_line {
            break;
        }
        symbol.start_line = comment.line;
        first -= 1;
    }
    let lines = before[first..].iter().flat_map(|comment| comment.text.lines());
    out.set_doc(&doc_text(lines.map(|line| line.trim().trim_matches(['-', '#', '/', '*']))));
}

/// `tokens` follow the bracket that opens a table.
fn columns(out: &mut Builder, text: &str, tokens: &[Token]) {
    let mut depth = 0;
    let inside = tokens.iter().take_while(|token| {
        depth += token.nesting();
        depth >= 0
    });
    let inside = &tokens[..inside.count()];
    let mut depth = 0;
    let items = inside.split(|token| {
        depth += token.nesting();
        depth == 0 && token.text == ","
    });
    for item in items {
        let (Some(first), Some(last)) = (item.first(), item.last()) else { continue };
        // `key` may be a column too, whose type has a length at most.
        let lists_names = item.windows(2).any(|pair| pair[0].text == "(" && pair[1].is_name());
        if !first.is_name() || first.is_one_of(CONSTRAINTS) || first.is_one_of("key") && lists_names
        {
            continue;
        }
        let name = cut(first.name(), MAX_NAME_BYTES);
        let signature = out.name(&one_line(&text[first.at..last.bytes().end]));
        let decl = out.declare_variable(None, name, ExprId::UNKNOWN, false);
        let column = out.part(decl, SymbolKind::Field, name, "", first.line);
        column.signature = signature;
        column.end_line = last.line;
        column.exported = true;
    }
}

/// Notes the tables that are named and the routines that are called.
fn uses(out: &mut Builder, tokens: &[Token]) {
    let mut before = None;
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1).map_or("", |next| next.text);
        if token.text == "." || next == "." {
            continue;
        }
        let follows = |words| before.is_some_and(|it: &Token| it.is_one_of(words));
        let is_table = follows(BEFORE_TABLES) && !(next == "(" && follows("from join"));
        let is_called = next == "(" || follows("exec execute call");
        if token.is_name() && (is_table || is_called) {
            let name = cut(token.name(), MAX_NAME_BYTES);
            let named = out.free(DeclId::ROOT, name);
            match is_table {
                true => _ = out.mention(token.line, name, named, Usage::Read),
                // As a lone name, it is dropped unless the repository defines it.
                false => out.site(EdgeKind::Call, token.line, name, named),
            }
        }
        before = Some(token);
    }
}
