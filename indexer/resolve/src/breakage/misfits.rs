//! Finds the calls that a function's new parameters refuse.

use almanac_format::graph::EdgeKind;

use super::edits::{Edits, qualified, symbol_of};
use super::spelling::{bare, used};
use super::{Casualty, Fate, Use};
use crate::binder::Arguments;
use crate::facts::{DeclId, DeclKind, Expr, FileFacts, Name, Shape};
use crate::project::ExprRef;
use crate::value::{Space, Value, Values};
use crate::{DeclRef, Evaluator, Policy};

/// A call, as far as it is known.
struct Call<'a> {
    arguments: Arguments<'a>,
    /// Each way in which it may pass a receiver: see [`Arguments::place`].
    bindings: &'static [bool],
}

impl Call<'_> {
    fn fits(&self, facts: &FileFacts, function: DeclId) -> bool {
        let parameters = facts.formals(function);
        self.bindings.iter().any(|&is_bound| self.arguments.place(&parameters, is_bound).is_some())
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn misfit(&mut self, edits: &Edits, Use { file, site }: Use) -> Option<Casualty> {
        let project = self.project;
        let facts = project.facts(file);
        let mut arguments =
            Arguments::of(facts, site.expr).filter(|_| site.kind == EdgeKind::Call)?;
        arguments.has_more |= self.passes_results(ExprRef { file, expr: site.expr });
        let callee = ExprRef { file, expr: bare(facts, used(facts, &site)) };
        let meaning = self.meaning(callee, Space::Value);
        let meaning = self.whole(meaning);
        let functions =
            self.alternatives(meaning.value).into_iter().map(|it| self.function_run(it));
        let functions = functions.collect::<Option<Vec<_>>>()?;
        let is_direct = meaning.decl.is_some_and(|it| project.decl(it).kind != DeclKind::Variable);
        let bindings = self.bindings(callee, meaning.value, is_direct)?;
        let call = Call { arguments, bindings };
        let mut signatures = functions.clone();
        for &function in &functions {
            let overloads = self.signatures(function, Values::NONE);
            signatures.extend(self.slice(overloads).iter().filter_map(|overload| match overload {
                Value::Function(decl, _) => Some(decl),
                _ => None,
            }));
        }
        if signatures.iter().any(|it| call.fits(project.facts(it.file), it.decl)) {
            return None;
        }
        functions.into_iter().find_map(|it| self.reshaped(edits, it, &call, is_direct))
    }

    fn function_run(&mut self, callee: Value<'a>) -> Option<DeclRef> {
        match callee {
            Value::Function(function, _) => Some(function),
            Value::Type(class, _) => self.constructor(class).and_then(|it| self.function_run(it)),
            _ => None,
        }
    }

    /// Whether the only argument is a call with several results, each of which is an argument.
    fn passes_results(&mut self, call: ExprRef) -> bool {
        let project = self.project;
        let Expr::Call(_, listed) = project.expr(call) else { return false };
        let &[only] = project.facts(call.file).list(listed) else { return false };
        self.rules.has(Policy::SharedPackages)
            && matches!(project.expr(call.at(only)), Expr::Call(..))
            && matches!(
                self.value(call.at(only)),
                Value::Container(Shape::Tuple, _)
                    | Value::Unknown
                    | Value::External { is_loose: true, .. }
                    | Value::External { package: "", name: "", .. }
            )
    }

    /// `None` if the arguments are not the function's own, as in `f.apply(x, all)`.
    fn bindings(
        &mut self,
        callee: ExprRef,
        value: Value<'a>,
        is_direct: bool,
    ) -> Option<&'static [bool]> {
        let receiver = match self.project.expr(callee) {
            _ if matches!(value, Value::Type(..)) => return Some(&[true]),
            Expr::Path(..) if is_direct => return Some(&[false]),
            Expr::Member(of, _) => self.value(callee.at(of)),
            _ => Value::Unknown,
        };
        Some(match receiver {
            _ if receiver == value => return None,
            Value::Instance(..) | Value::This(_) | Value::Super(_) if is_direct => &[true],
            Value::Type(..) if is_direct => &[false],
            _ => &[true, false],
        })
    }

    /// What the change did to a function that refuses a call, if that is why.
    fn reshaped(
        &self,
        edits: &Edits,
        function: DeclRef,
        call: &Call,
        is_direct: bool,
    ) -> Option<Casualty> {
        let path = self.project.path(function.file);
        let facts = self.project.facts(function.file);
        let symbol = symbol_of(facts, function.decl)?;
        let qualified = qualified(facts, function.decl)?;
        let own = edits.of(path)?;
        let moved = || {
            let losers = edits.files().filter(|it| it.has_lost(&qualified));
            losers.min_by_key(|it| it.edit.path)
        };
        let former = if own.before.contains_key(&qualified) { own } else { moved()? };
        let old_facts = former.edit.before?;
        let old = former.before.get(&qualified)?;
        let is_function = |&decl: &DeclId| old_facts.decl(decl).kind == DeclKind::Function;
        let old_functions = Vec::from_iter(old.decls.iter().copied().filter(is_function));
        let is_changed = |&decl: &DeclId| old_facts.formals(decl) != facts.formals(function.decl);
        // A decorator may pass arguments of its own. A call that fitted shows that it does not.
        let is_wrapped_alike =
            old_facts.text(old.symbol?.decorators) == facts.text(symbol.decorators);
        let is_bare = symbol.decorators == Name::EMPTY || self.rules.has(Policy::ClosedTypes);
        let has_fitted = old_functions.iter().any(|&decl| call.fits(old_facts, decl));
        let is_plain = is_direct && is_bare && !call.arguments.values.is_empty();
        let is_broken = old_functions.iter().any(is_changed)
            && (has_fitted && (is_bare || is_wrapped_alike) || is_plain);
        let fate = Fate::Reshaped(facts.text(symbol.signature).to_owned());
        is_broken.then(|| Casualty { path: path.to_owned(), qualified, fate })
    }
}
