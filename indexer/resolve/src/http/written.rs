//! Shows middleware much as it is written.

use crate::Evaluator;
use crate::facts::{DeclKind, Expr};
use crate::project::ExprRef;

/// A longer call is shown without its arguments.
const MAX_BYTES: usize = 60;
const LEFT_OUT: &str = "…";
const ANONYMOUS: &str = "(anonymous)";
/// Of the names and calls inside each other.
const MAX_DEPTH: usize = 6;

impl Evaluator<'_> {
    pub(super) fn written(&self, at: ExprRef) -> String {
        self.write(at, MAX_DEPTH).unwrap_or_else(|| ANONYMOUS.to_owned())
    }

    /// The first call of a builder's chain says what it makes.
    fn start_of_chain(&self, at: ExprRef) -> ExprRef {
        let before = |&call: &ExprRef| {
            let receiver = self.project.receiver(call).filter(|it| it.expr < call.expr)?;
            self.project.callee(receiver).map(|_| receiver)
        };
        std::iter::successors(Some(at), before).last().unwrap_or(at)
    }

    fn write(&self, at: ExprRef, depth: usize) -> Option<String> {
        let project = self.project;
        let facts = project.facts(at.file);
        let inner = |expr| self.write(at.at(expr), depth.checked_sub(1)?);
        if let Some(string) = project.string(at) {
            return Some(format!("\"{string}\""));
        }
        match facts.expr(at.expr) {
            Expr::Same(of) | Expr::Apply(of, _) => inner(of),
            Expr::Import(module) => facts.text(module).rsplit(['/', '.']).next().map(str::to_owned),
            Expr::Member(of, name) | Expr::Path(of, name) => {
                let name = facts.text(name).trim_start_matches('.');
                let joint = if let Expr::Path(..) = facts.expr(at.expr) { "::" } else { "." };
                match facts.expr(of) {
                    Expr::Import(_) if name == "default" => inner(of),
                    Expr::Import(_) => Some(name.to_owned()),
                    _ => {
                        let start = inner(self.start_of_chain(at.at(of)).expr);
                        Some(start.map_or(name.to_owned(), |start| [&start, joint, name].concat()))
                    }
                }
            }
            Expr::Call(callee, arguments) | Expr::New(callee, arguments) => {
                let callee = inner(callee)?;
                let arguments = facts.list(arguments).iter().map(|&argument| inner(argument));
                let arguments = arguments.collect::<Option<Vec<_>>>().map(|all| all.join(", "));
                let shown = arguments.filter(|all| callee.len() + all.len() <= MAX_BYTES);
                Some(format!("{callee}({})", shown.as_deref().unwrap_or(LEFT_OUT)))
            }
            Expr::Decl(decl) if facts.decl(decl).name.is_empty() => {
                (facts.decl(decl).kind == DeclKind::Function).then(|| ANONYMOUS.to_owned())
            }
            _ => Some(self.name_of(at).to_owned()).filter(|name| !name.is_empty()),
        }
    }
}
