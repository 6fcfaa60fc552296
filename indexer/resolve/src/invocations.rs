//! Takes calls, decorators and strings apart.

use almanac_format::graph::FileId;

use crate::facts::{Decoration, Expr, List};
use crate::project::{ExprRef, Invocation};
use crate::{DeclRef, Project};

impl<'a> Project<'a> {
    /// What a call calls, without its type arguments; `None` if it is no call.
    pub(crate) fn callee(&self, call: ExprRef) -> Option<ExprRef> {
        let (Expr::Call(callee, _) | Expr::New(callee, _)) = self.expr(call) else { return None };
        let inner = |expr| match self.expr(call.at(expr)) {
            Expr::Apply(inner, _) | Expr::Scoped(inner, _) => inner,
            _ => expr,
        };
        let bare = inner(callee);
        Some(call.at(if let Expr::Scoped(..) = self.expr(call.at(bare)) {
            inner(bare)
        } else {
            bare
        }))
    }

    /// What stands before the dot of a method's call.
    pub(crate) fn receiver(&self, call: ExprRef) -> Option<ExprRef> {
        if let Expr::Member(of, _) = self.expr(self.callee(call)?) {
            Some(call.at(of))
        } else {
            None
        }
    }

    pub(crate) fn arguments(
        &self,
        call: ExprRef,
    ) -> impl ExactSizeIterator<Item = ExprRef> + Clone + use<'a> {
        match self.expr(call) {
            Expr::Call(_, arguments) | Expr::New(_, arguments) => self.list(call.file, arguments),
            _ => self.list(call.file, List::default()),
        }
    }

    /// The text of a string that is written out.
    pub(crate) fn string(&self, at: ExprRef) -> Option<&'a str> {
        let facts = self.facts(at.file);
        match facts.expr(at.expr) {
            Expr::Text(_, text) => Some(facts.text(text)),
            Expr::Literal(word) => facts.text(word).strip_prefix('"'),
            _ => None,
        }
    }

    pub(crate) fn decorations_in(&self, file: FileId) -> impl Iterator<Item = Invocation> {
        self.facts(file).decorations.iter().map(move |&it| self.decoration(file, it))
    }

    /// From the top.
    pub(crate) fn decorations(&self, of: DeclRef) -> impl Iterator<Item = Invocation> {
        let subject = Some(of.decl);
        let all = &self.facts(of.file).decorations;
        let rest = all[all.partition_point(|it| it.subject < subject)..].iter();
        rest.take_while(move |it| it.subject == subject)
            .map(move |&it| self.decoration(of.file, it))
    }

    fn decoration(&self, file: FileId, decoration: Decoration) -> Invocation {
        let call = ExprRef { file, expr: decoration.call };
        Invocation {
            call,
            from: self.symbol_id(file, decoration.from),
            line: decoration.line,
            subject: decoration.subject.map(|subject| call.decl(subject)),
        }
    }
}
