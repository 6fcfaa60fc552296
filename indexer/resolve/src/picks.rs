//! What a call means where functions share names: which of them, or what else.

use super::asker::Asker;
use super::binder::Arguments;
use super::overloads::Candidate;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{Meaning, Space, Value, Values};
use super::{DeclRef, Evaluator};
use crate::facts::{Decl, DeclKind, Expr, ExprId, Flags, List, Shape};

#[derive(Clone, Copy)]
pub(super) struct Pick<'a> {
    /// The functions that it may run; none if it calls a value or something of a library.
    pub functions: Values,
    /// The type that it constructs, or what it calls if that is none of the functions.
    pub callee: Meaning<'a>,
    /// The value on which an extension is called.
    pub receiver: Option<ExprId>,
    /// Whether nothing else than the functions can be meant.
    pub is_sure: bool,
    /// Whether a lone name is a method of the caller's own object.
    pub is_on_self: bool,
    /// Whether none of the functions of its name seems to take the arguments.
    pub is_misfit: bool,
}

impl<'a> Pick<'a> {
    fn of_value(callee: Meaning<'a>) -> Self {
        Self {
            functions: Values::NONE,
            callee,
            receiver: None,
            is_sure: true,
            is_on_self: false,
            is_misfit: false,
        }
    }
}

/// A call, taken apart.
struct Call<'a> {
    /// The callee, with any type arguments.
    written: ExprRef,
    arguments: Arguments<'a>,
    /// If it stands for a function as a value: the type that is wanted for that.
    wanted: Option<ExprRef>,
}

