//! Evaluates expressions to values, with a memory, and with limits on depth and work.

use std::sync::Arc;

use almanac_format::graph::FileId;
use rustc_hash::FxHashMap;

use super::groups::Crowds;
use super::pending::{Origin, Return};
use super::picks::Pick;
use super::policy::Policy;
use super::project::ExprRef;
use super::value::{MAX_ALTERNATIVES, Meaning, Space, Step, Trail, Value, Values};
use super::world::{Family, World};
use super::{DeclRef, Project, Rules};
use crate::facts::{DeclKind, Expr, ExprId, List, Shape};

/// How many expressions may wait on each other. Real chains stay far below, and this many fit a 2
/// MB stack.
const MAX_DEPTH: u32 = 150;
/// The steps that one site may take, which ends types that grow as they are expanded.
const FUEL_PER_SITE: u32 = 20_000;

#[derive(Clone, Copy)]
enum Memo<'a> {
    /// Being evaluated, at this depth.
    Open(u32),
    Done(Meaning<'a>),
}

pub struct Evaluator<'a> {
    pub world: &'a World<'a>,
    pub project: &'a Project<'a>,
    pub family: &'a Family<'a>,
    pub rules: &'static Rules,
    arena: Vec<Value<'a>>,
    memo: FxHashMap<(ExprRef, Space), Memo<'a>>,
    pub(super) lineages: FxHashMap<DeclRef, Values>,
    pub(super) picks: FxHashMap<(ExprRef, bool), Pick<'a>>,
    pub(super) origins: FxHashMap<ExprRef, Vec<Origin>>,
    /// Those that have been met on the way to origins.
    pub(super) returns: Vec<Return>,
    /// `None` while a crowd is being grouped.
    pub(super) crowds: Option<Arc<Crowds>>,
    trails: Vec<Step<'a>>,
    depth: u32,
    /// The least depth of an open expression that was needed again. What is found below it is
    /// partial.
    cycle: u32,
    fuel: u32,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the language of `file`; `None` if that is not code.
    pub fn new(world: &'a World<'a>, file: FileId) -> Option<Self> {
        world.family(file).map(|family| Self::of(world, family))
    }

    pub fn of(world: &'a World<'a>, family: &'a Family<'a>) -> Self {
        let project = world.project;
        let rules = family.rules;
        let (arena, memo, lineages, origins, returns, trails) = Default::default();
        // Where reads are recorded, each piece of work must make its own.
        let crowds = project.revisions.map_or_else(|| world.crowds.clone(), |_| Arc::default());
        Self {
            world,
            project,
            family,
            rules,
            arena,
            memo,
            lineages,
            picks: FxHashMap::default(),
            origins,
            returns,
            crowds: Some(crowds),
            trails,
            depth: 0,
            cycle: u32::MAX,
            fuel: FUEL_PER_SITE,
        }
    }

    pub fn reserve(&mut self, expressions: usize) {
        self.memo.reserve(expressions);
    }

    pub fn refuel(&mut self) {
        self.fuel = FUEL_PER_SITE;
    }

    /// Runs a part of a site's work with fuel of its own, as each item of a long list needs.
    pub fn afresh<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.fuel, FUEL_PER_SITE);
        let result = run(self);
        self.fuel = before;
        result
    }

    /// Whether the steps since the last refuelling were cut short.
    pub fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    /// Runs a step that may recurse, unless the limits are reached.
    pub fn step<T>(&mut self, otherwise: T, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth == MAX_DEPTH || self.fuel == 0 {
            tracing::trace!(depth = self.depth, steps_left = self.fuel, "a limit is reached");
            return otherwise;
        }
        (self.depth, self.fuel) = (self.depth + 1, self.fuel - 1);
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// Runs a computation, and says whether it met no cycle through an expression that is still
    /// open.
    pub fn settled<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let outer = std::mem::replace(&mut self.cycle, u32::MAX);
        let result = run(self);
        let is_settled = self.cycle >= self.depth;
        self.cycle = if is_settled { outer } else { outer.min(self.cycle) };
        (result, is_settled)
    }

    pub fn store(&mut self, values: &[Value<'a>]) -> Values {
        let start = self.arena.len() as u32;
        self.arena.extend_from_slice(values);
        Values { start, len: values.len() as u32 }
    }

    pub fn walk(&mut self, step: Step<'a>) -> Trail {
        self.trails.push(step);
        Trail(self.trails.len() as u32)
    }

    /// The last step of a trail.
    pub fn trail(&self, trail: Trail) -> Option<Step<'a>> {
        self.trails.get((trail.0 as usize).checked_sub(1)?).copied()
    }

    pub fn slice(&self, values: Values) -> &[Value<'a>] {
        &self.arena[values.indexes()]
    }

    /// One of a run of values; unknown if the run is shorter.
    pub fn item(&self, values: Values, position: usize) -> Value<'a> {
        self.slice(values).get(position).copied().unwrap_or(Value::Unknown)
    }

    pub fn map(
        &mut self,
        values: Values,
        mut change: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Vec<Value<'a>> {
        values.indexes().map(|index| change(self, self.arena[index])).collect()
    }

    pub fn container(&mut self, shape: Shape, items: &[Value<'a>]) -> Value<'a> {
        Value::Container(shape, self.store(items))
    }

    pub fn value(&mut self, at: ExprRef) -> Value<'a> {
        self.meaning(at, Space::Value).value
    }

    /// The value of a declaration's `value`.
    pub fn value_of(&mut self, decl: DeclRef) -> Value<'a> {
        self.value(decl.at(self.project.decl(decl).value))
    }

    pub fn values(&mut self, file: FileId, list: List, space: Space) -> Vec<Value<'a>> {
        self.project.list(file, list).map(|item| self.meaning(item, space).value).collect()
    }

    pub fn meaning(&mut self, at: ExprRef, space: Space) -> Meaning<'a> {
        match at.expr {
            ExprId::UNKNOWN => return Value::Unknown.into(),
            ExprId::NOTHING => return Value::Nothing.into(),
            ExprId::PRIMITIVE => return Value::PRIMITIVE.into(),
            _ => {}
        }
        match self.memo.entry((at, space)) {
            std::collections::hash_map::Entry::Vacant(entry) => {
                _ = entry.insert(Memo::Open(self.depth))
            }
            std::collections::hash_map::Entry::Occupied(entry) => match *entry.get() {
                Memo::Done(meaning) => return meaning,
                Memo::Open(depth) => {
                    self.cycle = self.cycle.min(depth);
                    return Value::Nothing.into();
                }
            },
        }
        let compute =
            |this: &mut Self| this.step(Value::Unknown.into(), |this| this.compute(at, space));
        let (meaning, is_settled) = self.settled(compute);
        if is_settled {
            self.memo.insert((at, space), Memo::Done(meaning));
        } else {
            self.memo.remove(&(at, space));
        }
        meaning
    }

    fn compute(&mut self, at: ExprRef, space: Space) -> Meaning<'a> {
        let facts = self.project.facts(at.file);
        match facts.expr(at.expr) {
            Expr::Literal(text) => Value::built_in(facts.text(text)).into(),
            Expr::Same(inner)
            | Expr::Constant(inner)
            | Expr::Text(inner, _)
            | Expr::Built(inner, _) => self.meaning(at.at(inner), space),
            Expr::Either(value, as_type) => {
                self.meaning(at.at(if space == Space::Type { as_type } else { value }), space)
            }
            Expr::Decl(decl) => self.declared(at.decl(decl), space),
            Expr::Free(scope, name) => self.free_name(at.decl(scope), facts.text(name), space),
            Expr::Import(specifier) => self.imported(at.file, facts.text(specifier), space),
            Expr::Registered(name, otherwise) => self
                .registered(at.file, facts.text(name), space)
                .unwrap_or_else(|| self.meaning(at.at(otherwise), space)),
            Expr::Member(of, name) => {
                let of = self.meaning(at.at(of), Space::Value).value;
                self.member_for(at.file, of, facts.text(name), space)
            }
            Expr::Scoped(member, scope) => self.scoped(at.at(member), at.decl(scope), space),
            Expr::Keyword(callee, name) => self.keyword(at.at(callee), facts.text(name)),
            Expr::Path(of, name) => {
                let of = self.meaning(at.at(of), Space::Type).value;
                self.member_for(at.file, of, facts.text(name), space)
            }
            Expr::Apply(of, arguments) => self.apply(at.at(of), arguments, space),
            Expr::Union(alternatives) => {
                let meanings: Vec<_> = self
                    .project
                    .list(at.file, alternatives)
                    .map(|one| self.meaning(one, space))
                    .collect();
                let values: Vec<_> = meanings.iter().map(|meaning| meaning.value).collect();
                let decl = meanings
                    .iter()
                    .find(|meaning| meaning.value != Value::Nothing)
                    .and_then(|meaning| meaning.decl);
                Meaning { value: self.join(&values), decl }
            }
            other => self.compute_value(at, other, space).into(),
        }
    }

    fn compute_value(&mut self, at: ExprRef, expr: Expr, space: Space) -> Value<'a> {
        let is_picked = self.rules.has(Policy::Overloading);
        let mut operand = |of| self.value(at.at(of));
        match expr {
            Expr::Call(..) | Expr::New(..) if is_picked => self.picked_result(at),
            Expr::Call(callee, arguments) | Expr::New(callee, arguments) => {
                let callee = operand(callee);
                let arguments: Vec<_> = self.project.list(at.file, arguments).collect();
                if matches!(expr, Expr::New(..)) {
                    self.construct(callee, &arguments)
                } else {
                    self.call(callee, &arguments)
                }
            }
            Expr::Element(of) => {
                let of = operand(of);
                self.element(of)
            }
            Expr::Key(of) => {
                let of = operand(of);
                self.key(of)
            }
            Expr::Index(of) => {
                let of = operand(of);
                self.index(of)
            }
            Expr::Nth(of, position) => {
                let of = operand(of);
                self.nth(of, position as usize)
            }
            Expr::Input(of, position) => {
                let of = operand(of);
                self.input(of, position as usize)
            }
            Expr::SoleInput(of, outer) => {
                let of = operand(of);
                self.sole_input(of, at.at(outer))
            }
            Expr::Receiver(of, outer) => {
                let of = operand(of);
                self.lambda_receiver(of, at.at(outer))
            }
            Expr::Matched(value, as_type) => {
                let value = operand(value);
                let as_type = operand(as_type);
                self.matched(value, as_type)
            }
            Expr::Tagged(of, name, word) => {
                let of = operand(of);
                let facts = self.project.facts(at.file);
                self.tagged(of, facts.text(name), Value::built_in(facts.text(word)))
            }
            Expr::Promoted(left, right) => {
                let operands = [operand(left), operand(right)];
                let [left, right] = operands.map(|value| self.unwritten(value).name);
                Value::built_in((self.rules.promoted)(left, right))
            }
            Expr::Proved(test) => match operand(test) {
                Value::Container(Shape::Proof, items) => self.item(items, 0),
                _ => Value::Unknown,
            },
            Expr::Typed(head, arguments) => self.typed(at.at(head), arguments),
            Expr::Container(shape, items) => {
                let items = self.values(at.file, items, space);
                self.container(shape, &items)
            }
            Expr::Intersection(parts) => {
                let parts = self.values(at.file, parts, space);
                self.intersection(&parts)
            }
            Expr::This(of) => Value::This(self.world.first_part(at.decl(of))),
            Expr::Super(of) => Value::Super(self.world.first_part(at.decl(of))),
            Expr::Parameter(function, position) => {
                let inputs = self.project.decl(at.decl(function)).inputs;
                match self.project.list(at.file, inputs).nth(position as usize) {
                    Some(input) if input.expr != ExprId::UNKNOWN => self.value(input),
                    _ => self.injected(at.decl(function), position as usize),
                }
            }
            Expr::Expected(call, position) => self.expected(at.at(call), position as usize),
            _ => Value::Unknown,
        }
    }

    /// What naming a declaration gives.
    pub fn declared(&mut self, decl: DeclRef, space: Space) -> Meaning<'a> {
        let declared = self.project.decl(decl);
        let value = match declared.kind {
            DeclKind::Module | DeclKind::Block => Value::Module(decl),
            DeclKind::Namespace => return Value::Namespace(self.project.name(decl)).into(),
            DeclKind::Type | DeclKind::Interface => {
                let first = self.world.first_part(decl);
                return Meaning { value: Value::Type(first, Values::NONE), decl: Some(first) };
            }
            DeclKind::Function => Value::Function(decl, Values::NONE),
            DeclKind::TypeParameter => Value::Placeholder(decl),
            DeclKind::Link | DeclKind::Glob | DeclKind::Registration => {
                let meaning = self.meaning(decl.at(declared.value), space);
                return Meaning { decl: meaning.decl.or(Some(decl)), ..meaning };
            }
            DeclKind::Variable => self.meaning(decl.at(declared.value), space).value,
            DeclKind::TypeAlias | DeclKind::Extension => self.value_of(decl),
        };
        Meaning { value, decl: Some(decl) }
    }

    /// The values that a value may be.
    pub fn alternatives(&self, value: Value<'a>) -> Vec<Value<'a>> {
        if let Value::Union(alternatives) = value {
            self.slice(alternatives).to_vec()
        } else {
            vec![value]
        }
    }

    /// The value of an expression with several branches.
    fn join(&mut self, values: &[Value<'a>]) -> Value<'a> {
        if !self.rules.has(Policy::OneType)
            || values.iter().any(|value| matches!(value, Value::Function(..)))
        {
            return self.union(values);
        }
        let best = values.iter().rev().max_by_key(|&&value| self.detail(value));
        best.copied().unwrap_or(Value::Nothing)
    }

    /// How much a value says about the repository's types.
    pub(super) fn detail(&self, value: Value<'a>) -> u8 {
        match value {
            Value::Nothing => 0,
            Value::Unknown | Value::Absent => 1,
            Value::External { .. } => 2 + u8::from(self.held(value).is_known()),
            Value::Container(_, items)
                if !self.slice(items).last().is_some_and(|item| item.is_known()) =>
            {
                3
            }
            _ => 4,
        }
    }

    pub fn union(&mut self, values: &[Value<'a>]) -> Value<'a> {
        if let [only] = values {
            return *only;
        }
        let mut distinct: Vec<Value> = Vec::new();
        for value in values
            .iter()
            .flat_map(|&value| self.alternatives(value))
            .filter(|&value| value != Value::Nothing)
        {
            let is_alike = |known: &&mut Value| match (**known, value) {
                (
                    Value::Instance(a, _) | Value::This(a),
                    Value::Instance(b, _) | Value::This(b),
                )
                | (Value::Type(a, _), Value::Type(b, _))
                | (Value::Function(a, _), Value::Function(b, _)) => a == b,
                (Value::Container(a, _), Value::Container(b, _)) => a == b && a != Shape::Class,
                (a, b) => a == b || a.is_external() && b.is_external(),
            };
            match distinct.iter_mut().find(is_alike) {
                Some(known) if self.detail(value) > self.detail(*known) => *known = value,
                // Two literals are some value of a built-in type.
                Some(known) if self.is_literal(*known) && *known != value => {
                    *known = self.widened(*known, value)
                }
                Some(_) => {}
                None => distinct.push(value),
            }
            if distinct.len() > MAX_ALTERNATIVES {
                return Value::Unknown;
            }
        }
        match distinct[..] {
            [] => Value::Nothing,
            [only] => only,

            _ => Value::Union(self.store(&distinct)),
        }
    }

    pub fn intersection(&mut self, parts: &[Value<'a>]) -> Value<'a> {
        match parts.iter().copied().filter(|part| part.is_known()).collect::<Vec<_>>()[..] {
            [] => Value::Unknown,
            [only] => only,
            ref known => Value::Intersection(self.store(known)),
        }
    }

    /// Applies an operation to each alternative of a union, or to the first part of an intersection
    /// that allows it.
    pub fn distribute(
        &mut self,
        value: Value<'a>,
        mut operate: impl FnMut(&mut Self, Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        self.step(Value::Unknown, |this| match value {
            Value::Union(alternatives) => {
                let results = this.map(alternatives, operate);
                this.union(&results)
            }
            Value::Intersection(parts) => {
                let results = this.map(parts, operate);
                results
                    .into_iter()
                    .rev()
                    .max_by_key(|&result| this.detail(result))
                    .unwrap_or(Value::Unknown)
            }
            _ => operate(this, value),
        })
    }
}
