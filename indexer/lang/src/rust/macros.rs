//! Macros are not expanded, but most take ordinary code, which is parsed as such.

use almanac_format::graph::{EdgeKind, Usage};
use almanac_resolve::facts::{Expr, ExprId};

use super::{GRAMMAR, Lower, macro_name};
use crate::syntax::Node;

/// Each level parses its arguments once more.
const MAX_MACRO_DEPTH: usize = 6;

/// The capitalised names in `VALUE:>WIDTH$.PRECISION$`.
fn placeholder_names(inside: &str) -> impl Iterator<Item = &str> {
    let (value, format) = inside.split_once(':').unwrap_or((inside, ""));
    let counts = format.split_inclusive('$').filter_map(|it| it.strip_suffix('$'));
    let counts = counts.filter_map(|it| it.rsplit(['<', '^', '>', '+', '#', '.']).next());
    let names = std::iter::once(value).chain(counts.map(|it| it.trim_start_matches('0')));
    names.filter(|name| name.starts_with(char::is_uppercase))
}

impl Lower<'_> {
    pub(super) fn invocation(&mut self, node: Node) -> ExprId {
        let written = node.field("macro");
        let name = written.field("name").or(written);
        let callee = self.macro_named(written.field("path"), name.text());
        let call = self.out.result_of(callee, &[]);
        self.out.site(EdgeKind::Call, name.line(), name.text(), call);
        let arguments = self.macro_arguments(node.child("token_tree"), name.text());
        match name.text() {
            "vec" | "smallvec" => arguments,
            "dbg" | "pin" => self.out.expr(Expr::Element(arguments)),
            "format" | "concat" | "matches" | "stringify" | "env" | "include_str" | "write"
            | "writeln" => ExprId::PRIMITIVE,
            "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => ExprId::NOTHING,
            _ => ExprId::UNKNOWN,
        }
    }

    fn macro_named(&mut self, path: Node, name: &str) -> ExprId {
        let name = self.out.name(&macro_name(name));
        let prefix = self.prefix(path);
        self.out
            .expr(prefix.map_or(Expr::Free(self.scope, name), |prefix| Expr::Path(prefix, name)))
    }

    /// Lowers what is between the brackets, as a list of expressions or else as items and
    /// statements.
    fn macro_arguments(&mut self, tokens: Node, name: &str) -> ExprId {
        let inner = tokens.text().get(1..tokens.text().len().saturating_sub(1)).unwrap_or_default();
        // These hold code for another place.
        let is_quoted =
            matches!(name, "quote" | "quote_spanned" | "parse_quote" | "stringify" | "cfg");
        self.format_arguments(tokens);
        if is_quoted {
            self.unread(tokens);
        }
        if is_quoted
            || !tokens.descendants().any(|token| token.is("identifier") || token.is("self"))
        {
            return ExprId::UNKNOWN;
        }
        if self.macro_depth == MAX_MACRO_DEPTH {
            self.out.report(&format!("macros nested more than {MAX_MACRO_DEPTH} deep"));
            return ExprId::UNKNOWN;
        }
        let as_list = format!("[{inner}\n];");
        let as_items = inner.replace("static ref ", "static ");
        let readings = if tokens.text().starts_with('{') {
            [&as_items, &as_list]
        } else {
            [&as_list, &as_items]
        };
        let mut trees = readings.into_iter().filter_map(|code| GRAMMAR.parse(code, tokens.line()));
        let Some(first) = trees.next() else {
            self.out.report("a macro is too costly to parse");
            return ExprId::UNKNOWN;
        };
        let tree = if first.has_errors {
            trees.next().filter(|second| !second.has_errors).unwrap_or(first)
        } else {
            first
        };
        if tree.has_errors {
            self.unread(tokens);
        }
        self.macro_depth += 1;
        let statement = |_, node: Node| {
            self.expression(if node.is("expression_statement") { node.first() } else { node })
        };
        let value = tree.root().children().fold(ExprId::UNKNOWN, statement);
        self.macro_depth -= 1;
        value
    }

    fn unread(&mut self, tokens: Node) {
        for token in tokens.descendants().filter(|token| token.is("identifier")) {
            self.out.mention_unread(token.line(), token.text());
        }
    }

    /// The constants that a format string names, as in `"{LIMIT}"`.
    fn format_arguments(&mut self, tokens: Node) {
        for string in tokens.children().filter(|token| token.is("string_literal")) {
            for (at, _) in string.text().match_indices('{') {
                let inside = string.text()[at + 1..].split(['}', '{']).next().unwrap_or_default();
                let is_escaped = string.text()[..at].ends_with('{');
                for name in placeholder_names(inside).filter(|_| !is_escaped) {
                    let constant = self.first_segment(name);
                    self.out.mention(
                        string.line_at(string.bytes().start + at),
                        name,
                        constant,
                        Usage::Read,
                    );
                }
            }
        }
    }

    /// Notes the names in a macro's template, as the module that defines the macro sees them.
    pub(super) fn mentions_in_tokens(&mut self, tokens: Node) {
        let mut path = None;
        for token in tokens.descendants().filter(|token| {
            matches!(token.kind(), "identifier" | "crate") || token.text() == "$crate"
        }) {
            let before = &token.source()[..token.bytes().start];
            let after = &token.source()[token.bytes().end..];
            let name = if after.starts_with('!') {
                macro_name(token.text())
            } else {
                token.text().to_owned()
            };
            path = match path.filter(|_| before.ends_with("::")) {
                Some(prefix) => Some(self.segment(prefix, &name)),
                None if before.ends_with(['.', ':']) => None,
                None if after.starts_with(['(', '!', ':'])
                    || name.starts_with(char::is_uppercase) =>
                {
                    Some(self.first_segment(&name))
                }
                None => None,
            };
            match path {
                Some(path) => _ = self.out.mention(token.line(), token.text(), path, Usage::Read),
                None => self.out.mention_unread(token.line(), token.text()),
            }
        }
    }
}