impl Call<'_> {
    fn asker(&self) -> Asker<'_> {
        Asker::calling(self.written.file, &self.arguments)
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn pick(&mut self, call: ExprRef) -> Pick<'a> {
        let rough = self.pick_with(call, false);
        if rough.functions.len <= 1 || !self.rules.has(Policy::ReifiedGenerics) {
            return rough;
        }
        Some(self.pick_with(call, true))
            .filter(|it| !it.is_misfit && !it.functions.is_empty())
            .unwrap_or(rough)
    }

    /// A lambda's parameters get their types from a pick that has not looked at its body.
    pub(super) fn pick_with(&mut self, call: ExprRef, reads_lambdas: bool) -> Pick<'a> {
        if let Some(&known) = self.picks.get(&(call, reads_lambdas)) {
            return known;
        }
        let unknown = Pick::of_value(Value::Unknown.into());
        let (pick, is_settled) =
            self.settled(|this| this.step(None, |this| this.choose_callee(call, reads_lambdas)));
        let Some(pick) = pick else { return unknown };
        if is_settled && !self.is_spent() {
            self.picks.insert((call, reads_lambdas), pick);
        }
        pick
    }

    /// Whether the functions are a library's, whose signatures the file only repeats.
    pub(super) fn is_repeated_from_library(&self, pick: Pick<'a>) -> bool {
        let project = self.project;
        let Value::Function(first, _) = self.item(pick.functions, 0) else { return false };
        project.facts(first.file).repeats_library(project.decl(first))
    }

    fn choose_callee(&mut self, at: ExprRef, reads_lambdas: bool) -> Option<Pick<'a>> {
        let project = self.project;
        let facts = project.facts(at.file);
        let (Expr::Call(written, _) | Expr::New(written, _)) = project.expr(at) else {
            return None;
        };
        let mut arguments = Arguments::of(facts, at.expr)?;
        arguments.reads_lambdas = reads_lambdas;
        if let (Expr::Call(..), Expr::Apply(_, types)) = (facts.expr(at.expr), facts.expr(written))
        {
            let types = self.type_arguments(at, types);
            arguments.types = self.store(&types);
        }
        let wanted = project.arguments(at).next().filter(|_| arguments.values.is_empty());
        let call = Call { written: at.at(written), arguments, wanted };
        if let Expr::New(..) = project.expr(at) {
            return Some(self.construction(&call));
        }
        let callee = project.callee(at)?;
        Some(match project.expr(callee) {
            Expr::Free(scope, name) => self.pick_in_scopes(&call, at.decl(scope), facts.text(name)),
            Expr::Member(of, name) => {
                self.pick_member(&call, at.at(of), Space::Value, facts.text(name))
            }
            Expr::Path(of, name) => {
                self.pick_member(&call, at.at(of), Space::Type, facts.text(name))
            }
            _ => self.pick_otherwise(&call, &[]),
        })
    }

    fn construction(&mut self, call: &Call<'a>) -> Pick<'a> {
        let made = self.typed(call.written, List::default());
        let Value::Instance(class, given) = made else { return Pick::of_value(made.into()) };
        let mut found = Vec::new();
        self.add_candidates(made, Decl::CONSTRUCTOR, call.asker(), &mut found);
        let mut best = self.best_called(call, &found, false);
        let is_misfit = best.is_empty() && !(found.is_empty() && call.arguments.values.is_empty());
        if is_misfit {
            best = self.least_bad(&found, &call.arguments);
        }
        let functions: Vec<_> = best.iter().map(|it| Value::Function(it.decl, it.bound)).collect();
        let callee = Meaning { value: Value::Type(class, given), decl: Some(class) };
        Pick { functions: self.store(&functions), is_misfit, ..Pick::of_value(callee) }
    }

    /// A method that is a value gets the inputs of the type that is wanted for it. If it is named
    /// `on_type`, the first of those may be its receiver.
    fn best_called(
        &mut self,
        call: &Call<'a>,
        found: &[Candidate],
        on_type: bool,
    ) -> Vec<Candidate> {
        let wanted = call.wanted.filter(|_| found.len() > 1).map(|wanted| self.value(wanted));
        if let Some(inputs) = wanted.and_then(|wanted| self.inputs_of(wanted)) {
            let inputs: Vec<_> = inputs.into_iter().map(|it| self.unwritten(it)).collect();
            let takes_all =
                |it: &Candidate| !on_type || self.project.decl(it.decl).flags.has(Flags::STATIC);
            let (plain, unbound): (Vec<_>, Vec<_>) = found.iter().copied().partition(takes_all);
            let mut best = Vec::new();
            for (found, inputs) in [(plain, inputs.get(..)), (unbound, inputs.get(1..))] {
                let Some(inputs) = inputs else { continue };
                let arguments = Arguments::unwritten(inputs.len());
                best.extend(self.best_for(&found, &arguments, inputs).candidates);
            }
            if !best.is_empty() {
                return best;
            }
        }
        self.best(found, call.written.file, &call.arguments).candidates
    }

    fn pick_member(
        &mut self,
        call: &Call<'a>,
        of: ExprRef,
        space: Space,
        name: &'a str,
    ) -> Pick<'a> {
        let project = self.project;
        let receiver = self.meaning(of, space).value;
        let mut found = Vec::new();
        self.add_candidates(receiver, name, call.asker(), &mut found);
        // To call an extension that a type declares takes an instance of both.
        let hides_extensions =
            self.rules.has(Policy::ImplicitReceivers) && receiver.holder().is_some();
        found.retain(|it| {
            let declared = project.decl(it.decl);
            declared.kind == DeclKind::Function
                && !(hides_extensions && declared.flags.has(Flags::EXTENDS))
        });
        self.keep_constant(&mut found, |this| this.is_constant(of, 0));
        let best = self.best_called(call, &found, matches!(receiver, Value::Type(..)));
        if !best.is_empty() {
            return self.picked(call, &best);
        }
        // A base without a constructor has one that takes nothing, or is a library's.
        if name == Decl::CONSTRUCTOR && found.is_empty() {
            return Pick::of_value(Value::PRIMITIVE.into());
        }
        let mut written = call.written;
        if let Expr::Apply(generic, _) = project.expr(written) {
            written.expr = generic;
        }
        if let Expr::Scoped(_, scope) = project.expr(written)
            && let Some((pick, _)) = self.pick_extension(call, of, of.decl(scope), name)
        {
            return pick;
        }
        if let Some(property) = self.accessed(receiver, name, of.file) {
            return Pick::of_value(property);
        }
        match self.library_method(receiver, name).filter(|_| !found.is_empty()) {
            Some(method) if name != Decl::CONSTRUCTOR => Pick::of_value(method.into()),
            _ => self.pick_otherwise(call, &found),
        }
    }

    fn pick_in_scopes(&mut self, call: &Call<'a>, from: DeclRef, name: &'a str) -> Pick<'a> {
        let project = self.project;
        let implies_receivers = self.rules.has(Policy::ImplicitReceivers);
        let mut misfits = Vec::new();
        let mut inherited = None;
        let mut doubtful = None;
        let may_extend = implies_receivers && self.may_be_extension(from, name);
        let mut is_innermost = true;
        for scope in self.outwards(from) {
            let mut found = self.candidates_in(scope, name, call.asker());
            found.retain(|it| {
                let declared = project.decl(it.decl);
                declared.kind == DeclKind::Function
                    && !(implies_receivers && declared.flags.has(Flags::EXTENDS))
            });
            self.keep_constant(&mut found, |this| this.is_in_constant_method(from));
            let this = self.seen_by(scope).find(|&it| matches!(project.expr(it), Expr::This(_)));
            let best = self.best(&found, from.file, &call.arguments).candidates;
            if let Some(first) = best.first() {
                // A type of the repository hides a library's function of its name.
                if project.symbol_of(first.decl).is_none()
                    && name.starts_with(char::is_uppercase)
                    && matches!(self.value(call.written), Value::Type(..))
                {
                    return self.construction(call);
                }
                let is_on_self = is_innermost
                    && this.is_some()
                    && !project.decl(first.decl).flags.has(Flags::STATIC);
                return Pick { is_on_self, ..self.picked(call, &best) };
            }
            for receiver in if may_extend { self.receivers_in(scope) } else { Vec::new() } {
                match self.pick_extension(call, receiver, from, name) {
                    Some((pick, true)) => return pick,
                    other => doubtful = doubtful.or(other.map(|(pick, _)| pick)),
                }
            }
            if let Some(this) = this.map(|this| self.value(this))
                && let Some(property) = self.accessed(this, name, from.file)
            {
                return Pick::of_value(property);
            }
            // What a class very likely has from a library hides the methods of those around it.
            if let Some(this) = this.filter(|_| !found.is_empty() || self.rules.is_common(name)) {
                let this = self.value(this);
                inherited = self.library_method(this, name);
            }
            is_innermost &= this.is_none();
            if misfits.is_empty() {
                misfits = found;
            }
            if inherited.is_some() {
                break;
            }
        }
        if inherited.is_none() && self.rules.has(Policy::ArgumentLookup) {
            let found = self.beside_arguments(call.written.file, &call.arguments, name);
            let best = self.best(&found, from.file, &call.arguments).candidates;
            if !best.is_empty() {
                return self.picked(call, &best);
            }
        }
        match (inherited, doubtful) {
            (Some(method), _) => Pick::of_value(method.into()),
            (None, Some(extension)) => extension,
            (None, None) => self.pick_otherwise(call, &misfits),
        }
    }

    /// Also says whether the receiver is known to fit.
    fn pick_extension(
        &mut self,
        call: &Call<'a>,
        receiver: ExprRef,
        scope: DeclRef,
        name: &'a str,
    ) -> Option<(Pick<'a>, bool)> {
        let arguments = call.arguments.after(Some(receiver.expr));
        let (best, fits) = self.best_extensions(scope, (DeclKind::Function, name), &arguments)?;
        // A receiver of unknown type may have a method of its own.
        let is_extension =
            |&it: &_| best.iter().any(|own| self.project.symbol_of(own.decl) == Some(it));
        let is_alone = !self.rules.is_common(name)
            && self.family.members.get(name).is_none_or(|it| it.methods.iter().all(is_extension));
        let value = self.value(receiver);
        let is_sure = match value.holder() {
            _ if is_alone => true,
            _ if self.rules.has(Policy::ImplicitReceivers) => {
                let is_own = best.iter().any(|it| self.project.symbol_of(it.decl).is_some());
                value.is_known() && (fits || !is_own)
            }
            Some(class) => fits && !(self.rules.is_common(name) && self.has_library_base(class)),
            // A library's type has none of the repository's methods, but may well have this one.
            None => !self.rules.is_common(name) && value.is_known() && (fits || !value.is_loose()),
        };
        let pick = Pick { receiver: Some(receiver.expr), is_sure, ..self.picked(call, &best) };
        Some((pick, fits && value.is_known()))
    }

    /// The method of this name that a value may have from a library.
    fn library_method(&mut self, of: Value<'a>, name: &'a str) -> Option<Value<'a>> {
        let lineage = self.lineage(of.holder()?);
        let bases = self.slice(lineage).iter().filter(|it| it.holder().is_none());
        match bases.copied().min_by_key(|it| !matches!(it, Value::Container(..))) {
            Some(base) => {
                let base = self.seen_from(of, base);
                Some(self.member(base, name, Space::Value).value)
            }
            None => self.universal(of, name),
        }
    }

    /// For a call that no function takes: a construction, a value that can be called, or else one
    /// of the `misfits` after all.
    fn pick_otherwise(&mut self, call: &Call<'a>, misfits: &[Candidate]) -> Pick<'a> {
        let project = self.project;
        let callee = self.meaning(call.written, Space::Value);
        let is_type = |it: &Value| matches!(it, Value::Type(..));
        let kind = callee.decl.map(|it| project.decl(it).kind);
        if self.alternatives(callee.value).iter().any(is_type) || kind == Some(DeclKind::TypeAlias)
        {
            return self.construction(call);
        }
        let is_variable = kind == Some(DeclKind::Variable);
        // A property is a function too where it is only named.
        if is_variable && call.wanted.is_some() && call.arguments.has_more && misfits.is_empty() {
            let value = self.container(Shape::Callable, &[callee.value]);
            return Pick::of_value(Meaning { value, ..callee });
        }
        let is_callable = match self.callable(callee.value) {
            Value::Function(..) | Value::Container(Shape::Callable, _) => true,
            _ => !callee.value.is_known(),
        };
        let is_imported = callee.value.is_external() && callee.decl.is_some() && !is_variable;
        let is_elsewhere = is_imported || is_variable && is_callable;
        if !misfits.is_empty() && !is_elsewhere {
            let kept = self.least_bad(misfits, &call.arguments);
            // An extension from a library may be what fits.
            let is_sure = !self.rules.has(Policy::ReifiedGenerics);
            return Pick { is_misfit: true, is_sure, ..self.picked(call, &kept) };
        }
        // A field only shares its name with a method of a library.
        let is_namesake = is_variable && !is_callable && self.rules.call_operator.is_empty();
        let callee = if is_namesake { Value::PRIMITIVE.into() } else { callee };
        Pick { is_misfit: is_namesake, ..Pick::of_value(callee) }
    }

    fn picked(&mut self, call: &Call<'a>, best: &[Candidate]) -> Pick<'a> {
        let given = self.slice(call.arguments.types).to_vec();
        let function = |&Candidate { decl, bound, .. }| {
            if given.is_empty() {
                return Value::Function(decl, bound);
            }
            let bindings = [self.zip_generics(decl, &given), self.slice(bound).to_vec()].concat();
            Value::Function(decl, self.store(&bindings))
        };
        let functions: Vec<_> = best.iter().map(function).collect();
        let callee =
            Meaning { value: self.union(&functions), decl: best.first().map(|it| it.decl) };
        Pick { functions: self.store(&functions), ..Pick::of_value(callee) }
    }
}
