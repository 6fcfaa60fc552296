//! Finds the calls and other uses in tokens that no grammar has read, such as a macro's body.

use almanac_format::graph::{EdgeKind, SymbolKind, Usage};
use almanac_resolve::facts::{Expr, ExprId, Passes};

use super::Lower;
use super::preprocess::{Kind, Token, Word};

/// An open bracket.
struct Bracket<'t> {
    /// What stands before it, and its name if that is called.
    before: ExprId,
    called: Option<Token<'t>>,
    arguments: Vec<ExprId>,
    has_more: bool,
}

impl Lower<'_> {
    /// Returns their value, if they are one name, one literal or one chain of members and calls.
    pub(super) fn loose(&mut self, tokens: &[Token]) -> ExprId {
        let at = |position: usize| tokens.get(position).copied().unwrap_or(Token::NONE);
        let mut open: Vec<Bracket> = Vec::new();
        let mut value = ExprId::UNKNOWN;
        let mut called = None;
        let mut is_chain = true;
        for (position, &token) in tokens.iter().enumerate() {
            let before = at(position.wrapping_sub(1));
            let next = at(position + 1);
            match token.text {
                "(" | "[" | "{" => {
                    let before = std::mem::take(&mut value);
                    open.push(Bracket {
                        before,
                        called: called.take(),
                        arguments: Vec::new(),
                        has_more: false,
                    });
                }
                ")" | "]" | "}" | "," => {
                    let Some(bracket) = open.last_mut() else { continue };
                    let is_named = matches!(self.out.get(value), Expr::Free(..))
                        && matches!(at(position.wrapping_sub(2)).text, "(" | ",");
                    bracket.arguments.extend((before.text != "(").then_some(if is_named {
                        value
                    } else {
                        ExprId::UNKNOWN
                    }));
                    bracket.has_more |= before.text == "__VA_ARGS__";
                    value = match open.pop_if(|_| token.text != ",") {
                        Some(bracket) if token.text == "]" => self.pointee(bracket.before),
                        Some(bracket) => self.loose_call(bracket).unwrap_or(value),
                        None => ExprId::UNKNOWN,
                    };
                }
                "." | "->" | "::" => {}
                _ if token.is_word() && self.is_used([before, token, next]) => {
                    value = self.loose_name(before, token, value);
                    if next.text == "(" {
                        called = Some(token);
                    } else if matches!(before.text, "." | "->" | "::") {
                        self.out.mention(token.line, token.text, value, Usage::Read);
                    } else {
                        let usage = if Word::of(before.text) == Word::Tag || next.text == "::" {
                            Usage::Type
                        } else {
                            Usage::Read
                        };
                        self.out.mention_name(token.line, token.text, value, usage);
                    }
                }
                _ => {
                    is_chain &=
                        tokens.len() == 1 || open.last().is_some_and(|it| it.called.is_some());
                    value = match token.kind {
                        Kind::Number => self.out.literal("int"),
                        Kind::Text if token.text.starts_with('"') => self.out.literal("char*"),
                        _ => ExprId::UNKNOWN,
                    };
                }
            }
        }
        // An arm may end inside a call.
        while let Some(bracket) = open.pop() {
            self.loose_call(Bracket { has_more: true, ..bracket });
        }
        if is_chain { value } else { ExprId::UNKNOWN }
    }

    /// Whether the second of three tokens names something that is declared elsewhere.
    fn is_used(&mut self, [before, token, next]: [Token; 3]) -> bool {
        let is_member = matches!(before.text, "." | "->");
        let is_declared = Word::of(before.text) == Word::BuiltIn;
        if is_declared && self.out.enclosing().kind == SymbolKind::Macro {
            self.bind_local(token.text, ExprId::UNKNOWN);
        }
        let name = self.out.name(token.text);
        Word::of(token.text) == Word::Name
            && !matches!(before.text, "##" | "#" | "goto")
            && next.text != "##"
            && !matches!(token.text, "defined" | "__VA_ARGS__" | "NULL" | "this")
            && !is_declared
            // A parameter may stand for a member's name, or for a function's.
            && (self.out.bound(name) != Some(ExprId::UNKNOWN) || !is_member && next.text != "(")
    }

    fn loose_name(&mut self, before: Token, name: Token, of: ExprId) -> ExprId {
        match before.text {
            "." => self.out.member(of, name.text),
            "->" => {
                let of = self.pointee(of);
                self.out.member(of, name.text)
            }
            "::" => {
                let of = if of == ExprId::UNKNOWN { self.out.import("") } else { of };
                self.out.path(of, name.text)
            }
            _ => self.lone(name.text),
        }
    }

    fn loose_call(
        &mut self,
        Bracket { before, called, mut arguments, has_more }: Bracket,
    ) -> Option<ExprId> {
        let name = called?;
        if has_more && arguments.is_empty() {
            arguments.push(ExprId::UNKNOWN);
        }
        let call = self.out.result_of(before, &arguments);
        if has_more {
            self.out.actual(call, Passes::Positions, "");
        }
        self.out.site(EdgeKind::Call, name.line, name.text, call);
        Some(call)
    }

    pub(super) fn note_use(&mut self, name: Token, usage: Usage) {
        let value = self.lone(name.text);
        self.out.mention_name(name.line, name.text, value, usage);
    }
}
