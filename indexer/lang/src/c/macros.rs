//! Includes and the definitions of macros, which are lowered from their tokens.

use almanac_format::graph::{SymbolKind, Usage};
use almanac_resolve::facts::{DeclKind, ExprId, Flags, Parameter, ScopeKind};

use super::preprocess::{Extract, Kind, Presence, Taken, Token, Word};
use super::{Lower, standard};
use crate::excerpt::{cut, one_line};
use crate::preamble::{comment_text, comments_above};

/// A longer word is no name.
pub(super) const MAX_NAME_BYTES: usize = 200;

impl<'b> Lower<'b> {
    /// Lowers what was taken out of the text above a line.
    pub(super) fn catch_up(&mut self, line: u32) {
        while let Some((Extract { what, tokens }, rest)) = self.extracts.split_first()
            && tokens[0].line < line
        {
            self.extracts = rest;
            match what {
                Taken::Include => self.include(tokens),
                Taken::Define => self.define(tokens),
                Taken::Code | Taken::Undefine => _ = self.loose(tokens),
                Taken::Disabled => {
                    let names =
                        tokens.iter().filter(|it| it.is_word() && Word::of(it.text) == Word::Name);
                    names.for_each(|name| self.out.mention_unread(name.line, name.text));
                }
            }
        }
    }

    fn include(&mut self, tokens: &[Token]) {
        let first = tokens[0];
        let specifier = match tokens.iter().find(|it| it.text == ">") {
            Some(last) if first.text == "<" => {
                &self.text[first.start as usize..last.start as usize]
            }
            _ if first.kind == Kind::Text
                && first.text.starts_with('"')
                && first.text.len() > 2 =>
            {
                first.text.trim_end_matches('"')
            }
            _ => {
                self.loose(tokens);
                return;
            }
        };
        let Some(written) = specifier.get(1..) else { return };
        let is_foreign = self.prepared.presence(first.line) == Presence::Elsewhere;
        let usage = if is_foreign { Usage::Deferred } else { Usage::Eager };
        let header = self.out.import(specifier);
        self.out.import_site(false, usage, first.line, written, header);
    }

    fn define(&mut self, tokens: &'b [Token<'b>]) {
        let Some((&name, rest)) = tokens.split_first().filter(|(name, _)| name.is_word()) else {
            return;
        };
        let is_function =
            rest.first().is_some_and(|it| it.text == "(" && it.start as usize == name.end());
        let closing = rest.iter().position(|it| is_function && it.text == ")");
        let (head, body) = rest.split_at(closing.map_or(0, |at| at + 1));
        let last = tokens[tokens.len() - 1];
        let is_short = !is_function || last.line == name.line;
        self.open_macro(
            name,
            if is_short { last } else { *head.last().unwrap_or(&name) },
            last.line,
        );

        let kind = if is_function { DeclKind::Function } else { DeclKind::Variable };
        let decl = self.out.declare_symbol(kind, Some(self.at.global));
        self.note_place(decl);
        self.out.decl(decl).linkage = self.out.name("");
        self.out.decl(decl).flags.set(Flags::INTERNAL, false);
        let words = head.iter().filter(|it| it.is_word());
        let parameters: Vec<_> = words.map(|it| it.text).collect();
        let is_variadic = head.iter().any(|it| it.text == ".");
        // `rest...` names what `...` leaves to `__VA_ARGS__`.
        let count = parameters.len()
            - usize::from(head.windows(2).any(|it| it[0].is_word() && it[1].text == "."));
        self.set_signature(
            decl,
            vec![ExprId::UNKNOWN; count],
            vec![Parameter::PLAIN; count],
            is_variadic,
        );
        self.out.enclosing().parameters = parameters.len() as u32;

        self.out.enter(ScopeKind::Block);
        parameters.iter().for_each(|parameter| self.bind_local(parameter, ExprId::UNKNOWN));
        self.redefined.entry(name.text).and_modify(|latest| *latest = None);
        let value = self.loose(body);
        // Where the system has the name, it is not another for the macro's body.
        let stands_in = self.out.decl(decl).flags.has(Flags::CONDITIONAL)
            && standard::NAMES.contains(name.text);
        if !stands_in {
            self.out.decl(decl).value = self.cast(body).unwrap_or(value);
        }
        self.out.leave();
        let pastes = self.note_pasting(name.text, &parameters, body);
        self.out.decl(decl).flags.set(Flags::PASTES, pastes);
        self.redefined.entry(name.text).and_modify(|latest| *latest = Some(decl));
        self.out.close();
        self.note_namespace(body);
    }

    /// What stands between the macros that open and close a namespace is taken to be outside it. So
    /// the namespace is another name for what is around it.
    fn note_namespace(&mut self, body: &[Token]) {
        if let [keyword, name, brace, ..] = body
            && (keyword.text, brace.text) == ("namespace", "{")
        {
            let around = self.out.import("");
            let link = self.out.declare(DeclKind::Link, Some(self.at.global), name.text, around);
            self.out.decl(link).flags.set(Flags::FALLBACK, true);
        }
    }

    /// Its signature goes up to the token `shown`.
    fn open_macro(&mut self, name: Token, shown: Token, end_line: u32) {
        let text = cut(name.text, MAX_NAME_BYTES);
        self.out.open(SymbolKind::Macro, text, "", name.line);
        let above = &self.comments[..self.comments.partition_point(|it| it.line() < name.line)];
        let comments = comments_above(above, name.line);
        let code = self.text[name.start as usize..shown.end()].replace("\\\n", "\n");
        let signature =
            self.out.name(one_line(&format!("#define {code}")).trim_end_matches([';', ' ']));
        let doc = self.out.name(&comment_text(comments));
        let symbol = self.out.enclosing();
        // No namespace or function holds a macro.
        symbol.qualified = symbol.name;
        symbol.signature = signature;
        symbol.doc = doc;
        symbol.start_line = comments.first().map_or(name.line, |first| first.line());
        symbol.signature_end_line = shown.line;
        symbol.end_line = end_line;
        symbol.exported = self.is_header;
    }

    /// The type of a body such as `((struct node *) (item))`.
    fn cast(&mut self, body: &[Token]) -> Option<ExprId> {
        let start =
            body.iter().position(|it| !matches!(it.text, "(" | "const" | "struct" | "union"))?;
        let [name, star, closing, ..] = body[start..] else { return None };
        let is_cast = start > 0 && name.is_word() && (star.text, closing.text) == ("*", ")");
        let is_followed = body.iter().any(|it| matches!(it.text, "->" | "["));
        (is_cast && !is_followed).then(|| {
            let head = self.lone(name.text);
            let value = self.out.typed(head, &[]);
            self.pointer(value)
        })
    }
}
